"""Static files that are both a provider registry and a network mirror. Every link is relative."""

import base64
import hashlib
import json
import shutil
import zipfile
from pathlib import Path
from typing import Any

from . import NAME

Json = dict[str, Any]
PROTOCOLS = ["6.0"]
OWN_ADDRESS = "terraform.local/local/spot"
OLD_ADDRESSES = ["registry.terraform.io/rackerlabs/spot", "registry.opentofu.org/rackerlabs/spot"]
# Modules that cannot be edited may pin the old provider's last version.
LAST_OLD_VERSION = "0.1.4"


def _read(path: Path, default: Json) -> Json:
    return dict(json.loads(path.read_text())) if path.exists() else default


def _write(path: Path, content: Json) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=2, sort_keys=True) + "\n")


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _hashes(archive: Path) -> list[str]:
    """As lock files have them: of the unpacked files, and of the zip."""
    with zipfile.ZipFile(archive) as opened:
        listing = "".join(
            f"{_sha256(opened.read(name))}  {name}\n" for name in sorted(opened.namelist())
        )
    unpacked = base64.b64encode(hashlib.sha256(listing.encode()).digest()).decode()
    return [f"h1:{unpacked}", f"zh:{_sha256(archive.read_bytes())}"]


def _add_to_mirror(folder: Path, version: str, archives: Json) -> None:
    _write(folder / f"{version}.json", {"archives": archives})
    index = _read(folder / "index.json", {"versions": {}})
    _write(folder / "index.json", {"versions": index["versions"] | {version: {}}})


def _add_to_registry(site: Path, version: str, zips: dict[str, Path], key: Json) -> None:
    _write(site / ".well-known/terraform.json", {"providers.v1": "/v1/providers/"})
    folder, files = site / "v1/providers/local/spot", "../" * 7 + "files"
    platforms = []
    for platform, archive in zips.items():
        system, arch = platform.split("_")
        platforms.append({"os": system, "arch": arch})
        download = {
            "protocols": PROTOCOLS,
            "filename": archive.name,
            "download_url": f"{files}/{archive.name}",
            "shasum": _sha256(archive.read_bytes()),
            "shasums_url": f"{files}/{NAME}_{version}_SHA256SUMS",
            "shasums_signature_url": f"{files}/{NAME}_{version}_SHA256SUMS.sig",
            "signing_keys": {"gpg_public_keys": [key]},
        }
        _write(folder / version / "download" / system / arch, platforms[-1] | download)
    listed = _read(folder / "versions", {"versions": []})["versions"]
    others = [each for each in listed if each["version"] != version]
    entry = {"version": version, "protocols": PROTOCOLS, "platforms": platforms}
    _write(folder / "versions", {"versions": [*others, entry]})


def add_release(version: str, out: Path, key: Json | None) -> None:
    """Keeps the releases that the site already has."""
    site, prefix = out / "site", f"{NAME}_{version}_"
    (site / "files").mkdir(parents=True, exist_ok=True)
    for file in out.glob(f"{prefix}*"):
        shutil.copyfile(file, site / "files" / file.name)
    zips = {file.stem.removeprefix(prefix): file for file in sorted(out.glob(f"{prefix}*.zip"))}
    archives = {
        platform: {"url": f"../../../../files/{file.name}", "hashes": _hashes(file)}
        for platform, file in zips.items()
    }
    for address in (OWN_ADDRESS, *OLD_ADDRESSES):
        _add_to_mirror(site / "mirror" / address, version, archives)
    for address in OLD_ADDRESSES:
        _add_to_mirror(site / "mirror" / address, LAST_OLD_VERSION, archives)
    if key:
        _add_to_registry(site, version, zips, key)
