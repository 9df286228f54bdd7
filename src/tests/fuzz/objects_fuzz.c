/* An API reply, read as an error page and as an object of each kind. */
#include "fuzz/fuzz.h"
#include "kinds.h"
#include "reply.h"
#include "value/codec.h"

static void fuzz(tf_arena *arena, const char *input, size_t length) {
    REQUIRE(spot_read_reply(arena, 502, input, length).status == SPOT_TRANSIENT);
    spot_result reply = spot_read_reply(arena, 200, input, length);
    for (const spot_kind *const *kind = spot_kinds; reply.status == SPOT_OK && *kind; kind++) {
        const char *problem;
        if ((*kind)->is_settled) (*kind)->is_settled(reply.body);
        const tf_value *state =
            spot_decode_all(&problem, arena, (*kind)->fields, reply.body, &tf_empty_map);
        if (!state) continue;
        if ((*kind)->derive) state = (*kind)->derive(arena, state);
        tf_attribute type = {.type = TF_OBJECT,
                             .attributes = spot_attributes_of(arena, (*kind)->fields)};
        REQUIRE(tf_conform(&problem, arena, &type, state));
    }
}
