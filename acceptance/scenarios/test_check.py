"""The check command, and each of its checks failing when Spot is not as assumed."""

import json
import re
import subprocess

import pytest

from harness.account import MEDIUM
from harness.workspace import binary, private_environment, sanitizer_reports
from sandbox.crds import KINDS
from sandbox.nodes import POOL_LABEL


@pytest.fixture
def check(tmp_path, account):
    def run(**environment):
        env = private_environment(tmp_path) | account.environment | environment
        env["TFPLUGIN6_CLOCK_RATE"] = "50"
        account.forget_requests()
        done = subprocess.run(
            [binary(), "check"], env=env, capture_output=True, text=True, timeout=120
        )
        assert not sanitizer_reports(tmp_path), sanitizer_reports(tmp_path)
        secrets = [account.token, *account.tokens()["id"], "a.example"]
        assert [each for each in secrets if each in done.stdout + done.stderr] == []
        assert account.writes() == []
        rows = [re.split("  +", line, maxsplit=2) for line in done.stdout.splitlines()[1:]]
        assert done.returncode == any(row[0] == "MISMATCH" for row in rows)
        return {name: f"{verdict} {detail}" for verdict, name, detail in rows}

    return run


def test_every_assumption_holds_in_the_sandbox(check, account, filled):
    account.be_strict()
    name = account.all("spotnodepools")[0]["metadata"]["name"]
    marks = {"terraform-provider-spot/group": "g"}
    account.change("spotnodepools", name, metadata={"annotations": marks})
    assert check()["annotations"].startswith("MISMATCH")
    marks["terraform-provider-spot/role"] = "serving"
    account.change("spotnodepools", name, metadata={"annotations": marks})
    lines = check()
    assert {text.split()[0] for text in lines.values()} == {"ok"}
    assert len(lines) == 11 + len(KINDS)
    assert "RXTSPOT_TOKEN" in lines["settings"] and account.namespace in lines["organisation"]
    assert "1.35.9, is only a target" in lines["version matrix"]


def test_an_empty_organisation_leaves_some_untested(check):
    untested = {name for name, text in check().items() if text.startswith("untested")}
    assert untested == {*KINDS, "annotations", "kubeconfig", "node labels"}
    assert "No token was found" in check(RXTSPOT_TOKEN="")["settings"]


def reply(match, content, status=200):
    return {"kind": "reply", "match": match, "status": status, "body": json.dumps(content)}


def listing(**item):
    return {"items": [{"metadata": {"name": "x"}, "spec": {}} | item]}


BREAKS = [
    ("sign-in", reply("oauth", {"error": "denied"}, 401), "denied"),
    ("sign-in", {"rotates_refresh_token": True}, "replaced the refresh token"),
    ("organisation", reply("organizations", {"organizations": []}), "lacks org_"),
    ("NotFound", reply("spotnodepools/", {"message": "no such thing"}, 404), "no such thing"),
    ("paging", reply("regions.limit=2", listing()), "pages of 2 gave 1"),
    ("catalogue", {"class_changes": {MEDIUM: {"spec": {"resources": [1]}}}}, "resources"),
    ("catalogue", {"class_changes": {MEDIUM: {"spec": {"region": None}}}}, "has no region"),
    (
        "version matrix",
        reply("matrix", {"data": {"version-matrix": '{"1.2.0": ["1.1.0"]}'}}),
        "older",
    ),
    ("price feed", reply("percentiles", {"regions": {}}), "no percentiles"),
    ("price feed", reply("history", {"history": "none"}), "not a list"),
    *(
        (plural, reply(f"/{plural}.limit", listing(metadata={"name": "x"})), "no uid")
        for plural in KINDS
    ),
    (
        "spotnodepools",
        reply("/spotnodepools.limit", listing(spec={"desired": "2"})),
        "desired is a string",
    ),
    ("kubeconfig", {"supplies_ca": False}, "no CA"),
    ("kubeconfig", {"supplies_wrong_ca": True}, "certificate"),
    ("node labels", reply("/nodes", listing()), f"no label {POOL_LABEL}"),
]


@pytest.mark.parametrize(("name", "cause", "phrase"), BREAKS, ids=[each[0] for each in BREAKS])
def test_a_broken_assumption_is_a_mismatch(check, account, name, cause, phrase):
    account.add_cloudspace()
    account.add_pool()
    account.settle()
    if "kind" in cause:
        account.inject(cause)
    else:
        account.switch(**cause)
    line = check()[name]
    assert line.startswith("MISMATCH") and phrase in line
