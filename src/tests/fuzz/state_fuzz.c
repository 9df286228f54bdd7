/* Stored state, opened as each kind and then planned against itself. */
#include "engine/lifecycle.h"
#include "fuzz/fuzz.h"
#include "kinds/kinds.h"
#include "lifecycle/plan.h"
#include "tfplugin6/json.h"
#include "value/codec.h"

static void fuzz(tf_arena *arena, const char *input, size_t length) {
    const char *problem;
    const tf_value *stored = tf_json_parse(&problem, arena, input, length);
    for (const spot_kind *const *kind = spot_kinds; stored && *kind; kind++) {
        tf_resource resource = spot_resource_of(arena, spot_kind_assemble(arena, *kind));
        tf_attribute type = {.type = TF_OBJECT, .attributes = resource.schema.attributes};
        tf_call call = {.arena = arena, .type_data = resource.data};
        const tf_value *state = tf_conform(&problem, arena, &type, stored);
        if (!state || tf_is_null(state) || !resource.upgrade(&state, &call, 0)) continue;
        REQUIRE(tf_conform(&problem, arena, &type, state));
        tf_change change = {.prior = state, .config = state, .planned = state};
        tf_plan(&call, &resource, &change);
        REQUIRE(tf_conform(&problem, arena, &type, change.planned));
    }
}
