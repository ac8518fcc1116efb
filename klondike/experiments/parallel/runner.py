"""Sharing deals out in short chunks: to this thread, to all cores, or to any executor."""

from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import closing
from typing import Any

import loky
import numpy as np
from numpy.typing import NDArray

from klondike.experiments.parallel.batches import Batch
from klondike.experiments.parallel.pickling import Unsendable
from klondike.experiments.parallel.resources import cores, workers_that_fit
from klondike.experiments.parallel.workers import (
    Failure,
    Outcomes,
    TimedWork,
    Work,
    process_pool,
    thread_pool,
)
from klondike.experiments.progress import progress_bar
from klondike.languages.catalogue import say
from klondike.support.notices import notice
from klondike.support.watchdog import Link

Chunk = NDArray[np.intp]  # places among a job's deals
Done = Generator[tuple[Chunk, Outcomes | Failure, float], None, None]  # each with its seconds

CHUNK_SECONDS = 0.2
WORTH_THREADS, WORTH_PROCESSES = 0.05, 2.0  # seconds of work left
WORKER_BYTES = 300 * 10**6  # a process with Numba and the kernels loaded
MAX_IN_FLIGHT = 1024
MAX_DEATHS = 3  # of workers, before a run gives up


class Job:
    """Fills ``into`` with the outcomes of ``deals``. After an error, it can be run on."""

    _done: int  # deals that have been timed
    _seconds: float

    def __init__(self, deals: Batch, into: Outcomes, executor: Any, progress: bool) -> None:
        if hasattr(executor, "get_executor"):  # a Dask client, and Dask need not be installed
            executor = executor.get_executor(pure=False)
        if not isinstance(executor, Executor | None):
            raise TypeError(
                f"executor must be a concurrent.futures.Executor or a Dask client, not {executor!r}"
            )
        self.deals, self.into, self.executor, self.progress = deals, into, executor, progress
        self.finished = np.zeros(len(deals), bool)

    def run(self, work: Work, *, releases_gil: bool, workers: int | None = None) -> Failure | None:
        """Do the deals that are not finished: on the executor, or on ``workers`` or all cores."""
        self._begin()
        timed = TimedWork(work, Link())
        if self.executor is None:
            done = self._run_locally(timed, releases_gil, workers)
        else:
            done = self._run_on(self.executor, timed, in_flight=8, most=MAX_IN_FLIGHT)
        with progress_bar(len(self._todo), "deals", self.progress) as self._report, closing(done):
            for chunk, outcomes, seconds in done:
                if isinstance(outcomes, Failure):
                    return outcomes
                self.into[..., chunk] = outcomes
                self.finished[chunk] = True
                self._done += len(chunk)
                self._seconds += seconds
                self._report(len(chunk))
        return None

    def _run_locally(self, work: TimedWork, releases_gil: bool, workers: int | None) -> Done:
        yield from self._run_here(work, WORTH_THREADS if releases_gil else WORTH_PROCESSES)
        workers = workers or (cores() if releases_gil else workers_that_fit(WORKER_BYTES))
        workers, deaths = min(workers, len(self._todo)), 0
        while workers > 1 and self._todo.size:
            try:
                with thread_pool(workers) if releases_gil else process_pool(workers, work) as pool:
                    yield from self._run_on(pool, work, 2 * workers, 2 * workers)
            except Unsendable as error:
                notice(say("progress.one_core", cause=error))
                workers = 1
            except BrokenExecutor:
                if (deaths := deaths + 1) == MAX_DEATHS:
                    raise
                work.link.tell("killed", say("progress.played_again"))
            work.link.stop.clear()
            self._begin()
        yield from self._run_here(work)

    def _begin(self) -> None:
        """Every unfinished deal is to be handed out, and nothing is known of their speed."""
        self._todo = np.flatnonzero(~self.finished)
        self._done, self._seconds = 0, 0.0

    def _take(self, workers: int) -> Chunk:
        """The next chunk: short, no bolder than the timings allow, and smaller near the end."""
        in_time = CHUNK_SECONDS * self._done / max(self._seconds, 1e-9)
        share = max(len(self._todo) / workers, in_time / 4)  # a tiny chunk is not worth sending
        size = max(1, int(min(in_time, 2 * self._done, share)))
        chunk, self._todo = self._todo[:size], self._todo[size:]
        return chunk

    def _run_here(self, work: TimedWork, enough: float = np.inf) -> Done:
        """Work in this thread, to the end or until over ``enough`` seconds are seen to be left."""
        while self._todo.size:
            long_job = self._seconds * len(self._todo) > enough * self._done
            if long_job and self._seconds > enough / 8:
                return
            chunk = self._take(workers=1)
            yield chunk, *work(self.deals[chunk])

    def _run_on(self, executor: Executor, work: TimedWork, in_flight: int, most: int) -> Done:
        """Keep an executor busy. Its size is unknown, so ``in_flight`` grows up to ``most``."""
        pending: dict[Future[tuple[Outcomes | Failure, float]], Chunk] = {}
        try:
            while self._todo.size or pending:
                while self._todo.size and len(pending) < in_flight:
                    chunk = self._take(workers=in_flight)
                    pending[executor.submit(work, self.deals[chunk])] = chunk
                ready, _ = wait(pending, 0.1, FIRST_COMPLETED)  # the limit lets Windows interrupt
                for future in sorted(ready, key=lambda f: (bool(f.exception()), pending[f][0])):
                    yield pending.pop(future), *future.result()
                    in_flight = min(in_flight + 1, most)
                self._report(0)
        finally:
            work.link.stop.set()
            if not isinstance(executor, loky.ProcessPoolExecutor):  # cancelling keeps it from dying
                for future in pending:
                    future.cancel()
