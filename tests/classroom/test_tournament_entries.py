"""What students hand in is found, loaded, or turned down with a reason. No process is started."""

import io
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from klondike import Game, autoplay, compare
from klondike.classroom.tournament import entries, loading, problems
from klondike.classroom.tournament.notebook import Shell
from klondike.strategies.autoplay import StrategyError

ANSWER = "def strategy(view, rng):\n    return 'draw'  # traukiame kortą\n"


@pytest.fixture(autouse=True)
def a_process_of_its_own(tmp_path, monkeypatch):
    """Undo what loading does to a process."""
    (tmp_path / ".work").mkdir()
    monkeypatch.chdir(tmp_path / ".work")
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr("atexit.register", lambda function, *_: function)
    builtins = vars(sys.modules["builtins"])
    before = builtins.copy()
    yield
    for name in builtins.keys() - before.keys():
        del builtins[name]
    Shell.clear_instance()


def notebook(*cells):
    """A cell that starts with a star is tagged."""
    code = [
        {
            "cell_type": "code",
            "source": cell.lstrip("*").splitlines(True),
            "metadata": {"tags": ["entry"]} if cell.startswith("*") else {},
        }
        for cell in cells
    ]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "strategy = 1"}, *code]})


def loaded(folder, content, remarks=None):
    path = folder / ("entry.ipynb" if isinstance(content, list) else "entry.py")
    content = notebook(*content) if isinstance(content, list) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    Shell.clear_instance()
    return loading.load(entries.Entry(path), str, [] if remarks is None else remarks)


def test_everything_in_the_folder_gets_a_name_of_its_own(tmp_path):
    for name in ["ann.py", "ann.ipynb", "Bo.PY", "c.d.py", "._Bo.py", "__init__.py", "eve.py.txt"]:
        (tmp_path / name).touch()
    (tmp_path / "c.d").mkdir()
    (tmp_path / "__x.py").touch()
    found = entries.find(tmp_path)
    assert set(found) == {"ann.py", "ann.ipynb", "Bo", "c.d.py", "c.d", "eve.py.txt", "__x"}
    assert {name for name in found if found[name].problem} == {"c.d", "eve.py.txt"}


def test_a_team_may_have_a_folder(tmp_path):
    files = {
        "owls/sent/final.py": "import owl_tools\nstrategy = lambda *_: owl_tools.read()",
        "owls/sent/owl_tools.py": "def read():\n    with open('w.txt') as file: return file.read()",
        "owls/sent/w.txt": "draw",
        "owls/sent/.ipynb_checkpoints/final.py": ANSWER,
        "owls/sent/uses.py": "def play(strategy = None): pass  # strategy = expert",
        "two/a.py": "strategy=print",
        "two/b.ipynb": notebook(ANSWER),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    found = entries.find(tmp_path)
    assert loading.load(found["owls"], str, [])(0, 0) == "draw"
    assert "exactly one" in found["two"].problem and "a.py, b.ipynb" in found["two"].problem


def test_a_script_may_declare_its_encoding(tmp_path):
    text = "# -*- coding: cp1257 -*-\nėjimas = 'ž'\nstrategy = lambda *_: ėjimas"
    assert loaded(tmp_path, text.encode("cp1257"))(0, 0) == "ž"


@pytest.mark.slow
def test_a_notebook_may_be_exported_as_a_script(tmp_path):
    import nbconvert
    import nbformat

    cells = [
        "%config Completer.greedy = True",
        "%%time\nw = 6",
        "%time w += 1\ndisplay(w)",
        "%%time\n" + READS_W,
    ]
    original = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    script, _ = nbconvert.PythonExporter().from_notebook_node(original)
    assert "get_ipython().run_line_magic(" in script
    assert loaded(tmp_path, script)(0, 0) == 7


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_may_be_saved_as_on_windows(tmp_path, encoding):
    assert loaded(tmp_path, ANSWER.replace("\n", "\r\n").encode(encoding))(0, 0) == "draw"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1257"])
def test_a_script_that_python_cannot_read_is_refused_by_name(tmp_path, encoding):
    with pytest.raises(problems.BadEntry, match=r"entry\.py is not UTF-8 text: save it again"):
        loaded(tmp_path, ANSWER.encode(encoding))


def test_a_scripts_experiments_and_dataclasses(tmp_path):
    text = (
        "from dataclasses import dataclass\n@dataclass\nclass Plan:\n    move: 'str'\n"
        "strategy = lambda view, rng: Plan('draw').move\nif __name__ == '__main__':\n    1 / 0"
    )
    assert loaded(tmp_path, text)(0, 0) == "draw"


READS_W = "def strategy(view, rng):\n    return w"
READS_T = "def strategy(view, rng):\n    return t[0]"
TUNER = "class Tuner:\n    def fit(self, t):\n        t[0] = 7\nt = {0: 0}"
NOTEBOOKS = {
    "magics": ["!exit 1\nlen?", "\n%%time\nw = 6", "%time w += 1", READS_W],
    "profiled": ["w = 0", "%%prun -q\nw = 6", "%prun -q w += 1", "%%capture\n" + READS_W],
    "written and imported": ["%%writefile team.py\nw = 7\n" + READS_W, "from team import strategy"],
    "written and run": ["%%writefile w.py\nw = 7", "%run w.py", READS_W],
    "awaited": ["async def f(): return 7", "w = await f()", READS_W],
    "future": ["from __future__ import annotations", "w: Unknown = 7", READS_W],
    "main": ["w = 0\nif __name__ == '__main__':\n    w = 7", READS_W],
    "tuned by an object": [TUNER, "Tuner().fit(t)", READS_T],
    "tuned through a second name": [TUNER, "u = t", "u[0] = 7", READS_T],
    "tuned in a list": [TUNER, "for u in [t]:\n    u[0] = 7", READS_T],
    "tuned in a comprehension": [TUNER, "[u.update({0: 7}) for u in [t]]", READS_T],
    "tuned by a lambda": [TUNER, "f = lambda: t.update({0: 7})", "f()", READS_T],
    "tuned by a bound method": [TUNER, "put = t.update", "put({0: 7})", READS_T],
    "tuned by a library": [TUNER, "import operator\n_ = operator.setitem(t, 0, 7)", READS_T],
    "tuned by exec": [TUNER, "exec('t[0] = 7')", READS_T],
    "tuned through globals": [TUNER, "globals()['t'] = [7]", READS_T],
    "tuned in the last cell": [TUNER, READS_T + "\nTuner().fit(t)"],
    "a cell ends where it fails": ["w = 7\n1 / 0\nw = 8", "def broken(:", "exit()", READS_W],
    "redefined": ["def strategy(:", "strategy = lambda view, rng: 1 / 0", "w = 7", READS_W],
    "later cells are not run": ["w = 7", READS_W, "w = 8", "def f():\n    strategy = 1"],
    "a loop's variable": [
        "w = 7",
        READS_W + "\nfor strategy in [1]: pass",
        "[1 for strategy in []]",
    ],
    "chosen in a loop": ["for n in 6, 7:\n    strategy = lambda *_, n=n: n", "strategy = strategy"],
    "unpacked": ["n, (strategy, m) = 1, (lambda *_: 7, 2)"],
    "annotated": ["strategy: object = lambda *_: 7", "strategy: int"],
    "defined before a failure": ["w = 7\n" + READS_W + "\n1 / 0"],
    "tagged": ["*w = 6", "w = 0", "*" + READS_W, "strategy = 1", "*w += 1"],
}


@pytest.mark.parametrize("cells", NOTEBOOKS.values(), ids=NOTEBOOKS)
def test_a_notebook_runs_as_its_author_ran_it(tmp_path, cells):
    with ThreadPoolExecutor() as pool:  # Playwright may have an event loop running in this thread
        assert pool.submit(loaded, tmp_path, cells).result()(None, None) == 7


def test_every_cell_that_is_left_out_is_named(tmp_path):
    loaded(tmp_path, ["\nx = 1\n1 / 0", "def broken(:", ANSWER, "x = 2"], remarks := [])
    assert remarks == [
        "Cell 4 is the last to define `strategy`, so no later one was run.",
        "Cell 2 was passed over at line 3 (ZeroDivisionError: division by zero).",
        "Cell 3 was passed over at line 1 (SyntaxError: invalid syntax (cell 3, line 1)).",
    ]


def test_a_definition_that_a_tag_leaves_out_is_named(tmp_path):
    assert loaded(tmp_path, ["*strategy = len", "strategy = print"], remarks := []) is len
    assert remarks == ["Cell 3 defines `strategy`, but lacks the tag `entry`."]


LOOP = "from klondike import strategies\nfor strategy in [strategies.tips(), strategies.expert]:\n"


@pytest.mark.parametrize("form", [list, "\n".join], ids=["notebook", "script"])
@pytest.mark.parametrize(
    "cells",
    [
        [LOOP + "    pass"],
        ["if True:\n    for name, strategy in [(1, print)]: pass"],
        [LOOP + "    pass", "if False:\n    strategy = print"],
        [LOOP + "    {}[strategy] = [strategy for strategy in []]"],
        [LOOP + "    pass", "def f():\n    strategy = print"],
    ],
)
def test_a_loops_variable_is_no_entry(tmp_path, cells, form):
    with pytest.raises(problems.BadEntry, match="defines no `strategy`"):
        loaded(tmp_path, form(cells))


@pytest.mark.parametrize("form", [list, "\n".join], ids=["notebook", "script"])
@pytest.mark.parametrize(
    "cells",
    [
        ["for name in [len, print]:\n    strategy = name"],
        ["strategy = len", "for pair in [(1, print)]:\n    name, strategy = pair"],
        ["todo = [print]\nwhile todo:\n    if True:\n        strategy = todo.pop()"],
    ],
)
def test_what_a_loop_assigns_is_no_entry(tmp_path, cells, form):
    with pytest.raises(problems.BadEntry, match="sets `strategy` inside a loop"):
        loaded(tmp_path, form(cells))


def test_a_notebook_in_a_windows_code_page_is_told_so(tmp_path):
    (path := tmp_path / "entry.ipynb").write_bytes('{"cells": ["čia"]}'.encode("cp1257"))
    with pytest.raises(problems.BadEntry, match=r"entry\.ipynb is not UTF-8"):
        loading.load(entries.Entry(path), str, [])


@pytest.mark.parametrize("form", [list, "\n".join], ids=["notebook", "script"])
def test_a_loop_does_not_replace_the_entry(tmp_path, form):
    cell = "if True:\n    strategy = len\n    for strategy in [print]: pass"
    assert loaded(tmp_path, form([cell, LOOP + "    pass"])) is len


@pytest.mark.parametrize(
    ("cells", "error"),
    [
        (["strategy = print", "import no_such_thing\n" + READS_W], ImportError),
        (["w = 7\n" + READS_W, "def strategy(:"], SyntaxError),
    ],
)
def test_an_earlier_strategy_does_not_stand_in_for_one_that_fails(tmp_path, cells, error):
    with pytest.raises(error):
        loaded(tmp_path, cells)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "defines no `strategy`"),
        (["def mine(move): ..."], "add `strategy = its_name`"),
        ("strategy = ...", "must be a function, not Ellipsis"),
        ("from klondike.strategies import lookahead as strategy", "call it first"),
        (
            "x = 1\ndef strategy(move)\n",
            "expected ':'. See line 2 of entry.py (`def strategy(move)`)",
        ),
        ([ANSWER, "\n\ndef strategy(move)\n  pass"], "expected ':'. See line 3 of cell 3"),
        (
            ["\n%%time\nw = 1 / 0\n" + READS_W],
            "division by zero. See line 3 of cell 2 (`w = 1 / 0`)",
        ),
        (ANSWER + "import my_helpers", "only what is installed"),
        (ANSWER + "name = input()", "Nobody is there to answer input()"),
        (ANSWER + "import sys\nsys.exit()", "Take out exit()"),
        (ANSWER + "raise ValueError('x' * 10**6)", "ValueError: xxxxx"),
        ("def strategy(move): return 1", "needs @klondike.scored"),
        ("def strategy(view, rng): return '1>1'", "on deal 3 (draw 1, unlimited passes) at move 1"),
        ("def strategy(view, rng):\n    return view.oops", "See line 2 of entry.py"),
    ],
)
def test_a_reason_says_what_to_mend(tmp_path, content, words, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    strategy = None
    with pytest.raises((Exception, SystemExit)) as caught:
        autoplay(strategy := loaded(tmp_path, content), Game(3).deal)
    reason = problems.explain(caught.value, strategy)
    assert words in reason
    assert len(reason) < 700 and str(tmp_path) not in reason


BLANK = "Not answered yet: replace each ... with your answer."


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        ("@klondike.scored\ndef strategy(move):\n    return ...", BLANK),
        ("@klondike.scored\ndef strategy(move):\n    return ... * move.rank", BLANK),
        ("def strategy(view, rng):\n    return ...", BLANK),
        (
            "@klondike.scored\ndef strategy(move):\n    if move.reveals: return 1",
            "`return` missing",
        ),
    ],
)
def test_an_unfinished_function_is_called_so_by_compare_and_with_a_line(tmp_path, function, advice):
    strategy = loaded(tmp_path, "import klondike\n" + function)
    with pytest.raises(StrategyError, match=re.escape(advice)) as caught:
        compare(strategy, 9)
    reason = problems.explain(caught.value, strategy)
    assert advice in reason and re.search("line [24] of entry.py", reason)


@pytest.mark.parametrize("text", ["", ANSWER, "[]", '{"cells": [1]}', notebook(ANSWER)[:-9]])
def test_a_damaged_notebook_is_called_so(tmp_path, text):
    (tmp_path / "a.ipynb").write_text(text, "utf-8")
    with pytest.raises(problems.BadEntry, match="damaged, or not a notebook"):
        loading.load(entries.Entry(tmp_path / "a.ipynb"), str, [])
