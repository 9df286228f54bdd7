"""Installing with no compiler, from the site, and installing under the old address."""

import functools
import http.server
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile

import pytest
import yaml

from harness.kinds import CLOUDSPACE
from harness.shell import shell
from harness.workspace import ADDRESS, PLATFORM, PLATFORMS, VERSION
from sandbox.pki import make_identity
from sandbox.tools import ROOT

NAME = "terraform-provider-spot"
RELEASE = f"{NAME}_{VERSION}"
EACH_PLATFORM = [f"-platform={each}" for each in PLATFORMS]


@pytest.fixture
def site(signed, tmp_path):
    return shutil.copytree(signed.out / "site", tmp_path / "site")


@pytest.fixture
def host(site, tf, tmp_path):
    """Serves the site as any static host would."""
    identity = make_identity(tmp_path, "site")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = identity.server_context().wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        with open(tf.env["SSL_CERT_FILE"]) as sandboxs:
            (tmp_path / "roots.pem").write_text(sandboxs.read() + identity.ca.read_text())
        tf.env["SSL_CERT_FILE"] = str(tmp_path / "roots.pem")
        # Should a CLI try any host but loopback, it fails here.
        tf.env["HTTPS_PROXY"] = "http://127.0.0.1:0"
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def from_registry(tf, host):
    (tf.home / "cli.tfrc").write_text("")
    tf.require(spot=f"{host}/local/spot")


def from_mirror(tf, host, path="mirror"):
    mirror = f'network_mirror {{ url = "https://{host}/{path}/" }}'
    (tf.home / "cli.tfrc").write_text(f"provider_installation {{\n{mirror}\n}}\n")


def locked_hashes(tf):
    return set(re.findall(r'"(h1:.*)"', (tf.path / ".terraform.lock.hcl").read_text()))


def assert_applies(tf):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.converge().says("1 added")
    assert tf.tracked() == tf.account.names()


@pytest.mark.parametrize("source", [from_registry, from_mirror])
def test_init_installs_and_the_lock_file_has_every_platform(tf, site, host, source):
    source(tf, host)
    output = tf.run("init").text
    assert source is from_mirror or re.search(r"signed, key ID [0-9A-F]{16}", output)
    assert_applies(tf)
    flags = [f"-net-mirror=https://{host}/mirror/"] if source is from_mirror else []
    tf.run("providers", "lock", *flags, *EACH_PLATFORM)
    archives = json.loads((site / f"mirror/{ADDRESS}/{VERSION}.json").read_text())["archives"]
    assert locked_hashes(tf) == {archives[each]["hashes"][0] for each in PLATFORMS}


@pytest.mark.parametrize("source", [from_registry, from_mirror])
def test_a_changed_zip_is_refused(tf, site, host, source):
    with zipfile.ZipFile(site / f"files/{RELEASE}_{PLATFORM}.zip", "a") as archive:
        archive.writestr("extra", "changed")
    source(tf, host)
    tf.fails("init").says("checksum")


def test_changed_checksums_fail_the_signature(tf, site, host):
    with (site / f"files/{RELEASE}_SHA256SUMS").open("a") as sums:
        sums.write(f"{'0' * 64}  extra.zip\n")
    from_registry(tf, host)
    tf.fails("init").says("signature")


def module_that_cannot_be_edited(tf, account, constraint):
    """With the state that rackerlabs/spot left for it."""
    account.add_cloudspace()
    (tf.path / "versions.tf.json").unlink()
    (tf.path / "vendor").mkdir()
    required = {"spot": {"source": "rackerlabs/spot", "version": constraint}}
    arguments = {"cloudspace_name": "prod", "region": CLOUDSPACE["region"]}
    module = {
        "terraform": {"required_providers": required},
        "resource": {"spot_cloudspace": {"x": arguments}},
    }
    tf.write(json.dumps(module), "vendor/main.tf.json")
    tf.write('module "vendor" { source = "./vendor" }')
    registry = "registry.opentofu.org" if tf.cli == "tofu" else "registry.terraform.io"
    tf.write_state({"spot_cloudspace.x": arguments | {"id": "prod"}}, f"{registry}/rackerlabs/spot")
    state = json.loads(tf.state_text())
    state["resources"][0]["module"] = "module.vendor"
    tf.write(json.dumps(state), "terraform.tfstate")


def assert_taken_over(tf, account):
    tf.run("init")
    tf.converge().says("0 added, 0 changed, 0 destroyed")
    assert tf.state("spot_cloudspace.x")["namespace"] == account.namespace
    assert account.writes() == []


def test_the_mirror_offers_the_old_address(tf, account, host):
    module_that_cannot_be_edited(tf, account, "~> 0.1.0")
    from_mirror(tf, host)
    assert_taken_over(tf, account)


def publish(site, version):
    """Adds a release to the site, as scripts/package does. Its binary ends in a mark."""
    with (
        zipfile.ZipFile(site / f"files/{RELEASE}_{PLATFORM}.zip") as present,
        zipfile.ZipFile(site.parent / f"{NAME}_{version}_{PLATFORM}.zip", "w") as later,
    ):
        entry = zipfile.ZipInfo(f"{NAME}_v{version}")
        entry.external_attr = 0o100755 << 16
        later.writestr(entry, present.read(f"{NAME}_v{VERSION}") + b"later")
    command = [sys.executable, "-B", "-m", "publish", "site", version, site.parent]
    return subprocess.run(command, cwd=ROOT / "scripts/lib", capture_output=True, text=True)


def installed(tf):
    """Maps each version that init has installed to the end of its binary."""
    binaries = (tf.path / ".terraform/providers").glob(f"*/*/spot/*/{PLATFORM}/{NAME}_v*")
    return {each.parts[-3]: each.read_bytes()[-5:] for each in binaries}


def forget_installed(tf):
    (tf.path / ".terraform.lock.hcl").unlink()
    shutil.rmtree(tf.path / ".terraform/providers")


def test_a_later_release_changes_no_version_that_is_locked(tf, account, site, host):
    module_that_cannot_be_edited(tf, account, "0.1.4")
    from_mirror(tf, host)
    assert_taken_over(tf, account)
    first = installed(tf)
    assert publish(site, "9.0.0").returncode == 0
    shutil.rmtree(tf.path / ".terraform")
    tf.run("init", "-upgrade")
    assert installed(tf) == first != {"0.1.4": b"later"}

    from_mirror(tf, host, "mirrors/9.0.0")
    forget_installed(tf)
    assert_taken_over(tf, account)
    assert installed(tf) == {"0.1.4": b"later"}


def test_two_releases_on_one_site(tf, site, host):
    from_mirror(tf, host)
    tf.run("init")
    assert publish(site, "9.0.0").returncode == 0
    shutil.rmtree(tf.path / ".terraform")
    tf.run("init")
    assert list(installed(tf)) == [VERSION]
    tf.run("init", "-upgrade")
    assert installed(tf)["9.0.0"] == b"later"
    assert_applies(tf)


def test_a_published_version_keeps_its_bytes(site):
    def contents():
        return {each: each.read_bytes() for each in site.rglob("*") if each.is_file()}

    before = contents()
    refused = publish(site, VERSION)
    assert refused.returncode == 1 and "Raise the version" in refused.stderr
    assert contents() == before


@pytest.mark.parametrize("last", ["v0.3.0", ""], ids=["later", "first"])
def test_the_workflow_starts_from_the_last_releases_site(site, tmp_path, last):
    jobs = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())["jobs"]
    steps = [step.get("run", "") for step in jobs["package"]["steps"]]
    unpack = steps[steps.index("scripts/package") - 1]
    github = f"""gh() {{
        if [ "$2" = list ]; then echo {last}; else tar -czf site.tar.gz -C {site.parent} site; fi
    }}"""
    dist = tmp_path / "work/dist"
    dist.mkdir(parents=True)
    shell("bash", "-ec", f"{github}\n{jobs['earlier-site']['steps'][0]['run']}", cwd=dist)
    shell("bash", "-ec", unpack, cwd=dist.parent)
    assert (dist / f"site/mirror/{ADDRESS}/{VERSION}.json").exists() == bool(last)


def install_as_old(tf, *arguments):
    command = [ROOT / "scripts/install", "--as", "rackerlabs/spot", *arguments]
    shell(*command, env=os.environ | {"HOME": str(tf.home)})


def test_installing_under_the_old_address_again_keeps_what_is_locked(tf, account):
    module_that_cannot_be_edited(tf, account, "0.1.4")
    del tf.env["TF_CLI_CONFIG_FILE"]
    tf.env["HTTPS_PROXY"] = "http://127.0.0.1:0"
    install_as_old(tf)
    for each in tf.home.glob(f".terraform.d/plugins/*/*/spot/0.1.4/*/{NAME}_v*"):
        each.write_bytes(each.read_bytes() + b"older")
    assert_taken_over(tf, account)
    install_as_old(tf)
    assert_taken_over(tf, account)
    assert installed(tf) == {"0.1.4": b"older"}

    install_as_old(tf, "--replace")
    forget_installed(tf)
    assert_taken_over(tf, account)
    assert installed(tf)["0.1.4"] != b"older"


@pytest.mark.parametrize("constraint", ["0.1.4", ">= 0.1.0"])
def test_installing_under_the_old_address_and_undoing_it(tf, account, constraint):
    module_that_cannot_be_edited(tf, account, constraint)
    del tf.env["TF_CLI_CONFIG_FILE"]
    tf.env["HTTPS_PROXY"] = "http://127.0.0.1:0"
    install_as_old(tf)
    assert_taken_over(tf, account)

    install_as_old(tf, "--remove")
    assert list((tf.home / ".terraform.d/plugins").glob("*/*/spot")) == []
    shutil.rmtree(tf.path / ".terraform")
    (tf.path / ".terraform.lock.hcl").unlink()
    # The CLI goes back to the registry, which the proxy keeps it from reaching.
    tf.fails("init").says("rackerlabs/spot", "127.0.0.1:0")
