"""A node group in the cloudspace "prod", and what must hold of it."""

import json

from .account import MEDIUM

G = "spot_nodegroup.x"
PREFIX = "terraform-provider-spot/"
BASE = {"cloudspace_name": "prod", "key": "workers", "server_class": MEDIUM}
GROUP = BASE | {"bid_price": 0.02, "desired_server_count": 3}
AUTOSCALED = BASE | {"bid_price": 0.02, "autoscaling": {"min_nodes": 3, "max_nodes": 9}}
ON_DEMAND = BASE | {"on_demand": True, "desired_server_count": 3}


def pools_of(account):
    return account.all("spotnodepools") + account.all("ondemandnodepools")


def the_pool(account):
    """The only pool, which must be a group's, and serve."""
    (pool,) = pools_of(account)
    marks = pool["metadata"]["annotations"]
    assert (marks[PREFIX + "role"], marks[PREFIX + "group"]) == ("serving", marks[PREFIX + "key"])
    return pool


def roles(tf):
    return sorted(each["role"] for each in tf.state(G)["pools"])


def set_provider(tf, **settings):
    tf.write(json.dumps({"provider": {"spot": settings}}), "provider.tf.json")


def run_web(cluster):
    cluster.run("web", 3)
    cluster.await_available(web=3)


def assert_web_stayed_up(cluster):
    assert cluster.fewest()["web"] >= 2 and cluster.killed() == []


def assert_finished(cluster, server_class):
    cluster.account.settle()
    assert_web_stayed_up(cluster)
    assert cluster.out_of_service() == (0, 0)
    pool = the_pool(cluster.account)
    assert (pool["spec"]["serverClass"], pool["spec"]["desired"]) == (server_class, 3)
    return pool
