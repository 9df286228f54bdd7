"""A copy of tfplugin6/ alone builds, tests, installs and can be built against."""

import os
import re
import shutil
import subprocess

from harness.shell import shell
from harness.workspace import VERSION
from sandbox import tools

FROM_CXX = """
int main() {
    tf_call call = {tf_arena_new()};
    const tf_value *map = TF_MAP_OF(call.arena, {"a", tf_integer(call.arena, 1)}, {"b", &tf_true});
    tf_error(&call, TF_AT("a"), "Summary", "%zu", map->count);
    return !(call.failed && map->count == 2 && tf_text_equal(call.diagnostics->path->name, "a"));
}
"""


def test_the_library_stands_alone(tmp_path):
    source, build, prefix = (tmp_path / name for name in ("source", "build", "prefix"))
    shutil.copytree(tools.ROOT / "tfplugin6", source)
    readme = (source / "README.md").read_text()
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
    (tmp_path / "main.cc").write_text(headers + FROM_CXX)
    flags = shell("pkg-config", "--cflags", "--libs", "tfplugin6", env=env).split()
    shell("g++", "-Wall", "-Werror", tmp_path / "main.cc", *flags, "-o", tmp_path / "from-c++")
    shell(tmp_path / "from-c++")

    recipe = re.search(r"## One static file.*?```sh\n(.*?)```", readme, re.S)[1]
    shell("bash", "-ec", recipe, cwd=state.parent, env=env | {"CJSON": os.environ["SPOT_CJSON"]})
    layout = shell("readelf", "--dynamic", "--segments", state.parent / "terraform-provider-notes")
    assert "NEEDED" not in layout and "INTERP" not in layout
    shell("./test.sh", "terraform-provider-notes", env=env, cwd=state.parent)
