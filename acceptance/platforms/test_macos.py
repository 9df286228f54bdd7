"""The macOS binaries cannot run here, so this reads their format, imports and signature."""

import hashlib
import struct
import zipfile

import pytest

from harness.workspace import PLATFORMS, VERSION
from sandbox.tools import ROOT

CPU_TYPES = {"amd64": 0x01000007, "arm64": 0x0100000C}
EXECUTABLE, PIE, TWO_LEVEL, NO_UNDEFINED = 2, 0x200000, 0x80, 0x1
LOAD_LIBRARY, CODE_SIGNATURE, BUILD_VERSION = 0xC, 0x1D, 0x32
OTHER_LOADS = {0x80000018, 0x8000001F, 0x8000001C, 0x20, 0x80000023}  # Weak, re-exported, rpath...


def binary_for(arch):
    with zipfile.ZipFile(
        ROOT / f"build/dist/terraform-provider-spot_{VERSION}_darwin_{arch}.zip"
    ) as zipped:
        return zipped.read(f"terraform-provider-spot_v{VERSION}")


def load_commands(binary):
    at, found = 32, []
    for _ in range(struct.unpack_from("<I", binary, 16)[0]):
        kind, size = struct.unpack_from("<II", binary, at)
        found.append((kind, binary[at : at + size]))
        at += size
    return found


@pytest.mark.parametrize("arch", [each for each in CPU_TYPES if f"darwin_{each}" in PLATFORMS])
def test_it_is_a_position_independent_program_that_needs_only_the_system(arch):
    binary = binary_for(arch)
    magic, cpu, _, kind, _, _, flags = struct.unpack_from("<7I", binary)
    assert (magic, cpu, kind) == (0xFEEDFACF, CPU_TYPES[arch], EXECUTABLE)
    assert ~flags & (PIE | TWO_LEVEL | NO_UNDEFINED) == 0
    commands = load_commands(binary)
    libraries = [body[24:].rstrip(b"\0") for kind, body in commands if kind == LOAD_LIBRARY]
    assert libraries == [b"/usr/lib/libSystem.B.dylib"]
    assert OTHER_LOADS.isdisjoint(dict(commands))
    assert struct.unpack_from("<II", dict(commands)[BUILD_VERSION], 8) == (1, 12 << 16)  # macOS 12.


def is_validly_signed(binary):
    start, size = struct.unpack_from("<II", dict(load_commands(binary))[CODE_SIGNATURE], 8)
    signature = binary[start : start + size]
    magic, _, _, slot, offset = struct.unpack_from(">5I", signature)
    assert (magic, slot) == (0xFADE0CC0, 0)
    directory = signature[offset:]
    magic, _, _, flags, hashes_at, _, _, count, limit = struct.unpack_from(">9I", directory)
    hash_size, hash_type, _, page_bits = directory[36:40]
    ad_hoc, sha256, page = 0x2, 2, 1 << page_bits
    assert (magic, flags & ad_hoc, hash_size, hash_type, limit) == (
        0xFADE0C02,
        ad_hoc,
        32,
        sha256,
        start,
    )
    pages = (binary[at : min(at + page, limit)] for at in range(0, limit, page))
    return directory[hashes_at : hashes_at + 32 * count] == b"".join(
        hashlib.sha256(each).digest() for each in pages
    )


def test_arm64_has_a_valid_ad_hoc_signature():
    binary = binary_for("arm64")
    assert is_validly_signed(binary)
    assert not is_validly_signed(binary.replace(b"kubectl-token", b"kubectl-tokem"))
