"""What the tests of marked work share."""

import csv
import io
from contextlib import redirect_stdout
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import LoggingConfigurable, PyFileConfigLoader

from klondike import cli


def marking(*words):
    """Run the command here. Gives what it printed, and its exit status or its refusal."""
    with redirect_stdout(said := io.StringIO()):
        try:
            cli.main(["marking", *map(str, words)])
        except SystemExit as stop:
            return said.getvalue(), stop.code
    return said.getvalue(), 0


def _settings():
    return PyFileConfigLoader("nbgrader_config.py", path=str(Path.cwd())).load_config()


def nbgrader(converter, assignment, **options):
    """Run a step of nbgrader on the folder here, without the wait for a new Python."""
    config = _settings()
    config.merge({key: type(config)(value) for key, value in options.items()})
    course = CourseDirectory(config=config, assignment_id=assignment)
    converter(coursedir=course, config=config).start()


def exported(assignment):
    """The rows that ``nbgrader export`` writes for an assignment, by student."""
    app = LoggingConfigurable(config=_settings())
    app.coursedir = CourseDirectory(config=app.config)
    with gradebook() as book:
        app.config.ExportApp.plugin_class(parent=app, assignment=[assignment]).export(book)
    return {row["student_id"]: row for row in table("grades.csv")}


def table(file):
    with open(file, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def gradebook():
    return Gradebook("sqlite:///gradebook.db")


def give(points, part, assignment, student):
    """As the formgrader does it."""
    with gradebook() as book:
        grade = book.find_grade(part, assignment, assignment, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        book.db.commit()


def read(step, name):
    return nbformat.read(Path(step, name, f"{name}.ipynb"), as_version=4)


def solved(name):
    """The students' copy with the model answers, and its cells by name."""
    notebook, model = read("release", name), {c.id: c.source for c in read("source", name).cells}
    for cell in notebook.cells:
        if cell.id.startswith("answer"):
            cell.source = model[cell.id]
    return notebook, {cell.id: cell for cell in notebook.cells}


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def moodle(*people, points=25):
    """A grading worksheet, for people given as (number, name, address)."""
    lines = ["\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified"]
    lines += [f'Participant {n},"{name}",{to},Submitted,,{points}.00,-' for n, name, to in people]
    return "\r\n".join(lines) + "\r\n"
