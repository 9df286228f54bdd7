"""Prints each figure beside its target."""

import os
import resource
import signal
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from harness.account import Account, eventually, running_sandbox
from harness.kinds import CLOUDSPACE
from harness.large_fleet import adopt_fleet
from harness.workspace import ADDRESS, SHORTCUTS, VERSION, Workspace, binary, go_provider
from sandbox.pki import make_cli_identity

from . import drains, workloads
from .launch import Launch, launch

LAUNCHES, PLANS = 40, 9


def report(measure: str, figures: str, ratio: float | None = None, target: float = 0) -> None:
    verdict = (
        ""
        if ratio is None
        else f"{ratio:.2f}, target {target:g}: {'met' if ratio <= target else 'MISSED'}"
    )
    print(f"| {measure} | {figures} | {verdict} |", flush=True)


def start_up(directory: Path) -> None:
    identity = make_cli_identity(directory)
    programs = [binary(), go_provider("null"), go_provider("kubernetes")]
    # In turn, so that a busy moment falls on all alike.
    rounds = [[launch(each, identity) for each in programs] for _ in range(LAUNCHES)]
    for index, (field, target) in enumerate(zip(Launch._fields, (0.5, 0.4, 0.7), strict=True)):
        ours, null, kubernetes = (median(r[column][index] for r in rounds) for column in range(3))
        report(
            field,
            f"spot {ours:.1f}, null {null:.1f}, kubernetes {kubernetes:.1f}",
            ours / null,
            target,
        )


def workspace(directory: Path) -> Workspace:
    tf = Workspace("terraform", directory, Account())
    for name in SHORTCUTS:
        del tf.env[name]
    return tf


def fleet_of(count: int, directory: Path, program: Path) -> Workspace:
    tf = workspace(directory)
    tf.add_to_mirror(ADDRESS, VERSION, program)
    adopt_fleet(tf, count)
    tf.init()
    tf.apply("-refresh-only")
    return tf


def timed_plan(tf: Workspace) -> float:
    tf.account.forget_requests()
    began = time.perf_counter()
    tf.assert_empty_plan()
    return time.perf_counter() - began


def plan_time(directory: Path) -> None:
    ours, null = fleet_of(200, directory / "spot", binary()), workspace(directory / "null")
    null.add_go_provider("null")
    null.require(null="hashicorp/null")
    null.write('resource "null_resource" "x" { count = 200 }')
    null.init()
    null.apply()
    rounds = [(timed_plan(ours), timed_plan(null)) for _ in range(PLANS)]
    spot_seconds, null_seconds = map(median, zip(*rounds, strict=True))
    report(
        "plan of 200, s",
        f"spot {spot_seconds:.2f}, null {null_seconds:.2f}",
        spot_seconds / null_seconds,
        1.25,
    )

    ours.account.switch(latency=0.05)
    for sharing in ("on", "off"):
        ours.env["SPOT_SHARED_READS"] = sharing
        seconds = median(timed_plan(ours) for _ in range(PLANS))
        report(
            f"with 50 ms a request, shared reads {sharing}",
            f"{seconds:.2f} s, {len(ours.account.requests())} requests",
        )


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_of_plan(count: int, directory: Path) -> tuple[float, float]:
    """CPU seconds of all of a plan's provider processes, and MiB of the largest."""
    meter = workloads.Meter(directory / f"meter-{count}")
    tf, samples = fleet_of(count, directory / str(count), meter.program), []
    for _ in range(PLANS if count <= 200 else 3):
        meter.read()
        before = cpu_of_children()
        timed_plan(tf)
        cpu, memory = meter.read()
        samples.append((cpu, memory, cpu / (cpu_of_children() - before)))
    cpu, memory, share = map(median, zip(*samples, strict=True))
    figures = f"{len(tf.account.requests())} requests, {cpu:.2f} s of CPU, {memory:.1f} MiB"
    report(f"plan of {count}", figures)
    report("the provider's share of that plan's CPU, %", "", 100 * share, 6)
    return cpu, memory


def scaling(directory: Path) -> None:
    for name, (workload, usual) in workloads.ALL.items():
        costs = []
        for size in (usual, 10 * usual):
            folder = directory / f"{workload.__name__}-{size}"
            tf, meter = workspace(folder), workloads.Meter(folder / "meter")
            tf.add_to_mirror(ADDRESS, VERSION, meter.program)
            arguments = workload(tf, size)
            tf.init()
            tf.run("plan", *arguments)
            costs.append("{}: {:.2f} s of CPU, {:.1f} MiB".format(size, *meter.read()))
        report(name, "; ".join(costs))


def growth(directory: Path) -> None:
    (small_cpu, small_memory), (cpu, memory) = (cost_of_plan(n, directory) for n in (200, 2000))
    report("CPU from 200 to 2000", "", cpu / small_cpu, 11)
    report("memory from 200 to 2000", "", memory / small_memory, 11)
    report("MiB at 2000", "", memory, 64)


def interrupt(directory: Path) -> None:
    tf, spans = workspace(directory / "interrupt"), []
    tf.account.switch(held="provisioning")
    for index in range(PLANS):
        tf.configure(cloudspace=CLOUDSPACE | {"name": f"c{index}", "wait_until_ready": True})
        (tf.path / "terraform.tfstate").unlink(missing_ok=True)
        running = tf.start("apply")
        eventually(partial(tf.account.requests, "GET", f"cloudspaces/c{index}"))
        began = time.perf_counter()
        os.killpg(running.pid, signal.SIGINT)
        tf.finish(running, [0, 1])
        spans.append(time.perf_counter() - began)
    report("Ctrl-C to exit during a wait, slowest, s", "", max(spans), 1)


def main(chosen: list[str]) -> None:
    print("| Measure | Medians | Against the target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        if not chosen or "start_up" in chosen:
            start_up(Path(name))
        with running_sandbox():
            for part in (plan_time, growth, scaling, interrupt):
                if not chosen or part.__name__ in chosen:
                    part(Path(name))
            for part in drains.ALL:
                if not chosen or part.__name__ in chosen:
                    part(Path(name), report)


main(sys.argv[1:])
