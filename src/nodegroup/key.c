#include "nodegroup/key.h"

#include "api/spot/pools.h"
#include "engine/pulumi.h"
#include "nodegroup/observe.h"

static bool refuse_taken_key(spot_group *group, const char *type_name, const char *key) {
    spot_group named = *group;
    spot_name_group(&named, key);
    spot_op op = named.op;
    const char *moved = !spot_plans_deletes(&op)
                            ? "give it an alias.\n\n"
                            : tf_format(op.arena,
                                        "add:\n\n  moved {\n    from = %s.OLD_NAME\n    to   = "
                                        "spot_nodegroup.NAME\n  }\n\n",
                                        type_name);
    return tf_error(op.call, TF_AT("key"), "The key is taken",
                    "In the cloudspace \"%s\", a %s has the key \"%s\". Nothing was changed. If "
                    "that is another one, choose another key. If it is this one, and is tainted or "
                    "to be replaced, keep it and change rotation_trigger for new nodes. If this "
                    "resource was renamed, %sIf its state was "
                    "lost, adopt it:\n\n%s\n\n%s",
                    group->cloudspace, type_name, key, moved, spot_import_commands(&op),
                    spot_how_to_destroy_despite_plan(&op));
}

bool spot_check_group_key(spot_group *group) {
    spot_op *op = &group->op;
    const char *key = tf_text(tf_get(group->wanted, "key"));
    spot_result result = spot_observe(group, SPOT_AFRESH);
    if (result.status == SPOT_OK) result = spot_find_stranger(group, key);
    if (result.status != SPOT_OK) return spot_fail(op, "check that the key is free", result, NULL);
    if (!tf_is_null(result.body))
        return refuse_taken_key(group,
                                spot_group_of(result.body) ? op->kind->type_name
                                                           : tf_get(result.body, "type_name")->text,
                                key);
    return !tf_is_null(group->prior) || spot_is_unsaved(group) ||
           refuse_taken_key(group, op->kind->type_name, key);
}
