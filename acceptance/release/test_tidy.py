"""The lint skips a file that has passed, until anything that the verdict depends on changes."""

import subprocess
import sys

import pytest

from harness.shell import shell
from sandbox import tools

FILES = {
    ".clang-tidy": "{Checks: '-*,clang-analyzer-core.*', WarningsAsErrors: '*'}",
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.20)
        project(share C)
        set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
        add_library(share share.c)
        target_compile_definitions(share PRIVATE ABSENT=1)
    """,
    "share.h": "#define PEOPLE 2\n",
    "share.c": '#include "share.h"\nint share(int x) { return x / (PEOPLE - ABSENT); }\n',
}


@pytest.mark.parametrize(
    ("file", "old", "new", "finding"),
    [
        ("share.c", "PEOPLE -", "1 -", "DivideZero"),
        ("share.h", "2", "1", "DivideZero"),
        ("CMakeLists.txt", "ABSENT=1", "ABSENT=2", "DivideZero"),
        (".clang-tidy", "-*,", "-*,readability-*,", "identifier-length"),
    ],
)
def test_a_change_is_checked_again(tmp_path, file, old, new, finding):
    def tidy():
        shell("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja")
        shell("cmake", "--build", tmp_path / "build")
        command = [sys.executable, tools.ROOT / "scripts/lib/tidy.py", "build", "passed", "share.c"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    assert tidy().returncode == 0 and len(list((tmp_path / "passed").iterdir())) == 1
    (tmp_path / file).write_text(FILES[file].replace(old, new))
    for failed in (tidy(), tidy()):
        assert failed.returncode == 1 and finding in failed.stderr
