/* An API reply, read as an error page and as an object of each kind. */
#include "api/http/reply.h"
#include "engine/state.h"
#include "fuzz/fuzz.h"
#include "kinds/kinds.h"
#include "value/codec.h"

static void fuzz(tf_arena *arena, const char *input, size_t length) {
    REQUIRE(spot_read_reply(arena, 502, input, length).status == SPOT_TRANSIENT);
    spot_result reply = spot_read_reply(arena, 200, input, length);
    for (const spot_kind *const *kind = spot_kinds; reply.status == SPOT_OK && *kind; kind++) {
        const char *problem;
        spot_op op = {.call = &(tf_call){.arena = arena},
                      .arena = arena,
                      .api.arena = arena,
                      .kind = spot_kind_assemble(arena, *kind)};
        tf_change create = {&tf_null, &tf_empty_map, &tf_empty_map, &tf_empty_map};
        FOR_EACH_HOOK (feature, op.kind, progress) feature->progress(&op, &create, reply.body);
        const tf_value *state =
            spot_decode_all(&problem, arena, op.kind->fields, reply.body, &tf_empty_map);
        if (!state) continue;
        spot_with_derived(&op, state);
        tf_attribute type = {.type = TF_OBJECT,
                             .attributes = spot_attributes_of(arena, op.kind->fields)};
        REQUIRE(tf_conform(&problem, arena, &type, state));
    }
}
