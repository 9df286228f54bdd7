"""A drain keeps applications up, under Kubernetes' own controllers and scheduler."""

import os
import re
import signal

import pytest

from harness.account import LARGE, eventually
from harness.rollouts import DRAINED

LARGER = DRAINED | {"server_class": LARGE}


@pytest.fixture
def pool(tf, account, cluster, fast):
    """Three nodes, with their rollout to another class configured."""
    fast(4)
    account.add_cloudspace()
    tf.configure(spotnodepool=DRAINED)
    tf.apply()
    tf.configure(spotnodepool=LARGER)
    return tf.state("spot_spotnodepool.x")["id"]


def apps(names):
    return [name.partition("-")[0] for name in names]


@pytest.mark.threads
@pytest.mark.clis("terraform", "tofu")
@pytest.mark.slow
def test_a_class_change_keeps_three_quarters_of_each_workload(tf, account, cluster, pool):
    cluster.run("web", 3)
    cluster.run("db", 3, "StatefulSet")
    cluster.run("api", 8)
    cluster.run("guarded", 8, start=0)
    cluster.run("agent", 3, "DaemonSet")
    cluster.run("dns", 2, priorityClassName="system-cluster-critical")
    cluster.run("cache", 1, volumes=[{"name": "v", "emptyDir": {}}])
    cluster.run_bare("bare")
    counts = {"web": 3, "db": 3, "api": 8, "guarded": 8, "dns": 2, "cache": 1}
    cluster.await_available(**counts)
    cluster.add_budget("guarded", maxUnavailable=1)
    run = tf.converge()

    assert cluster.fewest() == {"web": 2, "db": 2, "api": 6, "guarded": 7, "dns": 1, "cache": 0}
    cluster.await_available(**counts)
    assert (cluster.killed(), cluster.out_of_service()) == ([], (0, 0))
    order = apps(cluster.evicted())
    assert set(order[:6]) == {"api", "db", "guarded", "web"}
    assert (sorted(order[-4:-2]), order[-2:]) == (["bare", "cache"], ["dns", "dns"])
    writes = [each for each in account.requests() if each["host"] == "cluster" and each["body"]]
    assert [each["method"] for each in writes[:4]] == ["PATCH"] * 3 + ["POST"]
    for each in writes[:3]:
        assert each["body"]["spec"] == {"unschedulable": True}
        assert "exclude-from-external-load-balancers" in str(each["body"]["metadata"]["labels"])
    assert run.text.count("What the drain could not keep") == 1
    run.says(f"bare pods again: {account.namespace}/bare.", f"is gone: {account.namespace}/cache-")


@pytest.mark.slow
def test_two_pools_in_one_apply(tf, account, cluster, fast):
    fast(4)
    account.add_cloudspace()
    on_demand = {k: v for k, v in DRAINED.items() if k != "bid_price"} | {"key": "base"}
    tf.configure(spotnodepool=DRAINED, ondemandnodepool=on_demand)
    tf.apply()
    cluster.run("web", 4)
    cluster.run("db", 4, "StatefulSet")
    cluster.await_available(web=4, db=4)
    assert len({each["spec"]["nodeName"].split("-")[1] for each in cluster.pods()}) == 2
    tf.configure(spotnodepool=LARGER, ondemandnodepool=on_demand | {"server_class": LARGE})
    tf.converge()
    assert (cluster.fewest(), cluster.killed()) == ({"web": 3, "db": 3}, [])


@pytest.mark.slow
def test_what_holds_nothing_up(tf, account, cluster, pool):
    cluster.run("broken", 2, start="never")
    cluster.run("held", 1, start="never")
    cluster.create(
        "PodDisruptionBudget",
        "held",
        {"minAvailable": 1, "selector": {"matchLabels": {"app": "held"}}},
    )
    cluster.run("shrinking", 6)
    cluster.run("deleted", 3)
    cluster.run("tolerant", 3, tolerations=[{"operator": "Exists"}])
    cluster.run("pinned", 1, nodeName=cluster.nodes()[0]["metadata"]["name"])
    job = cluster.template("job", runs_for=2, restartPolicy="Never")
    cluster.create("Job", "job", {"completions": 3, "parallelism": 3, "template": job})
    cluster.await_available(shrinking=6, deleted=3, tolerant=3, pinned=1)
    running = tf.start("apply")
    eventually(cluster.evicted)
    cluster.kube.call("PATCH", cluster.path("Deployment", "shrinking"), {"spec": {"replicas": 2}})
    cluster.kube.call("DELETE", cluster.path("Deployment", "deleted"))
    tf.finish(running).says(
        "(it came back to a cordoned node)", "(not Ready, and held by a budget)"
    )
    assert apps(cluster.evicted()).count("tolerant") == 3
    assert {*apps(each.split()[0] for each in cluster.killed())} <= {"held", "pinned", "tolerant"}
    tf.assert_empty_plan()


@pytest.mark.slow
def test_pods_that_never_end_are_given_up(tf, account, cluster, pool, fast):
    fast(30)
    cluster.run("db", 3, "StatefulSet", terminationGracePeriodSeconds=1)
    cluster.run("web", 3, terminationGracePeriodSeconds=1)
    cluster.await_available(db=3, web=3)
    (first,) = (each for each in cluster.pods() if each["metadata"]["name"] == "db-0")
    account.switch(dead_nodes=[first["spec"]["nodeName"]])
    tf.converge().says(f"deleted by force: {account.namespace}/db-0", "(stuck terminating)")
    cluster.await_available(db=3, web=3)


@pytest.mark.slow
def test_pods_that_do_not_fit_stop_a_rollout_however_often_it_is_tried(tf, account, cluster, fast):
    fast(15)
    account.add_cloudspace()
    tf.configure(spotnodepool=LARGER)
    tf.apply()
    cluster.run("web", 3, cpu="3")
    cluster.await_available(web=3)
    tf.configure(spotnodepool=DRAINED)
    for _ in range(2):
        tf.fails("apply").says(
            f"{account.namespace}/web-", "The scheduler says", "Insufficient cpu", "are uncordoned"
        )
        assert (len(account.pools()), cluster.out_of_service()) == (2, (0, 0))
    assert cluster.fewest() == {"web": 2}

    tf.configure(spotnodepool=LARGER)
    tf.converge()
    assert (cluster.fewest(), cluster.killed()) == ({"web": 2}, [])


@pytest.mark.slow
def test_an_only_replica_that_does_not_fit_is_not_evicted(tf, account, cluster, fast):
    account.add_cloudspace()
    tf.configure(spotnodepool=LARGER)
    tf.apply()
    cluster.run("db", 1, cpu="3")
    cluster.await_available(db=1)
    tf.configure(spotnodepool=DRAINED)
    tf.fails("apply").says("Insufficient cpu", "Nothing was evicted", "scale those workloads down")
    assert cluster.fewest() == {"db": 1}
    cluster.kube.call("PATCH", cluster.path("Deployment", "db"), {"spec": {"replicas": 0}})
    tf.converge()


@pytest.mark.slow
def test_a_replacement_that_is_never_ready_costs_one_pod_in_all_tries(tf, account, cluster, pool):
    cluster.run("web", 3)
    cluster.await_available(web=3)
    replica_set = cluster.pods()[0]["metadata"]["ownerReferences"][0]["name"]
    cluster.kube.call("PATCH", cluster.path("Deployment", "web"), {"spec": {"paused": True}})
    broken = {"template": {"metadata": cluster.template("web", start="never")["metadata"]}}
    cluster.kube.call("PATCH", cluster.path("ReplicaSet", replica_set), {"spec": broken})
    for number in (signal.SIGKILL, signal.SIGINT, signal.SIGINT):
        account.forget_requests()
        running = tf.start("apply")
        eventually(lambda: len(account.requests("GET", "/pods")) > 4)
        os.killpg(running.pid, number)
        run = tf.finish(running, [1, -number])
    run.says(f"waiting for {account.namespace}/web-", "are uncordoned")
    assert cluster.fewest() == {"web": 2}


@pytest.mark.slow
def test_cordons_that_a_killed_drain_left_are_named_with_the_commands(tf, account, cluster, fast):
    account.add_cloudspace()
    account.add_pool(desired=0)
    kept = DRAINED | {"lifecycle": {}}
    tf.configure(spotnodepool=kept, kubeconfig={"cloudspace_name": "prod"})
    tf.apply()
    assert "cordoned" not in tf.assert_empty_plan().text
    cluster.run("web", 3)
    cluster.await_available(web=3)
    cluster.add_budget("web", maxUnavailable=0)
    account.add_pool(desired=1)
    tf.configure(kubeconfig={"cloudspace_name": "prod"})
    running = tf.start("apply")
    eventually(lambda: cluster.out_of_service() == (3, 3))
    os.killpg(running.pid, signal.SIGKILL)
    tf.finish(running, [-signal.SIGKILL])

    tf.configure(spotnodepool=kept, kubeconfig={"cloudspace_name": "prod"})
    tf.assert_empty_plan().says("It left 3 nodes out of service")
    for command in re.findall(r"^  kubectl (.*)", tf.warnings(), re.M):
        assert tf.kubectl(tf.state("spot_kubeconfig.x")["raw"], *command.split()).code == 0
    assert cluster.out_of_service() == (0, 0)
    assert "cordoned" not in tf.assert_empty_plan().text
