"""The released Windows binary, under wine. The CLIs are Linux's, and start it through a wrapper."""

import hashlib
import json
import os
import re
import shutil
import signal
import socket
import ssl
import struct
import subprocess
from pathlib import Path

import grpc
import pytest

from harness.account import eventually
from harness.kinds import CLOUDSPACE, fleet
from harness.plugin import COOKIE, Plugin
from harness.shell import shell
from harness.workspace import private_environment
from sandbox.pki import make_identity

WINE, PROGRAM = os.environ["SPOT_WINE"], os.environ["SPOT_WINDOWS_BINARY"]


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture
def env(tmp_path, account):
    return private_environment(tmp_path) | account.environment


def signs_in(env, account, *command):
    done = subprocess.run(
        [WINE, *(command or [PROGRAM, "kubectl-token"])], env=env, capture_output=True, timeout=60
    )
    if done.returncode:
        print(done.stderr)
        return False
    assert b"\r" not in done.stdout
    return json.loads(done.stdout)["status"]["token"] == account.tokens()["id"][-1]


def test_it_needs_only_the_systems_libraries():
    names = re.findall(r"dll name: (\S+)", shell("objdump", "-p", PROGRAM).lower())
    others = {name for name in names if not name.startswith("api-ms-win-")}
    system = {"kernel32", "ws2_32", "crypt32", "bcrypt", "advapi32", "user32", "dbghelp"}
    assert "kernel32.dll" in others and others <= {f"{name}.dll" for name in system}


def test_it_applies_settles_and_destroys(tf, account):
    tf.configure(**fleet(spotnodepool={"wait_for_nodes": True, "labels": {"a": "b"}}))
    tf.converge().says("7 added")
    assert tf.tracked() == account.names()
    tf.run("destroy")
    assert account.names() == set()


def test_it_listens_on_loopback_for_its_cli_alone(tmp_path):
    with Plugin(tmp_path) as plugin:
        assert plugin.handshake[2] == "tcp" and plugin.handshake[3].startswith("127.0.0.1:")
        assert plugin.call("GetMetadata").resources
        for stranger in (None, make_identity(tmp_path, "stranger")):
            with plugin.connect(stranger) as channel, pytest.raises(grpc.RpcError):
                plugin.raw("GetMetadata", b"", channel)


def test_ctrl_c_ends_a_wait_and_loses_nothing(tf, account):
    account.switch(held="provisioning")
    tf.configure(cloudspace=CLOUDSPACE | {"wait_until_ready": True})
    running = tf.start("apply")
    eventually(lambda: account.requests("GET", "cloudspaces/prod"))
    os.killpg(running.pid, signal.SIGINT)
    tf.finish(running, [0, 1]).says("Stopped waiting")
    assert tf.tracked() == account.names() == {("cloudspaces", "prod")}


def test_it_exits_when_its_parent_dies(env):
    with subprocess.Popen(
        [WINE, "cmd", "/c", on_drive(PROGRAM)],
        env=env | COOKIE,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as parent:
        address = ("127.0.0.1", int(parent.stdout.readline().split("|")[3].partition(":")[2]))

        def is_listening():
            with socket.socket() as probe:
                return probe.connect_ex(address) == 0

        assert is_listening()
        parent.kill()
        eventually(lambda: not is_listening(), seconds=20)


def test_paths_in_any_script(env, account, tmp_path):
    folder = tmp_path / "設定 é"
    (folder / "証明書").mkdir(parents=True)
    (folder / ".spot_config").write_text(f"refreshToken: {env.pop('RXTSPOT_TOKEN')}\r\n")
    shutil.copy(env.pop("SSL_CERT_FILE"), folder / "証明書/ca.pem")
    env["SSL_CERT_DIR"] = f"C:\\none;{on_drive(folder / '証明書')}"
    assert not signs_in(env | {"HOME": str(folder)}, account)
    assert signs_in(env | {"RXTSPOT_TOKEN_FILE": on_drive(folder / ".spot_config")}, account)
    # wine sets USERPROFILE itself, so it is changed from inside.
    command = f"set USERPROFILE=%PROFILE%&& {on_drive(PROGRAM)} kubectl-token"
    assert signs_in(env | {"PROFILE": on_drive(folder)}, account, "cmd", "/c", command)


def test_it_trusts_the_systems_certificate_store(env, account):
    der = ssl.PEM_cert_to_DER_cert(Path(env.pop("SSL_CERT_FILE")).read_text())
    assert not signs_in(env, account)
    name = hashlib.sha1(der).hexdigest().upper()
    key = rf"HKLM\Software\Microsoft\SystemCertificates\Root\Certificates\{name}"
    certificate_property = 32
    blob = struct.pack("<III", certificate_property, 1, len(der)) + der
    shell(WINE, "reg", "add", key, "/v", "Blob", "/t", "REG_BINARY", "/d", blob.hex(), "/f")
    try:
        assert signs_in(env, account)
    finally:
        shell(WINE, "reg", "delete", key, "/f")
