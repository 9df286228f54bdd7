"""Where the token comes from, and what happens when it is wrong."""

import socket

import pytest

from harness.account import Account
from harness.kinds import CLOUDSPACE, FLEET, fleet
from harness.plugin import Plugin

REGIONS = 'data "spot_regions" "all" {}\n'


@pytest.mark.core
def test_each_source_of_the_token_in_its_order(tf, account):
    variables = [
        "RXTSPOT_TOKEN",
        "RXTSPOT_TOKEN_FILE",
        "RACKSPACE_SPOT_TOKEN",
        "SPOT_REFRESH_TOKEN",
    ]

    def offer(*tokens):
        (tf.home / "token").write_text(f"{tokens[2]}\n")
        tf.write(f'provider "spot" {{ token = "{tokens[0]}" }}\n{REGIONS}')
        tf.env |= dict(
            zip(variables, [tokens[1], str(tf.home / "token"), *tokens[3:5]], strict=True)
        )
        (tf.home / ".spot_config").write_text(f"org: team\nrefreshToken: {tokens[5]}\n")

    for position in range(6):
        offer(*[" "] * position, f" {account.token} ", *["wrong-token"] * (5 - position))
        tf.run("plan")
    offer(*[""] * 6)
    tf.fails("plan").says(
        "No token was found", *variables, "~/.spot_config", "API Access > Terraform"
    )


def test_settings_in_the_provider_block_win(tf, account):
    urls = {
        "api_url": "NGPC_APISERVER",
        "auth_url": "SPOT_AUTH_URL",
        "prices_url": "SPOT_PRICES_URL",
    }
    settings = "".join(f'{name} = "{tf.env[variable]}/"\n' for name, variable in urls.items())
    price = 'data "spot_price" "x" { server_class = "gp.vs1.medium-dfw" }\n'
    tf.write(f'provider "spot" {{\n{settings}}}\n{price}')
    tf.env |= dict.fromkeys(urls.values(), "not a URL")
    tf.run("plan")
    tf.write(price)
    tf.fails("plan").says("NGPC_APISERVER is not a URL that starts with https://")
    tf.env |= account.environment | {
        "NGPC_APISERVER": "",
        "SPOT_BASE_URL": account.environment["NGPC_APISERVER"],
    }
    tf.run("plan")
    tf.env["RXTSPOT_CLIENT_ID"] = "another&client"
    tf.fails("plan").says("Unknown client")


@pytest.mark.core
def test_a_wrong_token_says_what_to_do(tf, account):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.env["RXTSPOT_TOKEN"] = "v1.not-the-token"
    run = tf.fails("apply").says(
        "Unknown or invalid token", "(RXTSPOT_TOKEN)", "API Access > Terraform"
    )
    assert "not-the-token" not in run.text
    tf.env["RXTSPOT_TOKEN"] = account.through_gateway().token
    tf.fails("apply").says(
        "RXTSPOT_TOKEN holds an ID or access token", "in place of a refresh token"
    )
    assert account.names() == set()


def test_a_refused_login_is_tried_once(tf, account):
    account.inject(
        {"kind": "reply", "match": "oauth", "status": 403, "body": '{"error": "invalid_grant"}'}
    )
    tf.write(REGIONS + 'data "spot_serverclasses" "all" {}\ndata "spot_cloudspaces" "all" {}')
    tf.fails("plan").says("invalid_grant")
    assert len(account.requests()) == 1


@pytest.mark.core
def test_an_unreachable_api_says_what_to_do(tf, fast):
    fast(500)
    tf.configure(cloudspace=CLOUDSPACE)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        tf.env["NGPC_APISERVER"] = f"https://127.0.0.1:{unused.getsockname()[1]}"
        run = tf.fails("apply").says(
            'Cannot create cloudspace "prod"',
            tf.env["NGPC_APISERVER"],
            "Check the network, api_url",
        )
    assert "may exist" not in run.text


def test_another_organisations_token_is_an_error_not_an_empty_state(tf, account, fast):
    tf.configure(**fleet())
    tf.apply()
    other, objects = Account(), account.names()
    tf.env |= other.environment
    for command in (["plan"], ["destroy", "-refresh=false"]):
        tf.fails(*command).says("another organisation", account.namespace, other.namespace)
    assert tf.tracked() == account.names() == objects
    assert (len(objects), other.writes()) == (len(FLEET), [])


def test_an_unknown_token_never_falls_back_to_the_environment(tf, account):
    other = Account()
    tf.env["RXTSPOT_TOKEN"] = other.token
    tf.env["TF_VAR_token"] = account.token
    source = 'variable "token" {}\nprovider "spot" { token = terraform_data.t.output }\n'
    source += 'resource "terraform_data" "t" {\n input = var.token\n triggers_replace = %d\n}\n'
    tf.write(source % 1)
    tf.configure(cloudspace=CLOUDSPACE)
    tf.converge()
    tf.write(source % 2)
    tf.configure(cloudspace=CLOUDSPACE | {"preemption_webhook": "https://a.example/"})
    tf.converge().says("Not refreshed")
    assert account.only("cloudspaces")["spec"]["webhook"] == "https://a.example/"
    tf.write(source % 3 + REGIONS)
    tf.fails("plan").says("settings are not known yet")
    assert other.requests() == []


def test_a_rotated_refresh_token_is_used_and_reported(plugin, account):
    account.switch(rotates_refresh_token=True)
    account.inject({"kind": "expire-token", "match": "regions", "times": 1})
    state, warnings = plugin.read_data("spot_regions")
    assert state["names"]
    assert "Spot replaced the refresh token" in warnings
    assert [each["status"] for each in account.requests()] == [200, 401, 200, 200]


@pytest.mark.parametrize("skew", [-7 * 86400, 0, 7 * 86400])
def test_the_token_is_renewed_before_it_expires_whatever_the_clock_says(tmp_path, account, skew):
    # 70 minutes of the provider's time, in which a one-hour token needs one renewal.
    account.switch(clock_skew=skew, token_lifetime=3600, held="provisioning")
    account.add_cloudspace()
    with Plugin(tmp_path, account.environment | {"TFPLUGIN6_CLOCK_RATE": "2000"}) as plugin:
        plugin.configure()
        _, error = plugin.read_data("spot_kubeconfig", id="prod", timeouts={"read": "70m"})
    assert "timeouts.read ran out" in error
    # A busy machine can overrun into a later renewal.
    assert 2 <= len(account.requests("POST", "/oauth/token")) <= 4
    assert {each["status"] for each in account.requests()} == {200}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spot_config_saved_on_windows(tf, account, encoding):
    del tf.env["RXTSPOT_TOKEN"]
    text = f'# Café\r\norg: team\r\nrefresh_token: "Bearer {account.token}"  # mine\r\n'
    (tf.home / ".spot_config").write_bytes(text.encode(encoding))
    tf.write(REGIONS)
    tf.run("plan")
    assert [each["status"] for each in account.requests()] == [200, 200]
