"""Comparing strategies: the games, the statistics and the errors."""

import itertools
import traceback

import numpy as np
import pytest
from scipy.stats import chi2

from klondike import Deal, Game, Rules, StrategyError, autoplay, compare, solve, solve_many
from klondike.experiments.statistics import paired, wilson
from klondike.strategies import expert, tips
from support import played


def any_move(view, rng):
    return rng.choice(view.legal_moves())


@pytest.mark.filterwarnings("ignore:any_move was stopped")
def test_every_game_can_be_played_again():
    players = {"expert": expert, "any": any_move}
    deals = [4, np.int64(9), Deal.from_seed(2), Deal.from_pysol(24)]
    results = compare(players, iter(deals), Rules(3), seed=8)
    assert list(results.games) == ["strategy", "deal", "won", "foundation", "moves", "capped"]
    assert list(results.games.deal) == [4, 9, 2, Deal.from_pysol(24)] * 2
    for row in results.games.itertuples():
        game = autoplay(players[row.strategy], row.deal, results.rules, results.seed)
        assert row.won == (game.status == "won")
        assert (row.foundation, row.moves) == (sum(game.view.foundations), len(game.moves))


def test_a_game_does_not_depend_on_its_neighbours_but_does_on_the_seed():
    forwards = compare(tips(), range(50)).games.set_index("deal").moves
    backwards = compare([expert, tips()], range(49, -1, -1)).games[50:].set_index("deal").moves
    assert forwards.equals(backwards.sort_index())
    assert not forwards.equals(compare(tips(), 50, seed=1).games.set_index("deal").moves)


def test_play_stops_on_the_move_that_loses():
    games = [autoplay(any_move, seed, Rules(3, passes=9, take_back=False)) for seed in range(10)]
    lost = [game for game in games if game.status == "lost"]
    assert len(lost) > 5
    for game in lost:
        assert played(game.deal, game.rules, game.moves[:-1]).status == "playing"
        with pytest.raises(ValueError, match="no move to redo"):
            game.redo()


def test_a_capped_game_is_not_passed_off_as_a_loss():
    results = compare({"draws": lambda view, rng: "draw", "quits": lambda view, rng: None}, 3)
    assert list(results.summary().capped) == [3, 0]
    assert list(results.games.moves) == [1000] * 3 + [0] * 3
    assert "3 stopped by the move cap" in repr(results)
    with pytest.warns(UserWarning, match="unfinished, at max_moves=9"):
        assert autoplay(expert, 0, max_moves=9).status == "playing"


def raises_later(view, rng):
    return "draw" if len(view.waste) < 2 else 1 / 0


def test_an_error_names_strategy_deal_and_move_and_keeps_its_traceback():
    with pytest.raises(StrategyError, match=r"'mine' failed on deal 17 .* at move 3: Zero") as info:
        compare({"expert": expert, "mine": raises_later}, [17])
    assert "1 / 0" in "".join(traceback.format_exception(info.value))


@pytest.mark.parametrize(
    ("strategy", "words"),
    [
        (lambda view, rng: "KS>F", "at move 1: IllegalMove: cannot play KS>F"),
        (lambda view, rng: 3, "3 is not a move"),
        (lambda move: 1, "needs @klondike.scored"),
    ],
)
def test_a_wrong_answer_is_an_error(strategy, words):
    with pytest.raises(StrategyError, match=words):
        compare(strategy, 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"strategies": {}}, "no strategy to compare"),
        ({"strategies": {"a": 3}}, r"function of \(view, rng\), not 3"),
        ({"strategies": {3: expert}}, "name must be text"),
        ({"strategies": [expert, expert]}, "two strategies are called 'expert'"),
        ({"strategies": tips}, r"call it first: strategies.tips\(\)"),
        ({"deals": 0}, "deals must be a count above 0"),
        ({"deals": 1e4}, "deals must be a count above 0"),
        ({"deals": "12"}, "deals must be a count above 0"),
        ({"deals": range(0)}, "deals is empty"),
        ({"deals": range(-1, 5)}, "a seed must be"),
        ({"deals": [1, 2.5]}, "a seed must be"),
        ({"deals": 10**30}, r"memory: the limit is \d"),
        ({"deals": range(10**13)}, r"memory: the limit is \d"),
        ({"deals": itertools.count()}, "limit for listed deals is 5,000,000"),
        ({"rules": 3}, "rules must be a Rules"),
        ({"seed": -1}, "a seed must be"),
        ({"executor": 4}, "executor must be a concurrent.futures.Executor"),
        ({"max_moves": 0}, "max_moves must be"),
    ],
)
def test_bad_arguments_say_what_is_accepted(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        compare(**{"strategies": expert, "deals": 3} | arguments)


def test_wilsons_interval_solves_its_defining_equation():
    for end in wilson(81, 263):
        assert abs(81 / 263 - end) == pytest.approx(1.959964 * (end * (1 - end) / 263) ** 0.5)


def test_the_paired_test_counts_only_deals_that_differ():
    first = np.array([True] * 9 + [False] + [True] * 40 + [False] * 50)
    second = np.array([False] * 9 + [True] + [True] * 40 + [False] * 50)
    difference = paired("a", "b", first, second)
    assert (difference.only_first, difference.only_second, difference.estimate) == (9, 1, 0.08)
    assert difference.p_value == pytest.approx(chi2.sf((9 - 1) ** 2 / 10, df=1))
    same = paired("a", "a", first, first)
    assert same.low < same.estimate == 0 < same.high
    assert same.p_value == 1


def test_paired_intervals_cover_the_truth_95_times_in_100():
    rng = np.random.default_rng(0)
    cells = rng.choice(4, size=(1000, 300), p=[0.6, 0.08, 0.03, 0.29])  # bit 0: first, 1: second
    found = [paired("a", "b", row & 1 > 0, row & 2 > 0) for row in cells]
    assert 0.93 < np.mean([d.low < 0.05 < d.high for d in found]) < 0.97


def test_summary_and_difference_follow_from_the_games():
    results = compare([expert, tips()], 500)
    won = results.games.pivot(index="deal", columns="strategy", values="won")
    row = results.summary().loc["expert"]
    assert (row.wins, row.win_rate) == (won.expert.sum(), won.expert.mean())
    assert (row.low, row.high) == wilson(int(row.wins), 500)
    assert row.foundation == results.games.foundation[:500].mean()
    assert results.difference("expert", "control").only_second == sum(won.control & ~won.expert)
    with pytest.raises(ValueError, match=r"no strategy called 'x', only \['expert', 'control'\]"):
        results.difference("expert", "x")


def test_solving_in_bulk_gives_solves_verdicts_and_unknowns_widen_the_interval():
    rules, limits = Rules(3), {"seconds": None, "states": 2000}
    verdicts = solve_many(60, rules, **limits)
    names = {True: "winnable", False: "unwinnable", None: "unknown"}
    answers = [solve(Game(seed, rules), **limits) for seed in range(60)]
    assert list(verdicts.table.verdict) == [names[answer.winnable] for answer in answers]
    assert list(verdicts.table.states) == [answer.states for answer in answers]
    assert min(verdicts.winnable, verdicts.unwinnable, verdicts.unknown) > 0
    assert verdicts.low == wilson(verdicts.winnable, 60)[0]
    assert verdicts.high == wilson(60 - verdicts.unwinnable, 60)[1]
    assert f"{verdicts.unknown} unknown" in repr(verdicts)
    won = compare(expert, 60, rules).games.won
    assert "unwinnable" not in set(verdicts.table.verdict[won])
