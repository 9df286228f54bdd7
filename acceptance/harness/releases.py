"""What a release leaves behind: its schema, and real state of every kind."""

import json
import sys
import tempfile
from pathlib import Path

from sandbox.crds import KINDS
from sandbox.tools import ROOT

from .account import LARGE, Account, running_sandbox
from .kinds import FLEET, IN_CLOUDSPACE, NODE_POOLS, fleet
from .rollouts import ROLLING
from .workspace import ADDRESS, VERSION, Workspace

RELEASES = ROOT / "acceptance/fixtures/releases"
MODES = ("required", "optional", "computed", "sensitive", "write_only", "required_for_import")

METADATA = {
    "labels": {"team": "web"},
    "annotations": {"example.com/note": ""},
    "taints": [{"key": "gpu", "effect": "NoSchedule"}],
}
WAIT = {"wait_until_ready": True, "timeouts": {"create": "1h"}}
WEBHOOK = {"preemption_webhook": "https://a.example/"}


def _attributes(prefix, attributes):
    for name, attribute in attributes.items():
        nested = attribute.get("nested_type")
        shape = nested["nesting_mode"] if nested else json.dumps(attribute["type"])
        yield f"{prefix}.{name}", [shape, *(mode for mode in MODES if attribute.get(mode))]
        if nested:
            yield from _attributes(f"{prefix}.{name}", nested["attributes"])


def flat_schema(tf):
    """Maps every type, attribute and function to its shape and modes."""
    schema = json.loads(tf.run("providers", "schema", "-json").stdout)["provider_schemas"][ADDRESS]
    functions = schema.pop("functions")
    found = {
        f"function.{name}": [*(each["type"] for each in f["parameters"]), f["return_type"]]
        for name, f in functions.items()
    }
    schema["provider"] = {"spot": schema["provider"]}
    for group, types in schema.items():
        for name, each in types.items():
            prefix = f"{group.removesuffix('_schemas')}.{name}"
            found[prefix] = []
            found.update(_attributes(prefix, each.get("block", each).get("attributes", {})))
    return found


def _configuration():
    """Each kind once with its defaults, and once with every argument that it has."""
    full = {kind: FLEET[kind] | METADATA for kind in NODE_POOLS}
    full["cloudspace"] = FLEET["cloudspace"] | WAIT | WEBHOOK
    full["cloudspace"] |= {"name": "full", "cni": "cilium", "hacontrol_plane": True}
    full["cloudspace"] |= {"gpu_enabled": True, "deletion_protection": True}
    full["spotnodepool"] |= WAIT | {"bid_price": "${0.007 * 3}"}
    full["spotnodepool"]["autoscaling"] = {"min_nodes": 1, "max_nodes": 5}
    full["ondemandnodepool"] |= WAIT
    full["autopilotnodepool"] |= {"vcpus_per_node": {"min": 2}, "memory_per_vcpu": "4"}
    full["vmsshkey"] = FLEET["vmsshkey"] | {"name": "full", "description": "laptop"}
    full["vmcloudspace"] = FLEET["vmcloudspace"] | WEBHOOK | {"name": "full"}
    full["vmpool"] = FLEET["vmpool"] | WAIT | {"user_data": "#cloud-config\n", "image": "debian12"}
    full["vmpool"] |= {"pool_type": "ondemand", "desired_server_count": 2}
    for kind in [*NODE_POOLS, "vmpool"]:
        full[kind] |= {"key": kind, "deletion_protection": True}
    for kind in NODE_POOLS:
        full[kind] |= {"wait_for_nodes": True, "drain_before_delete": True}
    return fleet() | {f"{kind}__full": arguments for kind, arguments in full.items()}


def _settled(tf):
    """Returns a configuration whose plan is empty. One of its pools has changed class."""
    tf.account.switch(token_lifetime=100 * 365 * 86400)
    config = _configuration() | {"kubeconfig": IN_CLOUDSPACE}
    config["spotnodepool__rolled"] = ROLLING | IN_CLOUDSPACE
    tf.configure(**config)
    tf.apply()
    config["spotnodepool__rolled"]["server_class"] = LARGE
    tf.configure(**config)
    tf.converge()
    return config


def _unfinished(tf):
    """Returns a configuration whose state has a tainted pool and a deposed one."""
    account, pool = tf.account, ROLLING | {"desired_server_count": 3}
    tf.env["TFPLUGIN6_CLOCK_RATE"] = "20"
    account.add_cloudspace()
    account.add_cloudspace("other")
    tf.configure(spotnodepool=pool)
    tf.apply()
    config = {"spotnodepool": pool | {"server_class": LARGE}}
    account.inject({"kind": "reply", "match": "DELETE", "status": 403})
    tf.configure(**config)
    tf.fails("apply")
    account.inject()
    account.switch(held="readiness")
    config["spotnodepool__tainted"] = pool | {"cloudspace_name": "other"}
    config["spotnodepool__tainted"]["timeouts"] = {"create": "2m"}
    tf.configure(**config)
    tf.fails("apply", "-target=spot_spotnodepool.tainted")
    return config


def _save(target, tf, config):
    objects = {plural: tf.account.all(plural) for plural in KINDS}
    for item in (item for items in objects.values() for item in items):
        kept = ("name", "uid", "labels", "annotations")
        item["metadata"] = {k: v for k, v in item["metadata"].items() if k in kept}
        item.pop("status", None)
    project = json.dumps({"configuration": config, "objects": objects}, indent=1)
    for suffix, text in ((".json", project), (".state.json", tf.state_text())):
        Path(f"{target}{suffix}").write_text(text.replace(tf.account.namespace, "NAMESPACE"))


def restore(tf, release, name):
    """Gives `tf` a recorded project, and returns its configuration."""
    account, uids = tf.account, {}

    def translated(text):
        for recorded, uid in [("NAMESPACE", account.namespace), *uids.items()]:
            text = text.replace(recorded, uid)
        return text

    project = json.loads(translated((RELEASES / release / f"{name}.json").read_text()))
    objects = [(plural, item) for plural, items in project["objects"].items() for item in items]
    # A successor names its predecessor by uid, and the server gives each object a new one.
    for plural, item in sorted(objects, key=lambda each: "spot/replaces" in str(each)):
        recorded = item["metadata"].pop("uid", None)
        made = account.kube.call(
            "POST", account.path(plural), json.loads(translated(json.dumps(item)))
        )
        uids |= {recorded: made["metadata"]["uid"]} if recorded else {}
    account.settle()
    tf.configure(**project["configuration"])
    state = (RELEASES / release / f"{name}.state.json").read_text()
    tf.write(translated(state), "terraform.tfstate")
    return project["configuration"]


def record(version):
    """Run with SPOT_BINARY naming that release's binary."""
    target = RELEASES / version
    target.mkdir(parents=True, exist_ok=True)
    with running_sandbox(), tempfile.TemporaryDirectory() as directory:
        for cli in ("terraform", "tofu"):
            for name, prepare in ((cli, _settled), (f"{cli}.unfinished", _unfinished)):
                tf = Workspace(cli, Path(directory, name), Account())
                _save(target / name, tf, prepare(tf))
        tf = Workspace("terraform", Path(directory, "schema"), Account())
        tf.init()
        lines = (f"{json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(flat_schema(tf).items()))
        (target / "schema.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record(sys.argv[1] if len(sys.argv) > 1 else VERSION)
