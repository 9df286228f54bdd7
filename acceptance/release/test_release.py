"""The commands that users and releasers run, from outside the checkout."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from harness.kinds import fleet
from harness.shell import shell
from harness.workspace import ADDRESS, PLATFORM, PLATFORMS, VERSION, Workspace
from sandbox import tools
from sandbox.tools import ROOT

RELEASE = f"terraform-provider-spot_{VERSION}"


def assert_quickstart_works(tf):
    tf.account.be_strict()
    tf.copy_example(ROOT / "examples/quickstart")
    tf.run("init")
    assert f'provider "{ADDRESS}"' in (tf.path / ".terraform.lock.hcl").read_text()
    tf.converge().says("2 added")
    assert tf.tracked() == tf.account.names()


def test_the_release_files_and_their_signature(signed):
    sums, signature = (signed.out / f"{RELEASE}_SHA256SUMS{end}" for end in ("", ".sig"))
    shell("gpg", "--verify", signature, sums, env=signed.env)
    names = [*(f"{RELEASE}_{platform}.zip" for platform in PLATFORMS), f"{RELEASE}_manifest.json"]
    digests = [hashlib.sha256((signed.out / name).read_bytes()).hexdigest() for name in names]
    assert sums.read_text().splitlines() == list(map("{}  {}".format, digests, names))
    assert json.loads((signed.out / names[-1]).read_text())["metadata"] == {
        "protocol_versions": ["6.0"]
    }


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_zip_says_what_is_in_it(signed, platform):
    program = f"terraform-provider-spot_v{VERSION}{'.exe' * ('windows' in platform)}"
    with zipfile.ZipFile(signed.out / f"{RELEASE}_{platform}.zip") as archive:
        assert archive.namelist() == ["LICENSE", "NOTICES", "SBOM.cdx.json", program]
        notices, sbom, binary = map(archive.read, archive.namelist()[1:])
    sbom = json.loads(sbom)
    assert (
        sbom["metadata"]["component"]["hashes"][0]["content"] == hashlib.sha256(binary).hexdigest()
    )
    sections = dict(re.findall(rb"^======== (\S+)\n(.*?)(?=^======== |\Z)", notices, re.M | re.S))
    for library in ("grpc", "abs", "ssl", "curl", "cjson", "protobuf-c", "msgpack", "yaml", "zlib"):
        (component,) = (each for each in sbom["components"] if library in each["name"])
        assert b"opyright" in sections[component["name"].encode()]
        if library == "ssl":
            assert f"OpenSSL {component['version'].partition('-')[0]} ".encode() in binary
    assert (b"LGPL-2.1" in sections) == ("linux" in platform)
    behind = {each["name"] for each in sbom["components"] if "properties" in each}
    assert set(re.findall(rf"warning: {platform}: (\S+) \S+ is behind", signed.output)) == behind


@pytest.mark.parametrize("platform", [each for each in PLATFORMS if "linux" in each])
def test_a_release_takes_only_the_compilers_own_files_from_the_machine(platform):
    loaded = re.findall(r"^LOAD (\S+)", (ROOT / f"build/{platform}/link.map").read_text(), re.M)
    assert {"libc.a", "libstdc++.a", "libssl.a"} <= set(map(os.path.basename, loaded))
    machines = {os.path.basename(path) for path in loaded if path.startswith(("/usr/", "/lib/"))}
    assert machines <= {"crtbeginS.o", "crtendS.o", "libatomic.a", "libgcc.a", "libgcc_eh.a"}


@pytest.mark.full
def test_another_checkout_gives_the_same_bytes(clone, tmp_path):
    shell(clone / "scripts/package", "--out", tmp_path, env=os.environ | {"TZ": "Asia/Tokyo"})
    name = f"{RELEASE}_SHA256SUMS"
    assert (tmp_path / name).read_text() == (ROOT / "build/dist" / name).read_text()


def test_the_zip_in_a_filesystem_mirror(tf):
    (tf.mirror / ADDRESS).mkdir(parents=True)
    shutil.copy(ROOT / f"build/dist/{RELEASE}_{PLATFORM}.zip", tf.mirror / ADDRESS)
    tf.init()
    assert_quickstart_works(tf)


@pytest.mark.full
def test_the_other_architecture_under_qemu(tf, account):
    other, emulator = ("arm64", "aarch64") if PLATFORM == "linux_amd64" else ("amd64", "x86_64")
    shell("unzip", "-q", ROOT / f"build/dist/{RELEASE}_linux_{other}.zip", "-d", tf.home)
    wrapper = tf.home / "emulated"
    wrapper.write_text(
        f'#!/bin/sh\nexec qemu-{emulator} "$HOME/terraform-provider-spot_v{VERSION}"\n'
    )
    wrapper.chmod(0o755)
    tf.add_to_mirror(ADDRESS, VERSION, wrapper)
    tf.configure(**fleet())
    tf.init()
    tf.converge().says("7 added")
    assert tf.tracked() == account.names()


@pytest.mark.full
def test_installing_from_a_fresh_clone(clone, tmp_path, account):
    home = tmp_path / "user"
    shell(clone / "scripts/install", env=os.environ | {"HOME": str(home)})
    shutil.rmtree(clone)
    for cli in ("terraform", "tofu"):
        tf = Workspace(cli, tmp_path / cli, account)
        tf.env["HOME"] = str(home)
        del tf.env["TF_CLI_CONFIG_FILE"]
        assert_quickstart_works(tf)
        tf.run("destroy")


def test_the_demo_leaves_nothing_behind(tmp_path):
    output = shell(
        ROOT / "scripts/demo", env=os.environ | {"TMPDIR": str(tmp_path)}, stdin=subprocess.DEVNULL
    )
    steps = ["2 added, 0 changed", "0 added, 1 changed", "No changes.", "2 destroyed"]
    steps += ["will be rotated", "web: 3 available now. Since it had 3, the fewest was 2."]
    assert [step for step in steps if step not in output] == []
    assert list(tmp_path.iterdir()) == []
    running = subprocess.run(
        ["grep", "-lsaF", "-f-", *Path("/proc").glob("[0-9]*/cmdline")],
        input=str(tmp_path).encode(),
        capture_output=True,
    )
    assert running.stdout == b""


def test_a_command_runs_against_a_fresh_sandbox_and_can_move_a_price(tmp_path):
    shutil.copytree(ROOT / "examples/quickstart", tmp_path / "work")
    env = os.environ | {"HOME": str(tmp_path), "CHECKPOINT_DISABLE": "1", "VERSION": "mine"}
    env |= {"CLI": str(tools.program("terraform")), "SANDBOX": str(ROOT / "scripts/sandbox")}
    shell(ROOT / "scripts/install", env=env)
    script = """
        set -e
        test "$VERSION" = mine
        "$CLI" init && "$CLI" apply -auto-approve
        "$SANDBOX" --price gp.vs1.large-dfw 0.05
        "$CLI" plan -no-color
        exit 7
    """
    command = [ROOT / "scripts/sandbox", "--", "sh", "-c", script]
    done = subprocess.run(
        command, cwd=tmp_path / "work", env=env, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 7, done.stdout + done.stderr
    assert "won 0 of 1 server." in " ".join(done.stdout.split())


def test_the_live_suite_starts_and_asks_for_consent(account):
    command = [ROOT / "scripts/test", "--live"]
    done = subprocess.run(
        command,
        env=os.environ | account.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (done.returncode, account.writes()) == (2, [])
    assert "an hour" in done.stdout
