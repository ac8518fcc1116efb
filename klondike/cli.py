"""The ``klondike`` command: copy a course into a folder and open it, or serve a teacher."""

import argparse
import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from urllib.parse import quote

from klondike import __version__, warmup

DEFAULT_FOLDER = "klondike-lessons"

# A teacher's commands are options, since any plain word may be the name of a folder.
TEACHING = {
    "--tournament": ("klondike.classroom.tournament.command", "play a folder of entries"),
    "--course": ("klondike.classroom.grading.course_command", "lay out an nbgrader course"),
    "--collect": ("klondike.classroom.grading.collect_command", "sort a download for nbgrader"),
}


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # redirected on Windows, it lacks many letters
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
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

    # This environment's kernel has the package; one that the user registered earlier may not.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    folder = _path(options.folder or DEFAULT_FOLDER)
    try:
        if options.new_course or options.execute or options.validate or options.export:
            if options.folder or options.copy_only:
                parser.error("FOLDER and --copy-only are for making a student's copy")
            return _work_on_course(options)
        lesson = _deliver(folder, options.source, options.copy_only)
    except ModuleNotFoundError as error:
        sys.exit(
            f"klondike: this needs {error.name}, which comes with this package's [teach] extra"
        )
    except (OSError, ValueError) as error:
        sys.exit(f"klondike: {error}")
    if not options.copy_only:
        with warmup.in_background(folder):
            _open_lab(folder, lesson, arguments[split + 1 :])


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="klondike",
        usage="%(prog)s [FOLDER] [--from COURSE] [--copy-only] [-- JUPYTERLAB OPTIONS]",
        description="Copy the lessons into FOLDER and open the first in JupyterLab. "
        "Your work there is never overwritten.",
        epilog="Whatever follows -- goes to JupyterLab: klondike -- --no-browser --port 8890",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("folder", nargs="?", metavar="FOLDER", help=f"for your work (default: {DEFAULT_FOLDER})")
    add("--copy-only", action="store_true", help="do not start JupyterLab")
    add("--version", action="version", version=f"klondike {__version__}")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--from", dest="source", metavar="COURSE", help="a folder, a zip, or built-in; remembered")
    add("--new-course", nargs="+", metavar=("COURSE", "LESSON"), help="start one from our lessons")
    add("--execute", nargs="+", metavar="COURSE", help="run it, or one notebook, and store outputs")
    add("--validate", metavar="COURSE", help="check its exercises, links and stored outputs")
    add("--export", nargs=2, metavar=("COURSE", "PAGES"), help="write it as web pages in a folder")
    for option, (_, purpose) in TEACHING.items():
        add(option, action="store_true", help=f"{purpose}; see {option} --help")
    return parser


def _deliver(folder: Path, source: str | None, copy_only: bool) -> str:
    """Make or renew the student's copy. Returns the lesson to open."""
    from klondike.course import copies, folders  # they load IPython, which --help does not need

    course = source if source in (None, copies.OURS) else str(_path(source))
    if course == str(folder) or (course is None and folders.is_course(folder)):
        print(f"These are a course's originals, with their answers: {folder}")
        return folders.first_lesson(folder)
    try:
        for news in copies.update(folder, course):
            print(news)
    except (OSError, ValueError) as error:
        if course or copy_only or not (folder / folders.MANIFEST).exists():
            raise ValueError(f"cannot copy the notebooks into {folder}: {error}") from None
        print(f"Your copy is not brought up to date: {error}. To name a course, use --from.")
    return str(copies.read_manifest(folder)["opens"])


def _work_on_course(options: argparse.Namespace) -> None:
    from klondike.course import folders, running, starting

    if options.new_course:
        course, *lessons = options.new_course
        for news in starting.start(_path(course), lessons):
            print(news)
    elif options.execute:
        for place in map(_path, options.execute):
            for notebook in folders.notebooks_of(place) if place.is_dir() else [place]:
                running.execute(notebook)
                print(f"Stored the outputs of {notebook.name}")
    elif options.validate:
        import_module("nbval")
        if faults := list(running.faults(_path(options.validate))):
            raise ValueError("\n- ".join(["the course is not ready:", *faults]))
        print("The course is ready to hand out.")
    else:
        import_module("klondike.course.pages").export(*map(_path, options.export))
        print(f"The pages are in {options.export[1]}")


def _open_lab(folder: Path, lesson: str, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{quote(lesson)}",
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
