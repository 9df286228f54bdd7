/* The URL that Spot calls before a pre-emption. */
#include "features/common/webhook.h"
#include "features/feature_list.h"
#include "tfplugin6/text.h"

/* The value is not quoted: a webhook's URL is often its only credential. */
bool spot_validate_webhook(tf_call *call, const tf_path *path, const tf_value *value) {
    bool is_url =
        tf_text_starts_with(value->text, "https://") || tf_text_starts_with(value->text, "http://");
    return !value->length || (is_url && value->length <= 255) ||
           tf_error(call, path, "Invalid webhook",
                    "%s must be an http or https URL of at most 255 characters.",
                    tf_path_text(call->arena, path));
}

// clang-format off
static const spot_field fields[] = {
    {.name = "preemption_webhook", .type = TF_STRING, .flags = OPTIONAL, .api = "spec.webhook",
     .validate = spot_validate_webhook,
     .doc = "URL that Spot calls before it takes a server back."},
    {0},
};
// clang-format on

const spot_feature spot_webhook = {.fields = fields};
