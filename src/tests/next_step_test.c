/* Walks a small model of Spot through every run of steps. After each step the run may crash, and
 * the next may want something else. */
#include "nodegroup/next_step.h"
#include "support.h"

enum { ROOM = 8, PAUSED = -1, CLASSES = 4, MOST_STEPS = 40 };

typedef struct {
    int class;
    spot_role role;
    bool autoscales, has_servers, has_nodes, is_cordoned, has_pods;
    bool seen_ready, seen_drained; /* A crash forgets these. */
} pool;

typedef struct {
    pool pools[ROOM];
    int count;
} world;

typedef struct {
    int class;
    bool autoscales;
} configuration;

static long walks;

static bool can_take_pods(const pool *each) {
    return each->has_nodes && !each->is_cordoned && each->role != SPOT_BEING_DELETED;
}

static spot_step decide(const world *now, configuration wanted) {
    spot_seen_pool seen[ROOM];
    for (int i = 0; i < now->count; i++) {
        const pool *each = &now->pools[i];
        bool matches = each->class == wanted.class;
        bool is_checked = now->count >= SPOT_MOST_POOLS && each->role == SPOT_SERVING && !matches;
        seen[i] =
            (spot_seen_pool){.role = each->role,
                             .matches = matches,
                             .needs_patch = matches && each->autoscales && !wanted.autoscales,
                             .autoscales = each->autoscales,
                             .has_servers = each->has_servers,
                             .can_take_pods = is_checked ? can_take_pods(each) : each->seen_ready,
                             .is_drained = each->seen_drained};
    }
    return spot_next_step((spot_group_wants){wanted.class != PAUSED, wanted.autoscales}, seen,
                          now->count);
}

static void drain(world *now, spot_step step, configuration wanted) {
    pool *old = &now->pools[step.pool];
    assert_int_equal(old->role, SPOT_RETIRING);
    assert_false(old->autoscales);
    assert_true(step.other >= 0 || wanted.class == PAUSED);
    if (step.other >= 0) {
        assert_true(can_take_pods(&now->pools[step.other]));
        now->pools[step.other].has_pods |= old->has_pods;
    }
    old->has_pods = false;
    old->is_cordoned = old->seen_drained = true;
}

/* A delete takes two steps, so that a crash can find a pool being deleted. */
static void delete_pool(world *now, int index) {
    pool *old = &now->pools[index];
    assert_false(old->has_pods);
    assert_true(!old->has_servers || old->is_cordoned);
    if (old->role == SPOT_BEING_DELETED)
        *old = now->pools[--now->count];
    else
        old->role = SPOT_BEING_DELETED;
}

static void take(world *now, spot_step step, configuration wanted) {
    pool *each = &now->pools[step.pool < 0 ? now->count : step.pool];
    switch (step.action) {
    case SPOT_STEP_CREATE:
        for (int i = 0; i < now->count; i++)
            assert_int_not_equal(now->pools[i].class, wanted.class);
        *each = (pool){wanted.class, SPOT_STARTING, .autoscales = wanted.autoscales && !now->count};
        now->count++;
        break;
    case SPOT_STEP_MARK:
    case SPOT_STEP_PROMOTE: each->role = SPOT_SERVING; break;
    case SPOT_STEP_RESTORE:
        each->role = SPOT_STARTING;
        each->is_cordoned = false;
        break;
    case SPOT_STEP_PATCH: each->autoscales = false; break;
    case SPOT_STEP_AWAIT_NODES:
        assert_false(each->is_cordoned);
        each->has_servers = each->has_nodes = each->has_pods = each->seen_ready = true;
        break;
    case SPOT_STEP_HAND_OVER:
        if (step.other >= 0) now->pools[step.other].autoscales = false;
        each->autoscales = true;
        break;
    case SPOT_STEP_RETIRE:
        each->role = SPOT_RETIRING;
        each->autoscales = false;
        break;
    case SPOT_STEP_DRAIN: drain(now, step, wanted); break;
    default: delete_pool(now, step.pool);
    }
    int autoscaling = 0, live = 0;
    for (int i = 0; i < now->count; i++) {
        autoscaling += now->pools[i].autoscales;
        live += now->pools[i].role != SPOT_BEING_DELETED;
    }
    assert_in_range(autoscaling, 0, 1);
    /* The one more is for a group that was being paused, and has no pool left that serves. */
    assert_in_range(live, 0, SPOT_MOST_POOLS + 1);
}

static void walk(world now, configuration wanted, int crashes);

static void crash(world now, int crashes) {
    for (int i = 0; i < now.count; i++) now.pools[i].seen_ready = now.pools[i].seen_drained = false;
    walk(now, (configuration){PAUSED, false}, crashes);
    for (int class = 0; class < CLASSES; class ++) {
        walk(now, (configuration){class, true}, crashes);
        if (class < 2) walk(now, (configuration){class, false}, crashes);
    }
}

static void walk(world now, configuration wanted, int crashes) {
    spot_step step = decide(&now, wanted);
    for (int taken = 0; step.action != SPOT_STEP_NONE; taken++) {
        assert_in_range(taken, 0, MOST_STEPS);
        take(&now, step, wanted);
        if (crashes) crash(now, crashes - 1);
        step = decide(&now, wanted);
    }
    walks++;
    assert_int_equal(now.count, wanted.class != PAUSED);
    if (!now.count) return;
    const pool *only = &now.pools[0];
    assert_true(only->class == wanted.class && only->role == SPOT_SERVING && can_take_pods(only));
    assert_int_equal(only->autoscales, wanted.autoscales);
}

TEST(every_run_is_safe_and_converges) {
    pool running = {
        0, SPOT_SERVING, true, .has_servers = true, .has_nodes = true, .has_pods = true};
    crash((world){{running}, 1}, 3);
    running.role = SPOT_ADOPTED;
    crash((world){{running}, 1}, 2);
    crash((world){.count = 0}, 2);
    assert_true(walks > 100000);
}

TEST(a_fourth_class_first_gives_up_a_pool_that_never_served) {
    spot_seen_pool pools[] = {{SPOT_SERVING, .has_servers = true, .can_take_pods = true},
                              {SPOT_STARTING, .has_servers = true},
                              {SPOT_STARTING, .has_servers = true}};
    spot_step step = spot_next_step((spot_group_wants){.pool = true}, pools, 3);
    assert_true(step.action == SPOT_STEP_RETIRE && step.pool == 1);
    pools[0].can_take_pods = false;
    assert_int_equal(spot_next_step((spot_group_wants){.pool = true}, pools, 3).action,
                     SPOT_STEP_CREATE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(every_run_is_safe_and_converges),
        CASE(a_fourth_class_first_gives_up_a_pool_that_never_served)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
