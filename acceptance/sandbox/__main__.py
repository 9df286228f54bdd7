"""Runs the sandbox until it is stopped, or for the length of one command."""

import argparse
import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from . import catalogue, commands, crds
from .control import Control, environment
from .control_plane import control_plane
from .controller import Controller
from .gateway import Gateway
from .kube import API, Kube
from .listener import Listener
from .workloads import WorkloadCluster


def install(kube: Kube) -> None:
    for definition in crds.definitions():
        kube.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
    # For its first 5 s, each create of a new kind is held for 2 s.
    time.sleep(5.2)
    for region in catalogue.regions():
        kube.call("POST", f"{API}/regions", region)
    for server_class in catalogue.SERVER_CLASSES.values():
        kube.call("POST", f"{API}/serverclasses", server_class)


def user_environment(
    gateway: Gateway, controller: Controller, runs_workloads: bool
) -> dict[str, str]:
    org = gateway.add_organization()
    if runs_workloads:
        gateway.workloads.admit(org)
    org.switches.delay = 1
    control = Listener(gateway.identity.server_context(), Control(gateway, controller).route)
    address = f"{control.server_port} {org.namespace} {gateway.kube.token}"
    return environment(gateway, org) | {commands.CONTROL_VARIABLE: address}


def announce_to_user(variables: dict[str, str]) -> None:
    for name, value in variables.items():
        print(f"export {name}={shlex.quote(value)}")
    print(
        "# The sandbox is ready. Paste those lines into another shell; Ctrl-C stops it.", flush=True
    )


def run_command(command: list[str], directory: str, variables: dict[str, str]) -> int:
    """Returns its status as a shell would. After an interrupt, the command can still clean up."""
    try:
        process = subprocess.Popen(command, cwd=directory, env=os.environ | variables)
    except OSError as error:
        print(f"error: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    signal.signal(signal.SIGINT, lambda *_: None)  # The terminal sends it to the command too.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: process.send_signal(received))
    status = process.wait()
    return status if status >= 0 else 128 - status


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


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/sandbox", description=__doc__)
    parser.add_argument(
        "--for-tests",
        action="store_true",
        help="print the control API's address as JSON, and stop when standard input closes",
    )
    parser.add_argument(
        "--workloads", action="store_true", help="run pods, under Kubernetes' own controllers"
    )
    parser.add_argument("--directory", default=".", help=argparse.SUPPRESS)
    parser.add_argument(
        "--price",
        nargs=2,
        metavar=("CLASS", "PRICE"),
        help="move a class's market price in the sandbox that the environment points at",
    )
    parser.add_argument(
        "--availability",
        action="store_true",
        help="print the fewest pods that each app has had available in that sandbox",
    )
    parser.add_argument(
        "command", nargs="*", help="after --, a command to run against a fresh sandbox"
    )
    options = parser.parse_args()
    if options.price:
        return commands.move_price(*options.price)
    if options.availability:
        return commands.show_availability()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(0))
    with (
        tempfile.TemporaryDirectory(prefix="spot-sandbox-") as name,
        control_plane(Path(name)) as kube,
        contextlib.ExitStack() as clean_up,
    ):
        install(kube)
        workloads = WorkloadCluster(Path(name, "workloads"), clean_up, is_shared=options.for_tests)
        gateway = Gateway(kube, Path(name), workloads)
        controller = Controller(gateway)
        if options.for_tests:
            announce_to_tests(gateway, controller)
            sys.stdin.read()
        elif options.command:
            return run_command(
                options.command,
                options.directory,
                user_environment(gateway, controller, options.workloads),
            )
        else:
            announce_to_user(user_environment(gateway, controller, options.workloads))
            threading.Event().wait()
    return 0


sys.exit(main())
