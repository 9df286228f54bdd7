"""The API through which tests make organisations, flip switches and read the log."""

from dataclasses import replace

from .controller import Controller
from .faults import Rule
from .gateway import Gateway
from .messages import Json, Reply, Request, json_reply, no_route
from .organization import Organization


def environment(gateway: Gateway, org: Organization) -> dict[str, str]:
    return {
        "RXTSPOT_TOKEN": org.refresh_tokens[0],
        "NGPC_APISERVER": gateway.api.url,
        "SPOT_AUTH_URL": gateway.auth.url,
        "SPOT_PRICES_URL": f"{gateway.prices.url}/{org.namespace}",
        "SSL_CERT_FILE": str(gateway.identity.ca),
    }


class Control:
    def __init__(self, gateway: Gateway, controller: Controller) -> None:
        self._gateway, self._controller = gateway, controller

    def route(self, request: Request) -> Reply:
        if request.bearer != self._gateway.kube.token:
            return Reply(401)
        if request.path == "/organizations":
            new = self._gateway.add_organization()
            return json_reply(
                {
                    "namespace": new.namespace,
                    "id": new.id,
                    "environment": environment(self._gateway, new),
                }
            )
        _, namespace, action = request.path.split("/")
        org = self._gateway.organizations[namespace]
        content: Json = request.json() or {}
        if action == "log":
            return json_reply(org.log[content["since"] :])
        if action == "nodes":
            name = content["cloudspace"]
            return json_reply({"nodes": org.nodes.of(name), "history": org.nodes.history[name]})
        workloads = self._gateway.workloads
        if action == "workloads":
            workloads.admit(org)
            kube = workloads.kube
            return json_reply({"port": kube.port, "ca": kube.ca, "token": kube.token})
        if action == "pods":
            kubelets = workloads.kubelets
            return json_reply(
                {"history": kubelets.history[namespace], "killed": kubelets.killed[namespace]}
            )
        if action == "availability":
            return json_reply(workloads.kubelets.history if org.runs_workloads else {})
        if action == "tokens":
            return json_reply({"refresh": org.refresh_tokens, "id": org.id_tokens})
        if action == "switches":
            org.switches = replace(org.switches, **content)
            self._controller.wake(namespace)
        elif action == "market":
            prices = dict.fromkeys(("marketPricePerHour", "hammerPricePerHour"), content["price"])
            org.switches.class_changes[content["class"]] = {"status": {"spotPricing": prices}}
            self._controller.settle(namespace)
        elif action == "faults":
            org.faults.rules = [Rule(**rule) for rule in content["rules"]]
        elif action == "settle":
            self._controller.settle(namespace)
        else:
            return no_route()
        return json_reply({})
