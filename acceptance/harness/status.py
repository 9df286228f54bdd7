"""The status command."""

import json
import subprocess

from .workspace import Run, binary, private_environment, sanitizer_reports


class Status:
    def __init__(self, home, account):
        self.home, self.account = home, account
        self.env = private_environment(home) | account.environment

    def start(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([binary(), "status", *arguments], env=self.env, text=True, **pipes)

    def run(self, code, *arguments):
        running = self.start(*arguments)
        output = running.communicate(timeout=120)
        run = Run(running.returncode, *output)
        assert not sanitizer_reports(self.home), sanitizer_reports(self.home)
        secrets = [self.account.token, *self.account.tokens()["id"]]
        assert run.code == code and not any(each in run.text for each in secrets), run.text
        return run

    def report(self, code):
        """Of the only cloudspace."""
        (cloudspace,) = json.loads(self.run(code, "--json").stdout)["cloudspaces"]
        return cloudspace
