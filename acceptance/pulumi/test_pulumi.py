"""The real Pulumi engine, through its Terraform bridge."""

import json
import re

import pytest
import yaml

from harness.account import LARGE, MEDIUM, REGION
from harness.workspace import Workspace
from sandbox.tools import ROOT


@pytest.fixture
def program():
    return yaml.safe_load((ROOT / "examples/pulumi/yaml/Pulumi.yaml").read_text())


def properties(program, name):
    return program["resources"][name]["properties"]


@pytest.mark.core
def test_up_refresh_update_and_destroy(stack, account, program, tmp_path):
    stack.up(program)
    assert stack.tracked() == account.names()
    assert sorted(plural for plural, _ in account.names()) == [
        "cloudspaces",
        "ondemandnodepools",
        "spotnodepools",
        "spotnodepools",
    ]
    # The bridge makes up a name of its own, which must do no harm.
    assert account.only("cloudspaces")["metadata"]["name"] == "prod"
    (scaled,) = (
        each["spec"] for each in account.all("spotnodepools") if "autoscaling" in each["spec"]
    )
    assert (scaled["bidPrice"], scaled["customLabels"]) == ("0.04", {"workload": "batch"})
    assert scaled["customTaints"] == [{"key": "batch", "value": "true", "effect": "NoSchedule"}]
    assert stack.outputs() == {"kubeconfig": "[secret]"}
    kubeconfig = stack.outputs("--show-secrets")["kubeconfig"]
    Workspace("terraform", tmp_path / "kubectl", account).kubectl(
        kubeconfig, "get", "--raw=/version"
    ).says("gitVersion")
    stored = "".join(
        each.read_text(errors="replace") for each in tmp_path.glob(".pulumi/stacks/*/*")
    )
    assert [each for each in [account.token, *account.tokens()["id"]] if each in stored] == []

    stack.assert_no_changes()
    for name, change, spec in [
        ("fixed", {"bidPrice": 0.1}, {"bidPrice": "0.1"}),
        ("cluster", {"preemptionWebhook": "https://a.example/"}, {"webhook": "https://a.example/"}),
        ("cluster", {"kubernetesVersion": "1.32.9"}, {"kubernetesVersion": "1.32.9"}),
        ("fixed", {"bidPrice": 0.012}, {"bidPrice": "0.012"}),
    ]:
        properties(program, name).update(change)
        stack.up(program)
        assert account.patches() == [{"spec": spec}]
        stack.assert_no_changes()
        if name == "fixed":
            account.switch(autoscaler_demand=4)
            stack.run("refresh", "--yes")
            stack.assert_no_changes()
    assert stack.outputs("--show-secrets")["kubeconfig"] == kubeconfig
    stack.run("destroy", "--yes")
    assert account.names() == stack.tracked() == set()


def test_a_second_preview_of_the_example_changes_no_resource(stack, account, program):
    account.be_strict()
    stack.up(program)
    for _ in range(2):
        assert json.loads(stack.run("preview", "--json").stdout)["changeSummary"].keys() == {"same"}
        stack.run("refresh", "--yes")


@pytest.mark.core
def test_partly_set_values_are_tracked_and_stable(stack, account, program):
    del program["outputs"]
    partial = {
        "autoscaling": {"maxNodes": 2},
        "taints": [{"key": "a", "effect": "NoExecute"}],
        "labels": {},
    }
    properties(program, "scaled").update(partial, bidPrice=0.036000000000000004)
    properties(program, "cluster").update(
        preemptionWebhookWo="https://a.example/", preemptionWebhookWoVersion=1
    )
    for timeouts in ({"create": "1h"}, {}):
        for name in program["resources"]:
            properties(program, name)["timeouts"] = {} if name == "access" else timeouts
        stack.up(program)
        assert stack.tracked() == account.names()
        stack.assert_no_changes()
        stack.run("refresh", "--yes")
        stack.assert_no_changes()
    assert account.writes() == []
    assert account.only("cloudspaces")["spec"]["webhook"] == "https://a.example/"


@pytest.mark.core
def test_replacement(stack, account, program):
    del program["outputs"]
    options = {name: program["resources"][name].pop("options") for name in ("cluster", "scaled")}
    stack.up(program)
    properties(program, "fixed")["serverClass"] = LARGE
    stack.up(program)
    assert [each["method"] for each in account.writes()] == ["POST", "DELETE"]

    for name, change in (("scaled", {"serverClass": MEDIUM}), ("cluster", {"cni": "cilium"})):
        before = account.names()
        properties(program, name).update(change)
        stack.up(program, succeeds=False).says("deleteBeforeReplace")
        assert stack.tracked() == account.names() == before
        program["resources"][name]["options"] = options[name]
        stack.up(program)
        account.settle()
        assert stack.tracked() == account.names() != before
        assert len(account.names()) == 4
        stack.assert_no_changes()
    assert account.only("cloudspaces")["spec"]["cni"] == "cilium"


def test_every_kind_imports_and_its_generated_code_changes_nothing(
    stack, account, filled, tmp_path
):
    entries = [
        {
            "type": f"spot:index/{plural[:-1]}:{plural[:-1].capitalize()}",
            "name": f"n{n}",
            "id": name,
        }
        for n, (plural, name) in enumerate(filled)
    ]
    (tmp_path / "import.json").write_text(json.dumps({"resources": entries}))
    stack.write({"resources": {"any": {"type": "spot:Cloudspace"}}})  # As the guide says.
    account.forget_requests()
    stack.run("import", "--yes", "--file=import.json", "--out=generated.yaml")
    stack.write(yaml.safe_load((tmp_path / "generated.yaml").read_text()))
    stack.assert_no_changes()
    assert (stack.tracked(), account.writes()) == (filled, [])


def test_lookups(stack, account):
    def lookup(function, result, **arguments):
        return {
            "fn::invoke": {"function": f"spot:{function}", "arguments": arguments, "return": result}
        }

    account.add_cloudspace()
    four_cpus = [{"name": "resources.cpu", "values": ["4"]}]
    stack.up(
        {
            "outputs": {
                "version": lookup("getCloudspace", "kubernetesVersion", name="prod"),
                "cluster": lookup("getKubeconfig", "clusterName", cloudspaceName="prod"),
                "regions": lookup("getRegions", "regions"),
                "classes": lookup("getServerclasses", "names", region=REGION, filters=four_cpus),
            }
        }
    )
    outputs = stack.outputs("--show-secrets")
    assert (outputs["version"], outputs["cluster"], outputs["classes"]) == (
        "1.31.1",
        "prod",
        [LARGE],
    )
    assert [each["country"] for each in outputs["regions"] if each["name"] == "uk-lon-1"] == ["GBR"]


@pytest.mark.core
def test_a_create_that_fails_late_is_undone_or_names_its_import(stack, account, program):
    account.add_cloudspace()
    account.switch(held="joining")
    properties(program, "fixed").update(
        cloudspaceName="prod", waitForNodes=True, timeouts={"create": "5s"}
    )
    program = {"resources": {"fixed": program["resources"]["fixed"]}}
    stack.up(program, succeeds=False).says("had 0 of 2 nodes Ready", "was deleted again")
    assert account.all("spotnodepools") == []

    account.inject({"kind": "reply", "match": "DELETE", "status": 403})
    run = stack.up(program, succeeds=False).says("is billed")
    kind, name = re.search(r"pulumi import (\S+) NAME ([\w-]+)", run.text).groups()
    assert (account.only("spotnodepools")["metadata"]["name"], stack.tracked()) == (name, set())
    stack.run("import", "--yes", "--protect=false", kind, "fixed", name)
    stack.up(program)
    assert (account.writes(), stack.tracked()) == ([], {("spotnodepools", name)})


@pytest.mark.core
def test_deletion_protection_holds_without_a_destroy_plan(stack, account, program):
    properties(program, "cluster")["deletionProtection"] = True
    stack.up({"resources": {"cluster": program["resources"]["cluster"]}})
    stack.run("destroy", "--yes", succeeds=False).says("Deletion protection is on")
    assert stack.tracked() == account.names() == {("cloudspaces", "prod")}


def test_the_kubeconfig_renews_itself_with_no_refresh(stack, account):
    account.add_cloudspace()
    account.switch(token_lifetime=1800)
    access = {"type": "spot:Kubeconfig", "properties": {"cloudspaceName": "prod"}}
    program = {"resources": {"access": access}, "outputs": {"token": "${access.token}"}}
    stack.up(program)
    first = stack.outputs("--show-secrets")["token"]
    account.switch(token_lifetime=7200)
    stack.up(program)
    assert stack.outputs("--show-secrets")["token"] not in (first, None)
    assert stack.outputs() == {"token": "[secret]"}
    stack.assert_no_changes()


def test_settings_and_advice_are_pulumis(stack, account, program):
    account.be_strict()
    program = {"resources": {name: program["resources"][name] for name in ("cluster", "fixed")}}
    stack.up(program)
    properties(program, "cluster")["hacontrolPlane"] = True
    assert (
        "terraform " not in stack.up(program, succeeds=False).says("pulumi up with --replace").text
    )
    properties(program, "cluster")["hacontrolPlane"] = False
    properties(program, "fixed")["bidPrice"] = 0.02
    for setting, value, phrase in (
        ("strict", "true", "strict = true"),
        ("maxBidPrice", "0.015", "max_bid_price is 0.015"),
    ):
        stack.run("config", "set", f"spot:{setting}", value)
        stack.up(program, succeeds=False).says(phrase)
        stack.run("config", "rm", f"spot:{setting}")
    assert account.writes() == []
