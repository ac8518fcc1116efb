"""``klondike --course``, and the real nbgrader from the students' copies to the gradebook."""

import csv
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from klondike import cli
from klondike.classroom.grading import assignments, course_command

NAMES = list(assignments.ALL)
HOUSE_RULES = {"handicap": 3, "points-table": 3, "points-reveal": 2}
HOUSE_RULES |= {"total": 4, "member": 4, "best-gain": 5}


def lay_out(folder, *options):
    cli.main(["--course", str(folder), *options])


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    run = subprocess.run(command, cwd=course, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stderr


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
        written.manual_score = 4
        book.db.commit()

    nbgrader(course, "export")
    with (course / "grades.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if float(row["score"])]
    assert {(r["student_id"], r["assignment"], r["score"], r["max_score"]) for r in rows} == {
        ("right", "house-rules", "25.0", "25.0"),
        ("right", "logbook", "18.0", "25.0"),
        ("right", "sprint", "22.0", "30.0"),
        ("wrong", "house-rules", "15.0", "25.0"),
        ("crashing", "house-rules", "10.0", "25.0"),
        ("looping", "house-rules", "14.0", "25.0"),
    }

    nbgrader(course, "generate_feedback", "house-rules", "--student=looping")
    page = (course / "feedback/looping/house-rules/house-rules.html").read_text("utf-8")
    assert "Your code was stopped after 5 seconds" in page
    assert "One point for each" in page  # the marker sees the same rubric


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
