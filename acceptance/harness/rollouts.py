"""A pool that is set up for a rollout, a watch on its nodes, and ways to upset it."""

import os
import random
import signal
import uuid

from .account import LARGE, MEDIUM, eventually
from .kinds import POOL

ROLLING = POOL | {
    "key": "workers",
    "wait_for_nodes": True,
    "lifecycle": {"create_before_destroy": True},
}
DRAINED = ROLLING | {"drain_before_delete": True, "desired_server_count": 3}
SIZES = {
    "fixed": {"desired_server_count": 8},
    "autoscaled": {"autoscaling": {"min_nodes": 1, "max_nodes": 9}},
}
THIRD = "ch.vs1.xlarge-dfw"
OTHER_CLASS = {MEDIUM: LARGE, LARGE: MEDIUM}
DISTURBANCES = ["lost-reply", "outage", "SIGINT", "SIGKILL"]


def unknown(tf, value):
    """An expression that is not known in the next plan, and turns out to be `value`."""
    lines = f'input = "{value}"\ntriggers_replace = "{uuid.uuid4()}"'
    tf.write(f'resource "terraform_data" "value" {{\n{lines}\n}}', "unknown.tf")
    return "${terraform_data.value.output}"


class NodeWatch:
    """Lets the autoscaler ask for 8 nodes, and watches the cluster from when it has them."""

    def __init__(self, account):
        self.account = account
        account.switch(autoscaler_demand=8)
        eventually(lambda: account.ready_history()[-1] == 8)
        account.switch(autoscaler_demand=None)
        self._start = len(account.ready_history()) - 1

    def assert_never_fell(self):
        assert min(self.account.ready_history()[self._start :]) == 8

    def assert_one_pool(self, server_class, size):
        """Returns its name."""
        self.account.settle()
        self.assert_never_fell()
        pool = self.account.only("spotnodepools")
        assert (pool["spec"]["serverClass"], pool["spec"]["desired"]) == (server_class, 8)
        assert pool["spec"].get("autoscaling") == (
            {"enabled": True, "minNodes": 1, "maxNodes": 9} if size == "autoscaled" else None
        )
        return pool["metadata"]["name"]


def positions(request, usual):
    """With --long, every request of a run in turn. Otherwise a seeded one of `usual`."""
    if request.config.getoption("long"):
        return range(1000)
    return [random.Random(f"{request.config.getoption('seed')} {request.node.name}").choice(usual)]


def disturbed_run(cli, arguments, kind, position):
    """`cli` is a Workspace or a Stack. Returns whether it reached that request, and the run."""
    print(f"{kind} at request {position}")
    account, usual_rate = cli.account, cli.env["TFPLUGIN6_CLOCK_RATE"]
    rules = [{"kind": "drop-after", "skip": position, "times": 1}]
    if kind == "outage":
        rules.append({"kind": "drop", "skip": position})
        cli.env["TFPLUGIN6_CLOCK_RATE"] = "1500"
    elif kind in ("SIGINT", "SIGKILL"):
        rules = [{"kind": "late", "skip": position, "times": 1, "seconds": 0.2}]

    def has_struck():
        return any(each["fault"] for each in account.requests())

    account.forget_requests()
    account.inject(*rules)
    running = cli.start(*arguments)
    if kind in ("SIGINT", "SIGKILL"):
        eventually(lambda: has_struck() or running.poll() is not None)
        if running.poll() is None:
            os.killpg(running.pid, getattr(signal, kind))
    failures = [] if kind == "lost-reply" else [1, 255, -signal.SIGKILL, -signal.SIGINT]
    run = cli.finish(running, [0, *failures])
    struck = has_struck()
    account.inject()
    cli.env["TFPLUGIN6_CLOCK_RATE"] = usual_rate
    return struck, run
