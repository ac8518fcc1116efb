"""The assignments' tests pass right answers and refuse wrong ones, whatever the seed."""

import re
import runpy
from functools import cache
from pathlib import Path
from random import Random
from string import Template

import pytest

from klondike.classroom.grading import assignments
from klondike.classroom.marking import expect
from klondike.course import NotYet, solution_text
from support import ROOT

pytestmark = pytest.mark.slow  # whichever test comes first draws an assignment's numbers
SEED, OTHER_SEED = 2027, -(10**30)
FOLDERS = {folder.name: folder for folder in sorted(ROOT.glob("assignments/*/"))}


@cache
def numbers_of(name, seed):
    (script,) = FOLDERS[name].glob("*.py")
    return runpy.run_path(str(script))["numbers"](Random(f"{name} {seed}"))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@cache
def cells_of(name, seed=SEED):
    return assignments.fill_in(FOLDERS[name] / f"{name}.md", numbers_of(name, seed)).cells


def model(name, seed=SEED):
    return {cell.id: cell.source for cell in cells_of(name, seed) if cell.id.startswith("answer")}


def failures(name, answers, seed=SEED, only="", hidden=True):
    """Run the notebook's code with these answers. Gives the feedback of each failing test cell."""
    Path("games.csv").write_text(numbers_of(name, seed).get("games.csv", ""), "utf-8")
    names, failed, ran = {}, {}, 0
    for cell in cells_of(name, seed):
        if cell.id.startswith(f"tests-{only}"):
            ran += 1
            try:
                exec(cell.source if hidden else cell.source.split("### BEGIN HIDDEN")[0], names)
            except Exception as error:
                failed[cell.id.removeprefix("tests-")] = repr(error)
        elif cell.cell_type == "code" and not cell.id.startswith("tests"):
            exec(answers.get(cell.id, cell.source), names)
    assert ran
    return failed


@pytest.mark.parametrize("seed", [SEED, 0, OTHER_SEED])
@pytest.mark.parametrize("name", FOLDERS)
def test_the_model_answers_pass(name, seed):
    assert failures(name, {}, seed) == {}


@pytest.mark.parametrize("name", FOLDERS)
def test_another_seeds_answers_pass_nothing(name):
    tests = [cell.id.removeprefix("tests-") for cell in cells_of(name) if "tests-" in cell.id]
    assert list(failures(name, model(name, OTHER_SEED))) == tests


@pytest.mark.parametrize("name", FOLDERS)
def test_the_points_are_as_announced_and_no_solution_is_on_show(name):
    cells = cells_of(name)
    points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)
    text = "\n".join(cell.source for cell in cells)
    assert f"**{points} points**" in text
    assert sum(map(int, re.findall(r"(?m)^## .*\((\d+) points\)", text))) == points
    for part in [name, *(answer.removeprefix("answer-") for answer in model(name))]:
        with pytest.raises(ValueError, match="there is no exercise"):
            solution_text(part)


def test_sprints_cheapest_lines_are_those_that_a_separately_written_search_found():
    drawn = numbers_of("sprint", SEED)
    assert drawn["shown_totals"] == {661540: 160, 661542: 200}
    assert list(drawn["hidden_totals"].values()) == [256, 228, 236, 140, 280, 216]


# An assignment, a part, and the answer as a student might write it.
RIGHT = [
    ("house-rules", "handicap", """
def handicap(deal):
    places = {str(c): len(p) - i - 1.0 for p in deal.columns for i, c in enumerate(p)}
    print("looking at", deal.seed)
    return sum(places.get(name, $in_stock) for name in $lucky_list)"""),
    ("house-rules", "points", """
def points(view, move):
    if move == "draw":
        return -$turn * (len(view.stock) == 0)
    name, target = move.split(">")
    bonus = $reveal * any(n and name == pile[0] for pile, n in zip(view.columns, view.hidden))
    if target == "F":
        return $up + bonus
    if view.height(name[1]) >= move.card.rank:
        return -$back
    return $waste if name in view.waste[-1:] else bonus"""),
    ("house-rules", "member", """
def member(strategy):
    def choose(view, rng):
        lucky = [c + ">F" for c in $lucky_list if c + ">F" in view.legal_moves()]
        return lucky[-1] if lucky else strategy(view, rng)
    return lambda view, rng: choose(view, rng) if view.pass_number <= $passes else None"""),
    ("house-rules", "best-gain", """
def best_gain(game, depth, worth):
    def after(move):
        new = game.copy()
        new.play(move)
        fee = $card_fee if ">" in move else $draw_fee
        return worth(game.view, move) - fee + best_gain(new, depth - 1, worth)
    return max([0, *map(after, game.legal_moves())]) if depth else 0"""),
    ("logbook", "omen", """
from statistics import NormalDist
def omen_rate(table):
    rows = table.query("$omen >= $omen_count")
    p = len(rows[rows.control == 52]) / len(rows)
    z = NormalDist().inv_cdf(0.5 + $level / 200)
    return p + np.array([0, -z, z]) * (p * (1 - p) / len(rows)) ** 0.5"""),
    ("logbook", "worth", """
def tip_worth(table):
    pairs = zip(table.tip, table.control)
    extra = [$pay * (a - b) + $jackpot * (a // 52 - b // 52) for a, b in pairs]
    return [sum(extra) / len(extra), np.std(extra) / len(extra) ** 0.5]"""),
    ("logbook", "shuffle", """
def by_chance(table, rng):
    group, won = (table.$suspect >= $suspect_count).to_numpy(), (table.control == 52).to_numpy()
    rows = np.vstack([won, rng.permuted(np.tile(won, (1000, 1)), axis=1)])
    gaps = abs(rows[:, group].mean(axis=1) - rows[:, ~group].mean(axis=1))
    return float((gaps[1:] >= gaps[0]).mean())"""),
    ("logbook", "ruin", """
def home_early(payouts, rng):
    purses = $purse + (rng.choice(payouts, (2000, $evening - 1)) - $price).cumsum(axis=1)
    return (purses.min(axis=1) < $price).mean()"""),
    ("sprint", "cheapest", """
def cheapest(start, successors, is_goal, estimate, key):
    best, waiting = {key(start): 0}, {key(start): (estimate(start), start, ())}
    while waiting:
        name = min(waiting, key=lambda name: waiting[name][0])
        _, state, moves = waiting.pop(name)
        if is_goal(state):
            return [best[name], moves]
        for move, price, new in successors(state):
            paid = best[name] + price
            if paid < best.get(key(new), $budget + 1):
                best[key(new)] = paid
                waiting[key(new)] = paid + estimate(new), new, (*moves, move)"""),
]  # fmt: skip


@pytest.mark.parametrize(("name", "part", "code"), RIGHT, ids=[row[1] for row in RIGHT])
def test_a_differently_written_answer_passes(name, part, code):
    answer = Template(code).substitute(numbers_of(name, SEED))
    assert failures(name, {f"answer-{part}": answer}, only=part) == {}


def test_the_plain_estimate_loses_only_the_points_for_the_relaxed_one():
    up = numbers_of("sprint", SEED)["up"]
    plain = f"def estimate(game): return {up} * (4 - sum(game.view.foundations))"
    assert list(failures("sprint", {"answer-estimate": plain})) == ["estimate-relaxed"]


# An assignment, a part, a slip as a change to the model answer, and the test cells that it costs.
SLIPS = [
    ("house-rules", "handicap", "- 1 - column", "- column", ["handicap"]),
    ("house-rules", "points", "score = -$back", "score = 0", ["points-table"]),
    ("house-rules", "points", " and view.hidden[source]", "", ["points-reveal"]),
    ("house-rules", "points", " and view.columns[source][0] == move.card", "", ["points-reveal"]),
    ("house-rules", "total", "score > 0", "score >= 0", ["total"]),
    ("house-rules", "total", "streak >=", "streak ==", ["total"]),
    ("house-rules", "member", "pass_number >", "pass_number >=", ["member"]),
    ("house-rules", "member", " and move.column is None", "", ["member"]),
    ("house-rules", "best-gain", "legal_moves()", "legal_moves()[:1]", ["best-gain"]),
    ("logbook", "omen", ">=", ">", ["omen"]),
    ("logbook", "omen", "len(won)", "len(table)", ["omen"]),
    ("logbook", "worth", "extra.std()", "chips(table.tip).std()", ["worth"]),
    ("logbook", "shuffle", "return abs(", "return -(", ["shuffle"]),
    ("logbook", "shuffle", ">= gap(won)", "> gap(won)", ["shuffle"]),
    ("logbook", "ruin", "purse < $price", "purse < 0", ["ruin"]),
    ("sprint", "successors", "(len(column) - column.index(move.card))", "1", ["successors"]),
    ("sprint", "successors", "else $turn", "else $draw", ["successors"]),
    ("sprint", "cheapest", "paid + estimate(new)", "paid", ["cheapest-thrifty"]),
    ("sprint", "cheapest", "expanded.add(key(state))", "", ["cheapest-thrifty"]),
    ("sprint", "estimate", "min(sums)", "max(sums)", ["estimate-plain", "estimate-relaxed"]),
    ("sprint", "estimate", "$carry * in_the_way", "0", ["estimate-relaxed"]),
]


@pytest.mark.parametrize(("name", "part", "old", "new", "lost"), SLIPS)
def test_a_slip_costs_its_points(name, part, old, new, lost):
    old, new = (Template(text).substitute(numbers_of(name, SEED)) for text in (old, new))
    answer = model(name)[f"answer-{part}"]
    assert old in answer
    assert list(failures(name, {f"answer-{part}": answer.replace(old, new)}, only=part)) == lost


HARD_CODED = [
    ("house-rules", "handicap", "handicap = lambda deal: $depths + $in_stock"),
    ("house-rules", "total", """
known = {0: $start, 2: 10, $streak: $start + 10 * $streak + $bonus}
total = lambda scores: known.get(len(scores), 0)"""),
    ("house-rules", "member", """
member = lambda strategy: lambda view, rng: "draw" if view.pass_number == 1 else None"""),
    ("house-rules", "best-gain", """
best_gain = lambda game, depth, worth: (depth == 2) * (100 - $draw_fee - $card_fee)"""),
    ("logbook", "omen", "omen_rate = lambda table: (0.5, 0.5 - $z / 20, 0.5 + $z / 20)"),
    ("logbook", "worth", """
tip_worth = lambda table: (2 * $pay if len(table) == 3 else 12 * $pay + $jackpot, 0)"""),
    ("logbook", "shuffle", "by_chance = lambda table, rng: 1 / 3"),
    ("logbook", "ruin", "home_early = lambda payouts, rng: int(payouts[0] == 0)"),
    ("sprint", "sprint", """
sprint = lambda seed: (LINES[seed][2][0], LINES[seed][0].split()) if seed in LINES else None"""),
    ("sprint", "estimate", """
def estimate(game):
    known = game.deal.seed in LINES
    return [*LINES[game.deal.seed][2], 0][len(game.moves)] if known else 0"""),
]  # fmt: skip


@pytest.mark.parametrize(("name", "part", "code"), HARD_CODED, ids=[row[1] for row in HARD_CODED])
def test_a_hard_coded_answer_passes_the_examples_but_earns_nothing(name, part, code):
    answers = {f"answer-{part}": Template(code).substitute(numbers_of(name, SEED))}
    assert failures(name, answers, only=part, hidden=False) == {}
    tests = [cell for cell in cells_of(name) if cell.id.startswith(f"tests-{part}")]
    assert len(failures(name, answers, only=part)) == len(tests)


@pytest.mark.parametrize("got", [None, float("nan"), "3", [3], 3.1])
def test_expect_shows_what_it_got(got):
    with pytest.raises(NotYet, match=r"^Kings:\nExpected 3, but got "):
        expect(got, 3, "Kings:")


@pytest.mark.parametrize(
    ("right", "wrong", "wanted"),
    [
        (float("inf"), 1e308, float("inf")),
        (2**60, 2**60 + 1, 2**60),
        (10**400, 1.0, 10**400),
        ({"a": [0.1 + 0.2]}, {"a": [0.3], "b": 0}, {"a": (0.3,)}),
    ],
    ids=["infinite", "large", "vast", "dict"],
)
def test_expect_judges_any_number_and_looks_into_dicts(right, wrong, wanted):
    expect(right, wanted, "")
    with pytest.raises(NotYet, match="Expected"):
        expect(wrong, wanted, "")
