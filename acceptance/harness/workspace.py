"""A directory with a configuration, and a real CLI to run in it."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from sandbox import tools

ADDRESS = "terraform.local/local/spot"
VERSION = re.search(r" VERSION (\S+) LANG", (tools.ROOT / "CMakeLists.txt").read_text())[1]
NO_TLS = "TF_DISABLE_PLUGIN_TLS"
# Together these save a third of a short run. The core tests turn TLS on again.
SHORTCUTS = {"GOGC": "off", "GOMEMLIMIT": "500MiB", "GOMAXPROCS": "1", NO_TLS: "1"}
ALL_PLATFORMS = "darwin_amd64 darwin_arm64 linux_amd64 linux_arm64 windows_amd64"
PLATFORMS = sorted(os.environ.get("SPOT_PLATFORMS", ALL_PLATFORMS).split())
PLATFORM = "linux_" + {"x86_64": "amd64", "aarch64": "arm64"}[os.uname().machine]


def binary():
    return Path(os.environ.get("SPOT_BINARY", tools.ROOT / "build/terraform-provider-spot"))


def go_provider(name):
    return next(tools.prefix(f"provider-{name}").glob(f"plugins/**/terraform-provider-{name}_v*"))


def is_instrumented():
    return "SPOT_BINARY" in os.environ


def private_environment(home):
    """Nothing of the machine's own. Sanitizers report to files, since a CLI hides stderr."""
    reports = f"log_path={home}/sanitizer"
    return {
        "PATH": "/usr/bin:/bin",
        "HOME": str(home),
        "CHECKPOINT_DISABLE": "1",
        "ASAN_OPTIONS": f"{reports}:detect_leaks=1:detect_stack_use_after_return=1",
        "UBSAN_OPTIONS": f"{reports}:print_stacktrace=1",
        "TSAN_OPTIONS": f"{reports}:ignore_noninstrumented_modules=1",
    }


def sanitizer_reports(directory):
    return "".join(report.read_text() for report in Path(directory).rglob("sanitizer.*"))


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str

    @property
    def text(self):
        """All output on one line, as the CLIs wrap messages."""
        return " ".join((self.stdout + self.stderr).split())

    def says(self, *phrases):
        for phrase in phrases:
            assert phrase in self.text, f"{phrase!r} is not in:\n{self.stdout}{self.stderr}"
        return self


class Workspace:
    def __init__(self, cli, directory, account):
        self.cli, self.account = cli, account
        self.home, self.path = directory / "home", directory / "work"
        self.home.mkdir(parents=True)
        self.path.mkdir()
        self.env = private_environment(self.home) | account.environment
        self.env["TF_CLI_CONFIG_FILE"] = str(self.home / "cli.tfrc")
        self.env |= SHORTCUTS
        self.mirror = self.home / "mirror"
        self.mirror.mkdir()
        self._install()
        self.require(spot=ADDRESS)

    def _install(self):
        """An override spares each command a checksum of the binary, and each test an init."""
        override = self.home / "override"
        override.mkdir()
        (override / "terraform-provider-spot").symlink_to(binary())
        self._configure_cli(f'dev_overrides {{ "{ADDRESS}" = "{override}" }}')

    def _configure_cli(self, override=""):
        mirror = f'filesystem_mirror {{ path = "{self.mirror}" }}'
        (self.home / "cli.tfrc").write_text(f"provider_installation {{\n{override}\n{mirror}\n}}\n")

    def add_to_mirror(self, address, version, program):
        target = self.mirror / address / version / PLATFORM
        target.mkdir(parents=True)
        (target / f"terraform-provider-{address.rpartition('/')[2]}_v{version}").symlink_to(program)

    def add_go_provider(self, name):
        program = go_provider(name)
        for host in ("registry.terraform.io", "registry.opentofu.org"):
            self.add_to_mirror(f"{host}/hashicorp/{name}", program.parts[-3], program)

    def init(self):
        """Leaves the override for a real installation from the mirror."""
        if not (self.mirror / ADDRESS).exists():
            self.add_to_mirror(ADDRESS, VERSION, binary())
        self._configure_cli()
        return self.run("init")

    def require(self, **sources):
        required = {name: {"source": source} for name, source in sources.items()}
        self.write(json.dumps({"terraform": {"required_providers": required}}), "versions.tf.json")

    def write(self, text, name="main.tf"):
        (self.path / name).write_text(text, encoding="utf-8")

    def copy_example(self, source):
        shutil.copytree(source, self.path, dirs_exist_ok=True)
        if any("required_providers" in each.read_text() for each in self.path.glob("*.tf")):
            (self.path / "versions.tf.json").unlink(missing_ok=True)

    def configure(self, **resources):
        """Writes `spot_TYPE.NAME` for each TYPE or TYPE__NAME given; the default NAME is x."""
        blocks = {}
        for key, arguments in resources.items():
            kind, _, name = key.partition("__")
            blocks.setdefault(f"spot_{kind}", {})[name or "x"] = arguments
        self.write(json.dumps({"resource": blocks} if blocks else {}), "main.tf.json")

    def configure_data(self, sources):
        """`sources` maps TYPE.NAME to arguments."""
        blocks = {}
        for address, arguments in sources.items():
            kind, name = address.split(".")
            blocks.setdefault(kind, {})[name] = arguments
        self.write(json.dumps({"data": blocks}), "data.tf.json")

    def _command(self, arguments):
        verb = 2 if arguments[0] in ("state", "providers") else 1
        flags = [] if verb == 2 else ["-no-color"]
        if arguments[0] in ("plan", "apply", "destroy", "import", "init"):
            flags.append("-input=false")
        if arguments[0] in ("apply", "destroy"):
            flags.append("-auto-approve")
        return [tools.program(self.cli), *arguments[:verb], *flags, *arguments[verb:]]

    def start(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
        return subprocess.Popen(
            self._command(arguments),
            cwd=self.path,
            env=self.env,
            start_new_session=True,
            encoding="utf-8",
            errors="replace",
            **pipes,
        )

    def finish(self, process, codes=(0,), blames_provider=False):
        try:
            stdout, stderr = process.communicate(timeout=180)
        finally:
            process.kill()
        assert not sanitizer_reports(self.home), sanitizer_reports(self.home)
        assert process.returncode in codes, f"exit {process.returncode}\n{stdout}\n{stderr}"
        is_blamed = "Provider bug" in stderr or "bug in the provider" in " ".join(stderr.split())
        assert is_blamed == blames_provider, stderr
        return Run(process.returncode, stdout, stderr)

    def run(self, *arguments, codes=(0,)):
        return self.finish(self.start(*arguments), codes)

    def fails(self, *arguments):
        return self.run(*arguments, codes=(1,))

    def apply(self, *arguments):
        """The account's log then holds this apply's requests alone."""
        self.account.forget_requests()
        return self.run("apply", *arguments)

    def assert_empty_plan(self, *arguments):
        return self.run("plan", "-detailed-exitcode", *arguments)

    def converge(self, *arguments):
        run = self.apply(*arguments)
        self.assert_empty_plan()
        return run

    def plan(self, *arguments):
        """Saves the plan as `saved`, and maps each address that it changes to the change."""
        self.planned = self.run("plan", "-out=saved", *arguments)
        changes = json.loads(self.run("show", "-json", "saved").stdout).get("resource_changes", [])
        return {
            c["address"]: c["change"]
            for c in changes
            if c["change"]["actions"] not in (["no-op"], ["open"])
        }

    def warnings(self, *arguments):
        """All of a plan's, where the plain output would fold those that are alike."""
        lines = map(json.loads, self.run("plan", "-json", *arguments).stdout.splitlines())
        found = [line["diagnostic"] for line in lines if line["type"] == "diagnostic"]
        return " ".join(f"{each['summary']}: {each['detail']}" for each in found)

    def actions(self, *arguments):
        return {address: change["actions"] for address, change in self.plan(*arguments).items()}

    def state_text(self):
        file = self.path / "terraform.tfstate"
        return file.read_text() if file.exists() else ""

    def instances(self):
        found = {}
        for resource in json.loads(self.state_text() or "{}").get("resources", []):
            prefix = "data." if resource["mode"] == "data" else ""
            for instance in resource["instances"]:
                key = f"[{json.dumps(instance['index_key'])}]" if "index_key" in instance else ""
                key += f" (deposed {instance['deposed']})" if "deposed" in instance else ""
                found[f"{prefix}{resource['type']}.{resource['name']}{key}"] = instance
        return found

    def state(self, address):
        return self.instances()[address]["attributes"]

    def is_tainted(self, address):
        return self.instances()[address].get("status") == "tainted"

    def output(self, name):
        return json.loads(self.state_text())["outputs"][name]["value"]

    def tracked(self):
        """As Account.names, from state."""
        found = set()
        for address, instance in self.instances().items():
            kind, attributes = address.partition(".")[0], instance["attributes"]
            if kind == "spot_nodegroup":
                plurals = {False: "spotnodepools", True: "ondemandnodepools"}
                found |= {
                    (plurals[each["on_demand"]], each["name"]) for each in attributes["pools"]
                }
            elif kind.startswith("spot_") and kind != "spot_kubeconfig":
                found.add((kind.removeprefix("spot_") + "s", attributes["id"]))
        return found

    def pools(self):
        return {name for plural, name in self.tracked() if plural.endswith("pools")}

    def write_state(self, resources, provider=ADDRESS):
        """`resources` maps TYPE.NAME to attributes."""
        entries = [
            {
                "mode": "managed",
                "type": address.split(".")[0],
                "name": address.split(".")[1],
                "provider": f'provider["{provider}"]',
                "instances": [
                    {
                        "schema_version": 0,
                        "attributes": attributes,
                        "private": "eyJyZXNvdXJjZV92ZXJzaW9uIjoiTVRJeiJ9",
                    }
                ],
            }
            for address, attributes in resources.items()
        ]
        state = {"version": 4, "terraform_version": "1.3.0", "serial": 1, "lineage": "fixture"}
        self.write(json.dumps(state | {"resources": entries}), "terraform.tfstate")

    def kubectl(self, kubeconfig, *arguments):
        self.write(kubeconfig, "kubeconfig")
        command = [tools.program("kubectl"), "--kubeconfig=kubeconfig", *arguments]
        done = subprocess.run(
            command, cwd=self.path, env=self.env, capture_output=True, text=True, timeout=60
        )
        return Run(done.returncode, done.stdout, done.stderr)
