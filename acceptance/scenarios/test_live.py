"""The run against a real account, here against the sandbox."""

import os
import re
import signal
import subprocess
import sys

import pytest

from harness.account import LARGE, MEDIUM, eventually
from harness.workspace import binary, private_environment
from sandbox import tools

pytestmark = pytest.mark.shipped


def specs_in(account):
    objects = account.all("cloudspaces") + account.all("spotnodepools")
    return {each["metadata"]["uid"]: each["spec"] for each in objects}


@pytest.fixture
def start(tmp_path, account):
    account.add_cloudspace()
    account.add_pool()
    account.settle()
    theirs = specs_in(account)

    def started(*arguments):
        programs = ["--cli", tools.program("terraform"), "--provider", binary()]
        return subprocess.Popen(
            [sys.executable, "-B", "-m", "live", *programs, "--minutes=2", *arguments],
            cwd=tools.ROOT / "acceptance",
            env=private_environment(tmp_path) | account.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    yield started
    assert specs_in(account) == theirs


def finish(process, account, status):
    output, _ = process.communicate(timeout=180)
    assert process.returncode == status, output
    assert [each for each in [account.token, *account.tokens()["id"]] if each in output] == []
    return output


def test_nothing_is_made_without_consent(start, account):
    output = finish(start(), account, 2)
    assert f"one {MEDIUM}" in output and "at most $0.44 an hour" in output
    assert account.writes() == []


STRICT = {
    "control plane with no pool": "waits for one",
    "phase when ready": "Ready",
    "page limit": "honoured",
    "newest version": "is only a target",
    "write while upgrading": "refused",
    "class without a floor": "refused",
    "new HA without type hosted": "refused",
    "kubeconfig by GET": "not served",
    "uid precondition": "honoured",
    "empty values": "left out",
    "bid steps": "the ladder",
    "bid under the market": "refused",
    "zero servers": "refused",
    "second autoscaling pool": "refused",
    "added by Spot": "nothing",
    "HA on a live cluster": "refused",
    "deleting a cloudspace": "pools stay",
}
LENIENT = {
    "control plane with no pool": "comes up",
    "phase when ready": "Healthy",
    "page limit": "ignored",
    "newest version": "lists itself",
    "write while upgrading": "accepted",
    "class without a floor": "accepted",
    "new HA without type hosted": "accepted",
    "kubeconfig by GET": "served",
    "uid precondition": "ignored",
    "empty values": "kept",
    "bid steps": "0.001",
    "bid under the market": "accepted",
    "zero servers": "accepted",
    "second autoscaling pool": "accepted",
    "added by Spot": "label ngpc.rxt.io/cloudspace",
    "HA on a live cluster": "accepted",
    "deleting a cloudspace": "pools go with it",
}


@pytest.mark.parametrize("readings", [STRICT, LENIENT], ids=["strict", "lenient"])
@pytest.mark.slow
def test_it_reports_each_reading(start, account, readings):
    dearer = {"status": {"spotPricing": {"marketPricePerHour": "0.011"}}}
    no_floor = {"spec": {"minBidPricePerHour": None}}
    account.switch(class_changes={MEDIUM: dearer, LARGE: no_floor}, held="upgrade")
    if readings is STRICT:
        account.be_strict()
    else:
        account.switch(
            honours_page_limit=False,
            preconditions="ignored",
            one_autoscaling_pool=False,
            adds_cloudspace_label=True,
            ha_needs_hosted_type=False,
            ready_phase="Healthy",
        )
    running = start("--accept-cost")

    def has_answered():
        return any(
            "upgrading" in str(each["body"]) and each.get("status") for each in account.writes()
        )

    eventually(lambda: running.poll() is not None or has_answered(), 120)
    account.switch(held="")
    output = finish(running, account, 0)
    assert re.search("ok +rotate the group's nodes", output)
    found = dict(re.findall(r"^rule +(.+?)  +(.+)", output, re.M))
    assert {name: re.split(r":| \(", text)[0] for name, text in found.items()} == readings


def test_it_cleans_up_after_a_failure(start, account):
    account.inject({"kind": "reply", "match": "PATCH", "status": 422, "body": "no patches"})
    output = finish(start("--accept-cost"), account, 1)
    assert re.search(r"FAILED +raise the bid.*no patches.*ok +clean up", output, re.S)


def test_it_cleans_up_after_an_interrupt(start, account):
    account.switch(held="joining")
    running = start("--accept-cost")
    eventually(lambda: len(account.all("spotnodepools")) == 2)
    for _ in range(2):
        os.killpg(running.pid, signal.SIGINT)
    assert re.search(r"Interrupted.*ok +clean up", finish(running, account, 1), re.S)
