"""Our hooks into nbgrader. Courses' nbgrader_config.py imports ``configure``, so keep its path."""

import re
from contextlib import suppress
from io import StringIO
from pathlib import Path
from textwrap import indent
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat.v4 import new_markdown_cell, new_output
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    DeduplicateIds,
    Execute,
    NbGraderPreprocessor,
)
from nbgrader.utils import determine_grade, is_grade, is_locked, is_task

from klondike.classroom.grading.export import GradesWithStatus
from klondike.classroom.grading.repair import (
    MARKED_FILE,
    REMARKS_FILE,
    checksum_of_notebooks,
    restore_cells,
    restore_files,
)
from klondike.support.files import decode_text, read_text

_PASSED = "✓ This part passed all its tests."
_FAILED = "✗ This part failed. If the examples above pass when you run them, a hidden test failed."
_MARKER = re.compile(r"^ *[#=]+ *(begin|end) *(hid|sol|mark).*", re.IGNORECASE | re.MULTILINE)


def configure(config: Any) -> None:
    """Have nbgrader mend what it can, report what it cannot, and keep the hidden tests hidden."""
    ours = {DeduplicateIds: RestoreCells, Execute: ExecuteApart}
    for stage in ("sanitize_preprocessors", "autograde_preprocessors"):
        steps = Autograde.class_traits()[stage].default()
        config.Autograde[stage] = [ours.get(step, step) for step in steps]
    config.Autograde.pre_convert_hook = _find_notebook
    config.Autograde.exporter_class = ReportingExporter
    steps = GenerateFeedback.class_traits()["preprocessors"].default()
    config.GenerateFeedback.preprocessors = [*steps, HideTests]
    config.GenerateFeedback.force = True  # or a page would keep an old mark
    steps = GenerateAssignment.class_traits()["preprocessors"].default()
    config.GenerateAssignment.preprocessors = [*steps, RefuseMarkers]
    config.ExportApp.plugin_class = GradesWithStatus


def _find_notebook(notebooks: list[str], **_: object) -> None:
    """Runs in the course's folder, before each student's ``notebooks`` are marked."""
    folder = Path(notebooks[0]).parent
    if not (folder / REMARKS_FILE).exists():  # this hand-in has not been autograded before
        _doubt_points_by_hand(folder.name, folder.parent.name)
    (folder / REMARKS_FILE).write_text("", "utf-8")
    _remark(folder, restore_files(folder, Path("release", folder.name)))
    (folder / MARKED_FILE).write_text(checksum_of_notebooks(folder), "utf-8")
    if not Path(notebooks[0]).exists():
        notebooks[:] = map(str, folder.glob("*.ipynb"))


def _doubt_points_by_hand(assignment: str, student: str) -> None:
    """They were given to an earlier hand-in. nbgrader itself overlooks those of a task."""
    with Gradebook("sqlite:///gradebook.db") as gradebook, suppress(MissingEntry):
        for notebook in gradebook.find_submission(assignment, student).notebooks:
            for grade in notebook.grades:
                grade.needs_manual_grade = True  # autograding clears it for the tests
        gradebook.db.commit()


def _remark(folder: Path, remarks: list[str]) -> None:
    with (folder / REMARKS_FILE).open("a", encoding="utf-8") as file:
        file.writelines(f"{remark}\n" for remark in remarks)


class ReportingExporter(NotebookExporter):
    """Runs the preprocessors on one notebook. If that fails, it keeps the cause for the export."""

    def from_file(self, file_stream: Any, resources: Any = None, **kw: Any) -> Any:
        names = resources["nbgrader"]
        course = self.parent.coursedir  # type: ignore[union-attr]
        for step, owner in ("submitted", names["student"]), ("release", "."):
            directory = getattr(course, f"{step}_directory")
            resources[step] = Path(course.format_path(directory, owner, names["assignment"]))
        try:
            text = decode_text(file_stream.buffer.read())
            return super().from_file(StringIO(text), resources, **kw)
        except Exception as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            _remark(resources["submitted"], [f"Could not mark {names['notebook']}.ipynb: {cause}."])
            raise NbGraderException(f"{names['student']} is not marked: {cause}") from None


class RestoreCells(NbGraderPreprocessor):  # type: ignore[misc]
    """Takes the place of DeduplicateIds, whose mending nbgrader itself goes on to refuse."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        released = resources["release"] / f"{resources['nbgrader']['notebook']}.ipynb"
        _remark(resources["submitted"], restore_cells(nb, released))
        if remarks := read_text(resources["submitted"] / REMARKS_FILE):
            note = f"**This notebook needed repairs.**\n\n{indent(remarks, '    ')}"
            nb.cells.insert(0, new_markdown_cell(note, id="repairs"))
        return nb, resources


class ExecuteApart(Execute):  # type: ignore[misc]
    """Runs the teacher's cells apart from the student's names, if they use our kind of tests."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        module, source = "klondike.classroom.marking", cell.source
        ours = any(is_locked(other) and module in other.source for other in self.nb.cells)
        if not (ours and is_locked(cell) and cell.cell_type == "code"):
            super().preprocess_cell(cell, resources, index)
            for output in cell.get("outputs", []):  # a platform may have renamed a student's file
                if output.get("ename") in ("ModuleNotFoundError", "FileNotFoundError"):
                    _remark(resources["submitted"], [f"A cell failed: {output.evalue:.200}."])
            return cell, resources
        cell.source = f"__import__('importlib').import_module({module!r}).run_apart({source!r})"
        super().preprocess_cell(cell, resources, index)
        cell.source = source
        name = cell.metadata.nbgrader.grade_id
        errors = [output for output in cell.outputs if output.output_type == "error"]
        if any(error.ename == "CellTimeoutError" for error in errors):
            raise TimeoutError(f"{name} did not finish in time")
        if errors and module in source and not is_grade(cell):  # every test would fail
            raise ImportError(f"{name} failed with {errors[0].ename}: {errors[0].evalue}")
        return cell, resources


class RefuseMarkers(NbGraderPreprocessor):  # type: ignore[misc]
    """A marker that is left in the students' copy was mistyped, and has hidden nothing."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        if marker := _MARKER.search(cell.source):
            raise ValueError(
                f"cell {index + 1} has {marker[0].strip()!r}, so students might get its answers. "
                "Write BEGIN and END, in capitals, with SOLUTION, HIDDEN TESTS or MARK SCHEME"
            )
        return cell, resources


class HideTests(NbGraderPreprocessor):  # type: ignore[misc]
    """Keeps the rubrics off a feedback page, and the hidden tests with all that they printed."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        source = cell.source
        if is_task(cell):
            ClearMarkScheme(parent=self).preprocess_cell(cell, resources, index)
        if is_grade(cell):
            ClearHiddenTests(parent=self).preprocess_cell(cell, resources, index)
        if cell.source != source and cell.cell_type == "code":
            score, points = determine_grade(cell)
            verdict = _PASSED if score == points else _FAILED
            cell.outputs = [new_output("stream", text=verdict)]
        return cell, resources
