"""TLS, redirects and proxies."""

import contextlib
import select
import shutil
import socket
import socketserver
import threading
from pathlib import Path

import pytest

from harness.kinds import CLOUDSPACE
from harness.plugin import Plugin
from sandbox.pki import make_identity


class Tunnel(socketserver.StreamRequestHandler):
    """Relays CONNECT to loopback, whatever the name, so that no name is ever looked up."""

    def handle(self):
        head = b"".join(iter(self.rfile.readline, b"\r\n")).decode()
        self.server.seen.append(head)
        if "Proxy-Authorization: Basic bWU6cHc=" not in head:
            self.wfile.write(b"HTTP/1.1 407 Sign in\r\nContent-Length: 0\r\n\r\n")
            return
        with (
            contextlib.suppress(OSError),
            socket.create_connection(
                ("127.0.0.1", int(head.split()[1].rpartition(":")[2]))
            ) as server,
        ):
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            peers = {self.connection: server, server: self.connection}
            while data := (source := select.select(list(peers), [], [])[0][0]).recv(65536):
                peers[source].sendall(data)


@pytest.fixture
def proxy():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as server:
        server.daemon_threads, server.seen = True, []
        server.url = f"http://me:pw@127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def renamed(account, host):
    return {name: value.replace("127.0.0.1", host) for name, value in account.environment.items()}


def regions_error(tmp_path, environment):
    with Plugin(tmp_path, environment) as plugin:
        return plugin.configure() or plugin.read_data("spot_regions")[1]


def test_an_apply_through_a_proxy_with_a_private_ca(tf, account, proxy):
    tf.env |= renamed(account, "spot.test") | {"HTTPS_PROXY": proxy.url, "NO_PROXY": "other.test"}
    tf.configure(cloudspace=CLOUDSPACE)
    tf.converge()
    assert {head.split()[1].rpartition(":")[0] for head in proxy.seen} == {"spot.test"}
    assert "Bearer" not in "".join(proxy.seen)
    assert account.names() == {("cloudspaces", "prod")}


def test_loopback_is_never_proxied_and_a_refusing_proxy_is_named(tmp_path, account, proxy):
    wrong = {"https_proxy": proxy.url.replace(":pw@", ":wrong-password@")}
    assert regions_error(tmp_path, renamed(account, "localhost") | wrong) == ""
    assert proxy.seen == []
    error = regions_error(tmp_path, renamed(account, "spot.test") | wrong)
    assert (
        "HTTPS_PROXY refused the connection with HTTP 407" in error
        and "wrong-password" not in error
    )


def test_a_private_ca_in_a_directory(tmp_path, account):
    (tmp_path / "roots").mkdir()
    shutil.copy(account.info["ca"], tmp_path / "roots/any name.crt")
    trust = {"SSL_CERT_FILE": "", "SSL_CERT_DIR": f"{tmp_path}/missing:{tmp_path}/roots"}
    assert regions_error(tmp_path, account.environment | trust) == ""


def test_a_bad_certificate_or_host_name_is_refused_at_once(tmp_path, account, proxy):
    for roots in ("", account.info["cluster_ca"], str(tmp_path / "missing")):
        error = regions_error(tmp_path, account.environment | {"SSL_CERT_FILE": roots})
        assert "certificate was refused" in error and "SSL_CERT_FILE" in error
    error = regions_error(tmp_path, renamed(account, "wrong.test") | {"HTTPS_PROXY": proxy.url})
    assert "no alternative certificate subject name matches" in error
    assert (len(proxy.seen), account.requests()) == (1, [])


@pytest.mark.parametrize("variable", ["NGPC_APISERVER", "SPOT_AUTH_URL", "SPOT_PRICES_URL"])
def test_plain_http_is_refused_before_any_connection(tmp_path, account, proxy, variable):
    environment = account.environment | {variable: "http://spot.test", "HTTPS_PROXY": proxy.url}
    assert f"{variable} is plain http to spot.test" in regions_error(tmp_path, environment)
    assert (proxy.seen, account.requests()) == ([], [])


@pytest.mark.parametrize("match", ["oauth", "regions"])
def test_a_redirect_is_not_followed(plugin, account, match):
    target = f"{account.environment['SPOT_PRICES_URL']}/elsewhere"
    account.inject(
        {"kind": "reply", "match": match, "status": 307, "headers": {"Location": target}}
    )
    assert f'a redirect to "{target}"' in plugin.read_data("spot_regions")[1]
    assert account.requests(path="elsewhere") == []


@pytest.mark.parametrize(
    "form",
    ["http://me:s3cret@127.0.0.1:x", "htp://me:s3cret@127.0.0.1:1", "http://127.0.0.1:1/s3cret@a"],
)
def test_a_malformed_proxy_is_refused_at_once_and_never_quoted(tmp_path, account, form):
    environment = renamed(account, "spot.test") | {"HTTPS_PROXY": form, "TF_LOG": "trace"}
    with Plugin(tmp_path, environment) as plugin:
        plugin.configure()
        error = plugin.read_data("spot_regions")[1]
    log = plugin.log.read_text()
    assert "HTTPS_PROXY is not a URL" in error
    assert "s3cret" not in error + log and "trying again" not in log


@pytest.mark.slow
def test_a_cluster_behind_a_proxy_that_speaks_tls(tmp_path, account, proxy):
    identity = make_identity(tmp_path, "proxy")
    context, accept = identity.server_context(), proxy.get_request

    def accept_securely():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    proxy.get_request = accept_securely
    account.add_cloudspace()
    account.settle()
    account.switch(held="controller")
    endpoint = account.only("cloudspaces")["status"]["APIServerEndpoint"]
    status = {"APIServerEndpoint": endpoint.replace("127.0.0.1", "spot.test")}
    account.change("cloudspaces", "prod/status", status=status)
    roots = tmp_path / "roots.pem"
    roots.write_text(identity.ca.read_text() + Path(account.info["ca"]).read_text())
    settings = {"HTTPS_PROXY": proxy.url.replace("http:", "https:"), "SSL_CERT_FILE": str(roots)}
    with Plugin(tmp_path, account.environment | settings) as plugin:
        plugin.configure()
        config = {"cloudspace_name": "prod", "timeouts": {"read": "2s"}}
        state, said = plugin.read_data("spot_nodes", **config)
        assert (said, state["ready_count"], len(proxy.seen)) == ("", 0, 1)
        # The roots that are trusted for the proxy count for nothing at the cluster.
        status["APIServerEndpoint"] = (
            f"spot.test:{account.environment['NGPC_APISERVER'].rpartition(':')[2]}"
        )
        account.change("cloudspaces", "prod/status", status=status)
        account.forget_requests()
        assert "SSL" in plugin.read_data("spot_nodes", **config)[1]
        assert len(proxy.seen) > 1 and account.requests("GET", "nodes") == []
