/* A public key. Spot cannot change one once it is made. */
#include <string.h>

#include "feature_list.h"
#include "tfplugin6/text.h"

/* file() keeps a key's final newline, which must not count as another key. */
static const tf_value *trim(tf_arena *arena, const tf_value *key) {
    return tf_text(key) ? tf_string(arena, tf_text_trim(arena, key->text)) : key;
}
static const spot_codec key_codec = {.encode = trim};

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
     .codec = &key_codec, .validate = validate_key, .doc = "The key, in OpenSSH's one-line form."},
    {.name = "description", .type = TF_STRING, .flags = OPTIONAL | REPLACE,
     .api = "spec.description", .doc = "What the key is for."},
    {.name = "fingerprint", .type = TF_STRING, .flags = STABLE, .api = "status.fingerprint",
     .doc = "The key's fingerprint; empty until Spot has checked the key."},
    {0},
};
// clang-format on

const spot_feature spot_ssh_key = {.fields = fields};
