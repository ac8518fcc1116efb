"""Check that what run.py would install today has wheels for each kind of student's machine.

Nothing is installed, but this needs the package index. Where a package lacks a wheel, bound it
for that machine in pyproject.toml.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
MACHINES = {
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": PYTHONS[:3],  # Numba left Intel Macs before Python 3.14
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
}


def main() -> None:
    uv = os.getenv("UV") or shutil.which("uv") or sys.exit("Run this through run.py.")
    failed = False
    with tempfile.TemporaryDirectory() as name:
        # A copy is resolved afresh, as a new clone is, whatever this clone's uv.lock holds.
        project = Path(name)
        for part in ("pyproject.toml", "README.md", "klondike/__init__.py"):
            (project / part).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / part, project / part)
        options = ["--quiet", "--directory", name, "--python", sys.executable]
        export = [uv, "export", *options, "--all-extras", "--no-hashes", "--no-emit-project"]
        subprocess.run([*export, "--output-file", "chosen.txt"], check=True)

        # The versions are pinned, so uv cannot hide a missing wheel by taking an older release.
        resolve = [uv, "pip", "compile", *options, "chosen.txt", "--only-binary", ":all:"]
        for machine, pythons in MACHINES.items():
            for python in pythons:
                target = ["--no-deps", "--python-platform", machine, "--python-version", python]
                status = subprocess.call([*resolve, *target], stdout=subprocess.DEVNULL)
                print(f"{machine}, Python {python}: {'FAILED' if status else 'ok'}", flush=True)
                failed |= bool(status)
    sys.exit(failed)


if __name__ == "__main__":
    main()
