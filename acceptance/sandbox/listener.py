"""A TLS server on a free loopback port, which can also misbehave on purpose."""

import contextlib
import socket
import ssl
import sys
import threading
from collections.abc import Callable
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .messages import Reply, Request

Route = Callable[[Request], Reply]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Listener"

    def _answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(self.server.route(Request(self.command, self.path, headers, body)))

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _answer  # noqa: N815

    def _send(self, reply: Reply) -> None:
        if reply.cut_at != -1:
            headers = {
                "Date": formatdate(usegmt=True),
                "Content-Length": len(reply.body),
            } | reply.headers
            lines = "".join(
                f"{name}: {value}\r\n" for name, value in headers.items() if value != ""
            )
            head = f"HTTP/1.1 {reply.status} Status\r\n{lines}\r\n".encode()
            self.wfile.write(head + reply.body[: reply.cut_at])
        if reply.stalls:
            self.rfile.read(1)  # Until the client gives up.
        if reply.cut_at is not None or reply.headers.get("Content-Length") == "":
            self.close_connection = True

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


class Listener(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, context: ssl.SSLContext, route: Route) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.route, self._context = route, context
        self.url = f"https://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_bind(self) -> None:
        # HTTPServer's own would look up this machine's name.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        with contextlib.closing(self._context.wrap_socket(request, server_side=True)) as secured:
            _Handler(secured, client_address, self)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)
