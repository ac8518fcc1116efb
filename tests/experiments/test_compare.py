"""Comparing strategies: the games, the statistics and the errors."""

import itertools
import random
import re
import sys
import traceback

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, chi2, multinomial

from klondike import Deal, Game, Rules, StrategyError, autoplay, compare, scored, solve, solve_many
from klondike.experiments.statistics.intervals import paired, wilson
from klondike.strategies import expert, tips
from support import played


def any_move(view, rng):
    return rng.choice(view.legal_moves())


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


def test_positions_keep_their_rules_and_a_deal_is_not_played_against_its_heading():
    three, five = (Game.from_position(played(1, Rules(draw), "draw")).deal for draw in (3, 5))
    assert compare(expert, [three]).rules == solve_many([three], states=9).rules == Rules(3)
    assert compare(expert, [three, 7], Rules(3)).deals == 2
    headed = Deal.parse(f"Klondike, draw 3\n{Deal.from_seed(15)}")
    for run in (lambda deals: compare(expert, deals), solve_many):
        for deals in ([three, five], [three, 7]):
            with pytest.raises(ValueError, match="different rules"):
                run(deals)
        with pytest.raises(ValueError, match="says draw=3"):
            run([headed])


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


def test_a_capped_game_is_not_passed_off_as_a_loss(capsys):
    results = compare({"draws": lambda view, rng: "draw", "quits": lambda view, rng: None}, 3)
    assert list(results.summary().capped) == [3, 0]
    assert list(results.games.moves) == [1000] * 3 + [0] * 3
    assert "3 stopped by the move cap" in repr(results)
    assert autoplay(expert, 0, max_moves=9).status == "playing"
    assert "unfinished, at max_moves=9" in capsys.readouterr().err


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
        ({"deals": str(Deal.from_seed(1))}, r"Deal\.parse"),
        ({"deals": [str(Deal.from_seed(1))]}, r"Deal\.parse"),
        ({"deals": Deal.from_seed(1)}, "put it in a list"),
        ({"deals": pd.DataFrame([50, 60, 70])}, r"one column.*table\[0\]"),
        ({"deals": range(0)}, "deals is empty"),
        ({"deals": range(-1, 5)}, "a seed must be"),
        ({"deals": [1, 2.5]}, "a seed must be"),
        ({"deals": 10**30}, r"memory: the limit is \d"),
        ({"deals": range(10**13)}, r"memory: the limit is \d"),
        ({"deals": itertools.count()}, "limit for listed deals is 5,000,000"),
        ({"rules": 3}, "rules must be a Rules"),
        ({"rules": {"a": 3}}, "rules must be a Rules"),
        ({"rules": {1: Rules(1)}}, "name must be text, not 1"),
        ({"rules": [Rules(1), Rules(3)]}, "to compare rules, name them"),
        ({"rules": {}}, "to compare rules, name them"),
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


def split(ahead, behind, deals):
    deal = np.arange(deals)
    return paired("a", "b", deal < ahead, (ahead <= deal) & (deal < ahead + behind))


@pytest.mark.parametrize("deals", [1, 2, 19, 1000])
def test_the_interval_leaves_out_zero_just_when_p_is_below_5_percent(deals):
    for ahead, behind in itertools.product(range(20), repeat=2):
        if ahead + behind <= deals:
            d = split(ahead, behind, deals)
            assert -1 <= d.low <= d.estimate <= d.high <= 1
            assert (d.low > 0 or d.high < 0) == (d.p_value < 0.05)


@pytest.mark.parametrize(
    ("deals", "ahead", "behind"),
    [(300, 0.08, 0.03), (30, 0.2, 0.2), (1000, 0.014, 0.005), (100, 0.3, 0.01), (2000, 0.01, 0.01)],
)
def test_paired_intervals_cover_the_truth_95_times_in_100(deals, ahead, behind):
    counts = multinomial.rvs(deals, [ahead, behind, 1 - ahead - behind], 10_000, random_state=0)
    tables, times = np.unique(counts[:, :2], axis=0, return_counts=True)
    covers = [(d := split(*table, deals)).low <= ahead - behind <= d.high for table in tables]
    assert 0.94 < np.average(covers, weights=times) < 0.965


def test_a_repeated_deal_keeps_its_rows_and_counts_once(capsys):
    once = compare([expert, tips()], 40, progress=False)
    assert not capsys.readouterr().err
    twice = compare([expert, tips()], once.games.deal)
    assert "rest on the 40 distinct deals" in capsys.readouterr().err
    assert (len(twice.games), twice.deals, twice.partial) == (160, 40, False)
    assert twice.summary().equals(once.summary())
    assert twice.difference("expert", "control") == once.difference("expert", "control")
    assert twice.caption.startswith("40 distinct deals (40 repeats not counted); draw 1")

    alike = [3, Deal.parse(str(Deal.from_seed(3))), 3]
    assert compare(expert, alike).summary().equals(compare(expert, [3]).summary())
    many, one = solve_many(alike), solve_many([3])
    assert (len(many.table), many.deals, many.winnable, many.low) == (3, 1, 1, one.low)
    assert "2 repeats not counted" in repr(many)


def test_games_given_up_are_counted_and_a_missing_return_is_asked_about(capsys):
    def forgetful(view, rng):
        rng.choice(view.legal_moves())

    def tires(view, rng):
        return None if view.waste else "draw"

    results = compare([forgetful, tires, expert], 20)
    assert results.given_up.to_dict() == {"forgetful": 20, "tires": 20, "expert": 0}
    assert repr(results).count(", 20 given up") == 2
    for text in (capsys.readouterr().err, repr(results)):
        assert text.count("`return` missing") == 1
        assert "'forgetful' gave up every game" in text


def remembering():
    seen = set()

    def strategy(view, rng):
        move = None if view in seen else expert(view, rng)
        seen.add(view)
        return move

    return strategy


def gambling(generator):
    return lambda view, rng: generator.choice(view.legal_moves())


@pytest.mark.parametrize("strategy", [gambling(random.Random(1)), gambling(random), remembering()])
def test_a_strategy_that_does_not_repeat_its_games_is_told_so(strategy, capsys):
    compare({"honest": any_move, "mine": strategy, "expert": expert}, [5, 6], max_moves=40)
    [said] = capsys.readouterr().err.splitlines()
    assert re.match("Strategy 'mine' played deal [56] twice, in different ways", said)


def test_so_is_one_that_gambles_only_late_in_a_game(capsys):
    def late(view, rng, own=random.Random(1)):  # noqa: B008
        return expert(view, own if sum(view.foundations) > 12 else rng)

    games = compare(late, 10, Rules(3)).games
    assert games.foundation[0] < 12 and "in different ways" in capsys.readouterr().err


def test_looking_for_that_changes_no_game_and_prints_nothing(capsys):
    def chatty(view, rng):
        print("asked")

    compare(chatty, 3)
    assert capsys.readouterr().out == "asked\n" * 3
    assert compare(remembering(), 2, max_moves=9).games.moves.tolist() == [9, 9]


def test_stopping_in_a_lost_game_is_not_giving_up():
    results = compare({"mine": lambda view, rng: expert(view, rng)}, 30, Rules(3))
    statuses = [autoplay(expert, seed, Rules(3)).status for seed in range(30)]
    assert results.given_up["mine"] == statuses.count("playing") < statuses.count("lost")


@pytest.mark.parametrize("strategy", [lambda view, rng: sys.exit(), scored(lambda m: sys.exit(0))])
def test_exiting_is_an_error(strategy):
    with pytest.raises(StrategyError, match=r"'mine' failed on deal 0 .* SystemExit"):
        compare({"mine": strategy}, 2)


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
    solved = solve_many(60, rules, **limits)
    names = {True: "winnable", False: "unwinnable", None: "unknown"}
    answers = [solve(Game(seed, rules), **limits) for seed in range(60)]
    assert list(solved.table.verdict) == [names[answer.winnable] for answer in answers]
    assert list(solved.table.states) == [answer.states for answer in answers]
    assert min(solved.winnable, solved.unwinnable, solved.unknown) > 0
    assert solved.low == wilson(solved.winnable, 60)[0]
    assert solved.high == wilson(60 - solved.unwinnable, 60)[1]
    assert f"{solved.unknown} unknown" in repr(solved)
    won = compare(expert, 60, rules).games.won
    assert "unwinnable" not in set(solved.table.verdict[won])


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 50), (7, 50), (384_100, 10**6)])
def test_wilsons_interval_is_scipys(wins, games):
    expected = binomtest(wins, games).proportion_ci(method="wilson")
    assert wilson(wins, games) == pytest.approx(tuple(expected), abs=1e-12)
