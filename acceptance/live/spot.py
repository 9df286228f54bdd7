"""A plain client for Spot's API, apart from the provider, for questions that it never asks."""

import base64
import http.client
import json
import os
import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]
API = "/apis/ngpc.rxt.io/v1"


class LiveError(Exception):
    pass


class Answer(NamedTuple):
    status: int  # 0 if none came.
    content: Json

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_refusal(self) -> bool:
        return self.status in (400, 403, 409, 422)

    def __str__(self) -> str:
        return f"HTTP {self.status}: {self.content.get('message', 'no message')}"


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would send the token on to the new address."""

    def redirect_request(self, *_: Any) -> None:
        return None


def wait_for(condition: Callable[[], bool], seconds: float) -> bool:
    deadline, pause = time.monotonic() + seconds, 0.1
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(pause)
        pause = min(pause * 2, 10)
    return True


class Spot:
    def __init__(self, provider: Path) -> None:
        self._provider = provider
        given = os.environ.get("NGPC_APISERVER") or os.environ.get("SPOT_BASE_URL")
        self.url = (given or "https://spot.rackspace.com").strip().rstrip("/")
        self._opener = urllib.request.build_opener(_NoRedirects)
        self._token = self._sign_in()
        claims = json.loads(base64.urlsafe_b64decode(self._token.split(".")[1] + "=="))
        self.namespace: str = claims["org_id"].lower().replace("_", "-")

    def _sign_in(self) -> str:
        """Through the provider, which finds the token and checks the URLs."""
        done = subprocess.run(
            [self._provider, "kubectl-token"],
            capture_output=True,
            text=True,
            start_new_session=True,
        )
        if done.returncode:
            raise LiveError(done.stderr.strip())
        return str(json.loads(done.stdout)["status"]["token"])

    def _send_once(self, method: str, path: str, content: Json | None) -> Answer:
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": kind}
        body = None if content is None else json.dumps(content).encode()
        request = urllib.request.Request(self.url + path, body, headers, method=method)
        try:
            with self._opener.open(request, timeout=60) as response:
                status, text = response.status, response.read()
        except urllib.error.HTTPError as error:
            status, text = error.code, error.read()
        except (OSError, http.client.HTTPException) as error:
            return Answer(0, {"message": str(error)})
        try:
            return Answer(status, dict(json.loads(text.replace(self._token.encode(), b"***"))))
        except (ValueError, TypeError):
            return Answer(status, {})

    def send(self, method: str, path: str, content: Json | None = None) -> Answer:
        answer = self._send_once(method, path, content)
        if answer.status != 401:
            return answer
        self._token = self._sign_in()
        return self._send_once(method, path, content)

    def path(self, plural: str, name: str | None = None) -> str:
        if name == "":
            raise LiveError("an empty name would address every object of its kind")
        return f"{API}/namespaces/{self.namespace}/{plural}" + (f"/{name}" if name else "")

    def get(self, path: str) -> Json:
        answer = self.send("GET", path)
        if not answer.ok:
            raise LiveError(f"GET {path}: {answer}")
        return answer.content

    def lacks(self, path: str) -> bool:
        return self.send("GET", path).content.get("reason") == "NotFound"

    def items(self, path: str) -> list[Json]:
        page = self.get(path)
        found: list[Json] = page.get("items") or []
        while token := page.get("metadata", {}).get("continue"):
            page = self.get(f"{path}?continue={urllib.parse.quote(token)}")
            found += page.get("items") or []
        return found
