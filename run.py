"""Run a command in this project's own environment, setting it up first if need be.

    python run.py klondike    open the first notebook
    python run.py pytest      run the tests

This is `uv run` for a machine that has only Python and pip. It installs into .uv/ and .venv/
beside this file, so it also works where the system's Python refuses `pip install`.
"""

import importlib.util
import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def main() -> None:
    command = sys.argv[1:]
    if not command or command[0] in ("-h", "--help"):
        print(__doc__)
        return

    sys.path.insert(0, str(ROOT / ".uv"))
    if not importlib.util.find_spec("uv"):
        pip = [sys.executable, "-m", "pip", "install", "--target", str(ROOT / ".uv"), "uv>=0.8"]
        if subprocess.call(pip):
            sys.exit("pip could not install uv. The first run needs pip and a network connection.")
        importlib.invalidate_caches()

    options = ["--no-dev"] if command[0] == "klondike" else []  # a student needs no test tools
    sys.argv = ["uv", "run", "--project", str(ROOT), *options, *command]
    runpy.run_module("uv", run_name="__main__")


if __name__ == "__main__":
    main()
