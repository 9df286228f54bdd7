#include "api/spot/cloudspaces.h"

#include "api/spot/catalogue.h"
#include "api/wording.h"
#include "tfplugin6/text.h"

bool spot_phase_has(const tf_value *cloudspace, const char *word) {
    return spot_has_word(tf_text(tf_dig(cloudspace, "status.phase")), word);
}

bool spot_has_been_ready(const tf_value *cloudspace) {
    /* Go writes a time that was never set as year 1. */
    const char *first_ready = tf_text(tf_dig(cloudspace, "status.firstReadyTimestamp"));
    return !tf_text_is_empty(first_ready) && !tf_text_starts_with(first_ready, "0001-");
}

const char *spot_running_version(const tf_value *cloudspace) {
    const char *running = tf_text(tf_dig(cloudspace, "status.currentKubernetesVersion"));
    return tf_text_is_empty(running) ? NULL : running + (*running == 'v');
}

bool spot_version_lags(const tf_value *cloudspace) {
    const char *running = spot_running_version(cloudspace);
    const char *wanted = tf_text(tf_dig(cloudspace, "spec.kubernetesVersion"));
    return running && wanted && spot_version_compare(running, wanted) < 0;
}

bool spot_is_upgrading(const tf_value *cloudspace) {
    return spot_phase_has(cloudspace, "upgrad") || spot_version_lags(cloudspace);
}
