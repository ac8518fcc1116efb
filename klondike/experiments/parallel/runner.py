"""Sharing deals out in short chunks: to this thread, to all cores, or to any executor."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from typing import Any

import loky
import numpy as np
from numpy.typing import NDArray

from klondike.experiments.interrupts import long_call, stop_cell
from klondike.experiments.parallel.batches import Batch
from klondike.experiments.parallel.pickling import Unsendable
from klondike.experiments.parallel.resources import cores, workers_that_fit
from klondike.experiments.parallel.workers import Outcomes, Task, Work, process_pool, thread_pool
from klondike.experiments.progress import progress_bar
from klondike.languages.catalogue import say
from klondike.support.notices import notice
from klondike.support.watchdog import Link

Chunk = NDArray[np.intp]  # places among a job's deals

CHUNK_SECONDS = 0.2
WORTH_THREADS, WORTH_PROCESSES = 0.05, 2.0  # seconds of work left
WORKER_BYTES = 300 * 10**6  # a process with Numba and the kernels loaded
MAX_IN_FLIGHT = 1024
MAX_DEATHS = 3  # of workers, before a run ends with what it has
STOP_SECONDS = 1.0  # that stopped threads get, to say where they are stuck


class Job:
    """Fills ``into`` with the outcomes of ``deals``. After an error, it can be run on."""

    def __init__(self, deals: Batch, into: Outcomes, executor: Any, progress: bool) -> None:
        if hasattr(executor, "get_executor"):  # a Dask client, and Dask need not be installed
            executor = executor.get_executor(pure=False)
        if not isinstance(executor, Executor | None):
            raise TypeError(
                f"executor must be a concurrent.futures.Executor or a Dask client, not {executor!r}"
            )
        self.deals, self.into, self.executor, self.progress = deals, into, executor, progress
        self.finished = np.zeros(len(deals), bool)

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """An interrupt or a lost worker ends the block, and leaves what is ``finished``."""
        try:
            with long_call():
                yield
        except (KeyboardInterrupt, Exception) as error:
            kind = type(error).__name__
            killed = isinstance(error, BrokenExecutor) or kind == "KilledWorker"  # Dask's own
            if not (self.finished.any() and (killed or isinstance(error, KeyboardInterrupt))):
                raise
            cause = say("results.killed" if killed else "results.interrupted", error=kind)
            notice(say("results.kept", cause=cause, n=self.finished.sum(), total=len(self.deals)))
            stop_cell()

    def run(self, work: Work, *, releases_gil: bool, workers: int | None = None) -> None:
        """Do the deals that are not finished: on the executor, or on ``workers`` or all cores."""
        self._begin()
        task = Task(work, Link())
        with progress_bar(len(self._todo), "deals", self.progress) as self._report:
            if self.executor is None:
                self._run_locally(task, releases_gil, workers)
            else:
                self._run_on(self.executor, task, in_flight=8, most=MAX_IN_FLIGHT)

    def _run_locally(self, task: Task, releases_gil: bool, workers: int | None) -> None:
        self._run_here(task, WORTH_THREADS if releases_gil else WORTH_PROCESSES)
        workers = workers or (cores() if releases_gil else workers_that_fit(WORKER_BYTES))
        workers, deaths = min(workers, len(self._todo)), 0
        while workers > 1 and self._todo.size:
            try:
                with (thread_pool if releases_gil else process_pool)(workers, task) as pool:
                    self._run_on(pool, task, 2 * workers, 2 * workers)
            except Unsendable as error:
                notice(say("results.one_core", cause=error))
                workers = 1
            except BrokenExecutor:
                if (deaths := deaths + 1) == MAX_DEATHS:
                    raise
                task.link.tell("killed", say("results.played_again"))
            task.link.stop.clear()
            self._begin()
        self._run_here(task)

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

    def _keep(self, chunk: Chunk, outcomes: Outcomes, seconds: float) -> None:
        self.into[..., chunk] = outcomes
        self.finished[chunk] = True
        self._done += len(chunk)
        self._seconds += seconds
        self._report(len(chunk))

    def _run_here(self, task: Task, enough: float = np.inf) -> None:
        """Work in this thread, to the end or until over ``enough`` seconds are seen to be left."""
        while self._todo.size:
            long_job = self._seconds * len(self._todo) > enough * self._done
            if long_job and self._seconds > enough / 8:
                return
            chunk = self._take(workers=1)
            self._keep(chunk, *task(self.deals[chunk]))

    def _run_on(self, executor: Executor, task: Task, in_flight: int, most: int) -> None:
        """Keep an executor busy. Its size is unknown, so ``in_flight`` grows up to ``most``."""
        pending: dict[Future[tuple[Outcomes, float]], Chunk] = {}
        try:
            while self._todo.size or pending:
                while self._todo.size and len(pending) < in_flight:
                    chunk = self._take(workers=in_flight)
                    pending[executor.submit(task, self.deals[chunk])] = chunk
                ready, _ = wait(pending, 0.1, FIRST_COMPLETED)  # the limit lets Windows interrupt
                for future in sorted(ready, key=lambda f: (bool(f.exception()), pending[f][0])):
                    self._keep(pending.pop(future), *future.result())
                    in_flight = min(in_flight + 1, most)
                self._report(0)
        finally:
            task.link.stop.set()
            if not isinstance(executor, loky.ProcessPoolExecutor):  # cancelling keeps it from dying
                wait([future for future in pending if not future.cancel()], STOP_SECONDS)
