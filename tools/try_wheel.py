"""Build the wheel, install it in a clean environment, and use it as a student would.

With --installed, try the package in the environment that runs this script instead.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import urllib.request
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIRST_LESSON = "01-play-a-hand.ipynb"
MAIN_JOB = """
import klondike
from klondike import strategies

board = klondike.play(7)
board.game.play("draw")
assert "image/png" in str(board.game._repr_mimebundle_())
players = {"control": strategies.tips(), "reveal first": strategies.tips(reveal_first=True)}
results = klondike.compare(players, deals=5000, progress=False)
wins = results.games.groupby("strategy", observed=True).won.sum()
assert wins["reveal first"] > wins["control"] > 0, wins
results.plot()
assert klondike.solve(klondike.Game(7), seconds=60).winnable is not None
print(klondike.__file__.encode("ascii", "replace").decode(), wins.to_dict())
"""


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    subprocess.run(command, cwd=cwd, check=True, timeout=1200)


def check_contents(wheel: Path) -> None:
    """The wheel has every notebook, data file, script and style sheet, and no litter."""
    expected = {"klondike/py.typed", f"klondike/notebooks/{FIRST_LESSON}"}
    for folder, prefix in (("klondike", ""), ("notebooks", "klondike/"), ("docs", "klondike/")):
        for path in (ROOT / folder).rglob("*"):
            name = path.relative_to(ROOT)
            if path.is_file() and not any(p.startswith((".", "__pycache__")) for p in name.parts):
                expected.add(prefix + name.as_posix())
    with zipfile.ZipFile(wheel) as archive:
        found = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert found == expected, f"missing: {expected - found}, unexpected: {found - expected}"
    assert {".js", ".css"} <= {Path(name).suffix for name in found}


def check_installed(scratch: Path) -> None:
    scripts = Path(sysconfig.get_path("scripts"))  # PATH may lead to another environment
    klondike = scripts / "klondike"
    folder = scratch / "Mūsų klasės žaidimai"
    run(klondike, "--version", cwd=scratch)
    run(klondike, "--copy-only", folder, cwd=scratch)
    run(scripts / "jupyter-execute", "--inplace", FIRST_LESSON, cwd=folder)
    run(sys.executable, "-c", MAIN_JOB, cwd=folder)

    work = (folder / FIRST_LESSON).read_bytes()
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token = os.urandom(16).hex()
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--log-level=WARN"]
    options += [f"--IdentityProvider.token={token}", "--ServerApp.port_retries=0"]
    with subprocess.Popen([klondike, folder, "--", *options], cwd=scratch) as lab:
        try:
            address, page = fetch(f"http://127.0.0.1:{port}/?token={token}")
            assert f"/lab/tree/{FIRST_LESSON}" in address, address
            assert "anywidget" in page, "JupyterLab lacks the board's extension"
            _, listing = fetch(f"http://127.0.0.1:{port}/api/contents?token={token}")
            assert FIRST_LESSON in [entry["name"] for entry in json.loads(listing)["content"]]
        finally:
            lab.terminate()
    assert (folder / FIRST_LESSON).read_bytes() == work, "the student's work was overwritten"


def fetch(url: str) -> tuple[str, str]:
    """Where a server that is starting sends a browser, and the page there."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(120):
        try:
            with opener.open(url, timeout=60) as response:
                return response.url, str(response.read(), "utf-8")
        except OSError:
            time.sleep(0.5)
    raise TimeoutError("JupyterLab did not answer")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--installed", action="store_true")
    installed = parser.parse_args().installed
    os.environ.pop("PYTHONPATH", None)
    os.environ["MPLBACKEND"] = "Agg"

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if installed:
            check_installed(scratch)
            print(f"The installed package works on Python {sys.version.split()[0]}.")
            return
        uv = os.getenv("UV") or shutil.which("uv") or sys.exit("Run this through run.py.")
        run(uv, "build", "--quiet", "--out-dir", scratch)  # the wheel is made from the sdist
        (wheel,) = scratch.glob("*.whl")
        check_contents(wheel)
        environment = scratch / "švari aplinka"
        run(uv, "venv", "--quiet", "--python", sys.executable, environment)
        python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        run(uv, "pip", "install", "--quiet", "--python", python, wheel)
        run(python, Path(__file__).resolve(), "--installed", cwd=scratch)
        if os.name != "nt":  # the teachers' pages are written for a Unix shell
            run(uv, "pip", "install", "--quiet", "--python", python, f"{wheel}[teach]")
            run(python, ROOT / "tools/try_pages.py", cwd=scratch)


if __name__ == "__main__":
    main()
