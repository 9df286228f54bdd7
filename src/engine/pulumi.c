#include "engine/pulumi.h"

#include <string.h>

bool spot_is_pulumi_version(const char *client_version) { return strstr(client_version, "pulumi"); }

static bool is_pulumi(const spot_run *run) { return run && run->is_pulumi; }

void spot_pulumi_fill_timeout(const spot_op *op, tf_change *change, const char *step,
                              tf_millis span) {
    const tf_value *timeouts = tf_get(change->planned, "timeouts");
    if (!is_pulumi(op->run) || !tf_is_present(timeouts) || !tf_is_null(tf_get(timeouts, step)))
        return;
    const tf_value *minutes =
        tf_string(op->arena, tf_format(op->arena, "%dm", (int)(span / TF_MINUTE)));
    change->planned = tf_with(op->arena, change->planned, "timeouts",
                              tf_with(op->arena, timeouts, step, minutes));
}

/* The bridge uses the resource's own name, "-" and 7 hex digits. */
bool spot_pulumi_made_up(const tf_call *call, const tf_value *name) {
    if (!is_pulumi(call->provider_data)) return false;
    const size_t digits = 7;
    return name->length > digits && name->text[name->length - digits - 1] == '-' &&
           strspn(name->text + name->length - digits, "0123456789abcdef") == digits;
}

static const char *pulumi_import(tf_arena *arena, const char *type_name, const char *label,
                                 const char *id) {
    const char *word = strchr(type_name, '_') + 1;
    return tf_format(arena, "  pulumi import spot:index/%s:%c%s %s %s", word, word[0] - 'a' + 'A',
                     word + 1, label, id);
}

const char *spot_import_commands(const spot_op *op) {
    const char *type = op->kind->type_name;
    return is_pulumi(op->run)
               ? pulumi_import(op->arena, type, "NAME", op->name)
               : tf_format(op->arena, "  terraform import %s.NAME %s", type, op->name);
}

const char *spot_import_block(const spot_op *op, const char *type_name, const char *label,
                              const char *id) {
    if (is_pulumi(op->run)) return pulumi_import(op->arena, type_name, label, id);
    return tf_format(op->arena, "  import {\n    to = %s.%s\n    id = \"%s\"\n  }", type_name,
                     label, id);
}

const char *spot_how_to_replace(const spot_op *op) {
    return is_pulumi(op->run) ? "run pulumi up with --replace" : "apply with -replace";
}

const char *spot_how_to_refresh(const spot_op *op) {
    return is_pulumi(op->run) ? "run pulumi refresh" : "plan again, with refresh on";
}

const char *spot_how_to_apply_others_first(const spot_op *op) {
    return is_pulumi(op->run) ? "make those first, with --target"
                              : "apply those first, with -target, or add depends_on here";
}

const char *spot_how_to_rename(const spot_op *op) {
    return is_pulumi(op->run) ? "give it an alias" : "add a moved block";
}

const char *spot_how_to_round_a_bid(const tf_call *call) {
    return is_pulumi(call->provider_data) ? "round it in your program"
                                          : "use provider::spot::round_bid(price, 0.001)";
}

const char *spot_id_reference(const spot_op *op, const char *type_name) {
    return is_pulumi(op->run) ? "that resource's id"
                              : tf_format(op->arena, "%s.NAME.id", type_name);
}

const char *spot_note_on_taint(const spot_op *op) {
    return is_pulumi(op->run) ? "" : " (If it is tainted, untaint it before that apply.)";
}

const char *spot_how_to_create_first(const spot_op *op) {
    return is_pulumi(op->run) ? "remove deleteBeforeReplace"
                              : "add lifecycle { create_before_destroy = true }";
}

const char *spot_how_to_delete_first(const spot_op *op) {
    return is_pulumi(op->run) ? "set deleteBeforeReplace"
                              : "remove create_before_destroy, here and on whatever depends on it";
}

const char *spot_how_to_adopt_or_forget(const spot_op *op) {
    return tf_format(op->arena,
                     "That other object was left untouched. To forget the old one, run the first "
                     "command. To adopt the new one, run both.\n\n  %s\n%s",
                     is_pulumi(op->run)
                         ? "pulumi state delete URN"
                         : tf_format(op->arena, "terraform state rm %s.NAME", op->kind->type_name),
                     spot_import_commands(op));
}

const char *spot_how_to_destroy_despite_plan(const spot_op *op) {
    return is_pulumi(op->run) ? "This does not stop pulumi destroy."
                              : "To destroy everything instead, run destroy with -refresh=false, "
                                "which skips this plan.";
}

bool spot_deletes_children_first(const spot_op *op) { return !is_pulumi(op->run); }

bool spot_refreshes_before_plan(const spot_op *op) { return !is_pulumi(op->run); }

bool spot_plans_deletes(const spot_op *op) { return !is_pulumi(op->run); }

/* The bridge plans again for each update, and gives a replacement's create no private state. */
bool spot_plans_each_resource_once(const spot_op *op) { return !is_pulumi(op->run); }

bool spot_hides_predecessors(const spot_op *op) { return !is_pulumi(op->run); }

/* The bridge discards the state that comes with an error. */
bool spot_keeps_failed_creates(const spot_op *op) { return !is_pulumi(op->run); }

const char *spot_what_follows_a_failed_create(const spot_op *op) {
    if (is_pulumi(op->run))
        return tf_format(
            op->arena,
            "Pulumi does not keep it: delete it in the Spot console, or adopt it before "
            "the next update.\n\n%s",
            spot_import_commands(op));
    return tf_format(op->arena,
                     "It is kept in state as tainted, so the next apply replaces it unless you "
                     "untaint it. Should the state be lost, adopt it:\n\n%s",
                     spot_import_commands(op));
}
