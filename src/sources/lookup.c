#include "sources/lookup.h"

#include "api/spot/catalogue.h"
#include "engine/find.h"
#include "engine/pulumi.h"
#include "engine/suggest.h"

const spot_catalogue spot_region_catalogue = {"region", spot_regions};
const spot_catalogue spot_class_catalogue = {"server class", spot_server_classes};

const tf_value *spot_catalogue_objects(spot_op *op, const spot_catalogue *catalogue) {
    if (!spot_connect(op, &tf_null)) return NULL;
    spot_result result = catalogue->fetch(&op->api);
    if (result.status == SPOT_OK) return result.body;
    spot_fail(op, tf_format(op->arena, "read the %s catalogue", catalogue->noun), result, NULL);
    return NULL;
}

const tf_value *spot_catalogue_object(spot_op *op, const spot_catalogue *catalogue,
                                      const tf_value *config, const char *attribute) {
    const tf_value *objects = spot_catalogue_objects(op, catalogue);
    const char *name = tf_text(tf_get(config, attribute));
    return objects ? spot_catalogue_entry(op, objects, catalogue->noun, attribute, name ? name : "")
                   : NULL;
}

const tf_value *spot_decode_object(spot_op *op, const spot_field *fields, const tf_value *object,
                                   const tf_value *base) {
    const char *problem;
    const tf_value *one = spot_decode_all(&problem, op->arena, fields, object, base);
    if (!one) spot_fail_malformed(op, problem);
    return one;
}

const tf_value *spot_with_objects(spot_op *op, const tf_value *state, const char *attribute,
                                  const spot_field *fields, const tf_value *objects) {
    tf_builder decoded = {.arena = op->arena}, names = {.arena = op->arena};
    for (size_t i = 0; i < objects->count; i++) {
        const tf_value *one =
            spot_decode_object(op, fields, objects->items[i].value, &tf_empty_map);
        if (!one) return NULL;
        tf_push(&decoded, one);
        tf_push(&names, tf_get(one, "name"));
    }
    state = tf_with(op->arena, state, "names", tf_build(&names, TF_LIST));
    return tf_with(op->arena, state, attribute, tf_build(&decoded, TF_LIST));
}

const spot_kind spot_cloudspace_lookup = {.noun = "cloudspace",
                                          .plural = "cloudspaces",
                                          .name_argument = "name",
                                          .fields = (const spot_field[]){{0}}};

const tf_value *spot_find_cloudspace(spot_op *op, const char *id) {
    return spot_find_by_id(
        op, id ? id : "",
        tf_format(op->arena,
                  "If this configuration makes it, set cloudspace_name to %s: unlike its name, "
                  "that is unknown until the cloudspace exists.",
                  spot_id_reference(op, "spot_cloudspace")));
}
