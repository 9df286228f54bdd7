"""Ctrl-C, SIGTERM and a killed CLI."""

import os
import signal
import tempfile
from pathlib import Path

import pytest

from harness.account import eventually
from harness.kinds import CLOUDSPACE, POOL, fleet

SIGNALS = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["INT", "TERM"])
WAIT = {"wait_until_ready": True}


def interrupt(tf, number, when, *arguments):
    """Every wait here would last far longer than a command is allowed to."""
    tf.account.forget_requests()
    running = tf.start(*arguments)
    eventually(when)
    os.killpg(running.pid, number)
    return tf.finish(running, [0, 1])


@SIGNALS
@pytest.mark.threads
def test_an_interrupt_ends_waits_and_saves_no_unready_pool(tf, account, number):
    account.switch(held="provisioning auction")
    account.add_cloudspace("other")
    tf.configure(
        cloudspace=CLOUDSPACE | WAIT, spotnodepool=POOL | WAIT | {"cloudspace_name": "other"}
    )
    tf.write('data "spot_kubeconfig" "x" { id = spot_cloudspace.x.id }')
    run = interrupt(
        tf,
        number,
        lambda: (
            account.requests("GET", "cloudspaces/prod")
            and account.requests("GET", "spotnodepools/")
        ),
        "apply",
    )
    run.says("Warning: Stopped waiting", "Error: Stopped waiting", "was deleted again")
    account.settle()
    assert tf.tracked() == account.names() - {("cloudspaces", "other")} == {("cloudspaces", "prod")}
    assert not tf.is_tainted("spot_cloudspace.x")
    interrupt(
        tf, number, lambda: len(account.requests("GET", "cloudspaces/prod")) > 3, "plan"
    ).says("the run was interrupted")
    account.switch(held="")
    tf.converge().says("1 added, 0 changed, 0 destroyed")


@SIGNALS
@pytest.mark.parametrize(
    "fault",
    [
        {"kind": "late", "seconds": 1},
        {"kind": "reply", "acts": True, "status": 503, "headers": {"Retry-After": "3000"}},
    ],
    ids=["in-flight", "lost"],
)
def test_a_create_that_was_sent_reaches_state(tf, account, number, fault):
    account.add_cloudspace()
    account.inject(fault | {"match": "POST .*spotnodepools"})
    tf.configure(spotnodepool=POOL)
    interrupt(tf, number, lambda: account.all("spotnodepools"), "apply")
    assert (
        tf.state("spot_spotnodepool.x")["id"] == account.only("spotnodepools")["metadata"]["name"]
    )
    tf.assert_empty_plan()


@pytest.mark.parametrize("position", [2, 5, 8, 11])
def test_an_interrupt_at_any_request_converges(tf, account, position):
    tf.configure(**fleet(cloudspace=WAIT, vmpool=WAIT))
    for command in ("apply", "destroy"):
        account.inject({"kind": "late", "skip": position, "times": 1, "seconds": 0.3})
        interrupt(tf, signal.SIGINT, lambda: len(account.requests()) > position, command)
        account.inject()
        account.settle()
        assert account.names() <= tf.tracked()
        tf.run(command)
        assert account.names() == tf.tracked()


def test_an_interrupt_ends_a_stalled_read_and_a_deletion(tf, account):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.apply()
    account.inject({"kind": "stall", "match": "cloudspaces"})
    interrupt(tf, signal.SIGINT, lambda: account.requests("GET"), "plan")
    assert len(account.requests("GET")) == 1
    account.inject()
    account.switch(held="deletion")
    interrupt(tf, signal.SIGINT, lambda: account.requests("DELETE"), "destroy").says(
        "the run was interrupted"
    )
    assert tf.tracked() == {("cloudspaces", "prod")}


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("fault", [None, "stall"])
def test_the_provider_exits_when_its_cli_is_killed(tf, account, fault):
    account.switch(held="provisioning")
    if fault:
        account.inject({"kind": fault, "match": "POST .*cloudspaces"})
    tf.configure(cloudspace=CLOUDSPACE | WAIT)
    with tempfile.TemporaryDirectory() as sockets:
        tf.env["TMPDIR"] = sockets
        running = tf.start("apply")
        eventually(lambda: account.all("cloudspaces"))
        children = [
            pid
            for each in Path(f"/proc/{running.pid}/task").glob("*/children")
            for pid in each.read_text().split()
        ]
        assert children and list(Path(sockets).glob("plugin-*/socket"))
        running.kill()
        eventually(lambda: not any(map(is_running, children)), seconds=30)
        assert list(Path(sockets).glob("plugin-*")) == []
    tf.finish(running, [-signal.SIGKILL])
