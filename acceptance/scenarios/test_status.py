"""The status command."""

import json
import re
import signal

import pytest

from harness.account import LARGE, MEDIUM, eventually
from harness.groups import GROUP, run_web, the_pool
from harness.shell import shell
from harness.workspace import binary
from sandbox.tools import ROOT, program


def test_it_shows_every_kind_of_pool_and_only_reads(status, account, filled):
    account.settle()
    eventually(lambda: account.ready_history()[-1])
    account.forget_requests()
    report = json.loads(status.run(0, "--json").stdout)
    pools = [pool for each in report["cloudspaces"] for pool in each["pools"]]
    assert (report["status"], {each["name"] for each in pools}) == ("ok", account.pools())
    assert account.writes() == [] and len(account.requests("GET", "/nodes")) == 2
    status.run(0).says("Autopilot", "on-demand")


def test_the_table_and_each_exit_status(status, account):
    status.run(0).says("There are no cloudspaces")
    status.run(1, "prod").says('there is no cloudspace "prod"')
    status.run(1, "--wach").says("Usage:")
    account.add_cloudspace()
    name = account.add_pool(serverClass=LARGE, bidPrice="0.02")
    eventually(lambda: account.ready_history()[-1] == 2)
    status.run(0, "prod").says(
        "prod: Ready, Healthy, $0.02 an hour",
        "NAME CLASS BID MARKET WANTED WON USABLE $/HOUR WRONG",
        f"{name} {LARGE} 0.02 0.002 2 2 2 0.02 -",
    )
    account.switch(dead_nodes=[account.nodes()[0]["metadata"]["name"]])
    eventually(lambda: account.ready_history()[-1] == 1)
    status.run(2).says("2 2 1 0.02 The pool is short of usable nodes", "(not Ready")

    status.env["TFPLUGIN6_CLOCK_RATE"] = "10"
    account.inject({"kind": "reply", "match": "/nodes", "status": 503})
    status.run(1).says("2 2 - 0.02", "Its nodes could not be read")
    account.set_market(LARGE, "0.5")
    account.switch(health="Degraded\x1b[2J")
    account.settle()
    run = status.run(2).says("0.02 0.5 2 0", 'status for it is "Lost"', "is not healthy")
    assert "\x1b" not in run.stdout
    account.inject({"kind": "reply", "match": "/spotnodepools", "status": 500})
    assert json.loads(status.run(1, "--json").stdout)["status"] == "unknown"


def test_watch_follows_the_cluster_on_one_sign_in(status, account):
    account.add_cloudspace()
    account.switch(held="joining")
    account.add_pool()
    account.settle()
    status.env["TFPLUGIN6_CLOCK_RATE"] = "20"
    with status.start("--watch", "--json") as watching:
        try:
            first = json.loads(watching.stdout.readline())
            account.switch(held="")
            eventually(lambda: json.loads(watching.stdout.readline())["status"] == "ok")
        finally:
            watching.kill()
    (problem,) = first["cloudspaces"][0]["pools"][0]["problems"]
    assert problem["summary"] == "The pool has no usable nodes"
    assert len(account.requests("POST", "/oauth/token")) == 1


@pytest.mark.slow
def test_it_shows_each_step_of_a_rollout(tf, status, account, cluster, fast):
    def rollout(code=0):
        return (status.report(code)["rollouts"] or [{}])[0]

    fast(8)
    account.add_cloudspace()
    tf.configure(nodegroup=GROUP)
    tf.apply()
    run_web(cluster)
    cluster.run("api", 2)
    cluster.await_available(web=3, api=2)
    cluster.add_budget("web", maxUnavailable=0)
    account.switch(held="joining")
    tf.configure(nodegroup=GROUP | {"server_class": LARGE})
    running = tf.start("apply")
    eventually(lambda: rollout().get("step") == "waiting for nodes")
    status.run(0).says(f"workers (starting) {LARGE}", f"nodes joined [{'.' * 20}] 0 of 3")
    account.switch(held="")
    eventually(lambda: rollout().get("pods_moved") == 2)
    status.run(0).says(
        f"workers (retiring) {MEDIUM}",
        "Rollout of workers: draining",
        f"nodes joined [{'#' * 20}] 3 of 3 pods moved [{'#' * 8}{'.' * 12}] 2 of 5",
    )
    running.send_signal(signal.SIGINT)
    tf.finish(running, [1])
    assert rollout(2)["step"] == "stopped"
    cluster.kube.call("DELETE", cluster.path("PodDisruptionBudget", "web"))
    tf.converge()
    assert rollout() == {}


def test_the_repair_job_in_the_guide(tf, account, fast):
    def run_job():
        path = f"{binary().parent}:{tf.home}:{tf.env['PATH']}"
        account.forget_requests()
        shell("bash", "-ec", job, cwd=tf.path, env=tf.env | {"PATH": path})

    guide = (ROOT / "docs/guides/teams.md").read_text().partition("## A scheduled repair")[2]
    job = re.search(r"```sh\n(.*?)```", guide, re.S)[1]
    (tf.home / "terraform").symlink_to(program(tf.cli))
    fast(10)
    account.add_cloudspace()
    fallbacks = [{"server_class": LARGE, "on_demand": True}]
    tf.configure(nodegroup__workers=GROUP | {"fallbacks": fallbacks})
    tf.apply()
    run_job()
    assert account.writes() == []
    account.set_market(MEDIUM, "0.5")
    account.settle()
    run_job()
    assert the_pool(account)["kind"] == "OnDemandNodePool"
    tf.assert_empty_plan()
