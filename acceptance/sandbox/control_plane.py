"""Runs etcd and kube-apiserver, and for workloads Kubernetes' controllers and scheduler."""

import contextlib
import json
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from . import tools
from .kube import Kube
from .messages import Request
from .pki import make_identity

CONTROLLERS = (
    "deployment,replicaset,statefulset,daemonset,job,disruption,garbagecollector,podgc,"
    "nodelifecycle,taint-eviction-controller,serviceaccount"
)


def _free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


@contextlib.contextmanager
def _running(
    directory: Path, name: str, flags: dict[str, object]
) -> Iterator[subprocess.Popen[bytes]]:
    # Kubernetes' servers come in one package.
    program = tools.prefix("etcd" if name == "etcd" else "kube-apiserver") / "bin" / name
    command = [str(program), *(f"--{key}={value}" for key, value in flags.items())]
    with (directory / f"{name}.log").open("wb") as log:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env={"GOGC": "400"},
            start_new_session=True,
        )
    try:
        yield process
    finally:
        process.kill()  # Its data is thrown away, so there is nothing to flush.
        process.wait()


def _await_ready(kube: Kube, directory: Path, processes: list[subprocess.Popen[bytes]]) -> None:
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline and all(each.poll() is None for each in processes):
        with contextlib.suppress(OSError):
            if kube.send(Request("GET", "/readyz")).status == 200:
                return
        time.sleep(0.1)
    logs = "\n".join(log.read_text()[-2000:] for log in directory.glob("*.log"))
    raise RuntimeError(f"kube-apiserver did not become ready:\n{logs}")


@contextlib.contextmanager
def control_plane(directory: Path) -> Iterator[Kube]:
    client_port, peer_port, port = _free_ports(3)
    etcd_url, peer_url = f"http://127.0.0.1:{client_port}", f"http://127.0.0.1:{peer_port}"
    identity, token = make_identity(directory, "apiserver"), secrets.token_hex(16)
    (directory / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    etcd_flags: dict[str, object] = {
        "data-dir": directory / "etcd",
        "listen-client-urls": etcd_url,
        "advertise-client-urls": etcd_url,
        "listen-peer-urls": peer_url,
        "initial-advertise-peer-urls": peer_url,
        "initial-cluster": f"default={peer_url}",
        "unsafe-no-fsync": "true",
    }
    apiserver_flags: dict[str, object] = {
        "etcd-servers": etcd_url,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": port,
        "tls-cert-file": identity.certificate,
        "tls-private-key-file": identity.key,
        "service-account-issuer": "https://localhost",
        "service-account-key-file": identity.key,
        "service-account-signing-key-file": identity.key,
        "service-cluster-ip-range": "10.0.0.0/24",
        "token-auth-file": directory / "tokens.csv",
        "anonymous-auth": "false",
        "disable-admission-plugins": "ServiceAccount",
        "endpoint-reconciler-type": "none",
        "enable-priority-and-fairness": "false",
    }
    with (
        _running(directory, "etcd", etcd_flags) as etcd,
        _running(directory, "kube-apiserver", apiserver_flags) as apiserver,
    ):
        kube = Kube(port, str(identity.ca), token)
        _await_ready(kube, directory, [etcd, apiserver])
        yield kube


@contextlib.contextmanager
def controllers(directory: Path, kube: Kube) -> Iterator[None]:
    cluster = {"server": f"https://127.0.0.1:{kube.port}", "certificate-authority": kube.ca}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "c", "cluster": cluster}],
        "users": [{"name": "u", "user": {"token": kube.token}}],
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
        "current-context": "c",
    }
    (directory / "kubeconfig").write_text(json.dumps(kubeconfig))
    common: dict[str, object] = {
        "kubeconfig": directory / "kubeconfig",
        "leader-elect": "false",
        "secure-port": 0,
        "kube-api-qps": 500,
        "kube-api-burst": 500,
    }
    # The simulated kubelets renew no leases, and say themselves when a node is dead.
    own: dict[str, object] = {
        "controllers": CONTROLLERS,
        "node-monitor-grace-period": "1000h",
        "node-startup-grace-period": "1000h",
    }
    with (
        _running(directory, "kube-controller-manager", common | own),
        _running(directory, "kube-scheduler", common),
    ):
        yield
