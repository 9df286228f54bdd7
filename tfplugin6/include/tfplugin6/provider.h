/* What a provider implements. Callbacks run on worker threads, many at once, and may block.
 * Each has 1 MiB of stack. One that returns false must first call tf_error. The values that they
 * get and give belong to the call. */
#ifndef TFPLUGIN6_PROVIDER_H
#define TFPLUGIN6_PROVIDER_H

#include "tfplugin6/schema.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `prior` is null for a create, and `planned` for a destroy. */
typedef struct {
    const tf_value *prior, *config, *planned;
    const tf_value *replace; /* While planning: maps the names that force replacement to true. */
} tf_change;

/* While planning: true if any attribute forces replacement. */
bool tf_change_replaces(const tf_change *change);

/* Takes one result of a list. False means that no more are wanted. */
typedef struct tf_listing tf_listing;
bool tf_listing_add(tf_listing *listing, const char *display_name, const tf_value *state);

typedef struct {
    const char *name;
    tf_schema schema;
    const void *data;

    /* Each of these sets `*state` to what exists now, on failure too. It starts as the prior state
     * and is null for an object that is gone, as it becomes when `destroy` returns true. `update`
     * may be NULL if every change replaces. */
    bool (*create)(const tf_value **state, tf_call *call, const tf_change *change);
    bool (*read)(const tf_value **state, tf_call *call);
    bool (*update)(const tf_value **state, tf_call *call, const tf_change *change);
    bool (*destroy)(const tf_value **state, tf_call *call);

    /* The rest may be NULL. */
    bool (*validate)(tf_call *call, const tf_value *config);
    /* Runs after defaults and plan modifiers, for a destroy too, and may edit the change. */
    bool (*plan)(tf_call *call, tf_change *change);
    /* Gets stored state in today's shape, each time that it is loaded, whatever its version. It may
     * run before the provider is configured. */
    bool (*upgrade)(const tf_value **state, tf_call *call, int64_t stored_version);
    /* Gets an ID, or else an identity. */
    bool (*import)(const tf_value **state, tf_call *call, const char *id, const tf_value *identity);
    /* Required attributes are required for import. `identify` may return null. */
    tf_schema identity;
    const tf_value *(*identify)(tf_call *call, const tf_value *state);
    /* Makes the type a list resource too. It needs an identity. */
    bool (*list)(tf_call *call, tf_listing *listing, const tf_value *config);
    tf_schema list_schema;
    /* Runs before `upgrade`, for state of an older schema version. `*stored` is the JSON as it was
     * stored, so this is where to rename or retype an attribute. */
    bool (*upgrade_raw)(const tf_value **stored, tf_call *call, int64_t stored_version);
    /* Lets a `moved` block bring in another resource type, of this provider or of the one in
     * `successor_of`. It turns `*stored`, that type's JSON, into today's shape of this one, or
     * refuses. `upgrade` runs next. The provider may not be configured yet. */
    bool (*move)(const tf_value **stored, tf_call *call, const char *source_type,
                 int64_t source_version);
} tf_resource;

/* A data source or an ephemeral resource. */
typedef struct {
    const char *name;
    tf_schema schema;
    const void *data;
    bool (*validate)(tf_call *call, const tf_value *config); /* May be NULL. */
    /* `*state` starts as the configuration, with its defaults. */
    bool (*read)(const tf_value **state, tf_call *call);
} tf_source;

typedef struct {
    const char *name, *summary, *description;
    const tf_attribute *parameters; /* Ends at a NULL name. */
    tf_attribute returns;
    /* `arguments` maps each parameter's name to its value. An error at a name points to it.
     * Users see the first error, as "summary: detail", and no warnings. */
    bool (*call)(const tf_value **result, tf_call *call, const tf_value *arguments);
    const char *deprecated; /* May be NULL. */
} tf_function;

typedef struct {
    const char *address; /* HOST/NAMESPACE/TYPE */
    const char *version;
    const char *more_usage; /* Lines to add to -help. May be NULL. */
    /* NAMESPACE/TYPE of a provider whose resources `moved` blocks may turn into ours. */
    const char *successor_of;
    tf_schema schema;
    /* `client_version` is the CLI's; that of Pulumi's bridge has "pulumi" in it. What this
     * puts in `call->provider_data` comes with every later call. May be NULL. */
    bool (*configure)(tf_call *call, const tf_value *config, const char *client_version);
    void (*shut_down)(void); /* Runs after the last call. May be NULL. */
    /* Each list ends at a NULL name, and may be NULL. */
    const tf_resource *resources;
    const tf_source *data_sources, *ephemeral_resources;
    const tf_function *functions;
    /* Runs after the last call, once for each provider data that `configure` set. May be NULL. */
    void (*free_provider_data)(void *provider_data);
} tf_provider;

/* Reads -debug and -version, serves until told to shut down, and returns the exit status. */
int tf_serve(const tf_provider *provider, int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
