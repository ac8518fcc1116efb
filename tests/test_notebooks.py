"""The stored notebooks are clean, and the tools that make and check them work."""

import json
import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import lessons
from support import ROOT

MAX_BYTES = 600_000
MACHINE_PATH = re.compile(r"/(home|Users|root|tmp|usr|opt|var)/|\b[A-Z]:\\|site-packages")
LESSON = [
    new_markdown_cell(
        "# Sums\n\nIs $x^2$ big? [Next](two.ipynb#Top), [far](https://a.example/b.ipynb)"
    ),
    new_code_cell("import os\nprint(6 * 7, 'cards', os.environ['KLONDIKE_QUIET'])"),
    new_code_cell("import ipywidgets\nipywidgets.IntSlider()"),
    new_code_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
]


def faults(notebook):
    """All that a stored notebook must not have."""
    found = set()
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]
    if [cell.execution_count for cell in code] != list(range(1, len(code) + 1)):
        found.add("not executed from top to bottom")
    if len(nbformat.writes(notebook).encode()) > MAX_BYTES:
        found.add("too large")
    if "widgets" in notebook.metadata or lessons.WIDGET in json.dumps(outputs):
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
    if MACHINE_PATH.search(text) or str(ROOT) in text:
        found.add("a machine's path")
    return found


@pytest.mark.parametrize("path", lessons.stored(), ids=lambda path: path.name)
def test_a_stored_notebook_is_clean(path):
    advice = "After using it in JupyterLab, run: python run.py python tools/lessons.py execute"
    assert not faults(nbformat.read(path, as_version=4)), advice


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("lessons") / "one.ipynb"
    nbformat.write(new_notebook(cells=LESSON), path)
    lessons.main(["execute", str(path)])
    return path


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda cell: cell.update(execution_count=None), "not executed from top to bottom"),
        (lambda cell: cell.update(source="#" * MAX_BYTES), "too large"),
        (lambda cell: cell.update(source="# NBVAL_IGNORE_OUTPUT"), "exempt from nbval"),
        (lambda cell: cell.outputs[0].update(text=lessons.WIDGET), "widget state"),
        (lambda cell: cell.outputs[0].update(name="stderr"), "stderr"),
        (lambda cell: cell.outputs[0].update(text="UserWarning: old"), "a warning"),
        (lambda cell: cell.outputs[0].update(text="C:\\Games"), "a machine's path"),
    ],
)
def test_each_fault_is_noticed(lesson, spoil, fault):
    notebook = nbformat.read(lesson, as_version=4)
    spoil(notebook.cells[1])
    assert faults(notebook) == {fault}


def test_executing_again_changes_no_byte(lesson, tmp_path):
    again = tmp_path / "again.ipynb"
    notebook = nbformat.read(lesson, as_version=4)
    notebook.cells[1].update(id="edited", metadata={"scrolled": True})
    nbformat.write(notebook, again)
    lessons.execute(again)
    assert again.read_bytes() == lesson.read_bytes()


def test_a_notebook_that_fails_is_left_as_it_was(tmp_path, capsys):
    path = tmp_path / "broken.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path)
    before = path.read_bytes()
    with pytest.raises(SystemExit, match=r"broken\.ipynb"):
        lessons.main(["execute", str(path)])
    assert path.read_bytes() == before
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_nbval_fails_a_wrong_number_and_passes_the_rest(lesson, tmp_path):
    wrong = tmp_path / "wrong.ipynb"
    wrong.write_bytes(lesson.read_bytes().replace(b"42 cards", b"43 cards"))
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "-p", "conftest", wrong]
    command += ["-p", "no:cacheprovider", "--color=no", "-n0"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace")
    assert "1 failed, 2 passed" in run.stdout
    assert "43 cards 1" in run.stdout
    assert "42 cards 1" in run.stdout


def test_an_exported_page_needs_no_network(lesson, tmp_path):
    lessons.main(["export", str(lesson), "--to", str(tmp_path)])
    page = (tmp_path / "one.html").read_text("utf-8")
    assert not re.search(r"<script|<link|src=.http|url\(.?http", page)
    for part in ("<title>Sums<", 'alt="x^2"', 'src="data:image/png', "controls work in JupyterLab"):
        assert part in page
    assert re.findall('<a href="(.*?)"', page) == ["two.html#Top", "https://a.example/b.ipynb"]
