"""One test's organisation in the sandbox."""

import contextlib
import json
import os
import subprocess
import sys
import time
import uuid

from sandbox.crds import KINDS
from sandbox.kube import Kube, path_of
from sandbox.organization import CLIENT_ID, LENIENT, Switches
from sandbox.simulation import OWNER_LABEL
from sandbox.tools import ROOT

REGION = "us-central-dfw-1"
MEDIUM, LARGE = "gp.vs1.medium-dfw", "gp.vs1.large-dfw"


@contextlib.contextmanager
def running_sandbox():
    """Starts one, unless SPOT_SANDBOX holds the line that a running one printed."""
    if "SPOT_SANDBOX" in os.environ:
        yield
        return
    command = [sys.executable, "-m", "sandbox", "--for-tests"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT / "acceptance", text=True, **pipes) as process:
        os.environ["SPOT_SANDBOX"] = process.stdout.readline()
        assert os.environ["SPOT_SANDBOX"], "the sandbox did not start"
        yield


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return result


class Account:
    def __init__(self):
        self.info = json.loads(os.environ["SPOT_SANDBOX"])
        self._control = Kube(self.info["control_port"], self.info["ca"], self.info["token"])
        self.kube = Kube(self.info["kube_port"], self.info["kube_ca"], self.info["token"])
        made = self._control.call("POST", "/organizations")
        self.namespace, self.id, self.environment = (
            made["namespace"],
            made["id"],
            made["environment"],
        )
        self.token = self.environment["RXTSPOT_TOKEN"]
        self._seen = 0
        self.switch(**LENIENT)

    def be_strict(self):
        """Goes back to the sandbox's defaults."""
        self.switch(**{name: getattr(Switches(), name) for name in LENIENT})

    def _do(self, action, **content):
        return self._control.call("POST", f"/{self.namespace}/{action}", content)

    def switch(self, **switches):
        self._do("switches", **switches)

    def inject(self, *rules):
        """Replaces the fault rules; with none, clears them."""
        self._do("faults", rules=rules)

    def settle(self):
        self._do("settle")

    def run_workloads(self):
        """Returns a client of the cluster in which this account's pods then run."""
        found = self._do("workloads")
        return Kube(found["port"], found["ca"], found["token"])

    def pod_records(self):
        return self._do("pods")

    def tokens(self):
        return self._do("tokens")

    def nodes(self, cloudspace="prod"):
        return self._do("nodes", cloudspace=cloudspace)["nodes"]

    def ready_history(self, cloudspace="prod"):
        """Every count of Ready nodes that the cloudspace has had."""
        return self._do("nodes", cloudspace=cloudspace)["history"]

    def set_market(self, server_class, price):
        self.set_markets({server_class: price})

    def set_markets(self, prices):
        """Every other class goes back to its usual price."""
        changes = {
            name: {"status": {"spotPricing": {"marketPricePerHour": price}}}
            for name, price in prices.items()
        }
        self.switch(class_changes=changes)

    def forget_requests(self):
        self._seen += len(self.requests())

    def requests(self, method=None, path=""):
        log = self._do("log", since=self._seen)
        return [r for r in log if method in (None, r["method"]) and path in r["path"]]

    def writes(self):
        return [
            r
            for r in self.requests()
            if r["method"] != "GET" and "/namespaces/" in r["path"] and r["host"] == "api"
        ]

    def patches(self):
        """The writes, which must all be merge patches that name a uid, without that uid."""
        writes = self.writes()
        assert {(w["method"], w["content_type"]) for w in writes} <= {
            ("PATCH", "application/merge-patch+json")
        }
        bodies = [w["body"] for w in writes]
        assert all(body["metadata"].pop("uid") for body in bodies)
        return [{key: part for key, part in body.items() if part} for body in bodies]

    def through_gateway(self):
        """A client that meets Spot's rules, as the console does."""

        def client(variable, token):
            return Kube(int(self.environment[variable].rpartition(":")[2]), self.info["ca"], token)

        form = {"grant_type": "refresh_token", "client_id": CLIENT_ID, "refresh_token": self.token}
        return client(
            "NGPC_APISERVER",
            client("SPOT_AUTH_URL", "").call("POST", "/oauth/token", form)["id_token"],
        )

    # The rest goes straight to Kubernetes, past the rules and the log, as the platform does.

    def path(self, plural, name=""):
        return path_of(self.namespace, plural, name)

    def all(self, plural):
        items = self.kube.call("GET", self.path(plural))["items"]
        return [each for each in items if OWNER_LABEL not in each["metadata"].get("labels", {})]

    def only(self, plural):
        (item,) = self.all(plural)
        return item

    def names(self):
        return {(plural, each["metadata"]["name"]) for plural in KINDS for each in self.all(plural)}

    def pools(self):
        return {name for plural, name in self.names() if plural.endswith("pools")}

    def add(self, plural, spec, name=None, via=None):
        name = name or str(uuid.uuid4())
        body = {"apiVersion": "ngpc.rxt.io/v1", "kind": KINDS[plural], "metadata": {"name": name}}
        (via or self.kube).call("POST", self.path(plural), body | {"spec": spec})
        return name

    def add_cloudspace(self, name="prod", via=None, **spec):
        usual = {
            "region": REGION,
            "kubernetesVersion": "1.31.1",
            "cni": "calico",
            "deploymentType": "gen2",
        }
        return self.add(
            "cloudspaces", {k: v for k, v in (usual | spec).items() if v is not None}, name, via
        )

    def add_pool(self, via=None, **spec):
        usual = {"cloudSpace": "prod", "serverClass": MEDIUM, "bidPrice": "0.012", "desired": 2}
        return self.add("spotnodepools", usual | spec, via=via)

    def change(self, plural, name, **patch):
        return self.kube.call("PATCH", self.path(plural, name), patch)

    def remove(self, plural, name):
        self.kube.call("DELETE", self.path(plural, name))
        self.settle()
