"""Adopting what was made in the console, with no write."""

import json
import re

import pytest

from harness.kinds import CLOUDSPACE, FLEET, fleet
from sandbox.crds import KINDS
from sandbox.tools import ROOT


def assert_adopted(tf, account, objects):
    tf.converge().says(f"{len(objects)} imported, 0 added, 0 changed, 0 destroyed")
    assert account.writes() == []
    assert tf.tracked() == objects


def test_generated_configuration_is_valid_and_plans_nothing(tf, account, filled):
    blocks = (
        f'import {{\n to = spot_{plural[:-1]}.n{n}\n id = "{name}"\n}}\n'
        for n, (plural, name) in enumerate(filled)
    )
    tf.write("".join(blocks))
    tf.run("plan", "-generate-config-out=generated.tf")
    assert_adopted(tf, account, filled)


@pytest.mark.clis("terraform")
def test_terraform_query_adopts_the_whole_organisation(tf, account, filled):
    account.switch(page_size=2)
    tf.init()
    tf.write(
        "".join(f'list "spot_{plural[:-1]}" "all" {{ provider = spot }}\n' for plural in KINDS),
        "all.tfquery.hcl",
    )
    tf.run("query", "-generate-config-out=generated.tf")
    assert_adopted(tf, account, filled)
    assert {
        (i["identity"]["namespace"], i["identity"]["name"]) for i in tf.instances().values()
    } == {(account.namespace, name) for _, name in filled}


@pytest.mark.clis("terraform")
def test_a_query_can_be_narrowed_and_limited(tf, account, filled):
    def found(body):
        tf.write(f'list "spot_spotnodepool" "x" {{\n provider = spot\n {body}\n}}', "x.tfquery.hcl")
        events = map(json.loads, tf.run("query", "-json").stdout.splitlines())
        return [each["list_resource_found"] for each in events if "list_resource_found" in each]

    tf.init()
    assert (len(found("")), len(found("limit = 2"))) == (3, 2)
    (only,) = found('include_resource = true\n config { cloudspace_name = "old" }')
    assert only["resource_object"]["cloudspace_name"] == "old"
    account.inject({"kind": "reply", "match": "spotnodepools", "status": 403, "body": "no entry"})
    tf.fails("query").says("Cannot list spot node pools", "no entry")


@pytest.mark.clis("terraform", "tofu", "tofu-oldest")
def test_the_inventory_sources_adopt_every_cluster_and_pool(tf, account, filled):
    account.be_strict()
    tf.copy_example(ROOT / "examples/adopt")
    assert_adopted(tf, account, {each for each in filled if not each[0].startswith("vm")})
    pools = tf.state("data.spot_nodepools.all")["nodepools"]
    (autopilot,) = (each for each in pools if each["kind"] == "autopilot")
    assert [autopilot[name] for name in ("server_class", "desired_server_count", "bid_price")] == [
        None
    ] * 3
    assert [each["bid_price"] for each in pools if each["kind"] == "on-demand"] == [None]
    assert [each["cni"] for each in tf.state("data.spot_cloudspaces.all")["cloudspaces"]] == [
        None,
        "cilium",
    ]


def test_local_settings_after_an_import_write_nothing(tf, account):
    account.add_cloudspace()
    tf.configure(cloudspace=CLOUDSPACE | {"wait_until_ready": True, "timeouts": {"create": "1h"}})
    tf.run("import", "spot_cloudspace.x", "prod")
    tf.converge().says("1 changed")
    assert account.writes() == []


def test_a_field_that_an_adopted_object_lacks_can_be_set(tf, account, filled):
    pool = {
        "cloudspace_name": "prod",
        "total_vcpus": 4,
        "budget_per_hour": 0.3,
        "vcpus_per_node": {"min": 2},
    }
    tf.configure(autopilotnodepool=pool | {"allocation_strategy": "LowestPrice"})
    tf.run(
        "import", "spot_autopilotnodepool.x", account.only("autopilotnodepools")["metadata"]["name"]
    )
    tf.converge()
    assert account.patches() == [{"spec": {"allocationStrategy": "LowestPrice"}}]


@pytest.mark.parametrize("kind", FLEET)
def test_a_bad_id_shows_the_right_form(plugin, account, kind):
    def error(identifier):
        reply = plugin.call("ImportResourceState", type_name=f"spot_{kind}", id=identifier.encode())
        assert not reply.imported
        return reply.diagnostics[0].detail

    for malformed in (
        "",
        "/",
        "a/",
        "/a",
        "a/b/c",
        "..",
        "../a",
        "a?watch=1",
        "a#b",
        "a%2Fb",
        "A",
        "a b",
        "a\r\nX: y",
    ):
        assert "is not valid" in error(malformed) and "NAMESPACE/NAME" in error(malformed)
    assert account.requests() == []
    assert f'"missing" in {account.namespace}' in error("missing") and "NAMESPACE/NAME" in error(
        "missing"
    )
    assert "belongs to org-other" in error("org-other/prod")


def test_import_errors_through_the_cli(tf, account, filled):
    tf.configure(**fleet())
    tf.fails("import", "spot_cloudspace.x", "nope").says('no cloudspace "nope"', "NAMESPACE/NAME")
    child = account.only("autopilotnodepools")["status"]["allocations"][0]["spotNodePool"]
    tf.fails("import", "spot_spotnodepool.x", child).says("Autopilot manages this pool")
    assert tf.tracked() == set()


@pytest.mark.clis("terraform")
def test_the_examples_of_import_by_identity(tf, account, filled):
    account.be_strict()
    names = dict(filled)
    for plural, name in names.items():
        text = (ROOT / f"examples/resources/spot_{plural[:-1]}/import-by-identity.tf").read_text()
        tf.write(re.sub(r'name = ".*"', f'name = "{name}"', text), f"{plural}.tf")
    tf.run("plan", "-generate-config-out=generated.tf")
    assert_adopted(tf, account, set(names.items()))
