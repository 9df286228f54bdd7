"""What users can ask of a running sandbox."""

import os
import re
import sys

from . import catalogue
from .kube import Kube
from .messages import Json

CONTROL_VARIABLE = "SPOT_SANDBOX_CONTROL"


def _fail(message: str) -> int:
    print(f"error: {message}", file=sys.stderr)
    return 1


def _ask(action: str, content: Json) -> Json:
    try:
        port, namespace, token = os.environ[CONTROL_VARIABLE].split()
        control = Kube(int(port), os.environ["SSL_CERT_FILE"], token)
        reply: Json = control.call("POST", f"/{namespace}/{action}", content)
    except (KeyError, ValueError, OSError):
        sys.exit(_fail("no sandbox is running here: paste the lines that scripts/sandbox prints"))
    return reply


def move_price(server_class: str, price: str) -> int:
    if server_class not in catalogue.SERVER_CLASSES:
        return _fail(f"the sandbox has no class {server_class!r}")
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", price):
        return _fail(f"{price!r} is not a price, such as 0.5")
    _ask("market", {"class": server_class, "price": price})
    print(f"The market price of {server_class} is now {price}.")
    return 0


def show_availability() -> int:
    histories: dict[str, list[int]] = {
        f"{namespace}/{app}": history
        for namespace, apps in _ask("availability", {}).items()
        for app, history in apps.items()
    }
    for app, history in sorted(histories.items()):
        most = max(history)
        fewest = min(history[history.index(most) :])
        print(f"{app}: {history[-1]} available now. Since it had {most}, the fewest was {fewest}.")
    return 0 if histories else _fail("no pod with an app label has run; that needs --workloads")
