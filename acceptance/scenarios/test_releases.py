"""What was written against a release, or stored by one, keeps working."""

import json

import pytest

from harness.releases import RELEASES, flat_schema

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
    def stored(name):
        return (RELEASES / release / name).read_text().replace("NAMESPACE", account.namespace)

    project = json.loads(stored(f"{tf.cli}.json"))
    for plural, items in project["objects"].items():
        for item in items:
            account.kube.call("POST", account.path(plural), item)
    account.settle()
    tf.configure(**project["configuration"])
    tf.write(stored(f"{tf.cli}.state.json"), "terraform.tfstate")
    before = tf.instances()
    assert len(before) == 14

    tf.assert_empty_plan("-refresh=false")
    tf.apply("-refresh=false").says("0 added, 0 changed, 0 destroyed")
    for address, instance in before.items():
        assert instance["attributes"].items() <= tf.state(address).items()
    tf.converge().says("0 added, 0 changed, 0 destroyed")
    assert (account.writes(), tf.tracked()) == ([], account.names())
