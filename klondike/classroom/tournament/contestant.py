"""The process in which one entry is loaded and plays, and what it reports to the referee."""

import os
import random
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from klondike.classroom.tournament.entries import Entry
from klondike.classroom.tournament.loading import load
from klondike.classroom.tournament.meter import Meter
from klondike.classroom.tournament.problems import explain, place
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.outcomes import FIELDS
from klondike.experiments.parallel.batches import Batch
from klondike.experiments.parallel.runner import Job
from klondike.experiments.playing import play_games
from klondike.experiments.trial import Contender, Trial
from klondike.strategies.autoplay import MAX_MOVES
from klondike.strategies.builtin import tips
from klondike.strategies.scored.rollouts import rollouts
from klondike.support.watchdog import Call, Watchdog


class Terms(NamedTuple):
    """What is the same for every entry."""

    deals: Batch
    rules: Rules
    seconds: float
    load_seconds: float
    megabytes: int
    allow_lookahead: bool = False


class Stage(NamedTuple):
    """What the entry has begun to do. Each stage has a time limit of its own."""

    doing: str
    free_megabytes: float  # what Python and the package use


class Progress(NamedTuple):
    deals: int = 0
    stuck_in: str = ""  # the place in the entry, once a call has lasted over a second


class EntryResult(NamedTuple):
    """How an entry ended: with a problem, or with its outcomes by field and deal."""

    problem: str = ""
    remarks: str = ""
    outcomes: Any = None
    seconds: float = float("nan")


def main(send: Callable[[object], object], name: str, entry: Entry, terms: Terms) -> None:
    """Send a Stage or some Progress now and then, and one EntryResult at the end."""
    rollouts(Game(0, terms.rules).view, tips(), 1, random.Random(0))  # loading kernels is free
    random.seed(0)  # so that a tournament can be repeated
    np.random.seed(0)
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    job = Job(terms.deals, np.empty((1, len(FIELDS), len(terms.deals)), np.int32), None, False)
    free, remarks, strategy = Meter(os.getpid()).megabytes, list[str](), None

    def begin(doing: str) -> None:
        send(Stage(doing, free))

    def report_progress(calls: list[Call]) -> None:
        frames = [call.frames[0] for call in calls if call.seconds > 1]
        stuck = place(frames[0].f_code.co_filename, frames[0].f_lineno or 1) if frames else ""
        send(Progress(int(job.finished.sum()), stuck))

    def refuse_lookahead(event: str, arguments: tuple[object, ...]) -> None:
        if event == "klondike.lookahead":
            send(EntryResult(f"It calls the kit's own `{arguments[0]}`, which is not allowed."))
            os._exit(0)  # an error could be caught

    try:
        with Watchdog(report_progress):
            begin("loading")
            strategy = load(entry, begin, remarks)
            if not terms.allow_lookahead:
                sys.addaudithook(refuse_lookahead)
            begin("playing")
            trial = Trial({name: Contender(strategy, terms.rules)}, 0, MAX_MOVES)
            play_games(job, trial, workers=1, on_slow=remarks.append)
        send(EntryResult("", " ".join(remarks), job.into[0]))
    except BaseException as error:
        send(EntryResult(explain(error, strategy), " ".join(remarks)))
