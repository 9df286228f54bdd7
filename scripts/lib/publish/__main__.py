"""The steps of scripts/package that write files of a fixed format."""

import sys
from pathlib import Path

from . import archive, site

match sys.argv[1:]:
    case ["archive", root, version, platform, gathered, out]:
        archive.write(Path(root), version, platform, Path(gathered), Path(out))
    case ["site", version, out]:
        site.add_release(version, Path(out), None)
    case ["site", version, out, key_id, key_file]:
        key = {"key_id": key_id, "ascii_armor": Path(key_file).read_text()}
        site.add_release(version, Path(out), key)
    case _:
        sys.exit("run scripts/package")
