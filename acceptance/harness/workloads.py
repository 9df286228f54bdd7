"""Applications that run under Kubernetes' own controllers, in the cloudspace "prod"."""

from sandbox.kubelets import RUN_ANNOTATION, START_ANNOTATION
from sandbox.nodes import POOL_LABEL
from sandbox.workloads import CLUSTER_LABEL, cluster_label

from .account import eventually

GROUPS = {
    "Pod": "/api/v1",
    "ConfigMap": "/api/v1",
    "Job": "/apis/batch/v1",
    "PodDisruptionBudget": "/apis/policy/v1",
}
EXCLUDED = "node.kubernetes.io/exclude-from-external-load-balancers"


class Cluster:
    def __init__(self, account):
        self.account, self.kube = account, account.run_workloads()
        self.label = cluster_label(account.namespace, "prod")
        self._since = {}

    def path(self, kind, name=""):
        group = GROUPS.get(kind, "/apis/apps/v1")
        return f"{group}/namespaces/{self.account.namespace}/{kind.lower()}s/{name}".rstrip("/")

    def template(self, app, cpu="10m", start=0.2, runs_for=None, **spec):
        annotations = {START_ANNOTATION: str(start)}
        annotations |= {RUN_ANNOTATION: str(runs_for)} if runs_for else {}
        container = {"name": "c", "image": "none", "resources": {"requests": {"cpu": cpu}}}
        usual = {"containers": [container], "nodeSelector": {CLUSTER_LABEL: self.label}}
        metadata = {"labels": {"app": app}, "annotations": annotations}
        return {"metadata": metadata, "spec": usual | spec}

    def create(self, kind, name, spec):
        self.kube.call("POST", self.path(kind), {"metadata": {"name": name}, "spec": spec})

    def run(self, name, replicas, kind="Deployment", **options):
        spec = {
            "selector": {"matchLabels": {"app": name}},
            "template": self.template(name, **options),
        }
        self.create(kind, name, spec | ({"replicas": replicas} if kind != "DaemonSet" else {}))

    def run_bare(self, name, **options):
        pod = self.template(name, **options)
        pod["metadata"]["name"] = name
        self.kube.call("POST", self.path("Pod"), pod)

    def add_budget(self, app, name=None, **spec):
        kind, name = "PodDisruptionBudget", name or app
        self.create(kind, name, spec | {"selector": {"matchLabels": {"app": app}}})
        eventually(lambda: self.kube.call("GET", self.path(kind, name))["status"]["currentHealthy"])

    def refuse_new_pods(self):
        """With a security policy that no pod of `template` meets."""
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        path = f"/api/v1/namespaces/{self.account.namespace}"
        self.kube.call("PATCH", path, {"metadata": {"labels": labels}})

    def await_available(self, **counts):
        """From then on, `fewest` watches these."""

        def have_them():
            history = self.account.pod_records()["history"]
            self._since = {app: len(history.get(app, [])) - 1 for app in counts}
            return all(history.get(app, [])[-1:] == [count] for app, count in counts.items())

        eventually(have_them)

    def fewest(self):
        history = self.account.pod_records()["history"]
        return {app: min(history[app][start:]) for app, start in self._since.items()}

    def killed(self):
        """The pods that were running when their node was deleted."""
        return self.account.pod_records()["killed"]

    def pods(self):
        return self.kube.call("GET", self.path("Pod"))["items"]

    def nodes(self, pool=None):
        selector = f"{CLUSTER_LABEL}={self.label}" + (f",{POOL_LABEL}={pool}" if pool else "")
        return self.kube.call("GET", f"/api/v1/nodes?labelSelector={selector}")["items"]

    def out_of_service(self):
        """How many nodes are cordoned, and how many are out of load balancers."""
        nodes = self.nodes()
        cordoned = sum(each["spec"].get("unschedulable", False) for each in nodes)
        return cordoned, sum(EXCLUDED in each["metadata"]["labels"] for each in nodes)

    def evicted(self):
        """In order."""
        sent = self.account.requests("POST", "/eviction")
        return [each["body"]["metadata"]["name"] for each in sent if each["status"] == 201]
