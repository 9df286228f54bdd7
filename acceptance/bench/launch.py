"""Starts a provider as Terraform does, and times its handshake and its first schema."""

import base64
import contextlib
import socket
import ssl
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import h2.connection
import h2.events

from harness.plugin import COOKIE
from sandbox.pki import Identity

SCHEMA_CALLS = {"5": "/tfplugin5.Provider/GetSchema", "6": "/tfplugin6.Provider/GetProviderSchema"}


class Launch(NamedTuple):
    handshake_ms: float
    schema_ms: float
    peak_mib: float


def _call(tls: ssl.SSLSocket, http: h2.connection.H2Connection, path: str) -> int:
    """Sends an empty request, and returns the size of the reply."""
    stream, size = http.get_next_available_stream_id(), 0
    headers = {":method": "POST", ":scheme": "https", ":path": path, ":authority": "localhost"}
    http.send_headers(
        stream, [*headers.items(), ("content-type", "application/grpc"), ("te", "trailers")]
    )
    http.send_data(stream, bytes(5), end_stream=True)
    http.increment_flow_control_window(1 << 26, stream)
    while True:
        tls.sendall(http.data_to_send())
        data = tls.recv(1 << 20)
        if not data:
            return size
        for event in http.receive_data(data):
            if isinstance(event, h2.events.DataReceived):
                size += len(event.data)
            elif isinstance(event, h2.events.StreamEnded):
                return size


def launch(program: Path, identity: Identity) -> Launch:
    env = COOKIE | {
        "PLUGIN_PROTOCOL_VERSIONS": "6,5",
        "PLUGIN_CLIENT_CERT": identity.ca.read_text(),
    }
    # The client's own set-up stays outside the timing.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_cert_chain(identity.certificate, identity.key)
    context.set_alpn_protocols(["h2"])
    http = h2.connection.H2Connection()
    http.initiate_connection()
    http.increment_flow_control_window(1 << 26)

    began = time.perf_counter()
    with subprocess.Popen(
        [program], env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        _, protocol, _, path, _, certificate = (
            process.stdout.readline().decode().strip().split("|")[:6]
        )
        handshake = time.perf_counter()
        context.load_verify_locations(cadata=base64.b64decode(certificate + "=="))
        with context.wrap_socket(socket.socket(socket.AF_UNIX), server_hostname="localhost") as tls:
            tls.connect(path)
            assert _call(tls, http, SCHEMA_CALLS[protocol]) > 1000
            schema = time.perf_counter()
            status = Path(f"/proc/{process.pid}/status").read_text()
            with contextlib.suppress(OSError):  # Go's hang up without an answer.
                _call(tls, http, "/plugin.GRPCController/Shutdown")
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    return Launch((handshake - began) * 1000, (schema - began) * 1000, peak)
