"""Spot's custom resource definitions, as far as public sources describe them."""

from .kube import GROUP
from .messages import Json

TEXT: Json = {"type": "string"}
COUNT: Json = {"type": "integer", "minimum": 0}
FLAG: Json = {"type": "boolean"}
FREE_FORM: Json = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
FIXED_TEXT = TEXT | {
    "x-kubernetes-validations": [{"rule": "self == oldSelf", "message": "is immutable"}]
}


def _object(required: str = "", **properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": required.split()}


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _one_of(*choices: str) -> Json:
    return TEXT | {"enum": list(choices)}


REFERENCE = _object("name namespace", name=TEXT, namespace=TEXT)
NODE_METADATA = {
    "customLabels": {"type": "object", "additionalProperties": TEXT},
    "customAnnotations": {"type": "object", "additionalProperties": TEXT},
    "customTaints": _list(
        _object(
            "key effect",
            key=TEXT,
            value=TEXT,
            effect=_one_of("NoSchedule", "PreferNoSchedule", "NoExecute"),
            timeAdded=TEXT,
        )
    ),
}
POOL = {"cloudSpace": FIXED_TEXT, "serverClass": FIXED_TEXT, "desired": COUNT} | NODE_METADATA

SPECS = {
    "CloudSpace": _object(
        "region kubernetesVersion",
        region=TEXT,
        kubernetesVersion=TEXT | {"pattern": r"^\d+\.\d+\.\d+$"},
        webhook=TEXT,
        cni=_one_of("calico", "cilium", "byocni"),
        HAControlPlane=FLAG,
        gpuEnabled=FLAG,
        cloud=TEXT,
        deploymentType=_one_of("gen1", "gen2"),
        type=TEXT,
        bidRequests=_list(TEXT),
        onDemandRequests=_list(TEXT),
        networks=_list(_object(name=TEXT, subnet=TEXT)),
    ),
    "SpotNodePool": _object(
        "cloudSpace serverClass desired bidPrice",
        bidPrice=TEXT,
        autoscaling=_object("enabled", enabled=FLAG, minNodes=COUNT, maxNodes=COUNT),
        **POOL,
    ),
    "OnDemandNodePool": _object("cloudSpace serverClass desired", **POOL),
    "AutopilotNodePool": _object(
        "cloudSpace region vcpu budgetPerHour",
        cloudSpace=FIXED_TEXT,
        region=FIXED_TEXT,
        vcpu=_object("total", total=COUNT),
        budgetPerHour=TEXT,
        vcpuPerNode=_object(min=COUNT, max=COUNT),
        memoryPerVCPU=_one_of("any", "2", "4", "8"),
        allocationStrategy=_one_of("LowestPrice"),
        **NODE_METADATA,
    ),
    "VMSSHKey": _object("publicKey", publicKey=FIXED_TEXT, description=FIXED_TEXT),
    "VMCloudSpace": _object(
        "region vmSshKeyRef",
        region=FIXED_TEXT,
        vmSshKeyRef=REFERENCE,
        webhook=TEXT,
        bidRequests=_list(TEXT),
    ),
    "VMPool": _object(
        "vmCloudSpace vmCloudSpaceRef serverClass bidPrice",
        vmCloudSpace=FIXED_TEXT,
        vmCloudSpaceRef=REFERENCE,
        serverClass=FIXED_TEXT,
        bidPrice=TEXT,
        desired=COUNT,
        poolType=_one_of("spot", "ondemand"),
        vmImage=FIXED_TEXT,
        vmUserData=FIXED_TEXT | {"format": "byte"},
    ),
}
KINDS = {f"{kind.lower()}s": kind for kind in SPECS}
CATALOGUE_KINDS = {"regions": "Region", "serverclasses": "ServerClass"}


def definitions() -> list[Json]:
    found = []
    for plural, kind in (KINDS | CATALOGUE_KINDS).items():
        # Live objects have fields that no source lists.
        spec = SPECS.get(kind, {}) | FREE_FORM
        version: Json = {"name": "v1", "served": True, "storage": True}
        version["schema"] = {"openAPIV3Schema": _object("spec", spec=spec, status=FREE_FORM)}
        if plural in KINDS:
            version["subresources"] = {"status": {}}
        found.append(
            {
                "apiVersion": "apiextensions.k8s.io/v1",
                "kind": "CustomResourceDefinition",
                "metadata": {"name": f"{plural}.{GROUP}"},
                "spec": {
                    "group": GROUP,
                    "scope": "Namespaced" if plural in KINDS else "Cluster",
                    "names": {"plural": plural, "kind": kind},
                    "versions": [version],
                },
            }
        )
    return found
