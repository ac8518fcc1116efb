"""One game in the plain engine: its random numbers, and what is said of a faulty strategy."""

import copy
import pickle
import re
import sys
import threading

import pytest

from klondike import Deal, StrategyError, autoplay, compare, scored
from klondike.strategies.autoplay import rng_for
from klondike.support import watchdog

BLANK = ...


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))]
)
def test_a_copy_of_rng_gives_the_same_numbers_and_leaves_it_alone(clone):
    rng = rng_for(Deal.from_seed(1), 2)
    rng.gauss()  # keeps a second number for the next call
    twin = clone(rng)
    first, second = ([each.gauss(), each.random(), each.randrange(99)] for each in (twin, rng))
    assert first == second


@pytest.mark.parametrize("seed", [5, -5, 2**70, "text", 0.5])
def test_rng_takes_the_seeds_that_random_takes(seed):
    rng, numbers = rng_for(Deal.from_seed(1), 2), []
    for each in seed, seed, None:
        rng.seed(each)
        numbers.append(rng.gauss())
    assert numbers[0] == numbers[1] != numbers[2]


@pytest.mark.parametrize(
    ("strategy", "ending"),
    [
        (lambda move: 1, "a function of one move needs @klondike.scored."),
        (lambda: 1, "A strategy takes (view, rng)."),
        (lambda view, rng, more: 1, "A strategy takes (view, rng)."),
        (lambda view, rng: view.legal_moves(1), "but 2 were given"),
        (lambda view, rng: [... + 1 for _ in view], "replace each ... with your answer."),
        (lambda view, rng: {}[..., 1], "KeyError: (Ellipsis, 1)"),
        (lambda view, rng: rng.choice(), "argument: 'seq'"),
        (scored(lambda move: (lambda: 1)(move)), "but 1 was given"),
        (lambda view, rng: ..., "replace each ... with your answer."),
        (scored(lambda move: BLANK * move.rank), "replace each ... with your answer."),
        (lambda view, rng: int("Ellipsis"), "'Ellipsis'"),
        (lambda view, rng: sys.exit(), "To give up a game, return None."),
    ],
)
def test_a_hint_is_given_only_where_it_applies(strategy, ending):
    with pytest.raises(StrategyError) as info:
        autoplay(strategy, 0)
    assert str(info.value).endswith(ending)


def test_autoplay_asks_about_a_missing_return(capsys):
    autoplay(lambda view, rng: None if view.waste else "draw", 0)
    assert not capsys.readouterr().err
    autoplay(lambda view, rng: None, 0)
    assert "`return` missing" in capsys.readouterr().err


class Notices(list):
    def __init__(self):
        self.arrived = threading.Event()

    def __call__(self, text):
        self.append(text)
        self.arrived.set()


@pytest.fixture
def said(monkeypatch):
    monkeypatch.setattr(watchdog, "INTERVAL", 0.01)
    monkeypatch.setattr(watchdog, "WARN_AFTER", 0.1)
    monkeypatch.setattr(watchdog, "notice", notices := Notices())
    return notices


@pytest.mark.parametrize(
    ("play", "place"),
    [
        (lambda stuck: autoplay(stuck, 7), r"on deal 7 \(draw 1.*\) at move 1"),
        (lambda stuck: compare(stuck, [7]), r"on deal 7 \(draw 1.*\) at move 1"),
        (lambda stuck: compare(scored(stuck), [7]), "before the first deal"),
    ],
)
def test_a_stuck_strategy_is_named_after_a_while(play, place, said):
    def stuck(view, rng=None):
        said.arrived.wait(300)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(stuck)
    [text] = said
    assert re.match(
        rf"Strategy 'stuck' has not answered .*{place}, in line \d+ of test_playing.py", text
    )


def test_each_call_is_timed_by_itself(said):
    """So a long game of quick moves is not called stuck."""
    seen, sampled = [], threading.Condition()

    def on_sample(calls):
        with sampled:
            seen.extend(call.seconds for call in calls)
            sampled.notify()

    def one_move():
        with sampled:
            assert sampled.wait(300)

    with watchdog.Watchdog(on_sample):
        for _ in range(30):
            one_move()
    assert len(seen) > 10 and sorted(seen)[len(seen) // 2] < watchdog.WARN_AFTER
