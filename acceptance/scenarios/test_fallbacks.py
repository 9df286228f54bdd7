"""A node group with fallbacks, in a market that moves."""

import pytest

from harness.account import LARGE, MEDIUM, eventually
from harness.groups import (
    AUTOSCALED,
    GROUP,
    G,
    assert_finished,
    assert_web_stayed_up,
    pools_of,
    run_web,
    set_provider,
    the_pool,
)
from harness.rollouts import DISTURBANCES, THIRD, disturbed_run, positions, unknown

SECOND = {"server_class": LARGE, "bid_price": 0.02}
LAST = {"server_class": THIRD, "on_demand": True}
FALLBACKS = {"fallbacks": [SECOND, LAST]}
HASTY = {"rollout": {"fallback_after": "20s"}}
SPIKE = "0.5"


@pytest.fixture(autouse=True)
def cloudspace(account, fast):
    fast(10)
    account.add_cloudspace()


@pytest.fixture
def punctual(account):
    """A short fallback_after is seconds here, and a busy sandbox must not miss it."""
    account.switch(acts_at_once=True)


def serving(account):
    return the_pool(account)["spec"]["serverClass"]


def outbid(account, *classes):
    account.set_markets(dict.fromkeys(classes, SPIKE))
    account.settle()


def outbid_at_request(tf, position):
    """Applies, and moves the market on the way. False if the apply made fewer requests."""
    account = tf.account
    account.forget_requests()
    account.inject({"kind": "late", "skip": position, "times": 1, "seconds": 0.2})
    running = tf.start("apply")
    eventually(lambda: any(r["fault"] for r in account.requests()) or running.poll() is not None)
    if was_struck := running.poll() is None:
        outbid(account, MEDIUM, LARGE)
    tf.finish(running)
    return was_struck


def assert_quiet_plan(tf):
    assert "spot_nodegroup" not in tf.assert_empty_plan().stdout.partition("No changes")[2]


@pytest.mark.core
def test_a_scheduled_apply_repairs_it_and_it_never_flaps(tf, account):
    account.be_strict()
    set_provider(tf, strict=True)
    group = AUTOSCALED | FALLBACKS | {"bid_price": 0.01}
    tf.configure(nodegroup=group)
    assert "fallback serves" not in tf.apply().text and tf.state(G)["max_hourly_cost"] == 0.99
    account.switch(autoscaler_demand=5)
    eventually(lambda: account.ready_history()[-1] == 5)
    account.switch(autoscaler_demand=None)

    outbid(account, MEDIUM, LARGE)
    tf.apply().says(
        "The group will be repaired",
        f"runs on choice 3, on-demand {THIRD}: 5 nodes, at about $0.55 an hour",
        f"Choice 1, {MEDIUM}, lost its bid of 0.01, with the market price at 0.5",
        f"Choice 2, {LARGE}, was refused",
    )
    pool = the_pool(account)
    assert (pool["kind"], pool["spec"]["desired"]) == ("OnDemandNodePool", 5)
    assert_quiet_plan(tf)

    outbid(account, MEDIUM)
    tf.assert_empty_plan().says(f"{LARGE} could serve now, and would save about $0.5 an hour")
    tf.configure(nodegroup=group | {"rotation_trigger": "again"})
    tf.converge().says("Bid is under the market price", f"runs on choice 2, {LARGE}")
    spec = the_pool(account)["spec"]
    assert (spec["serverClass"], spec["desired"], spec["autoscaling"]["enabled"]) == (
        LARGE,
        5,
        True,
    )


@pytest.mark.slow
def test_edits_and_drift_while_a_fallback_serves(tf, account):
    outbid(account, MEDIUM)
    group = GROUP | FALLBACKS
    tf.configure(nodegroup=group)
    tf.apply().says("lost its bid")
    name = the_pool(account)["metadata"]["name"]
    group |= {"bid_price": 0.03, "fallbacks": [LAST, SECOND | {"bid_price": 0.04}]}
    tf.configure(nodegroup=group)
    assert "rotated" not in tf.apply().text
    assert account.patches() == [{"spec": {"bidPrice": "0.04"}}]
    account.change("spotnodepools", name, spec={"bidPrice": "0.06"})
    tf.apply().says("0.06 -> 0.04")
    tf.run("state", "rm", G)
    tf.run("import", G, "prod/workers")
    assert "rotated" not in tf.converge().text and account.writes() == []

    tf.configure(nodegroup=group | {"fallbacks": [SECOND | {"server_class": unknown(tf, LARGE)}]})
    tf.apply().says("may be rotated")
    assert account.pools() == {name}
    tf.configure(nodegroup=GROUP | {"server_class": THIRD, "fallbacks": [SECOND]})
    tf.converge().says("will be rotated")
    assert serving(account) == THIRD


def test_a_higher_bid_on_the_same_class_is_a_patch(tf, account):
    tf.configure(nodegroup=GROUP | {"fallbacks": [{"server_class": MEDIUM, "bid_price": 0.6}]})
    tf.apply()
    before = account.pools()
    outbid(account, MEDIUM)
    tf.converge().says("runs on choice 2")
    assert (account.pools(), the_pool(account)["spec"]["bidPrice"]) == (before, "0.6")


@pytest.mark.slow
def test_choices_that_do_not_fill_are_left_after_a_time_and_drained(tf, account, punctual):
    account.switch(capacity={MEDIUM: 1}, held_classes=[LARGE])
    tf.configure(nodegroup=GROUP | FALLBACKS | HASTY)
    tf.converge().says('had won 1 of 3 (status "Partial")', "had 0 of 3 nodes Ready")
    assert serving(account) == THIRD and len(account.requests("PATCH", "/nodes/")) == 1


@pytest.mark.slow
def test_a_choice_whose_nodes_come_late_is_taken_after_all(tf, account, punctual):
    account.switch(held_classes=[MEDIUM, LARGE])
    tf.configure(nodegroup=GROUP | HASTY | {"fallbacks": [SECOND]})
    running = tf.start("apply")
    eventually(lambda: len(pools_of(account)) == 2)
    account.switch(held_classes=[LARGE])
    tf.finish(running)
    assert serving(account) == MEDIUM
    assert_quiet_plan(tf)


@pytest.mark.slow
def test_a_pool_that_stays_short_gives_way(tf, account, punctual):
    tf.configure(nodegroup=GROUP | FALLBACKS)
    tf.apply()
    account.switch(dead_nodes=[account.nodes()[0]["metadata"]["name"]])
    eventually(lambda: account.ready_history()[-1] == 2)
    assert_quiet_plan(tf)
    tf.configure(nodegroup=GROUP | FALLBACKS | {"rollout": {"fallback_after": "40s"}})
    tf.apply()
    eventually(tf.plan)
    account.inject({"kind": "reply", "match": "/nodes", "status": 503})
    assert_quiet_plan(tf)
    account.inject()
    tf.converge().says("has stayed short of nodes", "had 2 of 3 nodes Ready")
    assert serving(account) == LARGE


@pytest.mark.slow
def test_if_no_choice_fills_it_keeps_its_nodes_and_says_why(tf, account, punctual):
    tf.configure(nodegroup=GROUP | FALLBACKS | HASTY)
    tf.apply()
    before = account.pools()
    outbid(account, LARGE)
    account.switch(capacity={MEDIUM: 2, THIRD: 0})
    tf.configure(nodegroup=GROUP | FALLBACKS | HASTY | {"desired_server_count": 4})
    tf.fails("apply").says(
        "No choice gives the group its nodes",
        f"Choice 1, {MEDIUM}, after rollout.fallback_after had won 2 of 4",
        f"Choice 2, {LARGE}, lost its bid",
        f"Choice 3, on-demand {THIRD}, after rollout.fallback_after had reserved 0 of 4",
    )
    assert account.pools() == tf.pools() == before and len(account.nodes()) == 2
    higher = {"fallbacks": [SECOND | {"bid_price": 0.6}, LAST], "desired_server_count": 4}
    tf.configure(nodegroup=GROUP | HASTY | higher)
    tf.converge()
    assert serving(account) == LARGE


def test_with_no_fallback_the_plan_only_warns(tf, account):
    tf.configure(nodegroup=GROUP)
    tf.apply()
    outbid(account, MEDIUM)
    tf.assert_empty_plan().says('has won 0 of 3 servers. Spot\'s status for it is "Lost"')
    tf.configure(nodegroup=GROUP | FALLBACKS)
    assert tf.actions() == {G: ["update"]}
    outbid(account)
    tf.apply("saved")
    assert account.writes() == []


def test_every_choice_gets_the_plan_checks(tf, account):
    set_provider(tf, strict=True, max_bid_price=0.5)
    outbid(account, MEDIUM, LARGE)
    for fallbacks, phrase in (
        ([LAST, SECOND | {"bid_price": 0.6}], "Bid is over max_bid_price"),
        ([LAST | {"server_class": "gp.vs1.medium-iad"}], "another region"),
        ([LAST | {"server_class": "gp.vs1.larg-dfw"}], LARGE),
        ([SECOND], "Error: Bid is under the market price"),
        ([LAST | {"bid_price": 0.02}], "on_demand = true in each fallback"),
        ([LAST, LAST], "comes twice"),
    ):
        tf.configure(nodegroup=GROUP | {"bid_price": 0.01, "fallbacks": fallbacks})
        tf.fails("plan").says(phrase)
    outbid(account)
    fallbacks = [SECOND | {"bid_price": 0.04}]
    tf.configure(nodegroup=GROUP | {"bid_price": 0.01, "fallbacks": fallbacks})
    assert tf.plan()[G]["after"]["max_hourly_cost"] == 0.12


@pytest.mark.slow
@pytest.mark.parametrize("extra", [FALLBACKS, {}], ids=["fallbacks", "none"])
def test_the_new_pool_is_outbid_in_mid_drain(tf, account, cluster, fast, extra):
    fast(20)
    tf.configure(nodegroup=GROUP | {"server_class": THIRD})
    tf.apply()
    run_web(cluster)
    cluster.add_budget("web", maxUnavailable=0)
    tf.configure(nodegroup=GROUP | extra | {"rollout": {"stall_timeout": "40s"}})
    running = tf.start("apply")
    eventually(lambda: cluster.out_of_service() == (3, 3))
    outbid(account, MEDIUM)
    cluster.kube.call("DELETE", cluster.path("PodDisruptionBudget", "web"))
    run = tf.finish(running, [0 if extra else 1])
    if extra:
        run.says("lost its bid")
        assert_finished(cluster, LARGE)
    else:
        assert_web_stayed_up(cluster)
        assert cluster.out_of_service() == (0, 0) and len(cluster.nodes()) == 3


@pytest.mark.slow
@pytest.mark.parametrize("extra", [FALLBACKS, {}], ids=["fallbacks", "none"])
def test_no_pod_is_evicted_for_a_pool_that_is_outbid_as_it_is_promoted(tf, account, cluster, extra):
    """The reply to that write is the first to show the loss."""
    tf.configure(nodegroup=GROUP | {"server_class": THIRD})
    tf.apply()
    run_web(cluster)
    tf.configure(nodegroup=GROUP | (extra or {"timeouts": {"update": "90s"}}))
    account.forget_requests()
    account.inject({"kind": "slow", "match": "PATCH .*nodepools", "times": 1, "seconds": 2})
    running = tf.start("apply")
    eventually(lambda: any(each["fault"] for each in account.requests()))
    outbid(account, MEDIUM)
    run = tf.finish(running, [0 if extra else 1])
    assert len(cluster.evicted()) == (3 if extra else 0)
    if not extra:
        run.says("had won 0 of 3")
        assert cluster.fewest() == {"web": 3} and cluster.out_of_service() == (0, 0)
        tf.configure(nodegroup=GROUP | FALLBACKS)
    tf.converge()
    assert_finished(cluster, LARGE)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*DISTURBANCES, "market"])
def test_a_fallback_disturbed_at_any_request(tf, account, cluster, kind, request, record_property):
    """A rotation whose first choice loses. For "market", the second loses too, at that request.

    Spot then ends the pods that have moved to it, so what must hold is that no node goes undrained.
    """
    tf.env["TFPLUGIN6_CLOCK_RATE"] = "20"
    group, struck = AUTOSCALED | FALLBACKS, 0
    outbid(account, MEDIUM, LARGE)
    tf.configure(nodegroup=group)
    tf.apply()
    run_web(cluster)
    for position in positions(request, range(10, 100)):
        old, killed = the_pool(account)["metadata"]["uid"], len(cluster.killed())
        outbid(account, MEDIUM)
        tf.configure(nodegroup=group | {"rotation_trigger": str(position)})
        if kind == "market":
            was_struck = outbid_at_request(tf, position)
            assert not [pod for pod in cluster.killed()[killed:] if f"on node-{old[:8]}" in pod]
        else:
            was_struck, _ = disturbed_run(tf, ["apply"], kind, position)
        tf.converge()
        if kind == "market":
            cluster.await_available(web=3)
        else:
            assert_finished(cluster, LARGE)
        pool = the_pool(account)
        assert pool["metadata"]["uid"] != old and tf.pools() == {pool["metadata"]["name"]}
        assert cluster.out_of_service() == (0, 0) and pool["spec"]["desired"] == 3
        if not was_struck:
            break
        assert kind != "market" or serving(account) == THIRD
        struck += 1
    record_property("fallbacks disturbed", struck)
