"""Several sets of rules, side by side on the same deals."""

import json

import pytest
from matplotlib.figure import Figure

from klondike import Game, Results, Rules, autoplay, compare, solve_many
from klondike.strategies import expert, tips
from klondike.strategies.scored import lookup

RULES = {"usual": Rules(3), "easy": Rules(1), "short": Rules(2, passes=2)}


@pytest.fixture(scope="module")
def results():
    return compare(tips(), 300, RULES, seed=2)


def test_each_name_has_the_games_of_a_run_of_its_own(results, capsys):
    first, *rest = (compare({name: tips()}, 300, rules, seed=2) for name, rules in RULES.items())
    assert first.join(rest[0]).join(rest[1]).games.equals(results.games)
    assert "have different rules" in capsys.readouterr().err
    assert results.rules == RULES
    won = results.games.pivot(index="deal", columns="strategy", values="won")
    assert results.difference("easy", "usual").only_second == sum(won.usual & ~won.easy) > 0


def test_the_rules_are_stated(results):
    assert results.caption == "300 deals; 3 sets of rules; played by control"
    assert all(str(rules) in repr(results) for rules in RULES.values())
    rates, gains = Figure().subplots(2)
    assert results.plot(rates).get_title().startswith("easy wins most often")
    assert results.plot_differences("usual", gains).get_title().startswith("1 of 2 clearly beat")
    with pytest.raises(ValueError, match="the ceiling is for draw 1"):
        results.plot(rates, ceiling=solve_many(1, states=10))


def test_several_strategies_play_under_each():
    results = compare([tips(), expert], 20, {"one": Rules(1), "three": Rules(3)})
    assert list(results.rules) == ["control, one", "control, three", "expert, one", "expert, three"]
    alone = compare(expert, 20, Rules(3)).summary().loc["expert"]
    assert results.summary().loc["expert, three"].equals(alone)


def test_strategies_under_several_rules_are_drawn_in_groups(tmp_path):
    rules = {"two, please": Rules(3, 2), "many": Rules(3)}
    compare([tips(), expert], 300, rules).save(tmp_path / "run.json")
    results = Results.load(tmp_path / "run.json")
    assert results.caption == "300 deals; 2 sets of rules (each with draw 3)"
    rates, gains, reach = (Figure((9, 3)).add_subplot() for _ in range(3))
    results.plot(rates)
    results.plot_differences("control", gains)
    for ax in rates, gains:
        assert [label.get_text() for label in ax.get_yticklabels()] == list(rules)
        assert [text.get_text() for text in ax.get_legend().get_texts()] == ["control", "expert"]
    bars = sorted(rates.containers[0], key=lambda bar: bar.get_y())
    names = [f"{strategy}, {label}" for label in rules for strategy in ("control", "expert")]
    assert [bar.get_width() for bar in bars] == list(100 * results.summary().win_rate[names])
    first, second, *rest = (bar.get_facecolor() for bar in bars)
    assert rest == [first, second] and first != second

    gaps = [results.difference(f"expert, {label}", f"control, {label}") for label in rules]
    assert list(gains.collections[0].get_offsets()[:, 0]) == [100 * gap.estimate for gap in gaps]
    clear = "each set" if gaps[0].low > 0 else "1 of 2 sets"
    assert f"wins most often under {clear} of rules" in rates.get_title()

    lost = results.games.query("not won")
    medians = lost.foundation.groupby(lost.strategy.str.endswith("many")).quantile(0.5, "lower")
    finding = results.plot_foundations(reach).get_title().replace("\n", " ")
    assert finding.endswith(f"by {medians[False]} to {medians[True]} cards")


def test_rules_that_the_kernel_lacks_are_played_in_the_plain_engine(capsys, monkeypatch):
    monkeypatch.delitem(lookup.SUPPORTED_RULES, "spaces")
    rules = {"usual": Rules(3), "any": Rules(3, spaces="any")}
    compare([tips(), expert], 1, rules)
    said = capsys.readouterr().err
    assert said.count("much slower: the compiled code does not support spaces='any'") == 2
    results = compare(tips(), 8, rules)
    for row in results.games.itertuples():
        assert len(autoplay(tips(), row.deal, results.rules[row.strategy]).moves) == row.moves
    assert list(results.games.moves[:8]) != list(results.games.moves[8:])


def test_several_sets_of_rules_are_saved(results, tmp_path):
    path = tmp_path / "rules.json"
    mine = {f"me {draw}": [autoplay(expert, 4, Rules(draw))] for draw in (1, 3)}
    alike = compare(tips(), 5, {"a": Rules(3), "b": Rules(3)})
    for saved in results, Results.from_games(mine).join(results), alike:
        saved.save(path)
        loaded = Results.load(path)
        assert json.loads(path.read_bytes())["version"] == 3
        assert loaded.rules == saved.rules and loaded.games.equals(saved.games)


def test_a_position_is_played_from_where_it_stands_and_is_saved(tmp_path, capsys):
    won = autoplay(expert, 0)
    won.rewind(len(won.moves) - 10)
    deals = [Game.from_position(won).deal, 0]
    games = [autoplay(expert, deal) for deal in deals]
    results = compare(expert, deals).join(Results.from_games({"me": games}))
    assert "starts from a position" in capsys.readouterr().err
    assert list(results.games.moves) == [len(game.moves) for game in games] * 2
    results.save(tmp_path / "run.json")
    assert json.loads((tmp_path / "run.json").read_bytes())["version"] == 3
    assert Results.load(tmp_path / "run.json").games.equals(results.games)
