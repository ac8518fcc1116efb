"""Every cell of every lesson survives being run again, and being given another deal or rules."""

import ast
import re
import shutil
import symtable
from collections import Counter
from itertools import cycle

import matplotlib.pyplot as plt
import nbformat
import pytest

import klondike
import lessons
from klondike import Rules, strategies

each_lesson = pytest.mark.parametrize("path", lessons.stored(), ids=lambda path: path.name)
# Where a call takes its deal and its rules.
DEAL = {"Game": 0, "play": 0, "solve": 0, "from_seed": 0, "autoplay": 1}
RULES = {"Game": 1, "autoplay": 2, "compare": 2}
EDITS = {  # deal 292 has no move but a draw in draw 3
    "one pass": ([292, 0, 15], lambda rules: Rules(rules.draw, passes=1)),
    "other draw": ([1, 100, 292], lambda rules: Rules(4 - rules.draw, rules.passes)),
}


def code_of(path):
    cells = nbformat.read(path, as_version=4).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


class Student(ast.NodeTransformer):
    """Changes each deal and each set of rules in the code, and shortens the long loops."""

    def __init__(self, seeds):
        self.seeds = cycle(seeds)

    def visit_arguments(self, arguments):
        for default in arguments.defaults:
            if isinstance(getattr(default, "value", None), int):  # a limit, or a number of repeats
                default.value = min(default.value, 48)
        return arguments

    def visit_Call(self, call):
        self.generic_visit(call)
        name = getattr(call.func, "attr", getattr(call.func, "id", None))
        numbers = {
            i: a
            for i, a in enumerate(call.args)
            if isinstance(a, ast.Constant) and isinstance(a.value, int)
        }
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if name == "range" and len(numbers) == len(call.args) and call.args[-1].value != 52:
            stop = call.args[:2][-1]
            stop.value = min(stop.value, 5 + (call.args[0].value if len(numbers) > 1 else 0))
        if DEAL.get(name) in numbers:
            numbers[DEAL[name]].value = next(self.seeds)
        if isinstance(keywords.get("deal"), ast.Constant):
            keywords["deal"].value = next(self.seeds)
        if name in RULES and len(call.args) <= RULES[name] and "rules" not in keywords:
            rules = ast.parse("edited(Rules())", mode="eval").body
            call.keywords.append(ast.keyword("rules", rules))
        if name == "Rules":
            return ast.Call(ast.Name("edited", ast.Load()), [call], [])
        return call


@pytest.fixture
def small_runs(monkeypatch, tmp_path):
    """Fewer deals than were asked for, as after an interrupt, and short searches."""
    compare, solve_many = klondike.compare, klondike.solve_many

    def few(deals):
        deals = range(deals) if isinstance(deals, int) else deals
        return deals[: 437 if len(deals) > 20_000 else 7] if isinstance(deals, range) else deals

    def short(search):
        return lambda *args, **options: search(*args, **options | {"states": 2_000})

    monkeypatch.setattr(
        klondike, "compare", lambda who, deals, *a, **k: compare(who, few(deals), *a, **k)
    )
    monkeypatch.setattr(
        klondike,
        "solve_many",
        lambda deals, rules, **_: solve_many(few(deals)[:7], rules, states=9),
    )
    monkeypatch.setattr(klondike, "solve", short(klondike.solve))
    monkeypatch.setattr(klondike, "find_mistake", short(klondike.find_mistake))
    monkeypatch.setattr(strategies, "lookahead", lambda effort: strategies.expert)
    for name in ("chances.SAMPLES", "reviews.SAMPLES", "reviews._SECOND_SAMPLES"):
        monkeypatch.setattr(f"klondike.analysis.{name}", 10)
    monkeypatch.setattr("klondike.analysis.reviews._STATES", 2_000)
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.setenv("KLONDIKE_QUIET", "1")
    shutil.copytree(lessons.ROOT / "notebooks" / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@each_lesson
@pytest.mark.parametrize(("edit", "runs"), [("one pass", 2), ("other draw", 1)])
@pytest.mark.usefixtures("small_runs")
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_an_edited_cell_runs_and_says_the_same_again(path, edit, runs, capsys):
    seeds, edited = EDITS[edit]
    student = Student(seeds)
    names = {"display": repr, "edited": edited, "Rules": Rules}
    for source in code_of(path):
        code = compile(ast.fix_missing_locations(student.visit(ast.parse(source))), "cell", "exec")
        said = set()
        for _ in range(runs):
            exec(code, names)
            said.add(re.sub(r"model_id.*", "", capsys.readouterr().out))  # a new widget
        assert len(said) == 1 or "board.game.play" in source, source


def shared_and_rebound(cells):
    """Names that a cell takes from another, and that more than one cell sets."""
    setters, taken = Counter(), set()
    for source in cells:
        scopes = [symtable.symtable(source, "cell", "exec")]
        own = {s.get_name() for s in scopes[0].get_symbols() if s.is_local()}
        setters.update(own)
        for scope in scopes:
            scopes += scope.get_children()
            taken |= {s.get_name() for s in scope.get_symbols() if s.is_global()} - own
    return {name for name in taken if setters[name] > 1}


@each_lesson
def test_cells_can_be_run_again_in_any_order(path):
    assert shared_and_rebound(code_of(path)) == set()


def test_a_name_with_two_meanings_is_noticed():
    cells = ["game = 1; n = 1", "def show(): print(game)", "for game in [2]: n = game"]
    assert shared_and_rebound(cells) == {"game"}
