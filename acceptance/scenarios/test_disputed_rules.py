"""Where sources disagree about Spot, the provider is right under each reading."""

import pytest

from harness.account import LARGE, MEDIUM, eventually
from harness.kinds import CLOUDSPACE, FLEET, POOL, fleet
from sandbox.catalogue import SERVER_CLASSES

STEP_RULES = ["0.005", "0.01 over 0.05", "ladder"]


def test_every_recommended_bid_meets_every_step_rule(plugin, account):
    bids = {
        str(
            plugin.read_data("spot_price", server_class=name, percentile=percentile)[0][
                "recommended_bid"
            ]
        )
        for name in SERVER_CLASSES
        for percentile in (20, 50, 80)
    }
    assert len(bids) > 10
    account.add_cloudspace()
    api, path = account.through_gateway(), account.path("spotnodepools", account.add_pool())
    for rule in STEP_RULES:
        account.switch(bid_step=rule)
        for bid in bids:
            assert api.call("PATCH", path, {"spec": {"bidPrice": bid}})["spec"]["bidPrice"] == bid


@pytest.mark.parametrize("rule", STEP_RULES)
def test_an_own_bid_is_never_rounded_and_its_refusal_names_the_next_rung(tf, account, rule):
    account.add_cloudspace()
    account.switch(bid_step=rule)
    tf.configure(spotnodepool=POOL | {"server_class": LARGE, "bid_price": 0.051})
    tf.fails("apply").says("likely to refuse this bid", "has had is 0.06")
    assert {each["body"]["spec"]["bidPrice"] for each in account.writes()} == {"0.051"}
    tf.configure(spotnodepool=POOL | {"server_class": LARGE, "bid_price": 0.06})
    assert "Warning: Spot" not in tf.converge().text


def test_warnings_about_a_classs_prices(tf, account):
    account.add_cloudspace()
    tf.configure(spotnodepool=POOL | {"bid_price": 0.02})
    tf.configure_data({"spot_price.x": {"server_class": "mh.vs1.2xlarge-dfw"}})
    changes = {
        MEDIUM: {"spec": {"minBidPricePerHour": None}},
        "mh.vs1.2xlarge-dfw": {
            "spec": {"minBidPricePerHour": None, "onDemandPricing": {"cost": "0.1"}}
        },
    }
    account.switch(class_changes=changes)
    tf.apply().says(
        "Bid is over the on-demand price",
        "recommended bid is over the on-demand",
        "has no minimum bid",
        "more similar warning",
    )
    tf.configure_data({"spot_regions.x": {}})
    account.switch(class_changes={MEDIUM: {"spec": {"minBidPricePerHour": "0.025"}}})
    assert "minimum" not in tf.assert_empty_plan("-refresh=false").text
    for size in ({"desired_server_count": 2}, {"autoscaling": {"max_nodes": 2}}):
        tf.configure(spotnodepool=POOL | {"bid_price": 0.02} | size)
        tf.run("plan").says("now under the minimum", "Raise bid_price to 0.03")


@pytest.mark.parametrize("lists_itself", [True, False])
def test_a_new_cluster_gets_the_newest_version(tf, account, lists_itself):
    account.switch(newest_version_lists_itself=lists_itself)
    tf.configure(cloudspace=CLOUDSPACE | {"kubernetes_version": None})
    tf.configure_data({"spot_kubernetes_versions.x": {}})
    tf.converge()
    assert account.only("cloudspaces")["spec"]["kubernetesVersion"] == "1.35.9"
    assert tf.state("data.spot_kubernetes_versions.x")["versions"][-2:] == ["1.34.9", "1.35.9"]


@pytest.mark.parametrize("status", [None, 400, 401, 403, 404, 500])
def test_the_kubeconfig_comes_from_the_post_or_else_the_get(plugin, account, status):
    account.add_cloudspace()
    account.settle()
    if status:
        account.inject({"kind": "reply", "match": "POST .*generate-kubeconfig", "status": status})
    assert plugin.read_data("spot_kubeconfig", id="prod")[0]["cluster_ca_certificate"]
    methods = [each["method"] for each in account.requests(path="generate-kubeconfig")]
    assert (methods[0], "GET" in methods) == ("POST", bool(status))


@pytest.mark.parametrize("paging", ["next", "total"])
def test_the_organisation_may_be_on_a_later_page(plugin, account, paging):
    account.switch(organizations_before=5, organization_paging=paging)
    account.add_cloudspace()
    assert "Sandbox-prod" in plugin.read_data("spot_kubeconfig", id="prod")[0]["raw"]
    assert len(account.requests(path="organizations")) == 3


@pytest.mark.parametrize("words", ["the cloudspace is upgrading", "denied by policy 7"])
@pytest.mark.slow
def test_writes_wait_out_an_upgrade(tf, account, fast, words):
    fast(20)
    tf.configure(**fleet())
    tf.apply()
    account.switch(held="upgrade", edits_while_upgrading=words)
    account.change("cloudspaces", "prod", spec={"kubernetesVersion": "1.32.9"})
    account.settle()
    upgraded = {"kubernetes_version": "1.32.9"}
    hook = {"preemption_webhook": "https://a.example/"}
    tf.configure(**fleet(cloudspace=upgraded | hook | {"timeouts": {"update": "5s"}}))
    tf.fails("apply").says(words, "still busy")

    by_name = {"cloudspace_name": "prod"}
    changes = fleet(cloudspace=upgraded | hook, spotnodepool=by_name | {"bid_price": 0.02})
    tf.configure(**changes, ondemandnodepool__new=FLEET["ondemandnodepool"] | by_name)
    account.forget_requests()
    running = tf.start("apply")

    def refused_again_and_again():
        paths = [each["path"] for each in account.writes() if each["status"] == 403]
        return sum(paths.count(path) > 6 for path in set(paths)) == 3

    eventually(refused_again_and_again)
    account.switch(held="")
    tf.finish(running)
    tf.assert_empty_plan()
    assert tf.tracked() == account.names()


@pytest.mark.parametrize("status", [400, 409])
def test_a_delete_and_a_kubeconfig_wait_out_not_now(tf, account, fast, status):
    fast(200)
    refusal = {"kind": "reply", "status": status, "body": '{"message": "Not ready. Try again."}'}
    account.inject(
        refusal | {"match": "generate-kubeconfig", "times": 30},
        refusal | {"match": "DELETE", "times": 30},
    )
    tf.configure(cloudspace=CLOUDSPACE)
    tf.configure_data({"spot_kubeconfig.x": {"cloudspace_name": "${spot_cloudspace.x.id}"}})
    tf.apply()
    tf.run("destroy")
    assert account.names() == set()


def test_a_maximum_of_zero(tf, account):
    account.add_cloudspace()
    stopped = POOL | {"autoscaling": {"min_nodes": 0, "max_nodes": 0}}
    tf.configure(spotnodepool=stopped)
    tf.fails("plan").says("desired_server_count = 0")
    tf.configure(spotnodepool=POOL | {"autoscaling": {"max_nodes": 3}})
    assert "no maximum" not in tf.apply().text
    tf.configure(spotnodepool=stopped)
    tf.fails("apply").says("max_nodes = 0 does not stop a pool")
    tf.configure(spotnodepool=POOL | {"autoscaling": {"min_nodes": 1}})
    tf.apply()
    tf.configure(spotnodepool=stopped)
    tf.fails("plan").says("max_nodes = 0 does not stop a pool")
    tf.configure(spotnodepool=POOL | {"autoscaling": {"min_nodes": 0}})
    tf.apply().says("Autoscaling has no maximum")
    # A pool that already has no maximum keeps working, through a replacement too.
    tf.configure(spotnodepool=stopped)
    assert "no maximum" not in tf.assert_empty_plan().text
    tf.configure(spotnodepool=POOL | {"autoscaling": {"min_nodes": 1}})
    tf.apply()
    endless = {"autoscaling": {"min_nodes": 1, "max_nodes": 0}}
    tf.configure(spotnodepool=POOL | endless | {"server_class": LARGE})
    tf.converge()
    assert account.only("spotnodepools")["spec"]["serverClass"] == LARGE


def test_only_pulumi_may_make_a_name_up(tf):
    tf.configure(cloudspace=CLOUDSPACE | {"name": "prod-2024001", "cloudspace_name": "staging"})
    tf.fails("plan").says("Conflicting names")
