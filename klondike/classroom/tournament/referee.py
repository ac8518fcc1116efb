"""Running each entry of a tournament in a process of its own, and holding it to its limits."""

import signal
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any, NamedTuple

from klondike.classroom.tournament import contestant
from klondike.classroom.tournament.entries import Entry
from klondike.classroom.tournament.meter import Meter
from klondike.classroom.tournament.problems import Overruns, Stopped
from klondike.engine.rules import Rules
from klondike.experiments.parallel.batches import Batch
from klondike.experiments.parallel.resources import workers_that_fit
from klondike.support.processes import Child, python_path

INTERVAL = 0.1  # seconds between two checks of an entry
PYTHON_ITSELF = 300  # megabytes
_ENVIRONMENT = {
    "JPY_SESSION_NAME": "entry.ipynb",  # a board keeps its hands in the temporary folder
    "KLONDIKE_QUIET": "1",
    "LOKY_MAX_CPU_COUNT": "1",  # for an entry that calls compare
    "MPLBACKEND": "Agg",  # no window waits to be closed
    "OMP_NUM_THREADS": "1",  # idle threads would spin, at the entry's expense
    "OPENBLAS_NUM_THREADS": "1",
    "PIP_DRY_RUN": "1",  # %pip leaves the teacher's packages alone
    "PIP_NO_INDEX": "1",
    "PYTHONHASHSEED": "0",  # a set of moves has the same order in every run
}


class Terms(NamedTuple):
    """What is the same for every entry."""

    deals: Batch
    rules: Rules
    seconds: float
    load_seconds: float
    megabytes: int


class Ending(NamedTuple):
    """How an entry ended: with a problem, or with its outcomes by field and deal."""

    name: str
    problem: str
    seconds: float = float("nan")
    remarks: str = ""
    outcomes: Any = None


def run(entries: dict[str, Entry], terms: Terms, folder: Path) -> Generator[Ending, None, None]:
    """Play as many entries at a time as the machine has room for, and give each as it ends."""
    # The entries' folder stays off the path, or a random.py there would be imported by all.
    env = _ENVIRONMENT | {"PYTHONPATH": python_path(without=folder)}
    workers = workers_that_fit((terms.megabytes + PYTHON_ITSELF) * 10**6)
    waiting, running = list(entries), list[Referee]()
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                name = waiting.pop(0)
                running.append(Referee(name, entries[name], terms, env))
            time.sleep(INTERVAL)
            for referee in running.copy():
                if ending := referee.check():
                    running.remove(referee)
                    referee.child.close()
                    yield ending
    finally:
        for referee in running:
            referee.child.close()


class Referee:
    """Follows one entry. A notebook may take several attempts, each in a new process."""

    def __init__(self, name: str, entry: Entry, terms: Terms, env: dict[str, str]) -> None:
        self._name, self._entry, self._terms, self._env = name, entry, terms, env
        self._overruns, self._whole = Overruns(), False
        self._start()

    def _start(self) -> None:
        task = self._name, self._entry, self._terms.deals, self._terms.rules
        self.child = Child(contestant.main, *task, self._overruns, self._whole, env=self._env)
        self._meter = Meter(self.child.process.pid)
        self._state: dict[str, Any] = {"doing": "starting", "done": 0}

    def check(self) -> Ending | None:
        """None while the entry goes on."""
        state, exit_code, doing = self._state, self.child.process.poll(), self._state["doing"]
        for news in self.child.receive():
            state |= news
        if state["doing"] != doing:  # each cell, and the games, have their own time
            self._meter, doing = Meter(self.child.process.pid), state["doing"]
        self._meter.sample()
        remarks = " ".join(state.get("remarks", []))
        if "outcomes" in state:
            return Ending(self._name, "", self._meter.seconds, remarks, state["outcomes"])
        if "problem" in state:
            if self._whole or not state.get("left_out"):
                return Ending(self._name, state["problem"], self._meter.seconds, remarks)
            self._whole = True
        elif not (overrun := self._overrun(exit_code)):
            return None
        elif state.get("statement") and state["statement"] not in self._overruns:
            self._overruns[state["statement"]] = Stopped(f"it {overrun[0]}")
        else:
            if doing == "playing":
                doing += f", with {state['done']:,} of {len(self._terms.deals):,} deals done"
            problem = f"It {overrun[0]} while {doing}. {overrun[1]}"
            return Ending(self._name, problem, self._meter.seconds, remarks)
        self.child.close()
        self._start()
        return None

    def _overrun(self, exit_code: int | None) -> tuple[str, str] | None:
        """What the entry did that it must be stopped for, and advice."""
        state, terms = self._state, self._terms
        seconds = terms.seconds if state["doing"] == "playing" else terms.load_seconds
        if exit_code is not None:
            how = f"exit code {exit_code}" if exit_code >= 0 else signal.strsignal(-exit_code)
            advice = "Look for os._exit(), a very deep recursion or a library that crashes."
            if state["doing"] == "starting":
                advice = f"That is no fault of the entry's: {self.child.output()[-200:]!r}"
            return f"ended ({how})", advice
        if state["doing"] == "starting":
            return None
        if self._meter.megabytes > state["free_megabytes"] + terms.megabytes:
            advice = "Look for a list, dict or cache that keeps growing."
            return f"used over {terms.megabytes:,} MB of memory", advice
        if self._meter.seconds > seconds:
            advice = state.get("advice", 'Put experiments under `if __name__ == "__main__":`.')
            if state.get("stuck"):
                advice = f"It was stuck in {state['stuck']}. Does a loop never end?"
            return f"ran out of time ({seconds:g} s)", advice
        return None
