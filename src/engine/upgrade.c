/* Opens stored state, that of rackerlabs/spot included. */
#include "engine/find.h"
#include "engine/lifecycle.h"
#include "engine/record.h"
#include "engine/state.h"
#include "tfplugin6/text.h"

bool spot_upgrade(const tf_value **state, tf_call *call, int64_t stored_version) {
    (void)stored_version;
    spot_op op = spot_op_for(call, *state);
    /* rackerlabs/spot gave on-demand pools no id, and early objects no name. */
    const char *id = tf_text_is_empty(op.name) ? tf_text(tf_get(*state, "name")) : op.name;
    if (tf_text_is_empty(id) && op.kind->name_argument)
        id = tf_text(tf_get(*state, op.kind->name_argument));
    if (tf_text_is_empty(id))
        return tf_error(call, NULL, "State has no name",
                        "The stored %s has neither an id nor a name. Remove it from state, and "
                        "import it.",
                        op.kind->noun);
    const tf_value *namespace = spot_split_id(&op, id);
    if (!tf_is_empty(namespace)) *state = tf_with(op.arena, *state, "namespace", namespace);
    *state = spot_complete_state(&op, *state);
    spot_note_stored_state(&op, *state);
    return true;
}
