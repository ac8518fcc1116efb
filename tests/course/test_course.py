"""The lessons' checks take right answers and refuse wrong ones."""

import re
from functools import cache
from importlib import import_module
from unittest.mock import Mock

import nbformat
import pytest

import klondike
import lessons
from klondike import Game, course, scored, strategies
from klondike.course import exercises
from support import DATA, ROOT, played

EXERCISES = exercises.exercises_of(exercises.BUILT_IN)
CHECKS = {name: found.check for name, found in EXERCISES.items() if found.check}
SOLUTIONS = [name for name, found in EXERCISES.items() if found.solution]


def modules(folder):
    paths = sorted((ROOT / "tests" / folder).glob("*.py"))
    return [import_module(f"{folder}.{path.stem}") for path in paths]


# (exercise, a plausible wrong answer, words that the feedback must have)
WRONG = [case for module in modules("wrong_answers") for case in module.WRONG]
RIGHT = {name: ways for module in modules("right_answers") for name, ways in module.RIGHT.items()}


@cache
def named(function):
    """The exercises that the notebooks give to check() or solution()."""
    cells = [cell for path in lessons.stored() for cell in nbformat.read(path, 4).cells]
    return {
        name for cell in cells for name in re.findall(rf'\b{function}\(\s*"(.+?)"', cell.source)
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "way"), [(name, way) for name, ways in RIGHT.items() for way in range(len(ways))]
)
def test_a_check_takes_a_right_answer_however_it_is_written(name, way, capsys):
    course.check(name, RIGHT[name][way])
    assert capsys.readouterr().out.startswith("✓ ")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "answer", "words"), WRONG, ids=[case[0] for case in WRONG])
def test_a_check_refuses_a_plausible_wrong_answer(name, answer, words, capsys):
    course.check(name, answer)
    printed, mark, feedback = capsys.readouterr().out.partition("✗ ")
    assert mark
    assert feedback.startswith("Dar ne." if name.startswith("lt-") else "Not yet.")
    assert words in feedback
    assert printed.count("\n") < 12


def test_an_answer_that_fails_with_numpys_booleans_is_taken_with_a_caveat(capsys):
    def counts_what_is_true(labels):
        share = sum(label is True for label in labels) / len(labels)
        return max(share, 1 - share)

    course.check("baseline-accuracy", counts_what_is_true)
    assert re.match(r"✓ .* Give it plain lists", capsys.readouterr().out)
    course.check("baseline-accuracy", lambda labels: counts_what_is_true([*map(bool, labels)]))
    assert "plain lists" not in capsys.readouterr().out


@pytest.mark.parametrize("name", CHECKS)
def test_an_answer_of_the_wrong_kind_gets_one_line(name, capsys):
    results = klondike.compare(strategies.tips(), 2, progress=False)
    for answer in None, "two\nlines", {"a": 1}, results, results.games, [results.games], 1j:
        course.check(name, answer)
        assert re.fullmatch(r"✗ .{10,200}\n", capsys.readouterr().out)


def test_notebooks_checks_solutions_and_answers_match():
    assert named("check") == set(CHECKS) == {name for name, _, _ in WRONG} == set(RIGHT)
    assert named("solution") == set(SOLUTIONS) >= set(CHECKS)
    assert min(map(len, RIGHT.values())) >= 3


def test_every_exercise_that_a_students_older_notebook_calls_is_still_there():
    assert set((DATA / "exercises-v1.0.txt").read_text("utf-8").split()) <= set(SOLUTIONS)


def test_an_unknown_name_is_explained():
    with pytest.raises(ValueError, match="no exercise called 'nothing'"):
        course.check("nothing", 1)
    with pytest.raises(ValueError, match="many good answers"):
        course.check("a-fourth-tip", 1)


@pytest.mark.parametrize(
    "blank",
    [..., [1, ...], {"a": ...}, lambda: ..., lambda: (..., ...), scored(lambda _: ...)],
)
def test_a_blank_is_not_marked_wrong(blank, capsys):
    course.check("aces-in-stock", blank)
    assert capsys.readouterr().out.startswith("Not answered yet")
    course.check("lt-laimekite", blank)
    assert capsys.readouterr().out.startswith("Dar neatsakyta")


def test_a_win_counts_if_a_person_finished_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lessons_own = klondike.autoplay(strategies.tips(reveal_first=True, hold_back=True), 48)
    watched = klondike.replay(lessons_own)
    for answer in lessons_own, watched:
        with pytest.raises(course.NotYet):
            course.check("win-a-hand", answer, strict=True)

    taken_over = lessons_own.copy()
    taken_over.rewind(len(taken_over.moves) - 3)
    board = klondike.play(taken_over)
    for move in lessons_own.moves[-3:]:  # the very moves that the computer made
        board.game.play(move)
    played(48, None, lessons_own.moves).save("mine.json")
    for answer in board, board.game, Game.load("mine.json"):
        course.check("win-a-hand", answer, strict=True)


@pytest.mark.slow
def test_an_interrupted_check_works_the_next_time(monkeypatch, capsys):
    CHECKS["quit-while-ahead"].__globals__["_wins"].cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(klondike, "compare", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            course.check("quit-while-ahead", 0.326)
    course.check("quit-while-ahead", 0.326)
    assert capsys.readouterr().out.startswith("✓")
