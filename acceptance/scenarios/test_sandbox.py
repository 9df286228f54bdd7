"""The sandbox refuses what Spot refuses, or the other tests would prove nothing."""

import pytest

from harness.account import LARGE, REGION
from sandbox.kube import KubeError, path_of


@pytest.mark.parametrize(
    ("also_sent", "refusal"),
    [
        ({}, "spec.kubernetesVersion: Required value"),
        ({"kubernetesVersion": "1.31.1"}, "may change, not spec.bidRequests, spec.cni"),
    ],
)
def test_the_whole_spec_update_of_rackerlabs_spot_is_refused(account, also_sent, refusal):
    api, path = account.through_gateway(), account.path("cloudspaces", "prod")
    account.add_cloudspace(via=api, cloud="default", HAControlPlane=False)
    account.add_pool(via=api)
    account.settle()
    before = api.call("GET", path)
    rebuilt = {
        "region": REGION,
        "cloud": "default",
        "HAControlPlane": False,
        "deploymentType": "gen2",
    }
    change = {"webhook": "https://a.example/"}
    whole = {key: before[key] for key in ("apiVersion", "kind", "metadata")}
    with pytest.raises(KubeError, match=refusal):
        api.call("PUT", path, whole | {"spec": rebuilt | also_sent | change})
    assert api.call("GET", path)["spec"] == before["spec"]
    assert api.call("PATCH", path, {"spec": change})["spec"] == before["spec"] | change


@pytest.mark.parametrize(
    ("plural", "spec", "refusal"),
    [
        ("cloudspaces", {"cni": "cilium"}, "not spec.cni"),
        ("cloudspaces", {"deploymentType": "gen1"}, "deploymentType not allowed"),
        ("cloudspaces", {"kubernetesVersion": "1.30.10"}, "cannot be rolled back"),
        ("spotnodepools", {"serverClass": LARGE}, "is immutable"),
        ("spotnodepools", {"bidPrice": "0.0125"}, "three decimal places"),
    ],
)
def test_forbidden_patches_are_refused(account, plural, spec, refusal):
    names = {"cloudspaces": account.add_cloudspace(), "spotnodepools": account.add_pool()}
    with pytest.raises(KubeError, match=refusal):
        account.through_gateway().call("PATCH", account.path(plural, names[plural]), {"spec": spec})


def test_a_token_opens_one_organisation(account):
    with pytest.raises(KubeError, match="403"):
        account.through_gateway().call("GET", path_of("org-other", "cloudspaces"))
