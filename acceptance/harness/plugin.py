"""Speaks the plugin protocol to the binary, for what no CLI would send."""

import base64
import functools
import json
import ssl
import subprocess
import tempfile
from pathlib import Path

import grpc
import msgpack
from google.protobuf import descriptor_pb2, message_factory
from grpc_tools import protoc

from sandbox.pki import make_identity
from sandbox.tools import ROOT

from .workspace import binary, private_environment, sanitizer_reports

COOKIE = {
    "TF_PLUGIN_MAGIC_COOKIE": "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"
}
UNKNOWN = msgpack.ExtType(0, b"\0")

METHODS = {
    "GetMetadata": ("Empty", "MetadataReply"),
    "GetProviderSchema": ("Empty", "SchemaReply"),
    "GetFunctions": ("Empty", "FunctionsReply"),
    "ConfigureProvider": ("ConfigureRequest", "DiagnosticsReply"),
    "ValidateResourceConfig": ("ValidateResourceRequest", "DiagnosticsReply"),
    "UpgradeResourceState": ("UpgradeRequest", "StateReply"),
    "UpgradeResourceIdentity": ("UpgradeRequest", "UpgradeIdentityReply"),
    "MoveResourceState": ("MoveRequest", "MoveReply"),
    "ReadResource": ("ReadRequest", "ReadReply"),
    "PlanResourceChange": ("PlanRequest", "PlanReply"),
    "ApplyResourceChange": ("ApplyRequest", "ApplyReply"),
    "ImportResourceState": ("ImportRequest", "ImportReply"),
    "ReadDataSource": ("TypedConfig", "StateReply"),
    "CallFunction": ("CallRequest", "CallReply"),
    "StopProvider": ("Empty", "Empty"),
}


@functools.cache
def message_classes():
    with tempfile.NamedTemporaryFile() as output:
        assert not protoc.main(
            ["protoc", f"-I{ROOT}/tfplugin6/proto", f"-o{output.name}", "wire.proto"]
        )
        files = descriptor_pb2.FileDescriptorSet.FromString(output.read()).file
    return message_factory.GetMessages(files)


def pack(value):
    return {"msgpack": msgpack.packb(value)}


def unpack(value):
    return msgpack.unpackb(value.msgpack)


def said(reply):
    return " ".join(f"{each.summary}: {each.detail}" for each in reply.diagnostics)


class Plugin:
    """A running provider. `prefix` wraps its command, as prlimit does."""

    def __init__(self, directory, environment=None, prefix=(), program=None):
        self.directory = Path(tempfile.mkdtemp(dir=directory))
        self.identity = make_identity(self.directory, "cli")
        env = private_environment(self.directory) | COOKIE | (environment or {})
        env["PLUGIN_CLIENT_CERT"] = self.identity.ca.read_text()
        self.log = self.directory / "stderr"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*prefix, program or binary()],
                env=env,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.handshake = self.process.stdout.readline().strip().split("|")
        self.channel = self.connect(self.identity)

    def connect(self, identity):
        theirs = ssl.DER_cert_to_PEM_cert(base64.b64decode(self.handshake[5] + "==")).encode()
        ours = (identity.key.read_bytes(), identity.certificate.read_bytes()) if identity else ()
        options = [
            ("grpc.ssl_target_name_override", "localhost"),
            ("grpc.enable_http_proxy", 0),
            ("grpc.max_receive_message_length", -1),
        ]
        network, address = self.handshake[2:4]
        return grpc.secure_channel(
            f"unix:{address}" if network == "unix" else address,
            grpc.ssl_channel_credentials(theirs, *ours),
            options,
        )

    def raw(self, method, request, channel=None):
        return (channel or self.channel).unary_unary(f"/tfplugin6.Provider/{method}")(
            request, timeout=120
        )

    def parse(self, method, reply):
        return message_classes()[f"wire.{METHODS[method][1]}"].FromString(reply)

    def call(self, method, **fields):
        request = message_classes()[f"wire.{METHODS[method][0]}"](**fields)
        return self.parse(method, self.raw(method, request.SerializeToString()))

    def configure(self, **settings):
        return said(self.call("ConfigureProvider", config=pack(settings)))

    def read_data(self, name, /, **config):
        reply = self.call("ReadDataSource", type_name=name, config=pack(config))
        return (unpack(reply.state) if reply.state.msgpack else None), said(reply)

    def create(self, name, /, **config):
        """Plans and applies, as the CLI does in an apply. Returns what the provider said."""
        change = {"type_name": name, "config": pack(config)}
        plan = self.call("PlanResourceChange", proposed=pack(config), **change)
        planned = {"msgpack": plan.planned.msgpack}
        reply = self.call("ApplyResourceChange", planned=planned, **change)
        return said(reply)

    def destroy(self, name, state):
        stored = {"json": json.dumps(state).encode()}
        opened = self.call("UpgradeResourceState", type_name=name, stored=stored).state
        prior = {"msgpack": opened.msgpack}
        return said(self.call("ApplyResourceChange", type_name=name, prior=prior))

    def memory(self, figure="VmRSS"):
        """In KiB."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{figure}:"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            if self.process.poll() is None:
                self.channel.unary_unary("/plugin.GRPCController/Shutdown")(b"", timeout=30)
            self.channel.close()
            self.process.communicate(timeout=30)
        finally:
            self.process.kill()
        assert not sanitizer_reports(self.directory), sanitizer_reports(self.directory)
