#include "engine/plan_marker.h"

#include <stdio.h>
#include <unistd.h>

#include "api/kube/uuid.h"
#include "tfplugin6/platform.h"

static const char run_key[] = "planned_in_run";

/* NULL if the plan left no marker. */
static const char *path_of(const spot_op *op, const char *plural, const char *name) {
    const char *run = tf_text(tf_private_get(op->call, run_key));
    if (!run || !name) return NULL;
    return tf_format(
        op->arena, "%s/spot-destroy-%s", tf_temporary_directory(),
        spot_uuid_from(op->arena, tf_format(op->arena, "%s/%s/%s", run, plural, name)));
}

static const char *own_path(const spot_op *op) { return path_of(op, op->kind->plural, op->name); }

static bool exists(const char *path) { return path && access(path, F_OK) == 0; }

void spot_mark_destroy_plan(const spot_op *op) {
    if (!op->run) return;
    tf_private_set(op->call, run_key, tf_string(op->arena, op->run->id));
    const char *path = own_path(op);
    FILE *marker = path ? fopen(path, "wx") : NULL;
    if (marker) (void)fclose(marker);
}

spot_parent_plan spot_plan_for_parent(const spot_op *op, const char *parent_name) {
    if (!exists(own_path(op))) return SPOT_PARENT_NOT_KNOWN;
    return exists(path_of(op, op->kind->parent.plural, parent_name)) ? SPOT_PARENT_GOES
                                                                     : SPOT_PARENT_STAYS;
}

void spot_remove_plan_marker(const spot_op *op) {
    const char *path = own_path(op);
    if (path) (void)remove(path);
}
