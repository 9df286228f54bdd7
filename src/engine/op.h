/* What every step of one call gets. */
#pragma once

#include "engine/run.h"
#include "tfplugin6/call.h"

typedef struct spot_kind spot_kind;

typedef enum {
    SPOT_PLAN_CREATE,
    SPOT_PLAN_UPDATE, /* Or no change. */
    SPOT_PLAN_DESTROY,
    SPOT_PLAN_REPLACE,
    SPOT_PLAN_REPLACE_AGAIN,  /* The CLI's second plan of a replacement, with no prior state. */
    SPOT_PLAN_FORCED_REPLACE, /* The same for -replace, of which the CLI shows only the errors. */
} spot_plan_type;

/* Which plan this is. */
typedef struct {
    spot_plan_type type;
    spot_phase phase;     /* Set by spot_op_for; the rest by spot_find_plan_type. */
    const char *replaces; /* For the three kinds of replacement, the old object's name. */
    bool has_fallback;    /* Its owner can do without this new object. */
} spot_plan_info;

/* The call's arena owns everything here. */
typedef struct spot_op {
    tf_call *call;
    tf_arena *arena;
    spot_run *run;         /* NULL before the provider is configured. */
    spot_api api;          /* Its client is NULL while the provider's settings are unknown. */
    const spot_kind *kind; /* NULL in a source that is not one API object. */
    const char *name;      /* The object's, once it has one. */
    const char *namespace; /* Set by spot_connect. */
    const char *uid;       /* The object's, if state has it or it has been read. */
    tf_millis live_at;     /* When `live` was read. */
    const tf_value *live;  /* Set by spot_read_live. */
    spot_plan_info plan;
    tf_millis deadline, written_at; /* In a write. */
} spot_op;

/* True in the one plan of a replacement that should check it. */
static inline bool spot_is_unchecked_replacement(const spot_op *op) {
    return op->plan.type == SPOT_PLAN_REPLACE || op->plan.type == SPOT_PLAN_FORCED_REPLACE;
}
