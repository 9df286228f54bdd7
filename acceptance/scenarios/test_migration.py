"""From rackerlabs/spot: its schema, and the state of each release."""

import json
import re
import shutil

import pytest

from harness.account import MEDIUM, Account
from harness.shell import shell
from harness.workspace import ADDRESS, binary
from sandbox import tools
from sandbox.tools import ROOT

FIXTURES = ROOT / "acceptance/fixtures"
RELEASES = sorted(each.stem for each in (FIXTURES / "state").glob("*.json"))


def flattened(prefix, attributes):
    for name, attribute in attributes.items():
        nested, plain = attribute.get("nested_type"), attribute.get("type")
        shape = (
            f"nested-{nested['nesting_mode']}"
            if nested
            else plain
            if isinstance(plain, str)
            else "-of-".join(plain)
        )
        yield (
            f"{prefix}.{name}",
            (
                shape,
                {
                    mode
                    for mode in ("required", "optional", "computed", "sensitive")
                    if attribute.get(mode)
                },
            ),
        )
        if nested:
            yield from flattened(f"{prefix}.{name}", nested["attributes"])


@pytest.mark.core
def test_the_schema_contains_that_of_0_1_4(tf):
    tf.init()
    schema = json.loads(tf.run("providers", "schema", "-json").stdout)["provider_schemas"][ADDRESS]
    blocks = {"provider": schema["provider"]} | schema["resource_schemas"]
    blocks |= {f"data.{name}": each for name, each in schema["data_source_schemas"].items()}
    ours = dict(
        row for name, each in blocks.items() for row in flattened(name, each["block"]["attributes"])
    )

    rows = [
        line.split()
        for line in (FIXTURES / "rackerlabs-spot-0.1.4.txt").read_text().splitlines()[1:]
    ]
    theirs = {path: (shape, {*mode.split("+"), *rest}) for path, shape, mode, *rest in rows}
    differences = {
        path: (ours[path][0], ours[path][1] ^ flags)
        for path, (shape, flags) in theirs.items()
        if ours[path] != (shape, flags)
    }
    expected = {
        f"data.spot_{path}": ("string", {"sensitive"})
        for path in ("kubeconfig.raw", "cloudspace.token", "cloudspace.kubeconfig")
    }
    expected |= {
        f"data.spot_{kind}.cloudspace_name": ("string", {"optional"})
        for kind in ("spotnodepool", "ondemandnodepool")
    }
    # There these could be set and were never filled. Here they can still be set.
    expected["data.spot_cloudspace.preemption_webhook"] = ("string", {"computed"})
    for pool in ("spotnodepool", "ondemandnodepool"):
        for name, shape in (
            ("labels", "map-of-string"),
            ("annotations", "map-of-string"),
            ("taints", "nested-list"),
        ):
            expected[f"data.spot_{pool}.{name}"] = (shape, {"computed"})
    assert differences == expected
    added_and_required = [
        p for p, (_, flags) in ours.items() if "required" in flags and p not in theirs
    ]
    assert [
        p
        for p in added_and_required
        if any(q.startswith(p.rpartition(".")[0] + ".") for q in theirs)
    ] == []


ARGUMENTS = {
    "cloudspace_name",
    "region",
    "preemption_webhook",
    "wait_until_ready",
    "timeouts",
    "server_class",
    "bid_price",
    "desired_server_count",
    "autoscaling",
    "labels",
    "taints",
}


class OldProject:
    """A release's state, the configuration behind it, and its objects, none at our defaults."""

    def __init__(self, tf, release):
        account = tf.account
        text = (FIXTURES / f"state/{release}.json").read_text()
        self.state = json.loads(text.replace("NAMESPACE", account.namespace))
        self.config = {}
        for address, attributes in self.state.items():
            kind, name = address.removeprefix("spot_").split(".")
            arguments = {k: v for k, v in attributes.items() if k in ARGUMENTS and v is not None}
            if "autoscaling" in arguments:
                del arguments["desired_server_count"]
            self.config[f"{kind}__{name}"] = arguments
            self._add_object(account, f"{kind}s", attributes)
        self.source = (
            f"registry.{'opentofu.org' if 'tofu' in tf.cli else 'terraform.io'}/rackerlabs/spot"
        )
        tf.write_state(self.state, self.source)
        tf.configure(**self.config)

    @staticmethod
    def _add_object(account, plural, state):
        if plural == "cloudspaces":
            generation = state.get("deployment_type", "gen1")
            account.add_cloudspace(
                webhook=state["preemption_webhook"],
                cni="cilium",
                kubernetesVersion="1.30.10",
                deploymentType=generation,
            )
            return
        spec = {
            "cloudSpace": "prod",
            "serverClass": MEDIUM,
            "desired": state["desired_server_count"],
        }
        if "bid_price" in state:
            spec["bidPrice"] = "0.012"
        if state.get("autoscaling"):
            spec |= {"desired": 4, "autoscaling": {"enabled": True, "minNodes": 1, "maxNodes": 5}}
        if state.get("labels"):
            spec |= {
                "customLabels": state["labels"],
                "customTaints": [{"key": "gpu", "effect": "NoSchedule"}],
            }
        account.add(plural, spec, state.get("name") or state["id"].rpartition("/")[2])


def replace_provider(tf, project):
    tf.run("state", "replace-provider", "-auto-approve", project.source, ADDRESS)


def assert_taken_over(tf, account):
    tf.apply().says("0 added, 0 changed, 0 destroyed")
    assert account.writes() == []
    assert tf.tracked() == account.names()
    tf.assert_empty_plan()


@pytest.mark.parametrize("release", RELEASES)
def test_replace_provider_plans_nothing(tf, account, release):
    replace_provider(tf, OldProject(tf, release))
    tf.assert_empty_plan("-refresh=false")
    assert_taken_over(tf, account)
    cloudspace = tf.state("spot_cloudspace.x")
    assert (cloudspace["id"], cloudspace["name"], cloudspace["namespace"]) == (
        "prod",
        "prod",
        account.namespace,
    )
    assert (cloudspace["cni"], cloudspace["kubernetes_version"]) == ("cilium", "1.30.10")
    assert cloudspace["deployment_type"] == account.only("cloudspaces")["spec"]["deploymentType"]


@pytest.mark.parametrize("written_by", ["registry.terraform.io", "registry.opentofu.org"])
@pytest.mark.slow
def test_the_guide_to_the_letter_from_a_fresh_clone(tf, account, written_by):
    """A clone has a lock file and a backend, and no .terraform."""
    project = OldProject(tf, "0.1.4")
    old = f"{written_by}/rackerlabs/spot"
    tf.write_state(project.state, old)
    stored = (tf.path / "terraform.tfstate").rename(tf.home / "remote.tfstate")
    tf.write(f'terraform {{\n backend "local" {{ path = "{stored}" }}\n}}', "backend.tf")
    for source in {old, project.source}:
        tf.add_to_mirror(source, "0.1.4", binary())
    tf.require(spot="rackerlabs/spot")
    tf.init()
    shutil.rmtree(tf.path / ".terraform")
    assert "rackerlabs/spot" in (tf.path / ".terraform.lock.hcl").read_text()

    tf.require(spot=ADDRESS)
    guide = (ROOT / "docs/guides/migrating.md").read_text()
    commands = re.search(r"```sh\n(.*?)```", guide, re.S)[1].replace("terraform ", '"$CLI" ')
    env = tf.env | {"CLI": tools.program(tf.cli), "TF_CLI_ARGS": "-no-color"}
    output = shell("bash", "-ec", commands, cwd=tf.path, env=env, input="yes\nyes\n")
    assert "No changes." in output
    assert "rackerlabs" not in stored.read_text() + (tf.path / ".terraform.lock.hcl").read_text()
    assert account.writes() == []


@pytest.mark.clis("terraform-oldest", "tofu-oldest")
def test_replace_provider_on_the_oldest_clis(tf, account):
    replace_provider(tf, OldProject(tf, "0.1.4"))
    assert_taken_over(tf, account)


@pytest.mark.parametrize("release", RELEASES)
def test_moved_blocks_plan_nothing(tf, account, release):
    project = OldProject(tf, release)
    tf.configure(**{f"{key}_new": arguments for key, arguments in project.config.items()})
    tf.write(
        "".join(
            f"moved {{\n from = {address}\n to = {address}_new\n}}\n" for address in project.state
        )
    )
    # The CLI starts the old provider for its schema alone, so ours can stand in for it.
    tf.add_to_mirror(project.source, "0.1.4", binary())
    tf.init()
    assert_taken_over(tf, account)


def test_without_a_refresh_the_plan_reads_what_old_state_lacks(tf, account):
    project = OldProject(tf, "0.0.11")
    replace_provider(tf, project)
    pool = project.state["spot_spotnodepool.x"]["id"]
    account.change("spotnodepools", pool, spec={"customLabels": {"team": "web"}})
    project.config["spotnodepool__x"]["labels"] = {"team": "web"}
    cloudspace = project.config["cloudspace__x"]

    tf.configure(**project.config | {"cloudspace__x": cloudspace | {"cni": "calico"}})
    assert tf.actions("-refresh=false")["spot_cloudspace.x"] == ["delete", "create"]
    cloudspace |= {
        "cni": "cilium",
        "kubernetes_version": "1.30.10",
        "deployment_type": "gen1",
        "gpu_enabled": False,
    }
    tf.configure(**project.config)
    assert tf.actions("-refresh=false") == {
        "spot_cloudspace.x": ["update"],
        "spot_spotnodepool.x": ["update"],
    }
    tf.converge("saved")
    assert account.writes() == []


@pytest.mark.slow
def test_a_plan_that_cannot_read_the_live_value_does_not_guess(tf, account):
    project = OldProject(tf, "0.1.3")
    replace_provider(tf, project)
    project.config["cloudspace__x"]["cni"] = "calico"
    tf.configure(**project.config)
    account.inject({"kind": "reply", "match": "cloudspaces", "status": 403})
    assert "must be replaced" not in tf.fails("plan", "-refresh=false").says("Cannot read").text


def test_old_state_with_the_wrong_token(tf):
    replace_provider(tf, OldProject(tf, "0.1.4"))
    right = dict(tf.env)
    tf.env |= Account().environment
    tf.run("plan").says("its organisation is not recorded", "do not apply")
    tf.write_state(
        json.loads((FIXTURES / "state/0.0.5.json").read_text().replace("NAMESPACE", "org-old"))
    )
    tf.env = right
    tf.fails("plan").says("belongs to org-old")
