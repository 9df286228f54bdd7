"""A kubeconfig that stands still."""

import time

import pytest

from harness.account import eventually
from harness.kinds import CLOUDSPACE, POOL
from sandbox.organization import claims_of

BY_ID = {"cloudspace_name": "${spot_cloudspace.x.id}"}
FILE = 'resource "terraform_data" "file" { triggers_replace = spot_kubeconfig.x.raw }'


def token(tf):
    return tf.state("spot_kubeconfig.x")["token"]


def assert_connects(tf):
    state = tf.state("spot_kubeconfig.x")
    tf.kubectl(state["raw"], "get", "--raw=/version").says("gitVersion")
    assert state["token"] in state["raw"] and state["kubeconfigs"][0]["token"] == state["token"]


def test_it_stands_still_and_writes_nothing(tf, account):
    account.add_cloudspace()
    tf.configure(kubeconfig={"cloudspace_name": "prod"})
    tf.write(FILE)
    tf.converge()
    first = token(tf)
    assert_connects(tf)
    tf.configure(kubeconfig={"cloudspace_name": "prod", "renew_before": "2h"})
    tf.converge().says("0 added, 1 changed, 0 destroyed")
    assert account.requests(path="generate-kubeconfig") == []
    tf.configure(kubeconfig={"cloudspace_name": "prod", "exec_credential": True})
    tf.converge()
    assert token(tf) == first and first not in tf.state("spot_kubeconfig.x")["raw"]

    tf.configure(kubeconfig={"cloudspace_name": "prod"})
    tf.run("state", "rm", "spot_kubeconfig.x", "terraform_data.file")
    tf.run("import", "spot_kubeconfig.x", "prod")
    tf.converge().says("1 added, 0 changed")
    tf.run("destroy")
    assert (account.writes(), account.names()) == ([], {("cloudspaces", "prod")})


@pytest.mark.parametrize("refresh", ["-refresh=true", "-refresh=false"])
def test_it_renews_itself(tf, account, refresh):
    account.switch(token_lifetime=1800)
    tf.configure(cloudspace=CLOUDSPACE, kubeconfig=BY_ID)
    tf.write(FILE)
    tf.apply()
    first = token(tf)
    account.switch(token_lifetime=7200)
    tf.converge(refresh).says("terraform_data.file must be replaced")
    assert claims_of(token(tf))["exp"] > claims_of(first)["exp"] + 3600
    assert_connects(tf)


@pytest.mark.slow
def test_the_kubernetes_provider_works_while_the_cloudspace_has_a_pending_update(tf, account):
    tf.add_go_provider("kubernetes")
    tf.require(spot="terraform.local/local/spot", kubernetes="hashicorp/kubernetes")
    tf.configure(cloudspace=CLOUDSPACE, kubeconfig=BY_ID)
    tf.write(f"""
        provider "kubernetes" {{
          host                   = spot_kubeconfig.x.host
          token                  = spot_kubeconfig.x.token
          cluster_ca_certificate = spot_kubeconfig.x.cluster_ca_certificate
        }}
        resource "kubernetes_config_map_v1" "x" {{
          metadata {{ name = "{account.namespace}" }}
        }}
    """)
    tf.init()
    tf.apply()
    tf.configure(cloudspace=CLOUDSPACE | {"kubernetes_version": "1.32.9"}, kubeconfig=BY_ID)
    tf.converge().says("0 added, 1 changed, 0 destroyed")


@pytest.mark.parametrize(
    "link", [BY_ID, {"cloudspace_name": "${spot_cloudspace.x.name}"}], ids=["id", "name"]
)
def test_it_follows_its_cloudspace(tf, account, link):
    tf.configure(cloudspace=CLOUDSPACE, kubeconfig=link)
    tf.apply()
    tf.configure(cloudspace=CLOUDSPACE | {"cni": "cilium"}, kubeconfig=link)
    tf.converge().says("2 added, 0 changed, 2 destroyed")
    uid = account.only("cloudspaces")["metadata"]["uid"]
    assert tf.state("spot_kubeconfig.x")["cloudspace_uid"] == uid


def test_it_follows_a_cloudspace_that_is_managed_elsewhere(tf, account):
    account.add_cloudspace()
    tf.configure(kubeconfig={"cloudspace_name": "prod"})
    tf.apply()
    first = token(tf)
    account.remove("cloudspaces", "prod")
    assert tf.actions() == {"spot_kubeconfig.x": ["create"]}
    account.add_cloudspace()
    account.settle()
    tf.converge()
    assert token(tf) != first
    assert_connects(tf)


def test_a_control_plane_that_is_down_does_not_block_a_higher_bid(tf, account, fast):
    fast(5)
    account.add_cloudspace()
    kubeconfig = {"cloudspace_name": "prod"}
    account.switch(token_lifetime=1800)
    tf.configure(kubeconfig=kubeconfig, spotnodepool=POOL)
    tf.apply()
    first = token(tf)
    account.switch(token_lifetime=7200)
    account.inject({"kind": "error-page", "match": "generate-kubeconfig"})
    tf.configure(kubeconfig=kubeconfig, spotnodepool=POOL | {"bid_price": 0.03})
    tf.converge().says("The kubeconfig could not be renewed", "The old one is kept")
    assert token(tf) == first and account.patches() == [{"spec": {"bidPrice": "0.03"}}]
    account.inject()
    tf.converge()
    assert token(tf) != first
    assert_connects(tf)


def test_it_says_when_its_cloudspace_was_replaced_and_is_starting(tf, account):
    account.add_cloudspace()
    tf.configure(kubeconfig={"cloudspace_name": "prod"})
    tf.apply()
    account.remove("cloudspaces", "prod")
    account.switch(held="provisioning")
    account.add_cloudspace()
    tf.apply().says("it is for an earlier cloudspace of that name")
    account.switch(held="")
    account.settle()
    assert "earlier cloudspace" not in tf.converge().text
    assert_connects(tf)


def test_an_edit_with_no_refresh_says_that_its_token_is_due(tf, account):
    account.add_cloudspace()
    account.switch(token_lifetime=1800)
    tf.configure(kubeconfig={"cloudspace_name": "prod"})
    tf.apply()
    first = token(tf)
    account.switch(token_lifetime=7200)
    tf.configure(kubeconfig={"cloudspace_name": "prod", "timeouts": {"read": "5m"}})
    tf.apply("-refresh=false").says("The kubeconfig's token was not renewed")
    tf.converge()
    assert token(tf) != first


@pytest.mark.slow
def test_a_saved_plan_that_is_applied_late_says_that_its_token_is_old(tf, account):
    account.add_cloudspace()
    account.switch(token_lifetime=3600)
    kubeconfig = {"cloudspace_name": "prod", "renew_before": "3596s"}
    tf.configure(kubeconfig=kubeconfig)
    tf.apply()
    tf.configure(kubeconfig=kubeconfig | {"timeouts": {"read": "5m"}})
    due = claims_of(tf.plan()["spot_kubeconfig.x"]["after"]["token"])["exp"] - 3596
    eventually(lambda: time.time() > due + 1)
    tf.apply("saved").says("The kubeconfig's token was not renewed", "Apply again")
    account.switch(token_lifetime=7200)
    tf.converge()
    assert claims_of(token(tf))["exp"] > due + 7000
