"""A cloudspace's own Kubernetes API. Pods, evictions and the rest are the real server's."""

import re
from dataclasses import replace
from urllib.parse import urlencode

from .kube import Kube
from .messages import Json, Reply, Request, json_reply, no_route, status_reply
from .organization import Organization, merged
from .workloads import CLUSTER_LABEL, WorkloadCluster, cluster_label

NODE_PATH = re.compile(r"/api/v1/nodes(?:/([^/]+))?")
ALL_NAMESPACES = re.compile(r"(/api/v1|/apis/policy/v1)/(pods|poddisruptionbudgets)")


def _selects(selector: str, labels: Json) -> bool:
    for key, choices, value in re.findall(r"([^\s,=]+)(?: in \(([^)]*)\)|==?([^,]*))", selector):
        if labels.get(key) not in (choices or value).replace(" ", "").split(","):
            return False
    return True


def _serve_nodes(org: Organization, cloudspace: str, name: str | None, request: Request) -> Reply:
    if not name:
        selector = request.query.get("labelSelector", "")
        items = [n for n in org.nodes.of(cloudspace) if _selects(selector, n["metadata"]["labels"])]
        return json_reply({"apiVersion": "v1", "kind": "NodeList", "metadata": {}, "items": items})
    patch = request.json() if request.method == "PATCH" else {}
    if node := org.nodes.edit(cloudspace, name, lambda old: merged(old, patch)):
        return json_reply(node)
    status = status_reply(404, "NotFound", f'nodes "{name}" not found').json()
    return json_reply(status | {"details": {"name": name}}, 404)


def _serve_workloads(
    cluster: WorkloadCluster, org: Organization, cloudspace: str, request: Request
) -> Reply:
    path, query = request.path, request.query
    if path == "/api/v1/nodes":
        own = f"{CLUSTER_LABEL}={cluster_label(org.namespace, cloudspace)}"
        query["labelSelector"] = ",".join(filter(None, [own, query.get("labelSelector")]))
    if cluster.is_shared and (found := ALL_NAMESPACES.fullmatch(path)):
        path = f"{found[1]}/namespaces/{org.namespace}/{found[2]}"
    return cluster.kube.send(replace(request, target=f"{path}?{urlencode(query)}"))


def serve(kube: Kube, workloads: WorkloadCluster, org: Organization, request: Request) -> Reply:
    found = re.fullmatch(r"/clusters/([^/]+)(/.*)", request.target)
    if not found:
        return no_route()
    cloudspace, request = found[1], replace(request, target=found[2])
    if not org.accepts(request.bearer):
        return status_reply(401, "Unauthorized", "Unauthorized")
    if "watch" in request.query:
        return status_reply(405, "MethodNotAllowed", "the sandbox does not relay watches")
    if org.runs_workloads:
        return _serve_workloads(workloads, org, cloudspace, request)
    if nodes := NODE_PATH.fullmatch(request.path):
        return _serve_nodes(org, cloudspace, nodes[1], request)
    reply = kube.send(request)
    if request.path.endswith("/pods") and request.method == "GET" and reply.status == 200:
        own, pods = {None, *(n["metadata"]["name"] for n in org.nodes.of(cloudspace))}, reply.json()
        if "items" in pods:
            items = [each for each in pods["items"] if each["spec"].get("nodeName") in own]
            return json_reply(pods | {"items": items})
    return reply
