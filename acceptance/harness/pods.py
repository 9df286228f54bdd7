"""Pods and budgets that stay as a test sets them, in a cluster that has no controllers."""


class Pods:
    def __init__(self, account):
        self._kube = account.kube
        self._pods = f"/api/v1/namespaces/{account.namespace}/pods"
        self._budgets = f"/apis/policy/v1/namespaces/{account.namespace}/poddisruptionbudgets"

    def add(self, name, node, **metadata):
        spec = {"nodeName": node, "terminationGracePeriodSeconds": 0}
        spec["containers"] = [{"name": "c", "image": "none"}]
        self._kube.call("POST", self._pods, {"metadata": metadata | {"name": name}, "spec": spec})
        status = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
        self._kube.call("PATCH", f"{self._pods}/{name}/status", {"status": status})

    def add_held(self, name, node):
        """With a budget of the same name, which allows no disruption."""
        self.add(name, node, labels={"app": name})
        self.add_budget(name, name)

    def add_budget(self, name, app):
        spec = {"minAvailable": 1, "selector": {"matchLabels": {"app": app}}}
        self._kube.call("POST", self._budgets, {"metadata": {"name": name}, "spec": spec})
        self.allow_disruptions(name, 0)

    def allow_disruptions(self, name, count):
        status = {"observedGeneration": 1, "disruptionsAllowed": count, "desiredHealthy": 1}
        self._kube.call("PATCH", f"{self._budgets}/{name}/status", {"status": status})

    def names(self):
        return {each["metadata"]["name"] for each in self._kube.call("GET", self._pods)["items"]}
