"""A pool that is removed, when its pods may have nowhere to go."""

import pytest

from harness.account import LARGE, eventually
from harness.kinds import CLOUDSPACE, IN_CLOUDSPACE
from harness.rollouts import DRAINED

POOL = DRAINED | IN_CLOUDSPACE | {"lifecycle": {}}


@pytest.fixture
def web(tf, cluster, fast):
    fast(15)
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=POOL)
    tf.apply()
    cluster.run("web", 3)
    cluster.await_available(web=3)


@pytest.mark.slow
def test_it_waits_for_a_pool_that_is_getting_its_nodes(tf, account, cluster, web):
    account.switch(held="initialization")
    on_demand = {k: v for k, v in POOL.items() if k != "bid_price"} | {"key": "other"}
    tf.configure(cloudspace=CLOUDSPACE, ondemandnodepool=on_demand)
    account.forget_requests()
    running = tf.start("apply")
    eventually(lambda: len(account.requests("GET", "autopilotnodepools")) > 9)
    assert (cluster.evicted(), cluster.out_of_service()) == ([], (0, 0))
    account.switch(held="")
    tf.finish(running)
    assert (cluster.fewest(), cluster.killed()) == ({"web": 2}, [])
    tf.assert_empty_plan()


@pytest.mark.parametrize("flags", [[], ["-refresh=false"]])
@pytest.mark.slow
def test_a_budget_that_cannot_be_met_stops_it_before_any_eviction(tf, account, cluster, web, flags):
    cluster.add_budget("web", maxUnavailable=1)
    tf.configure(cloudspace=CLOUDSPACE)
    tf.fails("apply", *flags).says(f"never be met: {account.namespace}/web. Nothing was evicted")
    assert (cluster.fewest(), cluster.out_of_service()) == ({"web": 3}, (0, 0))

    cluster.kube.call("DELETE", cluster.path("PodDisruptionBudget", "web"))
    tf.converge().says("had nowhere to go", f"Deployment {account.namespace}/web")
    assert cluster.killed() == []


def test_pods_that_only_the_scheduler_finds_no_room_for(tf, account, cluster, web):
    cluster.run("big", 3, cpu="1500m")
    cluster.await_available(big=3, web=3)
    account.add_pool(desired=1)
    tf.configure(cloudspace=CLOUDSPACE)
    tf.converge().says(f"Deployment {account.namespace}/big", "Insufficient cpu")
    assert (cluster.fewest()["web"], cluster.killed()) == (2, [])


@pytest.mark.clis("terraform", "tofu", "terraform-oldest")
@pytest.mark.parametrize("way", ["destroy", "one at a time", "removed", "replaced"])
def test_budgets_do_not_keep_a_cloudspace_from_going(tf, account, cluster, web, way):
    second = POOL | {"key": "second", "server_class": LARGE}
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=POOL, spotnodepool__second=second)
    tf.apply()
    cluster.add_budget("web", maxUnavailable=0)
    before = account.only("cloudspaces")["metadata"]["uid"]
    if way == "removed":
        tf.configure()
    if way == "replaced":
        tf.configure(
            cloudspace=CLOUDSPACE | {"cni": "cilium"},
            spotnodepool=POOL,
            spotnodepool__second=second,
        )
    commands = {"destroy": ["destroy"], "one at a time": ["destroy", "-parallelism=1"]}
    tf.run(*commands.get(way, ["apply"])).says("whatever their budgets")
    assert before not in str(account.all("cloudspaces"))


def test_a_budget_holds_in_a_destroy_that_leaves_the_cloudspace(tf, account, cluster, web):
    cluster.add_budget("web", maxUnavailable=1)
    tf.run("plan", "-destroy")
    tf.fails("destroy", "-target=spot_spotnodepool.x").says("Nothing was evicted")
    assert (cluster.fewest(), cluster.out_of_service()) == ({"web": 3}, (0, 0))


def test_a_destroy_plan_that_is_applied_on_another_machine(tf, account, cluster, web):
    cluster.add_budget("web", maxUnavailable=0)
    tf.env["TMPDIR"] = str(tf.home)
    tf.run("plan", "-destroy", "-out=saved")
    assert len(list(tf.home.glob("spot-destroy-*"))) == 2
    del tf.env["TMPDIR"]
    tf.apply("saved").says("whatever their budgets")
    assert account.names() == set()
