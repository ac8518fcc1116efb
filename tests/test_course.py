"""Every worked solution runs and passes its check, and every check refuses a wrong answer."""

import re
from importlib import import_module

import nbformat
import pytest

import lessons
from klondike import course, scored
from klondike.course.checks import CHECKS
from support import ROOT

SOLUTIONS = course._solutions()
WRONG = [  # (exercise, a plausible wrong answer, words that the feedback must have)
    case
    for path in sorted((ROOT / "tests" / "wrong_answers").glob("*.py"))
    for case in import_module(f"wrong_answers.{path.stem}").WRONG
]


def named(function):
    """The exercises that the notebooks give to check() or solution()."""
    cells = [cell for path in lessons.stored() for cell in nbformat.read(path, 4).cells]
    return {
        name for cell in cells for name in re.findall(rf'\b{function}\(\s*"(.+?)"', cell.source)
    }


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_worked_solution_runs_and_passes(name, capsys, monkeypatch):
    monkeypatch.chdir(ROOT / "notebooks")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: import_module("pylab").close("all"))
    blocks = re.findall(r"```python\n(.*?)```", course.solution(name).data, re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {"check": course.check})
    said = capsys.readouterr().out
    assert "✗" not in said
    assert ("✓" in said) == (name in CHECKS or name in named("check"))


@pytest.mark.parametrize(("name", "answer", "words"), WRONG, ids=[case[0] for case in WRONG])
def test_a_check_refuses_a_plausible_wrong_answer(name, answer, words, capsys):
    course.check(name, answer)
    said = capsys.readouterr().out
    assert said.startswith("✗ Not yet.")
    assert words in said


def test_notebooks_checks_solutions_and_wrong_answers_match():
    with pytest.raises(ValueError, match="no check called 'nothing'"):
        course.check("nothing", 1)
    assert named("check") == set(CHECKS) == {name for name, _, _ in WRONG}
    assert named("solution") == set(SOLUTIONS) >= set(CHECKS)


@pytest.mark.parametrize("blank", [..., [1, ...], {"a": ...}, lambda: ..., scored(lambda _: ...)])
def test_a_blank_is_not_marked_wrong(blank, capsys):
    course.check(WRONG[0][0], blank)
    assert capsys.readouterr().out.startswith("Not answered yet")
