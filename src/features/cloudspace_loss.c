/* Warns of what goes with a cloudspace that a plan destroys or replaces. */
#include "feature_list.h"
#include "tfplugin6/text.h"

static const char *add_texts(tf_arena *arena, const char *list, const tf_value *texts) {
    for (size_t i = 0; i < texts->count; i++)
        if (tf_text(texts->items[i].value))
            list = tf_text_list_add(arena, list, texts->items[i].value->text);
    return list;
}

static const char *pools_of(spot_op *op, const tf_value *prior) {
    const tf_value *live = op->live ? op->live : spot_get_advisory(op, op->kind->plural, op->name);
    if (tf_is_null(live)) return add_texts(op->arena, "", tf_get(prior, "spotnodepool_ids"));
    return add_texts(op->arena, add_texts(op->arena, "", tf_dig(live, "spec.bidRequests")),
                     tf_dig(live, "spec.onDemandRequests"));
}

static const char *values_left_behind(const spot_op *op, const tf_change *change) {
    const char *list = "";
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        const tf_value *live = tf_get(change->prior, each->name);
        if (!(each->flags & TF_DEFAULT_ON_CREATE) || tf_is_empty(live)) continue;
        if (!tf_is_null(tf_get(change->config, each->name))) continue;
        if (each->default_value && tf_equal(each->default_value, live)) continue;
        const char *shown = live->text ? live->text : live->truth ? "true" : "false";
        list = tf_text_list_add(op->arena, list,
                                tf_format(op->arena, "%s (now %s)", each->name, shown));
    }
    return list;
}

static void warn_of_loss(spot_op *op, const tf_change *change, const char *changed) {
    const char *pools = pools_of(op, change->prior),
               *lost = *changed ? values_left_behind(op, change) : "";
    tf_warning(
        op->call, NULL,
        *changed ? "The cloudspace will be replaced" : "The cloudspace will be destroyed",
        "%s the %s, with all that runs in it.%s%s",
        *changed ? tf_format(op->arena, "Changing %s destroys", changed) : "This plan destroys",
        spot_subject(op),
        *pools ? tf_format(op->arena,
                           "\n\nThese node pools go with it: %s. Pools are replaced along with "
                           "their cloudspace when they have cloudspace_name = "
                           "spot_cloudspace.NAME.id.",
                           pools)
               : "",
        *lost ? tf_format(op->arena,
                          "\n\nThese are not in the configuration, so the new cloudspace gets "
                          "defaults for them: %s.",
                          lost)
              : "");
}

static void check_plan(spot_op *op, const tf_change *change) {
    const char *changed = "";
    for (size_t i = 0; i < change->replace->count; i++)
        if (change->replace->items[i].value->truth)
            changed = tf_text_list_add(op->arena, changed, change->replace->items[i].key);
    if (*changed || tf_is_null(change->planned)) warn_of_loss(op, change, changed);
}

const spot_feature spot_cloudspace_loss = {.check_plan = check_plan};
