"""A Pulumi project and stack, on a file backend, with the real engine and bridge."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import yaml

from sandbox.tools import ROOT

from .shell import shell
from .workspace import Run, binary, private_environment

PROVIDER = "./bin/terraform-provider-spot"


class Stack:
    def __init__(self, directory, account):
        self.account, self.path = account, directory
        self.tools = Path(os.environ["SPOT_PULUMI_BIN"])
        self.env = private_environment(directory) | account.environment
        self.env |= {
            "PATH": f"{self.tools}:/usr/bin:/bin",
            "PULUMI_HOME": str(directory / ".pulumi"),
            "PULUMI_BACKEND_URL": f"file://{directory}",
            "PULUMI_CONFIG_PASSPHRASE": "test",
            "PULUMI_SKIP_UPDATE_CHECK": "true",
            "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
            "PULUMI_DISABLE_REGISTRY_RESOLVE": "true",
            # Should Pulumi try to reach any host but loopback, it fails here.
            "HTTPS_PROXY": "http://127.0.0.1:0",
            "TFPLUGIN6_CLOCK_RATE": "10",
            "GOGC": "400",
        }
        self._token = self.env.pop("RXTSPOT_TOKEN")
        self._sessions = set()

    def set_up(self):
        """Makes the project and its stack, which other tests can copy."""
        bridge = self.path / ".pulumi/plugins/resource-terraform-provider-v1.0.0"
        bridge.mkdir(parents=True)
        (bridge / "pulumi-resource-terraform-provider").symlink_to(self.tools / "dynamic")
        (self.path / "bin").mkdir()
        (self.path / PROVIDER).symlink_to(binary())
        (self.path / "Pulumi.yaml").write_text("name: spot-example\nruntime: yaml\n")
        self.run("package", "add", "terraform-provider", PROVIDER)
        self.run("stack", "init", "test")

    def copy(self, source):
        shutil.copytree(source, self.path, symlinks=True, dirs_exist_ok=True)
        self._project = yaml.safe_load((self.path / "Pulumi.yaml").read_text())
        self.run("stack", "select", "test")
        self.run("config", "set", "--secret", "spot:token", stdin=self._token)

    def start(self, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [self.tools / "pulumi", "--non-interactive", "--color=never", *arguments]
        process = subprocess.Popen(
            command, cwd=self.path, env=self.env, text=True, start_new_session=True, **pipes
        )
        self._sessions.add(process.pid)
        return process

    def end_plugins(self):
        """Pulumi gives each plugin its own process group, so a signal can leave them behind."""
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):  # It has ended, or is another user's.
                pid, directory = int(entry.name), (entry / "cwd").readlink()
                # Another test's process may have the number of a session that has ended.
                if os.getsid(pid) in self._sessions and directory.is_relative_to(self.path):
                    os.kill(pid, signal.SIGKILL)

    def finish(self, process, codes, stdin=""):
        try:
            stdout, stderr = process.communicate(stdin, timeout=300)
        finally:
            process.kill()
        assert process.returncode in codes, f"exit {process.returncode}\n{stdout}{stderr}"
        return Run(process.returncode, stdout, stderr)

    def run(self, *arguments, succeeds=True, stdin=""):
        """With None for `succeeds`, it may succeed or fail."""
        codes = {True: [0], False: range(1, 256), None: range(256)}[succeeds]
        return self.finish(self.start(*arguments), codes, stdin)

    def write(self, program):
        (self.path / "Pulumi.yaml").write_text(json.dumps(program | self._project, indent=1))

    def up(self, program, succeeds=True):
        self.write(program)
        self.account.forget_requests()
        return self.run("up", "--yes", succeeds=succeeds)

    def warnings(self):
        return self.run("preview", "--refresh")

    def logged_warnings(self):
        """Follows the guide's commands for older bridges."""
        guide = (ROOT / "docs/guides/pulumi.md").read_text().partition("## Warnings")[2]
        commands = re.search(r"```sh\n(.*?)```", guide, re.S)[1]
        shell("bash", "-ec", commands, cwd=self.path, env=self.env)
        return Run(0, (self.path / "warnings.log").read_text(), "")

    def assert_no_changes(self):
        self.run("preview", "--expect-no-changes", "--diff")

    def outputs(self, *flags):
        return json.loads(self.run("stack", "output", "--json", *flags).stdout)

    def resources(self):
        found = json.loads(self.run("stack", "export").stdout)["deployment"].get("resources", [])
        return [each for each in found if each["type"].startswith("spot:")]

    def tracked(self):
        """As Account.names, from the stack."""
        return {
            (each["type"].rpartition(":")[2].lower() + "s", each["id"])
            for each in self.resources()
            if not each["type"].endswith(":Kubeconfig")
        }
