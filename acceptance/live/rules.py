"""Asks Spot about each disputed rule, on the run's own objects. Each returns Spot's reading."""

import uuid
from collections.abc import Callable
from decimal import Decimal

from .cluster import RUNGS, Cluster, available_classes
from .spot import API, Answer, Json, LiveError, wait_for


def _reading(answer: Answer) -> str:
    if answer.ok:
        return "accepted"
    if answer.is_refusal:
        return f"refused ({answer})"
    raise LiveError(str(answer))


def _try_patch(cluster: Cluster, path: str, key: str, value: object, usual: object) -> str:
    """Puts `usual` back afterwards."""
    answer = cluster.spot.send("PATCH", path, {"spec": {key: value}})
    if not answer.ok:
        return _reading(answer)
    cluster.spot.send("PATCH", path, {"spec": {key: usual}})
    stored = answer.content.get("spec", {}).get(key)
    return "accepted" if (stored or None) == (value or None) else "accepted, but not stored"


def _try_bid(cluster: Cluster, bid: Decimal) -> str:
    usual = str(cluster.offer.bid)
    return _try_patch(cluster, cluster.pool_path, "bidPrice", f"{bid:.3f}", usual)


def bid_steps(cluster: Cluster) -> str:
    """Each bid breaks one rule more than the last, so the first refusal names the rule."""
    rung = max(cluster.offer.bid, Decimal("0.06"))
    for above, rule in (("0.01", "the ladder"), ("0.005", "0.01 over 0.05"), ("0.001", "0.005")):
        if (reading := _try_bid(cluster, rung + Decimal(above))) != "accepted":
            return f"{rule}: {reading}"
    return "0.001"


def bid_under_market(cluster: Cluster) -> str:
    offer = cluster.offer
    lower = [rung for rung in RUNGS if offer.floor <= rung < offer.market]
    if not lower:
        return "untested: no rung lies between the floor and the market price"
    return _try_bid(cluster, lower[-1])


def zero_servers(cluster: Cluster) -> str:
    return _try_patch(cluster, cluster.pool_path, "desired", 0, 1)


def ha_change(cluster: Cluster) -> str:
    return _try_patch(cluster, cluster.path, "HAControlPlane", True, False)


def _undo_create(cluster: Cluster, plural: str, answer: Answer) -> str:
    if answer.ok:
        cluster.spot.send("DELETE", cluster.spot.path(plural, answer.content["metadata"]["name"]))
    return _reading(answer)


def ha_without_type(cluster: Cluster) -> str:
    made = cluster.spot.get(cluster.path)["spec"]
    spec = {key: made[key] for key in made.keys() - {"type"}} | {"HAControlPlane": True}
    cloudspace: Json = {"apiVersion": "ngpc.rxt.io/v1", "kind": "CloudSpace", "spec": spec}
    cloudspace["metadata"] = {"name": cluster.ha_name}
    answer = cluster.spot.send("POST", cluster.spot.path("cloudspaces"), cloudspace)
    return _undo_create(cluster, "cloudspaces", answer)


def uid_precondition(cluster: Cluster) -> str:
    path, spot = cluster.pool_path, cluster.spot
    right = spot.send("PATCH", path, {"metadata": {"uid": spot.get(path)["metadata"]["uid"]}})
    wrong = spot.send("PATCH", path, {"metadata": {"uid": str(uuid.uuid4())}})
    if not right.ok:
        return _reading(right)
    return "ignored" if _reading(wrong) == "accepted" else "honoured"


def _add_pool(cluster: Cluster, **more: object) -> Answer:
    spec = {
        "cloudSpace": cluster.name,
        "serverClass": cluster.offer.name,
        "bidPrice": str(cluster.offer.bid),
        "desired": 1,
    }
    pool: Json = {"apiVersion": "ngpc.rxt.io/v1", "kind": "SpotNodePool", "spec": spec | more}
    pool["metadata"] = {"name": str(uuid.uuid4())}
    return cluster.spot.send("POST", cluster.spot.path("spotnodepools"), pool)


def class_without_floor(cluster: Cluster) -> str:
    for each in available_classes(cluster.spot, cluster.region):
        if not each["spec"].get("minBidPricePerHour"):
            answer = _add_pool(cluster, serverClass=each["metadata"]["name"])
            return _undo_create(cluster, "spotnodepools", answer)
    return f"untested: every class in {cluster.region} has one"


def second_autoscaling_pool(cluster: Cluster) -> str:
    bounds = {"enabled": True, "minNodes": 1, "maxNodes": 1}
    first = cluster.spot.send("PATCH", cluster.pool_path, {"spec": {"autoscaling": bounds}})
    if not first.ok:
        raise LiveError(f"the first pool cannot autoscale: {first}")
    return _reading(_add_pool(cluster, autoscaling=bounds))


def added_values(cluster: Cluster) -> str:
    answer = _add_pool(cluster)
    if not answer.ok:
        raise LiveError(str(answer))
    sent = {"cloudSpace", "serverClass", "bidPrice", "desired"}
    labels = answer.content["metadata"].get("labels", {})
    added = [f"spec.{key}" for key in answer.content["spec"].keys() - sent]
    return ", ".join(sorted(added + [f"label {key}" for key in labels])) or "nothing"


def empty_values(cluster: Cluster) -> str:
    answer = cluster.spot.send("PATCH", cluster.pool_path, {"spec": {"customTaints": []}})
    if not answer.ok:
        return _reading(answer)
    return "kept" if "customTaints" in answer.content["spec"] else "left out"


def kubeconfig_by_get(cluster: Cluster) -> str:
    path = f"/apis/auth.ngpc.rxt.io/v1/cloudspaces/{cluster.name}/generate-kubeconfig"
    answer = cluster.spot.send("GET", path)
    return "served" if answer.ok else f"not served (HTTP {answer.status})"


def ready_phase(cluster: Cluster) -> str:
    return str(cluster.spot.get(cluster.path).get("status", {}).get("phase"))


def newest_version(cluster: Cluster) -> str:
    return "lists itself" if cluster.upgrade.newest_lists_itself else "is only a target"


def write_while_upgrading(cluster: Cluster) -> str:
    spot, newest = cluster.spot, cluster.upgrade.newest

    def is_upgrading() -> bool:
        return ready_phase(cluster) == "Upgrading"

    def is_upgraded() -> bool:
        status = spot.get(cluster.path).get("status", {})
        return status.get("currentKubernetesVersion") == newest and not is_upgrading()

    started = spot.send("PATCH", cluster.path, {"spec": {"kubernetesVersion": newest}})
    if not started.ok:
        raise LiveError(f"the upgrade to {newest} was not taken: {started}")
    wait_for(lambda: is_upgrading() or is_upgraded(), cluster.minutes * 60)
    if not is_upgrading():
        return "untested: the phase was never Upgrading"
    labels = {"spec": {"customLabels": {"live-test": "upgrading"}}}
    reading = _reading(spot.send("PATCH", cluster.pool_path, labels))
    if not wait_for(is_upgraded, cluster.minutes * 60):
        raise LiveError(f"{reading}, and then the upgrade did not finish")
    return reading


def page_limit(cluster: Cluster) -> str:
    return (
        "honoured" if len(cluster.spot.get(f"{API}/regions?limit=1")["items"]) == 1 else "ignored"
    )


def deletion_cascade(cluster: Cluster) -> str:
    answer = cluster.spot.send("DELETE", cluster.path)
    if not answer.ok:
        return _reading(answer)
    if not wait_for(lambda: cluster.spot.lacks(cluster.path), cluster.minutes * 60):
        return "the cloudspace stays while it has pools"
    went = wait_for(lambda: not cluster.pool_paths(), cluster.minutes)
    return "pools go with it" if went else "pools stay"


# In order: the later ones add pools, and the last deletes the cloudspace.
RULES: dict[str, Callable[[Cluster], str]] = {
    "phase when ready": ready_phase,
    "page limit": page_limit,
    "newest version": newest_version,
    "kubeconfig by GET": kubeconfig_by_get,
    "uid precondition": uid_precondition,
    "empty values": empty_values,
    "bid steps": bid_steps,
    "bid under the market": bid_under_market,
    "zero servers": zero_servers,
    "write while upgrading": write_while_upgrading,
    "class without a floor": class_without_floor,
    "second autoscaling pool": second_autoscaling_pool,
    "added by Spot": added_values,
    "HA on a live cluster": ha_change,
    "new HA without type hosted": ha_without_type,
    "deleting a cloudspace": deletion_cascade,
}
