/* Data sources, resources and functions that are not one API object. */
#pragma once

#include "engine/operation.h"

/* As tf_source, with fields in place of attributes. */
typedef struct {
    const char *name, *doc;
    const spot_field *fields;
    const spot_field *(*build_fields)(tf_arena *arena); /* In place of `fields`. */
    const spot_kind *kind; /* What it reads, for messages and waits. May be NULL. */
    bool (*validate)(tf_call *call, const tf_value *config);
    bool (*read)(const tf_value **state, tf_call *call);
} spot_source;

extern const spot_source spot_kubeconfig_source, spot_region_source, spot_regions_source,
    spot_serverclass_source, spot_serverclasses_source, spot_price_source,
    spot_price_history_source, spot_kubernetes_versions_source, spot_cloudspaces_source,
    spot_nodepools_source, spot_nodes_source, spot_organization_source;

/* Its schema belongs to the arena. */
tf_resource spot_kubeconfig_resource(tf_arena *arena);

/* Ends at a NULL name. */
extern const tf_function spot_functions[];
