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


def interrupt(tf, running, number=signal.SIGINT):
    """Ends an apply after a few more rounds of its drains."""
    rounds = len(tf.account.requests("GET", "/pods"))
    eventually(lambda: len(tf.account.requests("GET", "/pods")) > rounds + 4)
    os.killpg(running.pid, number)
    return tf.finish(running, [1, -number])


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


@pytest.fixture
def two_pools(tf, account, cluster, fast):
    """Three nodes in each, with the rollouts of both configured."""
    fast(4)
    account.add_cloudspace()
    on_demand = {k: v for k, v in DRAINED.items() if k != "bid_price"} | {"key": "base"}
    tf.configure(spotnodepool=DRAINED, ondemandnodepool=on_demand)
    tf.apply()
    tf.configure(spotnodepool=LARGER, ondemandnodepool=on_demand | {"server_class": LARGE})


@pytest.mark.slow
def test_two_pools_in_one_apply(tf, cluster, two_pools):
    cluster.run("web", 4)
    cluster.run("db", 4, "StatefulSet")
    cluster.await_available(web=4, db=4)
    assert len({each["spec"]["nodeName"].split("-")[1] for each in cluster.pods()}) == 2
    tf.converge()
    assert (cluster.fewest(), cluster.killed()) == ({"web": 3, "db": 3}, [])


@pytest.mark.threads
@pytest.mark.slow
def test_two_drains_count_a_pod_that_an_operator_has_not_made_again(
    tf, account, cluster, two_pools
):
    """The owner has no spec.replicas, so only the first drain can know that a pod is missing."""
    made = cluster.kube.call("POST", cluster.path("ConfigMap"), {"metadata": {"name": "db"}})
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "db", "controller": True}
    owner["uid"] = made["metadata"]["uid"]
    for number, node in enumerate(cluster.nodes()):
        pod = cluster.template("db", nodeName=node["metadata"]["name"])
        pod["metadata"] |= {"name": f"db-{number}", "ownerReferences": [owner]}
        cluster.kube.call("POST", cluster.path("Pod"), pod)
    cluster.await_available(db=6)
    running = tf.start("apply")
    eventually(lambda: cluster.out_of_service() == (6, 6))
    interrupt(tf, running).says(f"a new pod of the ConfigMap {account.namespace}/db")
    assert cluster.fewest() == {"db": 5}


@pytest.mark.slow
def test_a_replacement_that_is_never_made_costs_one_pod_in_all_tries(tf, account, cluster, pool):
    cluster.run("web", 3)
    cluster.run("db", 3, "StatefulSet")
    cluster.await_available(web=3, db=3)
    cluster.refuse_new_pods()
    for number in (signal.SIGKILL, signal.SIGINT, signal.SIGINT):
        run = interrupt(tf, tf.start("apply"), number)
    run.says(f"Deployment {account.namespace}/web", f"StatefulSet {account.namespace}/db")
    account.inject({"kind": "drop", "match": "/deployments/"})
    interrupt(tf, tf.start("apply")).says(f"Deployment {account.namespace}/web could not be read")
    assert cluster.fewest() == {"web": 2, "db": 2}


@pytest.mark.slow
def test_pods_that_were_missing_before_any_drain_are_not_waited_for(tf, account, cluster, pool):
    cluster.run("web", 3)
    cluster.run("db", 3, "StatefulSet")
    cluster.await_available(web=3, db=3)
    # db-3 never starts, so db-4 is never made. Nor is a fourth pod of web, which is refused.
    template = {"metadata": cluster.template("db", start="never")["metadata"]}
    spec = {"replicas": 5, "template": template}
    spec["updateStrategy"] = {"type": "RollingUpdate", "rollingUpdate": {"partition": 3}}
    cluster.kube.call("PATCH", cluster.path("StatefulSet", "db"), {"spec": spec})
    eventually(lambda: len(cluster.pods()) == 7)
    cluster.refuse_new_pods()
    web = cluster.path("Deployment", "web")
    cluster.kube.call("PATCH", web, {"spec": {"replicas": 4}})
    eventually(lambda: "ReplicaFailure" in str(cluster.kube.call("GET", web)["status"]))
    # The mark of a failed drain that began after all that.
    node = cluster.nodes()[0]["metadata"]["name"]
    marks = {"terraform-provider-spot/drained": "2100-01-01T00:00:00Z 2100-01-01T00:01:00Z"}
    cluster.kube.call("PATCH", f"/api/v1/nodes/{node}", {"metadata": {"annotations": marks}})
    interrupt(tf, tf.start("apply"))
    assert sorted(apps(cluster.evicted())) == ["db", "web"]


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
        run = interrupt(tf, tf.start("apply"), number)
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
