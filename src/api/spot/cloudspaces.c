#include "api/spot/cloudspaces.h"

#include <ctype.h>
#include <string.h>

#include "api/spot/catalogue.h"
#include "tfplugin6/text.h"

bool spot_phase_has(const tf_value *cloudspace, const char *word) {
    const char *phase = tf_text(tf_dig(cloudspace, "status.phase"));
    char letters[64] = {0};
    for (size_t count = 0; phase && *phase && count < sizeof letters - 1; phase++)
        if (isalpha((unsigned char)*phase)) letters[count++] = (char)tolower((unsigned char)*phase);
    return strstr(letters, word);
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
