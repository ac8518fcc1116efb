"""Whole tournaments, with real processes."""

import csv
import json
import os
import signal
import sys
from subprocess import PIPE, Popen
from types import SimpleNamespace

import nbformat
import numpy as np
import psutil
import pytest
from scipy.stats import binom

import klondike
from klondike import Results, Rules, cli, strategies
from klondike.classroom.tournament import meter, referee
from klondike.classroom.tournament.contestant import EntryResult, Terms
from klondike.experiments.outcomes import FIELDS, FOUNDATION, MOVES, WON
from support import ROOT, eventually, have_ended

RULES = Rules(draw=3)
EXPERT = "from klondike.strategies import expert as strategy\n"
LEAVES_A_CHILD = """
import os, pathlib, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(900)"])
draft = pathlib.Path(__file__).with_name(".draft")
draft.write_text(f"{os.getpid()} {child.pid}")
draft.rename(draft.with_name(".pids"))
"""
BORROWS = """
from klondike import strategies
theirs = strategies.lookahead(1)
def strategy(view, rng):
    try:
        return theirs(view, rng)
    except BaseException:
        return None
"""
FORFEITS = {  # each entry, and words of its reason
    "asks": (EXPERT + "name = input()", "Nobody is there to answer input()"),
    "borrows": (BORROWS, "calls the kit's own `lookahead`"),
    "dies": (EXPERT + LEAVES_A_CHILD + "os._exit(0)", "ended (exit code 0) while loading"),
    "late": (
        "import klondike\n@klondike.scored\ndef strategy(move):\n"
        "    return 1 / (sum(move.foundations) - 40)",
        "See line 4 of late.py",
    ),
    "swells": (
        EXPERT + "import time\nx = b'x' * 400_000_000\ntime.sleep(900)",
        "over 300 MB of memory",
    ),
}


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        if isinstance(text, list):
            text = json.dumps({"cells": [{"cell_type": "code", "source": c} for c in text]})
        (folder / name).write_text(text, "utf-8")
    return folder


def left_nothing(folder):
    return have_ended((folder / ".pids").read_text("utf-8").split())


@pytest.mark.slow
def test_bad_entries_forfeit_and_the_rest_play_the_games_of_compare(tmp_path, monkeypatch):
    files = {f"{name}.py": text for name, (text, _) in FORFEITS.items()}
    files["ann.ipynb"] = [
        "%matplotlib inline\nimport no_such_thing",
        "import klondike\nklondike.hint(klondike.Game(1))",  # which is allowed while it loads
        EXPERT,
    ]
    files["random.py"] = (
        "import random, klondike\nrandom.shuffle([])\n@klondike.scored\n"
        "def strategy(move):\n    print(move)\n    return 0 * len(move.view.hidden)\n"
    )
    files["team.py.txt"] = EXPERT
    monkeypatch.chdir(write(tmp_path, files))
    monkeypatch.syspath_prepend(tmp_path)
    before = psutil.Process().children()
    cup = klondike.tournament(".", deals=100, rules=RULES, megabytes=300)

    assert list(cup.table.index) == ["ann", "random", *FORFEITS, "team.py.txt"]
    assert list(cup.table.problem[:2]) == ["", ""] and cup.table["rank"].count() == 2
    for name, (_, words) in FORFEITS.items():
        assert words in cup.table.problem[name]
    assert "Cell 1 was passed over at line 2 (ModuleNotFoundError" in cup.table.remarks["ann"]
    assert "<strong>team.py.txt</strong><br>It is not a script" in cup._repr_html_()
    assert cup.seeds[0] >= 10**12 and len(cup.seeds) == 100 and not cup.partial
    players = {"ann": strategies.expert, "random": strategies.tips()}
    assert cup.results.games.equals(klondike.compare(players, cup.seeds, RULES).games)
    assert set(psutil.Process().children()) <= set(before)
    eventually(lambda: left_nothing(tmp_path))


@pytest.mark.slow
def test_a_notebook_wins_what_its_author_saw_it_win(tmp_path):
    """Lesson 6, with its last exercise done, and one tuning as a notebook and as a script."""
    tuner = [
        "import klondike\nW = {'reveals': 0}",
        "class Tuner:\n    def fit(self, weights):\n        weights['reveals'] = 9",
        "Tuner().fit(W)",
        "strategy = klondike.scored(lambda move: 1 + W['reveals'] * move.reveals)",
    ]
    lesson = nbformat.read(next(ROOT.glob("notebooks/06-*.ipynb")), 4)
    [exercise] = [cell for cell in lesson.cells if "def champion(" in cell.source]
    exercise.source = exercise.source.replace("return ...", "return 10 if move.reveals else 1")
    lesson.cells.append(nbformat.v4.new_code_cell("strategy = champion"))
    fewer = """import klondike
def few(players, deals, *rest, compare=klondike.compare, **options):
    return compare(players, (range(deals) if type(deals) is int else deals)[:200], *rest, **options)
klondike.compare = few"""
    lesson.cells.insert(0, nbformat.v4.new_code_cell(fewer))  # nbval runs its experiments in full
    files = {"cells.ipynb": tuner, "script.py": "\n".join(tuner), "six.ipynb": json.dumps(lesson)}
    cup = klondike.tournament(write(tmp_path, files), 500)

    eager = klondike.scored(lambda move: 10 if move.reveals else 1)
    expected = klondike.compare(dict.fromkeys(["cells", "script", "six"], eager), cup.seeds)
    assert cup.results.games.equals(expected.games)
    assert set(cup.table.remarks) == {""}


@pytest.mark.slow
def test_lesson_12_as_it_is_wins_what_its_author_saw_it_win(tmp_path):
    twelve = next(ROOT.glob("notebooks/12-*.ipynb")).read_text("utf-8")
    cup = klondike.tournament(write(tmp_path, {"twelve.ipynb": twelve}), 20, RULES)

    tagged = [c for c in nbformat.reads(twelve, 4).cells if "entry" in c.metadata.get("tags", [])]
    exec("\n".join(cell.source for cell in tagged), names := {})
    expected = klondike.compare({"twelve": names["strategy"]}, cup.seeds, RULES)
    assert cup.results.games.equals(expected.games)
    assert set(cup.table.remarks) == {""}


@pytest.mark.slow
def test_the_command_stops_loops_and_sleepers_and_saves_even_with_no_winner(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr(sys.modules[klondike.tournament.__module__], "LOAD_SECONDS", 0)
    monkeypatch.setattr(referee, "workers_that_fit", lambda size: 3)  # the sleepers need no core
    files = {
        "loops.py": "def strategy(view, rng):\n    while True: print('x' * 999)",
        "sleeps.ipynb": ["import time\ntime.sleep(900)", EXPERT],
        "snores.py": "import time\ntime.sleep(900)\n" + EXPERT,
    }
    command = ["tournament", str(write(tmp_path / "in", files)), "--out", str(tmp_path / "out")]
    rules = ["--draw", "2", "--spaces", "any", "--no-split-runs"]
    with pytest.raises(SystemExit, match="1"):
        cli.main(
            [*command, "--seconds-per-game", ".25", "--deals", "10", "--first-seed", "5", *rules]
        )
    terms, loops, sleeps, snores = capsys.readouterr().out.splitlines()
    assert "seeds 5 to 14" in terms and str(Rules(2, spaces="any", split_runs=False)) in terms
    assert "2.5 s (0.25 s a game)" in terms
    assert "time (2.5 s) while playing, with 0 of 10 deals done. It had been in line 2" in loops
    assert "while running cell 1. It had been in line 2 of cell 1" in sleeps and "`entry`" in sleeps
    assert "while loading. It had been in line 2 of snores.py" in snores
    assert "No entry finished" in (tmp_path / "out" / "standings.html").read_text("utf-8")
    with pytest.raises(SystemExit, match="standings of another run"):
        cli.main(command)


@pytest.mark.slow
def test_an_entry_is_loaded_once_free_of_charge_and_may_be_allowed_lookahead(tmp_path):
    works = "import time\nend = time.process_time() + 2\nwhile time.process_time() < end: pass"
    counts = "with open(__file__ + '.loaded', 'a') as file: file.write('once')"
    asks = "import klondike\ndef strategy(view, rng):\n    klondike.hint(view)"
    folder = write(tmp_path, {"a.ipynb": [counts, works, "1 / 0", asks]})
    cup = klondike.tournament(folder, range(1), seconds=1.9, allow_lookahead=True)
    assert cup.table.problem["a"] == "" and "could use the kit's lookahead" in repr(cup)
    assert (folder / "a.ipynb.loaded").read_text("utf-8") == "once"


@pytest.mark.parametrize(
    "call",
    [klondike.hint, klondike.chance, lambda view: strategies.lookahead(1)(view, None)],
    ids=["hint", "chance", "lookahead"],
)
def test_the_kits_thinking_makes_itself_known(call, monkeypatch):
    def audit(event, *_):
        raise LookupError(event)

    monkeypatch.setattr(sys, "audit", audit)
    with pytest.raises(LookupError, match=r"^klondike\.lookahead$"):
        call(klondike.Game(1).view)


@pytest.mark.parametrize(
    ("arguments", "deals", "seconds"),
    [
        ({}, 20_000, 60),
        ({"seconds": 5}, 20_000, 5),
        ({"seconds_per_game": 0.2}, 1_000, 200),
        ({"seconds_per_game": 0.2, "deals": range(50)}, 50, 10),
        ({"seconds_per_game": 60}, 100, 6_000),
        ({"seconds_per_game": 0.001}, 20_000, 20),
    ],
)
def test_the_deals_suit_the_seconds_a_game(tmp_path, monkeypatch, arguments, deals, seconds):
    seen, module = [], sys.modules[klondike.tournament.__module__]
    monkeypatch.setattr(module, "warm_up", lambda: seen.append("compiled first"))
    monkeypatch.setattr(module.referee, "run", lambda *given: seen.append(given) or (yield from ()))
    klondike.tournament(write(tmp_path, {"a.py": EXPERT}), **arguments)
    assert seen[0] == "compiled first"
    _, terms, _ = seen[1]
    assert (len(terms.deals), terms.seconds) == (deals, pytest.approx(seconds))


def test_the_commands_seconds_are_for_all_of_an_entrys_games(tmp_path, monkeypatch, capsys):
    seen, module = [], sys.modules[klondike.tournament.__module__]
    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr(module, "warm_up", lambda: None)
    monkeypatch.setattr(module.referee, "run", lambda *given: seen.append(given) or (yield from ()))
    monkeypatch.chdir(write(tmp_path / "in", {"a.py": EXPERT}).parent)
    with pytest.raises(SystemExit, match="1"):  # nothing was played
        cli.main(["tournament", "in", "--seconds", "2.5", "--deals", "9"])
    [(_, terms, _)] = seen
    assert (len(terms.deals), terms.seconds) == (9, 2.5) and "2.5 s" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["interrupt", "kill"])
def test_a_script_that_is_stopped_leaves_nothing_behind(tmp_path, ending):
    if ending == "interrupt" and sys.platform == "win32":
        pytest.skip("Ctrl+C cannot be sent to one process")
    # One at a time, so the first has ended when the second runs. That one never lets go of the GIL.
    files = {"a.py": EXPERT} if ending == "interrupt" else {}
    folder = write(
        tmp_path / "in", files | {"b.py": EXPERT + LEAVES_A_CHILD + "sum(range(10**18))"}
    )
    script = "from klondike import cli\ncli.main('tournament in --deals 9 --out out'.split())"
    scratch = write(tmp_path / "scratch", {})
    env = {"PYTHONPATH": str(ROOT), "LOKY_MAX_CPU_COUNT": "1", "TMPDIR": str(scratch)}
    write(tmp_path, {"unguarded.py": script})
    with Popen(
        [sys.executable, "unguarded.py"], cwd=tmp_path, env=os.environ | env, stdout=PIPE
    ) as run:
        try:
            eventually(lambda: run.poll() is not None or (folder / ".pids").exists())
            if ending == "interrupt":
                run.send_signal(signal.SIGINT)
                _, first, second = run.communicate(timeout=300)[0].decode().splitlines()
                assert first.startswith("  1  a  wins") and "b: The tournament was stop" in second
                assert run.returncode == 130
                assert "stopped early" in (tmp_path / "out/standings.html").read_text("utf-8")
        finally:
            run.kill()
    eventually(lambda: left_nothing(folder))
    if sys.platform != "win32":  # there, a kill leaves the temporary folder
        eventually(lambda: not any(scratch.iterdir()))


@pytest.mark.parametrize(("share", "seconds"), [(1, 4), (0.1, 0.4), (0, 4)])
def test_waiting_for_a_processor_is_free_and_sleep_is_not(monkeypatch, share, seconds):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(meter, "time", clock)
    monkeypatch.setattr(psutil.Process, "cpu_times", lambda _: (share * clock.now, 0))
    monkeypatch.setattr(psutil.Process, "children", lambda *_, **__: [])
    used = meter.Meter(os.getpid())
    for _ in range(16):
        clock.now += 0.25
        used.sample()
    assert used.seconds == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"folder": "nowhere"}, "there is no folder"),
        ({"folder": "texts"}, "no .py file or notebook.*\na.py.txt: It is not a script"),
        ({"seconds": 0}, "seconds must be a number above 0"),
        ({"seconds": float("nan")}, "seconds must be a number above 0"),
        ({"seconds": "60"}, "seconds must be a number above 0"),
        ({"seconds_per_game": 0}, "seconds must be a number above 0"),
        ({"seconds": 9, "seconds_per_game": 1}, "not both"),
        ({"allow_lookahead": "no"}, "must be True or False"),
        ({"megabytes": 0}, "megabytes must be"),
        ({"deals": 10**15}, "too many"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "in", {"a.py": EXPERT})
    write(tmp_path / "texts", {"a.py.txt": EXPERT})
    with pytest.raises((OSError, TypeError, ValueError), match=words):
        klondike.tournament(**{"folder": "in"} | arguments)


def standings(wins, moves=9, **problems):
    """A tournament in which each entry won the deals given."""
    ended = {name: EntryResult(problem) for name, problem in problems.items()}
    for name, won in wins.items():
        outcomes = np.zeros((len(FIELDS), len(won)), np.int32)
        outcomes[FOUNDATION], outcomes[MOVES] = WON * won, moves
        ended[name] = EntryResult("", "<u> was here." if "<" in name else "", outcomes, 1.0)
    return klondike.Tournament(ended, Terms(np.arange(7, 7 + len(won)), RULES, 60, 60, 1000))


def first(count):
    return np.arange(1000) < count


def test_entries_that_cannot_be_told_apart_share_a_rank():
    cup = standings({"low": first(100), "twin": first(300), "top": first(302), "same": first(300)})
    assert cup.table["rank"].to_dict() == {"top": 1, "twin": 1, "same": 1, "low": 4}
    assert cup.table.index[0] == "top"


def test_a_gap_that_is_clear_alone_is_not_among_many():
    pair = {"a": first(306), "b": first(300)}  # p = 0.031
    assert list(standings(pair).table["rank"]) == [1, 2]
    assert set(standings(pair | {"c": first(303)}).table["rank"]) == {1}
    # Holm's gain over Bonferroni's: pairs that are settled no longer count.
    assert list(standings(pair | {"c": first(9)}).table["rank"]) == [1, 2, 3]


@pytest.mark.parametrize("discordant", [4, 16])
def test_luck_alone_tells_two_entries_apart_at_most_one_time_in_twenty(discordant):
    chance = 0
    for ahead in range(discordant + 1):
        cup = standings({"a": first(ahead), "b": first(discordant) & ~first(ahead)})
        chance += binom.pmf(ahead, discordant, 0.5) * (cup.table["rank"].max() == 2)
    assert chance == pytest.approx({4: 0, 16: 0.0213}[discordant], abs=1e-4)


def test_an_entry_that_never_moves_is_asked_about_its_return():
    assert "Is a `return` missing?" in repr(standings({"a": first(0)}, moves=0))


def test_names_stay_text_in_the_csv_the_plot_and_the_page(tmp_path):
    import matplotlib.pyplot as plt

    wins = {"<b>$\\x$": first(400), "=cmd": first(300), "Žemaitė": first(200)}
    cup = standings(wins, **{"<i>": "It said <script>."})
    figures = plt.get_fignums()
    cup.save(tmp_path / "out")
    assert plt.get_fignums() == figures

    with (tmp_path / "out" / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["entry"] for row in rows] == ["'<b>$\\x$", "'=cmd", "Žemaitė", "'<i>"]
    assert [row["rank"] for row in rows] == ["1", "2", "3", ""]
    assert rows[0]["deals"] == "seeds 7 to 1006"
    page = (tmp_path / "out" / "standings.html").read_text("utf-8")
    assert "<h1>&lt;b&gt;$\\x$ comes first" in page and "data:image/png" in page
    assert not any(tag in page for tag in ("<b>", "<i>", "<u>", "<script>"))
    assert cup.plot().get_yticklabels()[0].get_text() == "<b>$\\x$  #1"
    plt.close()
    assert Results.load(tmp_path / "out" / "results.json").games.equals(cup.results.games)
