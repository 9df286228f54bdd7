"""An object that has taken the name of ours is never changed, deleted or adopted."""

import json

import pytest

from harness.account import eventually
from harness.kinds import CLOUDSPACE, POOL, fleet

WEBHOOK = {"preemption_webhook": "https://a.example/"}
EACH_READING = pytest.mark.parametrize("preconditions", ["honoured", "ignored", "refused"])


def recreate_everything(account):
    """Returns each new object's uid and spec."""
    account.switch(held="controller")
    for plural, name in account.names():
        old = account.change(plural, name, metadata={"finalizers": None})
        account.kube.call("DELETE", account.path(plural, name))
        account.add(plural, old["spec"], name)
    return snapshot(account)


def snapshot(account):
    found = [account.only(plural) for plural, _ in sorted(account.names())]
    return [(each["metadata"]["uid"], each["spec"]) for each in found]


@EACH_READING
@pytest.mark.slow
def test_saved_plans_and_refreshes_leave_a_namesake_alone(tf, account, preconditions):
    account.switch(preconditions=preconditions)
    tf.configure(**fleet())
    tf.apply()
    changed = fleet(spotnodepool={"bid_price": 0.02}, vmpool={"bid_price": 0.02})
    tf.configure(**changed)
    tf.converge()
    assert tf.state("spot_vmpool.x")["uid"] == account.only("vmpools")["metadata"]["uid"]
    tf.configure(**fleet())
    tf.run("plan", "-out=update")
    theirs = recreate_everything(account)
    tf.fails("apply", "update").says("another object now has its name")
    tf.fails("plan").says(
        "terraform state rm spot_cloudspace.NAME", "import spot_vmsshkey.NAME admin"
    )
    tf.run("plan", "-destroy", "-refresh=false", "-out=destroy")
    tf.run("apply", "destroy").says("was left untouched")
    assert (snapshot(account), tf.tracked()) == (theirs, set())


@pytest.mark.parametrize("method", ["PATCH", "DELETE"])
def test_the_uid_guards_the_moment_between_the_check_and_the_write(tf, account, method):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.apply()
    tf.configure(**{"cloudspace": CLOUDSPACE | WEBHOOK} if method == "PATCH" else {})
    account.inject({"kind": "slow", "match": method, "times": 1, "seconds": 1.5})
    running = tf.start("apply")
    eventually(lambda: account.requests(method))
    theirs = recreate_everything(account)
    tf.finish(running, [int(method == "PATCH")])
    assert snapshot(account) == theirs
    assert "deletionTimestamp" not in account.only("cloudspaces")["metadata"]


def test_a_server_that_refuses_preconditions_is_asked_once(tf, account):
    account.switch(preconditions="refused")
    tf.configure(**fleet())
    tf.apply()
    account.forget_requests()
    tf.run("destroy", "-parallelism=1")
    assert ([each["status"] for each in account.writes()].count(400), account.names()) == (1, set())


def test_older_state_takes_the_uid_at_its_first_refresh(tf, account):
    account.add_cloudspace()
    tf.configure(cloudspace=CLOUDSPACE)
    tf.write_state({"spot_cloudspace.x": CLOUDSPACE | {"id": "prod"}})
    tf.converge().says("0 changed")
    assert tf.state("spot_cloudspace.x")["uid"] == account.only("cloudspaces")["metadata"]["uid"]


def test_a_saved_plan_checks_what_has_become_of_the_pool(tf, account):
    account.add_cloudspace()
    tf.configure(spotnodepool=POOL)
    tf.apply()
    name = tf.state("spot_spotnodepool.x")["id"]
    tf.configure(spotnodepool=POOL | {"desired_server_count": 5})
    account.change("spotnodepools", name, spec={"autoscaling": {"enabled": True, "maxNodes": 3}})
    account.forget_requests()
    tf.fails("apply", "-refresh=false").says("The pool autoscales now")
    tf.plan()
    account.switch(held="deletion")
    account.remove("spotnodepools", name)
    tf.fails("apply", "saved").says("Cannot update what is being deleted")
    assert account.writes() == []
    tf.write(json.dumps({"data": {"spot_spotnodepool": {"x": {"name": name}}}}), "data.tf.json")
    tf.configure()
    tf.run("plan", "-refresh=false").says("Spot is deleting")
