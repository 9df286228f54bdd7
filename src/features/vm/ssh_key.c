/* A public key. Spot cannot change one once it is made. */
#include <string.h>

#include "features/feature_list.h"
#include "tfplugin6/text.h"

/* file() keeps a key's final newline, which must not count as another key. */
static const tf_value *trim(tf_arena *arena, const tf_value *key) {
    return tf_text(key) ? tf_string(arena, tf_text_trim(arena, key->text)) : key;
}
static const spot_codec key_codec = {.encode = trim};

/* A key that has only lost its comment is the same key. */
static const tf_value *with_comment(tf_arena *arena, const tf_value *live,
                                    const tf_value *written) {
    const char *stored = trim(arena, live)->text, *given = tf_text(trim(arena, written));
    return given && strchr(stored, ' ') &&
                   tf_text_starts_with(given, tf_format(arena, "%s ", stored))
               ? written
               : live;
}

static bool validate_key(tf_call *call, const tf_path *path, const tf_value *key) {
    if (strstr(key->text, "PRIVATE KEY"))
        return tf_error(
            call, path, "That is a private key",
            "public_key takes the public half: the line in the file that ends in .pub.");
    return tf_validate_not_empty(call, path, trim(call->arena, key));
}

// clang-format off
static const spot_field fields[] = {
    {.name = "public_key", .type = TF_STRING, .flags = REQUIRED | REPLACE, .api = "spec.publicKey",
     .codec = &key_codec, .as_written = with_comment, .validate = validate_key,
     .doc = "The key, in OpenSSH's one-line form."},
    {.name = "description", .type = TF_STRING, .flags = OPTIONAL,
     .api = "spec.description", .doc = "What the key is for.",
     .usage = "Spot cannot change it, so a later change is saved in state alone."},
    {.name = "fingerprint", .type = TF_STRING, .flags = STABLE, .api = "status.fingerprint",
     .doc = "The key's fingerprint; empty until Spot has checked the key."},
    {0},
};
// clang-format on

/* Replacing the key for its description would replace every machine that uses it. */
static void adjust_diff(tf_arena *arena, spot_edit *edit) {
    if (tf_is_null(edit->before)) return;
    edit->before = tf_with(arena, edit->before, "description", &tf_null);
    edit->after = tf_with(arena, edit->after, "description", &tf_null);
}

static const tf_value *after_read(const spot_op *op, const tf_value *prior, const tf_value *state) {
    return tf_is_null(prior)
               ? state
               : tf_with(op->arena, state, "description", tf_get(prior, "description"));
}

static void check_plan(spot_op *op, const tf_change *change) {
    const tf_value *before = tf_get(change->prior, "description"),
                   *after = tf_get(change->planned, "description");
    bool in_place = op->plan.type == SPOT_PLAN_UPDATE;
    if (in_place && !tf_equal(before, after) && !(tf_is_empty(before) && tf_is_empty(after)))
        tf_warning(
            op->call, TF_AT("description"), "Recorded, but not applied",
            "Spot cannot change the description of the %s, so the new one is only saved in state.",
            spot_subject(op));
}

const spot_feature spot_ssh_key = {
    .fields = fields,
    .adjust_diff = adjust_diff,
    .after_read = after_read,
    .check_plan = check_plan,
};
