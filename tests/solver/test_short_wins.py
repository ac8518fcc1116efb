"""``solve(short=True)``: the same verdict as the plain call, and a win that is no longer."""

import json
import random
from statistics import median

import pytest

from klondike import Game, Rules, solve
from klondike.solver import searching, short_wins
from support import DATA, EVERY_RULE, played, wander


@pytest.mark.parametrize("rules", [*EVERY_RULE, Rules(2), Rules(5, 3), Rules(7)], ids=str)
def test_a_short_win_is_a_win_and_is_never_longer(rules, monkeypatch):
    monkeypatch.setattr(short_wins, "WIDTHS", (1, 20))  # so narrow that the known win is needed
    rng, wins, seed = random.Random(str(rules)), 0, 0
    while wins < 4:
        game, seed = wander(Game(seed, rules), rng.choice([0, 12]), rng), seed + 1
        plain, short = (solve(game, None, states=20_000, short=s) for s in (False, True))
        assert (short.winnable, short.states) == (plain.winnable, plain.states)
        assert len(short.moves) <= len(plain.moves)
        assert played(game.deal, rules, game.moves + short.moves).view.won is bool(plain.winnable)
        wins += bool(plain.winnable)


def test_short_wins_come_close_to_a_minimal_solver_s():
    records = [*map(json.loads, (DATA / "shortest.jsonl").read_text("utf-8").splitlines())][::14]
    lengths = [
        len(solve(r["seed"], None, rules=Rules(r["draw"]), short=True).moves) for r in records
    ]
    assert median(n / r["moves"] for n, r in zip(lengths, records, strict=True)) <= 1.05


def test_a_win_that_needs_a_take_back_is_kept():
    games = ((Game(seed, Rules(7)), Game(seed, Rules(7, None, False))) for seed in range(2_000))
    game = next(
        game
        for game, without in games
        if solve(game, states=5_000).winnable and solve(without, states=5_000).winnable is False
    )
    moves = solve(game, None, short=True).moves
    assert played(game.deal, game.rules, moves).view.won
    assert len(moves) <= len(solve(game, None).moves)


def test_a_win_is_kept_when_no_time_is_left_to_shorten_it(monkeypatch):
    monkeypatch.setattr(searching.Limits, "seconds_left", 0)
    assert played(3, Rules(), solve(3, short=True).moves).view.won


def test_a_typed_position_gets_its_shortest_win():
    game = Game.from_position(
        "foundations KC KD JH JS\nstock --\nwaste --\n1: KH\n2: <QH> KS\n3: QS\n4:\n5:\n6:\n7:"
    )
    moves = solve(game, short=True).moves
    assert moves == ["QS>F", "KS>F", "QH>F", "KH>F"]
    for move in moves:
        game.play(move)
    assert repr(solve(game, short=True)) == f"Already won ({game.rules})"


def test_short_is_true_or_false():
    with pytest.raises(TypeError, match="short"):
        solve(3, short="yes")
