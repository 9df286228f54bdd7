"""Regions, classes, versions and prices. The names are Spot's; most figures are made up."""

import json
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from .kube import GROUP
from .messages import Json

# name: class suffix, country, place, generation
REGIONS = {
    "us-central-dfw-1": ("dfw", "USA", "Dallas", "v1"),
    "us-central-ord-1": ("ord", "USA", "Chicago", "v1"),
    "us-east-iad-1": ("iad", "USA", "Ashburn", "v1"),
    "uk-lon-1": ("lon", "GBR", "London", "v1"),
    "hkg-hkg-1": ("hkg", "HKG", "Hong Kong", "v1"),
    "aus-syd-1": ("syd", "AUS", "Sydney", "v1"),
    "us-central-dfw-2": ("dfw2", "USA", "Dallas", "v2"),
    "us-east-iad-2": ("iad2", "USA", "Ashburn", "v2"),
    "us-west-sjc-1": ("sjc", "USA", "San Jose", "v2"),
}
CATEGORIES = {"gp": "General Purpose", "ch": "Compute Heavy", "mh": "Memory Heavy", "gpu": "GPU"}

VERSIONS = ["1.29.6", "1.30.10", "1.31.1", "1.32.9", "1.33.0", "1.34.9", "1.35.9"]


class Flavor(NamedTuple):
    name: str
    cpu: int
    memory: str
    floor: str | None
    market: str
    on_demand: str


FLAVORS = {
    "v1": [
        Flavor("gp.vs1.medium", 2, "3.75GB", "0.001", "0.001", "0.019"),
        Flavor("gp.vs1.large", 4, "15GB", "0.01", "0.002", "0.076"),
        Flavor("ch.vs1.xlarge", 8, "15GB", "0.015", "0.005", "0.11"),
        Flavor("mh.vs1.2xlarge", 16, "120GB", "0.05", "0.02", "0.5"),
    ],
    "v2": [Flavor("gp.vs2.large", 4, "16GB", "0.04", "0.04", "0.12")],
}
GPU_FLAVOR = Flavor("gpu.vs2.xlargeplusplus", 24, "64GB", "0.15", "0.15", "1.2")
BARE_METAL_FLAVOR = Flavor("gp.bm2.small", 12, "32GB", None, "0.005", "0.6")


def _six_places(price: str) -> str:
    return f"{Decimal(price):.6f}"


def _entry(kind: str, name: str, spec: Json) -> Json:
    return {"apiVersion": f"{GROUP}/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def regions() -> list[Json]:
    return [
        _entry(
            "Region",
            name,
            {
                "country": country,
                "description": place,
                "generation": generation,
                "provider": {"providerType": "ospc", "providerRegionName": suffix.upper()},
            },
        )
        for name, (suffix, country, place, generation) in REGIONS.items()
    ]


def _server_class(region: str, flavor: Flavor) -> Json:
    family, series, size = flavor.name.split(".")
    is_bare_metal = series.startswith("bm")
    machine = "Bare Metal" if is_bare_metal else "Virtual"
    resources = {"cpu": str(flavor.cpu), "memory": flavor.memory, "disk": "40GB"}
    spec = {
        "region": region,
        "availability": "available",
        "category": "Bare Metal" if is_bare_metal else CATEGORIES[family],
        "displayName": f"{size.capitalize()} {family.upper()} {machine} Server",
        "flavorType": "bm" if is_bare_metal else "vm",
        "provider": {"providerType": "ospc", "providerFlavorID": f"{family}-{flavor.cpu}"},
        "onDemandPricing": {"cost": flavor.on_demand, "interval": "1h"},
        "resources": resources | ({"gpu": "1"} if family == "gpu" else {}),
    }
    if flavor.floor:
        spec["minBidPricePerHour"] = _six_places(flavor.floor)
    price = _six_places(flavor.market)
    status = {
        "capacity": 960 // flavor.cpu,
        "available": 720 // flavor.cpu,
        "reserved": 240 // flavor.cpu,
        "lastAuction": 1000 + flavor.cpu,
        "spotPricing": {"marketPricePerHour": price, "hammerPricePerHour": price},
    }
    name = f"{flavor.name}-{REGIONS[region][0]}"
    return _entry("ServerClass", name, spec) | {"status": status}


SERVER_CLASSES = {
    each["metadata"]["name"]: each
    for each in [
        *(_server_class(name, flavor) for name in REGIONS for flavor in FLAVORS[REGIONS[name][3]]),
        _server_class("us-west-sjc-1", GPU_FLAVOR),
        _server_class("us-east-iad-1", BARE_METAL_FLAVOR),
    ]
}


def version_matrix(newest_lists_itself: bool) -> Json:
    matrix = {old: [new] for old, new in pairwise(VERSIONS)}
    if newest_lists_itself:
        matrix[VERSIONS[-1]] = VERSIONS[-1:]
    data = {"version-matrix": json.dumps(matrix)}
    return {"metadata": {"name": "cloudspace-version-matrix"}, "data": data}


def market_price(server_class: Json) -> Decimal:
    return Decimal(server_class["status"]["spotPricing"]["marketPricePerHour"])


def _percentile(price: Decimal) -> float:
    """As in Spot's feed: a multiple of 0.005 plus 0.001, with the noise of binary floats."""
    return int(price / Decimal("0.005")) * 0.005 + 0.001


def percentiles() -> Json:
    found: Json = {name: {"generation": REGIONS[name][3], "serverclasses": {}} for name in REGIONS}
    for name, each in SERVER_CLASSES.items():
        price, spec = market_price(each), each["spec"]
        found[spec["region"]]["serverclasses"][name] = {
            "20_percentile": _percentile(price / 2),
            "50_percentile": _percentile(price * 3),
            "80_percentile": _percentile(price * 18),
            "market_price": f"{price:.6f}",
            "cpu": spec["resources"]["cpu"],
            "memory": spec["resources"]["memory"],
            "display_name": spec["displayName"],
            "category": spec["category"],
        }
    return {"regions": found}


def comparable_prices() -> Json:
    found: Json = {name: {} for name in REGIONS}
    for name, each in SERVER_CLASSES.items():
        price = f"${Decimal(each['spec']['onDemandPricing']['cost']) * 2}"
        comparables = [{"cloud": "example", "class": "example.large", "price": price}]
        found[each["spec"]["region"]][name] = {
            "hyperscaler_average_price": price,
            "comparables": comparables,
        }
    return {"regions": found}


def history(name: str) -> Json:
    price, start = float(market_price(SERVER_CLASSES[name])), 1_767_225_600
    # Out of order on purpose: Spot's order is not known.
    runs = [{"run_at": start + 3600 * n, "hammer_price": price * (n + 1)} for n in (2, 0, 3, 1)]
    return {"auction": name, "history": runs}
