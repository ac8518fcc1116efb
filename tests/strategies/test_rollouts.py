"""Rollouts, and autoplay from a position, held to sampling and playing in the plain engine."""

import dataclasses
import os
import random
import statistics
import sys
import types
import zlib

import numpy as np
import pytest

from klondike import (
    Game,
    IllegalMove,
    Rules,
    StrategyError,
    View,
    autoplay,
    rollouts,
    scored,
    strategies,
    useful_moves,
)
from klondike.strategies.autoplay import rng_for
from klondike.strategies.scored import recent
from support import EVERY_RULE, NEW_RULES, played, wander, with_unseen_swapped

OPENING = Game(1).view


@scored
def fussy(move):
    """Reads open facts, and has ties and negative scores."""
    return zlib.crc32(repr([move.onto, move.source, move.passes_left]).encode()) % 4 - 1


def finished_plainly(strategy, game, seed=0):
    game, rng = game.copy(), rng_for(game.deal, seed)
    while move := strategy(game.view, rng):
        game.play(move)
    return game


def assert_as_by_hand(view, strategy, n, moves=None):
    rng, twin = random.Random(3), random.Random(3)
    cards = rollouts(view, strategy, n, rng, moves)
    samples = [view.sample(twin) for _ in range(n)]
    assert rng.random() == twin.random()
    for move, counts in cards.items():
        for sample, count in zip(samples, counts, strict=True):
            game = sample.copy()
            game.play(move)
            plain = finished_plainly(strategy, game)
            assert autoplay(strategy, game).moves == plain.moves
            assert count == sum(plain.view.foundations)
    return cards


@pytest.mark.parametrize("rules", EVERY_RULE[::3] + NEW_RULES, ids=str)
def test_rollouts_equal_sample_and_autoplay(rules):
    rng = random.Random(str(rules))
    for strategy, steps in [(strategies.expert, 3), (fussy, 30), (strategies.random, 70)]:
        view = wander(Game(steps, rules), steps, rng).view
        moves = rng.sample(view.legal_moves(), min(2, len(view.legal_moves())))
        assert list(assert_as_by_hand(view, strategy, 2, moves)) == moves


def test_any_legal_move_may_come_first_even_a_take_back():
    game = autoplay(strategies.tips(), 4)
    view = next(
        view
        for view in game.views
        if any(m.card and m.card.rank <= view.height(m.card.suit) for m in view.legal_moves())
    )
    assert_as_by_hand(view, strategies.expert, 2, view.legal_moves())


@pytest.mark.parametrize(
    "text",
    [
        "draw 3, 3 passes, pass 2; stock 9; waste 5H; foundations 6C 6D 4H 6S; 1: KS QH; 2: ## 9D;"
        "3: ## <7C> 8S; 4:; 5: ## ## TC; 6: ## KD; 7: ## JD",
        "draw 1; stock 0; foundations KC KD KH JS; 1:; 2: ## QS; 3:; 4:; 5:; 6:; 7:",
    ],
)
def test_a_typed_position_is_sampled_as_by_hand(text):
    assert assert_as_by_hand(View.parse(text), strategies.expert, 5)


def test_many_samples_are_the_same_as_few_at_a_time():
    rng = random.Random(1)
    parts = [rollouts(OPENING, strategies.expert, 10, rng)["draw"] for _ in range(10)]
    whole = rollouts(OPENING, strategies.expert, 100, random.Random(1))["draw"]
    assert list(whole) == list(np.concatenate(parts)) and 0 < (whole == 52).mean() < 1


def test_by_default_the_useful_moves_and_a_draw_are_tried():
    game = autoplay(strategies.expert, 1)
    assert game.status == "won"
    for view in [*game.views[::9], game.view]:
        tried = list(rollouts(view, strategies.expert, 1, random.Random(0)))
        assert tried == [*useful_moves(view), *["draw"] * view.can_draw]


def test_rollouts_do_not_peek():
    game = played(1, Rules(3), "TD>6 draw")
    views = game.view, with_unseen_swapped(game).view
    one, other = (rollouts(view, strategies.expert, 30, random.Random(0)) for view in views)
    assert list(one["draw"]) == list(other["draw"]) and len(set(one["draw"])) > 3


def test_autoplay_from_a_position_heeds_the_seed_and_the_cap(capsys):
    game = played(2, Rules(3), ["draw"] * 8)
    for seed in (0, 1):
        whole = finished_plainly(fussy, game, seed).moves
        for cap in range(1, 12):
            assert autoplay(fussy, game, seed=seed, max_moves=cap).moves == whole[: 8 + cap]
    assert capsys.readouterr().err.count("was stopped, unfinished") == 22


def test_autoplay_from_a_position_plays_plainly_what_cannot_be_compiled():
    game, by_view = played(1, Rules(), "draw"), scored(lambda move: len(move.view.waste) % 3)
    assert autoplay(by_view, game).moves == finished_plainly(by_view, game).moves
    with pytest.raises(StrategyError, match="at move 2: AttributeError"):
        autoplay(scored(lambda move: move.reveal), game)


@dataclasses.dataclass
class Weighted:
    weight: float

    def score(self, move):
        return self.weight * move.rank


@pytest.mark.parametrize(
    "make",
    [
        lambda: strategies.tips(True),
        lambda: scored(lambda move: strategies.expert.score(move) + np.sign(move.rank)),
        lambda: scored(lambda move: statistics.fmean([move.rank, OPENING.best])),
        lambda: scored(Weighted(2).score),
    ],
)
def test_a_strategy_is_not_asked_again_while_nothing_changes(make, monkeypatch):
    rollouts(OPENING, make(), 1, random.Random(0))
    monkeypatch.setattr(recent, "ScoreTable", None)
    assert rollouts(OPENING, make(), 1, random.Random(0))


STUDENTS_NAMES = """
import os, sys, numpy, mine as module
from functools import cache
module.inner = sys.modules["mine.inner"]
number = module.weight = module.inner.weight = 1
array, helper, cached = numpy.ones(1), lambda: 1, cache(lambda: number)
pairs, by_name = [(lambda: number, 1)], {"f": lambda: number}
class Weights: one = 1
class Heir(Weights): pass
class Player:
    def weight(self): return module.weight
def weight_of(settings): return settings.weight
def imported():
    import mine
    return mine.weight
"""


@pytest.mark.parametrize(
    ("weight", "change"),
    [
        ("number", "number = -1"),
        ("array[0]", "array[0] = -1"),
        ("max(module.weight for _ in 'a')", "module.weight = -1"),
        ("helper()", "def helper(): return -1"),
        ("cached()", "cached = cache(lambda: -1)"),
        ("Weights.one", "Weights.one = -1"),
        ("(-1) ** file.closed", "file.close()"),
        ("module.inner.weight", "module.inner.weight = -1"),
        ("Player().weight()", "module.weight = -1"),
        ("Heir().one", "Weights.one = -1"),
        ("sum(f() * w for f, w in pairs)", "number = -1"),
        ("by_name['f']()", "number = -1"),
        ("weight_of(module)", "module.weight = -1"),
        ("imported()", "module.weight = -1"),
        ("cached()", "number = -1; run(); cached.cache_clear(); cached()"),
        ("globals()['number']", "number = -1"),
        ("float(os.environ['WEIGHT'])", "os.environ['WEIGHT'] = '-1'"),
    ],
)
def test_rollouts_follow_whatever_the_function_reads(weight, change, monkeypatch):
    def outcomes(strategy):
        return list(rollouts(OPENING, strategy, 30, random.Random(0))["draw"])

    monkeypatch.setenv("WEIGHT", "1")
    for name in "mine", "mine.inner", "lesson":
        monkeypatch.setitem(sys.modules, name, types.ModuleType(name))
    with open(os.devnull, "w") as file:
        names = vars(sys.modules["lesson"])
        exec(STUDENTS_NAMES, names)
        strategy = scored(eval(f"lambda move: move.reveals * {weight}", names))
        names.update(file=file, run=lambda: outcomes(strategy))
        before = outcomes(strategy)
        exec(change, names)
        assert before != outcomes(strategy) == outcomes(scored(lambda move: -move.reveals))


@pytest.mark.parametrize("fact", ["reveals", "onto_hidden"])
def test_rollouts_follow_a_file_that_the_function_reads_through_a_library(fact, tmp_path):
    def outcomes(score):
        return list(rollouts(OPENING, scored(score), 30, random.Random(0))["draw"])

    def score(move):
        return getattr(move, fact) and move.rank < 7 and int(file.read_bytes())

    (file := tmp_path / "weight").write_text("1", "utf-8")
    before = outcomes(score)
    file.write_text("-1", "utf-8")
    assert before != outcomes(score) == outcomes(lambda m: -bool(getattr(m, fact) and m.rank < 7))


def test_a_change_to_one_strategy_does_not_reach_its_twin():
    def weighted(weights):
        return scored(lambda move: weights[0] * move.onto_hidden + move.card.rank)

    rollouts(OPENING, weighted(weights := [9]), 1, random.Random(0))
    weights[0] = -9
    assert_as_by_hand(OPENING, weighted([9]), 3)


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        ({"view": Game(1)}, TypeError, r"game\.view"),
        ({"view": OPENING._replace(stock=())}, ValueError, "no game leads to this view"),
        ({"view": OPENING._replace(hidden=OPENING.hidden[::-1])}, ValueError, "no game leads"),
        ({"strategy": lambda view, rng: None}, TypeError, "needs a scored strategy.*autoplay"),
        ({"strategy": strategies.tips}, TypeError, "call it first"),
        ({"strategy": scored(lambda move: move.view.best)}, ValueError, "it reads move.view"),
        ({"strategy": scored(lambda move: 1 / 0)}, StrategyError, "ZeroDivisionError"),
        ({"n": 0}, ValueError, "n must be a whole number from 1"),
        ({"rng": np.random.default_rng()}, TypeError, r"random\.Random"),
        ({"moves": "draw"}, TypeError, "moves must be a list"),
        ({"moves": ["draw", "KS>F"]}, IllegalMove, "cannot play KS>F"),
        ({"moves": ["pass"]}, ValueError, "is not a move"),
    ],
)
def test_a_wrong_argument_is_named(mistake, error, words):
    arguments = {"view": OPENING, "strategy": strategies.expert, "n": 1, "rng": random.Random(0)}
    with pytest.raises(error, match=words):
        rollouts(**arguments | mistake)
