#include "engine/record.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "api/kube/uuid.h"
#include "engine/pulumi.h"
#include "tfplugin6/text.h"

enum { BUCKETS = 4096, MOST_WAITERS = 6, PAUSE_MILLIS = 20, LONGEST_WAIT_MILLIS = 5000 };

typedef enum {
    ACTION,
    PROTECTED,
    MADE,
    FAILED_SUCCESSOR,
    KEY_IN_PLAN,
    KEY_IN_WRITE,
    NEW_AUTOSCALER,
    OLD_AUTOSCALER,
    DELETED_HOLDER,
    POOL_NAME,
    SUCCESSOR,
    PREDECESSOR,
    WHOLE_LINEAGE,
    DOUBTFUL_UPDATE,
    PLANNED_SETTING,
    LIVE_SETTING,
    UNNAMED_PARENT,
    NEVER_PLANNED
} topic;

typedef struct note {
    struct note *next;
    topic about;
    const char *scope, *key; /* The scope is a plural or an attribute, and is borrowed. */
    const tf_value *value;
} note;

struct spot_record {
    atomic_long notes_taken, waiters;
    pthread_mutex_t lock; /* Guards the rest. */
    tf_arena *arena;
    note *buckets[BUCKETS];
};

spot_run *spot_run_new(spot_client *client, bool is_pulumi) {
    spot_run *run = tf_must(malloc(sizeof *run));
    *run = (spot_run){.client = client,
                      .is_pulumi = is_pulumi,
                      .record = tf_must(calloc(1, sizeof(spot_record)))};
    pthread_mutex_init(&run->record->lock, NULL);
    run->record->arena = tf_arena_new();
    run->id = spot_random_uuid(run->record->arena);
    return run;
}

void spot_run_free(spot_run *run) {
    if (run->client) spot_client_free(run->client);
    tf_arena_free(run->record->arena);
    free((char *)run->max_bid_price);
    free(run->record);
    free(run);
}

void spot_note_refresh(const spot_op *op) {
    if (op->run) op->run->has_refreshed = true;
}

/* The link to the note, or the empty link at which it belongs. */
static note **find_note(spot_record *record, topic about, const char *scope, const char *key) {
    size_t hash = 0;
    for (const char *at = key; *at; at++) hash = (hash * 31 + (unsigned char)*at) % BUCKETS;
    note **link = &record->buckets[hash];
    while (*link && !((*link)->about == about && tf_text_equal((*link)->key, key) &&
                      tf_text_equal((*link)->scope, scope)))
        link = &(*link)->next;
    return link;
}

/* Notes a copy of `value`, unless that is NULL. Returns what was noted before, or null. */
static const tf_value *exchange(const spot_op *op, topic about, const char *scope, const char *key,
                                const tf_value *value) {
    if (!op->run || !key) return &tf_null;
    spot_record *record = op->run->record;
    pthread_mutex_lock(&record->lock);
    note **link = find_note(record, about, scope, key);
    const tf_value *before = *link ? (*link)->value : &tf_null;
    if (value && !*link) {
        *link = TF_NEW(record->arena, note, 1);
        **link = (note){.about = about, .scope = scope, .key = tf_copy_text(record->arena, key)};
    }
    if (value) {
        (*link)->value = tf_clone(record->arena, value);
        atomic_fetch_add(&record->notes_taken, 1);
    }
    pthread_mutex_unlock(&record->lock);
    return before;
}

static const tf_value *recall(const spot_op *op, topic about, const char *scope, const char *key) {
    return exchange(op, about, scope, key, NULL);
}

spot_planned_action spot_action_for(const spot_op *op, const char *plural, const char *name) {
    int64_t action = SPOT_UNSEEN;
    tf_as_integer(&action, recall(op, ACTION, plural, name));
    return (spot_planned_action)action;
}

void spot_set_action(const spot_op *op, const char *name, spot_planned_action action) {
    exchange(op, ACTION, op->kind->plural, name, tf_integer(op->arena, action));
}

const tf_value *spot_names_with_action(const spot_op *op, const char *plural) {
    if (!op->run) return &tf_empty_list;
    spot_record *record = op->run->record;
    tf_builder names = {.arena = op->arena};
    pthread_mutex_lock(&record->lock);
    for (size_t i = 0; i < BUCKETS; i++)
        for (const note *each = record->buckets[i]; each; each = each->next)
            if (each->about == ACTION && tf_text_equal(each->scope, plural))
                tf_push(&names, tf_string(op->arena, each->key));
    pthread_mutex_unlock(&record->lock);
    return tf_build(&names, TF_LIST);
}

void spot_note_stored_state(const spot_op *op, const tf_value *state) {
    const spot_kind *kind = op->kind;
    const tf_value *parent =
        kind->parent.attribute ? tf_get(state, kind->parent.attribute) : &tf_null;
    if (spot_protects(kind, state))
        exchange(op, PROTECTED, kind->plural, op->name,
                 tf_text(parent) ? parent : &tf_empty_string);
    else if (spot_protected_under(op, kind->plural, op->name))
        exchange(op, PROTECTED, kind->plural, op->name, &tf_null);
    spot_set_action(op, op->name, SPOT_IN_STATE);
}

const char *spot_protected_under(const spot_op *op, const char *plural, const char *name) {
    return tf_text(recall(op, PROTECTED, plural, name));
}

void spot_note_made(const spot_op *op) { exchange(op, MADE, NULL, op->uid, &tf_true); }
bool spot_was_made_by_this_run(const spot_op *op) { return recall(op, MADE, NULL, op->uid)->truth; }

void spot_note_failed_successor(const spot_op *op, const char *obstacle, bool has_failed) {
    exchange(op, FAILED_SUCCESSOR, NULL, obstacle, tf_bool(has_failed));
}

bool spot_has_failed_successor(const spot_op *op, const char *obstacle) {
    return recall(op, FAILED_SUCCESSOR, NULL, obstacle)->truth;
}

bool spot_claim_key_in_plan(const spot_op *op, const char *key, const char *owner) {
    /* Pulumi's --replace plans a pool as it is and then as new, which must not clash. */
    const char *scope = owner || spot_plans_each_resource_once(op) ? NULL : "new pools";
    const tf_value *earlier =
        exchange(op, KEY_IN_PLAN, scope, key, tf_string(op->arena, owner ? owner : ""));
    return tf_is_null(earlier) || tf_text_equal(earlier->text, owner);
}

bool spot_claim_key_in_write(const spot_op *op, const char *key) {
    return !exchange(op, KEY_IN_WRITE, NULL, key, &tf_true)->truth;
}

bool spot_claim_autoscaler(const spot_op *op, const char *cloudspace) {
    return !exchange(op, NEW_AUTOSCALER, NULL, cloudspace, &tf_true)->truth;
}

void spot_note_gives_up_autoscaler(const spot_op *op) {
    exchange(op, OLD_AUTOSCALER, NULL, op->name, &tf_true);
}

bool spot_gives_up_autoscaler(const spot_op *op, const char *name) {
    return recall(op, OLD_AUTOSCALER, NULL, name)->truth;
}

void spot_note_deleted_holder(const spot_op *op, const char *key, const tf_value *pool) {
    exchange(op, DELETED_HOLDER, op->kind->plural, key, pool);
}

const tf_value *spot_deleted_holder(const spot_op *op, const char *key) {
    const tf_value *pool = recall(op, DELETED_HOLDER, op->kind->plural, key);
    return tf_is_null(pool) ? NULL : pool;
}

void spot_note_lineage(const spot_op *op, const tf_value *pool, const char *old_uid) {
    exchange(op, POOL_NAME, NULL, spot_uid_of(pool), tf_dig(pool, "metadata.name"));
    exchange(op, PREDECESSOR, NULL, spot_uid_of(pool), tf_string(op->arena, old_uid));
    exchange(op, SUCCESSOR, NULL, old_uid, pool);
}

void spot_note_lineage_is_whole(const spot_op *op) {
    exchange(op, WHOLE_LINEAGE, NULL, op->kind->plural, &tf_true);
}

bool spot_lineage_is_whole(const spot_op *op) {
    return recall(op, WHOLE_LINEAGE, NULL, op->kind->plural)->truth;
}

const tf_value *spot_noted_successor(const spot_op *op) {
    return recall(op, SUCCESSOR, NULL, op->uid);
}

const char *spot_noted_predecessor(const spot_op *op) {
    return tf_text(recall(op, POOL_NAME, NULL, tf_text(recall(op, PREDECESSOR, NULL, op->uid))));
}

void spot_note_doubtful_update(const spot_op *op, const char *attribute) {
    exchange(op, DOUBTFUL_UPDATE, op->kind->plural, op->name, tf_string(op->arena, attribute));
}

const char *spot_doubtful_update_of_parent(const spot_op *op, const char *name) {
    return tf_text(recall(op, DOUBTFUL_UPDATE, op->kind->parent.plural, name));
}

static const char *object_key(const spot_op *op, const char *plural, const char *name) {
    return name ? tf_format(op->arena, "%s/%s", plural, name) : NULL;
}

void spot_note_planned_setting(const spot_op *op, const tf_change *change,
                               const spot_field *field) {
    const tf_value *name = tf_get(change->planned, op->kind->name_argument);
    if (tf_is_unknown(name)) exchange(op, UNNAMED_PARENT, NULL, op->kind->plural, &tf_true);
    exchange(op, PLANNED_SETTING, field->name, object_key(op, op->kind->plural, tf_text(name)),
             tf_get(change->planned, field->name));
}

void spot_note_live_setting(const spot_op *op, const char *parent, const spot_field *field,
                            const tf_value *value) {
    exchange(op, LIVE_SETTING, field->name, object_key(op, op->kind->parent.plural, parent), value);
}

const tf_value *spot_noted_setting(const spot_op *op, const char *parent, const spot_field *field) {
    const char *key = object_key(op, op->kind->parent.plural, parent);
    const tf_value *planned = recall(op, PLANNED_SETTING, field->name, key);
    return tf_is_null(planned) ? recall(op, LIVE_SETTING, field->name, key) : planned;
}

bool spot_has_unnamed_parent(const spot_op *op) {
    return recall(op, UNNAMED_PARENT, NULL, op->kind->parent.plural)->truth;
}

spot_run_wait spot_run_await(spot_run *run, tf_millis quiet, bool (*is_known)(const void *context),
                             const void *context) {
    if (is_known(context)) return SPOT_KNOWN;
    if (!run) return SPOT_DID_NOT_WAIT;
    spot_record *record = run->record;
    spot_run_wait end =
        atomic_fetch_add(&record->waiters, 1) < MOST_WAITERS ? SPOT_NEVER_NOTED : SPOT_DID_NOT_WAIT;
    tf_millis idle = 0, waited = 0;
    while (end == SPOT_NEVER_NOTED && idle < quiet && waited < LONGEST_WAIT_MILLIS &&
           !tf_stopped()) {
        long before = atomic_load(&record->notes_taken);
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_MILLIS * 1000000L}, NULL);
        waited += PAUSE_MILLIS;
        idle = atomic_load(&record->notes_taken) == before ? idle + PAUSE_MILLIS : 0;
        if (is_known(context)) end = SPOT_KNOWN;
    }
    atomic_fetch_sub(&record->waiters, 1);
    return end;
}

typedef struct {
    const spot_op *op;
    const char *name;
} parent_of;

static bool has_plan(const void *context) {
    const parent_of *parent = context;
    return spot_action_for(parent->op, parent->op->kind->parent.plural, parent->name) !=
           SPOT_IN_STATE;
}

static bool is_replaced(const void *context) {
    const parent_of *parent = context;
    return spot_action_for(parent->op, parent->op->kind->parent.plural, parent->name) != SPOT_KEPT;
}

bool spot_await_parent_plan(const spot_op *op, const char *parent_name) {
    const tf_millis for_a_refresh = 2 * TF_SECOND, for_a_second_plan = 100;
    parent_of parent = {op, parent_name};
    if (has_plan(&parent) || recall(op, NEVER_PLANNED, NULL, parent_name)->truth) return false;
    if (spot_run_await(op->run, for_a_refresh, has_plan, &parent) == SPOT_NEVER_NOTED)
        exchange(op, NEVER_PLANNED, NULL, parent_name, &tf_true);
    else
        spot_run_await(op->run, for_a_second_plan, is_replaced, &parent);
    return true;
}
