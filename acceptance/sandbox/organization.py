"""One account, with its own switches, faults and request log."""

import base64
import hashlib
import hmac
import json
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

from . import catalogue
from .faults import Faults
from .messages import Json
from .nodes import Nodes

CLIENT_ID = "mwG3lUMV8KyeMqHe4fJ5Bb3nM1vBvRNa"


@dataclass
class Switches:
    # Rules on which public sources disagree. Each default is the strictest reading.
    ha_is_mutable: bool = False
    ha_needs_hosted_type: bool = True
    refuses_bid_under_market: bool = True
    refuses_class_without_floor: bool = True
    bid_step: str = "ladder"  # Or a number that bids must be a multiple of, or "0.01 over 0.05".
    one_autoscaling_pool: bool = True
    allows_zero_servers: bool = False
    autoscaler_wipes_labels: bool = True  # The custom ones, from its pool's nodes.
    edits_while_upgrading: str = "the cloudspace is upgrading"  # The refusal; "" allows them.
    newest_version_lists_itself: bool = False
    control_plane_needs_pool: bool = True
    deletion_cascades: bool = False
    omits_empty_values: bool = True
    kubeconfig_routes: str = "POST"

    # What no source gainsays, or settles.
    adds_cloudspace_label: bool = False
    adds_empty_values: bool = False
    adds_own_values: bool = False  # Labels, a taint, and its own spelling and order.
    honours_page_limit: bool = True
    supplies_ca: bool = True
    labels_nodes: bool = True  # With their pool.
    keeps_annotations: bool = True
    rotates_refresh_token: bool = False
    refusal_code: int = 403
    ready_phase: str = "Ready"
    preconditions: str = "honoured"  # Or "ignored", or "refused".
    organizations_before: int = 0  # Others that come first in the user's list, two to a page.
    organization_paging: str = "next"  # Or "total".

    # Conditions for a test to set.
    # Any of: provisioning upgrade auction addresses joining readiness initialization gpus deletion
    # controller
    held: str = ""
    held_classes: list[str] = field(default_factory=list)  # Their servers never join.
    capacity: dict[str, int] = field(default_factory=dict)  # The most that a pool of a class gets.
    server_cap: int | None = None  # A new account's limit, over all its pools.
    health: str = "Healthy"
    dead_nodes: list[str] = field(default_factory=list)
    rewrites: Json = field(default_factory=dict)  # Spec keys that each write gets; null drops one.
    supplies_wrong_ca: bool = False
    provisioning_phase: str = "Provisioning"
    delay: float = 0  # Seconds that provisioning, an auction, a node's joining or a deletion takes.
    acts_at_once: bool = False  # A write is answered only once the simulation has followed it.
    autoscaler_demand: int | None = None
    class_changes: Json = field(default_factory=dict)  # A merge patch for each; null retires it.
    page_size: int | None = None
    latency: float = 0
    token_lifetime: int = 86400
    clock_skew: int = 0
    display_name: str = "Sandbox"


# The other reading of each disputed rule. Most tests start from these.
LENIENT: Json = {
    "ha_is_mutable": True,
    "refuses_bid_under_market": False,
    "refuses_class_without_floor": False,
    "bid_step": "0.001",
    "allows_zero_servers": True,
    "autoscaler_wipes_labels": False,
    "edits_while_upgrading": "",
    "newest_version_lists_itself": True,
    "control_plane_needs_pool": False,
    "deletion_cascades": True,
    "omits_empty_values": False,
    "kubeconfig_routes": "GET POST",
}


def merged(target: Any, patch: Any) -> Any:
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def _encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def claims_of(token: str) -> Json:
    """Unverified; empty for what is not a JWT."""
    try:
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
    except (IndexError, ValueError):
        return {}
    return claims if isinstance(claims, dict) else {}


class Organization:
    def __init__(self) -> None:
        suffix = secrets.token_hex(5)
        self.id, self.namespace, self.name = f"org_Ab{suffix}", f"org-ab{suffix}", f"team-{suffix}"
        self.switches = Switches()
        self.faults = Faults(self.revoke_id_tokens)
        self.nodes = Nodes()
        self.runs_workloads = False
        self.log: list[Json] = []
        self.refresh_tokens: list[str] = []
        self.id_tokens: list[str] = []
        self.new_refresh_token()
        self.revoke_id_tokens()

    def new_refresh_token(self) -> str:
        self.refresh_tokens.append(f"v1.{secrets.token_urlsafe(40)}")
        return self.refresh_tokens[-1]

    def revoke_id_tokens(self) -> None:
        self._signing_key = secrets.token_bytes(32)

    def now(self) -> float:
        return time.time() + self.switches.clock_skew

    def _signature(self, signed: str) -> str:
        return _encode(hmac.digest(self._signing_key, signed.encode(), hashlib.sha256))

    def new_id_token(self, issuer: str) -> str:
        now = int(self.now())
        claims = {"iss": issuer, "aud": CLIENT_ID, "org_id": self.id, "email_verified": True}
        claims |= {
            "iat": now,
            "exp": now + self.switches.token_lifetime,
            "jti": secrets.token_hex(4),
        }
        signed = ".".join(_encode(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
        self.id_tokens.append(f"{signed}.{self._signature(signed)}")
        return self.id_tokens[-1]

    def accepts(self, id_token: str) -> bool:
        signed, _, signature = id_token.rpartition(".")
        return signature == self._signature(signed) and claims_of(id_token)["exp"] > self.now()

    def view_of_class(self, server_class: Json) -> Json | None:
        change = self.switches.class_changes.get(server_class["metadata"]["name"], {})
        return None if change is None else merged(server_class, change)

    def server_class(self, name: str) -> Json | None:
        found = catalogue.SERVER_CLASSES.get(name)
        return found and self.view_of_class(found)
