"""The binary that we ship needs nothing of the machine that runs it."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness.kinds import fleet
from harness.workspace import binary

pytestmark = pytest.mark.shipped


def test_it_is_static_hardened_and_stripped():
    facts = subprocess.check_output(
        ["readelf", "-W", "-h", "-l", "-d", "-S", binary()], text=True, env={"PATH": "/usr/bin"}
    )
    assert [
        word for word in ("INTERP", "NEEDED", ".symtab", ".debug_", " RWE ") if word in facts
    ] == []
    assert [
        word
        for word in ("Position-Independent", "GNU_RELRO", "BIND_NOW", "GNU_STACK")
        if word not in facts
    ] == []


def test_it_applies_by_host_name_over_tls_in_a_root_with_no_libc(tf, account):
    # A short path, since the socket is reached through it.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        root = Path(name)
        for directory in ("tmp", "etc/pki/tls/certs"):
            (root / directory).mkdir(parents=True)
        shutil.copy(binary(), root / "provider")
        shutil.copy(account.info["ca"], root / "etc/pki/tls/certs/ca-bundle.crt")
        (root / "etc/hosts").write_text("127.0.0.1 spot.test\n")
        (root / "etc/nsswitch.conf").write_text("hosts: missing_module [UNAVAIL=return] files\n")
        env = {
            k: v.replace("127.0.0.1", "spot.test")
            for k, v in account.environment.items()
            if k != "SSL_CERT_FILE"
        }
        confine = [
            "/usr/bin/unshare",
            *(["--map-root-user"] if os.geteuid() else []),
            f"--root={root}",
        ]
        with subprocess.Popen(
            [*confine, "/provider", "-debug"], env=env, stdout=subprocess.PIPE, text=True
        ) as provider:
            try:
                variable, _, value = provider.stdout.readline().strip().partition("=")
                tf.env[variable] = value.strip("'").replace('"/tmp/', f'"{root}/tmp/')
                del tf.env["RXTSPOT_TOKEN"]
                tf.configure(**fleet())
                tf.converge()
            finally:
                provider.send_signal(signal.SIGINT)
    assert tf.tracked() == account.names() != set()
