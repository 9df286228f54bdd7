"""A copy of tfplugin6/ alone builds, tests, installs and can be built against."""

import os
import shutil
import subprocess

from harness.shell import shell
from harness.workspace import VERSION
from sandbox import tools


def test_the_library_stands_alone(tmp_path):
    source, build, prefix = (tmp_path / name for name in ("source", "build", "prefix"))
    shutil.copytree(tools.ROOT / "tfplugin6", source)
    env = os.environ | {"TFPLUGIN6_CLI": str(tools.program("tofu"))}
    shell("cmake", "-S", source, "-B", build, "-G", "Ninja")
    shell("cmake", "--build", build)
    assert "examples_notes" in shell("ctest", "--test-dir", build, "--output-on-failure", env=env)
    shell("cmake", "--install", build, "--prefix", prefix)
    shutil.rmtree(build)

    env["PKG_CONFIG_PATH"] = str(next(prefix.rglob("pkgconfig")))
    assert shell("pkg-config", "--modversion", "tfplugin6", env=env) == f"{VERSION}\n"
    shutil.copytree(source / "examples/notes", tmp_path / "mine")
    shell("cmake", "-S", tmp_path / "mine", "-B", build, env=env)
    shell("cmake", "--build", build)
    shutil.rmtree(source)
    shell("ctest", "--test-dir", build, "--no-tests=error", "--output-on-failure", env=env)
    state = tmp_path / "mine/terraform.tfstate"
    state.write_text("mine")
    command = ["./test.sh", "../build/terraform-provider-notes"]
    shell(*command, env=env, cwd=state.parent)
    lost = env | {"PKG_CONFIG_PATH": ""}
    assert subprocess.run(command, env=lost, cwd=state.parent, capture_output=True).returncode
    assert state.read_text() == "mine" and not (state.parent / "main.tf").exists()

    headers = "".join(f"#include <tfplugin6/{each.name}>\n" for each in prefix.rglob("*.h"))
    (tmp_path / "main.cc").write_text(headers + "int main() { return tf_is_null(&tf_true); }\n")
    flags = shell("pkg-config", "--cflags", "--libs", "tfplugin6", env=env).split()
    shell("g++", "-Wall", "-Werror", tmp_path / "main.cc", *flags, "-o", tmp_path / "from-c++")
    shell(tmp_path / "from-c++")
