"""Running a course's notebooks: to store their outputs, or to check those that are stored."""

import os
import posixpath
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters.markdown_mistune import markdown2html_mistune as markdown2html
from nbformat import NotebookNode

from klondike.course.copies import student_files
from klondike.course.folders import notebooks_of
from klondike.course.handouts import read_notebook
from klondike.support.files import read_text, write_atomically

CELL_SECONDS = 300
SKIP = "nbval-skip"  # the tag of a cell that neither execute nor validate runs
WIDGET = "application/vnd.jupyter.widget-view+json"


@contextmanager
def _kernel_environment() -> Iterator[dict[str, str]]:
    """No progress bars, plots in the notebook, and none of the author's own hands."""
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    with tempfile.TemporaryDirectory() as empty:
        notebook = os.path.join(empty, "lesson.ipynb")
        yield environment | {"KLONDIKE_QUIET": "1", "JPY_SESSION_NAME": notebook}


def execute(path: Path) -> None:
    """Run a notebook and store its outputs. If a cell fails, the file stays as it was."""
    before, notebook = path.read_bytes(), read_notebook(path)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": path.parent}},
        timeout=CELL_SECONDS,
        skip_cells_with_tag=SKIP,
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
    )
    with _kernel_environment() as environment:
        try:
            client.execute(env=environment)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise ValueError(
                f"{error}\n{path.name} failed, and is left unchanged. "
                f"If a cell cannot run by itself, as with input(), give it the tag {SKIP}."
            ) from None
    _tidy(notebook)
    if path.read_bytes() != before:
        raise ValueError(f"{path.name} was edited while it ran. The edit is kept: run this again.")
    write_atomically(path, f"{nbformat.writes(notebook)}\n".encode())


def _tidy(notebook: NotebookNode) -> None:
    """Leave nothing that differs from run to run, or from machine to machine."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A widget dies with its kernel, and JupyterLab would show an error for its picture.
            for part in "data", "metadata":
                output.get(part, {}).pop(WIDGET, None)


def faults(course: Path) -> Iterator[str]:
    """What a student would trip over. nbval prints each output that is not as stored."""
    import_module("nbval")  # which is an extra
    yield from dead_links(course)
    for path in notebooks_of(course):
        if not nbformat.validator.isvalid(nbformat.reader.reads(read_text(path))):
            yield f"{path.name} lacks fields that nbval needs: klondike course execute adds them"
            return

    command = [sys.executable, "-m", "pytest", "-q", "--noconftest", "-p", "no:cacheprovider"]
    command += ["--override-ini=addopts=", "--nbval", "--nbval-current-env"]
    command += [f"--nbval-cell-timeout={CELL_SECONDS}"]
    command += [f"--nbval-sanitize-with={Path(__file__).with_name('nbval.cfg')}"]
    with _kernel_environment() as environment:
        run = subprocess.run([*command, *notebooks_of(course)], env=environment)
    if run.returncode not in (0, 5):  # 5 is pytest's word for no code to run
        yield "a cell fails, or its output is not as stored: see klondike course execute"


def dead_links(course: Path) -> Iterator[str]:
    files = student_files(course)
    for name in (name for name in files if name.endswith(".ipynb")):
        cells = nbformat.reads(files[name].decode(), as_version=4).cells
        page = "".join(markdown2html(cell.source) for cell in cells if cell.cell_type == "markdown")
        for link in re.findall(r'<(?:a|img) [^>]*(?:href|src)="([^":#]+)["#]', page):
            if posixpath.normpath(posixpath.join(name, "..", unquote(link))) not in files:
                yield f"{name} links to {unquote(link)}, which students will not have"
