"""A drain is never skipped in silence, and ends when it should."""

import pytest

from harness.account import LARGE, eventually
from harness.kinds import CLOUDSPACE, IN_CLOUDSPACE, POOL
from harness.pods import Pods
from harness.rollouts import DRAINED

PLAIN = DRAINED | IN_CLOUDSPACE | {"lifecycle": {}}


@pytest.fixture
def removed(tf, account, fast):
    """A pool with a pod, which the configuration no longer has. Another pool stays."""
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=PLAIN)
    tf.apply()
    pods = Pods(account)
    pods.add("web", account.nodes()[0]["metadata"]["name"], labels={"app": "web"})
    tf.configure(cloudspace=CLOUDSPACE)
    return pods


def add_room(account):
    account.add_pool(desired=1)
    eventually(lambda: len(account.nodes()) == 4)


def lose_endpoint(account):
    account.switch(held="controller")
    account.change("cloudspaces", "prod/status", status={"APIServerEndpoint": None})


@pytest.mark.parametrize("cause", ["no endpoint", "no label", "no answer"])
def test_it_fails_where_it_cannot_tell_what_runs(tf, account, removed, fast, cause):
    fast(200)
    pool = tf.state("spot_spotnodepool.x")["id"]
    if cause == "no endpoint":
        lose_endpoint(account)
    account.switch(labels_nodes=cause != "no label")
    account.inject(*[{"kind": "drop", "match": "/clusters/"}] * (cause == "no answer"))
    phrase = {"no endpoint": "now shows no endpoint", "no label": "lacks the label"}
    tf.fails("apply").says(phrase.get(cause, "could not be read"), f"SPOT_SKIP_DRAIN={pool}")
    assert account.requests("DELETE") == []
    account.switch(held="")
    tf.env["SPOT_SKIP_DRAIN"] = f"another,{pool}"
    tf.converge()


@pytest.mark.parametrize("others", [0, 1])
def test_a_cluster_that_is_down_is_destroyed(tf, account, removed, fast, others):
    fast(200)
    tf.configure(
        cloudspace=CLOUDSPACE,
        spotnodepool=PLAIN,
        spotnodepool__more=PLAIN | {"key": "more", "count": others},
    )
    tf.apply()
    account.inject({"kind": "drop", "match": "/clusters/"})
    tf.run("destroy", "-parallelism=1").says("deleted all the same")
    assert account.names() == set()


@pytest.mark.parametrize("held", ["auction", "joining"])
def test_a_pool_with_no_nodes_needs_no_drain(tf, account, held):
    account.switch(held=held)
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=PLAIN | {"wait_for_nodes": False})
    tf.apply()
    account.inject(*[{"kind": "drop", "match": "/clusters/"}] * (held == "auction"))
    tf.configure(cloudspace=CLOUDSPACE)
    assert "drain" not in tf.converge().stdout.partition("Destroying")[2]


@pytest.mark.parametrize("cause", ["eviction", "nodes/", "two budgets"])
def test_an_error_that_cannot_clear_ends_it_at_once(tf, account, removed, cause):
    add_room(account)
    if cause == "two budgets":
        removed.add_budget("one", "web")
        removed.add_budget("two", "web")
    else:
        account.inject({"kind": "reply", "match": cause, "status": 403, "body": "forbidden"})
    run = tf.fails("apply").says("Put that right in the cluster")
    run.says("more than one PodDisruptionBudget" if cause == "two budgets" else "HTTP 403")
    assert len(account.requests("POST", "eviction")) <= 3 and removed.names() == {"web"}
    assert not any(each["spec"].get("unschedulable") for each in account.nodes())


@pytest.mark.slow
def test_nothing_is_evicted_or_deleted_after_the_timeout(tf, account, removed, fast):
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=PLAIN | {"timeouts": {"delete": "10s"}})
    tf.apply()
    for index in range(50):
        removed.add(f"pod{index}", account.nodes()[0]["metadata"]["name"])
    add_room(account)
    tf.configure(cloudspace=CLOUDSPACE)
    fast(5)
    account.inject({"kind": "slow", "match": "eviction", "seconds": 2.2})
    tf.fails("apply").says("timeouts.delete ran out", "are uncordoned")
    assert len(account.requests("POST", "eviction")) == 16 and account.requests("DELETE") == []


def test_it_slows_down_for_a_429_that_names_no_budget(tf, account, removed, fast):
    fast(5)
    for index in range(47):
        removed.add(f"pod{index}", account.nodes()[0]["metadata"]["name"])
    add_room(account)
    busy = {"kind": "throttle", "match": "eviction", "times": 16, "seconds": 1}
    account.inject(busy, {"kind": "slow", "match": "eviction", "seconds": 0.2})
    tf.converge()
    # Each takes 0.2 s or more, so those that began within 0.2 s were in flight together.
    began = [each["time"] for each in account.requests("POST", "eviction") if each["status"] == 201]
    assert len(began) == 48
    assert max(sum(start <= each < start + 0.2 for each in began) for start in began[16:]) <= 10


def test_it_waits_within_a_bound_for_volumes(tf, account, removed, fast):
    path = "/apis/storage.k8s.io/v1/volumeattachments"
    add_room(account)
    for index, node in enumerate(each["metadata"]["name"] for each in account.nodes()):
        spec = {"attacher": "a", "nodeName": node, "source": {"persistentVolumeName": f"pv{index}"}}
        account.kube.call("POST", path, {"metadata": {"name": node}, "spec": spec})
    own = {
        each["metadata"]["name"]: index
        for index, each in enumerate(account.nodes())
        if tf.state("spot_spotnodepool.x")["id"] in str(each)
    }
    running = tf.start("apply")
    eventually(lambda: len(account.requests("GET", path)) > 1)
    assert account.requests("DELETE") == []
    for node in sorted(own)[1:]:
        account.kube.call("DELETE", f"{path}/{node}")
    tf.finish(running).says(f"still attached: pv{own[min(own)]}.")


def test_plans_say_what_will_not_be_drained(tf, account):
    account.add_cloudspace()
    tf.configure(spotnodepool=DRAINED, spotnodepool__plain=POOL)
    tf.apply()
    assert tf.warnings().count("drain") == 0
    tf.configure(
        spotnodepool=DRAINED | {"desired_server_count": 1},
        spotnodepool__plain=POOL | {"server_class": LARGE, "drain_before_delete": True},
    )
    tf.run("plan").says("a smaller pool loses are not drained", "The old pool will not be drained")
