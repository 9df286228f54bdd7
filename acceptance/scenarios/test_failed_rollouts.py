"""The apply after one that failed half-way."""

import json
import os
import re
import signal

import pytest

from harness.account import LARGE, MEDIUM, eventually
from harness.kinds import CLOUDSPACE, POOL
from harness.pods import Pods
from harness.releases import restore
from harness.rollouts import ROLLING, THIRD, unknown

X = "spot_spotnodepool.x"
THREE = ROLLING | {"desired_server_count": 3, "bid_price": 0.015}
REFUSED_DELETE = {"kind": "reply", "match": "DELETE", "status": 403}


def change_class_and_fail_at_the_end(tf, pool):
    tf.account.inject(REFUSED_DELETE)
    tf.configure(spotnodepool=pool)
    tf.fails("apply").says("Cannot delete")
    tf.account.inject()


@pytest.fixture
def deposed(tf, account, fast):
    """What 0.3.0 left: a large pool of three nodes that serves, and a deposed medium one."""
    fast(10)
    pool = restore(tf, "0.3.0", f"{tf.cli}.unfinished")["spotnodepool"]
    account.remove("spotnodepools", tf.state("spot_spotnodepool.tainted")["id"])
    tf.configure(spotnodepool=pool)
    eventually(lambda: account.ready_history()[-1] == 6)
    return pool


def assert_one_pool_and_three_nodes_throughout(tf, server_class):
    account = tf.account
    account.settle()
    history = account.ready_history()
    assert min(history[history.index(6) :]) == 3
    assert account.only("spotnodepools")["spec"]["serverClass"] == server_class
    assert tf.tracked() - {("cloudspaces", "prod")} == {("spotnodepools", *account.pools())}


@pytest.mark.parametrize("edit", ["-replace", "taint", "unknown"])
def test_replacing_the_serving_pool_by_its_like_waits_for_the_old_one(tf, account, deposed, edit):
    serving = tf.state(X)["id"]
    if edit == "taint":
        tf.run("taint", X)
    if edit == "unknown":
        tf.configure(spotnodepool=deposed | {"server_class": unknown(tf, LARGE)})
    account.forget_requests()
    run = tf.fails("apply", *[f"-replace={X}"] * (edit == "-replace"))
    run.says(f'The pool "{serving}" took over from', "has not been deleted yet")
    assert account.writes() == []
    if edit == "taint":
        run.says("terraform untaint")
        tf.run("untaint", X)
    if edit == "unknown":
        run.says("server_class is not known until apply", "-target")
        tf.apply("-target=terraform_data.value")
    tf.converge()
    assert_one_pool_and_three_nodes_throughout(tf, LARGE)
    assert tf.pools() == {serving}


def test_a_run_never_deletes_a_pool_that_its_create_returned(tf, account, deposed):
    """With no list of pools, the plan cannot see that a rollout is unfinished."""
    serving = tf.state(X)["id"]
    account.inject({"kind": "reply", "match": r"spotnodepools\?", "status": 403})
    tf.run("plan", "-out=saved", f"-replace={X}")
    account.inject()
    tf.converge("saved").says("Kept, since it is in use")
    assert_one_pool_and_three_nodes_throughout(tf, LARGE)
    assert tf.pools() == {serving}


@pytest.mark.parametrize("parallelism", [1, 10])
def test_a_plain_rerun_finishes_and_advises_no_deletion(tf, deposed, parallelism):
    run = tf.converge(f"-parallelism={parallelism}").says("with its 3 nodes", "has won 3 servers")
    assert "console" not in run.text and "left unfinished" not in run.text
    assert_one_pool_and_three_nodes_throughout(tf, LARGE)


def test_a_third_class(tf, deposed):
    tf.configure(spotnodepool=deposed | {"server_class": THIRD, "bid_price": 0.015})
    tf.converge()
    assert_one_pool_and_three_nodes_throughout(tf, THIRD)


def test_back_and_then_forward_again(tf, account, deposed):
    change_class_and_fail_at_the_end(tf, deposed | {"server_class": MEDIUM})
    assert len(account.pools()) == 3
    tf.configure(spotnodepool=deposed)
    tf.converge()
    assert_one_pool_and_three_nodes_throughout(tf, LARGE)
    assert tf.apply().says("No changes") and tf.state(X)["key_check"] is None


@pytest.mark.slow
def test_the_drains_advice_reaches_a_deposed_pool(tf, account, fast):
    fast(20)
    account.add_cloudspace()
    pool = THREE | {"drain_before_delete": True, "timeouts": {"delete": "10s"}}
    tf.configure(spotnodepool=pool)
    tf.apply()
    Pods(account).add_held("web", account.nodes()[0]["metadata"]["name"])
    tf.configure(spotnodepool=pool | {"server_class": LARGE})
    run = tf.fails("apply").says("could not be drained")
    assert "drain_before_delete" not in run.stderr
    name, value = re.search(r"run once with (\w+)=([\w-]+)", run.text).groups()
    tf.env[name] = value
    tf.converge()
    assert_one_pool_and_three_nodes_throughout(tf, LARGE)


@pytest.mark.slow
def test_a_rollback_drains_and_keeps_a_pool_that_cannot_be_drained(tf, account, fast):
    fast(20)
    account.add_cloudspace()
    tf.configure(spotnodepool=THREE)
    tf.apply()
    old, pods = {each["metadata"]["name"] for each in account.nodes()}, Pods(account)
    account.switch(held="initialization")
    timeouts = {"create": "80s", "delete": "10s"}
    tf.configure(spotnodepool=THREE | {"server_class": LARGE, "timeouts": timeouts})
    running = tf.start("apply")
    new = eventually(lambda: {each["metadata"]["name"] for each in account.nodes()} - old)
    pods.add_held("web", min(new))
    tf.finish(running, [1]).says("could not be drained to be deleted again", "Apply again")
    assert (len(account.pools()), pods.names()) == (2, {"web"})

    pods.allow_disruptions("web", 1)
    account.switch(held="initialization deletion")
    run = tf.fails("apply").says("has been asked to delete the new")
    assert "deleted again" not in run.text and pods.names() == set()


@pytest.mark.slow
def test_a_revert_after_a_kill_that_left_the_autoscaler_with_the_new_pool(tf, account, fast):
    account.add_cloudspace()
    pool = ROLLING | {"autoscaling": {"min_nodes": 3, "max_nodes": 4}}
    tf.configure(spotnodepool=pool)
    tf.apply()
    before = tf.state_text()
    change_class_and_fail_at_the_end(tf, pool | {"server_class": LARGE})
    tf.write(before, "terraform.tfstate")
    tf.configure(spotnodepool=pool)
    tf.fails("apply").says(f'First apply with server_class = "{LARGE}"')
    for server_class in (LARGE, MEDIUM):
        tf.configure(spotnodepool=pool | {"server_class": server_class})
        tf.converge()
    assert_one_pool_and_three_nodes_throughout(tf, MEDIUM)


def test_a_keyed_first_pool_with_servers_is_kept_beside_a_sibling(tf, account, fast):
    account.add_cloudspace()
    account.add_pool()
    account.switch(held="readiness")
    tf.configure(spotnodepool=THREE | {"timeouts": {"create": "90s"}})
    tf.fails("apply").says("kept in state as tainted")
    assert len(account.pools()) == 2
    tf.run("plan").says("Replacing a tainted pool takes its nodes away", "with its 3 nodes")


def test_a_resume_after_the_handover_leaves_the_autoscaler_and_the_count(tf, account, fast):
    fast(10)
    account.add_cloudspace()
    pool = ROLLING | {"autoscaling": {"min_nodes": 2, "max_nodes": 9}}
    tf.configure(spotnodepool=pool)
    tf.apply()
    before, old = tf.state_text(), tf.state(X)["id"]
    change_class_and_fail_at_the_end(tf, pool | {"server_class": LARGE})
    new = tf.state(X)["id"]
    account.change("spotnodepools", new, spec={"desired": 7})
    tf.write(before, "terraform.tfstate")  # As if it had been killed before it saved the state.
    tf.converge()
    assert (tf.pools(), account.pools()) == ({new}, {new}) != {old}
    for each in account.requests("PATCH", new):
        spec = each["body"].get("spec", {})
        assert spec.get("desired", 7) == 7 and spec.get("autoscaling", {"enabled": 1})["enabled"]


@pytest.mark.slow
def test_after_a_kill_a_third_class_names_a_way_out(tf, account, fast):
    fast(10)
    account.add_cloudspace()
    tf.configure(spotnodepool=THREE)
    tf.apply()
    account.switch(held="joining")
    tf.configure(spotnodepool=THREE | {"server_class": LARGE})
    running = tf.start("apply")
    eventually(lambda: len(account.pools()) == 2)
    os.killpg(running.pid, signal.SIGKILL)
    tf.finish(running, [-signal.SIGKILL])
    account.switch(held="")

    tf.configure(spotnodepool=THREE)
    assert "console" not in tf.assert_empty_plan().says("left unfinished").text
    tf.configure(spotnodepool=THREE | {"server_class": THIRD})
    tf.fails("plan").says(f'First apply with server_class = "{LARGE}"')
    for server_class in (LARGE, THIRD):
        tf.configure(spotnodepool=THREE | {"server_class": server_class})
        tf.converge()
    assert_one_pool_and_three_nodes_throughout(tf, THIRD)


def test_an_unknown_class_that_turns_out_the_same(tf, account, fast):
    account.add_cloudspace()
    tf.configure(spotnodepool=THREE)
    tf.apply()
    tf.configure(spotnodepool=THREE | {"server_class": unknown(tf, MEDIUM)})
    tf.fails("apply").says(
        "the pool is replaced even if it turns out the same",
        "was not known at plan, and has turned out the same. Plan again",
    )
    tf.assert_empty_plan()
    tf.configure(spotnodepool=THREE | {"server_class": unknown(tf, MEDIUM)})
    tf.apply("-target=terraform_data.value")
    tf.assert_empty_plan()


@pytest.mark.parametrize("is_new", [True, False], ids=["new", "replaced"])
def test_an_unknown_key_that_turns_out_to_be_anothers(tf, account, fast, is_new):
    account.add_cloudspace()
    theirs = POOL | {"key": "theirs", "autoscaling": {"min_nodes": 1, "max_nodes": 3}}
    tf.configure(spotnodepool__other=theirs, **({} if is_new else {"spotnodepool": ROLLING}))
    tf.apply()
    ours = ROLLING | theirs | {"server_class": LARGE, "key": unknown(tf, "theirs")}
    tf.configure(spotnodepool__other=theirs, spotnodepool=ours)
    account.forget_requests()
    tf.finish(tf.start("apply"), [1], blames_provider=True).says("The key is taken")
    assert account.writes() == []
    tf.configure(spotnodepool__other=theirs, spotnodepool=ROLLING | {"key": unknown(tf, "own")})
    tf.converge()


def test_protection_holds_when_the_pools_cannot_be_listed(tf, account, fast):
    pool = POOL | {"deletion_protection": True}
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=pool)
    tf.apply()
    # The dependency has the pool planned first, so only the cloudspace's check can see it.
    later = {"cni": "cilium", "depends_on": [X]}
    tf.configure(cloudspace=CLOUDSPACE | later, spotnodepool=pool)
    account.inject({"kind": "reply", "match": r"pools\?", "status": 403})
    tf.fails("plan").says("has deletion_protection = true")


@pytest.mark.parametrize("then", [MEDIUM, LARGE], ids=["revert", "go on"])
def test_a_pool_that_was_deposed_before_any_new_one_was_made(tf, account, fast, then):
    """Ctrl-C can stop a CLI between setting the old pool aside and asking for the new one."""
    fast(10)
    account.add_cloudspace()
    tf.configure(spotnodepool=THREE)
    tf.apply()
    (old,) = account.pools()
    state = json.loads(tf.state_text())
    state["resources"][0]["instances"][0]["deposed"] = "00000001"
    tf.write(json.dumps(state), "terraform.tfstate")
    tf.configure(spotnodepool=THREE | {"server_class": then})
    if then == MEDIUM:
        tf.fails("apply").says("it is deposed", "terraform state rm", f"NAME {old}")
        tf.run("state", "rm", X)
        tf.run("import", X, old)
    tf.converge()
    account.settle()
    history = account.ready_history()
    assert min(history[history.index(3) :]) == 3 and tf.pools() == account.pools()
    assert account.only("spotnodepools")["spec"]["serverClass"] == then
