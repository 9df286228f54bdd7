/* A kubeconfig that stays the same until its token is about to expire. It writes nothing to Spot.
 */
#include <string.h>
#include <time.h>

#include "api/cache/list_cache.h"
#include "engine/names.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "engine/wait.h"
#include "sources/kubeconfig.h"
#include "sources/sources.h"
#include "tfplugin6/text.h"

static const tf_value one_hour = TF_STRING_CONSTANT("1h");

// clang-format off
static const spot_field timeout_fields[] = {
    {.name = "read", .type = TF_STRING, .flags = OPTIONAL, .validate = tf_validate_duration,
     .doc = "How long to wait for the control plane. The default is `90m`."},
    {0},
};

/* The rest are the data source's. */
static const spot_field own_fields[] = {
    {.name = "cloudspace_name", .type = TF_STRING, .flags = REQUIRED | REPLACE,
     .validate = spot_validate_label,
     .doc = "The cloudspace. Pass `spot_cloudspace.NAME.id`, so that it is made first."},
    {.name = "renew_before", .type = TF_STRING, .flags = PROVIDER_ONLY, .default_value = &one_hour,
     .validate = tf_validate_duration,
     .doc = "Get a new token when less than this is left of the old one. Make it longer than your "
            "longest apply. The default is `1h`."},
    {.name = "id", .type = TF_STRING, .flags = STABLE, .doc = "The cloudspace's name."},
    {.name = "namespace", .type = TF_STRING, .flags = STABLE,
     .doc = "Namespace of the organisation that owns the cloudspace."},
    {.name = "cloudspace_uid", .type = TF_STRING, .flags = STABLE,
     .doc = "The `uid` of the cloudspace that the credentials are for."},
    {.name = "timeouts", .type = TF_OBJECT, .fields = timeout_fields, .flags = OPTIONAL,
     .doc = "Limits on waits."},
    {0},
};
// clang-format on

static const spot_kind kind = {.noun = "cloudspace",
                               .plural = "cloudspaces",
                               .name_argument = "name",
                               .fields = (const spot_field[]){{0}},
                               .parent.plural = "cloudspaces"};

static const char *const from_token[] = {"token", "expires_at", "raw", "kubeconfigs", NULL};
static const char *const from_cluster[] = {"host", "cluster_ca_certificate", "cloudspace_uid",
                                           NULL};

/* Its state has no `uid` for spot_op_for to take. */
static spot_op op_for(tf_call *call, const tf_value *state) {
    spot_op op = spot_op_for(call, &tf_null);
    op.name = tf_text(tf_get(state, "id"));
    return op;
}

static const tf_value *with_each(tf_arena *arena, const tf_value *state, const char *const *names,
                                 const tf_value *value) {
    for (; *names; names++) state = tf_with(arena, state, *names, value);
    return state;
}

static bool is_due(tf_arena *arena, const tf_value *state) {
    const char *expiry = tf_text(tf_get(state, "expires_at")),
               *margin = tf_text(tf_get(state, "renew_before"));
    tf_millis span = 0;
    if (margin) tf_duration_parse(&span, margin);
    return !expiry || strcmp(expiry, tf_timestamp(arena, time(NULL) + span / TF_SECOND)) <= 0;
}

/* Fills in what `state` lacks, around its own token if it has one. */
static const tf_value *completed(spot_op *op, const tf_value *state, spot_cluster_access access,
                                 const tf_value *cloudspace) {
    const char *kept = tf_text(tf_get(state, "token"));
    if (kept) access.session.id_token = kept;
    state = tf_with(op->arena, state, "namespace", tf_string(op->arena, op->namespace));
    if (!tf_is_present(tf_get(state, "cloudspace_uid")))
        state = tf_with(op->arena, state, "cloudspace_uid", tf_dig(cloudspace, "metadata.uid"));
    return spot_with_kubeconfig(op, state, &access);
}

/* An apply must return the token that its plan showed, however old that has become. */
static void warn_if_stale(spot_op *op, const tf_value *planned) {
    const char *expiry = tf_text(tf_get(planned, "expires_at"));
    if (expiry && is_due(op->arena, planned))
        tf_warning(
            op->call, NULL, "The kubeconfig's token was not renewed",
            "The token for the %s is good only until %s. It is kept, since this plan was made "
            "with no refresh, or some time ago. Apply again to renew it.",
            spot_subject(op), expiry);
}

static bool apply(const tf_value **state, tf_call *call, const tf_change *change) {
    spot_op op = op_for(call, change->prior);
    warn_if_stale(&op, change->planned);
    if (tf_is_wholly_known(change->planned)) {
        *state = change->planned;
        return true;
    }
    spot_set_deadline(&op, spot_deadline(change->planned, "read", SPOT_CONTROL_PLANE_TIMEOUT));
    if (!spot_connect(&op, change->prior)) return false;
    spot_cluster_access access;
    const tf_value *cloudspace =
        spot_await_control_plane(&access, &op, tf_text(tf_get(change->planned, "cloudspace_name")));
    if (cloudspace) *state = completed(&op, change->planned, access, cloudspace);
    return cloudspace;
}

static bool is_of_same_cloudspace(const tf_value *state, const tf_value *cloudspace) {
    return tf_equal(tf_get(state, "cloudspace_uid"), tf_dig(cloudspace, "metadata.uid"));
}

static bool is_for(const tf_value *state, const tf_value *cloudspace) {
    const char *host = tf_text(tf_get(state, "host"));
    const char *endpoint = spot_endpoint_of(cloudspace);
    return host && (!endpoint || strstr(host, endpoint)) &&
           is_of_same_cloudspace(state, cloudspace);
}

/* The run goes on, since it may hold the very change that brings the control plane back. */
static bool keep_old_value(spot_op *op, const tf_value *state, const tf_value *cloudspace,
                           const char *cause) {
    const char *expiry = tf_text(tf_get(state, "expires_at"));
    tf_warning(op->call, NULL, "The kubeconfig could not be renewed",
               "There is no new kubeconfig for the %s: %s. The old one is kept, %s. Apply again "
               "once the control plane is up.",
               spot_subject(op), cause,
               !is_of_same_cloudspace(state, cloudspace)
                   ? "though it is for an earlier cloudspace of that name"
                   : tf_format(op->arena, "and its token is good until %s",
                               expiry ? expiry : "a time that is not known"));
    return true;
}

/* The default command is the provider's own path, which an upgrade changes. */
static bool runs_another_command(tf_arena *arena, const tf_value *state) {
    const char *command = spot_token_command(arena, state), *raw = tf_text(tf_get(state, "raw"));
    return command && !(raw && strstr(raw, command));
}

/* Renewing in the refresh keeps every value known in the plan, which a provider block needs. */
static bool refresh(const tf_value **state, tf_call *call) {
    spot_op op = op_for(call, *state);
    spot_note_refresh(&op);
    if (!op.api.client) return true;
    if (!spot_connect(&op, *state)) return false;
    spot_result found = spot_get_shared(&op.api, spot_collection_of(&op), op.name);
    if (found.status == SPOT_NOT_FOUND) {
        *state = &tf_null;
        return true;
    }
    if (found.status != SPOT_OK) return spot_fail_to(&op, "read", found, NULL);
    if (spot_is_being_deleted(found.body)) return true;

    bool renews = is_due(op.arena, *state) || !is_for(*state, found.body);
    if (!renews && !runs_another_command(op.arena, *state)) return true;
    spot_cluster_access access;
    if (!spot_endpoint_of(found.body))
        return keep_old_value(&op, *state, found.body, "its control plane is not up");
    spot_api brief = spot_limited(&op.api, 5 * TF_SECOND);
    spot_result result = spot_find_cluster_access(&access, &brief, found.body);
    if (result.status != SPOT_OK) return keep_old_value(&op, *state, found.body, result.message);
    const tf_value *cleared =
        renews ? with_each(op.arena, with_each(op.arena, *state, from_token, &tf_null),
                           from_cluster, &tf_null)
               : tf_with(op.arena, *state, "raw", &tf_null);
    *state = completed(&op, cleared, access, found.body);
    return true;
}

static bool is_changed(const tf_change *change, const char *name) {
    return !tf_equal(tf_get(change->prior, name), tf_get(change->planned, name));
}

static bool plan(tf_call *call, tf_change *change) {
    spot_op op = op_for(call, change->prior);
    if (tf_is_null(change->planned)) return true;
    spot_pulumi_fill_timeout(&op, change, "read", SPOT_CONTROL_PLANE_TIMEOUT);
    if (tf_is_null(change->prior)) return true;

    spot_await_parent_plan(&op, op.name);
    if (spot_action_for(&op, kind.plural, op.name) == SPOT_REPLACED) {
        change->planned = tf_with(op.arena, change->planned, "id", &tf_unknown);
        change->replace = tf_with(op.arena, change->replace, "id", &tf_true);
    }
    /* This is for runs that do not refresh. Terraform repeats the plan of an update in the apply,
     * and would refuse a token that has come due in between. */
    bool may_renew =
        !(op.run && op.run->has_refreshed) &&
        (tf_equal(change->prior, change->planned) || !spot_plans_each_resource_once(&op));
    if (tf_change_replaces(change))
        change->planned = with_each(op.arena, change->planned, from_cluster, &tf_unknown);
    if (tf_change_replaces(change) || (may_renew && is_due(op.arena, change->planned)))
        change->planned = with_each(op.arena, change->planned, from_token, &tf_unknown);
    if (is_changed(change, "exec_credential") || is_changed(change, "exec_command"))
        change->planned = tf_with(op.arena, change->planned, "raw", &tf_unknown);
    return true;
}

static bool forget(const tf_value **state, tf_call *call) {
    (void)call;
    *state = &tf_null;
    return true;
}

static bool import(const tf_value **state, tf_call *call, const char *id,
                   const tf_value *identity) {
    (void)identity;
    spot_op op = spot_op_for(call, &tf_null);
    spot_set_deadline(&op, tf_now() + SPOT_CONTROL_PLANE_TIMEOUT);
    spot_cluster_access access;
    const tf_value *cloudspace = spot_await_control_plane(&access, &op, id);
    if (cloudspace)
        *state =
            completed(&op, TF_MAP_OF(op.arena, {"renew_before", &one_hour}), access, cloudspace);
    return cloudspace;
}

static const spot_field *all_fields(tf_arena *arena) {
    const spot_field *shared = spot_kubeconfig_source.fields;
    spot_field *fields =
                   TF_NEW(arena, spot_field, TF_COUNT(own_fields) + spot_count_fields(shared)),
               *next = fields;
    for (const spot_field *each = own_fields; each->name; each++) *next++ = *each;
    for (const spot_field *each = shared; each->name; each++) {
        if (spot_find_field(own_fields, each->name)) continue;
        *next = *each;
        if (next->flags & COMPUTED) next->flags |= STABLE;
        next++;
    }
    return fields;
}

tf_resource spot_kubeconfig_resource(tf_arena *arena) {
    return (tf_resource){
        .name = "spot_kubeconfig",
        .schema =
            {.description =
                 "Credentials for a cloudspace, kept in state. They stay as they are until the "
                 "token is about to expire, and then renew themselves. It writes nothing to Spot.",
             .attributes = spot_attributes_of(arena, all_fields(arena))},
        .data = &kind,
        .create = apply,
        .read = refresh,
        .update = apply,
        .destroy = forget,
        .validate = spot_validate_exec,
        .plan = plan,
        .import = import,
    };
}
