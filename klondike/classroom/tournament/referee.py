"""Running each entry of a tournament in a process of its own, and holding it to its budget.

The referee is a process too, which runs no student's code. Its standard input closes however its
caller ends, even by a kill, and it then clears everything away.
"""

import json
import os
import pickle
import shutil
import signal
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from klondike.classroom.tournament.meter import GLANCE, Meter

MOST_OUTPUT = 10  # megabytes
_SETTINGS = {
    "KLONDIKE_QUIET": "1",
    "LOKY_MAX_CPU_COUNT": "1",  # for an entry that calls compare
    "MPLBACKEND": "Agg",  # no window waits to be closed
    "OMP_NUM_THREADS": "1",  # idle threads would spin, at the entry's expense
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",  # a set of moves has the same order in every run
    "PYTHONUTF8": "1",
}


class Budget(NamedTuple):
    seconds: float
    megabytes: int


class Verdict(NamedTuple):
    """How an entry ended: with a problem, or with its outcomes as 32-bit numbers."""

    name: str
    seconds: float
    problem: str
    outcomes: bytes = b""


def verdicts(
    tasks: dict[str, bytes], budget: Budget, workers: int, folder: Path
) -> Generator[list[Verdict], None, None]:
    """Start a referee, and give the entries that have ended, if any, at each of its glances."""
    # The entries' own folder stays off the path, or a random.py there would be imported by all.
    places = [place for place in sys.path if Path(place).resolve() != folder]
    env = os.environ | _SETTINGS | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, places))}
    referee = Popen(_command("referee"), stdin=PIPE, stdout=PIPE, env=env, start_new_session=True)
    assert referee.stdin and referee.stdout
    try:
        pickle.dump((tasks, budget, workers), referee.stdin)
        referee.stdin.flush()
        left = len(tasks)
        while left:
            ended = [Verdict(*fields) for fields in pickle.load(referee.stdout)]
            left -= len(ended)
            yield ended
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        raise ChildProcessError("The process that runs the entries has ended") from None
    finally:
        referee.stdout.close()
        with suppress(OSError):
            referee.stdin.close()
        referee.wait()


def _command(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", f"klondike.classroom.tournament.{module}"]


class Turn:
    """One entry's process. contestant.py says which files it reads and writes in its ``room``."""

    def __init__(self, name: str, task: bytes, room: Path) -> None:
        self._name, self._room = name, room
        self._state: dict[str, Any] = {"doing": "starting", "charged": False}
        (room / "work").mkdir(parents=True)
        (room / "task").write_bytes(task)
        (room / "reports").touch()
        self._heard = 0  # bytes of reports
        with (room / "output").open("wb") as output:
            self._process = Popen(
                [*_command("contestant"), room],
                stdin=DEVNULL,
                stdout=output,
                stderr=output,
                cwd=room / "work",
                env=os.environ | {"JPY_SESSION_NAME": str(room / "work" / "entry.ipynb")},
                start_new_session=True,
            )
        self._meter = Meter(self._process.pid)

    def verdict(self, budget: Budget) -> Verdict | None:
        """None while the entry may go on."""
        code, was_charged = self._process.poll(), self._state["charged"]
        self._listen()
        if self._state["charged"] and not was_charged:
            self._meter.search()  # on Windows, Python itself may be the child of a launcher
        self._meter.look(was_charged and self._state["charged"])
        problem = self._state.get("problem") or self._excess(budget)
        if not problem and self._state.get("finished"):
            outcomes = (self._room / "outcomes").read_bytes()
            return Verdict(self._name, self._meter.seconds, "", outcomes)
        if not problem and code is not None:
            problem = self._death(code)
        return Verdict(self._name, self._meter.seconds, problem) if problem else None

    def end(self) -> None:
        self._meter.search()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)  # orphans too
        for process in self._meter.family:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        shutil.rmtree(self._room, ignore_errors=True)

    def _listen(self) -> None:
        with (self._room / "reports").open("rb") as reports:
            reports.seek(self._heard)
            for line in reports:
                if line.endswith(b"\n"):
                    self._heard += len(line)
                    self._state |= json.loads(line)

    def _excess(self, budget: Budget) -> str:
        doing = self._state["doing"]
        if (self._room / "output").stat().st_size > MOST_OUTPUT * 1e6:
            return f"It printed over {MOST_OUTPUT} MB while {doing}. Take out the print calls."
        if self._meter.megabytes > budget.megabytes:
            return (
                f"It used over {budget.megabytes:,} MB of memory while {doing}. "
                "Look for a list, dict or cache that keeps growing."
            )
        if self._meter.seconds > budget.seconds:
            advice = self._state.get("advice", "")
            return f"It ran out of time ({budget.seconds:g} s) while {doing}. {advice}".strip()
        return ""

    def _death(self, code: int) -> str:
        if self._state["doing"] == "starting":
            last = (self._room / "output").read_text("utf-8", "replace").strip().splitlines()[-1:]
            return f"Python did not start, which is no fault of the entry's: {last or code}"
        how = f"exit code {code}" if code >= 0 else signal.strsignal(-code)
        return (
            f"Its process ended ({how}) while {self._state['doing']}. "
            "Look for os._exit(), a very deep recursion or a library that crashes."
        )


def _referee(scratch: Path) -> None:
    tasks, budget, workers = pickle.load(sys.stdin.buffer)
    dismissed = threading.Event()

    def await_dismissal() -> None:
        os.read(sys.stdin.fileno(), 1)
        dismissed.set()

    threading.Thread(target=await_dismissal, daemon=True).start()
    waiting, turns = list(tasks.items()), list[Turn]()
    try:
        while not dismissed.wait(GLANCE):
            ended = []
            for turn in turns.copy():
                if verdict := turn.verdict(budget):
                    turn.end()
                    turns.remove(turn)
                    ended.append(tuple(verdict))
            while waiting and len(turns) < workers:
                name, task = waiting.pop(0)
                turns.append(Turn(name, task, scratch / str(len(waiting))))
            pickle.dump(ended, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    finally:
        for turn in turns:
            turn.end()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows, Ctrl+C reaches every process
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with (
        TemporaryDirectory(prefix="klondike-", ignore_cleanup_errors=True) as folder,
        suppress(BrokenPipeError, EOFError),  # the caller has gone
    ):
        _referee(Path(folder))
    os._exit(0)  # with nothing to flush into a closed pipe
