"""The commands that users and releasers run, from outside the checkout."""

import hashlib
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from harness.kinds import fleet
from harness.shell import shell
from harness.workspace import ADDRESS, PLATFORM, VERSION, Workspace
from sandbox.tools import ROOT

RELEASE = f"terraform-provider-spot_{VERSION}"


def assert_quickstart_works(tf):
    tf.copy_example(ROOT / "examples/quickstart")
    tf.run("init")
    assert f'provider "{ADDRESS}"' in (tf.path / ".terraform.lock.hcl").read_text()
    tf.converge().says("2 added")
    assert tf.tracked() == tf.account.names()


def test_the_release_files_and_their_signature(tmp_path):
    env = os.environ | {"GNUPGHOME": str(tmp_path)}
    out = tmp_path / "out"
    try:
        shell(
            "gpg",
            "--batch",
            "--passphrase=",
            "--quick-generate-key",
            "release test",
            "rsa2048",
            env=env,
        )
        shell(ROOT / "scripts/package", "--key", "release test", "--out", out, env=env)
        shell(
            "gpg",
            "--verify",
            out / f"{RELEASE}_SHA256SUMS.sig",
            out / f"{RELEASE}_SHA256SUMS",
            env=env,
        )
    finally:
        shell("gpgconf", "--kill", "all", env=env)
    names = [f"{RELEASE}_{end}" for end in ("linux_amd64.zip", "linux_arm64.zip", "manifest.json")]
    sums = [f"{hashlib.sha256((out / name).read_bytes()).hexdigest()}  {name}" for name in names]
    assert (out / f"{RELEASE}_SHA256SUMS").read_text().splitlines() == sums
    assert json.loads((out / names[2]).read_text())["metadata"] == {"protocol_versions": ["6.0"]}
    with zipfile.ZipFile(out / names[0]) as archive:
        assert sorted(archive.namelist()) == [
            "LICENSE",
            "NOTICES",
            f"terraform-provider-spot_v{VERSION}",
        ]
        notices = archive.read("NOTICES").decode()
    libraries = [
        "glibc",
        "grpc",
        "abseil",
        "openssl",
        "curl",
        "cjson",
        "protobuf-c",
        "msgpack",
        "libyaml",
        "LGPL-2.1",
    ]
    assert [each for each in libraries if f"======== {each}" not in notices] == []


def test_the_zip_in_a_filesystem_mirror(tf):
    (tf.mirror / ADDRESS).mkdir(parents=True)
    shutil.copy(ROOT / f"dist/{RELEASE}_{PLATFORM}.zip", tf.mirror / ADDRESS)
    tf.init()
    assert_quickstart_works(tf)


def test_the_other_architecture_under_qemu(tf, account):
    other, emulator = ("arm64", "aarch64") if PLATFORM == "linux_amd64" else ("amd64", "x86_64")
    shell("unzip", "-q", ROOT / f"dist/{RELEASE}_linux_{other}.zip", "-d", tf.home)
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


def test_installing_from_a_fresh_clone(tmp_path, account):
    home = tmp_path / "user"
    # A clone of the tree as it would be committed, so that uncommitted work is tested too.
    origin = tmp_path / "origin.git"
    git = [
        "git",
        f"--git-dir={origin}",
        f"--work-tree={ROOT}",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test",
    ]
    shell("git", "init", "--bare", origin)
    shell(*git, "add", "--all")
    shell(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=test")
    shell("git", "clone", "--quiet", origin, tmp_path / "clone")
    shell(tmp_path / "clone/scripts/install", env=os.environ | {"HOME": str(home)})
    shutil.rmtree(tmp_path / "clone")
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
    assert [step for step in steps if step not in output] == []
    assert list(tmp_path.iterdir()) == []
    running = subprocess.run(
        ["grep", "-lsaF", "-f-", *Path("/proc").glob("[0-9]*/cmdline")],
        input=str(tmp_path).encode(),
        capture_output=True,
    )
    assert running.stdout == b""
