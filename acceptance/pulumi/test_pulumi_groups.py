"""Node groups, where a failed update saves nothing and no plan refreshes."""

import random

import pytest

from harness.account import LARGE, MEDIUM
from harness.groups import assert_finished, assert_web_stayed_up, run_web, the_pool
from harness.rollouts import DISTURBANCES, THIRD, disturbed_run, positions


def program_with(**arguments):
    group = {"cloudspaceName": "prod", "key": "workers", "serverClass": MEDIUM, "bidPrice": 0.02}
    group |= {"autoscaling": {"minNodes": 3, "maxNodes": 9}} | arguments
    return {"resources": {"workers": {"type": "spot:Nodegroup", "properties": group}}}


@pytest.fixture
def running(stack, account, cluster):
    account.add_cloudspace()
    stack.up(program_with(timeouts={"update": "20s"}))
    run_web(cluster)


@pytest.mark.core
def test_a_failed_rollout_a_revert_and_a_third_class(stack, account, cluster, running):
    account.switch(held="readiness")
    failing = program_with(serverClass=LARGE, timeouts={"update": "20s"})
    stack.up(failing, succeeds=False).says("The nodes are not ready")
    assert len(account.pools()) == 2
    account.switch(held="")
    stack.up(program_with(timeouts={"update": "20s"})).says("1 updated")
    assert_finished(cluster, MEDIUM)
    stack.up(program_with(serverClass=THIRD, rollout={"maxUnavailable": "1"}))
    assert_finished(cluster, THIRD)
    stack.assert_no_changes()
    stack.run("destroy", "--yes")
    assert account.pools() == set()


def test_an_update_with_no_refresh_repairs_a_group_that_is_outbid(stack, account):
    account.add_cloudspace()
    program = program_with(fallbacks=[{"serverClass": LARGE, "onDemand": True}])
    stack.up(program)
    account.set_market(MEDIUM, "0.5")
    account.settle()
    stack.up(program).says("1 updated", "will be repaired", "A fallback serves")
    assert the_pool(account)["kind"] == "OnDemandNodePool"
    account.set_markets({})
    stack.assert_no_changes()
    stack.run("refresh", "--yes")
    stack.assert_no_changes()


def test_a_replace_is_refused(stack, account, running):
    account.forget_requests()
    urn = stack.resources()[0]["urn"]
    stack.run("up", "--yes", "--replace", urn, succeeds=False).says("rotation_trigger")
    assert account.writes() == []


def test_late_first_nodes_are_waited_for_by_the_next_update(stack, account):
    account.add_cloudspace()
    account.switch(held="joining")
    program = program_with(timeouts={"create": "20s"})
    stack.up(program)
    account.switch(held="")
    stack.up(program).says("1 updated")
    assert the_pool(account) and not account.requests("POST", "nodepools")
    stack.assert_no_changes()


def test_a_pool_is_imported_as_a_group(stack, account):
    account.add_cloudspace()
    bounds = {"enabled": True, "minNodes": 3, "maxNodes": 9}
    name = account.add_pool(bidPrice="0.02", desired=3, autoscaling=bounds)
    stack.write(program_with())
    stack.run(
        "import",
        "--yes",
        "--protect=false",
        "--generate-code=false",
        "spot:index/nodegroup:Nodegroup",
        "workers",
        name,
    )
    stack.up(program_with())
    assert the_pool(account)["metadata"]["name"] == name
    stack.run("refresh", "--yes")
    stack.assert_no_changes()


@pytest.mark.parametrize("kind", DISTURBANCES)
def test_a_group_disturbed_at_any_request(stack, cluster, running, kind, request, record_property):
    """Then a rerun, a revert or a third class. Without --long, at one seeded request."""
    classes, struck = [MEDIUM, LARGE, THIRD], 0
    turn = random.Random(f"{request.config.getoption('seed')} {kind}").randrange(3)
    for position in positions(request, range(12, 80)):
        stack.write(program_with(serverClass=classes[1]))
        was_struck, _ = disturbed_run(stack, ["up", "--yes"], kind, position)
        assert_web_stayed_up(cluster)
        then = (turn + position) % 3
        classes = classes[then:] + classes[:then]
        if (following := stack.up(program_with(serverClass=classes[0]), succeeds=None)).code:
            following.says("pulumi cancel")
            stack.run("cancel", "--yes")
            stack.up(program_with(serverClass=classes[0]))
        assert assert_finished(cluster, classes[0])["spec"]["autoscaling"]["enabled"]
        if not was_struck:
            break
        struck += 1
    stack.assert_no_changes()
    record_property("group rollouts disturbed", struck)
