import collections
import contextlib
import random
import zlib

import pytest

from harness.account import Account, running_sandbox
from harness.console import fill
from harness.plugin import Plugin
from harness.workspace import Workspace

CURRENT = ["terraform", "tofu"]
OLDEST = ["terraform-oldest", "tofu-oldest"]


def pytest_addoption(parser):
    parser.addoption(
        "--long", action="store_true", help="the whole fault sweep, and many random sequences"
    )
    parser.addoption("--seed", type=int, default=1, help="seeds the fault sample and the sequences")
    parser.addoption("--current-clis", action="store_true", help="leave out the oldest CLIs")
    parser.addoption("--one-in", type=int, default=1, help="run a seeded share of the scenarios")
    parser.addoption(
        "--half",
        type=int,
        choices=[0, 1],
        help="run what is not core on one CLI; the two halves together run it on both",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    # Workers find the sandbox in the environment that they inherit.
    stack = contextlib.ExitStack()
    session.config.add_cleanup(stack.close)
    stack.enter_context(running_sandbox())


def pytest_terminal_summary(terminalreporter):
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

    def is_wanted(item):
        cli = getattr(item, "callspec", None) and item.callspec.params.get("cli")
        if half is None or not cli or any(map(item.get_closest_marker, ("core", "clis"))):
            return True
        return cli == CURRENT[(zlib.crc32(item.nodeid.replace(cli, "").encode()) + half) % 2]

    def is_in_share(item):
        seeded = f"{config.getoption('seed')} {item.nodeid}"
        return random.Random(seeded).randrange(config.getoption("one_in")) == 0

    items[:] = filter(is_in_share, filter(is_wanted, items))


@pytest.fixture
def account():
    made = Account()
    yield made
    made.switch(held="controller")


@pytest.fixture
def filled(account):
    return fill(account)


@pytest.fixture
def tf(cli, tmp_path, account):
    return Workspace(cli, tmp_path, account)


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
