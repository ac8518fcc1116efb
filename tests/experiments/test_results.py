"""Results: joining, saving, exporting and plotting."""

import csv
import itertools
import json
import re

import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure

import klondike
from klondike import Deal, Game, Results, Rules, compare, solve_many
from klondike.strategies import expert, tips
from support import DATA


@pytest.fixture(scope="module")
def results():
    deals = [*range(200), Deal.from_pysol(1)]
    return compare({"žaidėjas": expert, "control": tips()}, deals, Rules(3, 5, False), seed=4)


def test_results_survive_saving(results, tmp_path):
    results.save(tmp_path / "run.json")
    loaded = Results.load(tmp_path / "run.json")
    assert loaded.games.equals(results.games)
    assert (loaded.rules, loaded.seed, loaded.partial) == (Rules(3, 5, False), 4, False)
    assert (
        json.loads((tmp_path / "run.json").read_bytes())["package_version"] == klondike.__version__
    )


def test_a_version_1_file_opens_for_good():
    results = Results.load(DATA / "results-v1.json")
    assert (results.rules, results.seed, results.partial) == (Rules(3, passes=4), 2, True)
    assert list(results.games.deal) == [5, 2**63 - 1, Deal.from_pysol(24)] * 2
    assert list(results.games.strategy.unique()) == ["mine", "control"]
    assert list(results.games.foundation) == [52, 3, 7, 11, 0, 6]
    assert list(results.games.moves) == [120, 40, 500, 61, 8, 44]
    assert list(results.summary().capped) == [1, 0]
    assert "given up" not in repr(results)


def test_a_version_3_file_opens_for_good():
    results = Results.load(DATA / "results-v3.json")
    assert results.rules["control, few"] == Rules(3, passes=4, spaces="any")
    assert results.caption == "2 deals; 2 sets of rules"
    assert list(results.games.foundation) == [52, 13, 52, 8, 52, 12, 52, 8]
    assert sum(Game(results.games.deal[0]).view.foundations) == 3


def test_games_given_up_are_saved_and_stay_unknown_where_a_file_does_not_say(tmp_path):
    old = Results.load(DATA / "results-v1.json")
    deals, most = old.games.deal[:3], old._run.max_moves
    new = compare({"quits": lambda view, rng: None}, deals, old.rules, old.seed, max_moves=most)
    old.join(new).save(tmp_path / "both.json")
    given_up = Results.load(tmp_path / "both.json").given_up
    assert (list(given_up.isna()), given_up["quits"]) == ([True, True, False], 3)


def test_a_file_too_large_for_the_memory_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", "4000000")
    (tmp_path / "big").write_bytes(bytes(2_000_000))
    with pytest.raises(ValueError, match="over 1 MB, which is the limit"):
        Results.load(tmp_path / "big")


def test_a_large_file_opens_after_a_tool_has_rewritten_it(results, tmp_path):
    results.save(path := tmp_path / "run.json")
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=200, sort_keys=True), "utf-16")
    assert path.stat().st_size > 2_000_000
    assert Results.load(path).games.equals(results.games)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 4', "version is 4.*upgrade"),
        ("klondike-results", "klondike-game", "not a file of results"),
        ("[52,3,7]", "[52,3]", "'foundation' of 'mine' must be 3 whole numbers"),
        ("[52,3,7]", "[53,3,7]", "from 0 to 52"),
        ("[52,3,7]", "[52,3.5,7]", "whole numbers"),
        ('"mine"', '"control"', "there twice"),
        ('"mine"', "7", "'name' must be text"),
        ('"draw":3', '"draw":8', "draw must be a whole number"),
        ('"draw":3', '"jokers":3', "jokers.*newer"),
        ('"seed": 2,', "", "no 'seed'"),
        ("[5,", "[-5,", "a seed must be"),
        ("]\n}", "", "damaged or cut short"),
    ],
)
def test_a_damaged_file_names_its_fault(old, new, words, tmp_path):
    text = (DATA / "results-v1.json").read_text("utf-8")
    (tmp_path / "bad.json").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(ValueError, match=f"bad.json: .*{words}"):
        Results.load(tmp_path / "bad.json")


def test_joined_runs_equal_one_run():
    joined = compare(expert, 50).join(compare(tips(), [Deal.from_seed(i) for i in range(50)]))
    assert joined.games.equals(compare([expert, tips()], 50).games)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"deals": range(1, 6)}, "different deals"),
        ({"deals": 6}, "different deals"),
        ({"deals": [0, 1, 2, 3, Deal.from_pysol(1)]}, "different deals"),
        ({"seed": 1}, "different seed"),
        ({"strategies": expert}, "both results have a strategy called 'expert'"),
    ],
)
def test_unlike_runs_refuse_to_be_paired(change, words):
    with pytest.raises(ValueError, match=words):
        compare(expert, 5).join(compare(**{"strategies": tips(), "deals": 5} | change))


def test_no_name_becomes_a_formula_in_a_spreadsheet(tmp_path):
    risky = ["=1+1", "+1", "-1", "@A1", "\t=1", " =1", "'=1+1", "＝1"]
    compare(dict.fromkeys([*risky, 'a,"b"\n=1', "a;=1", "ž"], expert), 1).to_csv(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        names = [row["strategy"] for row in csv.DictReader(file)]
    assert names == [*(f"'{name}" for name in risky), 'a,"b"\n=1', "a;=1", "ž"]
    assert b'"a;=1"' in (tmp_path / "a.csv").read_bytes()  # some spreadsheets split at semicolons


def test_the_plots_show_the_results(results):
    rates, gains, reach = Figure().subplots(3)
    ceiling = solve_many(20, results.rules, seconds=None, states=1000)
    assert results.plot(rates, ceiling=ceiling) is rates
    widths = [bar.get_width() for bar in rates.containers[0]]
    assert widths == pytest.approx(list(100 * results.summary().win_rate))
    assert rates.lines[0].get_xdata()[0] == 100 * ceiling.share
    assert "201 deals; draw 3, 5 passes, no take-back" in rates.get_xlabel()

    gain = 100 * results.difference("žaidėjas", "control").estimate
    results.plot_differences("control", gains)
    assert gains.collections[0].get_offsets()[0][0] == gain
    results.plot_foundations(reach)
    assert [line.get_ydata()[52] for line in reach.lines] == pytest.approx(widths)
    with pytest.raises(ValueError, match="the ceiling is for draw 3"):
        compare(expert, 1).plot(ceiling=ceiling)


@pytest.mark.parametrize(
    ("deals", "title"),
    [
        (8, "expert wins most often: 75.0% of games"),
        (3, "but the lead may be luck"),
    ],
)
def test_a_title_judges_by_the_paired_test_and_not_by_overlapping_intervals(deals, title):
    results = compare([tips(), expert], deals)
    assert results.summary().high["control"] > results.summary().low["expert"]
    assert ("most often" in title) == (results.difference("expert", "control").p_value < 0.05)
    assert title in results.plot(Figure().add_subplot()).get_title().replace("\n", " ")


def test_long_captions_side_by_side_do_not_overprint():
    partial, figure = Results.load(DATA / "results-v1.json"), Figure((8, 3), layout="constrained")
    left, right = (partial.plot_differences("control", ax) for ax in figure.subplots(1, 2))
    figure.draw_without_rendering()
    assert "partial" in left.get_xlabel()
    for a, b in (left.title, right.title), (left.xaxis.label, right.xaxis.label):
        assert not a.get_window_extent().overlaps(b.get_window_extent())


def test_results_and_plots_speak_lithuanian_with_its_numbers(request):
    request.addfinalizer(lambda: klondike.set_language("en"))
    klondike.set_language("lt")
    results = compare({"ona": tips(), "rūta": tips(True)}, 2000, Rules(3))
    axes = Figure().subplots(3)
    results.plot(axes[0])
    results.plot_differences("ona", axes[1])
    results.plot_foundations(axes[2])
    texts = [repr(results), repr(results.difference("rūta", "ona"))]
    assert texts[0].startswith("2\xa0000 dalijimų; versti po 3")
    assert texts[1].startswith("rūta minus ona: +2,85 proc. punkto")
    for ax in axes:
        texts += [ax.get_title(), ax.get_xlabel(), ax.get_ylabel()]
        texts += [text.get_text() for text in ax.texts]
    assert not re.search(r"\d\.\d|\b(wins|deals|games|of|to|the)\b", " ".join(texts))
    assert axes[1].xaxis.get_major_formatter()(-2.5) == "−2,5"


def test_names_and_titles_stay_text_in_plots():
    names = [r"$\nonsense$", "_under <b>"]  # read as mathematics, the first would fail to draw
    results = compare(dict(zip(names, [expert, tips()], strict=True)), 100)
    figure = Figure()
    results.plot(figure.add_subplot())
    results.plot_differences(names[0], figure.add_subplot())
    ax = results.plot_foundations(figure.add_subplot(), title=names[0])
    figure.draw_without_rendering()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == names


@pytest.mark.slow
@pytest.mark.parametrize(("count", "letter"), [(2, "W"), (40, "n")])
def test_plots_hold_a_class_with_long_names(count, letter):
    plt.switch_backend("agg")
    names = [f"{i}".ljust(40, letter) for i in range(count)]
    results = compare(dict.fromkeys(names, tips()) | {names[1]: expert}, 200)
    for ax in (results.plot(), results.plot_differences(names[0]), results.plot_foundations()):
        ax.figure.draw_without_rendering()
        texts = [ax.title, ax.xaxis.label, *ax.texts]
        labels = ax.get_legend().get_texts() if ax.get_legend() else ax.get_yticklabels()
        for text in texts + labels:
            assert all(ax.figure.bbox.contains(*xy) for xy in text.get_window_extent().corners())
        boxes = [label.get_window_extent() for label in labels]
        assert not any(a.overlaps(b) for a, b in itertools.pairwise(boxes))
        assert ax.bbox.width > 4.5 * ax.figure.dpi
        plt.close(ax.figure)
