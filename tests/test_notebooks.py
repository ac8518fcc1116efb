"""The stored notebooks are clean, and the tools that make and check them work."""

import json
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import lessons
from klondike import cli
from klondike.course.running import WIDGET
from support import ROOT

MAX_BYTES = 600_000
MACHINE_PATH = re.compile(r"/(home|Users|root|tmp|usr|opt|var)/|\b[A-Z]:\\|site-packages")
SLIDE = {"slide_type": "slide"}
LESSON = [
    new_markdown_cell(
        "# Sums\n\nIs $x^2$ big? [Next](two.ipynb#Top), [far](https://a.example/b.ipynb)"
    ),
    new_code_cell("import os\nprint(6 * 7, 'cards', os.environ['KLONDIKE_QUIET'])"),
    new_code_cell("import ipywidgets\nipywidgets.IntSlider()", metadata={"slideshow": SLIDE}),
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
    cli.main(["--execute", str(path)])
    return path


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda cell: cell.update(execution_count=None), "not executed from top to bottom"),
        (lambda cell: cell.update(source="#" * MAX_BYTES), "too large"),
        (lambda cell: cell.update(source="# NBVAL_IGNORE_OUTPUT"), "exempt from nbval"),
        (lambda cell: cell.outputs[0].update(text=WIDGET), "widget state"),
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
    again.write_bytes(lesson.read_bytes())
    cli.main(["--execute", str(again)])
    assert again.read_bytes() == lesson.read_bytes()
    assert nbformat.read(again, as_version=4).cells[2].metadata.slideshow == SLIDE


def test_a_notebook_that_fails_is_left_as_it_was(tmp_path):
    path = tmp_path / "broken.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path)
    before = path.read_bytes()
    with pytest.raises(SystemExit, match=r"(?s)ZeroDivisionError.*broken\.ipynb"):
        cli.main(["--execute", str(path)])
    assert path.read_bytes() == before


def test_validating_finds_a_wrong_number_a_dead_link_and_a_name_used_twice(lesson, tmp_path, capfd):
    (tmp_path / "one.ipynb").write_bytes(lesson.read_bytes().replace(b"42 cards", b"43 cards"))
    (tmp_path / "exercises").mkdir()
    for name in "a.md", "b.md":
        (tmp_path / "exercises" / name).write_text("## sums\nAdd.", "utf-8")
    with pytest.raises(SystemExit) as refusal:
        cli.main(["--validate", str(tmp_path)])
    assert str(refusal.value).splitlines()[1:] == [
        "- two files in exercises/ define 'sums'",
        "- one.ipynb links to two.ipynb, which students will not have",
        "- a cell fails, or its output is not as stored. If that is meant, use --execute",
    ]
    printed = capfd.readouterr().out
    for words in "1 failed, 2 passed", "43 cards 1", "42 cards 1":
        assert words in re.sub(r"\x1b\[\d+m", "", printed)


@pytest.fixture
def exported(tmp_path, monkeypatch):
    """Exports a course of one notebook, and gives its page."""
    monkeypatch.setattr("klondike.course.folders.MANUAL", tmp_path / "no manual")
    (tmp_path / "course").mkdir()

    def export(notebook):
        nbformat.write(notebook, tmp_path / "course" / "one.ipynb")
        cli.main(["--export", str(tmp_path / "course"), str(tmp_path / "pages")])
        return (tmp_path / "pages" / "one.html").read_text("utf-8")

    return export


def test_an_exported_page_needs_no_network(lesson, exported):
    page = exported(nbformat.read(lesson, as_version=4))
    assert not re.search(r"<script|<link|src=.http|url\(.?http", page)
    for part in ("<title>Sums<", 'alt="x^2"', 'src="data:image/png', "IntSlider(value=0)"):
        assert part in page
    assert re.findall('<a href="(.*?)"', page) == ["two.html#Top", "https://a.example/b.ipynb"]


def test_formulas_are_drawn_however_they_are_written(exported):
    formulas = [
        r"$p \le 0.05$",
        r"$\frac12$",
        "$$\na = b\n+ c\n$$",
        r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$",
        "\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}",
    ]
    page = exported(new_notebook(cells=[new_markdown_cell(text) for text in formulas]))
    assert page.count('src="data:image/svg+xml') == len(formulas)
    with pytest.raises(SystemExit, match=r"in one\.ipynb, this formula cannot be drawn: .frac\{1"):
        exported(new_notebook(cells=[new_markdown_cell(r"$\frac{1$")]))


def test_a_pasted_picture_is_kept(exported):
    cell = new_markdown_cell("![a](attachment:a.png)", attachments={"a.png": {"image/png": "AAAA"}})
    assert 'src="data:image/png;base64,AAAA"' in exported(new_notebook(cells=[cell]))


def test_pages_are_not_put_where_students_would_get_them(lesson):
    with pytest.raises(SystemExit, match="outside the course"):
        cli.main(["--export", str(lesson.parent), str(lesson.parent / "html")])
