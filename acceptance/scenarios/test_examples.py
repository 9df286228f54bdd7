"""The reference's examples, applied together. Other tests apply the standalone ones."""

import json

import pytest

from harness.workspace import ADDRESS
from sandbox.tools import ROOT

EXAMPLES = ROOT / "examples"


@pytest.mark.slow
def test_every_page_has_an_example_and_they_apply(tf, account):
    account.be_strict()
    (tf.path / "versions.tf.json").unlink()
    files = [
        EXAMPLES / "provider/provider.tf",
        *(each for each in EXAMPLES.glob("*/*/*.tf") if each.name != "import-by-identity.tf"),
        *EXAMPLES.glob("*/*/*.tfquery.hcl"),
    ]
    for index, file in enumerate(files):
        tf.write(file.read_text(), f"{index}-{file.name}")
    tf.init()
    tf.apply()
    assert tf.tracked() == account.names()
    assert (tf.output("bid"), len(tf.output("addresses")), tf.output("upgrades_from_1_33")) == (
        0.025,
        2,
        ["1.34.9"],
    )
    assert tf.actions() == {}

    schema = json.loads(tf.run("providers", "schema", "-json").stdout)["provider_schemas"][ADDRESS]
    folders = {
        "resources": "resource_schemas",
        "data-sources": "data_source_schemas",
        "ephemeral-resources": "ephemeral_resource_schemas",
        "functions": "functions",
    }
    if tf.cli == "terraform":
        folders["list-resources"] = "list_resource_schemas"
        own = {each["name"] for each in tf.state("spot_nodegroup.example")["pools"]}
        tf.run("query").says("/web", *({name for _, name in account.names()} - own))
    for folder, key in folders.items():
        assert {each.name for each in (EXAMPLES / folder).iterdir()} == schema[key].keys()
    tf.run("destroy")
    assert account.names() == set()


@pytest.mark.core
def test_the_quickstart(tf, account):
    account.be_strict()
    tf.copy_example(EXAMPLES / "quickstart")
    tf.converge()
    assert tf.output("max_hourly_cost") == 0.03
    tf.apply("-var=bid=0.02")
    assert account.patches() == [{"spec": {"bidPrice": "0.02"}}]
    tf.assert_empty_plan("-var=bid=0.02")
