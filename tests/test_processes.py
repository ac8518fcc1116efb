"""Child processes, and the warm-up that runs in one."""

import os
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from klondike import warmup
from klondike.support.processes import Child, end_with_parent, python_path
from support import eventually, have_ended

WAITS = [sys.executable, "-c", "import threading; threading.Event().wait()"]


def chats(send, text):
    send(text)
    print(text)
    send(list(range(100_000)))


def leaves_a_child(send, ending):
    send([os.getpid(), subprocess.Popen(WAITS).pid, Path.cwd()])
    if ending == "dies":
        os._exit(3)
    sum(range(10**18))  # never lets another thread run


def fails(send):
    raise ImportError("no DLL here")


def waits(send):
    threading.Event().wait()


def parent_of_a_child():
    child = Child(leaves_a_child, "spins")
    print(*eventually(child.receive)[0], sep="\n", flush=True)
    threading.Event().wait()


def parent_of_a_worker():
    subprocess.Popen(running(f"worker({os.getpid()})"))
    threading.Event().wait()


def worker(parent):
    end_with_parent(parent)
    print(os.getpid(), flush=True)
    threading.Event().wait()


def running(call):
    return [sys.executable, "-c", f"import {__name__}; {__name__}.{call}"]


def test_messages_arrive_whole_and_once():
    with closing(Child(chats, "Žemaitė")) as child:
        assert child.process.wait() == 0
        assert child.receive() == ["Žemaitė", list(range(100_000))]
        assert child.receive() == []
        assert child.output() == "Žemaitė\n"


@pytest.mark.parametrize("ending", ["dies", "spins"])
@pytest.mark.slow
def test_closing_ends_what_the_child_started(ending):
    with closing(Child(leaves_a_child, ending)) as child:
        *pids, folder = eventually(child.receive)[0]
        if ending == "dies":
            assert child.process.wait() == 3
    eventually(lambda: have_ended(pids))
    assert sys.platform == "win32" or not folder.exists()


@pytest.mark.parametrize(("parent", "count"), [("parent_of_a_child", 2), ("parent_of_a_worker", 1)])
@pytest.mark.slow
def test_nothing_outlives_a_parent_that_is_killed(parent, count):
    env = os.environ | {"PYTHONPATH": python_path()}
    with subprocess.Popen(running(f"{parent}()"), stdout=subprocess.PIPE, env=env) as process:
        pids = [int(process.stdout.readline()) for _ in range(count)]
        process.kill()
    try:
        eventually(lambda: have_ended(pids))
    finally:
        for pid in pids:
            with suppress(psutil.Error):
                psutil.Process(pid).kill()


def test_a_failed_warm_up_gives_its_cause(monkeypatch, capsys):
    monkeypatch.setattr(warmup, "_warm_up_gently", fails)
    with warmup.in_background():
        eventually(lambda: "ImportError: no DLL here" in capsys.readouterr().err)


def test_a_warm_up_that_is_cut_short_is_no_failure(monkeypatch, capsys):
    monkeypatch.setattr(warmup, "_warm_up_gently", waits)
    with warmup.in_background():
        pass
    assert not capsys.readouterr().err


@pytest.mark.slow
def test_the_warm_up_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with warmup.in_background():
        eventually(lambda: any(tmp_path.rglob("*.nbc")))
    assert any(tmp_path.rglob("*.nbc"))
