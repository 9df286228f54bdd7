import os
import subprocess
from types import SimpleNamespace

import pytest

from harness.shell import shell
from sandbox.tools import ROOT


@pytest.fixture(scope="session")
def signed(tmp_path_factory):
    """A release that is signed with a new key."""
    folder = tmp_path_factory.mktemp("signed")
    env, out = os.environ | {"GNUPGHOME": str(folder)}, folder / "out"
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
        command = [ROOT / "scripts/package", "--key", "release test", "--out", out]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stderr
        yield SimpleNamespace(out=out, env=env, output=done.stderr)
    finally:
        shell("gpgconf", "--kill", "all", env=env)


@pytest.fixture
def clone(tmp_path):
    """Of the tree as it would be committed, so that uncommitted work is tested too."""
    origin = tmp_path / "origin.git"
    git = ["git", f"--git-dir={origin}", f"--work-tree={ROOT}"]
    git += ["-c", "user.name=test", "-c", "user.email=test"]
    shell("git", "init", "--bare", origin)
    shell(*git, "add", "--all")
    shell(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=test")
    shell("git", "clone", "--quiet", origin, tmp_path / "clone")
    return tmp_path / "clone"
