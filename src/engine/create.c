#include "engine/await_ready.h"
#include "engine/lifecycle.h"
#include "engine/patch.h"
#include "engine/plan_type.h"
#include "engine/post.h"
#include "engine/verify.h"
#include "engine/wait.h"

static bool create_object(const tf_value **state, spot_op *op, const tf_change *change) {
    spot_edit edit = spot_edit_of(op, change);
    const tf_value *object =
        spot_prepare_write(op, &edit) ? spot_post(op, edit.after, &tf_null) : NULL;
    if (!object) return false;
    bool is_ready =
        spot_verify_create(op, edit.after, object) && spot_await_ready(op, change, &object);
    if (!is_ready) spot_explain_unready_object(op);
    *state = spot_state_after_write(op, change->planned, object);
    return is_ready;
}

bool spot_create(const tf_value **state, tf_call *call, const tf_change *change) {
    spot_forget_plan(call);
    spot_op op = spot_op_for(call, &tf_null);
    spot_set_deadline(&op, spot_write_deadline(&op, change->planned, "create"));
    if (op.kind->name_argument) op.name = tf_text(tf_get(change->planned, op.kind->name_argument));
    return spot_connect(&op, &tf_null) &&
           (op.kind->workflows ? op.kind->workflows->create : create_object)(state, &op, change);
}
