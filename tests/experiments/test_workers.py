"""Threads, processes and clusters give the same result, and an interrupt loses nothing."""

import multiprocessing
import os
import threading
import traceback
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from joblib.externals import loky

from klondike import Game, Results, Rules, StrategyError, compare, solve_many
from klondike.experiments import runner, verdicts
from klondike.strategies import expert, tips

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


@pytest.fixture
def eager(monkeypatch):
    """Make any job worth a pool, and any machine one of three cores."""
    monkeypatch.setattr(runner, "WORTH_THREADS", 1e-9)
    monkeypatch.setattr(runner, "WORTH_PROCESSES", 1e-9)
    monkeypatch.setattr(runner, "cores", lambda: 3)


@pytest.mark.parametrize("workers", [1, 2, 7])
def test_the_number_of_threads_changes_no_result(workers, eager):
    with ThreadPoolExecutor(workers) as threads:
        for job in (
            lambda **options: compare([expert, tips()], 3000, **options).games,
            lambda **options: solve_many(40, RULES, **LIMITS, **options).table,
        ):
            assert job(executor=threads).equals(job())


def test_chunks_stay_worth_handing_out_however_many_are_in_flight():
    job, sizes = runner._Job(None, range(1_000_000), None, None), []
    job.done, job.seconds = 100_000, 1.0  # so 20,000 deals fill a chunk's time
    while job.left:
        chunk = job.take(workers=runner.MOST_IN_FLIGHT)
        sizes.append(chunk.stop - chunk.start)
    assert sum(sizes) == 1_000_000
    assert min(sizes[:-1]) > 4_000


def test_a_function_from_a_cell_runs_in_spawned_processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert games(executor=pool).equals(games())


def test_a_long_job_goes_to_other_processes_and_changes_no_result(request):
    alone = games()
    request.getfixturevalue("eager")
    assert games().equals(alone)
    away = cell("def mine(view, rng): return 'draw' if pid() != home else None", pid=os.getpid)
    away.__globals__["home"] = os.getpid()
    assert compare(away, 30, max_moves=1).games.moves.sum() > 20
    assert not multiprocessing.active_children()


def test_a_small_job_starts_no_pool(monkeypatch):
    monkeypatch.delattr(loky, "ProcessPoolExecutor")
    monkeypatch.delattr(runner, "ThreadPoolExecutor")
    assert len(compare(lambda view, rng: None, 20).games) == 20


def test_a_strategy_that_cannot_travel_runs_here(eager, capsys):
    lock = threading.Lock()
    assert len(compare(lambda view, rng: lock.locked() or None, 20).games) == 20
    assert "one core is used" in capsys.readouterr().err


def test_an_error_in_a_worker_has_its_own_traceback(eager):
    def fussy(view, rng):
        return 1 / 0 if view.columns[0] == ("KS",) else None

    with pytest.raises(StrategyError, match=r"'fussy' failed on deal \d+ .* at move 1") as info:
        compare(fussy, 500)
    assert traceback.extract_tb(info.value.__cause__.__traceback__)[-1].name == "fussy"
    assert "".join(traceback.format_exception(info.value)).count("ZeroDivisionError: div") == 2


def test_an_interrupt_keeps_the_deals_that_every_strategy_finished(capsys, tmp_path):
    calls = iter(range(25))

    def impatient(view, rng):
        if next(calls, None) is None:
            raise KeyboardInterrupt

    results = compare({"expert": expert, "impatient": impatient}, 100)
    kept = results.summary().games.expert
    assert results.partial
    assert 0 < kept <= 25
    assert len(results.games) == 2 * kept
    assert results.games[:kept].moves.equals(compare(expert, kept).games.moves)
    assert f"partial, with {kept} of 100 deals" in capsys.readouterr().err
    results.save(tmp_path / "run.json")
    assert "(partial: 100 were asked for)" in repr(Results.load(tmp_path / "run.json"))
    with pytest.raises(KeyboardInterrupt):  # nothing to keep
        compare(impatient, 100)


def test_an_interrupt_stops_the_solvers_threads(eager, monkeypatch):
    stopped, started = [], threading.Event()

    def endless(game, stop=None, **limits):
        if stop:
            started.set()
            stopped.append(stop.wait(30))
        return True, 1

    def interrupt(*arguments):
        started.wait(30)
        raise KeyboardInterrupt

    monkeypatch.setattr(verdicts, "decide", endless)
    monkeypatch.setattr(runner, "wait", interrupt)
    assert solve_many(100).partial
    assert set(stopped) == {True}


def test_a_dask_cluster_gives_the_local_result_even_if_a_worker_dies(tmp_path):
    from distributed import Client, LocalCluster

    source = """
def mine(view, rng):
    if view.columns[0] == victim:
        try:
            open(marker, "x").close()
            os._exit(1)
        except FileExistsError:
            pass
    return play(view, rng)"""
    marker, victim = str(tmp_path / "died"), Game(40).view.columns[0]
    fatal = cell(source, os=os, marker=marker, victim=victim, play=PLAYERS["mine"])
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster) as c:
        remote = compare(PLAYERS | {"mine": fatal}, 60, RULES, max_moves=200, executor=c)
        assert os.path.exists(marker)
        assert remote.games.equals(games())
        table = solve_many(20, RULES, **LIMITS, executor=c.get_executor(pure=False)).table
        assert table.equals(solve_many(20, RULES, **LIMITS).table)
