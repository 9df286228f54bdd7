"""Spot's hosts: sign-in, the API, prices, and the cloudspaces' endpoints."""

import base64
import re
import time
from collections.abc import Callable
from email.utils import formatdate
from pathlib import Path
from urllib.parse import parse_qsl

import yaml

from . import catalogue, cluster_api, objects_api
from .kube import Kube, path_of
from .listener import Listener, Route
from .messages import Json, Reply, Request, json_reply, no_route
from .organization import CLIENT_ID, Organization, claims_of
from .pki import make_identity
from .workloads import WorkloadCluster

AUTH_API = "/apis/auth.ngpc.rxt.io/v1"


def _form(request: Request) -> dict[str, str]:
    content = request.json()
    return content if isinstance(content, dict) else dict(parse_qsl(request.body.decode()))


def _access_denied(description: str) -> Reply:
    return json_reply({"error": "access_denied", "error_description": description}, 401)


def _organizations(org: Organization, request: Request) -> Reply:
    own = {"id": org.id, "name": org.name, "display_name": org.switches.display_name}
    every: list[Json] = [
        *(
            {"id": f"org_other{n}", "name": f"other-{n}"}
            for n in range(org.switches.organizations_before)
        ),
        own | {"metadata": {"namespace": org.namespace}},
    ]
    size, query = 2, request.query
    start = int(query.get("from", 0)) or int(query.get("page", 0)) * size
    page = every[start : start + size]
    content: Json = {"organizations": page, "start": start, "limit": size, "length": len(page)}
    if org.switches.organization_paging == "total":
        content["total"] = len(every)
    elif start + size < len(every):
        content["next"] = str(start + size)
    return json_reply(content)


class Gateway:
    settle: Callable[[str], None]  # The controller's, once that has started.

    def __init__(self, kube: Kube, directory: Path, workloads: WorkloadCluster) -> None:
        self.kube, self.workloads = kube, workloads
        self.organizations: dict[str, Organization] = {}  # By namespace.
        self.identity = make_identity(directory, "gateway")
        self.cluster_identity = make_identity(directory, "cluster")
        context = self.identity.server_context()
        self.auth = Listener(context, self._observed("auth", self._sign_in))
        self.api = Listener(context, self._observed("api", self._serve_api))
        self.prices = Listener(context, self._observed("prices", self._serve_prices))
        self.cluster = Listener(
            self.cluster_identity.server_context(), self._observed("cluster", self._serve_cluster)
        )

    def add_organization(self) -> Organization:
        org = Organization()
        self.kube.call("POST", "/api/v1/namespaces", {"metadata": {"name": org.namespace}})
        self.organizations[org.namespace] = org
        return org

    def _caller(self, host: str, request: Request) -> Organization | None:
        if host == "prices":
            # The real feed is the same for all. A prefix lets each test have its own log.
            return self.organizations.get(request.path.split("/")[1])
        takes_refresh_token = host == "auth" or request.path.startswith(AUTH_API)
        if takes_refresh_token and (token := _form(request).get("refresh_token")):
            return next(
                (o for o in list(self.organizations.values()) if token in o.refresh_tokens), None
            )
        org_id = str(claims_of(request.bearer).get("org_id"))
        return self.organizations.get(org_id.lower().replace("_", "-"))

    def _observed(self, host: str, serve: Callable[[Organization, Request], Reply]) -> Route:
        def route(request: Request) -> Reply:
            org = self._caller(host, request)
            if not org:
                return (
                    no_route() if host == "prices" else _access_denied("Unknown or invalid token.")
                )
            rule = org.faults.take(request)
            entry = {
                "host": host,
                "method": request.method,
                "path": request.path,
                "query": request.query,
                "body": request.json(),
                "content_type": request.headers.get("content-type"),
                "authorized": "authorization" in request.headers,
                "fault": rule and rule.kind,
                "time": time.monotonic(),
                "status": None,
            }
            org.log.append(entry)
            time.sleep(org.switches.latency)
            reply = (
                org.faults.inject(rule, lambda: serve(org, request))
                if rule
                else serve(org, request)
            )
            entry["status"] = reply.status
            reply.headers.setdefault("Date", formatdate(org.now(), usegmt=True))
            return reply

        return route

    def _sign_in(self, org: Organization, request: Request) -> Reply:
        form = _form(request)
        if (request.method, request.path) != ("POST", "/oauth/token"):
            return no_route()
        if (form.get("grant_type"), form.get("client_id")) != ("refresh_token", CLIENT_ID):
            return _access_denied("Unknown client or grant.")
        tokens = {"access_token": "opaque", "token_type": "Bearer", "expires_in": 86400}
        tokens["id_token"] = org.new_id_token(f"{self.auth.url}/")
        if org.switches.rotates_refresh_token:
            tokens["refresh_token"] = org.new_refresh_token()
        return json_reply(tokens)

    def _serve_api(self, org: Organization, request: Request) -> Reply:
        routes = org.switches.kubeconfig_routes.split()
        if (request.method, request.path) == ("POST", f"{AUTH_API}/generate-kubeconfig"):
            form = _form(request)
            if "POST" not in routes:
                return no_route()
            if form.get("organization_name") != org.name or "refresh_token" not in form:
                return _access_denied("Unknown organization.")
            return self._kubeconfig(org, form.get("cloudspace_name", ""))
        if not org.accepts(request.bearer):
            return Reply(401, b"Jwt is expired or not valid")
        if request.path == f"{AUTH_API}/organizations":
            return _organizations(org, request)
        if found := re.fullmatch(
            rf"{AUTH_API}/cloudspaces/([^/]+)/generate-kubeconfig", request.path
        ):
            return self._kubeconfig(org, found[1]) if "GET" in routes else no_route()
        reply = objects_api.serve(self.kube, org, request)
        if org.switches.acts_at_once and request.method != "GET":
            self.settle(org.namespace)
        return reply

    def _kubeconfig(self, org: Organization, name: str) -> Reply:
        cloudspace = self.kube.find(path_of(org.namespace, "cloudspaces", name)) or {}
        if not cloudspace.get("status", {}).get("APIServerEndpoint"):
            return json_reply({"error": "bad_request", "error_description": "not ready"}, 400)
        identity = self.identity if org.switches.supplies_wrong_ca else self.cluster_identity
        ca = base64.b64encode(identity.ca.read_bytes()).decode()
        trust = (
            {"certificate-authority-data": ca}
            if org.switches.supplies_ca
            else {"insecure-skip-tls-verify": True}
        )
        server = f"https://{cloudspace['status']['APIServerEndpoint']}/"
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": name, "cluster": {"server": server, **trust}}],
            "users": [{"name": "ngpc-user", "user": {"token": org.new_id_token(self.auth.url)}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": "ngpc-user"}}],
            "current-context": name,
        }
        return json_reply({"data": {"kubeconfig": yaml.safe_dump(kubeconfig)}, "status_code": 200})

    def _serve_prices(self, org: Organization, request: Request) -> Reply:
        path = request.path.removeprefix(f"/{org.namespace}")
        if path == "/percentiles.json":
            return json_reply(catalogue.percentiles())
        if path == "/comparable_prices.json":
            return json_reply(catalogue.comparable_prices())
        if (name := path.removeprefix("/history/")) in catalogue.SERVER_CLASSES:
            return json_reply(catalogue.history(name))
        return Reply(403, b"<Error><Code>AccessDenied</Code></Error>")

    def _serve_cluster(self, org: Organization, request: Request) -> Reply:
        return cluster_api.serve(self.kube, self.workloads, org, request)
