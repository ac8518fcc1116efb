"""Interrupts in a script. tests/browser/test_long_runs.py has them in a notebook."""

import signal
from itertools import count
from types import SimpleNamespace

import pytest

from klondike import compare
from klondike.experiments import interrupts
from klondike.experiments.parallel import runner


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 100.0)
    monkeypatch.setattr(interrupts, "time", clock)
    monkeypatch.setattr(interrupts, "_quiet_until", 0.0)
    monkeypatch.setattr(interrupts, "_pressed_again", False)
    yield clock
    signal.signal(signal.SIGINT, signal.default_int_handler)


def press(*_):
    signal.raise_signal(signal.SIGINT)


def interrupted_run():
    calls = count()
    return compare(lambda view, rng: press() if next(calls) == 10 else None, 100)


def quits(view, rng):
    return None


def test_after_one_press_a_script_goes_on():
    assert interrupted_run().partial
    assert not compare(quits, 5).partial


def test_a_second_press_loses_nothing_and_stops_the_next_run(monkeypatch, clock):
    monkeypatch.setattr(runner, "notice", press)  # while the first is being dealt with
    results = interrupted_run()
    press()  # and a third, before the result can be saved
    assert results.partial and results.deals > 0
    with pytest.raises(KeyboardInterrupt, match="was not started"):
        compare(quits, 5)

    clock.monotonic = lambda: 200.0
    assert compare(quits, 5).deals == 5
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_later_press_is_heard(clock):
    interrupted_run()
    clock.monotonic = lambda: 200.0
    with pytest.raises(KeyboardInterrupt):
        press()


def test_a_press_is_heard_in_a_run_that_began_just_after_the_last_press():
    assert interrupted_run().partial
    assert interrupted_run().partial
    with pytest.raises(KeyboardInterrupt, match="was not started"):  # they were two quick ones
        compare(quits, 5)


def test_a_programs_own_handler_is_left_alone():
    heard = []
    signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    assert not interrupted_run().partial
    assert heard == [True]
