"""Watches every object, and runs the simulation for each organisation that changes."""

import contextlib
import threading
import time
import traceback
from collections import defaultdict
from http.client import HTTPException
from itertools import islice

from .crds import KINDS
from .gateway import Gateway
from .kube import API, KubeError, path_of
from .messages import Json
from .nodes import Conditions
from .simulation import Simulation


class Controller:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._kube = gateway, gateway.kube
        self._lock = threading.RLock()
        self._mirror: dict[tuple[str, str], dict[str, Json]] = defaultdict(dict)
        self._dirty: set[str] = set()
        self._running: set[str] = set()
        self._first_asked: dict[str, float] = {}
        self._one_pass: dict[str, threading.Lock] = {}  # By namespace.
        gateway.settle = self.settle
        for plural in KINDS:
            threading.Thread(target=self._watch, args=(plural,), daemon=True).start()

    def wake(self, namespace: str) -> None:
        with self._lock:
            self._dirty.add(namespace)
            # Each has its own thread, so that a large organisation keeps no other waiting.
            if namespace not in self._running:
                self._running.add(namespace)
                threading.Thread(target=self._run, args=(namespace,), daemon=True).start()

    def settle(self, namespace: str) -> None:
        """Returns once there is nothing more to do now, so that tests need not sleep."""
        if all(self._reconcile(namespace, fresh=True) for _ in range(100)):
            raise RuntimeError(f"the simulation of {namespace} does not converge")

    def _watch(self, plural: str) -> None:
        with contextlib.suppress(OSError, HTTPException):  # The sandbox is stopping.
            while True:
                # This etcd is too old for a watch to send the objects that are already there.
                listing = self._kube.call("GET", f"{API}/{plural}")
                with self._lock:
                    for key in [key for key in self._mirror if key[1] == plural]:
                        del self._mirror[key]
                    for item in listing["items"]:
                        self._record(plural, "ADDED", item)
                version = listing["metadata"]["resourceVersion"]
                for event in self._kube.watch(f"{API}/{plural}", version):
                    if event["type"] != "ERROR":
                        self._record(plural, event["type"], event["object"])

    def _record(self, plural: str, change: str, item: Json) -> None:
        namespace, name = item["metadata"]["namespace"], item["metadata"]["name"]
        with self._lock:
            self._mirror[namespace, plural][name] = item
            if change == "DELETED":
                del self._mirror[namespace, plural][name]
            self.wake(namespace)

    def _run(self, namespace: str) -> None:
        while True:
            with self._lock:
                if namespace not in self._dirty:
                    self._running.remove(namespace)
                    return
                self._dirty.remove(namespace)
            try:
                self._reconcile(namespace, fresh=False)
            except (OSError, HTTPException):
                return
            except Exception:  # An odd object must not stop the later passes.
                traceback.print_exc()
            time.sleep(0.02)  # Lets the watches catch up with these writes.

    def _objects(self, namespace: str, fresh: bool) -> dict[str, list[Json]]:
        if fresh:
            return {p: self._kube.call("GET", path_of(namespace, p))["items"] for p in KINDS}
        with self._lock:
            return {p: list(self._mirror[namespace, p].values()) for p in KINDS}

    def _reconcile(self, namespace: str, fresh: bool) -> bool:
        org = self._gateway.organizations.get(namespace)
        if not org or "controller" in org.switches.held:
            return False

        def is_due(key: str) -> bool:
            if org.switches.delay and key not in self._first_asked:
                self._first_asked[key] = time.monotonic()
                timer = threading.Timer(org.switches.delay, self.wake, [namespace])
                timer.daemon = True
                timer.start()
            return time.monotonic() >= self._first_asked.get(key, 0) + org.switches.delay

        endpoint = self._gateway.cluster.url.removeprefix("https://")
        with self._one_pass.setdefault(namespace, threading.Lock()):
            is_always_fresh = org.switches.acts_at_once
            objects = self._objects(namespace, fresh or is_always_fresh)
            simulation = Simulation(org, objects, endpoint, is_due)
            # Nodes follow one source, since a mirror that is behind would take new ones away.
            if is_always_fresh or not fresh:
                switches = org.switches
                org.nodes.follow(
                    objects,
                    Conditions(
                        simulation.has_passed,
                        switches.dead_nodes,
                        switches.labels_nodes,
                        switches.held_classes,
                        switches.autoscaler_wipes_labels,
                    ),
                )
                if org.runs_workloads:
                    self._gateway.workloads.follow(org)
            # A short pass soon sees a changed switch. Its writes wake it again.
            writes = list(islice(simulation.writes(), None if fresh else 40))
            for write in writes:
                try:
                    self._kube.call(
                        write.method, path_of(namespace, write.plural, write.name), write.body
                    )
                except KubeError as error:
                    if error.status not in (404, 409):  # Those only mean that the mirror is behind.
                        raise
        return bool(writes)
