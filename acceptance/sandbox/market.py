"""Moves a price in a running sandbox, so that users can rehearse a lost auction."""

import os
import re
import sys

from . import catalogue
from .kube import Kube

CONTROL_VARIABLE = "SPOT_SANDBOX_CONTROL"


def _fail(message: str) -> int:
    print(f"error: {message}", file=sys.stderr)
    return 1


def move_price(server_class: str, price: str) -> int:
    if server_class not in catalogue.SERVER_CLASSES:
        return _fail(f"the sandbox has no class {server_class!r}")
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", price):
        return _fail(f"{price!r} is not a price, such as 0.5")
    try:
        port, namespace, token = os.environ[CONTROL_VARIABLE].split()
        control = Kube(int(port), os.environ["SSL_CERT_FILE"], token)
        control.call("POST", f"/{namespace}/market", {"class": server_class, "price": price})
    except (KeyError, ValueError, OSError):
        return _fail("no sandbox is running here: paste the lines that scripts/sandbox prints")
    print(f"The market price of {server_class} is now {price}.")
    return 0
