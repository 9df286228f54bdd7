"""Finds the pinned programs that the scripts install."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prefix(name: str) -> Path:
    cache = os.environ.get("SPOT_CACHE_DIR")
    if not cache:
        raise RuntimeError("SPOT_CACHE_DIR is not set: start this through one of scripts/")
    for line in (ROOT / "scripts/lib/tools.txt").read_text().splitlines():
        if line.startswith(f"{name} "):
            _, package, version = line.split()
            found = Path(cache, "tools", f"{package}-{version}")
            if not (found / ".complete").exists():
                raise RuntimeError(f"{package} {version} is not installed: run scripts/test")
            return found
    raise KeyError(name)


def program(name: str) -> Path:
    return prefix(name) / "bin" / name.removesuffix("-oldest")
