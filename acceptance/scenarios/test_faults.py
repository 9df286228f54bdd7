"""Single faults whose handling matters in detail. test_fault_sweep.py tries them everywhere."""

import json
from email.utils import formatdate

import pytest

from harness.account import eventually
from harness.kinds import CLOUDSPACE, FLEET, POOL, PUBLIC_KEY, fleet


@pytest.mark.parametrize("fault", ["drop-after", "error-after", "truncate", "resend"])
def test_a_create_whose_reply_is_lost_yields_exactly_one_object(tf, account, fast, fault):
    account.inject({"kind": fault, "match": "POST .*/namespaces/"})
    tf.configure(**fleet(spotnodepool={"autoscaling": {"min_nodes": 1, "max_nodes": 2}}))
    tf.converge()
    assert tf.tracked() == account.names()
    assert sorted(plural for plural, _ in account.names()) == sorted(f"{kind}s" for kind in FLEET)


@pytest.mark.parametrize("fault", [None, "drop-after"])
def test_a_namesake_is_never_adopted(tf, account, fast, fault):
    account.add_cloudspace()
    account.add("vmsshkeys", {"publicKey": PUBLIC_KEY}, "admin")
    if fault:
        account.inject({"kind": fault, "match": "POST .*/namespaces/"})
    tf.configure(cloudspace=CLOUDSPACE, vmsshkey=FLEET["vmsshkey"])
    tf.fails("apply").says(
        "already exists",
        "terraform import spot_cloudspace.NAME prod",
        "terraform import spot_vmsshkey.NAME admin",
    )
    assert tf.tracked() == set()
    assert {each["method"] for each in account.writes()} == {"POST"}


def test_a_retried_delete_spares_a_new_object_of_the_same_name(tf, account):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.apply()
    account.inject(
        {
            "kind": "reply",
            "match": "DELETE",
            "acts": True,
            "status": 503,
            "headers": {"Retry-After": "2"},
        }
    )
    running = tf.start("destroy")
    eventually(lambda: not account.all("cloudspaces"))
    account.add_cloudspace(cni="cilium")
    tf.finish(running)
    assert len(account.requests("DELETE")) == 1
    assert account.only("cloudspaces")["spec"]["cni"] == "cilium"


NOT_THE_OBJECTS_OWN = [
    {"status": 404, "body": "<h1>Not Found</h1>"},
    {"status": 404, "body": json.dumps({"kind": "Status", "reason": "NotFound", "details": {}})},
    {
        "status": 404,
        "body": json.dumps({"kind": "Status", "reason": "NotFound", "details": {"name": "org"}}),
    },
    {"status": 403, "body": json.dumps({"kind": "Status", "reason": "Forbidden"})},
    {"status": 401},
    {"status": 200, "body": "{}"},
    {"status": 200, "body": '{"metadata": {}, "items": []}'},
]


@pytest.mark.slow
def test_only_the_objects_own_not_found_empties_state(tf, account, fast):
    tf.configure(**fleet())
    tf.apply()
    fast(2000)
    objects = account.names()
    for reply in NOT_THE_OBJECTS_OWN:
        account.inject({"kind": "reply", "match": "/namespaces/"} | reply)
        tf.fails("apply", "-refresh-only").says("Cannot read")
        tf.fails("destroy", "-refresh=false")
        assert tf.tracked() == objects


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ({"desired": "2"}, "spec.desired is a string, not a number"),
        ({"bidPrice": "cheap"}, "spec.bidPrice is a string, not in the form expected"),
        ({"autoscaling": {"enabled": "yes"}}, "spec.autoscaling is an object, not in the form"),
        ({"customLabels": ["a"]}, "spec.customLabels is a list, not an object"),
        ({"customLabels": {"a": 1}}, "an item of spec.customLabels is a number"),
        ({"customTaints": ["a"]}, "spec.customTaints is a string, not an object"),
    ],
)
def test_a_field_of_the_wrong_type_is_named(plugin, account, spec, problem):
    account.inject(
        {
            "kind": "reply",
            "match": "spotnodepools",
            "body": json.dumps({"metadata": {"name": "a"}, "spec": spec}),
        }
    )
    assert problem in plugin.read_data("spot_spotnodepool", name="a")[1]


def test_a_create_with_a_malformed_status_is_still_saved(tf, account):
    made = {"metadata": {"name": "prod"}, "spec": {}, "status": "fine"}
    account.inject(
        {"kind": "reply", "match": "POST .*cloudspaces", "acts": True, "body": json.dumps(made)}
    )
    tf.configure(cloudspace=CLOUDSPACE)
    tf.converge().says("status is a string, not an object")
    account.inject({"kind": "reply", "match": "GET .*cloudspaces", "body": json.dumps(made)})
    tf.fails("plan").says("Unexpected reply from Spot")


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(plugin, account, as_date):
    # The dates are decades from our clock, and one second apart.
    headers = (
        {"Retry-After": formatdate(1001, usegmt=True), "Date": formatdate(1000, usegmt=True)}
        if as_date
        else {"Retry-After": "1"}
    )
    account.inject(
        {"kind": "reply", "match": "regions", "times": 1, "status": 429, "headers": headers}
    )
    assert plugin.read_data("spot_regions")[1] == ""
    first, second = account.requests(path="regions")
    assert second["time"] - first["time"] >= 1


def test_a_list_whose_page_token_expires_starts_again(plugin, account):
    names = sorted(account.add_pool() for _ in range(5))
    account.switch(page_size=2)
    account.inject(
        {"kind": "expire-page", "match": "spotnodepools.*continue=", "skip": 1, "times": 1}
    )
    assert plugin.read_data("spot_nodepools")[0]["names"] == names
    assert [each["status"] for each in account.requests(path="spotnodepools")] == [
        200,
        200,
        410,
        200,
        200,
        200,
    ]
    account.inject(
        {
            "kind": "reply",
            "match": "cloudspaces",
            "body": '{"metadata": {"continue": "a&b"}, "items": []}',
        }
    )
    assert "the list never ends" in plugin.read_data("spot_cloudspaces")[1]
    assert account.requests(path="cloudspaces")[-1]["query"]["continue"] == "a&b"


def test_an_update_of_what_has_gone_keeps_state_and_says_so(tf, account):
    account.add_cloudspace()
    tf.configure(spotnodepool=POOL)
    tf.apply()
    account.remove("spotnodepools", tf.state("spot_spotnodepool.x")["id"])
    tf.configure(spotnodepool=POOL | {"bid_price": 0.02})
    tf.fails("apply", "-refresh=false").says("no longer there")
    tf.converge().says("1 added")
