"""Faults that the gateway injects, in place of a reply or after the server has acted."""

import json
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .messages import Reply, Request, json_reply, status_reply

Act = Callable[[], Reply]

ERROR_PAGE = (
    b"<html><head><title>Gateway</title></head><body><h1>upstream is down</h1></body></html>"
)


@dataclass
class Rule:
    kind: str
    match: str = ""  # A regular expression, searched for in "METHOD /path?query".
    skip: int = 0
    times: int = -1  # -1 is for ever.
    seconds: float = 1
    # For the kind "reply". The body is repeated, so that a test need not send a huge one.
    status: int = 200
    body: str = ""
    repeat: int = 1
    headers: dict[str, str] = field(default_factory=dict)
    acts: bool = False
    then: dict[str, Any] | None = None  # A rule that comes into force once this one has struck.


def _mistyped(value: Any) -> Any:
    return {key: [1] if isinstance(each, str) else "?" for key, each in value.items()}


def _after(act: Act, instead: Reply) -> Reply:
    act()
    return instead


def _cut(reply: Reply, stalls: bool) -> Reply:
    reply.cut_at, reply.stalls = len(reply.body) // 2, stalls
    return reply


def _late(reply: Reply, seconds: float) -> Reply:
    time.sleep(seconds)
    return reply


def _slow(act: Act, seconds: float) -> Reply:
    time.sleep(seconds)
    return act()


def _scripted(rule: Rule, act: Act) -> Reply:
    reply = Reply(rule.status, rule.body.encode() * rule.repeat, dict(rule.headers))
    return _after(act, reply) if rule.acts else reply


def _wrong_types(reply: Reply) -> Reply:
    try:
        return json_reply(_mistyped(json.loads(reply.body)), 200)
    except ValueError:
        return reply


def _resent(act: Act) -> Reply:
    """What a client sees when its request arrives twice."""
    act()
    return act()


KINDS: dict[str, Callable[[Rule, Act], Reply]] = {
    "throttle": lambda rule, _: Reply(429, b"slow down", {"Retry-After": f"{rule.seconds:.0f}"}),
    "error-page": lambda *_: Reply(503, ERROR_PAGE, {"Content-Type": "text/html"}),
    "error-after": lambda _, act: _after(
        act, Reply(502, ERROR_PAGE, {"Content-Type": "text/html"})
    ),
    "drop": lambda *_: Reply(0, cut_at=-1),
    "drop-after": lambda _, act: _after(act, Reply(0, cut_at=-1)),
    "stall": lambda _, act: _cut(act(), stalls=True),
    "truncate": lambda _, act: _cut(act(), stalls=False),
    "wrong-types": lambda _, act: _wrong_types(act()),
    "conflict": lambda *_: status_reply(409, "Conflict", "the object has been modified"),
    "resend": lambda _, act: _resent(act),
    "expire-page": lambda *_: status_reply(410, "Expired", "the continue parameter is too old"),
    "expire-token": lambda _, act: act(),
    "late": lambda rule, act: _late(act(), rule.seconds),
    "slow": lambda rule, act: _slow(act, rule.seconds),
    "reply": _scripted,
}


class Faults:
    def __init__(self, revoke_tokens: Callable[[], None]) -> None:
        self.rules: list[Rule] = []
        self._revoke_tokens = revoke_tokens
        self._lock = threading.Lock()

    def take(self, request: Request) -> Rule | None:
        with self._lock:
            for rule in self.rules:
                if not rule.times or not re.search(
                    rule.match, f"{request.method} {request.target}"
                ):
                    continue
                if rule.skip:
                    rule.skip -= 1
                    continue
                rule.times -= 1
                if rule.then:
                    self.rules = [*self.rules, Rule(**rule.then)]
                return rule
        return None

    def inject(self, rule: Rule, act: Act) -> Reply:
        if rule.kind == "expire-token":
            self._revoke_tokens()
        return KINDS[rule.kind](rule, act)
