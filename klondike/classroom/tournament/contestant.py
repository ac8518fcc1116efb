"""The process in which one entry is loaded and plays, and what it reports to the referee."""

import gc
import linecache
import os
import random
import reprlib
import shutil
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import decode_source
from types import ModuleType
from typing import Any

import numpy as np

from klondike.classroom.tournament import problems
from klondike.classroom.tournament.entries import Entry
from klondike.classroom.tournament.meter import Meter
from klondike.classroom.tournament.problems import BadEntry, Overruns, explain, place
from klondike.engine.rules import Rules
from klondike.experiments.outcomes import FIELDS
from klondike.experiments.parallel.batches import Batch
from klondike.experiments.parallel.runner import Job
from klondike.experiments.playing import play_games
from klondike.experiments.trial import Contender, Trial
from klondike.strategies.autoplay import MAX_MOVES, Strategy, name_of
from klondike.strategies.builtin import tips
from klondike.strategies.scored.scoring import Scored
from klondike.support.files import decode_text
from klondike.support.watchdog import Call, Watchdog


def main(
    send: Callable[[object], object], name: str, entry: Entry, deals: Batch, rules: Rules, *how: Any
) -> None:
    """``how`` are the last arguments of ``load``. Each report is a dict of what has changed."""
    job, doing, strategy = _job(deals), "loading", None

    def report(**news: object) -> None:
        send(news)

    def report_progress(calls: list[Call]) -> None:
        frame = calls[0].frames[0] if calls and calls[0].seconds > 1 else None
        stuck = frame and place(frame.f_code.co_filename, frame.f_lineno or 1)
        report(done=int(job.finished.sum()), stuck=stuck)

    play_games(
        _job(deals[:1]), Trial({name: Contender(tips(), Rules())}, 0, MAX_MOVES)
    )  # what all need is free
    gc.freeze()
    random.seed(0)
    np.random.seed(0)
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    report(doing=doing, free_megabytes=Meter(os.getpid()).megabytes)
    try:
        with Watchdog(report_progress):
            strategy = load(entry, report, *how)
            advice = "A @klondike.scored function is far faster than one of (view, rng)."
            advice = "Do less work for each move." if isinstance(strategy, Scored) else advice
            report(doing=(doing := "playing"), statement=None, advice=advice)
            players = Trial({name: Contender(strategy, rules)}, 0, MAX_MOVES)
            play_games(job, players, workers=1, on_slow=lambda why: report(advice=why))
        report(outcomes=job.into[0])
    except BaseException as error:
        report(problem=explain(error, doing, strategy))


def _job(deals: Batch) -> Job:
    return Job(deals, np.empty((1, len(FIELDS), len(deals)), np.int32), None, progress=False)


def load(entry: Entry, report: Callable[..., object], overruns: Overruns, whole: bool) -> Strategy:
    """Run the entry in the current folder, and return its ``strategy``."""
    if entry.has_folder:
        shutil.copytree(entry.path.parent, ".", dirs_exist_ok=True)
    sys.path.append(os.getcwd())
    is_script = entry.path.suffix.lower() == ".py"
    module = ModuleType(problems.SCRIPT if is_script else "__main__")
    names, sys.modules[module.__name__] = vars(module), module
    names["__file__"] = file = str(entry.path)
    if is_script:
        try:
            text = decode_source(entry.path.read_bytes())  # as Python does
        except (SyntaxError, UnicodeError):  # as Notepad may have saved it
            text = decode_text(entry.path.read_bytes())
        linecache.cache[file] = len(text), None, text.splitlines(True), file
        names.update(display=print, get_ipython=lambda: _notebook().shell_for(module))
        exec(compile(text, file, "exec"), names)
    else:
        _notebook().run(entry.path, module, report, overruns, whole)
    if "strategy" not in names:
        raise BadEntry(
            "It defines no `strategy`. Give your function that name, or add `strategy = its_name`, "
            'outside any function or `if __name__ == "__main__":`.'
        )
    strategy: Strategy = names["strategy"]
    if not callable(strategy):
        raise BadEntry(f"Its `strategy` must be a function, not {reprlib.repr(strategy)}.")
    name_of(strategy)  # refuses a maker of strategies that was not called
    return strategy


def _notebook() -> ModuleType:
    return import_module("klondike.classroom.tournament.notebook")  # most scripts need no IPython
