"""One platform's zip. Nothing in it depends on the time, the machine's paths or its user."""

import hashlib
import json
import stat
import sys
import zipfile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from . import NAME

RELINKING = """
The GNU C Library is under the LGPL 2.1. To relink with your own build of it, take this
release's source, install your libc.a in place of the distribution's, and run scripts/build.
"""


class Component(NamedTuple):
    name: str
    version: str
    newest: str  # That Debian lists.

    def described(self, platform: str) -> dict[str, Any]:
        is_debians = "-" in self.version
        arch = platform.partition("_")[2] if "-dev" in self.name else "source"
        name, version = quote(self.name), quote(self.version)
        purl = (
            f"pkg:deb/debian/{name}@{version}?arch={arch}"
            if is_debians
            else f"pkg:generic/{name}@{version}"
        )
        entry: dict[str, Any] = {
            "type": "library",
            "name": self.name,
            "version": self.version,
            "purl": purl,
        }
        if self.version != self.newest:
            entry["properties"] = [{"name": f"{NAME}:behind", "value": self.newest}]
        return entry


def _sbom(version: str, platform: str, binary: bytes, components: list[Component]) -> str:
    subject = {
        "type": "application",
        "name": NAME,
        "version": version,
        "description": platform,
        "hashes": [{"alg": "SHA-256", "content": hashlib.sha256(binary).hexdigest()}],
    }
    document = {
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": {"component": subject},
        "components": [each.described(platform) for each in components],
    }
    return json.dumps(document, indent=2) + "\n"


def _notices(version: str, platform: str, folder: Path) -> bytes:
    head = (
        f"{NAME} {version} is statically linked with the libraries below.\n"
        "SBOM.cdx.json gives the version of each, by which its source can be had from Debian.\n"
    ) + (RELINKING if platform.startswith("linux") else "")
    texts = (
        f"\n======== {file.name}\n\n".encode() + file.read_bytes()
        for file in sorted(folder.iterdir())
    )
    return head.encode() + b"".join(texts)


def write(root: Path, version: str, platform: str, gathered: Path, out: Path) -> None:
    lines = (gathered / "components.txt").read_text().splitlines()
    components = sorted(Component(*line.split()) for line in lines)
    for each in components:
        if each.version != each.newest:
            print(
                f"warning: {platform}: {each.name} {each.version} is behind {each.newest}",
                file=sys.stderr,
            )

    suffix = ".exe" if platform.startswith("windows") else ""
    binary = (root / "build" / platform / f"{NAME}{suffix}").read_bytes()
    files = [
        ("LICENSE", (root / "LICENSE").read_bytes(), 0o644),
        ("NOTICES", _notices(version, platform, gathered / "notices"), 0o644),
        ("SBOM.cdx.json", _sbom(version, platform, binary, components).encode(), 0o644),
        (f"{NAME}_v{version}{suffix}", binary, 0o755),
    ]
    with zipfile.ZipFile(out / f"{NAME}_{version}_{platform}.zip", "w") as archive:
        for name, content, mode in files:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
