"""The cloudspace that the run makes, through the real CLI, and its removal."""

import json
import os
import re
import secrets
import subprocess
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from .spot import API, Json, LiveError, Spot, wait_for

ADDRESS = "terraform.local/local/spot"
RUNGS = [Decimal(cents) / 100 for cents in (1, 2, 3, 4, 6, 8, 10, 13, 16, 19, *range(22, 1000, 5))]


def rung_from(price: Decimal) -> Decimal:
    return next(rung for rung in RUNGS if rung >= price)


class Offer(NamedTuple):
    name: str
    floor: Decimal
    market: Decimal

    @property
    def bid(self) -> Decimal:
        return rung_from(max(self.floor, self.market))

    @property
    def highest_bid(self) -> Decimal:
        """No step of the run bids more. The step rules differ only above 0.05."""
        return rung_from(max(self.bid, Decimal("0.06")) + Decimal("0.001"))


def available_classes(spot: Spot, region: str) -> list[Json]:
    return [
        each
        for each in spot.items(f"{API}/serverclasses")
        if (each["spec"].get("region"), each["spec"].get("availability")) == (region, "available")
    ]


def cheapest_offer(spot: Spot, region: str) -> Offer:
    offers = [
        Offer(each["metadata"]["name"], Decimal(floor), Decimal(market))
        for each in available_classes(spot, region)
        if (floor := each["spec"].get("minBidPricePerHour"))
        and (market := each.get("status", {}).get("spotPricing", {}).get("marketPricePerHour"))
    ]
    if not offers:
        raise LiveError(f"no class with a price is available in {region}")
    return min(offers, key=lambda offer: max(offer.floor, offer.market))


class Upgrade(NamedTuple):
    """The last one that Spot offers, so that the cluster starts with one to try."""

    start: str
    newest: str
    newest_lists_itself: bool


def last_upgrade(spot: Spot) -> Upgrade:
    def order(version: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", version)]

    found = spot.get("/api/v1/namespaces/default/configmaps/cloudspace-version-matrix")
    try:
        matrix: dict[str, list[str]] = json.loads(found["data"]["version-matrix"])
        pairs = [(old, new) for old, targets in matrix.items() for new in targets if new != old]
        start, newest = max(pairs, key=lambda pair: (order(pair[1]), order(pair[0])))
    except (KeyError, ValueError) as error:
        raise LiveError("the version matrix lists no upgrade") from error
    return Upgrade(start, newest, newest in matrix)


@dataclass
class Cluster:
    spot: Spot
    offer: Offer
    upgrade: Upgrade
    region: str
    cli: Path
    provider: Path
    directory: Path
    minutes: int  # For each wait.
    name: str = field(default_factory=lambda: f"live-test-{secrets.token_hex(6)}")
    pool_path: str = ""  # Of the pool that the CLI made. Some rules add others.

    def configure(self, bid: Decimal | None, rotation: str | None = None) -> None:
        """With no bid, the cloudspace alone. With a rotation, a node group takes the pool over."""
        waits = {"timeouts": dict.fromkeys(("create", "update", "delete"), f"{self.minutes}m")}
        cloudspace = {
            "name": self.name,
            "region": self.region,
            "kubernetes_version": self.upgrade.start,
            "wait_until_ready": True,
        }
        blocks: Json = {
            "terraform": {"required_providers": {"spot": {"source": ADDRESS}}},
            "resource": {"spot_cloudspace": {"x": cloudspace | waits}},
        }
        if bid:
            pool = {
                "cloudspace_name": "${spot_cloudspace.x.id}",
                "key": "live-test",
                "server_class": self.offer.name,
                "bid_price": str(bid),
                "desired_server_count": 1,
            }
            if rotation:
                group = pool | waits | {"rotation_trigger": rotation}
                blocks["resource"]["spot_nodegroup"] = {"x": group}
                blocks["moved"] = [{"from": "spot_spotnodepool.x", "to": "spot_nodegroup.x"}]
            else:
                pool["wait_for_nodes"] = True
                blocks["resource"]["spot_spotnodepool"] = {"x": pool | waits}
        (self.directory / "main.tf.json").write_text(json.dumps(blocks))

    def run(self, verb: str, *arguments: str) -> None:
        settings = self.directory / "cli.tfrc"
        folder = json.dumps(str(self.provider.parent))
        settings.write_text(
            f'provider_installation {{\n dev_overrides {{ "{ADDRESS}" = {folder} }}\n}}\n'
        )
        own = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
        with subprocess.Popen(
            [self.cli, verb, "-no-color", "-input=false", *arguments],
            cwd=self.directory,
            env=own | {"TF_CLI_CONFIG_FILE": str(settings), "CHECKPOINT_DISABLE": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                output, _ = process.communicate()
            except KeyboardInterrupt:
                # A create that is in flight must end before the clean-up looks for it.
                process.terminate()
                process.communicate()
                raise
        if process.returncode:
            raise LiveError(f"terraform {verb} ended with status {process.returncode}:\n{output}")

    @property
    def path(self) -> str:
        return self.spot.path("cloudspaces", self.name)

    @property
    def ha_name(self) -> str:
        """A second cloudspace, with no pools, which one rule makes for a moment."""
        return f"{self.name}-ha"

    def pool_paths(self) -> list[str]:
        return [
            self.spot.path("spotnodepools", pool["metadata"]["name"])
            for pool in self.spot.items(self.spot.path("spotnodepools"))
            if pool["spec"].get("cloudSpace") == self.name
        ]

    def _delete_what_is_left(self) -> bool:
        try:
            cloudspaces = [self.path, self.spot.path("cloudspaces", self.ha_name)]
            left = self.pool_paths() or [path for path in cloudspaces if not self.spot.lacks(path)]
            for path in left:
                self.spot.send("DELETE", path)
        except LiveError:
            return False
        return not left

    def remove(self) -> bool:
        """By the cloudspace's name and not by state, which a failure may have left incomplete."""
        return wait_for(self._delete_what_is_left, self.minutes * 60)
