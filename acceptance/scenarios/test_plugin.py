"""The plugin process and its transport."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import grpc
import pytest

from harness.account import eventually
from harness.kinds import CLOUDSPACE
from harness.plugin import COOKIE, UNKNOWN, Plugin, pack, said, unpack
from harness.workspace import VERSION, binary, private_environment, sanitizer_reports
from sandbox.pki import make_identity


def run(tmp_path, *arguments, **environment):
    env = private_environment(tmp_path) | environment
    done = subprocess.run(
        [binary(), *arguments], env=env, capture_output=True, text=True, timeout=60
    )
    assert not sanitizer_reports(tmp_path)
    return done.returncode, done.stdout + done.stderr


def test_only_the_launching_client_can_call(plugin, tmp_path):
    assert plugin.handshake[:3] == ["1", "6", "unix"]
    for identity in (None, make_identity(tmp_path, "cli")):
        with plugin.connect(identity) as channel, pytest.raises(grpc.RpcError) as refused:
            plugin.raw("GetMetadata", b"", channel)
        assert refused.value.code() == grpc.StatusCode.UNAVAILABLE
    with (
        grpc.insecure_channel(f"unix:{plugin.handshake[3]}") as channel,
        pytest.raises(grpc.RpcError),
    ):
        plugin.raw("GetMetadata", b"", channel)
    metadata = plugin.call("GetMetadata")
    assert "spot_cloudspace" in [each.name for each in metadata.resources]
    assert [each.name for each in metadata.ephemeral_resources] == ["spot_kubeconfig"]
    assert [each.name for each in plugin.call("GetFunctions").functions] == ["round_bid"]


def test_the_command_line(tmp_path):
    assert run(tmp_path, "-version") == (0, f"terraform-provider-spot {VERSION}\n")
    for arguments, environment, code, phrase in [
        ([], {}, 1, "is a provider plugin"),
        (["--help"], {}, 0, "kubectl-token"),
        (["-bogus"], {}, 2, "Usage"),
        ([], COOKIE | {"PLUGIN_CLIENT_CERT": "not PEM"}, 1, "PLUGIN_CLIENT_CERT"),
    ]:
        status, output = run(tmp_path, *arguments, **environment)
        assert (status, phrase in output) == (code, True), output


@pytest.mark.parametrize("name", ["x" * 120, "a%41|b", "missing/dir"])
def test_an_awkward_tmpdir_is_passed_over_and_shutdown_removes_the_socket(tmp_path, name):
    if "/" not in name:
        (tmp_path / name).mkdir()
    with Plugin(tmp_path, {"TMPDIR": str(tmp_path / name)}) as plugin:
        socket = Path(plugin.handshake[3])
        assert socket.is_socket()
        assert (socket.parent.parent, socket.parent.stat().st_mode & 0o777) == (Path("/tmp"), 0o700)
    assert (plugin.process.returncode, socket.parent.exists()) == (0, False)


def test_a_strict_openssl_configuration_does_not_break_the_handshake(tmp_path):
    config = tmp_path / "openssl.cnf"
    config.write_text("openssl_conf=a\n[a]\nalg_section=b\n[b]\ndefault_properties=fips=yes\n")
    with Plugin(tmp_path, {"OPENSSL_CONF": str(config)}) as plugin:
        assert said(plugin.call("GetProviderSchema")) == ""


def test_every_failure_is_a_diagnostic(plugin):
    cloudspace = {"type_name": "spot_cloudspace"}
    moved = {
        "source_provider": "registry.terraform.io/hashicorp/null",
        "source_type_name": "null_resource",
    }
    for method, fields, phrase in [
        ("ReadResource", {"type_name": "spot_nothing"}, 'no type named "spot_nothing"'),
        ("ReadDataSource", {"type_name": "spot_nothing"}, "no type named"),
        ("ReadResource", cloudspace | {"state": {"msgpack": b"\xc1"}}, "not valid msgpack"),
        (
            "PlanResourceChange",
            cloudspace | {"config": pack({"region": 1})},
            "region is a number, not a string",
        ),
        ("ApplyResourceChange", cloudspace | {"planned": {"json": b"{"}}, "not valid JSON"),
        ("ApplyResourceChange", cloudspace | {"prior": pack({"id": ""})}, '"" is not a valid name'),
        (
            "UpgradeResourceState",
            cloudspace | {"version": 9, "stored": {"json": b"{}"}},
            "newer provider",
        ),
        ("UpgradeResourceState", cloudspace, "predates Terraform 0.12"),
        (
            "UpgradeResourceState",
            cloudspace | {"stored": {"json": b"{}"}},
            "neither an id nor a name",
        ),
        ("MoveResourceState", cloudspace | moved, "cannot become a spot_cloudspace"),
        ("ImportResourceState", cloudspace | {"id": b"prod\0x"}, "NUL"),
    ]:
        assert phrase in said(plugin.call(method, **fields))
    assert "not valid protobuf" in said(
        plugin.parse("ReadResource", plugin.raw("ReadResource", b"\xff"))
    )
    assert "no function named" in plugin.call("CallFunction", name="nothing").error.text
    assert (
        "step needs a value"
        in plugin.call("CallFunction", name="round_bid", arguments=[pack(1)]).error.text
    )
    with pytest.raises(grpc.RpcError) as refused:
        plugin.raw("LockState", b"")
    assert refused.value.code() == grpc.StatusCode.UNIMPLEMENTED


def test_an_empty_name_sends_no_delete(plugin, account):
    account.add_cloudspace()
    for name in ("", None, "a/../b"):
        reply = plugin.call(
            "ApplyResourceChange", type_name="spot_spotnodepool", prior=pack({"id": name})
        )
        assert "not a valid name" in said(reply)
        assert unpack(reply.state)["id"] == name
    assert [each["host"] for each in account.requests()] == ["auth"]


def test_a_diagnostic_points_into_nested_values(plugin):
    config = {
        "cloudspace_name": UNKNOWN,
        "server_class": "a",
        "bid_price": UNKNOWN,
        "labels": {"k": "a\0b"},
    }
    config["taints"] = [UNKNOWN, {"key": UNKNOWN, "effect": "Never"}]
    reply = plugin.call(
        "ValidateResourceConfig", type_name="spot_spotnodepool", config=pack(config)
    )
    paths = [
        [getattr(step, step.WhichOneof("selector")) for step in each.path.steps]
        for each in reply.diagnostics
    ]
    assert paths == [["labels", "k"], ["taints", 1, "effect"]]


def test_a_stored_identity_opens(plugin):
    identity = {"name": "prod", "namespace": "org-a"}
    reply = plugin.call(
        "UpgradeResourceIdentity",
        type_name="spot_vmpool",
        stored={"json": json.dumps(identity).encode()},
    )
    assert unpack(reply.identity.data) == identity


@pytest.mark.parametrize(
    ("variables", "levels"),
    [
        ({}, set()),
        ({"TF_LOG": "warn"}, set()),
        ({"TF_LOG": "warn", "TFPLUGIN6_CLOCK_RATE": "2"}, {"warn"}),
        ({"TF_LOG": "DEBUG"}, {"debug"}),
        ({"TF_LOG": "off", "TF_LOG_PROVIDER": "trace"}, {"trace", "debug"}),
    ],
)
def test_logs_are_json_at_the_level_asked(tmp_path, account, variables, levels):
    with Plugin(tmp_path, account.environment | variables) as plugin:
        plugin.configure()
        plugin.read_data("spot_regions")
    entries = [json.loads(line) for line in plugin.log.read_text().splitlines()]
    assert {entry["@level"] for entry in entries} == levels
    assert all(
        re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6}Z", entry["@timestamp"]) for entry in entries
    )


def test_debug_mode_serves_one_client_after_another(tf, account):
    with subprocess.Popen(
        [binary(), "-debug"], env=tf.env, stdout=subprocess.PIPE, text=True
    ) as provider:
        try:
            name, _, value = provider.stdout.readline().strip().partition("=")
            # Only the attached process has the token.
            del tf.env["RXTSPOT_TOKEN"]
            tf.env[name] = value.strip("'")
            tf.configure(cloudspace=CLOUDSPACE)
            tf.converge()
            tf.run("destroy").says("1 destroyed")
        finally:
            provider.send_signal(signal.SIGINT)
    assert (provider.returncode, account.names(), sanitizer_reports(tf.home)) == (0, set(), "")


@pytest.mark.shipped
def test_a_crash_says_so_and_shows_no_token(plugin, account):
    plugin.read_data("spot_regions")
    assert re.search(
        r"Max core file size +0 +0", Path(f"/proc/{plugin.process.pid}/limits").read_text()
    )
    os.kill(plugin.process.pid, signal.SIGSEGV)
    eventually(lambda: plugin.process.poll())
    first, _, loaded, *frames = plugin.log.read_text().splitlines()
    assert first == "panic: the provider crashed; please report this" and "loaded at 0x" in loaded
    assert len(frames) > 3 and all(re.fullmatch(r"\S*\[0x[0-9a-f]+\]", each) for each in frames)
    Path(plugin.handshake[3]).unlink()
    Path(plugin.handshake[3]).parent.rmdir()
