"""The custom resources, as one organisation may see and change them."""

import json
import re
from dataclasses import replace
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from . import admission, catalogue
from .crds import KINDS
from .kube import API, GROUP, Kube, path_of
from .messages import Json, Reply, Request, json_reply, no_route, status_reply
from .organization import Organization, merged

FINALIZER = "sandbox.ngpc.rxt.io/cleanup"
OBJECT_PATH = re.compile(rf"{API}/namespaces/([^/]+)/([^/]+)(?:/([^/]+))?")
CATALOGUE_PATH = re.compile(rf"{API}/(regions|serverclasses)(/[^/]+)?")
MATRIX_PATH = "/api/v1/namespaces/default/configmaps/cloudspace-version-matrix"


def _without_empties(value: Any) -> Any:
    """As Go's omitempty, which leaves the values of a map alone."""
    if not isinstance(value, dict):
        return value
    kept = {k: v if k.startswith("custom") else _without_empties(v) for k, v in value.items()}
    return {key: each for key, each in kept.items() if each}


def _with_own_values(item: Json) -> Json:
    spec = dict(item["spec"])
    if "kubernetesVersion" in spec:
        spec["kubernetesVersion"] = f"v{spec['kubernetesVersion']}"
    for key in {"bidPrice", "budgetPerHour"} & spec.keys():
        spec[key] = f"{Decimal(spec[key]):.6f}"
    if "cloudSpace" in spec:
        own = {f"nodepool.{GROUP}/name": item["metadata"]["name"]}
        taints = [*spec.get("customTaints", []), {"key": f"{GROUP}/new", "effect": "NoSchedule"}]
        spec["customLabels"] = spec.get("customLabels", {}) | own
        spec["customAnnotations"] = spec.get("customAnnotations", {}) | own
        added = {"timeAdded": item["metadata"]["creationTimestamp"]}
        spec["customTaints"] = [taint | added for taint in reversed(taints)]
    return item | {"spec": spec}


def _as_shown(org: Organization, item: Json) -> Json | None:
    if item.get("kind") == "ServerClass":
        return org.view_of_class(item)
    if org.switches.adds_own_values and "spec" in item:
        item = _with_own_values(item)
    if org.switches.omits_empty_values:
        return item | {
            key: _without_empties(item[key]) for key in ("spec", "status") if key in item
        }
    return item


def _shown(org: Organization, reply: Reply) -> Reply:
    switches = org.switches
    is_altered = switches.class_changes or switches.omits_empty_values or switches.adds_own_values
    if reply.status >= 300 or not is_altered:
        return reply
    content = reply.json()
    if "items" in content:
        items = [shown for each in content["items"] if (shown := _as_shown(org, each))]
        return json_reply(content | {"items": items})
    shown = _as_shown(org, content)
    return json_reply(shown, reply.status) if shown else status_reply(404, "NotFound", "not found")


def _paged(org: Organization, request: Request) -> Request:
    query = request.query
    if org.switches.page_size:
        query["limit"] = str(org.switches.page_size)
    if not org.switches.honours_page_limit:
        query.pop("limit", None)
    return replace(request, target=f"{request.path}?{urlencode(query)}")


def _mutated(org: Organization, plural: str, request: Request) -> Request:
    new = request.json()
    if not isinstance(new, dict) or not isinstance(new.get("spec"), dict):
        return request
    added: Json = {"metadata": {"finalizers": [FINALIZER]}}
    if org.switches.adds_cloudspace_label and "cloudSpace" in new["spec"]:
        added["metadata"]["labels"] = {"ngpc.rxt.io/cloudspace": new["spec"]["cloudSpace"]}
    if org.switches.adds_empty_values and plural.endswith("nodepools"):
        added["spec"] = {"customLabels": {}, "customAnnotations": {}, "customTaints": []}
        if plural == "spotnodepools":
            added["spec"]["autoscaling"] = {"enabled": False}
    return replace(request, body=json.dumps(merged(added, new)).encode())


def _admitted(kube: Kube, org: Organization, plural: str, name: str, request: Request) -> Reply:
    """A dry run gives Kubernetes' own verdict, and the object as it would be stored."""
    if request.method == "POST":
        request = _mutated(org, plural, request)
    for _ in range(5):
        old = kube.find(path_of(org.namespace, plural, name)) if name else None
        trial = kube.send(replace(request, target=f"{request.path}?dryRun=All"))
        if trial.status >= 300 and not (trial.status == 409 and request.method == "POST"):
            return trial
        new = trial.json() if trial.status < 300 else request.json()
        # Otherwise the controller wrote in between, and its change would look like the client's.
        if not old or old["metadata"]["resourceVersion"] == new["metadata"]["resourceVersion"]:
            break
    review = admission.Review(kube, org, new["metadata"]["name"], new["spec"], old and old["spec"])
    if message := admission.refusal(plural, review):
        return status_reply(org.switches.refusal_code, "Forbidden", message)
    if org.switches.rewrites and "spec" in (content := request.json()):
        spec = content["spec"] | org.switches.rewrites
        dropped = [key for key, value in org.switches.rewrites.items() if value is None]
        content["spec"] = {key: value for key, value in spec.items() if key not in dropped}
        request = replace(request, body=json.dumps(content).encode())
    if not org.switches.keeps_annotations and "metadata" in (content := request.json()):
        content["metadata"].pop("annotations", None)
        request = replace(request, body=json.dumps(content).encode())
    return kube.send(request)


def _without_precondition(request: Request) -> Request | None:
    """None if it has none."""
    if request.method == "DELETE" and request.body:
        return replace(request, body=b"")
    if request.method == "PATCH" and "uid" in (patch := request.json()).get("metadata", {}):
        del patch["metadata"]["uid"]
        return replace(request, body=json.dumps(patch).encode())
    return None


def serve(kube: Kube, org: Organization, request: Request) -> Reply:
    if (request.method, request.path) == ("GET", MATRIX_PATH):
        return json_reply(catalogue.version_matrix(org.switches.newest_version_lists_itself))
    if request.method == "GET" and CATALOGUE_PATH.fullmatch(request.path):
        return _shown(org, kube.send(_paged(org, request)))
    found = OBJECT_PATH.fullmatch(request.path)
    if not found or found[2] not in KINDS:
        return no_route()
    if found[1] != org.namespace:
        return status_reply(403, "Forbidden", f"no access to the namespace {found[1]}")
    if org.switches.preconditions != "honoured" and (plain := _without_precondition(request)):
        if org.switches.preconditions == "refused":
            return status_reply(400, "BadRequest", "unexpected content in the request")
        request = plain
    if request.method in ("POST", "PUT", "PATCH"):
        return _shown(org, _admitted(kube, org, found[2], found[3], request))
    return _shown(org, kube.send(_paged(org, request)))
