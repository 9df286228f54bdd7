"""What was written against a release, or stored by one, keeps working."""

import json

import pytest

from harness.releases import RELEASES, flat_schema, restore

EVERY_RELEASE = pytest.mark.parametrize("release", sorted(each.name for each in RELEASES.iterdir()))


def breaks(old, new):
    """The paths at which a configuration written against `old` could fail against `new`."""
    found = []
    for path, modes in old.items():
        # A result may become an optional argument as well.
        loosened = "computed" in modes and set(new.get(path, [])) == {*modes, "optional"}
        if new.get(path) != modes and not loosened:
            found.append(path)
    for path in new.keys() - old.keys():
        if {"required", "required_for_import"} & {*new[path]} and path.rpartition(".")[0] in old:
            found.append(path)
    return found


@EVERY_RELEASE
@pytest.mark.clis("terraform")
def test_the_schema_only_grows(tf, release):
    tf.init()
    old, new = json.loads((RELEASES / release / "schema.json").read_text()), flat_schema(tf)
    assert breaks(old, new) == []

    region, added = "resource.spot_cloudspace.region", "resource.spot_cloudspace.added"
    for path, modes in ((region, None), (region, ['"number"', "required"]), (added, ["required"])):
        assert breaks(old, new | {path: modes or []}) == [path]


@EVERY_RELEASE
def test_stored_state_opens_whole_and_plans_nothing(tf, account, release):
    config = restore(tf, release, tf.cli)
    before = tf.instances()
    assert len(before) == len(config) >= 14

    tf.assert_empty_plan("-refresh=false")
    tf.apply("-refresh=false").says("0 added, 0 changed, 0 destroyed")
    for address, instance in before.items():
        assert instance["attributes"].items() <= tf.state(address).items()
    tf.converge().says("0 added, 0 changed, 0 destroyed")
    assert (account.writes(), tf.tracked()) == ([], account.names())


def test_a_tainted_and_a_deposed_pool_open_whole_and_are_replaced(tf, account, fast):
    fast(10)
    restore(tf, "0.3.0", f"{tf.cli}.unfinished")
    assert len(tf.pools()) == 3 and tf.is_tainted("spot_spotnodepool.tainted")
    before, serving = tf.instances(), tf.state("spot_spotnodepool.x")["id"]
    tf.apply("-refresh-only", "-target=spot_cloudspace.none")
    for address, instance in before.items():
        assert instance["attributes"].items() <= tf.state(address).items()
    tf.converge().says("1 added, 0 changed, 2 destroyed")
    assert tf.pools() == account.pools() and serving in tf.pools()
    assert min(account.ready_history()[account.ready_history().index(6) :]) == 3
