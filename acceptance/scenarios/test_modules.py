"""Testing a module with no account, and the production example."""

import re

import pytest

from harness.account import LARGE
from harness.shell import shell
from sandbox import tools
from sandbox.tools import ROOT

EXAMPLES = ROOT / "examples"


def without_an_account(tf):
    del tf.env["RXTSPOT_TOKEN"]
    tf.init()


def readme_example():
    return re.search(r"```terraform\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]


def test_the_mock_data_serves_the_readme_and_every_resource(tf, account):
    (tf.path / "versions.tf.json").unlink()
    tf.write(readme_example(), "readme.tf")
    for index, file in enumerate(EXAMPLES.glob("resources/*/resource.tf")):
        tf.write(file.read_text(), f"{index}.tf")
    tf.write("""
        data "spot_serverclasses" "x" {}
        data "spot_kubernetes_versions" "x" {}
        data "spot_price" "x" { server_class = data.spot_serverclasses.x.names[0] }
        data "spot_kubeconfig" "x" { cloudspace_name = spot_cloudspace.priced.id }
        resource "spot_cloudspace" "priced" {
          name               = "priced"
          region             = "us-central-dfw-1"
          kubernetes_version = data.spot_kubernetes_versions.x.latest
        }
        resource "spot_spotnodepool" "priced" {
          cloudspace_name = spot_cloudspace.priced.id
          server_class    = data.spot_price.x.server_class
          bid_price       = data.spot_price.x.recommended_bid
        }
    """)
    tf.copy_example(EXAMPLES / "testing")
    without_an_account(tf)
    tf.run("test", "-var=webhook=https://a.example/").says("1 passed, 0 failed")
    assert account.requests() == []


@pytest.mark.slow
def test_the_readmes_example_is_safe_to_change(tf, account):
    account.be_strict()
    (tf.path / "versions.tf.json").unlink()
    tf.write(readme_example())
    assert "Warning: Bid" not in tf.converge().text
    account.settle()
    tf.write(readme_example().replace(LARGE, "ch.vs1.xlarge-dfw"))
    tf.converge().says("0 added, 1 changed, 0 destroyed")
    assert 0 not in account.ready_history()[1:]
    assert account.only("spotnodepools")["spec"]["autoscaling"]["enabled"]


def test_the_production_modules_own_tests(tf, account):
    tf.copy_example(EXAMPLES / "production")
    without_an_account(tf)
    tf.run("test").says("3 passed, 0 failed")


@pytest.mark.slow
def test_the_production_module(tf, account):
    account.be_strict()
    tf.copy_example(EXAMPLES / "production")
    tf.fails("apply", "-var=monthly_budget=100").says("a month, which is over the budget")
    assert account.writes() == []
    tf.write('provider "spot" { strict = true }', "provider.tf")
    tf.converge()
    idle = tf.assert_empty_plan().text
    assert idle.count("Warning") == idle.count("Warning: Provider development")
    assert tf.tracked() == account.names()
    pools = sorted(node["metadata"]["labels"]["pool"] for node in account.nodes("production"))
    assert pools == ["base", "base", "compute", "general", "general"]

    start = len(account.ready_history("production")) - 1
    tf.env["TF_VAR_monthly_budget"] = "400"
    tf.env["TF_VAR_base"] = f'{{server_class = "{LARGE}", count = 2}}'
    tf.converge().says("0 added, 1 changed, 0 destroyed")
    assert min(account.ready_history("production")[start:]) == 5
    account.set_market(LARGE, "0.5")
    account.settle()
    tf.env["TF_VAR_base"] = f'{{server_class = "{LARGE}", count = 3}}'
    tf.converge().says("0 added, 1 changed")
    assert account.only("ondemandnodepools")["spec"]["desired"] == 3
    tf.fails("destroy").says("Deletion protection is on")
    tf.env["TF_VAR_deletion_protection"] = "false"
    tf.apply()
    tf.run("destroy")
    assert account.names() == set()


@pytest.mark.slow
def test_the_guides_recipe_for_leaked_pools(tf, account):
    guide = (ROOT / "docs/guides/teams.md").read_text().partition("leaked pools\n")[2]
    listing, commands = re.findall(r"```\w+\n(.*?)```", guide, re.S)
    (tf.path / "versions.tf.json").unlink()
    tf.write(readme_example())
    tf.apply()
    managed, leaked = account.names(), account.add_pool()
    tf.write(listing, "listing.tf")
    tf.apply()
    assert list(tf.output("leaked")) == [leaked]
    commands = commands.replace("terraform ", '"$CLI" ').replace("UUID", leaked)
    shell(
        "bash",
        "-ec",
        commands,
        cwd=tf.path,
        env=tf.env | {"CLI": tools.program(tf.cli)},
        input="yes\n",
    )
    assert account.names() == managed
