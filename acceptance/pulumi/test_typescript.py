"""The TypeScript example, with the SDK that Pulumi generates for the provider."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness.shell import shell
from harness.stack import PROVIDER
from harness.workspace import Workspace
from sandbox.tools import ROOT


def add_sdk(stack):
    schema = stack.run("package", "get-schema", "terraform-provider", PROVIDER).stdout
    sdk, modules = stack.path / "sdk", stack.path / "node_modules"
    subprocess.run([stack.tools / "nodesdk", sdk], input=schema, text=True, check=True)
    # Built with Go 1.26, this generator writes ./ for ../ in the SDK's own imports.
    for file in [*sdk.glob("types/*.ts"), *sdk.glob("config/*.ts")]:
        file.write_text(re.sub(r'"\./(utilities|types)', r'"../\1', file.read_text()))
    (modules / "@pulumi").mkdir(parents=True)
    installed = Path(os.environ["SPOT_NODE_MODULES"])
    for each in [*installed.glob("[!.]*"), *installed.glob("@pulumi/*")]:
        if each.name != "@pulumi":
            (modules / each.relative_to(installed)).symlink_to(each)
    (modules / "@pulumi/spot").symlink_to(sdk)


def compile_files(stack, *files):
    """Returns those that have errors."""
    options = ["--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs"]
    command = [os.environ["SPOT_NODE"], "node_modules/typescript/bin/tsc", *options, *files]
    done = subprocess.run(command, cwd=stack.path, capture_output=True, text=True, timeout=300)
    print(done.stdout)
    return set(re.findall(r"^(\S+)\(\d+,\d+\): error", done.stdout, re.M))


def test_it_type_checks_and_its_spot_part_runs(tmp_path, account, stack):
    account.be_strict()
    add_sdk(stack)
    shutil.copytree(ROOT / "examples/pulumi/typescript", tmp_path, dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("automation.js"), tmp_path)
    source = (tmp_path / "cluster.ts").read_text()
    (tmp_path / "wrong.ts").write_text(source.replace("bidPrice", "bid"))
    (tmp_path / "raised.ts").write_text(source.replace("bidPrice: 0.01", "bidPrice: 0.02"))
    sdk = [str(each.relative_to(tmp_path)) for each in tmp_path.glob("sdk/*.ts")]
    assert compile_files(stack, "index.ts", "wrong.ts", "raised.ts", *sdk) == {"wrong.ts"}

    def run(program, operation):
        """A second operation in one Node process hangs."""
        account.forget_requests()
        command = [os.environ["SPOT_NODE"], "automation.js", f"./{program}.js", operation]
        env = stack.env | {"RXTSPOT_TOKEN": account.token}
        return json.loads(shell(*command, cwd=tmp_path, env=env).splitlines()[-1])

    kubeconfig = run("cluster", "up")["outputs"]["kubeconfig"]
    assert kubeconfig["secret"] and account.ready_history()[-1] == 2
    kubectl = Workspace("terraform", tmp_path / "kubectl", account).kubectl
    kubectl(kubeconfig["value"], "get", "--raw=/version").says("gitVersion")
    stored = "".join(
        each.read_text(errors="replace") for each in tmp_path.glob(".pulumi/stacks/*/*")
    )
    assert "Kubeconfig" in stored and not any(each in stored for each in account.tokens()["id"])

    assert run("cluster", "preview")["changes"].keys() == {"same"}
    assert run("raised", "up")["outputs"]["kubeconfig"] == kubeconfig
    assert account.patches() == [{"spec": {"bidPrice": "0.02"}}]
    run("raised", "destroy")
    assert account.names() == set()
