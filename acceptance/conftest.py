import collections
import contextlib
import random
import subprocess

import pytest

from harness.account import Account, running_sandbox
from harness.console import fill
from harness.plugin import Plugin
from harness.status import Status
from harness.workloads import Cluster
from harness.workspace import NO_TLS, Workspace
from sandbox.tools import ROOT

CURRENT = ["terraform", "tofu"]
OLDEST = ["terraform-oldest", "tofu-oldest"]


def commit_seed():
    """So that each commit tries other cases, and a failure can be repeated."""
    command = ["git", "rev-parse", "--short=8", "HEAD"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip() or "1"


def pytest_addoption(parser):
    parser.addoption(
        "--long", action="store_true", help="the whole fault sweep, and many random sequences"
    )
    parser.addoption(
        "--seed", default=commit_seed(), help="seeds every sample; by default, the commit"
    )
    parser.addoption("--current-clis", action="store_true", help="leave out the oldest CLIs")
    parser.addoption("--one-in", type=int, default=1, help="run a seeded share of the scenarios")
    parser.addoption(
        "--half",
        type=int,
        choices=[0, 1],
        help="run each scenario on one of each pair of CLIs; the two halves together cover all",
    )
    parser.addoption(
        "--sample",
        action="store_true",
        help="leave out the slow tests, and two in three of each sweep's cases",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    # Workers find the sandbox in the environment that they inherit.
    stack = contextlib.ExitStack()
    session.config.add_cleanup(stack.close)
    stack.enter_context(running_sandbox())


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.write_line(f"to repeat these samples: --seed={config.getoption('seed')}")
    totals = collections.Counter()
    for report in terminalreporter.stats.get("passed", []):
        totals.update(dict(report.user_properties))
    for name, total in totals.items():
        terminalreporter.write_line(f"{name}: {total}")


def pytest_generate_tests(metafunc):
    if "cli" not in metafunc.fixturenames:
        return
    chosen = metafunc.definition.get_closest_marker("clis")
    core = metafunc.definition.get_closest_marker("core")
    clis = chosen.args if chosen else CURRENT + (OLDEST if core else [])
    if metafunc.config.getoption("current_clis"):
        clis = [cli for cli in clis if cli in CURRENT] or clis
    metafunc.parametrize("cli", clis)


def pytest_collection_modifyitems(config, items):
    half = config.getoption("half")

    def draw(text, count):
        return random.Random(f"{config.getoption('seed')} {text}").randrange(count)

    def is_in_half(item):
        cli = getattr(item, "callspec", None) and item.callspec.params.get("cli")
        chosen = item.get_closest_marker("clis")
        if half is None or not cli or (chosen and not {*CURRENT} <= {*chosen.args}):
            return True
        if chosen and cli in OLDEST:
            return True
        # A core test gets the current release of one CLI and the oldest of the other.
        turn = draw(item.nodeid.replace(cli, ""), 2) + half + (cli in OLDEST)
        return cli.startswith(CURRENT[turn % 2])

    wanted = [each for each in items if is_in_half(each)]
    cases = collections.Counter()

    def is_in_sample(item):
        if not config.getoption("sample"):
            return True
        if not item.get_closest_marker("sweep"):
            return not item.get_closest_marker("slow")
        cases[item.originalname] += 1
        return cases[item.originalname] % 3 == draw(item.originalname, 3)

    wanted = [each for each in wanted if is_in_sample(each)]
    items[:] = [each for each in wanted if draw(each.nodeid, config.getoption("one_in")) == 0]


@pytest.fixture
def account():
    made = Account()
    yield made
    made.switch(held="controller")


@pytest.fixture
def cluster(account):
    return Cluster(account)


@pytest.fixture
def status(tmp_path, account):
    return Status(tmp_path, account)


@pytest.fixture
def filled(account):
    return fill(account)


@pytest.fixture
def tf(cli, tmp_path, account, request):
    made = Workspace(cli, tmp_path, account)
    if request.node.get_closest_marker("core") or request.path.parent.name != "scenarios":
        del made.env[NO_TLS]
    return made


@pytest.fixture
def fast(tf):
    """Runs the provider's clock faster, for tests of its waits and retries."""

    def speed_up(rate=50):
        tf.env["TFPLUGIN6_CLOCK_RATE"] = str(rate)

    speed_up()
    return speed_up


@pytest.fixture
def plugin(tmp_path, account):
    with Plugin(tmp_path, account.environment) as running:
        assert running.configure() == ""
        yield running
