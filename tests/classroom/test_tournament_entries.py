"""What students hand in is found, loaded, or turned down with a reason. No process is started."""

import json

import pytest

from klondike import Game, autoplay
from klondike.classroom.tournament import entries

ANSWER = "def strategy(view, rng):\n    return 'draw'  # traukiame kortą\n"


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "strategy = 1"}, *code]})


def loaded(folder, content):
    path = folder / ("entry.ipynb" if isinstance(content, list) else "entry.py")
    content = notebook(*content) if isinstance(content, list) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return entries.load(path)


def test_names_are_stems_unless_two_files_share_one(tmp_path, capsys):
    for name in ["ann.py", "ann.ipynb", "Bo.PY", "c.d.py", "._Bo.py", "__init__.py", "eve.py.txt"]:
        (tmp_path / name).touch()
    (tmp_path / "folder.py").mkdir()
    assert set(entries.find(tmp_path)) == {"ann.py", "ann.ipynb", "Bo", "c.d"}
    assert capsys.readouterr().err.endswith("notebook: eve.py.txt, folder.py\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1257"])
def test_a_file_may_be_saved_in_any_way(tmp_path, encoding):
    assert loaded(tmp_path, ANSWER.replace("\n", "\r\n").encode(encoding))(0, 0) == "draw"


def test_a_scripts_experiments_and_dataclasses(tmp_path):
    text = (
        "from dataclasses import dataclass\n@dataclass\nclass Plan:\n    move: 'str'\n"
        "strategy = lambda view, rng: Plan('draw').move\nif __name__ == '__main__':\n    1 / 0"
    )
    assert loaded(tmp_path, text)(0, 0) == "draw"


READS_W = "def strategy(view, rng):\n    return w"
NOTEBOOKS = {
    "magics": ["%matplotlib inline\n!exit 1\nlen?", "\n%%time\nw = 6", "%time w += 1", READS_W],
    "written out": ["%%writefile team.py\nw = 7\n" + READS_W],
    "failing cells": ["import no_such_thing\nw = 7\n1 / 0", "def broken(:", READS_W, "input()"],
    "defined later": ["w = 1 / 0", READS_W, "w = 7"],
    "redefined": ["def strategy(:", "strategy = lambda view, rng: 1 / 0", "w = 7", READS_W],
    "used in between": ["w = 3", "v = w + 4", "w = 1 / 0", "strategy = lambda view, rng: v"],
    "wrapped": ["w = 1", "f = lambda: w", "strategy = (lambda g: lambda *_: g())(f)", "w = 7"],
    "filled in a loop": ["t = {}\nfor i in range(8):\n    t[0] = i", "w = t[0]", READS_W],
    "filled by a method": ["t = []", "t.append(7)", "w = t[0]", READS_W],
    "filled by a library": [
        "from heapq import heappush\nt = []\nheappush(t, 7)\nw = t[0]",
        READS_W,
    ],
    "filled by a function": ["t = []\ndef f(a): a.append(7)", "f(t)", "w = t[0]", READS_W],
    "set by a function": ["def f():\n    global w\n    w = 7\ndef g(): f()", "w = 0\ng()", READS_W],
    "trained": [
        "class Model:\n    def fit(self):\n        self.n = 7\nmodel = Model()",
        "def train(n):\n    return train(n - 1) if n else step()",
        "def step():\n    return model.fit()",
        "loss = train(3)",
        "strategy = lambda view, rng: model.n",
    ],
    "only read": ["t = {0: 7}", "strategy = lambda *_: t[0]", "for k in t.keys():\n    1 / k"],
    "registered": [
        "t = []\ndef tip(f): t.append(f)",
        "@tip\ndef seven(): return 7",
        "strategy = lambda view, rng: t[0]()",
    ],
    "seeded": ["import random\nrandom.seed(9)\nw = random.randrange(10)", READS_W],
    "star import": ["from math import *\nw = floor(7.5)", READS_W],
    "class": ["class P:\n    n = 7\n    def __call__(s, v, r): return s.n", "strategy = P()"],
    "experiments": [
        "import klondike\nfrom klondike import compare\nimport matplotlib.pyplot as plt\nw = 7",
        READS_W + " if klondike else 0",
        "results = klondike.compare(strategy, 1 / 0)\nresults.plot()\nplt.plot(w, 1 / 0)",
        "compare(strategy, 1 / 0)\nklondike.play(1 / 0)\nprint(w, 1 / 0)\ncheck('x', strategy)",
        "def trial(s):\n    wins = []\n    wins.append(s(1 / 0))\ntrial(strategy)",
        "for strategy in [1 / 0]:\n    print(strategy)",
    ],
}


@pytest.mark.parametrize("cells", NOTEBOOKS.values(), ids=NOTEBOOKS)
def test_a_notebook_runs_what_its_strategy_needs_and_no_more(tmp_path, cells):
    assert loaded(tmp_path, cells)(None, None) == 7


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
        (["\n%%time\nw = 1 / 0", READS_W], "division by zero. See line 3 of cell 2 (`w = 1 / 0`)"),
        ("import my_helpers", "An entry is one file"),
        ("import sys\nsys.exit()", "Take out exit()"),
        ("raise ValueError('x' * 10**6)", "ValueError: xxxxx"),
        ("def strategy(move): return 1", "needs @klondike.scored"),
        ("def strategy(view, rng): return '1>1'", "on deal 3 (draw 1, unlimited passes) at move 1"),
        ("def strategy(view, rng):\n    return view.oops", "See line 2 of entry.py"),
    ],
)
def test_a_reason_says_what_to_mend(tmp_path, content, words):
    with pytest.raises((Exception, SystemExit)) as caught:
        autoplay(loaded(tmp_path, content), Game(3).deal)
    reason = entries.problem(caught.value, "playing")
    assert words in reason
    assert len(reason) < 700 and str(tmp_path) not in reason


@pytest.mark.parametrize("text", ["", ANSWER, "[]", '{"cells": [1]}', notebook(ANSWER)[:-9]])
def test_a_damaged_notebook_is_called_so(tmp_path, text):
    (tmp_path / "a.ipynb").write_text(text, "utf-8")
    with pytest.raises(entries.BadEntry, match="damaged, or not a notebook"):
        entries.load(tmp_path / "a.ipynb")
