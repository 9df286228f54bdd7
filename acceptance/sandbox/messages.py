"""HTTP requests and replies, apart from any socket."""

import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Json = dict[str, Any]


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str] = field(default_factory=dict)  # Names are in lower case.
    body: bytes = b""

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def bearer(self) -> str:
        return self.headers.get("authorization", "").removeprefix("Bearer ")

    def json(self) -> Any:
        """None if the body is not JSON."""
        try:
            return json.loads(self.body)
        except ValueError:
            return None


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    # If set, the connection closes after this many bytes of the body; -1 sends nothing at all.
    cut_at: int | None = None
    stalls: bool = False

    def json(self) -> Any:
        return json.loads(self.body)


def json_reply(content: Any, status: int = 200) -> Reply:
    return Reply(status, json.dumps(content).encode(), {"Content-Type": "application/json"})


def status_reply(code: int, reason: str, message: str) -> Reply:
    """A Kubernetes Status."""
    status = {"kind": "Status", "apiVersion": "v1", "status": "Failure"}
    return json_reply(status | {"reason": reason, "message": message, "code": code}, code)


def no_route() -> Reply:
    return Reply(404, b"404 page not found")
