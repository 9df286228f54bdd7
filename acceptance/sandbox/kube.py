"""A small client for a Kubernetes API on loopback."""

import json
import queue
import select
import ssl
import time
from collections.abc import Iterator
from http.client import HTTPSConnection
from typing import Any

from .messages import Json, Reply, Request

GROUP = "ngpc.rxt.io"
API = f"/apis/{GROUP}/v1"
MERGE_PATCH = "application/merge-patch+json"


def path_of(namespace: str, plural: str, name: str = "") -> str:
    return f"{API}/namespaces/{namespace}/{plural}" + (f"/{name}" if name else "")


class KubeError(Exception):
    def __init__(self, reply: Reply) -> None:
        super().__init__(f"HTTP {reply.status}: {reply.body.decode(errors='replace')}")
        self.status = reply.status


class Kube:
    def __init__(self, port: int, ca: str, token: str) -> None:
        self.port, self.ca, self.token = port, ca, token
        self._context = ssl.create_default_context(cafile=ca)
        self._idle: queue.LifoQueue[HTTPSConnection] = queue.LifoQueue()

    def _connection(self) -> HTTPSConnection:
        while True:
            try:
                connection = self._idle.get_nowait()
            except queue.Empty:
                return HTTPSConnection("127.0.0.1", self.port, context=self._context)
            # An idle connection is readable only once the server has closed it.
            if connection.sock and not select.select([connection.sock], [], [], 0)[0]:
                return connection
            connection.close()

    def send(self, request: Request) -> Reply:
        headers = {k: v for k, v in request.headers.items() if k in ("accept", "content-type")}
        connection = self._connection()
        connection.request(
            request.method,
            request.target,
            request.body or None,
            headers | {"Authorization": f"Bearer {self.token}"},
        )
        response = connection.getresponse()
        content_type = {"Content-Type": response.getheader("Content-Type", "text/plain")}
        reply = Reply(response.status, response.read(), content_type)
        self._idle.put(connection)
        return reply

    def call(self, method: str, target: str, content: Any = None) -> Any:
        content_type = MERGE_PATCH if method == "PATCH" else "application/json"
        body = b"" if content is None else json.dumps(content).encode()
        reply = self.send(Request(method, target, {"content-type": content_type}, body))
        if reply.status >= 300:
            raise KubeError(reply)
        return reply.json()

    def find(self, target: str) -> Json | None:
        reply = self.send(Request("GET", target))
        return reply.json() if reply.status == 200 else None

    def watch(self, target: str, version: str) -> Iterator[Json]:
        connection = self._connection()
        query = f"?watch=1&resourceVersion={version}"
        connection.request("GET", target + query, headers={"Authorization": f"Bearer {self.token}"})
        response = connection.getresponse()
        if response.status == 200:
            yield from map(json.loads, response)
        else:
            time.sleep(0.1)  # A 429 while the server fills its cache for a new kind.
        connection.close()
