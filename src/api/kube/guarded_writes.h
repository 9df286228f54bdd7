/* Patches and deletes that never reach another object which has taken the name. The uid goes
 * with each as a precondition, and a GET checks it too, since Spot may ignore or refuse that. */
#pragma once

#include "api/kube/objects.h"

typedef struct {
    spot_collection collection;
    const char *name;
    const char *uid;       /* NULL takes whichever object has the name. */
    tf_millis verified_at; /* When the caller last saw that uid, or 0. */
} spot_target;

/* Both retry. A patch's result is the object, read back if the reply was lost or is not one. */
spot_result spot_guarded_patch(const spot_api *api, spot_target target,
                               const tf_value *merge_patch);
spot_result spot_guarded_delete(const spot_api *api, spot_target target);
