"""Run a command in this project's own environment, setting it up first if need be.

    python run.py klondike    open the first notebook
    python run.py pytest      run the tests

This is `uv run` for a machine that has only Python and pip. It installs into .uv/ and .venv/
beside this file, so it also works where the system's Python refuses `pip install`.
"""

from __future__ import annotations  # an old Python must get as far as uv

import importlib.util
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / os.getenv("UV_PROJECT_ENVIRONMENT", ".venv")
OLDEST_PYTHON = (3, 11)

NO_PIP = "This Python has no pip. On Debian and Ubuntu, install the package python3-pip."
NO_WHEEL = """
{package} has no wheel (a ready-built package) for this Python on this kind of machine.
The Python may be too new, or an unusual build. Do one of these:
  - Install the usual 64-bit Python 3.13, and start run.py with it: python3.13 run.py klondike
    (on Windows, py -3.13 run.py klondike). If there is a folder {venv}, delete it first.
  - Use conda, which has builds of its own: see docs/students/install.md."""
NOT_SET_UP = """
uv could not set up the environment; its message above says why.
It does not read pip's settings: see "Behind a mirror or proxy" in docs/students/install.md."""


def fetch_uv() -> None:
    """Heed pip's settings for where to download from, but none for where or whether to install."""
    if not importlib.util.find_spec("pip"):
        sys.exit(NO_PIP)
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    lenient = dict(os.environ, PIP_REQUIRE_VIRTUALENV="0", PIP_REQUIRE_VENV="0")
    lenient["PIP_REQUIRE_HASHES"] = "0"
    plain = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    plain.update(PIP_CONFIG_FILE=os.devnull, PIP_ROOT_USER_ACTION="ignore")
    with tempfile.TemporaryDirectory() as folder:
        download = [*pip, "download", "--only-binary", "uv", "--dest", folder, "uv>=0.8"]
        if subprocess.call(download, env=lenient):
            sys.exit("pip could not download uv; its message above says why.")
        install = [*pip, "install", "--quiet", "--upgrade", "--target", str(ROOT / ".uv")]
        if subprocess.call([*install, "--no-index", "--find-links", folder, "uv"], env=plain):
            sys.exit(f"pip could not write uv into {ROOT}; its message above says why.")
    importlib.invalidate_caches()


def set_up(options: list[str]) -> None:
    """Install what is missing, and keep what the user has added."""
    uv = importlib.import_module("uv").find_uv_bin()
    new = not VENV.exists()
    if new and sys.version_info >= OLDEST_PYTHON:  # otherwise uv looks for one
        options = [*options, "--python", os.getenv("UV_PYTHON", sys.executable)]
    if not subprocess.call([uv, "run", *options, "python", "-c", "pass"]):
        return
    wheels_only = [uv, "sync", *options, "--frozen", "--dry-run", "--no-build"]
    trial = subprocess.run([*wheels_only, "--no-install-project"], capture_output=True)
    if new:  # so that the next try may use another Python
        shutil.rmtree(VENV, ignore_errors=True)
    lacking = re.search(rb"Distribution `([\w.-]+)==", trial.stderr)
    sys.exit(NO_WHEEL.format(package=lacking[1].decode(), venv=VENV) if lacking else NOT_SET_UP)


def main() -> None:
    command = sys.argv[1:]
    if not command or command[0] in ("-h", "--help"):
        print(__doc__)
        return

    sys.path.insert(0, str(ROOT / ".uv"))
    if not importlib.util.find_spec("uv"):
        fetch_uv()
    if sys.platform == "win32":
        os.environ.setdefault("UV_LINK_MODE", "copy")  # hard links fail in a OneDrive folder
    options = ["--project", str(ROOT)]
    if command[0] == "klondike":
        options += ["--no-dev", "--extra", "learn"]  # every lesson's needs, and no test tools
    set_up(options)

    os.environ["PIP_USER"] = "0"  # or %pip would refuse to install into the environment
    sys.argv = ["uv", "run", "--no-sync", *options, *command]
    runpy.run_module("uv", run_name="__main__")


if __name__ == "__main__":
    main()
