#include "pulumi.h"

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
    (void)call;
    const size_t digits = 7;
    return name->length > digits && name->text[name->length - digits - 1] == '-' &&
           strspn(name->text + name->length - digits, "0123456789abcdef") == digits;
}

const char *spot_import_commands(const spot_op *op) {
    const char *type = op->kind->type_name, *word = strchr(type, '_') + 1;
    if (!is_pulumi(op->run))
        return tf_format(op->arena, "  terraform import %s.NAME %s", type, op->name);
    return tf_format(op->arena, "  pulumi import spot:index/%s:%c%s NAME %s", word,
                     word[0] - 'a' + 'A', word + 1, op->name);
}

const char *spot_how_to_delete_first(const spot_op *op) {
    (void)op;
    return "remove create_before_destroy, or in Pulumi set deleteBeforeReplace";
}

/* The bridge discards the state that comes with an error. */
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
