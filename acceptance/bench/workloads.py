"""Jobs whose cost must grow no faster than their size. Each returns its plan's arguments."""

import json
import shlex
from collections.abc import Callable
from pathlib import Path

from harness.account import MEDIUM
from harness.large_fleet import add_pools, add_vm_pools, adopt_fleet, store_instances
from harness.workspace import Workspace, binary


class Meter:
    """A stand-in for the provider that records what each of its processes used."""

    def __init__(self, directory: Path) -> None:
        directory.mkdir(parents=True)
        self.program, self._usage = directory / "provider", directory / "usage"
        timed = ["/usr/bin/time", "-a", "-o", str(self._usage), "-f", "%U %S %M", str(binary())]
        self.program.write_text(f"#!/bin/sh\nexec {shlex.join(timed)}\n")
        self.program.chmod(0o755)
        self._usage.touch()

    def read(self) -> tuple[float, float]:
        """CPU seconds in all, and MiB of the largest, since the last reading."""
        rows = [list(map(float, line.split())) for line in self._usage.read_text().splitlines()]
        self._usage.write_text("")
        return sum(row[0] + row[1] for row in rows), max((row[2] for row in rows), default=0) / 1024


def vm_pools(tf: Workspace, size: int) -> list[str]:
    pool = {"vmcloudspace_name": "vms", "server_class": MEDIUM, "bid_price": 0.01}
    names = add_vm_pools(tf.account, size)
    tf.configure(vmpool=pool | {"count": size})
    tf.write_state({"spot_vmpool.x": {}})
    store_instances(tf, pool, names)
    return []


def destroy_warning(tf: Workspace, size: int) -> list[str]:
    adopt_fleet(tf, 0)
    add_pools(tf.account, size)
    return ["-destroy"]


def lookups(tf: Workspace, size: int) -> list[str]:
    tf.account.add_cloudspace()
    tf.account.add_pool()
    tf.account.settle()
    each = {"count": size, "cloudspace_name": "prod"}
    tf.configure_data({"spot_nodepools.x": each, "spot_kubeconfig.x": each})
    return []


def price_histories(tf: Workspace, size: int) -> list[str]:
    rows = [{"run_at": 1_700_000_000 + n, "hammer_price": 0.01} for n in range(100_000)]
    tf.account.inject({"kind": "reply", "match": "history", "body": json.dumps({"history": rows})})
    each = {"count": size, "server_class": "c${count.index}", "limit": 1}
    tf.configure_data({"spot_price_history.x": each})
    return []


ALL: dict[str, tuple[Callable[[Workspace, int], list[str]], int]] = {
    "VM pools": (vm_pools, 40),
    "pools in a destroy warning": (destroy_warning, 400),
    "lookups of pools and of a kubeconfig": (lookups, 20),
    "price histories of 100,000 rows": (price_histories, 2),
}
