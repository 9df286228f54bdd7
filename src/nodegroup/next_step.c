/* One rule: the pool that matches the configuration serves, and once its nodes can take pods, every
 * other pool is drained and deleted. A create, a resumed rollout, a revert, a third class, a pause
 * and a destroy all follow from it. From class A to class B:
 *
 *   A            B           step
 *   serving      -           create B
 *   serving      starting    await B's nodes, then promote B
 *   serving      serving     hand the autoscaler to B, then retire A
 *   retiring     serving     drain A, then delete A
 *   -            serving     none */
#include "nodegroup/next_step.h"

enum { NO_POOL = -1 };

typedef struct {
    const spot_seen_pool *pools;
    int count;
} group;

typedef bool pool_test(const spot_seen_pool *pool);

static int find(group seen, pool_test *test, int except) {
    for (int i = 0; i < seen.count; i++)
        if (i != except && test(&seen.pools[i])) return i;
    return NO_POOL;
}

static bool is_adopted(const spot_seen_pool *pool) { return pool->role == SPOT_ADOPTED; }
static bool is_being_deleted(const spot_seen_pool *pool) {
    return pool->role == SPOT_BEING_DELETED;
}
static bool is_live(const spot_seen_pool *pool) { return !is_being_deleted(pool); }
static bool matches(const spot_seen_pool *pool) { return pool->matches; }
static bool is_target(const spot_seen_pool *pool) { return pool->matches && is_live(pool); }
static bool autoscales(const spot_seen_pool *pool) { return pool->autoscales; }
static bool is_empty_and_new(const spot_seen_pool *pool) {
    return pool->role == SPOT_STARTING && !pool->has_servers;
}
static bool is_healthy(const spot_seen_pool *pool) {
    return pool->role == SPOT_SERVING && pool->can_take_pods;
}
static bool is_spare(const spot_seen_pool *pool) {
    return pool->role == SPOT_STARTING || pool->role == SPOT_RETIRING;
}

static spot_step step(spot_action action, int pool) { return (spot_step){action, pool, NO_POOL}; }

static spot_step remove_pool(group seen, int old, int successor) {
    const spot_seen_pool *pool = &seen.pools[old];
    if (is_being_deleted(pool)) return step(SPOT_STEP_DELETE, old);
    if (pool->role != SPOT_RETIRING || pool->autoscales) return step(SPOT_STEP_RETIRE, old);
    return pool->is_drained ? step(SPOT_STEP_DELETE, old)
                            : (spot_step){SPOT_STEP_DRAIN, old, successor};
}

static spot_step make_target(group seen) {
    /* A pool's name follows from what it is made for, so its like must be gone first. */
    int namesake = find(seen, matches, NO_POOL);
    if (namesake != NO_POOL) return step(SPOT_STEP_DELETE, namesake);
    int keeper = find(seen, is_healthy, NO_POOL), spare = find(seen, is_spare, keeper);
    if (spare == NO_POOL) spare = find(seen, is_live, keeper);
    return seen.count >= SPOT_MOST_POOLS && keeper != NO_POOL && spare != NO_POOL
               ? remove_pool(seen, spare, keeper)
               : step(SPOT_STEP_CREATE, NO_POOL);
}

static spot_step bring_into_service(group seen, int target, bool wants_autoscaler) {
    const spot_seen_pool *pool = &seen.pools[target];
    if (pool->role == SPOT_RETIRING) return step(SPOT_STEP_RESTORE, target);
    if (pool->needs_patch) return step(SPOT_STEP_PATCH, target);
    bool needs_nodes =
        pool->role == SPOT_STARTING || pool->lacks_nodes || find(seen, is_live, target) != NO_POOL;
    if (needs_nodes && !pool->can_take_pods) return step(SPOT_STEP_AWAIT_NODES, target);
    if (pool->role == SPOT_STARTING) return step(SPOT_STEP_PROMOTE, target);
    if (!wants_autoscaler || pool->autoscales) return step(SPOT_STEP_NONE, NO_POOL);
    int holder = find(seen, autoscales, target);
    return holder != NO_POOL && is_being_deleted(&seen.pools[holder])
               ? step(SPOT_STEP_DELETE, holder)
               : (spot_step){SPOT_STEP_HAND_OVER, target, holder};
}

spot_step spot_next_step(spot_group_wants wants, const spot_seen_pool *pools, int count) {
    group seen = {pools, count};
    int target = wants.pool ? find(seen, is_target, NO_POOL) : NO_POOL;
    int adopted = find(seen, is_adopted, NO_POOL), empty = find(seen, is_empty_and_new, target);
    if (wants.pool && adopted != NO_POOL) return step(SPOT_STEP_MARK, adopted);
    /* It has no pods to move, and could yet win servers that nobody wants. */
    if (empty != NO_POOL) return step(SPOT_STEP_DELETE, empty);
    if (wants.pool) {
        spot_step next = target == NO_POOL ? make_target(seen)
                                           : bring_into_service(seen, target, wants.autoscaler);
        if (next.action != SPOT_STEP_NONE) return next;
    }
    int old = find(seen, is_live, target);
    if (old == NO_POOL) old = find(seen, is_being_deleted, NO_POOL);
    return old == NO_POOL ? step(SPOT_STEP_NONE, NO_POOL) : remove_pool(seen, old, target);
}
