"""The process in which one entry of a tournament is loaded and plays.

Its argument is a folder, where it reads ``task`` and writes ``outcomes``. It keeps the referee
informed through ``reports``, where each line is a JSON object of what has changed.
"""

import gc
import json
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
import psutil
from numba.core import event

from klondike.classroom.tournament import entries
from klondike.engine.rules import Rules
from klondike.experiments.outcomes import FIELDS
from klondike.experiments.parallel.batches import Batch
from klondike.experiments.parallel.runner import Job
from klondike.experiments.playing import play_games
from klondike.experiments.trial import Player, Trial
from klondike.strategies.autoplay import MAX_MOVES, Strategy
from klondike.strategies.builtin import tips
from klondike.strategies.scored.lookup import ScoreTable
from klondike.strategies.scored.scoring import Scored
from klondike.support.watchdog import Link

PULSE = 0.1  # seconds between reports
STUCK = 10  # pulses within one call


class FreeCompiling(event.Listener):
    """Stops the clock from when a kernel of this package needs compiling until it is cached."""

    EVENTS = "numba:compiler_lock", "numba:compile"  # the second lie within the first

    def __init__(self, report: Callable[..., None]) -> None:
        self._report, self._depth, self._stopped = report, 0, False

    def on_start(self, step: event.Event) -> None:
        self._depth += 1
        if step.data and str(step.data["dispatcher"].py_func.__module__).startswith("klondike."):
            self._stopped = True
            self._report(charged=False)

    def on_end(self, step: event.Event) -> None:
        self._depth -= 1
        if self._stopped and not self._depth:
            self._stopped = False
            self._report(charged=True)


class Contestant:
    def __init__(self, room: Path) -> None:
        self._room = room
        self._reports = (room / "reports").open("ab", buffering=0)
        self._doing = "loading"
        self._advice = 'Take out experiments, or put them under `if __name__ == "__main__":`.'
        self._job: Job | None = None

    def run(self) -> None:
        name, path, deals, rules = pickle.loads((self._room / "task").read_bytes())
        # All that is the same for every entry is done before the clock starts.
        Trial({name: Player(ScoreTable(tips(), name, rules), rules)}, 0, MAX_MOVES)(
            deals[:1], Link()
        )
        if entries.is_notebook(path):
            import_module("klondike.classroom.tournament.entry_notebook")
            self._advice = "Write out the numbers that tuning found, in place of the tuning."
        gc.freeze()
        random.seed(0)
        np.random.seed(0)
        listener = FreeCompiling(self._report)
        for kind in listener.EVENTS:
            event.register(kind, listener)  # type: ignore[no-untyped-call]
        threading.Thread(target=self._keep_reporting, daemon=True).start()
        self._report(charged=True, doing=self._doing, advice=self._advice)
        try:
            outcomes = self._play(name, entries.load(path), deals, rules)
        except BaseException as error:
            self._report(problem=entries.problem(error, self._doing))
        else:
            (self._room / "outcomes").write_bytes(outcomes)
            self._report(finished=True)

    def _play(self, name: str, strategy: Strategy, deals: Batch, rules: Rules) -> bytes:
        job = Job(deals, np.empty((1, len(FIELDS), len(deals)), np.int32), None, progress=False)

        def on_slow(why: str) -> None:
            self._advice = why

        self._doing, self._advice = "playing", "Do less work for each move."
        self._report(doing=self._doing, advice=self._advice)
        if not isinstance(strategy, Scored):
            self._advice = "A @klondike.scored function is far faster than one of (view, rng)."
        self._job = job
        play_games(job, {name: Player(strategy, rules)}, workers=1, on_slow=on_slow)
        return job.into.tobytes()

    def _keep_reporting(self) -> None:
        """Say how far the entry is, since it gets no last words. Do not outlive the referee."""
        referee, main = psutil.Process(os.getppid()), threading.main_thread().ident or 0
        last, pulses = None, 0
        while referee.is_running():
            time.sleep(PULSE)
            frame = sys._current_frames()[main]  # noqa: SLF001 (documented)
            calls = entries.own_calls(reversed(list(traceback.walk_stack(frame))))
            call: FrameType | None = calls[0][0] if calls else None
            last, pulses = call, pulses + 1 if call and call is last else 0
            doing, advice = self._doing, self._advice
            if self._job:
                doing += (
                    f", with {self._job.finished.sum():,} of {len(self._job.deals):,} deals done"
                )
            if pulses >= STUCK:
                advice = f"It was stuck in {entries.place(*calls[-1])}. Does a loop never end?"
                advice += f" {self._advice}" * (self._doing == "loading")
            self._report(doing=doing, advice=advice)
        os._exit(1)

    def _report(self, **news: Any) -> None:
        self._reports.write(json.dumps(news).encode() + b"\n")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Contestant(Path(sys.argv.pop())).run()
    threading.Event().wait()  # to be killed, while any children can still be traced to it
