"""What Spot's controllers would do to one organisation's objects."""

import base64
import hashlib
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from . import catalogue
from .kube import GROUP
from .messages import Json
from .nodes import won
from .organization import Organization

OWNER_LABEL = "autopilotnodepool.ngpc.rxt.io/name"


class Write(NamedTuple):
    method: str
    plural: str
    name: str  # May end in /status.
    body: Json | None = None


def _name(item: Json) -> str:
    return str(item["metadata"]["name"])


def _guarded(item: Json, patch: Json) -> Json:
    """Names the version that was judged, so that a stale view cannot undo a newer write."""
    version = {"resourceVersion": item["metadata"]["resourceVersion"]}
    return patch | {"metadata": patch.get("metadata", {}) | version}


def _difference(current: Json, wanted: Json) -> Json:
    """The merge patch that sets the keys of `wanted`, and removes those that are empty."""
    patch: Json = {}
    for key, value in wanted.items():
        old = current.get(key)
        if isinstance(old, dict) and value:
            if changed := _difference(old, dict.fromkeys(old) | value):
                patch[key] = changed
        elif (old or None) != (value or None):
            patch[key] = value or None
    return patch


@dataclass
class Simulation:
    org: Organization
    objects: dict[str, list[Json]]  # By plural.
    endpoint: str
    is_due: Callable[[str], bool]  # Whether the delay has passed since this key was first asked.

    def __post_init__(self) -> None:
        self.switches = self.org.switches
        self.children: dict[tuple[str, str], list[Json]] = defaultdict(list)
        for plural, items in self.objects.items():
            for item in items:
                parent = item["spec"].get("cloudSpace") or item["spec"].get("vmCloudSpace")
                self.children[plural, parent].append(item)

    def _done(self, step: str, item: Json) -> bool:
        return self.has_passed(step, item["metadata"]["uid"])

    def has_passed(self, step: str, key: str) -> bool:
        return step not in self.switches.held and self.is_due(f"{step} {key}")

    def writes(self) -> Iterator[Write]:
        for plural, items in self.objects.items():
            for item in items:
                if "deletionTimestamp" in item["metadata"]:
                    yield from self._deletion(plural, item)
                    continue
                spec, status = getattr(self, f"_{plural}")(item)
                if patch := _difference(item["spec"], spec):
                    yield Write("PATCH", plural, _name(item), _guarded(item, {"spec": patch}))
                elif patch := _difference(item.get("status", {}), status):
                    yield Write(
                        "PATCH", plural, f"{_name(item)}/status", _guarded(item, {"status": patch})
                    )
                if plural == "autopilotnodepools":
                    yield from self._autopilot_child(item)

    def _deletion(self, plural: str, item: Json) -> Iterator[Write]:
        if not self._done("deletion", item):
            return
        if plural == "autopilotnodepools":
            yield Write("DELETE", "spotnodepools", self._child_name(item))
        if plural.endswith("cloudspaces") and self.switches.deletion_cascades:
            for (kind, parent), pools in list(self.children.items()):
                if parent == _name(item) and kind.startswith("vm") == plural.startswith("vm"):
                    yield from (Write("DELETE", kind, _name(pool)) for pool in pools)
        yield Write(
            "PATCH", plural, _name(item), _guarded(item, {"metadata": {"finalizers": None}})
        )

    def _cloudspaces(self, item: Json) -> tuple[Json, Json]:
        spot = self.children["spotnodepools", _name(item)]
        on_demand = self.children["ondemandnodepools", _name(item)]
        spec = {
            "bidRequests": sorted(map(_name, spot)),
            "onDemandRequests": sorted(map(_name, on_demand)),
        }
        status: Json = {
            "assignedServers": self._assigned_servers(spot + on_demand),
            "bids": {
                _name(p): {"bidName": _name(p), "type": "spot", "wonCount": won(p)} for p in spot
            },
            "pendingAllocations": {
                _name(p): {
                    "bidName": _name(p),
                    "serverClassName": p["spec"]["serverClass"],
                    "count": won(p),
                }
                for p in spot
                if "addresses" in self.switches.held and won(p)
            },
        }
        current = item.get("status", {})
        if not current.get("APIServerEndpoint"):
            if self.switches.control_plane_needs_pool and not any(map(won, spot + on_demand)):
                return spec, status | {"phase": "NoWinningBids"}
            if not self._done("provisioning", item):
                return spec, status | {
                    "phase": self.switches.provisioning_phase,
                    "reason": "control plane is starting",
                }
        wanted = item["spec"]["kubernetesVersion"]
        if (
            current.get("currentKubernetesVersion", wanted) != wanted
            and "upgrade" in self.switches.held
        ):
            return spec, status | {"phase": "Upgrading", "upgradePhase": "UpgradingControlPlane"}
        return spec, status | {
            "phase": self.switches.ready_phase,
            "reason": None,
            "upgradePhase": None,
            "conditions": [{"type": "Ready", "status": "True", "reason": "ControlPlaneUp"}],
            "health": self.switches.health,
            "APIServerEndpoint": f"{self.endpoint}/clusters/{_name(item)}",
            "currentKubernetesVersion": wanted,
            "firstReadyTimestamp": item["metadata"]["creationTimestamp"],
        }

    def _assigned_servers(self, pools: list[Json]) -> Json:
        servers: Json = {}
        for pool in [] if "addresses" in self.switches.held else sorted(pools, key=_name):
            for index in range(won(pool)):
                name = f"{_name(pool)}-{index}"
                servers[name] = {
                    "serverName": name,
                    "serverClassName": pool["spec"]["serverClass"],
                    "serverType": "spot" if "bidPrice" in pool["spec"] else "ondemand",
                    "clusterRole": "worker",
                    "state": "Running",
                    "IP": f"203.0.113.{index % 250 + 1}",
                }
        return servers

    def _auction(self, pool: Json) -> Json:
        if not self._done("auction", pool):
            # A pool keeps its old status until the next auction.
            return {} if won(pool) else {"bidStatus": "Pending", "wonCount": 0}
        server_class = self.org.server_class(pool["spec"]["serverClass"])
        is_bid = pool["spec"].get("poolType") != "ondemand"
        if (
            is_bid
            and server_class
            and Decimal(pool["spec"]["bidPrice"]) < catalogue.market_price(server_class)
        ):
            return {"bidStatus": "Lost", "wonCount": 0}
        status, count = self._grant(pool)
        return {"bidStatus": status, "wonCount": count}

    def _grant(self, pool: Json) -> tuple[str, int]:
        wanted = pool["spec"].get("desired", 0)
        count = min(wanted, self.switches.capacity.get(pool["spec"]["serverClass"], wanted))
        if self.switches.server_cap is not None:
            plurals = ("spotnodepools", "ondemandnodepools", "vmpools")
            held = sum(won(each) for plural in plurals for each in self.objects[plural])
            room = won(pool) + max(0, self.switches.server_cap - held)
            if room < count:
                return "SpeedBump Hit", room
        return "Fulfilled" if count == wanted else "Partial" if count else "Pending", count

    def _spotnodepools(self, item: Json) -> tuple[Json, Json]:
        scaling, demand = item["spec"].get("autoscaling", {}), self.switches.autoscaler_demand
        if not scaling.get("enabled") or not demand:
            return {}, self._auction(item)
        count = max(scaling.get("minNodes", 0), min(demand, scaling.get("maxNodes") or demand))
        return {"desired": count}, self._auction(item)

    def _ondemandnodepools(self, item: Json) -> tuple[Json, Json]:
        if not self._done("auction", item):
            return {}, {} if won(item) else {"reservedStatus": "Pending", "reservedCount": 0}
        status, count = self._grant(item)
        return {}, {"reservedStatus": status, "reservedCount": count}

    def _child_name(self, autopilot: Json) -> str:
        return str(uuid.uuid5(uuid.NAMESPACE_OID, autopilot["metadata"]["uid"]))

    def _allocation(self, autopilot: Json) -> Json:
        region = autopilot["spec"]["region"]
        classes = [c for c in catalogue.SERVER_CLASSES.values() if c["spec"]["region"] == region]
        least = autopilot["spec"].get("vcpuPerNode", {}).get("min", 0)
        large_enough = [c for c in classes if int(c["spec"]["resources"]["cpu"]) >= least]
        chosen = min(large_enough or classes, key=catalogue.market_price)
        nodes = autopilot["spec"]["vcpu"]["total"] // int(chosen["spec"]["resources"]["cpu"])
        name = self._child_name(autopilot)
        return {
            "vcpuPerNode": int(chosen["spec"]["resources"]["cpu"]),
            "serverClass": _name(chosen),
            "spotNodePool": name,
            "marketPricePerHour": chosen["status"]["spotPricing"]["marketPricePerHour"],
            "bidPricePerHour": "0.06",
            "desiredNodes": nodes,
            "wonNodes": sum(won(p) for p in self.objects["spotnodepools"] if _name(p) == name),
        }

    def _autopilotnodepools(self, item: Json) -> tuple[Json, Json]:
        allocation = self._allocation(item)
        return {}, {
            "phase": "Ready",
            "targetVCPUs": item["spec"]["vcpu"]["total"],
            "managedVCPUs": allocation["wonNodes"] * allocation["vcpuPerNode"],
            "allocations": [allocation],
        }

    def _autopilot_child(self, autopilot: Json) -> Iterator[Write]:
        allocation, name = self._allocation(autopilot), self._child_name(autopilot)
        spec = {
            "cloudSpace": autopilot["spec"]["cloudSpace"],
            "serverClass": allocation["serverClass"],
            "desired": allocation["desiredNodes"],
            "bidPrice": allocation["bidPricePerHour"],
        }
        child = next((p for p in self.objects["spotnodepools"] if _name(p) == name), None)
        if not child:
            metadata = {"name": name, "labels": {OWNER_LABEL: _name(autopilot)}}
            body = {
                "apiVersion": f"{GROUP}/v1",
                "kind": "SpotNodePool",
                "metadata": metadata,
                "spec": spec,
            }
            yield Write("POST", "spotnodepools", "", body)
        elif child["spec"]["desired"] != spec["desired"]:
            yield Write("PATCH", "spotnodepools", name, {"spec": {"desired": spec["desired"]}})

    def _vmsshkeys(self, item: Json) -> tuple[Json, Json]:
        digest = hashlib.sha256(item["spec"]["publicKey"].encode()).digest()
        return {}, {
            "validated": True,
            "fingerprint": f"SHA256:{base64.b64encode(digest).decode().rstrip('=')}",
        }

    def _vmcloudspaces(self, item: Json) -> tuple[Json, Json]:
        pools = sorted(self.children["vmpools", _name(item)], key=_name)
        servers: Json = {}
        for pool in pools:
            for index in range(won(pool)):
                name = f"{_name(pool)}-{index}"
                server = {"serverName": name, "nodePoolName": _name(pool), "state": "Provisioning"}
                if self._done("addresses", pool):
                    # 192.0.2.0/24 is set aside for documentation.
                    server |= {"state": "Running", "ipAddress": f"192.0.2.{len(servers) + 1}"}
                servers[name] = server
        status = {
            "phase": self.switches.ready_phase,
            "health": self.switches.health,
            "assignedServers": servers,
        }
        return {"bidRequests": list(map(_name, pools))}, status

    def _vmpools(self, item: Json) -> tuple[Json, Json]:
        return {}, self._auction(item)
