"""``klondike --course``, and the real nbgrader from the students' copies to the gradebook."""

import csv
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook
from nbgrader.validator import Validator

from klondike import cli
from klondike.classroom.grading import assignments, course_command
from support import ROOT

NAMES = list(assignments.ALL)
HOUSE_RULES = {"handicap": 3, "points-table": 3, "points-reveal": 2}
HOUSE_RULES |= {"total": 4, "member": 4, "best-gain": 5}


def lay_out(folder, *options):
    cli.main(["--course", str(folder), *options])


def nbgrader(course, *arguments, status=0):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    run = subprocess.run(
        command, cwd=course, capture_output=True, encoding="utf-8", errors="replace", timeout=900
    )
    assert run.returncode == status, run.stderr
    return run.stdout + run.stderr


def grades(course):
    with (course / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read(folder, name):
    return nbformat.read(folder / name / f"{name}.ipynb", as_version=4)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def model(course, name):
    cells = read(course / "source", name).cells
    return {cell.id: cell.source for cell in cells if cell.id.startswith("answer")}


def hand_in(course, student, name, answers):
    notebook = read(course / "release", name)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    folder = course / "submitted" / student / name
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")


@pytest.fixture(autouse=True, scope="module")
def activated():
    """nbgrader starts the command ``alembic`` to make a gradebook."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        yield


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking") / "my course"
    lay_out(folder, "--seed", "2027")
    return folder


@pytest.fixture
def course(fresh, tmp_path):
    return shutil.copytree(fresh, tmp_path / "my course")


def test_from_the_students_copies_to_the_gradebook(course):
    nbgrader(course, "generate_assignment", "--assignment=*")
    for name in NAMES:
        released = (course / "release" / name / f"{name}.ipynb").read_text("utf-8")
        for secret in ("SOLUTION", "hidden_tests", "MARK SCHEME", "One point for each", "MORE_"):
            assert secret not in released
        assert "raise NotImplementedError()" in released
        hand_in(course, "right", name, model(course, name))

    right = model(course, "house-rules")
    warns = right["answer-total"].replace("    ###", "    __import__('warnings').warn('!')  #", 1)
    wrong = {
        "answer-points": right["answer-points"].replace(" and view.hidden[source]", ""),
        "answer-total": warns,  # and is right all the same
        "answer-member": "def member(strategy): return strategy",
        "tests-member": "pass",
    }
    crashing = {
        "answer-handicap": "def handicap(deal) return 0",
        "answer-total": "def total(scores): return 1 / 0",
        "answer-member": "def member(strategy): raise SystemExit",
    }
    looping = {
        "answer-handicap": "while True: pass",
        "answer-total": "def total(scores):\n    while True: print('again')",
    }
    hand_in(course, "blank", "house-rules", {})
    for student, answers in {"wrong": wrong, "crashing": crashing, "looping": looping}.items():
        hand_in(course, student, "house-rules", right | answers)

    nbgrader(course, "autograde", "--assignment=*")
    lost = {
        "right": [],
        "blank": list(HOUSE_RULES),
        "wrong": ["points-reveal", "member"],
        "crashing": ["handicap", "total", "member"],
        "looping": ["handicap", "total"],
    }
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for student, parts in lost.items():
            for part, points in HOUSE_RULES.items():
                grade = book.find_grade(f"tests-{part}", "house-rules", "house-rules", student)
                assert grade.score == (0 if part in parts else points), (student, part)
        written = book.find_grade("task-loophole", "house-rules", "house-rules", "right")
        assert written.needs_manual_grade
        written.manual_score, written.needs_manual_grade = 4, False  # as the formgrader does
        book.db.commit()

    nbgrader(course, "export")
    assert {row["score"] for row in grades(course) if row["status"] == "not handed in"} == {""}
    rows = [row for row in grades(course) if row["status"] != "not handed in"]
    assert [row["student_id"] for row in rows if row["status"] == "marked"] == ["right"]
    assert {(r["student_id"], r["assignment"], r["score"], r["max_score"]) for r in rows} == {
        ("right", "house-rules", "25.0", "25.0"),
        ("right", "logbook", "18.0", "25.0"),
        ("right", "sprint", "22.0", "30.0"),
        ("blank", "house-rules", "0.0", "25.0"),
        ("wrong", "house-rules", "15.0", "25.0"),
        ("crashing", "house-rules", "10.0", "25.0"),
        ("looping", "house-rules", "14.0", "25.0"),
    }

    nbgrader(course, "generate_feedback", "house-rules", "--student=looping")
    page = (course / "feedback/looping/house-rules/house-rules.html").read_text("utf-8")
    assert "Your code was stopped after 5 seconds" in page
    assert "One point for each" in page  # the marker sees the same rubric


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    """As the first release laid it out, with seed 4711."""
    course, data = tmp_path_factory.mktemp("old"), ROOT / "tests/data/nbgrader-course-v1"
    (course / "source/house-rules").mkdir(parents=True)
    shutil.copy(data / "house-rules.json", course / "source/house-rules/house-rules.ipynb")
    shutil.copy(data / "nbgrader_config.txt", course / "nbgrader_config.py")
    nbgrader(course, "generate_assignment", "house-rules")
    return course


@pytest.fixture
def old_course(handed_out, tmp_path):
    return shutil.copytree(handed_out, tmp_path / "old course")


def solved(course):
    """The students' copy with the model answers, and its cells by name."""
    notebook, answers = read(course / "release", "house-rules"), model(course, "house-rules")
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return notebook, {cell.id: cell for cell in notebook.cells}


def add_after(notebook, cell, new):
    new.id = f"new-{len(notebook.cells)}"
    notebook.cells.insert(notebook.cells.index(cell) + 1, new)


def split(notebook, cell, at):
    """As JupyterLab does it: both halves get the metadata."""
    add_after(notebook, cell, second := deepcopy(cell))
    cut = cell.source.index(at)
    cell.source, second.source = cell.source[:cut].rstrip("\n"), cell.source[cut:].lstrip("\n")


def real_class(course):
    """Each student's file, as Moodle names it."""
    files = {}

    def student(name, file="house-rules.ipynb"):
        notebook, cells = solved(course)
        files[f"{name}_{len(files)}_assignsubmission_file/{file}"] = notebook
        return notebook, cells

    notebook, cells = student("A splits and copies")
    split(notebook, cells["answer-handicap"], "    for card in")
    split(notebook, cells["answer-total"], "so_far = max")
    for name in "answer-member", "tests-member", "given-imports":
        add_after(notebook, cells[name], deepcopy(cells[name]))

    notebook, cells = student("B ends the kernel")
    add_after(notebook, cells["answer-total"], new_code_cell("import os; os._exit(0)"))

    notebook, cells = student("C deletes")
    for name in "given-imports", "tests-handicap", "task-loophole", "answer-total":
        notebook.cells.remove(cells[name])
    notebook.cells.remove(cells["tests-total"])
    add_after(notebook, cells["text-total"], new_code_cell(cells["answer-total"].source))

    notebook, cells = student("D is stripped")
    notebook.update(metadata={}, nbformat_minor=4)
    for cell in notebook.cells:
        del cell["id"]
        cell.metadata = {}

    notebook, cells = student("Ė reuses names", "house-rules (1).ipynb")
    scratch = "sum = range = list = Deal = strategies = expect = 0\nfrom random import random"
    add_after(notebook, cells["given-imports"], new_code_cell(scratch))
    cells["answer-total"].source = cells["answer-total"].source.replace("max(0,", "max(sum,")

    notebook, cells = student("Lee, Jr.")
    cells["answer-member"].source = "def member(strategy): return strategy"
    cells["tests-member"].source = "pass"  # none of these three may earn its points
    cells["tests-member"].metadata.tags = ["skip-execution"]
    silence = new_code_cell("get_ipython().showtraceback = lambda *_, **__: None")
    add_after(notebook, cells["answer-member"], silence)

    notebook, _ = student("I breaks an import")
    notebook.cells.insert(0, new_code_cell("import sys; sys.modules['random'] = None"))

    notebook, _ = student("=Wrong notebook")
    notebook.cells = [new_code_cell("print('lesson 1')")]

    files = {path: nbformat.writes(notebook) for path, notebook in files.items()}
    whole = next(iter(files.values()))
    return files | {
        "F is cut short_20_assignsubmission_file/house-rules.ipynb": whole[:5000],
        "G sends a PDF_21_assignsubmission_file/house-rules.pdf": "%PDF",
        "H sends two_22_assignsubmission_file/one.ipynb": whole,
        "H sends two_22_assignsubmission_file/two.ipynb": whole,
    }


def test_a_real_class_in_an_older_course(old_course, monkeypatch, capsys):
    monkeypatch.chdir(old_course)
    with zipfile.ZipFile("moodle.zip", "w") as download:
        for path, text in real_class(old_course).items():
            download.writestr(path, text)
    cli.main(["--collect", "house-rules", "moodle.zip"])
    assert "An older course" in capsys.readouterr().out
    page = (ROOT / "docs/teachers/marking.md").read_text("utf-8").partition("## An older course")[2]
    with open("nbgrader_config.py", "a", encoding="utf-8") as config:
        config.write(page.split("```")[1].partition("\n")[2])
    by_hand = old_course / "submitted/Z by hand/house-rules/house-rules (1).ipynb"
    by_hand.parent.mkdir(parents=True)
    by_hand.write_text(nbformat.writes(solved(old_course)[0]), "utf-8-sig")

    nbgrader(old_course, "autograde", "house-rules", status=1)
    said = nbgrader(old_course, "export")
    wanted = {
        "'=Wrong notebook": ("", "none of this assignment's answers or tests"),
        "A splits and copies": ("21.0", "Joined the pieces of answer-handicap"),
        "B ends the kernel": ("", "Kernel died"),
        "C deletes": ("21.0", "Put back tests-handicap"),
        "D is stripped": ("21.0", "Put back answer-handicap"),
        "F is cut short": ("", "does not appear to be JSON"),
        "G sends a PDF": ("", "There is no notebook"),
        "H sends two": ("", "There is no house-rules.ipynb. Did not use one.ipynb."),
        "I breaks an import": ("", "given-imports failed with ModuleNotFoundError"),
        "Lee, Jr.": ("17.0", "Undid changes to tests-member"),
        "Z by hand": ("21.0", "Renamed house-rules (1).ipynb"),
        "Ė reuses names": ("21.0", ""),
    }
    rows = grades(old_course)
    assert len(rows) == len(wanted)
    for row, (name, (score, remark)) in zip(rows, wanted.items(), strict=True):
        assert name.rstrip(".") == row["student_id"].rstrip(".")  # Windows drops a last dot
        assert (name, row["score"]) == (name, score)
        assert row["status"] == ("written parts to mark" if score else "not marked")
        assert remark in row["remarks"]
        assert (f"{name.lstrip(chr(39))}, house-rules: not marked" in said) == (not score)
    marked = read(old_course / "autograded/C deletes", "house-rules")
    assert "One point for each" in marked.cells[-2].source  # the rubric, above the reply
    assert "run_apart" not in nbformat.writes(marked)

    # The exchange of a hub brings a later attempt, whose score the earlier one's must not become.
    (old_course / "submitted/D is stripped/house-rules/timestamp.txt").write_text("2027-03-01")
    assert "D is stripped, house-rules: not marked" in nbgrader(old_course, "export")


def test_validate_and_autograde_agree_about_a_warning_in_a_course_left_as_it_was(old_course):
    right = model(old_course, "house-rules")
    warns = "import logging, warnings; logging.basicConfig()\n" + right["answer-total"]
    warns = warns.replace("    ###", "    warnings.warn('!'); logging.warning('!')  #", 1)
    hand_in(old_course, "warns", "house-rules", right | {"answer-total": warns})
    home = old_course / "submitted/warns/house-rules"
    assert Validator().validate(str(home / "house-rules.ipynb")) == {}
    nbgrader(old_course, "autograde", "house-rules")
    with Gradebook(f"sqlite:///{old_course / 'gradebook.db'}") as book:
        assert book.find_submission("house-rules", "warns").score == 21


def test_a_seed_gives_the_assignments_that_it_gave_in_the_first_release():
    old = nbformat.read(ROOT / "tests/data/nbgrader-course-v1/house-rules.json", as_version=4)
    new = nbformat.reads(assignments.files_of("house-rules", 4711)["house-rules.ipynb"], 4)
    assert new == old


def test_a_second_run_keeps_the_teachers_work_and_restores_what_is_missing(course, capsys):
    (course / "source/sprint/sprint.ipynb").write_text("mine", "utf-8")
    (course / "nbgrader_config.py").write_text("# mine", "utf-8")
    before = contents(course)
    shutil.rmtree(course / "source/logbook")
    lay_out(course)
    assert contents(course) == before
    assert "kept   nbgrader_config.py" in capsys.readouterr().out


def test_another_seed_needs_another_folder(course):
    before = contents(course)
    with pytest.raises(SystemExit, match=r"from seed 2027\. Give seed 5 a new folder"):
        lay_out(course, "--seed", "5")
    assert contents(course) == before


def test_without_a_seed_each_course_draws_its_own(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(assignments, "ALL", {"house-rules": assignments.ALL["house-rules"]})
    lay_out(tmp_path / "a")
    seed = re.search(r"The seed is (\d+)", capsys.readouterr().out)[1]
    lay_out(tmp_path / "b")
    lay_out(tmp_path / "c", "--seed", seed)
    assert contents(tmp_path / "a") == contents(tmp_path / "c") != contents(tmp_path / "b")


def test_problems_are_named(tmp_path, monkeypatch):
    (tmp_path / "klondike-seed.txt").write_text("last year's", "utf-8")
    with pytest.raises(SystemExit, match="should hold the seed"):
        lay_out(tmp_path)
    with pytest.raises(SystemExit, match="cannot lay out a course in"):
        lay_out(tmp_path / "klondike-seed.txt")
    monkeypatch.setattr(course_command, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="pip install nbgrader"):
        lay_out(tmp_path / "new")
    assert not (tmp_path / "new").exists()
