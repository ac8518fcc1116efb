"""The cache is only a cache, and the searches stay inside their arrays."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest
from numba.misc.appdirs import AppDirs

from klondike.kernels import jit
from support import ROOT


def triple(n):
    return 3 * n


def loads_from_cache():
    """Use the kernel as a new process would."""
    compiled = jit.kernel(triple)
    assert compiled(14) == 42
    return bool(compiled.stats.cache_hits)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A shared folder and a personal one, both in the folder that this returns."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "shared"))
    monkeypatch.setattr(AppDirs, "user_cache_dir", str(tmp_path / "personal"))
    return tmp_path


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:500] + bytes(100) + data[600:],
    ],
    ids=["empty", "cut", "corrupt"],
)
def test_a_damaged_file_is_compiled_again_and_healed(cache, damage):
    assert not loads_from_cache()
    [file] = (path for path in cache.rglob("*") if path.is_file())
    file.write_bytes(damage(file.read_bytes()))
    assert [loads_from_cache(), loads_from_cache()] == [False, True]


def test_a_change_to_any_source_retires_the_cache(cache, monkeypatch):
    assert [loads_from_cache(), loads_from_cache()] == [False, True]
    monkeypatch.setattr(jit, "_SOURCES", b"changed")
    assert [loads_from_cache(), loads_from_cache()] == [False, True]


@pytest.mark.parametrize(
    ("module", "name", "code"),
    [(os, "fsync", errno.ENOSPC), (Path, "mkdir", errno.EROFS)],
    ids=["full", "read-only"],
)
def test_a_disk_that_takes_nothing_costs_a_compile(cache, monkeypatch, module, name, code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(module, name, refuse)
    assert [loads_from_cache(), loads_from_cache()] == [False, False]
    assert not any(path.is_file() for path in cache.rglob("*"))


def test_a_compile_is_announced_once_and_a_load_is_not(cache, monkeypatch, capsys):
    monkeypatch.delenv("KLONDIKE_QUIET", raising=False)
    with jit.announced():
        compiled = jit.kernel(triple)
        assert (compiled(1), compiled(0.5)) == (3, 1.5)
    assert capsys.readouterr().err.count("Compiling") == 1
    with jit.announced():
        assert loads_from_cache()
    assert jit.kernel(triple)(1j) == 3j  # outside, nothing is said
    assert not capsys.readouterr().err


def test_python_cannot_call_a_helper():
    with pytest.raises(TypeError):
        jit.helper(triple)(14)


def forbid_writing(monkeypatch, folder):
    """Permissions would not stop a test that runs as root, or on Windows."""
    write = jit.write_atomically

    def guarded(path, data):
        if path.is_relative_to(folder):
            raise PermissionError
        write(path, data)

    monkeypatch.setattr(jit, "write_atomically", guarded)


def test_what_an_administrator_compiled_serves_those_who_cannot_write(cache, monkeypatch):
    assert not loads_from_cache()
    forbid_writing(monkeypatch, cache)
    assert loads_from_cache()
    assert not (cache / "personal").exists()


def test_a_stale_shared_cache_gives_way_to_a_personal_one(cache, monkeypatch):
    assert not loads_from_cache()
    forbid_writing(monkeypatch, cache / "shared")
    monkeypatch.setattr(jit, "_SOURCES", b"upgraded")
    assert [loads_from_cache(), loads_from_cache()] == [False, True]
    assert len(list((cache / "personal").rglob("*.nbc"))) == 1


@pytest.mark.slow
def test_processes_that_compile_at_once_keep_their_signatures_apart(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from klondike.kernels.jit import kernel\n@kernel\ndef triple(n): return 3 * n"
    )
    env = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path)}

    def start(code):
        command = [sys.executable, "-c", f"from mine import triple; {code}"]
        return subprocess.Popen(command, cwd=tmp_path, env=env)

    assert [racer.wait() for racer in [start("triple(1)"), start("triple(0.5)")]] == [0, 0]
    check = "assert (triple(1), triple(0.5), len(triple.stats.cache_hits)) == (3, 1.5, 2)"
    assert start(check).wait() == 0


BOUNDED = """
import pytest
from klondike import Game, Rules, autoplay, solve, strategies
from klondike.kernels.search.paths import rearrangements, play_path
from klondike.kernels.search.position import SETUP, blank, encode
from klondike.solver import short_wins
from klondike.solver.searching import Search
from support import EVERY_RULE

short_wins.WIDTHS = 1, 30
for seed, rules in enumerate([*EVERY_RULE, Rules(1, 8), Rules(3, 8), Rules(2), Rules(7)]):
    solve(seed, rules=rules, states=30_000, short=True)
    game = autoplay(strategies.lookahead(4), seed, rules)
    for view in game.views[::10]:
        rearrangements(blank(SETUP), encode(view, game.deal))

root = Search(encode(game.views[0], game.deal))
with pytest.raises(IndexError):  # the checks are on, in helpers too
    play_path(root.setup, root.stack[:0], root.stack[0, :0], root.stack)
"""


@pytest.mark.slow
def test_search_and_lookahead_stay_within_bounds():
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "2", "PYTHONPATH": str(ROOT / "tests")}
    subprocess.run(
        [sys.executable, "-c", "import gc; gc.set_threshold(100_000)\n" + BOUNDED],
        cwd=ROOT,
        env=os.environ | checked,
        check=True,
    )
