"""``klondike course``: start, run, check or export a teacher's course of lessons."""

import argparse
from pathlib import Path

from klondike.course.folders import Kind, notebooks_of, require_kind


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for action in new, execute, validate, export:
        purpose = action.__doc__
        command = commands.add_parser(action.__name__, help=purpose, description=purpose)
        command.set_defaults(action=action)
        add = command.add_argument
        add("course", nargs="+" if action is execute else None, type=_path, metavar="COURSE")
        if action is new:
            add("lessons", nargs="*", default=[], metavar="LESSON", help="as 4 or lt; default: all")
        elif action is export:
            add("pages", type=_path, metavar="PAGES", help="a folder outside the course")


def run(options: argparse.Namespace) -> int:
    options.action(options)
    return 0


def new(options: argparse.Namespace) -> None:
    """Start a course in the new folder COURSE, from the kit's lessons."""
    from klondike.course import starting  # each is slow to import, and --help needs none

    starting.start(options.course, options.lessons)


def execute(options: argparse.Namespace) -> None:
    """Run a course's notebooks, or single notebooks, and store their outputs."""
    from klondike.course import running

    for place in options.course:
        require_kind(place.parent if place.is_file() else place, Kind.COURSE)
        for notebook in [place] if place.is_file() else notebooks_of(place):
            running.execute(notebook)
            print(f"Stored the outputs of {notebook.name}")


def validate(options: argparse.Namespace) -> None:
    """Check a course's exercises, links and stored outputs."""
    from klondike.course import running

    if faults := list(running.faults(options.course)):
        raise ValueError("\n- ".join(["the course is not ready:", *faults]))
    print("The course is ready to hand out.")


def export(options: argparse.Namespace) -> None:
    """Write a course as web pages, which show its outputs and solutions."""
    from klondike.course import pages

    pages.export(options.course, options.pages)
    print(f"The pages are in {options.pages}")


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()
