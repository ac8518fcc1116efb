"""``klondike course execute``, ``validate`` and ``export``."""

import json
import re
import shutil
from urllib.parse import unquote

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from klondike import cli
from klondike.course import running
from klondike.course.copies import student_files
from klondike.course.folders import BUILT_IN

pytestmark = pytest.mark.slow

SLIDE = {"slide_type": "slide"}
LESSON = [
    new_markdown_cell(
        "# Sums\n\nIs $x^2$ big? [Next](two.ipynb#Top), [far](https://a.example/b.ipynb)"
    ),
    new_code_cell("import os, sums\nprint(sums.ANSWER, 'cards', os.environ['KLONDIKE_QUIET'])"),
    new_code_cell("import ipywidgets\nipywidgets.IntSlider()", metadata={"slideshow": SLIDE}),
    new_code_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
    new_code_cell("name = input()", metadata={"tags": ["nbval-skip"]}),
]
PRIVATE_KERNEL = {"name": "conda-env-cards-py", "display_name": "cards", "language": "python"}


def save_as_another_editor(path):
    """With a kernel of the author's own, and without the fields that nothing has filled yet."""
    notebook = json.loads(nbformat.writes(new_notebook(cells=LESSON)))
    notebook["metadata"]["kernelspec"] = PRIVATE_KERNEL
    del notebook["cells"][0]["id"]
    for cell in notebook["cells"][1:]:
        del cell["execution_count"]
    path.write_text(json.dumps(notebook), "utf-8")


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("lessons") / "one.ipynb"
    path.with_name("sums.py").write_text("ANSWER = 6 * 7", "utf-8")
    save_as_another_editor(path)
    cli.main(["course", "execute", str(path.parent)])
    return path


def test_what_is_stored_suits_every_machine(lesson):
    notebook = nbformat.reader.reads(text := lesson.read_text("utf-8"))
    assert nbformat.validator.isvalid(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert [cell.execution_count for cell in notebook.cells[1:]] == [1, 2, 3, None]
    assert running.WIDGET not in text
    assert "stderr" not in text


def test_a_lesson_from_another_editor_reaches_students_before_it_is_executed(tmp_path):
    save_as_another_editor(tmp_path / "one.ipynb")
    given = nbformat.reader.reads(student_files(tmp_path)["one.ipynb"])
    assert nbformat.validator.isvalid(given)
    assert given.metadata.kernelspec.name == "python3"
    assert "one.ipynb lacks fields" in list(running.faults(tmp_path))[-1]


def test_an_edit_that_is_saved_during_a_run_is_kept(tmp_path):
    path = tmp_path / "one.ipynb"
    edit = "from pathlib import Path\nPath('one.ipynb').write_text('my edit')"
    nbformat.write(new_notebook(cells=[new_code_cell(edit)]), path)
    with pytest.raises(SystemExit, match="edited while it ran"):
        cli.main(["course", "execute", str(path)])
    assert path.read_text() == "my edit"


def test_executing_again_changes_no_byte(lesson, tmp_path):
    again = shutil.copytree(lesson.parent, tmp_path / "again") / lesson.name
    cli.main(["course", "execute", str(again)])
    assert again.read_bytes() == lesson.read_bytes()
    assert nbformat.read(again, as_version=4).cells[2].metadata.slideshow == SLIDE


def test_a_notebook_that_fails_is_left_as_it_was(tmp_path):
    path = tmp_path / "broken.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path)
    before = path.read_bytes()
    with pytest.raises(SystemExit, match=r"(?s)ZeroDivisionError.*broken\.ipynb"):
        cli.main(["course", "execute", str(path)])
    assert path.read_bytes() == before


def test_validating_finds_a_wrong_number_and_a_dead_link(lesson, tmp_path, capfd):
    shutil.copy(lesson.with_name("sums.py"), tmp_path)
    (tmp_path / "one.ipynb").write_bytes(lesson.read_bytes().replace(b"42 cards", b"43 cards"))
    with pytest.raises(SystemExit) as refusal:
        cli.main(["course", "validate", str(tmp_path)])
    assert str(refusal.value).splitlines()[1:] == [
        "- one.ipynb links to two.ipynb, which students will not have",
        "- a cell fails, or its output is not as stored: see klondike course execute",
    ]
    printed = capfd.readouterr().out
    for words in "1 failed, 2 passed, 1 skipped", "43 cards 1", "42 cards 1":
        assert words in re.sub(r"\x1b\[\d+m", "", printed)


def test_validating_names_a_solution_that_two_files_define(tmp_path):
    nbformat.write(new_notebook(), tmp_path / "one.ipynb")
    (tmp_path / "exercises").mkdir()
    for name in "a.md", "b.md":
        (tmp_path / "exercises" / name).write_text("## sums\nAdd them.", "utf-8")
    with pytest.raises(SystemExit, match=r"'sums' twice, in a\.md and b\.md"):
        cli.main(["course", "validate", str(tmp_path)])


@pytest.fixture
def exported(tmp_path, monkeypatch):
    """Exports a course of one notebook, and gives its page."""
    monkeypatch.setattr("klondike.course.folders.MANUAL", tmp_path / "no manual")
    (tmp_path / "course").mkdir()

    def export(notebook):
        nbformat.write(notebook, tmp_path / "course" / "one.ipynb")
        cli.main(["course", "export", str(tmp_path / "course"), str(tmp_path / "pages")])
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
        cli.main(["course", "export", str(lesson.parent), str(lesson.parent / "html")])


def test_a_formula_that_a_cell_outputs_is_drawn(exported):
    data = {"text/latex": r"$\displaystyle \hat p = \frac{38}{100}$", "text/plain": "Math"}
    page = exported(new_notebook(cells=[new_code_cell(outputs=[new_output("display_data", data)])]))
    assert page.count('src="data:image/svg+xml') == 1
    assert "frac" not in BeautifulSoup(page, "html.parser").body.text


def test_an_unknown_macro_is_refused_and_no_page_is_written(exported, tmp_path):
    nbformat.write(new_notebook(), tmp_path / "course" / "first.ipynb")
    cells = [new_markdown_cell(r"$\newcommand{\Win}{W}$"), new_markdown_cell(r"$P(\Win)$")]
    with pytest.raises(SystemExit, match=r"in one\.ipynb, .* since .Win is unknown"):
        exported(new_notebook(cells=cells))
    assert not (tmp_path / "pages").exists()


def test_our_pages_have_no_dead_link_and_fold_their_solutions(tmp_path):
    cli.main(["course", "export", str(BUILT_IN), str(tmp_path)])
    pages = {p: BeautifulSoup(p.read_bytes(), "html.parser") for p in tmp_path.rglob("*.html")}
    ids = {path: {unquote(tag["id"]) for tag in page(id=True)} for path, page in pages.items()}
    dead, sections = [], 0
    for path, page in pages.items():
        for tag in page.select("a[href]:not(.anchor-link), img[src]"):
            if ":" not in (link := tag.get("href") or tag["src"]):
                name, _, section = unquote(link).partition("#")
                target = (path.parent / name).resolve() if name else path
                sections += bool(section)
                if not target.exists() or (section and section not in ids[target]):
                    dead.append((path.name, link))
    assert (dead, sections > 20) == ([], True)

    for lesson in BUILT_IN.glob("*.ipynb"):
        cells, page = nbformat.read(lesson, 4).cells, pages[tmp_path / f"{lesson.stem}.html"]
        solutions = [cell for cell in cells if "solution" in cell.metadata.get("tags", [])]
        assert len(page.select("details:not([open])")) == len(solutions)
        assert 'solution("' not in page.body.text
