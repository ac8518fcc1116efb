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
    "marking": ("klondike.classroom.grading.command", "set homework, collect it, give grades"),
}
_HALF_COMMANDS = ("new", "execute", "validate", "export", "collect", "grades")
_INTERRUPTED = 130  # the exit status that shells give it


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # redirected on Windows, it lacks many letters
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    # This environment's kernel has the package; one that the user registered earlier may not.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    words = sys.argv[1:] if arguments is None else arguments
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    try:
        status = _run_command(words) if words and words[0] in COMMANDS else _launch(words)
    except ModuleNotFoundError as error:
        sys.exit(f"klondike: this needs {error.name}, which comes with the package's [teach] extra")
    except (OSError, ValueError) as error:
        sys.exit(f"klondike: {error}")
    except KeyboardInterrupt:
        status = _INTERRUPTED
    if status:
        sys.exit(status)


def _run_command(words: list[str]) -> int:
    name, (module_name, purpose) = words[0], COMMANDS[words[0]]
    module = import_module(module_name)
    parser = argparse.ArgumentParser(f"klondike {name}", description=purpose, allow_abbrev=False)
    module.add_arguments(parser)
    return int(module.run(parser.parse_args(words[1:])))


def _launch(words: list[str]) -> int:
    split = words.index("--") if "--" in words else len(words)
    parser = _launch_parser()
    options, unknown = parser.parse_known_args(words[:split])
    if _looks_like_a_command(options.folder):
        parser.error(
            f"{options.folder} is not a command, and no folder has that name: see klondike help. "
            f"To make such a folder, write ./{options.folder}"
        )
    if unknown:
        parser.error(
            f"cannot use {' '.join(unknown)}: see klondike help. Put a folder's name in quotes if "
            "it has spaces, and options for JupyterLab after --, as in: klondike -- --no-browser"
        )
    from klondike.course import launcher  # it loads IPython, which --help does not need

    folder = Path(options.folder).expanduser().resolve()
    lesson = launcher.prepare(folder, options.source, options.copy_only)
    if not options.copy_only:
        launcher.open_lab(folder, lesson, words[split + 1 :])
    return 0


def _looks_like_a_command(word: str) -> bool:
    alike = get_close_matches(word.lower(), [*COMMANDS, "help", "version"], cutoff=0.75)
    return word.isalpha() and bool(alike or word in _HALF_COMMANDS) and not Path(word).exists()


def _launch_parser() -> argparse.ArgumentParser:
    commands = "".join(f"\n  {name:<15}{purpose}" for name, (_, purpose) in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="klondike",
        usage="%(prog)s [FOLDER] [--from COURSE] [--copy-only] [-- JUPYTERLAB OPTIONS]\n"
        f"       %(prog)s {{{','.join(COMMANDS)}}} ...",
        description="Copy the lessons into FOLDER and open the first in JupyterLab.\n"
        "Your work there is never overwritten.\n"
        "Whatever follows -- goes to JupyterLab: klondike -- --no-browser --port 8890",
        epilog=f"commands for teachers (klondike help COMMAND says more):{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add, default = parser.add_argument, DEFAULT_FOLDER
    add("folder", nargs="?", default=default, metavar="FOLDER", help=f"(default: {default})")
    add("--from", dest="source", metavar="COURSE", help="a folder, a zip, or built-in; remembered")
    add("--copy-only", action="store_true", help="do not start JupyterLab")
    add("--version", action="version", version=f"klondike {__version__}")
    return parser
