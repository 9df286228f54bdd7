"""Makes a one-server cluster on the account in the environment, tests it, and deletes it."""

import argparse
import contextlib
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from .cluster import Cluster, cheapest_offer, last_upgrade, rung_from
from .rules import RULES
from .spot import LiveError, Spot

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def say(text: str) -> None:
    # A terminal that has gone must not stop the clean-up.
    with contextlib.suppress(OSError):
        print(text, flush=True)


def report(verdict: str, name: str, detail: str = "") -> None:
    say(f"{verdict:8}  {name:28}  {detail}".rstrip())


def has_consent(cluster: Cluster, given: bool) -> bool:
    offer = cluster.offer
    price, most = max(offer.floor, offer.market), 4 * offer.highest_bid + 2 * Decimal("0.06")
    say(
        f"This makes the cloudspace {cluster.name} in {cluster.spot.namespace}, "
        f"at {cluster.spot.url}.\n"
        f"It runs one {offer.name}, at ${price:.3f} an hour now, and briefly up to four servers.\n"
        "For a moment it asks for an HA control plane ($40 a month), "
        f"there and in an empty cloudspace, {cluster.ha_name}.\n"
        f"No bid is over ${offer.highest_bid}, so that is at most ${most} an hour. "
        f"Each wait may take {cluster.minutes} minutes.\n"
        "It changes nothing else, and deletes what it made, after a failure or Ctrl-C too."
    )
    return given or (sys.stdin.isatty() and input("Type yes to go on: ") == "yes")


@contextlib.contextmanager
def step(name: str) -> Iterator[None]:
    try:
        yield
    except LiveError as error:
        report("FAILED", name, str(error))
        raise
    report("ok", name)


def run_life_cycle(cluster: Cluster) -> None:
    spot, bid = cluster.spot, cluster.offer.bid
    with step("create a cloudspace"):
        cluster.configure(None)
        cluster.run("apply", "-auto-approve")
        is_up = spot.get(cluster.path).get("status", {}).get("APIServerEndpoint")
    report("rule", "control plane with no pool", "comes up" if is_up else "waits for one")
    with step("create a pool, until Ready"):
        cluster.configure(bid)
        cluster.run("apply", "-auto-approve")
        cluster.run("plan", "-detailed-exitcode")
        [cluster.pool_path] = cluster.pool_paths()
    with step("raise the bid in place"):
        raised = rung_from(bid + Decimal("0.001"))
        cluster.configure(raised)
        cluster.run("apply", "-auto-approve")
        cluster.run("plan", "-detailed-exitcode")
        if (
            cluster.pool_paths() != [cluster.pool_path]
            or Decimal(spot.get(cluster.pool_path)["spec"]["bidPrice"]) != raised
        ):
            raise LiveError("the pool was replaced, or does not have the new bid")
    with step("import"):
        (cluster.directory / "terraform.tfstate").unlink()
        cluster.run("import", "spot_cloudspace.x", cluster.name)
        cluster.run("import", "spot_spotnodepool.x", cluster.pool_path.rpartition("/")[2])
        cluster.run("apply", "-auto-approve")
        cluster.run("plan", "-detailed-exitcode")
    with step("move it to a node group"):
        cluster.configure(raised, rotation="1")
        cluster.run("apply", "-auto-approve")
        cluster.run("plan", "-detailed-exitcode")
        if cluster.pool_paths() != [cluster.pool_path]:
            raise LiveError("the pool was replaced")
    with step("rotate the group's nodes"):
        cluster.configure(raised, rotation="2")
        cluster.run("apply", "-auto-approve")
        cluster.run("plan", "-detailed-exitcode")
        pools = cluster.pool_paths()
        if len(pools) != 1 or cluster.pool_path in pools:
            raise LiveError(f"one new pool should be left, and there are: {', '.join(pools)}")
        [cluster.pool_path] = pools


def passes_check(cluster: Cluster) -> bool:
    """It reads the organisation's other objects too, so a mismatch does not end the run."""
    done = subprocess.run([cluster.provider, "check"], capture_output=True, text=True)
    report(
        "FAILED" if done.returncode else "ok", "check", f"\n{done.stdout}" * bool(done.returncode)
    )
    return not done.returncode


def ask_about_rules(cluster: Cluster) -> bool:
    answered = True
    for name, rule in RULES.items():
        try:
            report("rule", name, rule(cluster))
        except LiveError as error:
            report("FAILED", name, str(error))
            answered = False
    return answered


def interrupt_once(*_: object) -> None:
    ignore_interrupts()
    raise KeyboardInterrupt


def ignore_interrupts() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)


def run_and_clean_up(cluster: Cluster) -> bool:
    passed = False
    try:
        for number in STOP_SIGNALS:
            signal.signal(number, interrupt_once)
        run_life_cycle(cluster)
        passed = passes_check(cluster) & ask_about_rules(cluster)
        with step("destroy"):
            cluster.run("destroy", "-auto-approve")
    except LiveError:
        passed = False
    except KeyboardInterrupt:
        passed = False
        say("Interrupted. Cleaning up.")
    finally:
        ignore_interrupts()
        if cluster.remove():
            report("ok", "clean up")
        else:
            passed = False
            report(
                "FAILED",
                "clean up",
                f"delete {cluster.name}, its pools and {cluster.ha_name} in the Spot console",
            )
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/test --live", description=__doc__)
    parser.add_argument("--cli", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--provider", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--accept-cost", action="store_true", help="do not ask for consent")
    parser.add_argument("--region", default="us-central-dfw-1")
    parser.add_argument("--minutes", type=int, default=90, help="the longest of each wait")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="spot-live-") as directory:
        try:
            spot = Spot(options.provider)
            offer, upgrade = cheapest_offer(spot, options.region), last_upgrade(spot)
        except LiveError as error:
            report("FAILED", "read the catalogue", str(error))
            return 1
        cluster = Cluster(
            spot,
            offer,
            upgrade,
            options.region,
            options.cli,
            options.provider,
            Path(directory),
            options.minutes,
        )
        if not has_consent(cluster, options.accept_cost):
            say("Nothing was made. To agree without a prompt, pass --accept-cost.")
            return 2
        return 0 if run_and_clean_up(cluster) else 1


sys.exit(main())
