"""What users write comes back as written, however they compute it."""

from datetime import UTC, datetime

import pytest

from harness.account import LARGE
from harness.kinds import NODE_POOLS, POOL, PUBLIC_KEY, fleet

EMPTIES = [
    {"labels": {}, "annotations": {}, "taints": []},
    {
        "labels": {"a": None, "b": "1"},
        "taints": [{"key": "k", "value": "", "effect": "NoSchedule"}],
    },
    {"labels": {"a": ""}, "taints": [{"key": "k", "value": None, "effect": "NoExecute"}]},
]


@pytest.mark.parametrize("server", ["omits_empty_values", "adds_empty_values"])
@pytest.mark.slow
def test_empty_values_are_kept_as_written(tf, account, server):
    account.switch(**{server: True})
    no_webhook = {"preemption_webhook": ""}
    others = {
        "cloudspace": no_webhook,
        "vmcloudspace": no_webhook,
        "vmpool": {"user_data": "", "desired_server_count": 0},
    }
    others["vmsshkey"] = {"description": "", "public_key": f"{PUBLIC_KEY}\n"}
    for empties in EMPTIES:
        tf.configure(**fleet(**dict.fromkeys(NODE_POOLS, empties), **others))
        tf.converge()
        tf.apply("-refresh-only")
        for kind in NODE_POOLS:
            assert {name: tf.state(f"spot_{kind}.x")[name] for name in empties} == empties
    tf.configure(
        **fleet(**dict.fromkeys(NODE_POOLS, EMPTIES[-1]), vmpool={"desired_server_count": 0})
    )
    tf.converge().says("0 added, 4 changed, 0 destroyed")
    assert account.writes() == []


AWKWARD = "é 日本語 \U0001f680 \"q\" 'a' \\ / \n\r\t\x01\u2028 <&> %s %n {} \\u0000"


def test_any_text_round_trips_in_any_locale(tf, account):
    tf.env |= {"LC_ALL": "de_DE.UTF-8", "LANG": "tr_TR.UTF-8", "TZ": "XXX-14"}
    texts, taints = (
        {AWKWARD: AWKWARD, "a.b/c": "0.5"},
        [{"key": AWKWARD, "value": AWKWARD, "effect": "NoSchedule"}],
    )
    metadata = {"labels": texts, "annotations": texts, "taints": taints}
    tf.configure(
        **fleet(
            **dict.fromkeys(NODE_POOLS, metadata),
            vmpool={"user_data": AWKWARD},
            vmsshkey={"description": AWKWARD},
        )
    )
    tf.converge()
    for kind in NODE_POOLS:
        stored = account.only(f"{kind}s")
        assert [
            stored["spec"][f"custom{name}"] for name in ("Labels", "Annotations", "Taints")
        ] == [texts, texts, taints]
        written = datetime.fromisoformat(tf.state(f"spot_{kind}.x")["last_updated"])
        assert (
            datetime.fromisoformat(stored["metadata"]["creationTimestamp"])
            <= written
            <= datetime.now(UTC)
        )
    assert account.only("spotnodepools")["spec"]["bidPrice"] == "0.012"
    tf.configure(**fleet(vmpool={"user_data": AWKWARD}, vmsshkey={"description": AWKWARD}))
    tf.converge()
    assert account.only("spotnodepools")["spec"]["customLabels"] == {}


@pytest.mark.core
def test_noise_in_a_bid_is_not_a_change(tf, account):
    account.add_cloudspace()
    tf.configure(spotnodepool=POOL | {"bid_price": "${0.036000000000000004}"})
    tf.converge()
    assert account.only("spotnodepools")["spec"]["bidPrice"] == "0.036"
    tf.apply("-refresh-only")
    assert tf.state("spot_spotnodepool.x")["bid_price"] == 0.036000000000000004
    account.change(
        "spotnodepools", tf.state("spot_spotnodepool.x")["id"], spec={"bidPrice": "0.036000"}
    )
    for same in (0.036, "${0.012 * 3}", "${0.108 / 3}"):
        tf.configure(spotnodepool=POOL | {"bid_price": same})
        tf.assert_empty_plan()


def test_arguments_that_are_unknown_until_apply(tf, account):
    def later(value):
        return "${terraform_data.x.output." + value + "}"

    source = """
        resource "terraform_data" "x" {
          input = {
            name = "prod", version = "1.31.1", bid = %s, none = null, two = 2, text = "t",
            effect = "NoSchedule", bounds = { max_nodes = 3 }, map = { a = "b" }
          }
        }
    """
    nested = {
        "labels": {"a": later("text")},
        "annotations": later("map"),
        "taints": [{"key": later("text"), "effect": later("effect")}],
    }
    scaled = {
        "autoscaling": later("bounds"),
        "desired_server_count": later("none"),
        "bid_price": later("bid"),
    }
    config = fleet(
        cloudspace={
            "name": later("name"),
            "cloudspace_name": "prod",
            "kubernetes_version": later("version"),
            "preemption_webhook": later("none"),
        },
        spotnodepool=nested | scaled,
        ondemandnodepool=nested | {"desired_server_count": later("two")},
        autopilotnodepool=nested | {"vcpus_per_node": {"min": later("two"), "max": 4}},
        vmpool={"bid_price": later("bid"), "desired_server_count": later("none")},
    )
    config["spotnodepool__fixed"] = config["spotnodepool"] | {
        "autoscaling": later("none"),
        "desired_server_count": later("two"),
    }
    tf.configure(**config)
    tf.write(source % "0.012")
    tf.converge()
    objects = account.names()
    tf.write(source % "0.02")
    tf.converge()
    assert account.patches() == [{"spec": {"bidPrice": "0.02"}}] * 3
    assert account.names() == objects


@pytest.mark.core
def test_a_module_with_for_each_conditionals_and_data_sources(tf, account):
    account.add_cloudspace()
    (tf.path / "pool").mkdir()
    tf.write((tf.path / "versions.tf.json").read_text(), "pool/versions.tf.json")
    tf.write(
        """
        variable "labels" {
          type    = map(string)
          default = null
        }
        variable "scaled" { type = bool }
        data "spot_serverclasses" "big" {
          region  = "us-central-dfw-1"
          filters = [{ name = "resources.cpu", values = ["4"] }]
        }
        data "spot_serverclass" "chosen" { name = one(data.spot_serverclasses.big.names) }
        locals { prices = data.spot_serverclass.chosen.status.spot_pricing }
        resource "spot_spotnodepool" "x" {
          cloudspace_name      = "prod"
          server_class         = data.spot_serverclass.chosen.name
          bid_price            = local.prices.market_price_per_hour * 5.5
          labels               = var.labels
          desired_server_count = var.scaled ? null : 2
          autoscaling          = var.scaled ? { min_nodes = 1, max_nodes = 4 } : null
        }
        """,
        "pool/main.tf",
    )
    root = """
        module "pool" {
          source   = "./pool"
          for_each = { a = null, b = {} }
          labels   = each.value
          scaled   = each.key == "%s"
        }
    """
    tf.write(root % "a")
    tf.init()
    for scaled in ("a", "b", "neither"):
        tf.write(root % scaled)
        tf.converge()
        specs = [each["spec"] for each in account.all("spotnodepools")]
        assert [(each["serverClass"], each["bidPrice"]) for each in specs] == [(LARGE, "0.011")] * 2
        assert sum(each.get("autoscaling", {}).get("enabled", False) for each in specs) == (
            scaled != "neither"
        )
    assert [each["desired"] for each in specs] == [2, 2]


def test_ignore_changes(tf, account):
    def config(ignored, **changes):
        return {
            kind: arguments | {"lifecycle": {"ignore_changes": ignored}}
            for kind, arguments in fleet(**changes).items()
        }

    tf.configure(**config("all"))
    tf.apply()
    tf.configure(
        **config(
            "all", cloudspace={"name": "other", "cni": "cilium"}, spotnodepool={"bid_price": 0.5}
        )
    )
    tf.assert_empty_plan()
