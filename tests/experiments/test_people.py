import json

import pandas as pd
import pytest

import klondike
from benchmarks.class_interval import Classroom
from boards import press, send
from klondike import Game, Results, Rules, autoplay, compare, solve_many, strategies
from klondike.experiments.groups import HandRecord
from support import DATA, played

RULES = Rules(3)


def games(strategy, deals, seed=0):
    return [autoplay(strategy, deal, RULES, seed) for deal in deals]


@pytest.fixture(scope="module")
def class_():
    students = {f"={n}": games(strategies.tips(), range(3 + n), seed=n) for n in range(8)}
    return Results.from_games({"class": students}).join(compare(strategies.expert, 12, RULES, 5))


def test_one_players_games_are_judged_as_a_strategys_are():
    ran = compare([strategies.tips(), strategies.expert], 40, RULES)
    mine = Results.from_games({"me": games(strategies.expert, reversed(range(40)))})
    for both in (mine.join(ran), ran.join(mine)):
        gap, same = both.difference("me", "control"), ran.difference("expert", "control")
        assert (gap.estimate, gap.low, gap.high) == (same.estimate, same.low, same.high)
        assert both.summary().loc["me"].iloc[:8].tolist() == ran.summary().loc["expert"].tolist()


def test_copies_of_one_students_hands_add_no_certainty():
    own, ran = games(strategies.expert, range(10)), compare(strategies.tips(), 10, RULES)
    one = Results.from_games({"c": own}).join(ran).difference("c", "control")
    for copies in (own * 30, dict.fromkeys(range(30), own)):
        many = Results.from_games({"c": copies}).join(ran).difference("c", "control")
        assert many.deals == 10 and many.estimate == pytest.approx(one.estimate)
        assert many.high - many.low >= one.high - one.low


def test_each_student_counts_equally():
    won, other = (autoplay(strategies.expert, 0), Game(1))
    results = Results.from_games({"c": {"a": [won], "b": [other, Game(2), Game(3)]}})
    row = results.summary().loc["c"]
    assert (row.games, row.wins, row.win_rate, row.unfinished) == (4, 1, pytest.approx(0.5), 3)
    assert "4 hands by 2 players, who count equally; 3 unfinished, so not won" in repr(results)


@pytest.mark.slow
@pytest.mark.parametrize("classroom", [Classroom(30, 6, -2), Classroom(5, 20, 0, 1.5)])
def test_the_class_interval_covers(classroom):
    of_rate, of_gap, width = classroom.coverage(200)
    assert min(of_rate, of_gap) >= 0.92 and width < 1.2


def test_a_difference_is_the_same_from_either_side(class_):
    one, other = class_.difference("class", "expert"), class_.difference("expert", "class")
    assert (one.estimate, one.low, one.only_first) == (
        -other.estimate,
        -other.high,
        other.only_second,
    )
    assert (one.low < 0 < one.high) == (one.p_value > 0.05) and one.deals == 10


def test_people_are_plotted_saved_and_exported(class_, tmp_path):
    for ax in (class_.plot(), class_.plot_differences("expert")):
        assert ax.get_yticklabels()[0].get_text() == "class"
    assert len(class_.plot_foundations().lines) == 2
    class_.save(tmp_path / "class.json")
    assert json.loads((tmp_path / "class.json").read_text())["version"] == 3
    loaded = Results.load(tmp_path / "class.json")
    assert repr(loaded) == repr(class_) and loaded.games.equals(class_.games)
    class_.to_csv(tmp_path / "class.csv")
    assert pd.read_csv(tmp_path / "class.csv").player[0] == "'=0"


def test_the_table_of_hands_brings_its_aids_and_counts_a_hand_once():
    send(press(send(klondike.play(7), "draw draw"), "restart"), "draw")
    send(klondike.play(8), "draw")
    results = Results.from_games({"me": klondike.hands()})
    assert results.games[["deal", "moves", "aids"]].values.tolist() == [
        [7, 1, "restart"],
        [8, 1, ""],
    ]
    assert "2 hands; 1 aided; 1 restarted" in repr(results)


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ([Game(1)], "give games by name"),
        ({"me": []}, "'me' has no games"),
        ({"me": ["hand.json"]}, "is not a Game"),
        ({"me": [Game(1), Game(2, RULES)]}, "1 under draw 1, unlimited passes; 1 under draw 3"),
    ],
)
def test_from_games_says_what_is_wrong(given, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        Results.from_games(given)


def test_a_version_2_file_opens_whole_and_loses_nothing_when_saved_again(tmp_path):
    results = Results.load(DATA / "results-v2.json")
    assert repr(results).splitlines()[:5] == [
        "13 distinct deals (1 repeat not counted); draw 3, unlimited passes",
        "class     wins  13.3%  (95% interval 0.0% to 47.6%)",
        "          from 18 hands by 4 players, who count equally; 4 unfinished, so not won",
        "me        wins  33.3%  (95% interval 6.1% to 79.2%)",
        "          from 3 hands",
    ]
    results.save(tmp_path / "again.json")
    old, new = (
        json.loads(p.read_bytes()) for p in (DATA / "results-v2.json", tmp_path / "again.json")
    )
    assert new == old | {"version": 3, "rules": results.rules.to_dict()}


def test_the_ceiling_and_the_problems_are_saved(tmp_path):
    results = Results.from_games({"me": games(strategies.expert, range(3))})
    results.ceiling = solve_many(3, RULES, seconds=None, states=500)
    results.problems = {"ąžuolas.json": "it is empty"}
    results.save(tmp_path / "class.json")
    loaded = Results.load(tmp_path / "class.json")
    assert loaded.problems == results.problems and repr(loaded) == repr(results)
    assert loaded.ceiling.table.equals(results.ceiling.table)


def test_only_hands_that_count_are_counted_and_each_ending_has_its_own_word():
    game = played(7, RULES, "draw")
    under_way = HandRecord.of(game, ["hint"], "under way")
    results = Results.from_games({"me": [HandRecord.of(game, open_end="given up"), under_way]})
    assert repr(results).endswith("from 1 hand; 1 given up; 1 more under way, and not counted")
    assert list(results.games.end) == ["given up", "under way"]
    assert repr(Results.from_games({"me": [game]})).endswith("1 hand; 1 unfinished, so not won")


def test_a_win_that_a_program_finished_is_not_the_players():
    lines = {"game": [autoplay(strategies.expert, 0), played(0, None, "draw")], "aids": [(), ()]}
    lines |= {"status": ["won", "playing"], "won": False, "set_aside": [False, True], "hand": "a"}
    assert lines["game"][0].status == "won"
    assert list(Results.from_games({"me": pd.DataFrame(lines)}).games.end) == ["unfinished"]


def test_joining_needs_the_peoples_deals():
    with pytest.raises(ValueError, match="1 of the people's deals"):
        Results.from_games({"me": [Game(1), Game(99)]}).join(compare(strategies.expert, 5))


def test_a_position_is_one_deal_under_any_rules():
    deals = [Game.from_position(Game.from_moves(s, Rules(3), ["draw"])).deal for s in range(8)]
    rules = {"one": Rules(1), "three": Rules(3)}
    played = {n: [autoplay(strategies.expert, d, r) for d in deals] for n, r in rules.items()}
    ours, theirs = Results.from_games(played), compare(strategies.expert, deals, rules)
    assert ours.deals == theirs.deals == 8
    assert ours.difference("one", "three") == theirs.difference("one", "three")
    later = Game.from_position(Game.from_moves(0, Rules(3), ["draw"] * 2)).deal
    assert len({*deals, later}) == 9


def test_whole_deals_and_positions_are_not_each_others_ceiling():
    ending = "stock 0; foundations KC KD KH JS; 1:; 2: <KS> QS; 3:; 4:; 5:; 6:; 7:"
    positions = [Game.from_position(ending).deal]
    for ours, theirs in (positions, [1]), ([1], positions):
        with pytest.raises(ValueError, match="each other's ceiling"):
            compare(strategies.expert, ours).plot(ceiling=solve_many(theirs, states=100))
    axes = compare(strategies.expert, positions).plot(ceiling=solve_many(positions))
    assert any("can be won" in text.get_text() for text in axes.texts)
