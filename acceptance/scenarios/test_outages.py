"""Long outages, and a machine that is short of threads or memory."""

import os
import shlex
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.account import LARGE, eventually
from harness.kinds import CLOUDSPACE, POOL
from harness.large_fleet import add_pools
from harness.plugin import Plugin, pack, said
from harness.workspace import binary

RATE = 40


@pytest.fixture
def quick(tmp_path, account):
    with Plugin(tmp_path, account.environment | {"TFPLUGIN6_CLOCK_RATE": str(RATE)}) as plugin:
        plugin.configure()
        yield plugin


def refresh(plugin, name):
    return said(
        plugin.call("ReadResource", type_name="spot_spotnodepool", state=pack({"id": name}))
    )


def ten_at_a_time(function, items):
    with ThreadPoolExecutor(10) as threads:
        return list(threads.map(function, items))


@pytest.mark.parametrize("match", ["/namespaces/", "oauth"])
@pytest.mark.parametrize("count", [200, 2000])
@pytest.mark.slow
def test_an_outage_costs_the_same_whatever_the_fleet(quick, account, match, count):
    account.inject({"kind": "error-page", "match": match})
    errors = ten_at_a_time(lambda n: refresh(quick, f"pool-{n}"), range(count))
    assert all("upstream is down" in each for each in errors)
    assert len(account.requests()) <= 100
    account.inject()
    name = account.add_pool()
    eventually(lambda: refresh(quick, name) == "")


def test_reads_go_on_when_the_host_comes_back(quick, account):
    names = add_pools(account, 40)
    account.inject({"kind": "error-page", "match": "/namespaces/", "times": 28})
    assert set(ten_at_a_time(lambda name: refresh(quick, name), names)) == {""}


def test_one_broken_object_is_no_outage_for_the_rest(quick, account):
    broken, sound = account.add_pool(), account.add_pool()
    account.inject({"kind": "error-page", "match": broken})
    assert ("upstream is down" in refresh(quick, broken), refresh(quick, sound)) == (True, "")


def test_lookups_share_a_failing_price_host(quick, account):
    account.inject({"kind": "error-page", "match": "percentiles"})
    errors = ten_at_a_time(
        lambda _: quick.read_data("spot_price", server_class=LARGE)[1], range(10)
    )
    assert all("upstream is down" in each for each in errors)
    assert len(account.requests(path="percentiles")) < 40


def test_a_long_retry_after_holds_everything_back_and_is_reported(plugin, account):
    account.inject({"kind": "throttle", "match": "regions", "seconds": 3000, "times": 1})
    for source in ("spot_regions", "spot_serverclasses"):
        assert "Retry-After asks for no requests in the next" in plugin.read_data(source)[1]
    assert account.requests(path="serverclasses") == []


def test_a_wait_outlasts_refusals(tf, account, fast):
    fast(100)
    account.add_cloudspace()
    account.switch(held="auction")
    poll = {"kind": "reply", "match": "GET .*spotnodepools/", "times": 1}
    account.inject(
        poll | {"status": 404, "body": "<h1>Not Found</h1>"},
        poll | {"status": 403},
        poll | {"status": 429, "headers": {"Retry-After": "200"}},
    )
    tf.configure(spotnodepool=POOL | {"wait_until_ready": True, "timeouts": {"create": "10h"}})
    running = tf.start("apply")
    eventually(lambda: len(account.requests("GET", "spotnodepools/")) > 3)
    account.switch(held="")
    tf.finish(running)
    assert not tf.is_tainted("spot_spotnodepool.x")

    account.switch(held="auction")
    account.inject(poll | {"status": 403, "times": -1, "skip": 2})
    more = {"wait_until_ready": True, "desired_server_count": 2, "timeouts": {"update": "2m"}}
    tf.configure(spotnodepool=POOL | more)
    assert "Raise bid_price" not in tf.fails("apply").says("Lost sight", "HTTP 403").text


def test_timeouts_bound_the_retries_of_a_write(tf, account, fast):
    fast(10)
    account.inject({"kind": "error-page", "match": "/namespaces/.*cloudspaces"})
    tf.configure(cloudspace=CLOUDSPACE | {"timeouts": {"create": "10s"}})
    tf.fails("apply").says("upstream is down")
    # Ten seconds of backoff hold at most 7 tries, and two minutes at least 17.
    assert len(account.requests("POST", "cloudspaces")) <= 7


def test_a_stalled_catalogue_is_given_up_at_its_first_try(tf, account):
    account.inject({"kind": "stall", "match": "serverclasses"})
    account.add_cloudspace()
    tf.configure(spotnodepool=POOL | {"count": 12})
    running = tf.start("plan")
    # A request's own limit is 60 s.
    eventually(lambda: running.poll() is not None, seconds=40)
    tf.finish(running)
    assert len(account.requests(path="serverclasses")) == 1


@pytest.mark.parametrize("command", ["apply", "destroy"])
def test_ctrl_c_while_the_cli_is_still_planning(tf, account, command):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.apply()
    account.inject({"kind": "stall", "match": "cloudspaces"})
    account.forget_requests()
    running = tf.start(command)
    eventually(lambda: account.requests("GET"))
    os.killpg(running.pid, signal.SIGINT)
    eventually(lambda: running.poll() is not None, seconds=30)
    tf.finish(running, [1])
    assert (len(account.requests("GET")), account.writes()) == (1, [])


def confined(tf, limit):
    """Runs the provider under prlimit, as a user whose other threads do not count."""
    prefix = ["unshare", "--user"]
    if os.getuid() == 0:  # Root is exempt from the limit on threads, so it takes another real ID.
        capabilities = "-sys_admin,-sys_resource"
        prefix = ["setpriv", f"--ruid={1_000_000 + os.getpid()}", f"--bounding-set={capabilities}"]
    program = tf.home / "override/terraform-provider-spot"
    program.unlink()
    program.write_text(
        f"#!/bin/sh\nexec {shlex.join([*prefix, 'prlimit', limit, str(binary())])}\n"
    )
    program.chmod(0o755)
    tf.env |= {"TF_LOG_PROVIDER": "warn", "TF_LOG_PATH": str(tf.home / "log")}


@pytest.mark.shipped
@pytest.mark.parametrize("limit", ["--nproc=24", f"--data={80 << 20}"], ids=["threads", "memory"])
@pytest.mark.slow
def test_calls_queue_when_there_is_no_room_for_more(tf, account, limit):
    account.add_cloudspace()
    confined(tf, limit)
    account.inject({"kind": "late", "match": "POST .*spotnodepools", "seconds": 1})
    tf.configure(spotnodepool=POOL | {"count": 50})
    tf.converge("-parallelism=50").says("50 added")
    assert "no thread or memory for another call" in (tf.home / "log").read_text()
    assert tf.tracked() == account.names() - {("cloudspaces", "prod")}


@pytest.mark.shipped
def test_running_out_of_memory_lets_a_create_in_flight_finish(tmp_path, account):
    account.add_cloudspace()
    account.inject(
        {"kind": "late", "match": "POST .*spotnodepools", "seconds": 3},
        {"kind": "reply", "match": "regions", "body": " " * 1024, "repeat": 60 * 1024},
    )
    planned = pack(POOL | {"desired_server_count": 1})
    with (
        Plugin(tmp_path, account.environment, ["prlimit", f"--data={70 << 20}"]) as plugin,
        ThreadPoolExecutor(2) as threads,
    ):
        plugin.configure()
        create = threads.submit(
            plugin.call, "ApplyResourceChange", type_name="spot_spotnodepool", planned=planned
        )
        name = eventually(lambda: account.all("spotnodepools"))[0]["metadata"]["name"]
        assert threads.submit(plugin.read_data, "spot_regions").exception()
        assert name.encode() in create.result().state.msgpack
        eventually(plugin.process.poll)
    assert "out of memory" in plugin.log.read_text()
