"""Running each entry of a tournament in a process of its own, and holding it to its limits."""

import signal
import time
from collections.abc import Generator
from pathlib import Path

from klondike.classroom.tournament import contestant
from klondike.classroom.tournament.contestant import EntryResult, Progress, Stage, Terms
from klondike.classroom.tournament.entries import Entry
from klondike.classroom.tournament.meter import Meter
from klondike.experiments.parallel.resources import workers_that_fit
from klondike.support.processes import Child, python_path

INTERVAL = 0.1  # seconds between two checks of an entry
PYTHON_ITSELF = 300  # megabytes
_SLOW_TO_LOAD = (
    'Put experiments under `if __name__ == "__main__":` in a script. In a notebook, give the tag '
    "`entry` to the cells that are needed."
)
_SLOW_TO_PLAY = (
    "Do less work for each move. For players that think, the teacher can give the time as seconds "
    "a game."
)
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


def run(
    entries: dict[str, Entry], terms: Terms, folder: Path
) -> Generator[tuple[str, EntryResult], None, None]:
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
                if result := referee.check():
                    running.remove(referee)
                    referee.child.close()
                    yield referee.name, result
    finally:
        for referee in running:
            referee.child.close()


class Referee:
    """Follows one entry's process."""

    def __init__(self, name: str, entry: Entry, terms: Terms, env: dict[str, str]) -> None:
        self.name, self._terms = name, terms
        self.child = Child(contestant.main, name, entry, terms, env=env)
        self._meter, self._progress = Meter(self.child.process.pid), Progress()
        self._stage: Stage | None = None  # until Python and the package have started

    def check(self) -> EntryResult | None:
        """None while the entry goes on."""
        exit_code = self.child.process.poll()
        self._meter.sample()
        for message in self.child.receive():
            match message:
                case EntryResult():
                    return message._replace(seconds=self._meter.seconds)
                case Stage():
                    self._stage, self._meter = message, Meter(self.child.process.pid)
                case Progress():
                    self._progress = message
        problem = self._overrun(exit_code)
        return EntryResult(problem, seconds=self._meter.seconds) if problem else None

    def _overrun(self, exit_code: int | None) -> str:
        """What the entry did that it must be stopped for, with advice."""
        if self._stage is None:
            output = "" if exit_code is None else repr(self.child.output()[-200:])
            return output and f"Its process did not start, through no fault of its own: {output}"
        terms, doing, (done, stuck_in) = self._terms, self._stage.doing, self._progress
        seconds, advice = terms.load_seconds, _SLOW_TO_LOAD
        if doing == "playing":
            doing += f", with {done:,} of {len(terms.deals):,} deals done"
            seconds, advice = terms.seconds, _SLOW_TO_PLAY
        if exit_code is not None:
            how = f"exit code {exit_code}" if exit_code >= 0 else signal.strsignal(-exit_code)
            advice = "Look for os._exit(), a very deep recursion or a library that crashes."
            return f"It ended ({how}) while {doing}. {advice}"
        if self._meter.megabytes > self._stage.free_megabytes + terms.megabytes:
            advice = "Look for a list, dict or cache that keeps growing."
            return f"It used over {terms.megabytes:,} MB of memory while {doing}. {advice}"
        if self._meter.seconds > seconds:
            where = f" It had been in {stuck_in} for over a second." if stuck_in else ""
            return f"It ran out of time ({seconds:g} s) while {doing}.{where} {advice}"
        return ""
