"""The ``klondike`` command: copy a course into a folder and open it, or serve a teacher."""

import argparse
import os
import sys
from difflib import get_close_matches
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from klondike import __version__

DEFAULT_FOLDER = "klondike-lessons"
# Each module has add_arguments(parser) and run(options), which returns the exit status.
COMMANDS = {
    "course": ("klondike.course.command", "start, run, check or export a course of lessons"),
    "tournament": ("klondike.classroom.tournament.command", "play a folder of entries"),
    "marking": ("klondike.classroom.grading.command", "set homework, collect it, and give grades"),
}
_SECOND_WORDS = ("new", "execute", "validate", "export", "collect", "grades")


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # redirected on Windows, it lacks many letters
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    # This environment's kernel has the package; one that the user registered earlier may not.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    words = sys.argv[1:] if arguments is None else arguments
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    try:
        if not words or words[0] not in (*COMMANDS, "-h", "--help"):
            _launch(words)
        elif status := _run_command(words):
            sys.exit(status)
    except ModuleNotFoundError as error:
        sys.exit(f"klondike: this needs {error.name}, which comes with the package's [teach] extra")
    except (OSError, ValueError) as error:
        sys.exit(f"klondike: {error}")
    except KeyboardInterrupt:
        sys.exit(130)  # as shells report it


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="klondike",
        usage="%(prog)s [FOLDER] [--from COURSE] [--copy-only] [-- JUPYTERLAB OPTIONS]\n"
        f"       %(prog)s {{{','.join(COMMANDS)},help}} ...",
        description=f"Copy the lessons into FOLDER (default: {DEFAULT_FOLDER}) and open the first "
        "in JupyterLab. Your work there is never overwritten.",
        epilog="Whatever follows -- goes to JupyterLab: klondike -- --no-browser --port 8890",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--from", dest="source", metavar="COURSE", help="a folder, a zip, or built-in; remembered")
    add("--copy-only", action="store_true", help="do not start JupyterLab")
    add("--version", action="version", version=f"klondike {__version__}")
    return parser


def _run_command(words: list[str]) -> int:
    parser = _parser()
    commands = parser.add_subparsers(title="for teachers", prog="klondike", metavar="COMMAND")
    for name, (module_name, purpose) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if name == words[0]:  # the others' imports are not worth the wait
            module = import_module(module_name)
            module.add_arguments(command)
    options = parser.parse_args(words)
    return int(module.run(options))


def _launch(words: list[str]) -> None:
    split = words.index("--") if "--" in words else len(words)
    parser = _parser()
    parser.add_argument("folder", nargs="?", default=DEFAULT_FOLDER, metavar="FOLDER")
    options, unknown = parser.parse_known_args(words[:split])
    if _looks_like_a_command(name := options.folder):
        parser.error(f"{name} is not a command: see klondike help. For a new folder, say ./{name}")
    if unknown:
        parser.error(
            f"cannot use {' '.join(unknown)}: see klondike help. Put a folder's name in quotes if "
            "it has spaces, and options for JupyterLab after --, as in: klondike -- --no-browser"
        )
    from klondike.course import launcher  # it loads IPython, which --help does not need

    folder = Path(name).expanduser().resolve()
    lesson = launcher.prepare(folder, options.source, options.copy_only)
    if not options.copy_only:
        launcher.open_lab(folder, lesson, words[split + 1 :])


def _looks_like_a_command(word: str) -> bool:
    alike = get_close_matches(word.lower(), [*COMMANDS, "help", "version"], cutoff=0.75)
    return word.isalpha() and bool(alike or word in _SECOND_WORDS) and not Path(word).exists()
