"""The stored notebooks are clean."""

import json
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import lessons
from klondike.course.running import WIDGET
from support import ROOT

MAX_BYTES = 600_000
MACHINE_PATH = re.compile(r"/(home|Users|root|tmp|usr|opt|var)/|\b[A-Z]:\\|site-packages")


def faults(notebook):
    """All that a stored notebook must not have."""
    found = set()
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]
    if [cell.execution_count for cell in code] != list(range(1, len(code) + 1)):
        found.add("not executed from top to bottom")
    if len(nbformat.writes(notebook).encode()) > MAX_BYTES:
        found.add("too large")
    if "widgets" in notebook.metadata or WIDGET in json.dumps(outputs):
        found.add("widget state")
    if any(re.search("nbval.(skip|ignore)", json.dumps(cell), re.IGNORECASE) for cell in code):
        found.add("exempt from nbval")
    if any(output.get("name") == "stderr" for output in outputs):
        found.add("stderr")
    texts = [cell.source for cell in notebook.cells]
    for output in outputs:
        texts += [output.get("text", ""), *output.get("traceback", [])]
        texts += [text for kind, text in output.get("data", {}).items() if kind.startswith("text/")]
    text = re.sub(r"base64,[\w+/=]+|https?://\S+", "", "\n".join(texts))
    if re.search(r"\wWarning: ", text):
        found.add("a warning")
    if re.search(r"[-−]0[.,]0+(?!\d)", text):
        found.add("a zero with a minus sign")
    if MACHINE_PATH.search(text) or str(ROOT) in text:
        found.add("a machine's path")
    return found


@pytest.mark.parametrize("path", lessons.stored(), ids=lambda path: path.name)
def test_a_stored_notebook_is_clean(path):
    advice = "After using it in JupyterLab, run: python run.py python tools/lessons.py execute"
    assert not faults(nbformat.read(path, as_version=4)), advice


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda cell: cell.update(execution_count=None), "not executed from top to bottom"),
        (lambda cell: cell.update(source="#" * MAX_BYTES), "too large"),
        (lambda cell: cell.update(source="# NBVAL_IGNORE_OUTPUT"), "exempt from nbval"),
        (lambda cell: cell.outputs[0].update(text=WIDGET), "widget state"),
        (lambda cell: cell.outputs[0].update(name="stderr"), "stderr"),
        (lambda cell: cell.outputs[0].update(text="UserWarning: old"), "a warning"),
        (lambda cell: cell.outputs[0].update(text="-0.00 to 1"), "a zero with a minus sign"),
        (lambda cell: cell.outputs[0].update(text="C:\\Games"), "a machine's path"),
    ],
)
def test_each_fault_is_noticed(spoil, fault):
    cell = new_code_cell("print(42)", execution_count=1, outputs=[new_output("stream", text="42")])
    notebook = new_notebook(cells=[cell])
    assert not faults(notebook)
    spoil(notebook.cells[0])
    assert faults(notebook) == {fault}
