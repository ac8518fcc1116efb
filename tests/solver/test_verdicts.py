"""The verdicts on many deals: their file, their comparison and their words."""

import json
from itertools import product

import numpy as np
import pytest

from klondike import Deal, Rules, Verdicts, set_language, solve_many
from klondike.experiments.statistics.intervals import paired
from klondike.experiments.verdicts import from_json
from support import DATA

NAMES = {"W": "winnable", "L": "unwinnable", "?": "unknown"}


def document(letters, **changes):
    count = len(letters)
    return {
        "format": "klondike-verdicts",
        "version": 1,
        "rules": {"draw": 3},
        "requested": count,
        "deals": list(range(count)),
        "verdicts": [NAMES[letter] for letter in letters],
        "states": [7] * count,
    } | changes


def verdicts(letters, **changes):
    return from_json(document(letters, **changes))


def test_a_saved_file_gives_the_same_verdicts(tmp_path):
    fifth = Deal.from_seed(5)
    deals = [3, Deal(fifth.columns, fifth.stock[::-1]), 2**63 - 1, 3, *range(10, 30)]
    solved = solve_many(deals, Rules(2, 3, False), seconds=None, states=5_000)
    assert solved.winnable and solved.unwinnable and solved.unknown
    solved.save(tmp_path / "solved.json")
    loaded = Verdicts.load(tmp_path / "solved.json")
    assert loaded.table.equals(solved.table) and repr(loaded) == repr(solved)
    assert loaded.rules == solved.rules


def test_the_first_format_stays_readable():
    loaded = Verdicts.load(DATA / "verdicts-v1.json")
    assert (loaded.rules, loaded.table["deal"].tolist()) == (Rules(5), list(range(12)))
    assert (loaded.winnable, loaded.unwinnable, loaded.unknown) == (0, 5, 7)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_partial_run_stays_partial_however_an_editor_saves_it(tmp_path, encoding):
    text = json.dumps(document("WL", requested=9), indent=2, sort_keys=True)
    (tmp_path / "saved.json").write_text(text, encoding, newline="\r\n")
    loaded = Verdicts.load(tmp_path / "saved.json")
    assert (loaded.partial, loaded.winnable, loaded.deals) == (True, 1, 2)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"version": 2}, "newer klondike"),
        ({"format": "klondike-results"}, "not a file of the solver's verdicts"),
        ({"rules": {"jokers": True}}, "jokers"),
        ({"deals": [0]}, "1 deals of 2 requested, with 2 verdicts"),
        ({"deals": [0, -1]}, "seed"),
        ({"requested": 1}, "2 deals of 1 requested"),
        ({"verdicts": ["winnable", "won"]}, "a verdict must be .*'won'"),
        ({"verdicts": ["winnable", []]}, "a verdict must be"),
        ({"states": [1, 0.5]}, "count of states"),
        ({"states": None}, "'states' must be a list"),
    ],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, changes, words):
    (tmp_path / "bad.json").write_text(json.dumps(document("WL", **changes)), "utf-8")
    with pytest.raises(ValueError, match=f"bad.json: .*{words}"):
        Verdicts.load(tmp_path / "bad.json")


def test_without_unknown_deals_the_difference_is_the_paired_one():
    first, second = "WWWWWWLLWL", "WLLLLLLWWL"
    found = verdicts(first).difference(verdicts(second, rules={"draw": 7}))
    won = [np.array(list(letters)) == "W" for letters in (first, second)]
    expected = paired(str(Rules(3)), str(Rules(7)), *won)
    assert found == expected
    assert (found.only_first, found.only_second) == (5, 1)


@pytest.mark.parametrize("lead", [0, 3, 12])
def test_a_difference_holds_however_the_unknown_deals_go(lead):
    first, second = "W" * lead + "WWL??W", "L" * lead + "LW?L?W"
    found = verdicts(first).difference(verdicts(second))
    template = f"{first} {second}".replace("?", "{}")
    cases = [template.format(*outcomes).split() for outcomes in product("WL", repeat=4)]
    settled = [verdicts(a).difference(verdicts(b)) for a, b in cases]
    assert (found.low, found.high) == (min(d.low for d in settled), max(d.high for d in settled))
    assert found.p_value == max(d.p_value for d in settled)
    assert (found.only_first, found.only_second) == (lead + 1, 0)


@pytest.mark.parametrize(
    ("first", "second", "printed"),
    [
        ("W" * 90 + "?" * 10, "W" * 93 + "L" * 7, "-3.00 to +7.00 points, depending on"),
        ("W" * 100, "W" * 50 + "L" * 49 + "?", "+49.00 to +50.00 points, depending on"),
        ("?" * 100, "?" * 100, "-100.00 to +100.00 points, depending on"),
        ("W" * 100, "W" * 50 + "L" * 50, "+50.00 points (95% interval"),
    ],
)
def test_with_unknown_deals_a_difference_prints_a_range_and_no_p_value(first, second, printed):
    text = repr(verdicts(first).difference(verdicts(second)))
    assert printed in text
    assert (", p " in text) == ("?" not in first + second)


def test_a_repeated_deal_counts_once_in_a_difference():
    first, second = (verdicts(letters, deals=[4, 4, 5]) for letters in ("WWL", "LLL"))
    assert (first.difference(second).deals, first.difference(second).only_first) == (2, 1)


def test_only_verdicts_on_the_same_deals_are_compared():
    with pytest.raises(ValueError, match="different deals"):
        verdicts("WL").difference(verdicts("WL", deals=[0, 2]))
    with pytest.raises(TypeError, match="solve_many"):
        verdicts("WL").difference(Rules())


def test_verdicts_are_printed_in_the_chosen_language():
    solved = verdicts("W" * 1_500 + "L" * 499 + "?")
    assert repr(solved).splitlines() == [
        "2,000 deals; draw 3, unlimited passes",
        "1,500 winnable, 499 unwinnable, 1 unknown",
        "75.0% can be won (95% interval 73.1% to 76.9%)",
    ]
    set_language("lt")
    try:
        assert repr(solved).startswith("2\xa0000 dalijimų")
        assert "Laimėti galima 75,0\xa0% dalijimų" in repr(solved)
    finally:
        set_language("en")
