#include "features/pool/drain.h"

#include <stdlib.h>
#include <string.h>

#include "api/spot/pools.h"
#include "engine/record.h"
#include "engine/wait.h"

/* The delete of a deposed or a removed pool goes by its state, which no edit can reach. */
static bool is_skipped(const spot_op *op) {
    const char *names = getenv("SPOT_SKIP_DRAIN");
    return spot_is_being_deleted(op->live) || (names && strstr(names, op->name));
}

static bool is_going(const void *op, const char *plural, const char *name) {
    spot_planned_action action = spot_action_for(op, plural, name);
    return action == SPOT_DELETING || action == SPOT_GONE;
}

static const char *with_paragraph(tf_arena *arena, const char *text, const char *lead,
                                  const spot_phrases *phrases) {
    return phrases->count
               ? tf_format(arena, "%s\n\n%s: %s.", text, lead, spot_join_phrases(phrases))
               : text;
}

static void warn_of_losses(spot_op *op, const spot_drain_report *report) {
    tf_arena *arena = op->arena;
    const char *text =
        report->cut_short
            ? tf_format(arena, "\n\nIt was deleted all the same, though it %s.", report->cut_short)
            : "";
    if (report->forced_past)
        text = tf_format(arena, "\n\nIt stalled, and went on by force. At that time it %s.%s",
                         report->forced_past, text);
    if (report->was_teardown)
        text = tf_format(
            arena,
            "\n\nIts cloudspace is going, or is to keep no pool, so its pods were ended all at "
            "once, whatever their budgets.%s",
            text);
    text =
        with_paragraph(arena, text, "These had nowhere to go, and stay pending until there is room",
                       &report->stranded);
    text =
        with_paragraph(arena, text, "Nothing will make these bare pods again", &report->bare_pods);
    text =
        with_paragraph(arena, text, "The emptyDir data of these pods is gone", &report->local_data);
    text = with_paragraph(arena, text, "These pods were left to end with their nodes",
                          &report->passed_over);
    text = with_paragraph(arena, text,
                          "These pods were stuck on dead nodes, and were deleted by force",
                          &report->forced);
    text = with_paragraph(arena, text, "These volumes were still attached", &report->volumes);
    if (*text)
        tf_warning(op->call, NULL, "What the drain could not keep", "In the drain of the %s:%s",
                   spot_subject(op), text);
}

static spot_drain_report drain(spot_op *op, const spot_api *api, spot_drain_request request) {
    request.target = spot_target_of(op);
    request.pool = op->live;
    request.is_going = is_going;
    request.context = op;
    spot_drain_report report = spot_drain_pool(api, &request);
    warn_of_losses(op, &report);
    return report;
}

void spot_report_uncordon(spot_op *op) {
    spot_result result = spot_uncordon_pool(&op->api, spot_target_of(op), op->live);
    const char *nodes = tf_format(op->arena, "-l '%s'", spot_pool_selector(op->arena, op->live));
    tf_add_to_error(
        op->call,
        result.status == SPOT_OK
            ? "The pool is kept, and its nodes are uncordoned."
            : tf_format(op->arena,
                        "The pool is kept, but its nodes may still be cordoned (%s). Run:\n\n%s",
                        result.message, spot_uncordon_commands(op->arena, nodes)));
}

bool spot_drain_or_report(spot_op *op, spot_drain_request request, const char *step,
                          const char *way_past) {
    static const struct {
        const char *when, *advice;
    } wording[] = {
        [SPOT_DRAIN_TIMED_OUT] = {"ran out, the",
                                  "Run again to carry on. If it is stuck, mend those pods or relax "
                                  "their budgets first."},
        [SPOT_DRAIN_STALLED] =
            {"After rollout.stall_timeout with no progress, the",
             "Mend those pods or relax their budgets, or allow more time, and run again."},
        [SPOT_DRAIN_INTERRUPTED] = {"When the run was interrupted, the", "Run again to carry on."},
        [SPOT_DRAIN_NO_ROOM] =
            {"The",
             "Make room with more or larger nodes, or scale those workloads down, and run again."},
        [SPOT_DRAIN_REFUSED] = {"The", "Put that right in the cluster, and run again."},
        [SPOT_DRAIN_BLIND] =
            {"The", "So there is no telling what runs on it. Run again once that is mended."},
    };
    spot_drain_report report = drain(op, &op->api, request);
    if (report.end == SPOT_DRAINED) return true;
    const char *when = wording[report.end].when;
    if (report.end == SPOT_DRAIN_TIMED_OUT)
        when = tf_format(op->arena, "When timeouts.%s %s", step, when);
    bool has_stop = report.why[strlen(report.why) - 1] == '.';
    tf_error(op->call, NULL, "The pool could not be drained", "%s %s %s%s\n\n%s %s", when,
             spot_subject(op), report.why, has_stop ? "" : ".", wording[report.end].advice,
             way_past);
    if (report.has_cordoned) spot_report_uncordon(op);
    return false;
}

bool spot_drain_if_asked(spot_op *op, const tf_value *state, bool has_successor) {
    if (!spot_drains(op, state) || is_skipped(op)) return true;
    spot_drain_request request = {
        .has_successor = has_successor,
        .outlook = spot_outlook_for_delete(op, spot_parent_name(op->kind, op->live))};
    return spot_drain_or_report(
        op, request, "delete",
        tf_format(op->arena, "To delete it with no drain, run once with SPOT_SKIP_DRAIN=%s.",
                  op->name));
}

bool spot_drain_new_pool(spot_op *op, const tf_value *planned, bool has_old_pool) {
    if (!spot_find_field(op->kind->fields, "drain_before_delete") || !op->live || is_skipped(op))
        return true;
    spot_cluster cluster;
    spot_api api = op->api;
    /* With no drain asked for, the provider may have no access to the cluster at all. */
    bool is_asked = spot_drains(op, planned);
    if (!is_asked &&
        (!spot_servers_held(op->live) ||
         spot_read_pool_nodes(&cluster, &api, spot_target_of(op), op->live).status != SPOT_OK))
        return true;
    api.deadline = spot_delete_deadline(planned);
    api.ignore_cancel = tf_stopped();
    spot_drain_report report = drain(op, &api, (spot_drain_request){.has_successor = has_old_pool});
    if (report.end == SPOT_DRAINED || (report.end == SPOT_DRAIN_BLIND && !is_asked)) return true;
    tf_add_to_error(
        op->call,
        tf_format(op->arena, "It could not be drained to be deleted again: it %s.", report.why));
    if (report.has_cordoned) spot_report_uncordon(op);
    return false;
}
