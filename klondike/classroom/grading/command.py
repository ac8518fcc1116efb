"""``klondike marking``: lay out a marking folder, collect the work, and give out the marks."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Set homework and mark it with nbgrader. See teachers/marking.md."
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="COMMAND")

    purpose = "lay out a marking folder, or add the files that it lacks"
    add = verbs.add_parser("new", help=purpose, description=purpose).add_argument
    add("folder", metavar="FOLDER", type=_path, help="for you alone: it has the answers")
    add("--seed", metavar="N", type=int, help="decides the deals and numbers (default: random)")
    source = "an assignment's folder, or a folder of them (default: a clone's assignments/)"
    add("--from", dest="source", metavar="ASSIGNMENTS", type=_path, help=source)

    purpose = "in a marking folder, put each student's work into submitted/"
    add = verbs.add_parser("collect", help=purpose, description=purpose).add_argument
    add("assignment", metavar="ASSIGNMENT", help="such as house-rules")
    add("download", metavar="DOWNLOAD", type=_path, help="a zip or a folder")
    roster = "the class list, from Moodle, Canvas or Blackboard, or with one name on each line"
    add("--roster", metavar="CSV", type=_path, required=True, help=roster)

    purpose = "in a marking folder, write the class list with the final marks"
    add = verbs.add_parser("grades", help=purpose, description=purpose).add_argument
    add("assignment", metavar="ASSIGNMENT", help="such as house-rules")
    add("--to", metavar="CSV", type=_path, required=True, help="the file to upload")
    add("--roster", metavar="CSV", type=_path, help="(default: the list that collect was given)")
    add("--column", metavar="HEADING", help="for the marks (default: the assignment's own)")


def _path(text: str) -> Path:
    return Path(text).expanduser()


def run(options: argparse.Namespace) -> int:
    # These load nbgrader, which --help does not need.
    from klondike.classroom.grading import collect, export, layout

    if options.verb == "new":
        layout.lay_out(options.folder, options.seed, options.source)
    elif options.verb == "grades":
        export.write_grades(options.assignment, options.to, options.roster, options.column)
    elif not collect.collect(options.assignment, options.download, options.roster):
        return 1
    return 0
