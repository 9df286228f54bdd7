"""Spot's admission webhooks. Each rule returns its refusal, or None."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from . import catalogue
from .kube import Kube, path_of
from .messages import Json
from .organization import Organization

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass
class Review:
    kube: Kube
    org: Organization
    name: str
    spec: Json
    old: Json | None  # The stored spec; None for a create.

    def changed(self, key: str) -> bool:
        return self.old is None or self.old.get(key) != self.spec.get(key)

    def find(self, plural: str, name: str) -> Json | None:
        found = self.kube.find(path_of(self.org.namespace, plural, name)) if name else None
        return None if not found or "deletionTimestamp" in found["metadata"] else found


Rule = Callable[[Review], str | None]


def _version(text: str) -> list[int]:
    return [int(part) for part in text.split(".")]


def known_region(review: Review) -> str | None:
    known = review.spec["region"] in catalogue.REGIONS
    return None if known else f"region {review.spec['region']} not found"


def only_mutable_fields(review: Review) -> str | None:
    if review.old is None:
        return None
    mutable = {"webhook", "kubernetesVersion"}
    if review.org.switches.ha_is_mutable:
        mutable.add("HAControlPlane")
    changed = {key for key in review.spec | review.old if review.changed(key)} - mutable
    if "deploymentType" in changed:
        return "update to the deploymentType not allowed"
    names = ", ".join(f"spec.{key}" for key in sorted(changed))
    return f"only webhook and kubernetesVersion may change, not {names}" if changed else None


def version_moves_forward(review: Review) -> str | None:
    wanted = review.spec["kubernetesVersion"]
    if review.changed("kubernetesVersion") and wanted not in catalogue.VERSIONS:
        return f"spec.kubernetesVersion {wanted} is not supported"
    if review.old and _version(wanted) < _version(review.old["kubernetesVersion"]):
        return "spec.kubernetesVersion cannot be rolled back"
    return None


def ha_is_hosted(review: Review) -> str | None:
    lacks_type = review.spec.get("HAControlPlane") and review.spec.get("type") != "hosted"
    needed = review.old is None and review.org.switches.ha_needs_hosted_type
    return "an HA control plane needs type hosted" if needed and lacks_type else None


def uuid_name(review: Review) -> str | None:
    return None if UUID.fullmatch(review.name) else "the name must be a lowercase UUID"


def fits_parent(review: Review) -> str | None:
    if review.old is not None:
        return None
    key, plural = (
        ("vmCloudSpace", "vmcloudspaces")
        if "vmCloudSpace" in review.spec
        else ("cloudSpace", "cloudspaces")
    )
    parent = review.find(plural, review.spec[key])
    if not parent:
        return f"{key} {review.spec[key]} not found"
    region = review.spec.get("region")
    if "serverClass" in review.spec:
        server_class = review.org.server_class(review.spec["serverClass"])
        if not server_class:
            return f"ServerClass {review.spec['serverClass']} not found"
        region = server_class["spec"]["region"]
    return None if region == parent["spec"]["region"] else f"the {key} is not in region {region}"


def _is_rung(bid: Decimal) -> bool:
    cents = 1
    while cents < bid * 100 and cents < 22:
        cents += 1 if cents < 4 else 2 if cents < 10 else 3
    return bid * 100 == cents or (bid * 100 > 22 and (bid * 100 - 22) % 5 == 0)


def _wrong_step(bid: Decimal, rule: str) -> str | None:
    if rule == "ladder":
        return None if _is_rung(bid) else f"bid price {bid:.6f} is not on the bid ladder"
    step, _, over = rule.partition(" over ")
    if bid <= Decimal(over or 0) or not bid % Decimal(step):
        return None
    when = f" when greater than {over}" if over else ""
    return f"BidPrice must be a multiple of {step}{when}, but got {bid:.6f}"


def valid_bid(review: Review) -> str | None:
    if not review.changed("bidPrice"):
        return None
    if not re.fullmatch(r"\d+(\.\d{1,3})?", review.spec["bidPrice"]):
        return "bidPrice can only be a positive number up to three decimal places"
    bid, switches = Decimal(review.spec["bidPrice"]), review.org.switches
    if message := _wrong_step(bid, switches.bid_step):
        return message
    server_class = review.org.server_class(review.spec["serverClass"])
    if not server_class:
        return None
    if "minBidPricePerHour" not in server_class["spec"] and switches.refuses_class_without_floor:
        return "BidPrice validation failed: failed to parse serverclass min bid price"
    least = Decimal(server_class["spec"].get("minBidPricePerHour", 0))
    if switches.refuses_bid_under_market:
        least = max(least, catalogue.market_price(server_class))
    if bid >= least:
        return None
    return (
        "BidPrice validation failed: BidPrice must be greater than or equal to the minimum "
        f"bid price of {least:.6f}, but got {bid:.6f}"
    )


def enough_servers(review: Review) -> str | None:
    if review.org.switches.allows_zero_servers:
        return None
    if review.spec.get("desired") == 0:
        return "Desired validation failed: the 'desired' field must be greater than 0, but got 0"
    if _autoscales(review.spec) and not review.spec["autoscaling"].get("minNodes"):
        return "Autoscaling validation failed: minNodes must be greater than 0"
    return None


def _autoscales(spec: Json) -> bool:
    return bool(spec.get("autoscaling", {}).get("enabled"))


def one_autoscaling_pool(review: Review) -> str | None:
    if not (_autoscales(review.spec) and review.org.switches.one_autoscaling_pool):
        return None
    for pool in review.kube.call("GET", path_of(review.org.namespace, "spotnodepools"))["items"]:
        same_cloudspace = pool["spec"]["cloudSpace"] == review.spec["cloudSpace"]
        # A resent create meets its own first copy here, before any name conflict.
        is_itself = review.old is not None and pool["metadata"]["name"] == review.name
        if same_cloudspace and not is_itself and _autoscales(pool["spec"]):
            return "only one spot node pool in a cloudspace can have autoscaling enabled"
    return None


def not_while_upgrading(review: Review) -> str | None:
    if not review.org.switches.edits_while_upgrading:
        return None
    cloudspace = review.find("cloudspaces", review.spec.get("cloudSpace", review.name)) or {}
    is_upgrading = cloudspace.get("status", {}).get("phase") == "Upgrading"
    return review.org.switches.edits_while_upgrading if is_upgrading else None


def key_exists(review: Review) -> str | None:
    name = review.spec["vmSshKeyRef"]["name"]
    if review.old is not None:
        return "spec.vmSshKeyRef is immutable" if review.changed("vmSshKeyRef") else None
    return None if review.find("vmsshkeys", name) else f"VMSSHKey {name} not found"


RULES: dict[str, list[Rule]] = {
    "cloudspaces": [only_mutable_fields, known_region, version_moves_forward, ha_is_hosted],
    "spotnodepools": [uuid_name, fits_parent, valid_bid, enough_servers, one_autoscaling_pool],
    "ondemandnodepools": [uuid_name, fits_parent, enough_servers],
    "autopilotnodepools": [uuid_name, fits_parent],
    "vmsshkeys": [],
    "vmcloudspaces": [known_region, key_exists],
    "vmpools": [fits_parent, valid_bid, enough_servers],
}


def refusal(plural: str, review: Review) -> str | None:
    for rule in [*RULES[plural], *([] if plural.startswith("vm") else [not_while_upgrading])]:
        if message := rule(review):
            return f'admission webhook "v{plural[:-1]}.ngpc.rxt.io" denied the request: {message}'
    return None
