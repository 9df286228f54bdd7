"""Static files that are both a provider registry and a network mirror. Every link is relative."""

import base64
import hashlib
import json
import shutil
import sys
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


def _archives(zips: dict[str, Path], depth: int) -> Json:
    """For a list that is `depth` folders below the site's root."""
    return {
        platform: {"url": f"{'../' * depth}files/{file.name}", "hashes": _hashes(file)}
        for platform, file in zips.items()
    }


def _check_unchanged(site: Path, version: str, files: list[Path]) -> None:
    """Lock files hold a version to its hashes, even under init -upgrade."""
    for file in files:
        published = site / "files" / file.name
        if (
            file.suffix != ".sig"
            and published.exists()
            and published.read_bytes() != file.read_bytes()
        ):
            sys.exit(
                f"error: {site} already has version {version}, with other bytes in {file.name}. "
                "Changing it would break init for everyone who has locked it. Raise the version "
                "in CMakeLists.txt, or if that site was never published, delete it."
            )


def add_release(version: str, out: Path, key: Json | None) -> None:
    """Keeps the releases that the site already has, as they are."""
    site, prefix = out / "site", f"{NAME}_{version}_"
    files = sorted(out.glob(f"{prefix}*"))
    _check_unchanged(site, version, files)
    (site / "files").mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copyfile(file, site / "files" / file.name)
    zips = {file.stem.removeprefix(prefix): file for file in files if file.suffix == ".zip"}
    archives, in_own_mirror = _archives(zips, 4), _archives(zips, 5)
    for address in (OWN_ADDRESS, *OLD_ADDRESSES):
        _add_to_mirror(site / "mirror" / address, version, archives)
        _add_to_mirror(site / "mirrors" / version / address, version, in_own_mirror)
    # The stand-in stays the release that it first was. Each release's own mirror has it as that.
    for address in OLD_ADDRESSES:
        if not (site / "mirror" / address / f"{LAST_OLD_VERSION}.json").exists():
            _add_to_mirror(site / "mirror" / address, LAST_OLD_VERSION, archives)
        _add_to_mirror(site / "mirrors" / version / address, LAST_OLD_VERSION, in_own_mirror)
    if key:
        _add_to_registry(site, version, zips, key)
