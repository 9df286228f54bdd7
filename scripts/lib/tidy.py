"""Runs clang-tidy on the files that it has not yet passed as they are now.

Usage: tidy.py BUILT-TREE RECORDS-DIRECTORY FILE...
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def fingerprints(tree: Path) -> dict[Path, str]:
    """Of all that a verdict depends on: the tool, the checks, the flags, the file and its headers.

    A file that the tree does not compile has none, and is always checked.
    """
    tool = [output_of("clang-tidy", "--version"), digest_of(Path(".clang-tidy"))]
    inputs: dict[Path, list[str]] = {}
    for entry in json.loads((tree / "compile_commands.json").read_text()):
        inputs.setdefault(Path(entry["file"]), [*tool]).append(entry["command"])
    found = {}
    for block in output_of("ninja", "-C", tree, "-t", "deps").strip().split("\n\n"):
        files = [tree / line.strip() for line in block.splitlines()[1:]]
        if files and files[0] in inputs:
            inputs[files[0]] += map(digest_of, files)
            # Without the checkout's path, so that a new clone is as quick.
            text = "\n".join(inputs[files[0]]).replace(os.getcwd(), "")
            found[files[0]] = hashlib.sha256(text.encode()).hexdigest()
    return found


def main() -> int:
    tree, records, *files = (Path(each).absolute() for each in sys.argv[1:])
    records.mkdir(exist_ok=True)
    known = fingerprints(tree)

    def passes(file: Path) -> bool:
        record = records / known[file] if file in known else None
        if record and record.exists():
            return True
        command = ["clang-tidy", "--quiet", "-p", str(tree), str(file)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            print(done.stdout + done.stderr, file=sys.stderr)
        elif record:
            record.touch()
        return not done.returncode

    with ThreadPoolExecutor(int(os.environ["JOBS"])) as pool:
        return 0 if all(list(pool.map(passes, files))) else 1


if __name__ == "__main__":
    sys.exit(main())
