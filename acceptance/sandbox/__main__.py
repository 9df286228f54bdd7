"""Runs the sandbox until it is stopped."""

import argparse
import json
import shlex
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path

from . import catalogue, crds
from .control import Control, environment
from .control_plane import control_plane
from .controller import Controller
from .gateway import Gateway
from .kube import API, Kube
from .listener import Listener


def install(kube: Kube) -> None:
    for definition in crds.definitions():
        kube.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
    # For its first 5 s, each create of a new kind is held for 2 s.
    time.sleep(5.2)
    kube.call("POST", "/api/v1/namespaces/default/configmaps", catalogue.version_matrix())
    for region in catalogue.regions():
        kube.call("POST", f"{API}/regions", region)
    for server_class in catalogue.SERVER_CLASSES.values():
        kube.call("POST", f"{API}/serverclasses", server_class)


def announce_to_user(gateway: Gateway) -> None:
    org = gateway.add_organization()
    org.switches.delay = 1
    for name, value in environment(gateway, org).items():
        print(f"export {name}={shlex.quote(value)}")
    print(
        "# The sandbox is ready. Paste those lines into another shell; Ctrl-C stops it.", flush=True
    )


def announce_to_tests(gateway: Gateway, controller: Controller) -> None:
    control = Listener(gateway.identity.server_context(), Control(gateway, controller).route)
    info = {
        "control_port": control.server_port,
        "ca": str(gateway.identity.ca),
        "cluster_ca": str(gateway.cluster_identity.ca),
        "kube_port": gateway.kube.port,
        "kube_ca": gateway.kube.ca,
        "token": gateway.kube.token,
    }
    print(json.dumps(info), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/sandbox", description=__doc__)
    parser.add_argument(
        "--for-tests",
        action="store_true",
        help="print the control API's address as JSON, and stop when standard input closes",
    )
    for_tests = parser.parse_args().for_tests
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(0))
    with (
        tempfile.TemporaryDirectory(prefix="spot-sandbox-") as name,
        control_plane(Path(name)) as kube,
    ):
        install(kube)
        gateway = Gateway(kube, Path(name))
        controller = Controller(gateway)
        if for_tests:
            announce_to_tests(gateway, controller)
            sys.stdin.read()
        else:
            announce_to_user(gateway)
            threading.Event().wait()


main()
