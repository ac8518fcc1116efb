"""Whole tournaments, with real processes."""

import csv
import json
import os
import signal
import sys
import time
from contextlib import suppress
from subprocess import PIPE, Popen

import numba
import numpy as np
import psutil
import pytest
from numba.core import event

import klondike
from klondike import Results, Rules, cli, strategies
from klondike.classroom.tournament.contestant import FreeCompiling
from klondike.classroom.tournament.meter import GLANCE, Meter
from klondike.classroom.tournament.ranks import ranks
from klondike.classroom.tournament.referee import Budget, Verdict
from klondike.experiments.outcomes import FIELDS, FOUNDATION, WON
from support import ROOT

RULES = Rules(draw=3)
EXPERT = "from klondike.strategies import expert as strategy\n"
LEAVES_A_CHILD = """
import os, pathlib, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(900)"])
draft = pathlib.Path(__file__).with_name(".draft")
draft.write_text(f"{os.getpid()} {child.pid} {os.getppid()}")
draft.rename(draft.with_name(".pids"))
"""
FORFEITS = {  # each entry, and words of its reason
    "asks": ("name = input()", "Nobody is there to answer input()"),
    "dies": (LEAVES_A_CHILD + "os._exit(0)", "ended (exit code 0) while loading"),
    "floods": ("while True: print('x' * 9999)", "printed over 10 MB"),
    "late": (
        "import klondike\n@klondike.scored\ndef strategy(move):\n"
        "    return 1 / (sum(move.foundations) - 40)",
        "See line 4 of late.py",
    ),
    "swells": ("import time\nx = b'x' * 400_000_000\ntime.sleep(900)", "over 300 MB of memory"),
}


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def eventually(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def have_ended(folder):
    for pid in (folder / ".pids").read_text().split():
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def test_bad_entries_forfeit_and_the_rest_play_the_games_of_compare(tmp_path, monkeypatch):
    cells = ["%matplotlib inline\nimport klondike", "strategy = klondike.strategies.expert", "1/0"]
    files = {f"{name}.py": text for name, (text, _) in FORFEITS.items()}
    files["ann.ipynb"] = json.dumps({"cells": [{"cell_type": "code", "source": c} for c in cells]})
    files["random.py"] = (
        "import random, klondike\nrandom.shuffle([])\n@klondike.scored\n"
        "def strategy(move):\n    print(move)\n    return 0 * len(move.view.hidden)\n"
    )
    monkeypatch.chdir(write(tmp_path, files))
    monkeypatch.syspath_prepend(tmp_path)
    before = psutil.Process().children()
    cup = klondike.tournament(".", deals=100, rules=RULES, megabytes=300)

    assert list(cup.table.index) == ["ann", "random", *FORFEITS]
    assert list(cup.table.problem[:2]) == ["", ""] and cup.table["rank"].count() == 2
    for name, (_, words) in FORFEITS.items():
        assert words in cup.table.problem[name]
    assert cup.seeds[0] >= 10**12 and len(cup.seeds) == 100 and not cup.partial
    players = {"ann": strategies.expert, "random": strategies.tips()}
    assert cup.results.games.equals(klondike.compare(players, cup.seeds, RULES).games)
    assert set(psutil.Process().children()) <= set(before)
    eventually(lambda: have_ended(tmp_path))


def test_the_command_stops_loops_and_sleepers_and_saves_even_with_no_winner(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    files = {
        "loops.py": "def strategy(view, rng):\n    while True: pass",
        "sleeps.py": "import time\ntime.sleep(900)",
    }
    command = ["--tournament", str(write(tmp_path / "in", files)), "--out", str(tmp_path / "out")]
    cli.main([*command, "--seconds", "2.5", "--deals", "9", "--first-seed", "5", "--draw", "3"])
    terms, loops, sleeps = capsys.readouterr().out.splitlines()
    assert "seeds 5 to 13" in terms and "draw 3" in terms
    assert "time (2.5 s) while playing, with 0 of 9 deals done. It was stuck in line 2" in loops
    assert "while loading. It was stuck in line 2 of sleeps.py" in sleeps
    assert "No entry finished" in (tmp_path / "out" / "standings.html").read_text("utf-8")
    with pytest.raises(SystemExit, match="standings of another run"):
        cli.main(command)


@pytest.mark.parametrize("ending", ["interrupt", "kill"])
def test_a_script_that_is_stopped_leaves_nothing_behind(tmp_path, ending):
    if ending == "interrupt" and sys.platform == "win32":
        pytest.skip("Ctrl+C cannot be sent to one process")
    # One at a time, so the first has ended when the second runs. That one never lets go of the GIL.
    files = {"a.py": EXPERT} if ending == "interrupt" else {}
    folder = write(tmp_path / "in", files | {"b.py": LEAVES_A_CHILD + "sum(range(10**18))"})
    script = "import klondike\nprint(klondike.tournament('in', range(9), seconds=900))"
    scratch = write(tmp_path / "scratch", {})
    env = {"PYTHONPATH": str(ROOT), "LOKY_MAX_CPU_COUNT": "1", "TMPDIR": str(scratch)}
    write(tmp_path, {"unguarded.py": script})
    with Popen(
        [sys.executable, "unguarded.py"], cwd=tmp_path, env=os.environ | env, stdout=PIPE
    ) as run:
        try:
            eventually(lambda: run.poll() is not None or (folder / ".pids").exists())
            time.sleep(5 * GLANCE)  # for the word on the first entry to arrive
            if ending == "interrupt":
                run.send_signal(signal.SIGINT)
                _, first, second = run.communicate(timeout=300)[0].decode().splitlines()
                assert (
                    first.startswith("  1  a  wins") and "b: The tournament was stopped" in second
                )
        finally:
            run.kill()
    eventually(lambda: have_ended(folder) and not any(scratch.iterdir()))


def test_waiting_for_a_processor_is_free_and_sleep_is_not():
    with Popen([sys.executable, "-c", "print(); input()"], stdin=PIPE, stdout=PIPE) as child:
        child.stdout.readline()
        meter = Meter(child.pid)
        for _ in range(3):
            time.sleep(GLANCE)
            meter.look(charged=False)
        assert meter.seconds == meter.megabytes == 0
        eventually(lambda: meter.look(charged=True) or meter.seconds > GLANCE)
        psutil.Process(child.pid).suspend()  # as if others had every core
        time.sleep(GLANCE)
        meter.look(charged=False)
        before = meter.seconds
        time.sleep(GLANCE)
        meter.look(charged=True)
        child.kill()
    assert meter.seconds == before


@pytest.mark.parametrize(("module", "clock"), [("klondike.kernels.a", [False, True]), ("own", [])])
def test_the_clock_stops_while_a_kernel_of_the_package_compiles(module, clock):
    def function():
        return 1

    function.__module__ = module
    reports = []
    listener = FreeCompiling(lambda charged: reports.append(charged))
    outer, inner = (event.install_listener(kind, listener) for kind in listener.EVENTS)
    with outer, inner:
        numba.njit(function)()
    assert reports == clock


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"folder": "nowhere"}, "there is no folder"),
        ({"folder": "."}, "no .py file or notebook"),
        ({"seconds": 0}, "seconds must be a number above 0"),
        ({"seconds": float("nan")}, "seconds must be a number above 0"),
        ({"seconds": "60"}, "seconds must be a number above 0"),
        ({"megabytes": 0}, "megabytes must be"),
        ({"deals": 10**15}, "too many"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "in", {"a.py": EXPERT})
    with pytest.raises((OSError, TypeError, ValueError), match=words):
        klondike.tournament(**{"folder": "in"} | arguments)


def standings(wins, **problems):
    """A tournament in which each entry won the deals given."""
    verdicts = [Verdict(name, 1.0, problem) for name, problem in problems.items()]
    for name, won in wins.items():
        outcomes = np.zeros((len(FIELDS), len(won)), np.int32)
        outcomes[FOUNDATION] = WON * won
        verdicts.append(Verdict(name, 1.0, "", outcomes.tobytes()))
    return klondike.Tournament(verdicts, np.arange(7, 7 + len(won)), RULES, Budget(60, 1000))


def first(count):
    return np.arange(1000) < count


def test_entries_that_cannot_be_told_apart_share_a_rank():
    cup = standings({"low": first(100), "twin": first(300), "top": first(302), "same": first(300)})
    assert cup.table["rank"].to_dict() == {"top": 1, "twin": 1, "same": 1, "low": 4}
    assert cup.table.index[0] == "top"


def test_a_gap_that_is_clear_alone_is_not_among_many():
    pair = {"a": first(305), "b": first(300)}  # p = 0.025
    assert list(standings(pair).table["rank"]) == [1, 2]
    assert set(standings(pair | {"c": first(302)}).table["rank"]) == {1}
    # Holm's gain over Bonferroni's: pairs that are settled no longer count.
    assert list(standings(pair | {"c": first(9)}).table["rank"]) == [1, 2, 3]


def test_equal_entries_are_seldom_ranked_apart():
    rng = np.random.default_rng(0)
    cups = (standings({name: rng.random(300) < 0.3 for name in "abcdefgh"}) for _ in range(40))
    assert sum(ranks(cup.results).max() > 1 for cup in cups) <= 5  # about 20 without correction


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
    assert not any(tag in page for tag in ("<b>", "<i>", "<script>"))
    assert cup.plot().get_yticklabels()[0].get_text() == "<b>$\\x$  #1"
    plt.close()
    assert Results.load(tmp_path / "out" / "results.json").games.equals(cup.results.games)
