"""Tokens stay out of logs and errors, and a write-only webhook out of state."""

import base64
import html
import json
import zipfile
from urllib.parse import quote

import pytest

from harness.kinds import CLOUDSPACE, fleet
from harness.plugin import pack, said

FIRST, SECOND = "https://hooks.example/first-s3cret", "https://hooks.example/second-s3cret"


def test_no_token_reaches_a_trace_log_an_error_or_state(tf, account, fast):
    account.switch(rotates_refresh_token=True, kubeconfig_routes="POST")
    tf.env |= {"TF_LOG": "trace", "GRPC_TRACE": "all", "GRPC_VERBOSITY": "debug"}
    tf.write(
        'variable "token" { sensitive = true }\nprovider "spot" { token = var.token }\n'
        'data "spot_kubeconfig" "x" { id = spot_cloudspace.x.id }'
    )
    tf.env["TF_VAR_token"] = tf.env.pop("RXTSPOT_TOKEN")
    tf.configure(**fleet())
    output = tf.apply().says("oauth/token: HTTP 200").text
    # Servers that quote the token back, the last just where its page is cut.
    for status, body in (
        (401, json.dumps({"error_description": f"bad {account.token}"})),
        (404, f"{'x' * 180} {account.token}"),
    ):
        account.inject({"kind": "reply", "match": "oauth", "status": status, "body": body})
        output += tf.fails("plan").says("[redacted]").text
    tokens = account.tokens()
    assert [each for each in tokens["refresh"] if each[:16] in output + tf.state_text()] == []
    assert [each for each in tokens["id"] if each.rpartition(".")[2] in output] == []


@pytest.mark.slow
def test_the_write_only_webhook(tf, account):
    tf.write('variable "url" {\n ephemeral = true\n default = null\n type = string\n}')

    def step(url=None, version=None, plain=None):
        tf.env["TF_VAR_url"] = url or ""
        secret = (
            {"preemption_webhook_wo": "${var.url}", "preemption_webhook_wo_version": version}
            if url
            else {}
        )
        tf.configure(cloudspace=CLOUDSPACE | secret | {"preemption_webhook": plain})
        tf.plan()
        with zipfile.ZipFile(tf.path / "saved") as plan:
            stored = b"".join(map(plan.read, plan.namelist())).decode(errors="replace")
        tf.converge("saved")
        sent = [each["body"]["spec"].get("webhook") for each in account.writes()]
        tf.apply("-refresh-only")
        assert "s3cret" not in stored + tf.state_text()
        return sent

    assert step(FIRST, 1) == [FIRST]
    assert step(SECOND, 1) == []
    assert step(SECOND, 2) == [SECOND]
    assert step() == [None]
    assert step(plain="https://plain.example/") == ["https://plain.example/"]
    assert step(FIRST, 3) == [FIRST]
    assert account.only("cloudspaces")["spec"]["webhook"] == FIRST

    account.inject(
        {
            "kind": "reply",
            "match": "PATCH",
            "status": 422,
            "body": json.dumps({"message": f"bad {FIRST}"}),
        }
    )
    tf.configure(
        cloudspace=CLOUDSPACE
        | {"preemption_webhook_wo": "${var.url}", "preemption_webhook_wo_version": 4}
    )
    assert "s3cret" not in tf.fails("apply").says("bad [redacted]").text


@pytest.mark.clis("terraform-oldest", "tofu-oldest")
def test_an_old_cli_is_told_that_it_cannot_keep_the_secret(tf):
    tf.configure(
        cloudspace=CLOUDSPACE | {"preemption_webhook_wo": FIRST, "preemption_webhook_wo_version": 1}
    )
    tf.fails("validate").says("needs Terraform or OpenTofu 1.11")


def test_secrets_that_a_server_echoes_are_masked_in_any_form(plugin, account):
    url = "https://hooks.example/a?x=1&token=s3cret-one"
    data = "#cloud-config\npassword: s3cret-two <&>\n"
    cloudspace = CLOUDSPACE | {"cloudspace_name": "prod", "preemption_webhook_wo_version": 1}
    pool = {"vmcloudspace_name": "vms", "server_class": "c", "bid_price": 1, "user_data": data}
    account.add(
        "vmcloudspaces", {"region": "r", "vmSshKeyRef": {"name": "a", "namespace": "b"}}, "vms"
    )
    encoded = base64.b64encode(data.encode()).decode()
    for kind, planned, config, echoes in [
        (
            "cloudspace",
            cloudspace,
            {"preemption_webhook_wo": url},
            [
                html.escape(url),
                url.replace("&", "\\u0026"),
                url.replace("/", "\\/"),
                quote(url, ""),
            ],
        ),
        ("vmpool", pool, {}, [encoded, json.dumps(data), html.escape(data), data.splitlines()[1]]),
    ]:
        for echo in echoes:
            account.inject(
                {
                    "kind": "reply",
                    "match": "POST .*/namespaces/",
                    "status": 422,
                    "body": f"bad {echo}",
                }
            )
            error = said(
                plugin.call(
                    "ApplyResourceChange",
                    type_name=f"spot_{kind}",
                    planned=pack(planned),
                    config=pack(config),
                )
            )
            assert "[redacted]" in error and "s3cret" not in error and encoded[-12:] not in error, (
                error
            )


def test_what_a_server_says_cannot_leak_or_drive_the_terminal(plugin, account):
    target = {"Location": f"https://a.example/{'x' * 165}{account.token}"}
    account.inject({"kind": "reply", "match": "regions", "status": 302, "headers": target})
    assert account.token[:12] not in plugin.read_data("spot_regions")[1]
    message = json.dumps({"message": "a\x9b2Jb\u202ec\x7fd"})
    account.inject({"kind": "reply", "match": "regions", "status": 403, "body": message})
    assert "a\ufffd2Jb\ufffdc\ufffdd" in plugin.read_data("spot_regions")[1]
