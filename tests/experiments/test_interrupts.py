"""Interrupts in a script. tests/browser/test_long_runs.py has them in a notebook."""

import signal
import subprocess
import sys
from itertools import count

import pytest

from klondike import Results, StrategyError, compare, interrupted
from klondike.experiments import interrupts
from klondike.strategies import expert

SCRIPT = """
import signal, klondike

def mine(view, rng):
    if view == klondike.Game(5).view:
        signal.raise_signal(signal.SIGINT)

klondike.compare(mine, 100).save("r.json")
"""


def presses_at(call):
    calls = count()
    return lambda view, rng: signal.raise_signal(signal.SIGINT) if next(calls) == call else None


def test_an_interrupt_propagates_and_says_where_the_finished_deals_are(tmp_path):
    with pytest.raises(KeyboardInterrupt) as caught:
        compare({"expert": expert, "impatient": presses_at(25)}, 100)
    results = interrupted()
    assert results.partial and 0 < results.deals <= 25
    assert caught.value.__notes__ == [
        f"Deals finished: {results.deals}. "
        "klondike.interrupted() gives their result, marked as partial."
    ]
    assert len(results.games) == 2 * results.deals
    assert results.games[: results.deals].moves.equals(compare(expert, results.deals).games.moves)
    results.save(tmp_path / "run.json")
    assert "(partial: 100 were asked for)" in repr(Results.load(tmp_path / "run.json"))
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_the_part_outlasts_other_runs_but_not_another_interrupt():
    with pytest.raises(KeyboardInterrupt):
        compare(presses_at(1), 100)
    assert not compare(expert, 5).partial
    with pytest.raises(StrategyError) as failed:
        compare(
            lambda view, rng: "draw" if view.waste or "KS" not in view.columns[0] else 1,
            500,
            max_moves=1,
        )
    assert interrupted().deals == 1 and not hasattr(failed.value, "__notes__")

    with pytest.raises(KeyboardInterrupt) as caught:
        compare(presses_at(0), 100)
    assert not hasattr(caught.value, "__notes__")
    with pytest.raises(RuntimeError, match="finished nothing"):
        interrupted()


def test_a_second_press_while_the_first_is_dealt_with_loses_nothing(monkeypatch):
    monkeypatch.setattr(interrupts, "say", lambda *_, **__: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt) as caught:
        compare({"twice": presses_at(10)}, 100)
    assert isinstance(caught.value.__context__, KeyboardInterrupt)
    results = interrupted()
    assert results.partial and results.deals > 0 and set(results.games.strategy) == {"twice"}


def test_a_programs_own_handler_is_left_alone():
    heard = []

    def own(*_):
        heard.append(True)

    usual = signal.signal(signal.SIGINT, own)
    try:
        assert not compare(presses_at(10), 100).partial
        assert heard == [True] and signal.getsignal(signal.SIGINT) is own
    finally:
        signal.signal(signal.SIGINT, usual)


@pytest.mark.slow
def test_an_interrupted_script_fails_and_overwrites_nothing(tmp_path):
    (tmp_path / "r.json").write_text("a whole result", "utf-8")
    command = [sys.executable, "-c", SCRIPT]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode and "klondike.interrupted() gives" in run.stderr.splitlines()[-1]
    assert (tmp_path / "r.json").read_text("utf-8") == "a whole result"
