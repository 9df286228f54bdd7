"""Kubeconfigs, tried with the real kubectl and the real kubernetes provider."""

import base64
import json
import subprocess
import time
import zipfile
from pathlib import Path

import pytest
import yaml

from harness.account import Account, eventually
from harness.kinds import CLOUDSPACE
from harness.workspace import binary
from sandbox.organization import claims_of
from sandbox.tools import ROOT

NOT_PEM = "clusters: [cluster: {certificate-authority-data: eA==}]"
KUBECONFIG = 'data "spot_kubeconfig" "x" { cloudspace_name = spot_cloudspace.x.id }\n'


@pytest.mark.core
def test_kubectl_connects_with_a_kubeconfig_from_the_same_apply(tf, account):
    name = 'A: "b" <&> #c\n- é\U0001f680'
    account.switch(delay=0.4, display_name=name)
    tf.configure(cloudspace=CLOUDSPACE)
    tf.write(KUBECONFIG + 'output "raw" { value = data.spot_kubeconfig.x.raw }')
    tf.fails("plan").says("sensitive")
    tf.write(KUBECONFIG)
    tf.converge()

    state, ca = tf.state("data.spot_kubeconfig.x"), Path(account.info["cluster_ca"]).read_text()
    host = f"https://{account.only('cloudspaces')['status']['APIServerEndpoint']}/"
    file = yaml.safe_load(state["raw"])
    trust = {"certificate-authority-data": base64.b64encode(ca.encode()).decode()}
    assert file["clusters"] == [{"name": "prod", "cluster": {"server": host} | trust}]
    assert file["current-context"] == f"{name}-prod"
    assert (state["host"], state["cluster_ca_certificate"], state["cluster_name"]) == (
        host,
        ca,
        "prod",
    )
    assert state["expires_at"] == time.strftime(
        "%Y-%m-%dT%H:%M:%SZ", time.gmtime(claims_of(state["token"])["exp"])
    )
    by_token, by_oidc = state["kubeconfigs"]
    shared = {"cluster": "prod", "host": host, "insecure": True}
    assert by_token == shared | {
        "name": f"{name}-prod",
        "username": "ngpc-user",
        "token": state["token"],
        "exec": None,
    }
    assert (by_oidc["name"], by_oidc["username"], by_oidc["exec"]["command"]) == (
        f"{name}-prod-oidc",
        "oidc",
        "kubectl",
    )
    assert f"--oidc-auth-request-extra-params=organization={account.id}" in by_oidc["exec"]["args"]
    assert account.token not in tf.state_text()

    tf.kubectl(state["raw"], "get", "namespace", "default").says("Active")
    other_ca = base64.b64encode(Path(account.info["ca"]).read_bytes()).decode()
    wrong = state["raw"].replace(trust["certificate-authority-data"], other_ca)
    tf.kubectl(wrong, "get", "--raw=/version").says("unknown authority")


@pytest.mark.parametrize(
    ("switches", "verified"),
    [
        ({"kubeconfig_routes": "POST"}, True),
        ({"supplies_ca": False}, False),
    ],
)
def test_each_way_that_spot_may_supply_the_ca(plugin, account, switches, verified):
    account.switch(**switches)
    account.add_cloudspace()
    state, warnings = plugin.read_data("spot_kubeconfig", id=f"{account.namespace}/prod")
    assert bool(state["cluster_ca_certificate"]) == verified
    assert (
        ("insecure-skip-tls-verify: true" in state["raw"])
        == ("does not verify TLS" in warnings)
        == (not verified)
    )
    assert ("does not verify TLS" in plugin.read_data("spot_cloudspace", id="prod")[1]) != verified


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"kind": "error-page"}, "upstream is down"),
        ({"kind": "reply", "status": 404, "body": "<h1>No such page</h1>"}, "No such page"),
        ({"kind": "reply", "body": '{"data": {"kubeconfig": "a: [b"}}'}, "not valid YAML"),
        (
            {
                "kind": "reply",
                "body": json.dumps({"data": {"kubeconfig": NOT_PEM}}),
            },
            "CA is not PEM",
        ),
    ],
)
@pytest.mark.clis("terraform")
def test_a_failure_never_gives_an_unverified_kubeconfig(tf, account, fast, fault, cause):
    fast(500)
    account.add_cloudspace()
    account.inject(fault | {"match": "generate-kubeconfig"})
    tf.write('data "spot_kubeconfig" "x" { cloudspace_name = "prod" }')
    tf.fails("plan").says("Cannot get the kubeconfig", cause)


def test_a_missing_cloudspace_says_to_pass_its_id(tf):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.write('ephemeral "spot_kubeconfig" "x" { cloudspace_name = "prod" }')
    tf.fails("plan").says('no cloudspace "prod"', "spot_cloudspace.NAME.id")


@pytest.mark.slow
def test_the_kubernetes_provider_works_from_the_ephemeral_kubeconfig(tf, account):
    account.be_strict()
    tf.add_go_provider("kubernetes")
    tf.copy_example(ROOT / "examples/kubernetes")
    tf.env["TF_VAR_config_map_name"] = account.namespace
    tf.init()
    tf.apply()
    assert account.kube.call("GET", f"/api/v1/namespaces/default/configmaps/{account.namespace}")[
        "data"
    ] == {"hello": "spot"}
    assert [each["host"] for each in account.requests("POST", "configmaps")] == ["cluster"]
    tf.assert_empty_plan("-out=saved")
    with zipfile.ZipFile(tf.path / "saved") as plan:
        stored = tf.state_text().encode() + b"".join(map(plan.read, plan.namelist()))
    assert [
        token for token in [account.token, *account.tokens()["id"]] if token.encode() in stored
    ] == []


def test_an_exec_kubeconfig_outlives_its_token(tf, account):
    account.add_cloudspace()
    account.switch(token_lifetime=2)
    tf.write("""
        data "spot_kubeconfig" "static" { id = "prod" }
        data "spot_kubeconfig" "exec" {
          id              = "prod"
          exec_credential = true
        }
    """)
    tf.apply()
    static, lasting = (tf.state(f"data.spot_kubeconfig.{name}") for name in ("static", "exec"))
    assert lasting["token"] not in lasting["raw"] and account.token not in lasting["raw"]
    account.switch(token_lifetime=3600)
    eventually(lambda: time.time() > claims_of(static["token"])["exp"])
    del tf.env["SPOT_AUTH_URL"]  # The file must carry it.
    tf.kubectl(static["raw"], "get", "--raw=/version").says("must be logged in")
    assert f"--auth-url={account.environment['SPOT_AUTH_URL']}" in lasting["raw"]
    tf.kubectl(lasting["raw"], "get", "--raw=/version").says("gitVersion")
    tf.env["RXTSPOT_TOKEN"] = Account().token
    tf.kubectl(lasting["raw"], "get", "--raw=/version").says(
        f"the cluster belongs to {account.namespace}"
    )


@pytest.mark.clis("terraform")
def test_kubectl_token_by_itself(tf, account):
    def run(*arguments, **environment):
        command = [binary(), "kubectl-token", *arguments]
        return subprocess.run(
            command, env=tf.env | environment, capture_output=True, text=True, timeout=60
        )

    account.switch(clock_skew=-86400, token_lifetime=600)
    version = "client.authentication.k8s.io/v1"
    credential = json.loads(run(KUBERNETES_EXEC_INFO=json.dumps({"apiVersion": version})).stdout)
    assert (credential["apiVersion"], credential["status"]["token"]) == (
        version,
        account.tokens()["id"][-1],
    )
    assert credential["status"]["expirationTimestamp"] > time.strftime(
        "%Y-%m-%dT%H:%M:%SZ", time.gmtime()
    )
    assert "No token was found" in run(RXTSPOT_TOKEN="").stderr
    assert "API Access > Terraform" in run(RXTSPOT_TOKEN="wrong").stderr
    assert (run("--token=x").returncode, run("--help").returncode) == (2, 0)
