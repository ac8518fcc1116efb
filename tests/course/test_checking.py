"""What every check has in common: the time limit, errors, grading, and a teacher's exercises."""

import functools
import importlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numba
import pytest

import klondike
from klondike.course import NotYet, check, exercise, exercises, need, solution_text
from klondike.support import watchdog


@pytest.fixture(autouse=True)
def no_exercise_is_kept(monkeypatch):
    monkeypatch.setitem(exercises._defined, "", [])


@pytest.fixture(autouse=True)
def let_pass(monkeypatch):
    """The watchdog's clock moves 0.03 seconds with each sample. Gives a way to wait for it."""
    samples, sampled = 0, threading.Condition()

    def monotonic():
        nonlocal samples
        with sampled:
            samples += 1
            sampled.notify_all()
        return samples * 0.03

    def let_pass(seconds):
        with sampled:
            end = samples + seconds / 0.03
            sampled.wait_for(lambda: samples > end)

    monkeypatch.setattr(watchdog, "INTERVAL", 0.01)
    monkeypatch.setattr(watchdog, "time", SimpleNamespace(monotonic=monotonic))
    return let_pass


def spins(*_):
    while True: pass  # fmt: skip  # noqa: E701


def chatters(*_):
    while True: print("again")  # fmt: skip  # noqa: E701


def catches_everything(*_):
    while True:
        try:  # noqa: SIM105
            one(100_000)
        except:  # noqa: E722
            pass


def gives_up_quietly(*_):
    try:
        spins()
    except BaseException:
        pytest.fail("it went on, and would be called again and again")


def one(n):
    return sum(1 for _ in range(n)) // n


def calls_a_helper(*_):
    while one(1000): pass  # fmt: skip  # noqa: E701


class Spinner:
    def __call__(self, *_):
        spins()


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("aces-in-stock", spins, "while True: pass"),
        ("aces-in-stock", chatters, 'print("again")'),
        ("aces-in-stock", catches_everything, "in catches_everything, at line"),
        ("aces-in-stock", gives_up_quietly, "in spins, at line"),
        ("aces-in-stock", calls_a_helper, "while one(1000)"),
        ("aces-in-stock", functools.partial(spins, 1), "in spins"),
        ("aces-in-stock", functools.cache(spins), "in spins"),
        ("aces-in-stock", Spinner(), "in spins"),
        ("look-first", spins, "in spins"),
        ("beat-the-tips", klondike.scored(lambda move: spins()), "in spins"),
    ],
)
def test_an_endless_loop_is_stopped_and_shown(name, answer, words, capsys):
    exercise(name, seconds=0.3)(exercises.find(name).check)
    threads = set(threading.enumerate())
    check(name, answer)
    said = capsys.readouterr().out
    assert "✗ Not yet. Your code was stopped after 0.3 seconds" in said
    assert words in said
    assert said.count("\n") < 15
    assert set(threading.enumerate()) <= threads


def test_a_loop_is_stopped_in_whatever_thread_it_runs():
    @exercise("in-threads", seconds=0.2)
    def _(answer):
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(answer, range(2)))

    with pytest.raises(NotYet, match="in spins"):
        check("in-threads", spins, strict=True)


@pytest.mark.slow
def test_only_one_call_of_the_students_own_code_is_timed(tmp_path, monkeypatch, let_pass):
    (tmp_path / "slow_to_load.py").write_text("import clock\nclock.let_pass(1)", "utf-8")
    monkeypatch.setitem(sys.modules, "clock", SimpleNamespace(let_pass=let_pass))
    monkeypatch.syspath_prepend(tmp_path)

    @exercise("slow", seconds=0.6)
    def _(answer):
        let_pass(0.7)
        for _ in range(20):
            answer()

    @numba.extending.overload(one)
    def slow_to_compile(n):
        let_pass(0.7)
        return lambda n: 1

    compiled = numba.njit(lambda: one(1))

    def answer():
        importlib.import_module("slow_to_load")
        compiled()
        let_pass(0.04)

    check("slow", answer, strict=True)


def test_an_interrupt_is_heard_and_leaves_nothing_running():
    def interrupted(deal):
        raise KeyboardInterrupt

    threads = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        check("aces-in-stock", interrupted)
    assert set(threading.enumerate()) <= threads


def test_a_students_error_keeps_its_traceback_and_gains_the_arguments(capsys):
    with pytest.raises(ZeroDivisionError, match=r"gave your function: 0\.38, 0\.01") as caught:
        check("games-needed", lambda p, margin: p / 0)
    assert [entry.name for entry in caught.traceback][1:] == ["check", "<lambda>"]
    assert capsys.readouterr().out.startswith("✗ Not yet. Your code stopped with this ZeroDiv")


@pytest.mark.parametrize(
    "answer",
    [
        lambda deal: len([card for card in deal.stock if card.rank == ...]),
        lambda deal: sum(... for card in deal.stock),
        lambda deal: deal.stock[0].rank + ...,
        {"a": [1, ...]},
    ],
)
def test_a_blank_is_found_wherever_it_stands(answer, capsys):
    check("aces-in-stock", answer)
    assert capsys.readouterr().out.startswith("Not answered yet")


def test_a_strict_check_raises_for_all_but_a_right_answer(capsys):
    with pytest.raises(AssertionError, match="Too few"):
        check("within-reach", 3, strict=True)
    with pytest.raises(NotYet, match="Not answered yet"):
        check("within-reach", ..., strict=True)
    assert capsys.readouterr().out == ""
    check("within-reach", 8, strict=True)
    assert capsys.readouterr().out.startswith("✓")


def by_need(answer):
    need(answer == 4, "Count again.")
    return "Four."


def by_assert(answer):
    assert answer == 4, "Count again."


@pytest.mark.parametrize(
    ("judge", "right", "wrong"),
    [
        (by_need, "✓ Four.", "✗ Not yet. Count again."),
        (by_assert, "✓ Right.", "✗ Not yet. Count again."),
        (lambda answer: answer == 4, "✓ Right.", "✗ Not yet."),
    ],
)
def test_a_teacher_adds_an_exercise(judge, right, wrong, capsys):
    exercise("suits", solution="Three.")(lambda answer: answer == 3)
    exercise("suits", solution="\n    There are\n    four.\n")(judge)  # the cell is run again
    check("suits", 4)
    check("suits", 3)
    assert capsys.readouterr().out.splitlines()[:2] == [right, wrong]
    assert solution_text("suits") == "There are\nfour."


def test_a_teachers_slips_are_explained():
    with pytest.raises(TypeError, match="a name in quotes"):
        exercise(by_need)
    with pytest.raises(TypeError, match="must be text"):
        exercise("suits", solution=by_need)
    with pytest.raises(ValueError, match="above 0"):
        exercise("suits", seconds=0)
    exercise("suits")(by_need)
    with pytest.raises(ValueError, match="no worked solution"):
        solution_text("suits")
