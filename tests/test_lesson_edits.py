"""Every lesson survives other deals and rules, its own solutions, and being run again."""

import ast
import re
import shutil
import symtable
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle

import matplotlib.pyplot as plt
import nbformat
import pytest

import klondike
import lessons
from klondike import Rules, strategies
from klondike.course import solution_text
from klondike.course.exercises import BUILT_IN, exercises_of, find

each_lesson = pytest.mark.parametrize("path", lessons.stored(), ids=lambda path: path.name)
# Where a call takes its deal and its rules.
DEAL = {"Game": 0, "play": 0, "solve": 0, "from_seed": 0, "autoplay": 1}
RULES = {"Game": 1, "autoplay": 2, "compare": 2}
EDITS = {  # deal 292 has no move but a draw in draw 3
    "one pass": ([292, 0, 15], lambda rules: replace(rules, passes=1)),
    "other draw": ([1, 100, 292], lambda rules: replace(rules, draw=3 if rules.draw == 1 else 1)),
}
ON_THE_BOARD = {"win-a-hand", "lt-trys-kortos", "lt-laimekite"}  # no code can answer these
SIGNATURES = {"rng.randrange(start, stop)", "restless(view, move)", "view.column_of(card)"}
CLAIMS = {  # what a solution's words say that its code prints
    "better-order": r"best_first decides 7 .*\nmy_order decides 7 .*\nBetween them: 9",
    "a-fourth-tip": r"\+1\.[3-7]\d* points.*interval \+.*\n.*\+0\.\d+ points.*interval \+",
    "look-first": r"interval -[\d.]+ to \+",
    "play-for-money": r"dollars: \+(0\.[89]|1\.[0-2])\d .*interval \+.*\n.*interval -[\d.]+ to -",
    "pick-your-deals": r"\n +1 +\d+ +-\S+ +-\S+ +-\S+\n +2 +\d+ +\d\S+ +\d",
    "losing-streak": r"1,000 games: 10\b",
    "an-even-swap": r"in draw 6\.",
    "harder-but-not-always": r"\A[5-9] of 100 deals",
    "a-rule-of-your-own": r"control: -3[67]\.\d+ points.*\nreluctant.*interval \+",
    "rule-or-player": r"interval \+.*\n.*interval \+.*\n.*order is the same",
    "lt-vienas-ratas": r"atverskite .*nuo \+.*\nstulpeliai .* iki -.*\nneskubėkite .* iki -",
}


def code_of(path):
    cells = nbformat.read(path, as_version=4).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


class Hurried(ast.NodeTransformer):
    """Shortens the long loops."""

    LIMIT = 500  # positions for lesson 5's search, which its solutions count on
    GAMES = 4  # of lesson 10's training

    def visit_arguments(self, arguments):
        most = {"limit": self.LIMIT, "games": self.GAMES}
        for argument, default in zip(arguments.args[::-1], arguments.defaults[::-1], strict=False):
            if isinstance(getattr(default, "value", None), int):  # a number of repeats
                default.value = min(default.value, most.get(argument.arg, 48))
        return arguments

    def visit_Call(self, call):
        self.generic_visit(call)
        numbers = [a.value for a in call.args if isinstance(a, ast.Constant)]
        is_range = getattr(call.func, "id", None) == "range"
        if is_range and len(numbers) == len(call.args) and numbers[-1] != 52:
            stop = call.args[:2][-1]
            stop.value = min(stop.value, 5 + (numbers[0] if len(numbers) > 1 else 0))
        return call


class Student(Hurried):
    """Also changes each deal and each set of rules in the code."""

    GAMES = 48  # so that weights which run away under other rules are met

    def __init__(self, seeds):
        self.seeds = cycle(seeds)

    def visit_Call(self, call):
        super().visit_Call(call)
        name = getattr(call.func, "attr", getattr(call.func, "id", None))
        numbers = {
            i: a
            for i, a in enumerate(call.args)
            if isinstance(a, ast.Constant) and isinstance(a.value, int)
        }
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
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


@pytest.fixture(autouse=True)
def students_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.setenv("KLONDIKE_QUIET", "1")
    shutil.copytree(lessons.ROOT / "notebooks" / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(BUILT_IN)  # for lesson_plots
    yield
    klondike.set_language("en")


@contextmanager
def small_runs():
    exercises_of(BUILT_IN)  # now, so that no check imports a shortened function
    with pytest.MonkeyPatch.context() as monkeypatch:
        shorten_runs(monkeypatch)
        yield


def shorten_runs(monkeypatch):
    """Fewer deals than were asked for, as after an interrupt, and short searches."""
    compare, solve_many = klondike.compare, klondike.solve_many

    def few(deals):
        deals = range(deals) if isinstance(deals, int) else deals
        if not isinstance(deals, range):
            return deals
        return deals[: 837 if len(deals) >= 100_000 else 437 if len(deals) > 20_000 else 7]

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
    for name in ("chances.SAMPLES", "reviews._SECOND_SAMPLES"):
        monkeypatch.setattr(f"klondike.analysis.{name}", 10)
    monkeypatch.setattr("klondike.analysis.reviews._STATES", 2_000)


def compiled(source, student):
    return compile(ast.fix_missing_locations(student.visit(ast.parse(source))), "cell", "exec")


@each_lesson
@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.slow
def test_every_cell_runs_with_other_deals_and_rules(path, edit):
    seeds, edited = EDITS[edit]
    student, names = Student(seeds), {"display": repr, "edited": edited, "Rules": Rules}
    with small_runs():
        for source in code_of(path):
            exec(compiled(source, student), names)


def exercises_in(path):
    """Each exercise's name, the words that set it, and its cell."""
    cells = nbformat.read(path, as_version=4).cells
    for task, code, line in zip(cells, cells[1:], cells[2:], strict=False):
        if "solution" in line.metadata.get("tags", []):
            yield line.source.split('"')[1], task.source, code.source


def code_in(solution):
    return "\n".join(re.findall(r"```python\n(.*?)```", solution, re.DOTALL))


def suggested_in(text):
    """The calls that a task, a solution or a check's praise invites the student to run."""
    spans = re.findall(r"`([\w.]+\([^`]*)`", re.sub(r"(?s)```.*?```", "", text))
    spans += re.findall(r"(?m)^Try it: (.+)", text)
    return [span for span in spans if "..." not in span and span not in SIGNATURES]


@each_lesson
@pytest.mark.slow
def test_solutions_and_suggestions_run_in_their_lesson_and_leave_it_as_it_was(path, capsys):
    names = {"display": repr}

    def run(code):
        exec(code, names)
        return re.sub(r"model_id.*", "", capsys.readouterr().out)  # a new widget

    sources = code_of(path)
    cells = [compiled(source, Hurried()) for source in sources]
    with small_runs():
        first = [run(cell) for cell in cells]

    for name, task, _ in exercises_in(path):
        said = run(code_in(solution_text(name)))
        assert "✗" not in said
        assert ("✓" in said) == (bool(find(name).check) and name not in ON_THE_BOARD)
        assert re.search(CLAIMS.get(name, ""), said), said
        with small_runs():
            for command in suggested_in(f"{task}\n{solution_text(name)}\n{said}"):
                assert "✗" not in run(command)

    with small_runs():  # from the bottom, so that no cell above mends what a solution has spoilt
        for source, cell, said in reversed(list(zip(sources, cells, first, strict=True))):
            assert run(cell) == said, source


@pytest.mark.slow
def test_the_fact_of_exercise_10_4_gains_what_its_solution_says(capsys):
    (path,) = lessons.ROOT.glob("notebooks/10-*.ipynb")
    wanted = "import lesson_plots", "def features(", "def weighted_sum(", "def fit(", "rivals = {"
    cells = [cell for cell in code_of(path) if any(part in cell for part in wanted)]
    cells += [cell for cell in code_of(path) if "def try_in_draw_3(" in cell]
    solution = code_in(solution_text("another-game"))
    exec("\n".join([*cells, solution, "try_in_draw_3(richer_features)"]), {})
    gains = r"plain minus three tips: .*interval \+.*\nricher minus plain: .*interval \+[1-9]"
    assert re.search(gains, capsys.readouterr().out)


def test_lesson_5s_search_tells_one_pass_from_the_next():
    (path,) = lessons.ROOT.glob("notebooks/05-*.ipynb")
    parts = ast.parse("\n".join(code_of(path))).body
    functions = "\n".join(ast.unparse(part) for part in parts if isinstance(part, ast.FunctionDef))
    game = klondike.Game(66, Rules(3, 3))

    def verdict(key):
        names = {}
        exec(functions.replace("game.view.key", key), names)
        return names["search"](game, names["best_first"], limit=1_000)[0]

    assert klondike.solve(game, seconds=None).winnable
    assert verdict("game.view.key") in ("winnable", "unknown")
    assert verdict("(game.view.columns, game.view.waste, game.view.stock)") == "unwinnable"


class AsGenerators(ast.NodeTransformer):
    """From Python 3.12, symtable counts a comprehension's variable as the cell's own."""

    def visit(self, node):
        self.generic_visit(node)
        if isinstance(node, ast.DictComp):
            return ast.GeneratorExp(ast.Tuple([node.key, node.value]), node.generators)
        if isinstance(node, ast.ListComp | ast.SetComp):
            return ast.GeneratorExp(node.elt, node.generators)
        return node


def scope_of(source):
    return symtable.symtable(ast.unparse(AsGenerators().visit(ast.parse(source))), "cell", "exec")


def assigned(source):
    symbols = scope_of(source).get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}


@each_lesson
def test_a_solution_fills_its_blank_and_changes_no_name_of_the_lesson(path):
    for name, _, cell in exercises_in(path):
        solution = code_in(solution_text(name))
        parts = map(ast.unparse, ast.parse(cell).body)
        blanks = {blank for part in parts if "..." in part for blank in assigned(part)}
        assert blanks <= assigned(solution) or name in ON_THE_BOARD, name
        others = [source for source in code_of(path) if source != cell]
        assert not shared_and_rebound([*others, solution]) & assigned(solution), name


def shared_and_rebound(cells):
    """Names that a cell takes from another, and that more than one cell sets."""
    setters, taken = Counter(), set()
    for source in cells:
        scopes = [scope_of(source)]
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
