"""What a release leaves behind: its schema, and real state of every kind."""

import json
import sys
import tempfile
from pathlib import Path

from sandbox.crds import KINDS
from sandbox.tools import ROOT

from .account import Account, running_sandbox
from .kinds import FLEET, NODE_POOLS, fleet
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
    return fleet() | {f"{kind}__full": arguments for kind, arguments in full.items()}


def record(version):
    """Run with SPOT_BINARY naming that release's binary."""
    target = RELEASES / version
    target.mkdir(parents=True, exist_ok=True)
    with running_sandbox(), tempfile.TemporaryDirectory() as directory:
        for cli in ("terraform", "tofu"):
            account = Account()
            tf = Workspace(cli, Path(directory, cli), account)
            tf.configure(**_configuration())
            tf.converge()
            objects = {plural: account.all(plural) for plural in KINDS}
            for item in (item for items in objects.values() for item in items):
                kept = ("name", "labels", "annotations")
                item["metadata"] = {k: v for k, v in item["metadata"].items() if k in kept}
                item.pop("status", None)
            project = json.dumps({"configuration": _configuration(), "objects": objects}, indent=1)
            for name, text in ((f"{cli}.json", project), (f"{cli}.state.json", tf.state_text())):
                (target / name).write_text(text.replace(account.namespace, "NAMESPACE"))
        tf = Workspace("terraform", Path(directory, "schema"), Account())
        tf.init()
        lines = (f"{json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(flat_schema(tf).items()))
        (target / "schema.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record(sys.argv[1] if len(sys.argv) > 1 else VERSION)
