"""Threads, processes and clusters give the same result, and an interrupt loses nothing."""

import importlib
import multiprocessing
import os
import re
import sys
import threading
import time
import traceback
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext

import loky
import numpy as np
import pytest

from klondike import Game, Rules, StrategyError, compare, interrupted, scored, solve_many
from klondike.experiments import verdicts
from klondike.experiments.parallel import runner
from klondike.strategies import expert, tips
from klondike.strategies.scored.lookup import ScoreTable
from klondike.strategies.scored.scoring import Uncompilable
from klondike.support import watchdog
from support import eventually

RULES, LIMITS = Rules(3), {"seconds": None, "states": 3000}


def cell(source, **names):
    """A function as a notebook cell makes it: in __main__, with no file that a worker can read."""
    names["__name__"] = "__main__"
    exec(source, names)
    return names["mine"]


PLAYERS = {
    "expert": expert,
    "mine": cell("def mine(view, rng): return rng.choice(view.legal_moves())"),
}


def games(**options):
    return compare(PLAYERS, 60, RULES, max_moves=200, **options).games


@pytest.fixture(scope="module")
def alone():
    """Those games, from this thread."""
    return games()


@pytest.fixture
def eager(monkeypatch):
    """Make any job worth a pool, and any machine one of three cores."""
    monkeypatch.setattr(runner, "WORTH_THREADS", 1e-9)
    monkeypatch.setattr(runner, "WORTH_PROCESSES", 1e-9)
    monkeypatch.setattr(runner, "workers_that_fit", lambda size: 3)
    monkeypatch.setattr(runner, "cores", lambda: 3)
    monkeypatch.setattr(verdicts, "cores", lambda: 3)


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Write and import a module of the user's."""

    def load(name, source):
        (tmp_path / f"{name}.py").write_text(source, "utf-8")
        importlib.invalidate_caches()
        monkeypatch.setitem(sys.modules, name, None)  # so that it is removed afterwards
        del sys.modules[name]
        return importlib.import_module(name)

    monkeypatch.syspath_prepend(tmp_path)
    return load


def interrupt_when(monkeypatch, ready):
    """Interrupt the runner, once, while it waits for its workers."""
    real, deadline = runner.wait, time.monotonic() + 90

    def wait(*arguments):
        if ready() or time.monotonic() > deadline:
            monkeypatch.setattr(runner, "wait", real)
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(runner, "wait", wait)


@pytest.mark.slow
def test_the_number_of_threads_changes_no_result(eager):
    for job in (
        lambda **options: compare([expert, tips()], 3000, **options).games,
        lambda **options: solve_many(40, RULES, **LIMITS, **options).table,
    ):
        usual = job()
        for workers in 1, 2, 7:
            with ThreadPoolExecutor(workers) as threads:
                assert job(executor=threads).equals(usual)


def test_chunks_stay_worth_handing_out_however_many_are_in_flight():
    job, sizes = runner.Job(np.arange(1_000_000), None, None, False), []
    job._begin()
    job._done, job._seconds = 100_000, 1.0  # so 20,000 deals fill a chunk's time
    while len(job._todo):
        chunk = job._take(workers=runner.MAX_IN_FLIGHT)
        sizes.append(len(chunk))
    assert sum(sizes) == 1_000_000
    assert min(sizes[:-1]) > 4_000


@pytest.mark.slow
def test_a_function_from_a_cell_runs_in_spawned_processes(alone):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert games(executor=pool).equals(alone)


@pytest.mark.slow
def test_a_long_job_goes_to_other_processes_and_changes_no_result(alone, eager):
    assert games().equals(alone)
    assert not multiprocessing.active_children()


def test_a_small_job_starts_no_pool(monkeypatch):
    monkeypatch.delattr(loky, "ProcessPoolExecutor")
    monkeypatch.delattr(runner, "thread_pool")
    assert len(compare(lambda view, rng: None, 20).games) == 20


def test_a_strategy_that_cannot_travel_runs_here(eager, capsys):
    lock = threading.Lock()
    assert len(compare(lambda view, rng: lock.locked() or None, 20).games) == 20
    assert "one core is used" in capsys.readouterr().err


@pytest.mark.slow
def test_an_error_in_a_worker_is_met_once_more_here_and_has_its_own_traceback(eager):
    victims, here = {Game(deal).view.columns: deal for deal in range(25, 500, 7)}, []

    def fussy(view, rng):
        if view.columns in victims:
            here.append(victims[view.columns])
            return 1 / 0

    with pytest.raises(StrategyError) as info:
        compare(fussy, 500)
    assert len(here) == 1
    info.match(f"'fussy' failed on deal {here[0]} .* at move 1")
    assert traceback.extract_tb(info.value.__cause__.__traceback__)[-1].name == "fussy"
    assert "".join(traceback.format_exception(info.value)).count("ZeroDivisionError: div") == 2


def test_an_interrupt_stops_the_solvers_threads(eager, monkeypatch):
    stopped, started = [], threading.Event()

    def endless(game, stop=None, **limits):
        if threading.current_thread() is not threading.main_thread():
            started.set()
            stopped.append(stop.wait(30))
        return True, 1

    monkeypatch.setattr(verdicts, "decide", endless)
    interrupt_when(monkeypatch, started.is_set)
    with pytest.raises(KeyboardInterrupt):
        solve_many(100)
    assert interrupted().partial
    assert set(eventually(lambda: stopped)) == {True}


MINE = """
import functools
import helper

DRAWS = 1

@functools.cache
def cached():
    return DRAWS

def mine(view, rng):
    import late
    return "draw" if len(view.waste) < cached() + helper.MORE + late.MORE else None
"""


@pytest.mark.slow
def test_workers_play_a_module_as_it_is_here_and_not_as_its_file_says(eager, module, capsys):
    helper, late = module("helper", "MORE = 0"), module("late", "MORE = 0")
    mine = module("mine", MINE)
    mine.DRAWS, helper.MORE, late.MORE = 3, 4, 8
    os.remove(helper.__file__)
    assert set(compare(mine.mine, 30).games.moves) == {15}
    assert "one core" not in capsys.readouterr().err


@pytest.mark.slow
def test_a_strategy_that_cannot_be_unpacked_runs_here(eager, capsys):
    class Homesick:
        def __call__(self, view, rng):
            return "draw"

        def __reduce__(self):
            return importlib.import_module, ("nowhere_at_all",)

    assert set(compare(Homesick(), 20, max_moves=2).games.moves) == {2}
    assert "No module named 'nowhere_at_all'); one core is used" in capsys.readouterr().err


FATAL = """
def mine(view, rng):
    if view.columns == victim and (always or not os.path.exists(marker)):
        open(marker, "w").close()
        os._exit(1)
    return play(view, rng)"""


@pytest.mark.parametrize("always", [False, True])
@pytest.mark.slow
def test_a_killed_worker_costs_no_finished_deal(
    always, alone, eager, monkeypatch, tmp_path, capsys
):
    monkeypatch.setattr(runner, "MAX_DEATHS", 2)
    names = {"os": os, "marker": str(tmp_path / "died"), "play": PLAYERS["mine"]}
    fatal = cell(FATAL, victim=Game(40, RULES).view.columns, always=always, **names)
    with pytest.raises(BrokenExecutor, match="Deals finished") if always else nullcontext():
        results = compare({"mine": fatal}, 60, RULES, max_moves=200)
    results = interrupted() if always else results
    assert "its deals are played again" in capsys.readouterr().err
    assert results.partial == always
    assert results.deals > 10
    moves = alone[alone.strategy == "mine"].set_index("deal").moves
    assert list(results.games.moves) == list(moves[results.games.deal])
    assert not multiprocessing.active_children()


def test_a_table_that_gives_out_midway_changes_no_game(request, monkeypatch, capsys):
    players = {"expert": expert, "control": tips()}
    whole, play, played = compare(players, 40).games, ScoreTable.play, []

    def gives_out(table, decks, *arguments):
        played.append(len(decks))
        if sum(played) > 20 and len(played) % 2 == 0 and not said:
            said.append(True)
            raise Uncompilable("control", "it reads too much")
        return play(table, decks, *arguments)

    said = []
    monkeypatch.setattr(ScoreTable, "play", gives_out)
    results = compare(players, 40)
    assert results.games.equals(whole)
    assert not results.given_up.any()
    assert capsys.readouterr().err.count("much slower: it reads too much") == 1


@pytest.mark.slow
def test_a_plain_worker_loads_nothing_heavy(eager):
    """Only another process can answer "draw" here."""
    source = """
def mine(view, rng):
    return None if {"numba", "pandas"} & sys.modules.keys() else "draw" """
    assert compare(cell(source, sys=sys), 30, max_moves=1).games.moves.sum() > 20


@pytest.mark.slow
def test_a_stuck_worker_names_its_strategy_and_deal(eager, monkeypatch, capsys):
    source = """
def mine(view, rng):
    watchdog.WARN_AFTER = 0.3
    while view.columns == victim:
        pass"""
    said = []
    monkeypatch.setattr(watchdog, "WARN_AFTER", watchdog.WARN_AFTER)  # restored afterwards
    monkeypatch.setattr(watchdog, "notice", said.append)
    interrupt_when(monkeypatch, lambda: said)
    with pytest.raises(KeyboardInterrupt):
        compare(cell(source, watchdog=watchdog, victim=Game(9).view.columns), 30)
    assert interrupted().partial and 9 not in set(interrupted().games.deal)
    assert set(interrupted().games.strategy) == {"mine"}
    assert re.match(r"Strategy 'mine' has not answered .* on deal 9 .* at move 1, in line", said[0])
    assert not multiprocessing.active_children()


@pytest.mark.slow
def test_a_scored_function_stuck_in_a_thread_is_named_and_stopped(eager, monkeypatch):
    said, left = [], threading.Event()

    @scored
    def mine(move):
        try:
            while move.card == "KS" and move.foundations == (0, 5, 0, 2):  # first on deal 9391
                time.sleep(0.001)
        except KeyboardInterrupt:
            left.set()
            raise
        return 1

    monkeypatch.setattr(watchdog, "WARN_AFTER", 1)
    monkeypatch.setattr(watchdog, "notice", said.append)
    interrupt_when(monkeypatch, lambda: said)
    with pytest.raises(KeyboardInterrupt):
        compare(mine, range(9000, 9500))
    assert interrupted().partial and set(interrupted().games.deal) <= set(range(9000, 9500)) - {
        9391
    }
    assert left.wait(300)
    assert re.match("Strategy 'mine' has not answered .* on one of the deals from 9", said[0])


def test_a_rare_error_in_a_scored_function_names_its_deal_and_move(eager):
    mine = scored(lambda move: 1 / (move.card != "KS" or move.foundations != (0, 5, 0, 2)))
    with pytest.raises(StrategyError, match=r"on deal 9391 .* at move \d+: ZeroDivisionError"):
        compare(mine, range(9000, 9500))


@pytest.mark.slow
def test_a_dask_cluster_gives_the_local_result_even_if_a_worker_dies(alone, tmp_path):
    from distributed import Client, LocalCluster

    marker, victim = str(tmp_path / "died"), Game(40, RULES).view.columns
    fatal = cell(FATAL, os=os, marker=marker, victim=victim, always=False, play=PLAYERS["mine"])
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster) as c:
        remote = compare(PLAYERS | {"mine": fatal}, 60, RULES, max_moves=200, executor=c)
        assert os.path.exists(marker)
        assert remote.games.equals(alone)
        table = solve_many(20, RULES, **LIMITS, executor=c.get_executor(pure=False)).table
        assert table.equals(solve_many(20, RULES, **LIMITS).table)
        c.wait_for_workers(2)  # a cluster does not close cleanly while a worker restarts
