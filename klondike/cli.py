"""The ``klondike`` command: copy the lessons into a folder, and open the first."""

import argparse
import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from klondike import __version__, warmup

FIRST_LESSON = "01-play-a-hand.ipynb"
DEFAULT_FOLDER = "klondike-lessons"

# A teacher's commands are options, since any plain word may be the name of a folder.
TEACHING = {
    "--tournament": ("klondike.classroom.tournament.command", "play a folder of entries"),
    "--course": ("klondike.classroom.grading.course_command", "lay out an nbgrader course"),
}


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    split = arguments.index("--") if "--" in arguments else len(arguments)
    for option, (module, _) in TEACHING.items():
        if option in arguments[:split]:
            import_module(module).main([word for word in arguments if word != option])
            return
    parser = _parser()
    options, unknown = parser.parse_known_args(arguments[:split])
    if unknown:
        parser.error(
            f"cannot use {' '.join(unknown)}: put a folder's name in quotes if it has spaces, "
            "and options for JupyterLab after --, as in: klondike -- --no-browser"
        )

    folder = Path(options.folder or DEFAULT_FOLDER).expanduser().resolve()
    _deliver(folder)
    if not options.copy_only:
        with warmup.in_background(folder):
            _open_lab(folder, arguments[split + 1 :])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="klondike",
        usage="%(prog)s [-h] [--version] [--copy-only] [FOLDER] [-- JUPYTERLAB OPTIONS]",
        description="Copy the lessons into FOLDER and open the first in JupyterLab. "
        "Your work there is never overwritten.",
        epilog="Whatever follows -- goes to JupyterLab: klondike -- --no-browser --port 8890",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="FOLDER",
        help=f"where your work is kept (default: {DEFAULT_FOLDER}; "
        "in a clone, notebooks opens the originals)",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    for option, (_, purpose) in TEACHING.items():
        parser.add_argument(option, action="store_true", help=f"{purpose}; see {option} --help")
    parser.add_argument("--version", action="version", version=f"klondike {__version__}")
    return parser


def _deliver(folder: Path) -> None:
    from klondike.course import copies  # loads IPython, which --help does not need

    try:
        copied, kept = copies.copy_missing(folder)
    except (OSError, ValueError) as error:
        sys.exit(f"klondike: cannot copy the notebooks into {folder}: {error}")
    if folder == copies.ORIGINALS:
        _say(f"These are the originals, with their answers: {folder}")
        return
    _say(f"Files in {folder}: {copied} copied, {kept} already there and left as they are.")
    if copies.work_in_originals():
        _say(
            f"You also have work in {copies.ORIGINALS}. It is untouched: to open it, "
            "add notebooks to this command, in the clone's folder."
        )


def _say(text: str) -> None:
    """Redirected output on Windows has an encoding without, say, Lithuanian letters."""
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


def _open_lab(folder: Path, options: list[str]) -> None:
    # This environment's kernel has the package; one that the user registered earlier may not.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
            "--ServerApp.allow_root=True",  # the only user of many a container
            f"--LabApp.workspaces_dir={_workspaces()}",
            *options,
        ]
    )


def _workspaces() -> Path:
    """A layout of our own, which starts with the file browser shut: it would fill a phone."""
    from jupyter_core.paths import jupyter_data_dir
    from jupyterlab_server.workspaces_handler import WorkspacesManager

    folder = Path(jupyter_data_dir()) / "klondike-workspaces"
    if not folder.exists():
        layout = {"layout-restorer:data": {"left": {"collapsed": True, "visible": True}}}
        workspace = json.dumps({"data": layout, "metadata": {"id": "default"}})
        with suppress(OSError):
            WorkspacesManager(str(folder)).save("default", workspace)
    return folder
