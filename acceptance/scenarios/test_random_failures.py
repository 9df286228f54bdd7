"""A change that fails or is killed, followed by any other edit."""

import random
import re

import pytest

from harness.account import LARGE, MEDIUM, Account
from harness.rollouts import ROLLING, THIRD, disturbed_run, unknown
from harness.workspace import Workspace

NODES = 3
SIZES = [{"desired_server_count": NODES}, {"autoscaling": {"min_nodes": NODES, "max_nodes": 9}}]
FAILURES = ["refused delete", "refused delete", "never ready", "outage", "SIGINT", "SIGKILL"]
EDITS = ["none", "-replace", "taint", "revert", "third class", "rename", "unknown"]


class Sequence:
    def __init__(self, tf, chance):
        self.tf, self.account, self.chance = tf, tf.account, chance
        self.name, self.classes, self.flags = "x", [MEDIUM], []
        self.pool = ROLLING | chance.choice(SIZES) | {"bid_price": 0.015}
        self.pool |= {"drain_before_delete": chance.random() < 0.5, "timeouts": {"create": "2m"}}
        tf.env["TFPLUGIN6_CLOCK_RATE"] = "20"
        self.account.add_cloudspace()
        self.configure()
        tf.apply()

    @property
    def address(self):
        return f"spot_spotnodepool.{self.name}"

    def configure(self, server_class=None):
        pool = self.pool | {"server_class": server_class or self.classes[-1]}
        self.tf.configure(**{f"spotnodepool__{self.name}": pool})

    def edit(self, kind):
        print(f"edit: {kind}")
        if kind == "-replace":
            self.flags = [f"-replace={self.address}"]
        elif kind == "taint":
            self.tf.run("taint", "-allow-missing", self.address)
        elif kind == "revert":
            self.classes.append(self.classes[-2])
        elif kind == "rename":
            self.name += "x"
            self.flags = [f"-parallelism={self.chance.choice([1, 10])}"]
        elif kind == "third class" or (kind == "unknown" and self.chance.random() < 0.5):
            others = sorted({MEDIUM, LARGE, THIRD} - {*self.classes[-2:]})
            self.classes.append(self.chance.choice(others))
        self.configure(unknown(self.tf, self.classes[-1]) if kind == "unknown" else None)

    def apply(self, failure=None):
        """Checks what must hold after any run."""
        tf, account = self.tf, self.account
        arguments, self.flags = ["apply", *self.flags], []
        start = len(account.ready_history()) - 1
        print(f"{arguments}, failure: {failure}")
        if failure == "refused delete":
            account.inject({"kind": "reply", "match": "DELETE", "status": 403})
        account.switch(held="readiness" if failure == "never ready" else "")
        if failure in ("outage", "SIGINT", "SIGKILL"):
            _, run = disturbed_run(tf, arguments, failure, self.chance.randrange(10, 32))
        else:
            run = tf.run(*arguments, codes=[0, 1])
        print(run.stderr)
        account.inject()
        account.switch(held="")
        account.settle()
        history = account.ready_history()[start:]
        if min(history) < history[0]:
            assert re.search(r"with (its \d+ node|whatever nodes)", run.text), run.text
        if min(history) < min(history[0], NODES):
            run.says("It does not wait for any new pool")
        if failure not in ("outage", "SIGINT", "SIGKILL"):
            assert tf.pools() <= account.pools()
        assert account.pools() or "It does not wait for any new pool" in run.text
        return run

    def follow_advice(self, run):
        tf, error = self.tf, " ".join(run.stderr.split())
        named = {address.partition(" ")[0] for address in tf.instances() if "spot_" in address}
        if wanted := re.search(r'First apply with server_class = "(\S+)"', error):
            self.classes.append(wanted[1])
        is_only_deposed = self.address in named and self.address not in tf.instances()
        if "untaint" in error and tf.instances().get(self.address, {}).get("status"):
            tf.run("untaint", self.address)
        elif "state rm" in error and is_only_deposed:
            tf.run("state", "rm", self.address)
            tf.run("import", self.address, re.search(r"import \S+NAME ([\w-]+)", error)[1])
        elif "moved block" in error and named and self.address not in named:
            tf.write(f"moved {{\nfrom = {min(named)}\nto = {self.address}\n}}", f"{self.name}.tf")
        elif (lost := re.search(r"import \S+NAME ([\w-]+)", error)) and not named:
            tf.run("import", self.address, lost[1])
        self.configure()

    def recover(self, run):
        for _ in range(4):
            if not run.code:
                break
            self.follow_advice(run)
            run = self.apply()
        plan = self.tf.assert_empty_plan()
        for leftover in self.account.pools() - self.tf.pools():
            plan.says(leftover, "Make the same change again")
            pool = self.account.kube.call("GET", self.account.path("spotnodepools", leftover))
            self.classes.append(pool["spec"]["serverClass"])
            self.configure()
            assert self.apply().code == 0
        assert len(self.tf.pools()) == 1 and self.tf.pools() == self.account.pools()
        assert self.account.ready_history()[-1] == NODES


@pytest.mark.parametrize("part", range(2))
@pytest.mark.slow
def test_no_node_goes_unannounced_and_advice_converges(
    cli, part, tmp_path, request, record_property
):
    count = 40 if request.config.getoption("long") else 2
    for index in range(count):
        seed = f"{request.config.getoption('seed')} {cli} {part} {index}"
        print(f"seed: {seed}")
        chance = random.Random(seed)
        sequence = Sequence(Workspace(cli, tmp_path / str(index), Account()), chance)
        sequence.edit("third class")
        sequence.apply(chance.choice(FAILURES))
        if chance.random() < 0.4:
            sequence.edit(chance.choice(["revert", "third class"]))
            sequence.apply(chance.choice(FAILURES))
        sequence.edit(chance.choice(EDITS))
        sequence.recover(sequence.apply())
    record_property("failed changes followed by an edit", count)
