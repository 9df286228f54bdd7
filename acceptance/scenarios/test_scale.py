"""A plan's API cost does not grow with the fleet."""

import pytest

from harness.account import eventually
from harness.kinds import CLOUDSPACE, POOL, fleet
from harness.large_fleet import add_pools, add_vm_pools, adopt_fleet
from harness.plugin import pack, said, unpack


def pool_reads(account):
    """How many went by name, and how many were pages of a list."""
    reads = account.requests("GET", "spotnodepools")
    pages = sum(each["path"].endswith("spotnodepools") for each in reads)
    return len(reads) - pages, pages


@pytest.mark.parametrize("count", [200, pytest.param(1100, marks=pytest.mark.shipped)])
@pytest.mark.slow
def test_a_plan_with_no_changes_makes_a_handful_of_requests(tf, account, count):
    adopt_fleet(tf, count)
    tf.assert_empty_plan()
    by_name, pages = pool_reads(account)
    assert pages == -(-count // 500)
    assert by_name <= 5
    assert len(account.requests()) - (pages - 1) <= 8
    assert account.requests(path="serverclasses") == []


@pytest.mark.shipped
@pytest.mark.clis("terraform")
@pytest.mark.slow
def test_a_small_configuration_in_a_large_organisation_stays_cheap(tf, account):
    add_pools(account, 2000, prefix="0")
    for count, most_pages in ((3, 0), (5, 1)):
        adopt_fleet(tf, count, prefix=str(count))
        tf.assert_empty_plan()
        assert pool_reads(account) == (count, most_pages)


@pytest.mark.slow
def test_what_a_list_lacks_is_asked_for_by_name(tf, account):
    names = adopt_fleet(tf, 20)
    account.inject(
        {"kind": "reply", "match": r"spotnodepools\?", "body": '{"metadata": {}, "items": []}'}
    )
    tf.assert_empty_plan()
    assert pool_reads(account) == (20, 1)
    account.inject({"kind": "reply", "match": r"spotnodepools\?", "status": 403})
    tf.assert_empty_plan()
    account.inject()
    account.remove("spotnodepools", names[7])
    account.change("spotnodepools", names[9], spec={"desired": 9})
    assert tf.actions() == {
        "spot_spotnodepool.x[7]": ["create"],
        "spot_spotnodepool.x[9]": ["update"],
    }
    assert account.requests("GET", names[7])[-1]["status"] == 404


def test_nothing_cached_is_served_after_a_write(plugin, account):
    def bid_of(name):
        reply = plugin.call("ReadResource", type_name="spot_spotnodepool", state=pack({"id": name}))
        return unpack(reply.state)["bid_price"]

    names = [account.add_pool() for _ in range(6)]
    assert set(map(bid_of, names)) == {"0.012"}
    assert pool_reads(account) == (3, 1)
    account.change("spotnodepools", names[5], spec={"bidPrice": "0.5"})
    plugin.call("ApplyResourceChange", type_name="spot_spotnodepool", prior=pack({"id": names[0]}))
    assert bid_of(names[5]) == "0.5"


@pytest.mark.slow
def test_an_update_is_one_write_and_the_reads_that_it_needs(tf, account):
    def requests_for(**changes):
        tf.configure(**fleet(**changes))
        tf.plan()
        tf.apply("saved")
        return [
            (each["method"], each["path"].split("/")[-2])
            for each in account.requests()
            if each["host"] == "api"
        ]

    tf.configure(**fleet())
    tf.apply()
    pool_update = [("GET", "spotnodepools"), ("PATCH", "spotnodepools")]
    changes = {"spotnodepool": {"labels": {"a": "b"}}}
    assert requests_for(**changes) == pool_update
    changes["cloudspace"] = {"preemption_webhook": "https://a.example/"}
    assert requests_for(**changes) == [("GET", "cloudspaces"), ("PATCH", "cloudspaces")]
    # A bid, new or resized, is checked against the catalogue.
    changes["spotnodepool"]["bid_price"] = 0.02
    assert requests_for(**changes) == [("GET", "v1"), *pool_update]
    changes["spotnodepool"]["autoscaling"] = {"max_nodes": 3}
    # It looks for another pool that autoscales, in one list of each kind of pool.
    lists = [("GET", account.namespace)] * 3
    assert sorted(requests_for(**changes)) == sorted([("GET", "v1"), *lists, *pool_update])


@pytest.mark.threads
def test_many_waits_share_their_polls(tf, account):
    account.switch(held="auction")
    tf.configure(
        cloudspace=CLOUDSPACE,
        spotnodepool=fleet()["spotnodepool"] | {"count": 30, "wait_until_ready": True},
    )
    running = tf.start("apply", "-parallelism=50")
    # Each takes its first look by name.
    eventually(
        lambda: len({each["path"] for each in account.requests("GET", "spotnodepools/")}) == 30
    )
    account.forget_requests()
    eventually(lambda: pool_reads(account)[1] >= 3)
    account.switch(held="")
    tf.finish(running)
    assert pool_reads(account)[0] < 30  # Three rounds by name would be 90.
    assert {each["attributes"].get("won_count", 1) for each in tf.instances().values()} == {1}


@pytest.mark.threads
@pytest.mark.slow
def test_200_pools_at_a_parallelism_of_50(tf, account):
    account.add_cloudspace()
    for bid, summary in ((0.012, "200 added"), (0.02, "200 changed")):
        tf.configure(spotnodepool=POOL | {"count": 200, "bid_price": bid})
        tf.apply("-parallelism=50").says(summary)
        # One process plans, and one applies.
        assert (
            len(account.requests(path="oauth")) == len(account.requests(path="serverclasses")) == 2
        )
        assert len(account.writes()) == len(account.all("spotnodepools")) == 200
    tf.assert_empty_plan("-parallelism=50")
    tf.run("destroy", "-parallelism=50")
    assert account.all("spotnodepools") == []


def test_many_lookups_share_their_requests(plugin, account):
    account.add_cloudspace()
    account.settle()
    for _ in range(200):
        assert (
            plugin.read_data("spot_nodepools")[1]
            == plugin.read_data("spot_kubeconfig", id="prod")[1]
            == ""
        )
    assert len(account.requests(path="nodepools")) == 3
    assert len(account.requests(path="generate-kubeconfig")) == 1


def test_a_data_source_of_one_object_sees_a_write_by_another_alias(plugin, account):
    names = [account.add_pool() for _ in range(6)]
    for name in names:
        plugin.read_data("spot_spotnodepool", name=name)
    account.change("spotnodepools", names[5], spec={"bidPrice": "0.5"})
    assert plugin.read_data("spot_spotnodepool", name=names[5])[0]["bid_price"] == "0.5"


def test_vm_pools_share_one_read_of_their_cloudspace(plugin, account):
    names = add_vm_pools(account, 30)
    for name in names:
        reply = plugin.call("ReadResource", type_name="spot_vmpool", state=pack({"id": name}))
        assert [each["name"] for each in unpack(reply.state)["servers"]] == [f"{name}-0"]
    assert len(account.requests(path="vmcloudspaces")) == 1


def test_the_destroy_warning_names_only_some_pools(plugin, account):
    account.add_cloudspace()
    names = add_pools(account, 30)
    warning = said(
        plugin.call("PlanResourceChange", type_name="spot_cloudspace", prior=pack({"id": "prod"}))
    )
    assert (sum(name in warning for name in names), "and 20 more" in warning) == (10, True)
