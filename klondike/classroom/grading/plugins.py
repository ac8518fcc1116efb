"""Our hooks into nbgrader. Courses' nbgrader_config.py imports ``configure``, so keep its path."""

from io import StringIO
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.preprocessors import DeduplicateIds, Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked

from klondike.classroom.grading.export import GradesWithStatus
from klondike.classroom.grading.repair import REMARKS_FILE, restore_cells, restore_name
from klondike.support.files import decode_text


def configure(config: Any) -> None:
    """Have nbgrader mend what it can in a submission, and report the rest as "not marked"."""
    ours = {DeduplicateIds: RestoreCells, Execute: ExecuteApart}
    for stage in ("sanitize_preprocessors", "autograde_preprocessors"):
        steps = Autograde.class_traits()[stage].default()
        config.Autograde[stage] = [ours.get(step, step) for step in steps]
    config.Autograde.pre_convert_hook = _find_notebook
    config.Autograde.exporter_class = ReportingExporter
    config.ExportApp.plugin_class = GradesWithStatus


def _find_notebook(notebooks: list[str], **_: object) -> None:
    """Runs in the course's folder, before each student's ``notebooks`` are marked."""
    folder = Path(notebooks[0]).parent
    (folder / REMARKS_FILE).write_text("", "utf-8")
    _remark(folder, restore_name(folder, Path("release", folder.name)))
    if not Path(notebooks[0]).exists():
        notebooks[:] = map(str, folder.glob("*.ipynb"))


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
        _remark(resources["submitted"], restore_cells(nb, nbformat.read(released, as_version=4)))
        return nb, resources


class ExecuteApart(Execute):  # type: ignore[misc]
    """Runs the teacher's cells apart from the student's names, if they use our kind of tests."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        module, source = "klondike.classroom.marking", cell.source
        ours = any(is_locked(other) and module in other.source for other in self.nb.cells)
        if not (ours and is_locked(cell) and cell.cell_type == "code"):
            return super().preprocess_cell(cell, resources, index)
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
