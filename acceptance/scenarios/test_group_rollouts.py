"""A node group's rollouts keep applications up, under Kubernetes' own controllers."""

import os
import random
import signal

import pytest

from harness.account import LARGE, MEDIUM, eventually
from harness.groups import (
    AUTOSCALED,
    GROUP,
    ON_DEMAND,
    assert_finished,
    assert_web_stayed_up,
    pools_of,
    roles,
    run_web,
    the_pool,
)
from harness.rollouts import DISTURBANCES, THIRD, disturbed_run, positions

LARGER = GROUP | {"server_class": LARGE}


def start(tf, cluster, group):
    tf.env["TFPLUGIN6_CLOCK_RATE"] = "8"
    tf.account.add_cloudspace()
    tf.configure(nodegroup=group)
    tf.apply()
    run_web(cluster)


@pytest.mark.slow
@pytest.mark.threads
def test_a_new_class_then_on_demand_and_back_at_the_live_count(tf, account, cluster):
    group = AUTOSCALED | {"autoscaling": {"min_nodes": 1, "max_nodes": 9}}
    account.switch(autoscaler_demand=3)
    start(tf, cluster, group)
    eventually(lambda: account.ready_history()[-1] == 3)
    account.switch(autoscaler_demand=None, one_autoscaling_pool=True)
    for edit, kind in (
        ({"server_class": LARGE}, "SpotNodePool"),
        ({"on_demand": True, "bid_price": None}, "OnDemandNodePool"),
        ({"on_demand": None, "bid_price": 0.02}, "SpotNodePool"),
    ):
        group |= edit
        tf.configure(nodegroup=group)
        tf.converge().says("a new pool of 3", "the 3 nodes that it has are drained", "1 changed")
        pool = assert_finished(cluster, LARGE)
        assert pool["kind"] == kind
        assert pool["spec"].get("autoscaling", {}).get("enabled", False) == (kind == "SpotNodePool")


@pytest.mark.slow
def test_a_trigger_drains_a_smaller_group_at_its_own_pace(tf, account, cluster):
    start(tf, cluster, GROUP)
    cluster.run("api", 8)
    cluster.await_available(web=3, api=8)
    edit = {
        "rotation_trigger": "b",
        "desired_server_count": 2,
        "rollout": {"max_unavailable": "50%"},
    }
    tf.configure(nodegroup=GROUP | edit)
    tf.converge()
    assert (cluster.fewest(), cluster.killed()) == ({"web": 2, "api": 4}, [])
    assert the_pool(account)["spec"]["desired"] == 2


@pytest.mark.sweep
@pytest.mark.parametrize("then", [LARGE, MEDIUM, THIRD], ids=["rerun", "revert", "third"])
def test_nodes_that_never_come_leave_the_old_ones_serving(tf, account, cluster, then):
    start(tf, cluster, AUTOSCALED)
    account.switch(held="readiness")
    tf.configure(nodegroup=AUTOSCALED | {"server_class": LARGE, "timeouts": {"update": "10s"}})
    tf.fails("apply").says("The nodes are not ready", "keeps its old pool")
    assert roles(tf) == ["serving", "starting"] and cluster.evicted() == []
    account.switch(held="")
    tf.configure(nodegroup=AUTOSCALED | {"server_class": then})
    tf.converge("-refresh=false").says("work left to do")
    assert assert_finished(cluster, then)["spec"]["autoscaling"]["enabled"]


@pytest.mark.slow
def test_a_stalled_drain_fails_and_force_goes_past_the_budget(tf, account, cluster):
    start(tf, cluster, GROUP)
    cluster.add_budget("web", maxUnavailable=0)
    tf.configure(nodegroup=LARGER | {"rollout": {"stall_timeout": "10s"}})
    tf.fails("apply").says("rollout.stall_timeout", "disruption budget", "force = true")
    assert roles(tf) == ["retiring", "serving"] and cluster.out_of_service() == (0, 0)
    tf.configure(nodegroup=LARGER | {"rollout": {"stall_timeout": "20s", "force": True}})
    tf.converge().says("went on by force")
    assert_finished(cluster, LARGE)


@pytest.mark.slow
def test_pods_that_do_not_fit_stop_it_and_a_revert_goes_back(tf, account, cluster):
    start(tf, cluster, LARGER)
    cluster.run("big", 3, cpu="3")
    cluster.await_available(web=3, big=3)
    tf.env["TFPLUGIN6_CLOCK_RATE"] = "20"
    tf.configure(nodegroup=GROUP)
    tf.fails("apply").says("Insufficient cpu")
    tf.configure(nodegroup=LARGER)
    tf.converge()
    assert_finished(cluster, LARGE)
    assert cluster.fewest()["big"] == 2


@pytest.mark.slow
def test_a_revert_after_a_kill_in_mid_drain_lifts_the_cordons(tf, account, cluster):
    start(tf, cluster, AUTOSCALED)
    old = account.pools()
    cluster.add_budget("web", maxUnavailable=0)
    tf.configure(nodegroup=AUTOSCALED | {"server_class": LARGE})
    running = tf.start("apply")
    eventually(lambda: cluster.out_of_service() == (3, 3))
    os.killpg(running.pid, signal.SIGKILL)
    tf.finish(running, [-signal.SIGKILL])
    tf.configure(nodegroup=AUTOSCALED)
    tf.converge()
    assert assert_finished(cluster, MEDIUM)["spec"]["autoscaling"]["enabled"]
    assert account.pools() == old and cluster.evicted() == []


@pytest.mark.slow
def test_only_force_gets_a_removal_past_a_cluster_that_is_down(tf, account, fast):
    fast(200)
    account.add_cloudspace()
    tf.configure(nodegroup=AUTOSCALED)
    tf.apply()
    down = {"kind": "reply", "match": "/nodes", "status": 503}
    account.inject(down)
    tf.fails("destroy").says("could not be drained", "force = true")
    tf.configure()
    tf.fails("apply").says("could not be drained", "force = true")
    assert pools_of(account)[0]["spec"]["autoscaling"]["enabled"]
    tf.configure(nodegroup=AUTOSCALED | {"rollout": {"force": True}})
    tf.apply()
    tf.configure()
    tf.converge().says("deleted all the same")
    assert account.pools() == set()


@pytest.mark.slow
def test_on_demand_nodes_that_lack_the_pool_label(tf, account, cluster):
    account.switch(labels_nodes=False)
    start(tf, cluster, ON_DEMAND)
    tf.configure(nodegroup=ON_DEMAND | {"rotation_trigger": "b"})
    tf.fails("apply").says("lacks the label", "Choose a server_class")
    assert len(account.pools()) == 1
    tf.configure(nodegroup=ON_DEMAND | {"server_class": LARGE})
    tf.converge()
    assert_finished(cluster, LARGE)
    tf.configure_data({"spot_nodes.x": {"cloudspace_name": "prod", "nodegroup": "workers"}})
    assert "usable" not in tf.apply().text and tf.state("data.spot_nodes.x")["ready_count"] == 3


@pytest.mark.slow
@pytest.mark.parametrize("kind", DISTURBANCES)
def test_a_disturbance_at_any_request(tf, cluster, kind, request, record_property):
    """Then a rerun, a revert or a third class. Without --long, at one seeded request."""
    start(tf, cluster, AUTOSCALED)
    classes, struck = [MEDIUM, LARGE, THIRD], 0
    turn = random.Random(f"{request.config.getoption('seed')} {kind}").randrange(3)
    for position in positions(request, range(8, 80)):
        tf.configure(nodegroup=AUTOSCALED | {"server_class": classes[1]})
        was_struck, _ = disturbed_run(tf, ["apply"], kind, position)
        assert_web_stayed_up(cluster)
        then = (turn + position) % 3
        classes = classes[then:] + classes[:then]
        tf.configure(nodegroup=AUTOSCALED | {"server_class": classes[0]})
        tf.converge()
        pool = assert_finished(cluster, classes[0])
        assert pool["spec"]["autoscaling"]["enabled"] and tf.pools() == {pool["metadata"]["name"]}
        if not was_struck:
            break
        struck += 1
    record_property("group rollouts disturbed", struck)
