"""Waiting for readiness, for parents, for names and for deletion."""

import pytest

from harness.account import MEDIUM, eventually
from harness.kinds import CLOUDSPACE, FLEET, NODE_POOLS, POOL, fleet

WAIT = {"wait_until_ready": True}


def polls(account, path):
    return len(account.requests("GET", path))


@pytest.mark.slow
def test_an_hour_of_provisioning_through_an_error_phase_and_an_outage(tf, account, fast):
    fast(2000)
    account.switch(held="provisioning", provisioning_phase="Error")
    account.inject(
        {"kind": "error-page", "match": "GET .*cloudspaces/prod", "skip": 20, "times": 40},
        {"kind": "expire-token", "match": "GET .*cloudspaces/prod", "skip": 100, "times": 1},
    )
    tf.configure(cloudspace=CLOUDSPACE | WAIT | {"timeouts": {"create": "100h"}})
    running = tf.start("apply")
    eventually(lambda: polls(account, "cloudspaces/prod") > 400)  # Most are 10 s apart.
    account.switch(held="")
    assert "not ready" not in tf.finish(running).text
    assert tf.state("spot_cloudspace.x")["phase"] == "Ready"
    assert tf.state("spot_cloudspace.x")["api_server_endpoint"].startswith("127.0.0.1:")
    tf.assert_empty_plan()


@pytest.mark.parametrize(
    ("switches", "code", "phrase"),
    [
        ({"held": "provisioning"}, 0, "Warning: The cloudspace is not ready yet"),
        (
            {"held": "provisioning", "provisioning_phase": "No Winning Bids"},
            0,
            "Warning: The cloudspace is waiting for bids",
        ),
        (
            {"held": "provisioning", "provisioning_phase": "Error"},
            1,
            "Error: The cloudspace is in an error phase",
        ),
    ],
)
def test_a_cloudspace_is_saved_when_its_wait_ends(tf, account, fast, switches, code, phrase):
    fast(300)
    account.switch(**switches)
    tf.configure(cloudspace=CLOUDSPACE | WAIT)
    tf.run("apply", codes=[code]).says(phrase, "control plane is starting")
    assert tf.tracked() == account.names() == {("cloudspaces", "prod")}
    assert tf.is_tainted("spot_cloudspace.x") == bool(code)
    assert tf.state("spot_cloudspace.x")["first_ready_timestamp"] is None


def test_a_wait_that_cannot_see_or_loses_its_object(tf, account, fast):
    fast(1000)
    account.switch(held="provisioning")
    account.inject(
        {"kind": "reply", "match": "GET .*cloudspaces/prod", "status": 403, "body": "revoked"}
    )
    tf.configure(cloudspace=CLOUDSPACE | WAIT)
    tf.apply().says("Lost sight", "revoked")
    fast(1)
    account.inject()
    account.forget_requests()
    running = tf.start("apply", "-replace=spot_cloudspace.x")
    eventually(lambda: [each for each in account.requests("POST", "cloudspaces") if each["status"]])
    account.remove("cloudspaces", "prod")
    tf.finish(running, [1]).says("Something else deleted it")


def test_an_upgrade_is_waited_for(tf, account):
    tf.configure(cloudspace=CLOUDSPACE | WAIT)
    tf.apply()
    account.switch(held="upgrade")
    account.forget_requests()
    tf.configure(cloudspace=CLOUDSPACE | WAIT | {"kubernetes_version": "1.32.9"})
    running = tf.start("apply")
    eventually(lambda: polls(account, "cloudspaces/prod") > 3)
    account.switch(held="")
    tf.finish(running)
    assert tf.state("spot_cloudspace.x")["phase"] == "Ready"
    assert account.only("cloudspaces")["status"]["currentKubernetesVersion"] == "1.32.9"


@pytest.mark.slow
def test_pools_that_get_no_servers_fail_with_the_figures(tf, account, fast):
    fast(300)
    account.set_market(MEDIUM, "0.02")
    account.switch(held="auction")
    tf.configure(**fleet(**dict.fromkeys(["spotnodepool", "ondemandnodepool", "vmpool"], WAIT)))
    run = tf.fails("apply").says("had reserved 0 of 1")
    assert run.text.count('had won 0 of 1. Spot\'s status for it is "Pending".') == 2
    assert run.text.count("Its bid is 0.012, and the market price is 0.02.") == 2
    assert run.text.count("was deleted again") == 3
    assert tf.tracked() == account.names() and not account.all("vmpools")
    account.switch(held="addresses", class_changes={})
    tf.fails("apply").says("before each had an address", "kept in state as tainted")
    assert tf.is_tainted("spot_vmpool.x")
    account.switch(held="")
    fast(10)
    tf.converge()
    assert tf.tracked() == account.names()


def test_a_machines_address_is_usable_in_the_apply_that_makes_it(tf, account):
    account.switch(delay=0.3)
    config = fleet(vmpool=WAIT | {"desired_server_count": 2})
    tf.configure(
        **config,
        vmpool__other=config["vmpool"]
        | {"desired_server_count": 1, "depends_on": ["spot_vmpool.x"]},
    )
    tf.write(
        'resource "terraform_data" "ssh" { input = spot_vmpool.x.servers[*].state }\n'
        'output "addresses" { value = length(compact(spot_vmpool.x.servers[*].ip_address)) }'
    )
    tf.converge()
    assert tf.state("terraform_data.ssh")["output"]["value"] == ["Running", "Running"]
    assert tf.output("addresses") == 2
    (server,) = tf.state("spot_vmpool.other")["servers"]
    assert server["name"].startswith(tf.state("spot_vmpool.other")["id"])
    assert server["ip_address"].startswith("192.0.2.")


@pytest.mark.parametrize("code", [403, 404, 422, 500])
def test_a_child_with_no_dependency_waits_for_its_parent(tf, account, code):
    account.switch(refusal_code=code)
    parents = {kind: {"cloudspace_name": "prod"} for kind in NODE_POOLS}
    config = fleet(
        **parents, vmcloudspace={"ssh_key_name": "admin"}, vmpool={"vmcloudspace_name": "vms"}
    )
    account.inject(
        {"kind": "throttle", "match": "POST .*/(cloudspaces|vmsshkeys)", "times": 2, "seconds": 0}
    )
    tf.configure(**config)
    tf.converge()
    assert code in [each["status"] for each in account.writes()]
    assert tf.tracked() == account.names() and len(account.names()) == len(FLEET)


def test_a_parent_that_never_comes_is_named(tf, account, fast):
    fast(200)
    tf.configure(
        spotnodepool=POOL,
        autopilotnodepool=FLEET["autopilotnodepool"] | {"cloudspace_name": "prod"},
    )
    assert tf.fails("apply").text.count('The cloudspace "prod" does not exist') == 2
    assert account.names() == set()


@pytest.mark.parametrize("kind", ["cloudspace", "vmsshkey"])
@pytest.mark.slow
def test_a_create_waits_out_a_namesake_that_is_being_deleted(tf, account, fast, kind):
    fast(10)
    tf.configure(**{kind: FLEET[kind]})
    tf.apply()
    old = account.only(f"{kind}s")["metadata"]
    account.switch(held="deletion")
    account.remove(f"{kind}s", old["name"])
    tf.run("plan").says("Spot is deleting")
    (tf.path / "terraform.tfstate").unlink()
    account.forget_requests()
    running = tf.start("apply")
    eventually(lambda: len(account.writes()) > 7)
    account.switch(held="")
    tf.finish(running)
    assert account.only(f"{kind}s")["metadata"]["uid"] != old["uid"]
    tf.assert_empty_plan()


def test_a_deletion_that_hangs_stays_in_state(tf, account, fast):
    fast(1500)
    tf.configure(**fleet())
    tf.apply()
    account.switch(held="deletion")
    tf.fails("destroy").says("Deletion has not finished", "timeouts.delete ran out")
    assert tf.tracked() == account.names()
    account.switch(held="")
    fast(10)
    tf.run("destroy")
    assert tf.tracked() == account.names() == set()
