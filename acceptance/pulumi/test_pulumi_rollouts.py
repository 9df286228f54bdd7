"""Moving a pool to another class keeps every node."""

import pytest

from harness.account import LARGE, MEDIUM
from harness.rollouts import DISTURBANCES, OTHER_CLASS, NodeWatch, disturbed_run, positions

KEY = "terraform-provider-spot/key"
SIZES = {
    "fixed": {"desiredServerCount": 8},
    "autoscaled": {"autoscaling": {"minNodes": 1, "maxNodes": 9}},
}
EACH_SIZE = pytest.mark.parametrize("size", SIZES)


def running_pool(stack, size, **more):
    stack.account.add_cloudspace()
    pool = {"cloudspaceName": "prod", "serverClass": MEDIUM, "bidPrice": 0.02}
    pool |= SIZES[size] | {"key": "workers", "waitForNodes": True} | more
    program = {"resources": {"workers": {"type": "spot:Spotnodepool", "properties": pool}}}
    stack.up(program)
    return program, pool, NodeWatch(stack.account)


@EACH_SIZE
@pytest.mark.core
def test_the_count_of_ready_nodes_never_falls(stack, account, size):
    program, pool, watch = running_pool(stack, size, timeouts={"create": "20s"})
    pool["serverClass"] = LARGE
    account.switch(held="readiness")
    stack.up(program, succeeds=False).says("was deleted again")
    assert stack.tracked() == {("spotnodepools", watch.assert_one_pool(MEDIUM, size))}
    account.switch(held="", delay=0.2)
    pool["timeouts"] = {"delete": "1h"}
    stack.up(program)
    assert stack.tracked() == {("spotnodepools", watch.assert_one_pool(LARGE, size))}
    assert stack.resources()[0]["outputs"]["timeouts"]["create"] == "60m"
    stack.assert_no_changes()


@EACH_SIZE
@pytest.mark.parametrize("kind", DISTURBANCES)
def test_a_disturbance_at_any_request(stack, size, kind, request, record_property):
    """Without --long, at one seeded request after the preview's."""
    program, pool, watch = running_pool(stack, size)
    struck = 0
    for position in positions(request, range(8, 20)):
        pool["serverClass"] = OTHER_CLASS[pool["serverClass"]]
        stack.write(program)
        was_struck, _ = disturbed_run(stack, ["up", "--yes"], kind, position)
        watch.assert_never_fell()
        following = stack.up(program, succeeds=None)
        if following.code:
            following.says("pulumi cancel")
            stack.run("cancel", "--yes")
            stack.up(program)
        name = watch.assert_one_pool(pool["serverClass"], size)
        assert [each["id"] for each in stack.resources()] == [name]
        if not was_struck:
            break
        struck += 1
    stack.assert_no_changes()
    assert struck
    record_property("rollouts disturbed", struck)


@pytest.mark.core
def test_two_changes_in_one_up_cannot_take_one_key(stack, account):
    account.add_cloudspace()
    pool = {"cloudspaceName": "prod", "serverClass": MEDIUM, "desiredServerCount": 1}

    def program(**pools):
        return {
            "resources": {
                name: {"type": "spot:Ondemandnodepool", "properties": pool | {"key": key}}
                for name, key in pools.items()
            }
        }

    stack.up(program(a="a", b="b"))
    for keys in ({"a": "k", "b": "k"}, {"a": "a", "b": "b", "c": "k", "d": "k"}):
        stack.up(program(**keys), succeeds=False).says("Two pools have the same key")
        assert account.writes() == []
    stack.up(program(a="k", b="b", c="k"), succeeds=False).says("key")
    keys = [each["metadata"]["annotations"][KEY] for each in account.all("ondemandnodepools")]
    assert keys.count("k") == 1


@pytest.mark.core
def test_strict_refuses_to_delete_a_keyed_pool_first(stack, account):
    program, pool, watch = running_pool(stack, "fixed")
    stack.run("config", "set", "spot:strict", "true")
    pool["serverClass"] = LARGE
    program["resources"]["workers"]["options"] = {"deleteBeforeReplace": True}
    stack.up(program, succeeds=False).says("is kept, with its 8 nodes", "deleteBeforeReplace")
    del program["resources"]["workers"]["options"]
    stack.up(program)
    watch.assert_one_pool(LARGE, "fixed")


@pytest.mark.core
def test_a_drain_keeps_pods_up_and_does_not_hold_up_a_destroy(stack, account, cluster):
    program, pool, _ = running_pool(stack, "fixed", drainBeforeDelete=True)
    cluster.run("web", 3)
    cluster.await_available(web=3)
    pool["serverClass"] = LARGE
    stack.up(program)
    assert (cluster.fewest(), cluster.killed()) == ({"web": 2}, [])
    cluster.add_budget("web", maxUnavailable=0)
    stack.run("destroy", "--yes")
    assert account.pools() == set()
