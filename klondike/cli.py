"""The ``klondike`` command: copy the lessons into a folder, and open the first."""

import argparse
import os
import sys
from pathlib import Path

from klondike import __version__
from klondike.engine.files import write_atomically

FIRST_LESSON = "01-play-a-hand.ipynb"
DEFAULT_FOLDER = "klondike-lessons"

_PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (_PACKAGE / "notebooks").is_dir()  # a wheel has them inside the package
NOTEBOOKS = (_PACKAGE.parent if IN_CHECKOUT else _PACKAGE) / "notebooks"


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = _parser()
    options, unknown = parser.parse_known_args(arguments[:split])
    if unknown:
        parser.error(
            f"cannot use {' '.join(unknown)}: put a folder's name in quotes if it has spaces, "
            "and options for JupyterLab after --, as in: klondike -- --no-browser"
        )

    if options.folder is None and IN_CHECKOUT and not options.copy_only:
        folder = NOTEBOOKS
    else:
        folder = Path(options.folder or DEFAULT_FOLDER).expanduser().resolve()
        try:
            copied, kept = _copy_missing(NOTEBOOKS, folder)
        except OSError as error:
            sys.exit(f"klondike: cannot copy the notebooks into {folder}: {error}")
        # Redirected output on Windows has an encoding without, say, Lithuanian letters.
        report = f"Files in {folder}: {copied} copied, {kept} already there and left as they are."
        print(report.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)
    if not options.copy_only:
        _open_lab(folder, arguments[split + 1 :])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="klondike",
        usage="%(prog)s [-h] [--version] [--copy-only] [FOLDER] [-- JUPYTERLAB OPTIONS]",
        description="Copy the lessons into FOLDER and open the first in JupyterLab. "
        "A file that is already there is never overwritten.",
        epilog="Whatever follows -- goes to JupyterLab: klondike -- --no-browser --port 8890",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="FOLDER",
        help=f"where your work is kept (default: {DEFAULT_FOLDER}; "
        "run from a checkout, its own notebooks are opened in place)",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--version", action="version", version=f"klondike {__version__}")
    return parser


def _copy_missing(source: Path, folder: Path) -> tuple[int, int]:
    """Copy the files that the folder lacks. Returns how many were copied, and how many kept."""
    names = [path.relative_to(source) for path in sorted(source.rglob("*")) if path.is_file()]
    names = [name for name in names if not any(p.startswith((".", "__")) for p in name.parts)]
    missing = [name for name in names if not os.path.lexists(folder / name)]
    for name in missing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # Contents without permissions, so that copies from a read-only install can be edited.
        write_atomically(folder / name, (source / name).read_bytes())
    return len(missing), len(names) - len(missing)


def _open_lab(folder: Path, options: list[str]) -> None:
    # This environment's kernel has the package; one that the user registered earlier may not.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
            "--ServerApp.allow_root=True",  # the only user of many a container
            *options,
        ]
    )
