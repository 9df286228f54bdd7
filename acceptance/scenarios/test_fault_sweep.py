"""Each kind of fault at each request of a create, an update, a replacement and a destroy.

A run faults the request at one position in each of its four phases. Without --long, each kind of
fault gets one seeded position.
"""

import random
import re

import pytest

from harness.account import LARGE, Account
from harness.kinds import FLEET, NODE_POOLS, PUBLIC_KEY, fleet
from harness.workspace import Workspace

pytestmark = pytest.mark.sweep

PASSING = [
    "throttle",
    "error-page",
    "error-after",
    "drop",
    "drop-after",
    "stall",
    "truncate",
    "wrong-types",
    "conflict",
    "resend",
    "expire-token",
]
# The server acts on one request, and then nothing more gets through.
OUTAGE = "outage"

WEBHOOK = {"preemption_webhook": "https://a.example/"}
CHANGES = {kind: {"labels": {"a": "b"}} for kind in NODE_POOLS} | {
    "vmcloudspace": WEBHOOK,
    "vmpool": {"bid_price": 0.02},
}
CHANGES["cloudspace"] = WEBHOOK | {"kubernetes_version": "1.32.9"}
CHANGES["spotnodepool"] |= {"autoscaling": {"min_nodes": 2, "max_nodes": 3}}
UPDATED = fleet(**CHANGES)
REPLACED = {
    kind: arguments
    | {
        "cloudspace": {"cni": "cilium"},
        "vmsshkey": {"public_key": PUBLIC_KEY + "2"},
        "vmpool": {"server_class": LARGE},
    }.get(kind, {})
    for kind, arguments in UPDATED.items()
}
PHASES = [fleet(spotnodepool={"wait_until_ready": True}), UPDATED, REPLACED, {}]
SURELY_REACHED = 30  # The replacement makes more requests than this.


def recover(tf, account, failed):
    """What exists is in state, or was named with its import command."""
    named = set(re.findall(r"terraform import spot_(\w+)\.NAME ([\w-]+)", failed.text))
    account.settle()
    for plural, name in account.names() - tf.tracked():
        assert (plural[:-1], name) in named, failed.text
        address = f"spot_{plural[:-1]}.x"
        tf.run("import", address, name)
    tf.apply()


def assert_agreement_after(tf, run, config):
    """Ends the faults, and follows the run's message if it failed."""
    account = tf.account
    account.inject()
    tf.env["TFPLUGIN6_CLOCK_RATE"] = "20"
    if run.code:
        recover(tf, account, run)
    assert tf.tracked() == account.names()
    assert len(account.names()) == (len(FLEET) if config else 0)


def run_with_fault(tf, kind, position):
    """Returns how many faults struck."""
    account, struck = tf.account, 0
    for config in PHASES:
        tf.configure(**config)
        first = {"kind": "drop-after" if kind == OUTAGE else kind, "skip": position, "times": 1}
        account.inject(first, *[{"kind": "drop", "skip": position}] * (kind == OUTAGE))
        tf.env["TFPLUGIN6_CLOCK_RATE"] = "2000" if kind == OUTAGE else "20"
        account.forget_requests()
        run = tf.run("apply", "-parallelism=1", codes=[0, 1] if kind == OUTAGE else [0])
        was_struck = any(each["fault"] for each in account.requests())
        struck += was_struck
        assert_agreement_after(tf, run, config)
        if config and was_struck:
            tf.assert_empty_plan()
    return struck


@pytest.mark.parametrize("kind", [*PASSING, OUTAGE])
def test_state_and_the_api_agree_after_a_fault(cli, kind, tmp_path, request, record_property):
    def run_at(position):
        print(f"{kind} at request {position}")
        return run_with_fault(Workspace(cli, tmp_path / str(position), Account()), kind, position)

    if request.config.getoption("long"):
        counts = []
        while not counts or counts[-1]:
            counts.append(run_at(len(counts)))
    else:
        seed = f"{request.config.getoption('seed')} {kind} {cli}"
        counts = [run_at(random.Random(seed).randrange(SURELY_REACHED))]
    assert sum(counts) > 0
    record_property("faults injected", sum(counts))


def _reply(status, body="", **headers):
    return {"kind": "reply", "status": status, "body": body, "headers": headers}


SECOND_FAULTS = {kind: {"kind": kind} for kind in PASSING if kind != "stall"} | {
    "401": _reply(401),
    "403": _reply(403, "forbidden"),
    "404-page": _reply(404, "<h1>Not Found</h1>"),
    "redirect": _reply(302, Location="https://127.0.0.1:1/login"),
    "long-429": _reply(429, **{"Retry-After": "3000"}),
}


@pytest.mark.parametrize("second", SECOND_FAULTS)
def test_a_lost_reply_and_then_another_fault(cli, second, tmp_path, request, record_property):
    """Each write's reply is lost on a reused connection, and a brief or lasting fault follows.

    Without --long, that is at one seeded write of each phase, with one seeded duration.
    """
    writes = range(len(FLEET))
    pairs = [(position, times) for position in writes for times in (2, -1)]
    if not request.config.getoption("long"):
        pairs = [random.Random(f"{request.config.getoption('seed')} {second} {cli}").choice(pairs)]
    struck = 0
    for position, times in pairs:
        print(f"{second}, {times} times, after write {position}")
        tf = Workspace(cli, tmp_path / f"{position}{times}", Account())
        account = tf.account
        for config in (fleet(), UPDATED, {}):
            tf.configure(**config)
            lost = {"kind": "drop-after", "match": "^(?!GET).*/namespaces/", "skip": position}
            account.inject(lost | {"times": 1, "then": SECOND_FAULTS[second] | {"times": times}})
            tf.env["TFPLUGIN6_CLOCK_RATE"] = "300"
            account.forget_requests()
            run = tf.run("apply", "-parallelism=1", codes=[0, 1])
            struck += any(each["fault"] for each in account.requests())
            assert_agreement_after(tf, run, config)
            if config is UPDATED:
                tf.assert_empty_plan()
    assert struck
    record_property("pairs of faults injected", struck)
