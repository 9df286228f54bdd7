"""A pool that is set up to move to another class, and a watch on its cluster's nodes."""

from .account import LARGE, MEDIUM, eventually
from .kinds import POOL

MOVABLE = POOL | {
    "key": "workers",
    "wait_for_nodes": True,
    "lifecycle": {"create_before_destroy": True},
}
SIZES = {
    "fixed": {"desired_server_count": 8},
    "autoscaled": {"autoscaling": {"min_nodes": 1, "max_nodes": 9}},
}
OTHER_CLASS = {MEDIUM: LARGE, LARGE: MEDIUM}


class NodeWatch:
    """Lets the autoscaler ask for 8 nodes, and watches the cluster from when it has them."""

    def __init__(self, account):
        self.account = account
        account.switch(autoscaler_demand=8)
        eventually(lambda: account.ready_history()[-1] == 8)
        account.switch(autoscaler_demand=None)
        self._start = len(account.ready_history()) - 1

    def assert_never_fell(self):
        assert min(self.account.ready_history()[self._start :]) == 8

    def assert_one_pool(self, server_class, size):
        """Returns its name."""
        self.account.settle()
        self.assert_never_fell()
        pool = self.account.only("spotnodepools")
        assert (pool["spec"]["serverClass"], pool["spec"]["desired"]) == (server_class, 8)
        assert pool["spec"].get("autoscaling") == (
            {"enabled": True, "minNodes": 1, "maxNodes": 9} if size == "autoscaled" else None
        )
        return pool["metadata"]["name"]
