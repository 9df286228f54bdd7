"""Objects and the catalogue, as data sources."""

import json

import pytest

from harness.account import LARGE, MEDIUM, REGION
from harness.kinds import FLEET, NODE_POOLS, fleet
from sandbox import catalogue

RESOURCE_ONLY = {
    "key_check",
    "timeouts",
    "wait_until_ready",
    "deletion_protection",
    "wait_for_nodes",
    "drain_before_delete",
    "last_updated",
    "preemption_webhook_wo",
    "preemption_webhook_wo_version",
}


@pytest.mark.core
def test_each_kinds_data_source_matches_its_resource(tf, account):
    metadata = {
        "labels": {"a": "b"},
        "annotations": {"c": "d"},
        "taints": [{"key": "k", "effect": "NoExecute"}],
    }
    tf.configure(
        **fleet(
            **dict.fromkeys(NODE_POOLS, metadata),
            cloudspace={"preemption_webhook": "https://a.example/"},
        )
    )
    tf.apply()
    account.switch(held="addresses")
    account.settle()
    blocks = [
        f'data "spot_{kind}" "{key}" {{ {key} = spot_{kind}.x.id }}'
        for kind in FLEET
        for key in ("name", "id")
    ]
    blocks.append('data "spot_cloudspace" "twin" { cloudspace_name = "prod" }')
    blocks.append(
        'data "spot_spotnodepool" "set" {\n name = spot_spotnodepool.x.id\n labels = { x = "y" }\n}'
    )
    tf.write("\n".join(blocks))
    tf.converge()
    for kind in FLEET:
        resource = {k: v for k, v in tf.state(f"spot_{kind}.x").items() if k not in RESOURCE_ONLY}
        found = tf.state(f"data.spot_{kind}.name")
        assert found == tf.state(f"data.spot_{kind}.id")
        assert {name: found[name] for name in resource} == resource

    cloudspace, pool = tf.state("data.spot_cloudspace.twin"), tf.state("spot_spotnodepool.x")["id"]
    assert {"bid_name": pool, "won_count": 1} in cloudspace["bids"]
    assert {"bid_name": pool, "server_class": MEDIUM, "count": 1} in cloudspace[
        "pending_allocations"
    ]
    assert cloudspace["ondemandnodepool_ids"] == [tf.state("spot_ondemandnodepool.x")["id"]]
    assert [name for name, value in cloudspace.items() if value in (None, "")] == [
        "reason",
        "upgrade_phase",
    ]
    assert tf.state("data.spot_spotnodepool.set")["labels"] == {"a": "b"}
    assert tf.state("data.spot_vmsshkey.id")["fingerprint"].startswith("SHA256:")
    assert tf.state("data.spot_autopilotnodepool.id")["allocations"][0]["won_nodes"] == 4
    tf.kubectl(cloudspace["kubeconfig"], "get", "--raw=/version").says("gitVersion")


def test_a_cloudspace_with_nothing_yet(plugin, account):
    account.switch(held="controller")
    account.add_cloudspace()
    account.change(
        "cloudspaces", "prod/status", status={"firstReadyTimestamp": "0001-01-01T00:00:00Z"}
    )
    state, _ = plugin.read_data("spot_cloudspace", name="prod")
    assert [
        state[name]
        for name in ("bids", "pending_allocations", "spotnodepool_ids", "ondemandnodepool_ids")
    ] == [[]] * 4
    assert (state["first_ready_timestamp"], state["kubeconfig"], state["api_server_endpoint"]) == (
        None,
        "",
        "",
    )


def test_an_autoscaled_pools_data_source_shows_the_live_count(plugin, account):
    state, _ = plugin.read_data(
        "spot_spotnodepool",
        name=account.add_pool(desired=4, autoscaling={"enabled": True, "maxNodes": 5}),
    )
    assert (state["desired_server_count"], state["autoscaling"]) == (
        4,
        {"min_nodes": 0, "max_nodes": 5},
    )


@pytest.mark.core
def test_the_catalogue(tf, account):
    tf.write("""
        data "spot_regions" "all" {}
        data "spot_region" "london" { name = "uk-lon-1" }
        data "spot_serverclasses" "all" {}
        data "spot_serverclass" "gpu" { name = "gpu.vs2.xlargeplusplus-sjc" }
        data "spot_kubernetes_versions" "all" {}
    """)
    tf.converge()
    assert (
        len(account.requests(path="serverclasses")) == len(account.requests(path="regions")) == 2
    )  # One a command.
    london = {
        "name": "uk-lon-1",
        "country": "GBR",
        "description": "London",
        "generation": "v1",
        "region_provider": {"provider_type": "ospc", "region_name": "LON"},
    }
    assert tf.state("data.spot_region.london") == london
    assert london in tf.state("data.spot_regions.all")["regions"]
    assert tf.state("data.spot_regions.all")["names"] == sorted(catalogue.REGIONS)
    gpu = {
        "name": "gpu.vs2.xlargeplusplus-sjc",
        "availability": "available",
        "category": "GPU",
        "flavor_type": "vm",
        "display_name": "Xlargeplusplus GPU Virtual Server",
        "region": "us-west-sjc-1",
        "min_bid_price": "0.150000",
        "on_demand_pricing": {"cost": "1.2", "interval": "1h"},
        "serverclass_provider": {"provider_type": "ospc", "flavor_id": "gpu-24"},
        "resources": {"cpu": "24", "memory": "64GB", "disk": "40GB", "gpu": "1"},
        "status": {
            "available": 30,
            "capacity": 40,
            "reserved": 10,
            "last_auction": 1024,
            "spot_pricing": {
                "hammer_price_per_hour": "0.150000",
                "market_price_per_hour": "0.150000",
            },
        },
    }
    assert tf.state("data.spot_serverclass.gpu") == gpu
    assert gpu in tf.state("data.spot_serverclasses.all")["serverclasses"]
    versions = tf.state("data.spot_kubernetes_versions.all")
    assert (versions["versions"], versions["latest"]) == (catalogue.VERSIONS, "1.35.9")
    assert {old: each["targets"] for old, each in versions["upgrades"].items()} == json.loads(
        catalogue.version_matrix(True)["data"]["version-matrix"]
    )


XLARGE, MEMORY = "ch.vs1.xlarge-dfw", "mh.vs1.2xlarge-dfw"
ALL = [XLARGE, LARGE, MEDIUM, MEMORY]
CLASS_FILTERS = [
    ({"name": [MEDIUM, LARGE]}, [LARGE, MEDIUM]),
    ({"availability": ["available"]}, ALL),
    ({"availability": ["deprecated"]}, []),
    ({"category": ["Memory Heavy"]}, [MEMORY]),
    ({"display_name": ["Large GP Virtual Server"]}, [LARGE]),
    ({"flavor_type": ["vm"], "serverclass_provider.provider_type": ["ospc"]}, ALL),
    ({"serverclass_provider.flavor_id": ["ch-8"]}, [XLARGE]),
    ({"serverclass_provider.region": ["uk-lon-1"]}, []),
    ({"serverclass_provider.region": [REGION]}, ALL),
    ({"resources.cpu": ["4"]}, [LARGE]),
    ({"resources.cpu": ["== 4.0"]}, [LARGE]),
    ({"resources.cpu": ["!=4"]}, [XLARGE, MEDIUM, MEMORY]),
    ({"resources.cpu": ["<4", " > 8 "]}, [MEDIUM, MEMORY]),
    ({"resources.cpu": ["<=4"]}, [LARGE, MEDIUM]),
    ({"resources.cpu": [">=8"], "resources.memory": ["<100"]}, [XLARGE]),
    ({"resources.memory": ["3.75GB"]}, [MEDIUM]),
    ({"resources.memory": [">8Gi"]}, [XLARGE, LARGE, MEMORY]),
    ({"resources.memory": ["== 3840 MiB", ">0.1TB"]}, [MEDIUM, MEMORY]),
    ({"status.available": [">=180"], "status.reserved": ["<100"]}, [LARGE]),
    ({"status.capacity": ["60"], "status.last_auction": ["1016"]}, [MEMORY]),
    ({"market_price": ["<=0.002"]}, [LARGE, MEDIUM]),
    ({"min_bid_price": [">0.01"], "on_demand_price": ["<$0.2"]}, [XLARGE]),
]
REGION_FILTERS = [
    ({"name": ["uk-lon-1", "nowhere"]}, ["uk-lon-1"]),
    ({"country": ["AUS", "HKG"]}, ["aus-syd-1", "hkg-hkg-1"]),
    ({"description": ["Dallas"], "generation": ["v2"]}, ["us-central-dfw-2"]),
    (
        {"region_provider.region_name": ["ORD"], "region_provider.provider_type": ["ospc"]},
        ["us-central-ord-1"],
    ),
]
ORDERS = [
    ("market_price", [MEDIUM, LARGE, XLARGE, MEMORY]),
    ("price_per_vcpu", [MEDIUM, XLARGE, LARGE, MEMORY]),
    ("price_per_gb", [MEDIUM, MEMORY, LARGE, XLARGE]),
]


def as_filters(wanted):
    return {"filters": [{"name": name, "values": values} for name, values in wanted.items()]}


def test_every_filter_comparison_and_order(tf):
    cases = [
        ("spot_serverclasses", as_filters(wanted) | {"region": REGION}, names)
        for wanted, names in CLASS_FILTERS
    ]
    cases += [("spot_regions", as_filters(wanted), names) for wanted, names in REGION_FILTERS]
    cases += [
        ("spot_serverclasses", {"region": REGION, "sort_by": order}, names)
        for order, names in ORDERS
    ]
    tf.configure_data({f"{kind}.n{n}": arguments for n, (kind, arguments, _) in enumerate(cases)})
    tf.converge()
    assert [tf.state(f"data.{kind}.n{n}")["names"] for n, (kind, *_) in enumerate(cases)] == [
        names for *_, names in cases
    ]


def test_classes_with_little_in_them(plugin, account):
    account.switch(
        class_changes={
            MEDIUM: {"status": None, "spec": {"resources": {"cpu": 2}, "minBidPricePerHour": None}}
        }
    )
    state, _ = plugin.read_data("spot_serverclasses", region=REGION, sort_by="price_per_vcpu")
    last = state["serverclasses"][-1]
    assert (
        last["name"],
        last["resources"]["cpu"],
        last["min_bid_price"],
        last["status"]["available"],
    ) == (MEDIUM, "2", "", 0)
    assert plugin.read_data("spot_serverclasses", **as_filters({"status.available": ["0"]}))[0][
        "names"
    ] == [MEDIUM]
    assert (
        MEDIUM
        not in plugin.read_data("spot_serverclasses", **as_filters({"market_price": ["<1"]}))[0][
            "names"
        ]
    )


def test_bad_lookups_are_errors(tf):
    offline = {
        "spot_regions.a": (
            as_filters({"contry": ["USA"]}),
            'no filter "contry". The filters are: name, country',
        ),
        "spot_serverclasses.a": (
            as_filters({"resources.cpu": ["=>4"]}),
            '"=>4" is not a value for resources.cpu',
        ),
        "spot_serverclasses.b": (
            as_filters({"resources.memory": [">8 gallons"]}),
            '">8 gallons" is not a value',
        ),
        "spot_serverclasses.c": ({"sort_by": "name"}, "one of: market_price"),
        "spot_cloudspace.a": ({}, "Set name to the name to look up"),
        "spot_cloudspace.b": ({"name": "a", "id": "b"}, 'Both "a" and "b" are given'),
        "spot_kubeconfig.a": ({"id": "a", "exec_command": "x"}, "only with exec_credential"),
        "spot_price.a": ({"server_class": MEDIUM, "percentile": 90}, "one of: 20, 50, 80"),
    }
    online = {
        "spot_region.a": (
            {"name": "uk-lon"},
            'no region "uk-lon". The nearest names are: uk-lon-1',
        ),
        "spot_serverclass.a": ({"name": "gp.vs1.large"}, 'no server class "gp.vs1.large"'),
        "spot_serverclasses.a": ({"region": "dfw"}, 'no region "dfw"'),
        "spot_price_history.a": ({"server_class": "gp.vs9"}, 'no server class "gp.vs9"'),
        "spot_spotnodepool.a": ({"name": "gone"}, 'no spot node pool "gone"'),
    }
    for command, cases in (("validate", offline), ("plan", online)):
        tf.configure_data({address: arguments for address, (arguments, _) in cases.items()})
        tf.fails(command).says(*(phrase for _, phrase in cases.values()))


@pytest.mark.parametrize("source", ["regions", "cloudspaces", "nodepools", "kubernetes_versions"])
def test_a_list_that_cannot_be_read_is_an_error_not_an_empty_list(plugin, account, source):
    account.inject({"kind": "reply", "match": "GET", "status": 404, "body": "no such page"})
    state, error = plugin.read_data(f"spot_{source}")
    assert state is None
    assert "no such page" in error and "Check api_url" in error
