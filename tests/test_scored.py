"""Scored strategies: their facts, and the compiled loop held to the plain one."""

import math
import os
import random
import subprocess
import sys
import zlib

import numpy as np
import pytest

from klondike import Deal, Game, Rules, StrategyError, autoplay, compare, scored, strategies
from klondike.engine.cards import DECK
from klondike.engine.view import after
from klondike.kernels.chance import shuffled_decks
from klondike.kernels.scored.play import DRAW, UP
from klondike.strategies.facts import every_combination
from klondike.strategies.tables import ScoreTable, _index
from klondike.strategies.useful import useful_moves
from support import EVERY_RULE, ROOT


@scored
def whimsical(move):
    """Heeds every fact, with ties and negative scores, so that a wrong fact changes a game."""
    return zlib.crc32(repr(move).encode()) % 7 - 2 + 2 * move.reveals


def code(move):
    return DECK.index(move.card) + UP * (move.column is None) if move.card else DRAW


@pytest.mark.parametrize("rules", [*EVERY_RULE, Rules(3, passes=2)], ids=str)
def test_compiled_and_plain_play_agree_move_for_move(rules):
    log = np.empty(2000, np.uint8)
    for strategy in (whimsical, strategies.expert, strategies.random, strategies.tips(1, 1, 1)):
        table = ScoreTable(strategy, "", rules)
        for seed in np.arange(8) + 8 * rules.take_back:
            game = autoplay(strategy, seed, rules, seed=5)
            foundation, moves, capped = table.play(shuffled_decks(np.array([seed])), 5, log)[:, 0]
            assert list(log[:moves]) == [code(move) for move in game.moves]
            assert (foundation, capped) == (sum(game.view.foundations), False)


@pytest.mark.parametrize(
    "fact", ["king_waiting", "opens_reveal", "leads_to_reveal", "playable_later", "playable_after"]
)
def test_a_slow_fact_is_worked_out_when_it_alone_is_heeded(fact):
    picky = scored(lambda move: 2 * move.reveals + getattr(move, fact) - 0.5)
    pair = {"compiled": picky, "plain": lambda view, rng: picky(view, rng)}
    games = compare(pair, 25, Rules(3)).games.set_index(["strategy", "deal"])
    assert games.loc["compiled"].equals(games.loc["plain"])


def test_compiled_and_plain_play_stop_alike_at_the_cap():
    pair = {"compiled": whimsical, "plain": lambda view, rng: whimsical(view, rng)}
    for cap in (1, 25, 60):
        games = compare(pair, 40, Rules(3), max_moves=cap).games.set_index(["strategy", "deal"])
        assert games.capped.any()
        assert games.loc["compiled"].equals(games.loc["plain"])


def test_the_compiled_shuffle_is_the_engines():
    seeds = [*range(50), 2**32, 2**63 - 1]
    for seed, deck in zip(seeds, shuffled_decks(np.array(seeds)), strict=True):
        assert tuple(DECK[i] for i in deck) == Deal.from_seed(seed).cards


def test_the_compiled_loop_stays_within_its_arrays(tmp_path):
    script = (
        "from klondike import *; from support import EVERY_RULE\n"
        "players = [strategies.random, strategies.expert]\n"
        "runs = [compare(players, 2000, r, max_moves=m) for r in EVERY_RULE for m in (30, 999)]\n"
        "print(sum(len(run.games) for run in runs))"
    )
    paths = os.pathsep.join([str(ROOT), str(ROOT / "tests")])
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": paths}
    env = os.environ | settings | {"KLONDIKE_QUIET": ""}
    run = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert run.stdout == "96000\n", run.stderr
    assert run.stderr.count("Compiling the fast code") == 1


@pytest.mark.parametrize("rules", EVERY_RULE[::2], ids=str)
def test_facts_are_true_and_in_the_table(rules):
    known = set(every_combination(rules))
    assert len({_index(facts) for facts in known}) == len(known)
    for seed in range(6):
        game = autoplay(whimsical, seed, rules)
        for view in game.views:
            for move, facts in useful_moves(view).items():
                then = after(view, move, game.deal)
                source = view.column_of(move.card)
                assert facts in known
                assert facts.reveals == (then.hidden != view.hidden)
                assert facts.empties == (source is not None and not then.columns[source])
                if facts.opens_reveal:
                    following = [after(then, m, game.deal) for m in then.legal_moves()]
                    assert any(view.hidden != then.hidden for view in following)


@pytest.mark.parametrize("score", [-math.inf, -1, 0, True, np.float32(2), math.inf])
def test_no_constant_score_loops_or_stalls(score):
    strategy = scored(lambda move: score)
    summary = compare(strategy, 300).summary()
    assert summary.capped.item() == 0
    assert summary.win_rate.item() > 0.2
    assert len(autoplay(strategy, 0).moves) == compare(strategy, 1).games.moves.item()


def test_a_scored_strategy_never_moves_in_a_lost_game():
    for seed, rules in enumerate(EVERY_RULE * 3):
        game, rng = Game(seed, rules), random.Random(seed)
        while move := strategies.random(game.view, rng):
            assert game.status == "playing"
            game.play(move)


def test_a_function_follows_the_variables_that_it_reads():
    bonus = 0
    strategy = scored(lambda move: bonus * move.reveals)
    before = compare(strategy, 2000).summary().wins.item()
    bonus = 1
    assert compare(strategy, 2000).summary().wins.item() > before


@pytest.mark.parametrize("run", [autoplay, compare])
@pytest.mark.parametrize(
    ("score", "words"),
    [
        (lambda move: random.random(), r"same score for the same facts.*\(view, rng\)"),
        (lambda move: None, "must be a number, not None"),
        (lambda move: "5", "must be a number"),
        (lambda move: math.nan, "must be a number, not nan"),
        (lambda move: move.reveal, r"on deal \d+ .* at move \d+: AttributeError"),
    ],
)
def test_a_faulty_function_gets_a_clear_error(run, score, words):
    with pytest.raises(StrategyError, match=words):
        run(scored(score), 5)


def test_a_fault_that_no_early_game_meets_is_named_by_its_facts():
    def rare(move):
        return 1 / (move.rank != 13 or move.hidden != 6 or move.target == "column")

    with pytest.raises(StrategyError, match=r"'rare' failed on Facts\(.*rank=13.*ZeroDivision"):
        compare(scored(rare), 3)
