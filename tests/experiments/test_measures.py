"""Any measure, any feature of the deal, and any contrast."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import klondike
from benchmarks import measure_interval
from klondike import Deal, Game, Results, Rules, autoplay, compare, solve_many
from klondike.experiments.groups import HandRecord
from klondike.strategies import tips

VEGAS = Rules(3, passes=3)
PLAYERS = {"control": tips(), "cautious": tips(reveal_first=True, hold_back=True)}


@pytest.fixture(scope="module")
def results():
    return compare(PLAYERS, 2000, Rules(3, passes=4))


def axes():
    return Figure().add_subplot()


def title(ax):
    return ax.get_title().replace("\n", " ")


def by_deal(results, column):
    return results.games.pivot(index="deal", columns="strategy", values=column)


def aces_in_sight(deal):
    return sum(column[-1].rank == 1 for column in deal.columns)


def test_with_many_deals_the_intervals_are_students(results):
    money = 5 * by_deal(results, "foundation") - 52
    row = results.summary(measure="vegas").loc["control"]
    assert (row.games, row["mean"]) == (2000, pytest.approx(money.control.mean()))
    usual = stats.ttest_1samp(money.control, 0).confidence_interval()
    assert (row.low, row.high) == pytest.approx(usual, abs=0.02)

    gap = results.difference("cautious", "control", measure="vegas")
    test = stats.ttest_rel(money.cautious, money.control)
    assert (gap.low, gap.high) == pytest.approx(test.confidence_interval(), abs=0.02)
    assert gap.p_value == pytest.approx(test.pvalue, rel=0.05)
    assert gap.only_first == sum(money.cautious > money.control) > 0
    assert gap.only_second == sum(money.cautious < money.control) > 0


@pytest.mark.slow
@pytest.mark.parametrize(("deals", "students", "trials"), [(30, 1, 600), (300, 1, 400), (8, 4, 60)])
def test_the_intervals_cover_on_a_skewed_measure(gains, deals, students, trials):
    formula, *ours = measure_interval.coverage(gains, deals, students, trials)
    assert min(ours) >= 0.93
    assert formula < 0.9 if deals < 100 else max(ours) < 0.98


@pytest.fixture(scope="module")
def gains():
    return measure_interval.pool(2000, VEGAS)


def test_deals_without_a_win_still_allow_for_one():
    unlucky = compare(tips(), range(180, 210), VEGAS)
    assert not unlucky.games.won.any()
    for measure in "vegas", lambda games: 5 * games.foundation - 52:
        row = unlucky.summary(measure).loc["control"]
        assert (row.low, row.high) == pytest.approx((-42.57, -6.77), abs=0.01)  # the truth is -8.5


def test_one_game_is_no_certainty():
    row = compare(tips(), 1).summary("moves").loc["control"]
    assert row.high - row.low > row["mean"]


def test_a_measure_in_the_place_of_the_axes_is_refused(results):
    with pytest.raises(TypeError, match="write measure= or by= in full"):
        results.plot("vegas")


def test_a_win_is_one_measure_among_others(results):
    assert results.summary(measure="won").equals(results.summary())
    same = results.summary(lambda games: games.foundation == 52)
    wins = results.summary()[["games", "win_rate", "low", "high"]]
    assert same.to_numpy().tolist() == wins.to_numpy().tolist()
    gap = results.difference("cautious", "control")
    assert results.contrast({"control": -1, "cautious": 1}) == gap
    assert results.difference("cautious", "control", lambda games: games.won).low == gap.low


def test_a_repeated_deal_counts_once():
    once, again = (compare(PLAYERS, [*range(20), *more]) for more in ([], [3] * 50))
    for by in None, aces_in_sight:
        assert again.summary("moves", by=by).equals(once.summary("moves", by=by))
    assert again.difference(*PLAYERS, "vegas") == once.difference(*PLAYERS, "vegas")


def test_people_on_the_same_deals_add_no_certainty():
    own = [HandRecord.of(autoplay(tips(), deal, VEGAS)) for deal in range(8)]
    ran, widths = compare({"other": tips(True)}, 8, VEGAS), []
    for people in own, dict.fromkeys(range(5), own):
        both = Results.from_games({"class": people}).join(ran)
        row, gap = both.summary("vegas").loc["class"], both.difference("class", "other", "vegas")
        widths.append([row["mean"], row.high - row.low, gap.estimate, gap.high - gap.low])
    assert widths[1] == pytest.approx(widths[0])


def test_a_hand_under_way_is_not_measured():
    hands = [HandRecord(Deal.from_seed(n), VEGAS, n, 9, "lost") for n in (4, 6)]
    hands.insert(1, HandRecord.of(Game(1, VEGAS), open_end="under way"))
    results = Results.from_games({"me": hands}).join(compare(tips(), 8, VEGAS))
    assert results.summary("foundation")["mean"]["me"] == 5
    assert list(results.summary("foundation", by=lambda d: d.seed).loc["me"]["mean"]) == [4, 6]


def test_a_measure_may_reorder_or_spoil_its_table_or_be_an_added_column():
    results = compare(PLAYERS, 30)
    wanted = results.summary("moves")
    assert results.summary(lambda games: games.pop("moves").sort_values()).equals(wanted)
    results.games["length"] = results.games.moves
    results.games = results.games.sort_values("length")
    assert results.summary("length")["mean"].equals(wanted["mean"])


def test_a_measure_that_never_varies_has_no_doubt():
    results = compare(PLAYERS, 5)
    gap = results.difference(*PLAYERS, lambda games: 0 * games.moves)
    assert (gap.estimate, gap.low, gap.high, gap.p_value) == (0, 0, 0, 1)
    assert "is shared" in title(results.plot(axes(), measure=lambda games: 0 * games.moves))


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"measure": "money"}, "'foundation', 'moves', 'won' or 'vegas', not 'money'"),
        ({"measure": "deal"}, "not 'deal'"),
        ({"measure": lambda games: None}, "a number for each of the 4,000 games"),
        ({"measure": lambda games: games.moves[games.won]}, "a number for each"),
        ({"measure": lambda games: games.strategy}, "must give numbers, not 'control'"),
        ({"measure": lambda games: games.moves.where(games.won)}, "missing or infinite for 3,"),
        ({"measure": lambda games: 1 / games.foundation}, "missing or infinite"),
        ({"by": "aces"}, "by must be a function of a Deal"),
        ({"by": lambda deal: None}, r"not None, as it did for Deal.from_seed\(0\)"),
        ({"by": lambda deal: deal.stock}, "one number, text"),
        ({"by": lambda deal: deal.seed}, "more than 20 groups.*bins"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(results, asked, words):
    with pytest.raises((TypeError, ValueError), match=words):
        results.summary(**asked)


def test_each_group_is_as_a_run_of_its_own(results):
    table = results.summary(by=aces_in_sight)
    assert table.index.names == ["strategy", "aces_in_sight"]
    assert list(table.loc["control"].index[:3]) == [0, 1, 2]
    chosen = [seed for seed in range(2000) if aces_in_sight(Deal.from_seed(seed)) == 2]
    alone = compare(PLAYERS, chosen, results.rules).summary()[table.columns]
    assert table.xs(2, level=1).equals(alone)


def test_a_plot_by_a_feature_claims_only_what_is_clear(results):
    ax = results.plot(axes(), measure="vegas", by=aces_in_sight)
    assert re.search(r"in Vegas dollars where aces_in_sight = 0, and .* where it is", title(ax))
    assert ax.get_ylabel() == "aces_in_sight"
    assert [text.get_text() for text in ax.get_legend().get_texts()] == list(PLAYERS)
    means = results.summary("vegas", by=aces_in_sight)["mean"]
    assert sorted(bar.get_width() for bar in ax.containers[0]) == pytest.approx(sorted(means))
    noise = results.plot(axes(), by=lambda deal: deal.seed % 20)
    assert title(noise) == "The win rate does not clearly depend on your feature"


def test_a_ceiling_is_only_for_the_wins_of_all_the_deals():
    results = compare(tips(), 3)
    results.ceiling = solve_many(3, states=10)
    assert results.plot(axes()).lines and not results.plot(axes(), measure="moves").lines
    with pytest.raises(ValueError, match="leave out measure and by"):
        results.plot(axes(), by=aces_in_sight, ceiling=results.ceiling)


def test_the_title_crowns_the_leader_of_the_measure(results):
    assert title(results.plot(axes())).startswith("cautious wins most often")

    def cards_in_lost_games(games):
        return games.foundation * ~games.won

    ax = results.plot(axes(), measure=cards_in_lost_games)
    assert title(ax).startswith("control is highest in cards_in_lost_games")
    assert "cards_in_lost_games" in ax.get_xlabel()
    ax = results.plot_differences("cautious", axes(), measure=cards_in_lost_games)
    assert title(ax).startswith("control is higher than cautious in cards_in_lost_games, by 0.")


def test_a_plot_of_vegas_money_says_who_loses_least():
    results = compare(PLAYERS, 1000, Rules(1, passes=1))
    loss = -results.summary("vegas")["mean"]["control"]
    ax = results.plot(axes(), measure="vegas")
    assert title(ax) == f"control loses least in Vegas: {loss:.1f} dollars a game"


def test_lithuanian_names_the_measure(results, request):
    request.addfinalizer(lambda: klondike.set_language("en"))
    klondike.set_language("lt")
    texts = [repr(results.difference(*PLAYERS, "moves"))]
    for ax in (
        results.plot(axes(), measure="moves"),
        results.plot(axes(), measure="moves", by=lambda deal: deal.seed % 2),
        results.plot_differences("control", axes(), measure="moves"),
    ):
        texts += [title(ax), ax.get_xlabel()]
    for text in texts:
        assert "„ėjimai“" in text and not re.search(r"\d\.\d|\b(in|of|to|the|your)\b", text)


def test_a_contrast_is_a_paired_difference_of_differences():
    results = compare(PLAYERS, 1500, {"one": Rules(1), "three": Rules(3)})
    weights = {"cautious, one": 1, "control, one": -1, "cautious, three": -1, "control, three": 1}
    for measure in "won", "moves":
        table = by_deal(results, measure).astype(float)
        sums = sum(weight * table[name] for name, weight in weights.items())
        usual, found = stats.ttest_1samp(sums, 0), results.contrast(weights, measure)
        assert found.estimate == pytest.approx(sums.mean())
        assert found.high - found.low == pytest.approx(
            np.ptp(usual.confidence_interval()), rel=0.02
        )
    assert repr(found).startswith(
        "(cautious, one + control, three) minus (control, one + cautious, three), in moves: "
    )
    half = results.contrast({name: weight / 2 for name, weight in weights.items()}, "moves")
    assert (2 * half.low, half.p_value) == pytest.approx((found.low, found.p_value))
    assert half.first == "(0.5 × cautious, one + 0.5 × control, three)"


@pytest.mark.parametrize(
    "weights", [{}, ["control"], {"control": 0}, {"control": "1"}, {"control": np.nan}, {"x": 1}]
)
def test_a_contrast_needs_weights_by_name(results, weights):
    with pytest.raises(ValueError, match=r"give weights by name|no strategy called 'x'"):
        results.contrast(weights)


def test_an_end_near_zero_shows_its_side_and_nothing_prints_as_minus_zero():
    gap = klondike.Difference("a", "b", -0.002, -0.004, -0.00003, 0.047, 1, 2, 3)
    assert "-0.200 points (95% interval -0.400 to -0.003," in repr(gap)
    gap = klondike.Difference("a", "b", -0.00001, -0.01, 0.01, 1, 1, 2, 3)
    assert ": 0.00 points" in repr(gap)


def test_a_mean_is_exact_so_that_every_processor_prints_the_same_last_digit(results):
    for measure in ("moves", "foundation"):
        totals = by_deal(results, measure).sum()
        assert results.summary(measure=measure)["mean"].to_dict() == (totals / 2000).to_dict()
        gap = results.difference("cautious", "control", measure=measure)
        assert gap.estimate == (totals.cautious - totals.control) / 2000


def test_a_measure_that_reorders_the_rows_is_refused(results):
    features = pd.DataFrame({"deal": range(2000), "weight": 1})
    with pytest.raises(ValueError, match="rows are in another order"):
        results.summary(lambda games: features.merge(games).foundation)
    kept = results.summary(lambda games: games.merge(features, how="left").foundation)
    assert kept["mean"].equals(results.summary("foundation")["mean"])


@pytest.mark.parametrize(
    "change",
    [
        lambda games: games.sort_values("foundation").reset_index(drop=True),
        lambda games: pd.DataFrame({"deal": range(50)}).merge(games),
        lambda games: games[games.moves > 30],
        lambda games: games.drop(columns="deal"),
    ],
)
def test_a_table_whose_rows_no_longer_match_is_refused(change):
    results = compare(PLAYERS, 50, VEGAS)
    before = results.summary("vegas")
    results.games = results.games.sort_values("moves")
    assert results.summary("vegas").equals(before)
    results.games = change(results.games)
    with pytest.raises(ValueError, match=r"del results\.games"):
        results.summary("vegas")
    del results.games
    assert results.summary("vegas").equals(before)


def test_a_function_is_not_taken_for_the_measure_whose_name_it_has(results):
    def won(games):
        return games.foundation >= 26

    def vegas(games):
        return 2 * games.foundation - 52

    assert "wins" not in results.summary(won)
    assert "won()" in title(results.plot(axes(), measure=won))
    assert "dollars" not in title(results.plot(axes(), measure=vegas))


def test_an_interval_stays_within_what_the_measure_can_be():
    results = compare(PLAYERS, 2, VEGAS)
    assert results.summary("vegas")[["low", "high"]].to_numpy().tolist() == [[-52, 208]] * 2
    assert results.summary("foundation").low.min() == 0 <= results.summary("moves").low.min()


def test_a_label_lies_inside_its_interval(results):
    def pace(games):
        return games.foundation / games.moves

    gap = results.difference("control", "cautious", pace)
    (label,) = results.plot_differences("cautious", axes(), measure=pace).texts
    assert gap.low < float(label.get_text()) < gap.high


def test_a_plot_of_differences_says_how_few_deals_a_pair_shares(results):
    mine = Results.from_games({"me": [autoplay(tips(), d, results.rules) for d in range(10)]})
    assert "as few as 10 deals" in mine.join(results).plot_differences("me", axes()).get_xlabel()


def test_a_measure_need_only_work_on_the_real_games_and_a_slip_gets_advice(results):
    quartiles = results.summary(lambda games: pd.qcut(games.moves, 4, labels=False))
    assert 1 < quartiles["mean"].mean() < 2
    with pytest.raises(AttributeError, match="write by="):
        results.summary(aces_in_sight)
    with pytest.raises(TypeError, match=r"from_position\(position\)\.deal"):
        compare(PLAYERS, [Game(1)])
