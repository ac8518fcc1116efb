"""Sharing deals out in short chunks: to this thread, to all cores, or to any executor."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

import numpy as np

from klondike.experiments.parallel.batches import Batch
from klondike.experiments.parallel.pickling import CannotTravel
from klondike.experiments.parallel.workers import (
    Outcomes,
    Processes,
    Task,
    Work,
    as_executor,
    cores,
    is_death,
)
from klondike.support.notices import notice, skip_queued_cells
from klondike.support.progress import progress_bar
from klondike.support.watchdog import Link

CHUNK_SECONDS = 0.2
WORTH_THREADS, WORTH_PROCESSES = 0.05, 2.0  # seconds of work left
MOST_IN_FLIGHT = 1024
MOST_DEATHS = 3  # of workers, while one deal waits to be finished
LAST_WORDS = 1.0  # seconds that stopped workers get, to say where they are stuck


class Job:
    """Fills ``into`` with the outcomes of ``deals``. After an error, it can be run on."""

    def __init__(
        self, deals: Batch, into: Outcomes, executor: Executor | None, progress: bool
    ) -> None:
        self.deals, self.into, self.progress = deals, into, progress
        self.executor = None if executor is None else as_executor(executor)
        self.finished = np.zeros(len(deals), bool)
        self._report: Callable[[int], object] = lambda count: None
        self._begin()

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """An interrupt or a lost worker ends the block, and leaves what is ``finished``."""
        try:
            yield
        except (KeyboardInterrupt, Exception) as error:
            interrupted = isinstance(error, KeyboardInterrupt)
            if not (interrupted or is_death(error)):
                raise
            cause = "Interrupted"
            if not interrupted:
                cause = (
                    "A worker process was killed, perhaps by a crash or for lack of memory "
                    f"({type(error).__name__})"
                )
            if not self.finished.any():
                error.add_note(f"{cause} before any deal was finished.")
                raise
            kept = f"{self.finished.sum():,} of {len(self.deals):,} deals"
            notice(f"{cause}: the result is partial, with {kept}.")
            skip_queued_cells()

    def run(self, work: Work, *, releases_gil: bool, workers: int | None = None) -> None:
        """Do the deals that are not finished: on the executor, or on ``workers`` or all cores."""
        self._begin()
        task = Task(work, Link())
        with progress_bar(self._left, "deals", self.progress) as self._report:
            if self.executor is None:
                self._run_locally(task, releases_gil, workers)
            else:
                self._run_on(self.executor, task, in_flight=8, most=MOST_IN_FLIGHT)

    def _run_locally(self, task: Task, releases_gil: bool, workers: int | None) -> None:
        self._run_here(task, WORTH_THREADS if releases_gil else WORTH_PROCESSES)
        workers = min(workers or cores(), self._left)
        if workers < 2:
            self._run_here(task)
        elif releases_gil:
            threads = ThreadPoolExecutor(workers)
            try:
                self._run_on(threads, task, 2 * workers, 2 * workers)
            finally:
                threads.shutdown(wait=False)
        else:
            try:
                self._run_in_processes(task.parcel, workers)
            except CannotTravel as error:
                notice(f"{error}; one core is used.")
                self._begin()
                self._run_here(task)

    def _begin(self) -> None:
        """Every unfinished deal is to be handed out, and nothing is known of their speed."""
        edges = np.flatnonzero(np.diff(self.finished, prepend=True, append=True))
        self._stretches = [range(*ends) for ends in edges.reshape(-1, 2).tolist()]
        self._left = sum(map(len, self._stretches))
        self._done, self._seconds = 0, 0.0

    def _take(self, workers: int) -> slice:
        """The next chunk: short, no bolder than the timings allow, and smaller near the end."""
        in_time = CHUNK_SECONDS * self._done / max(self._seconds, 1e-9)
        share = max(self._left / workers, in_time / 4)  # or handing out costs more than the work
        stretch = self._stretches[0]
        size = max(1, int(min(in_time, 2 * self._done, share, len(stretch))))
        self._stretches[:1] = [stretch[size:]] if size < len(stretch) else []
        self._left -= size
        return slice(stretch.start, stretch.start + size)

    def _keep(self, chunk: slice, outcomes: Outcomes, seconds: float) -> None:
        self.into[..., chunk] = outcomes
        self.finished[chunk] = True
        self._done += outcomes.shape[-1]
        self._seconds += seconds
        self._report(outcomes.shape[-1])

    def _run_here(self, task: Task, enough: float | None = None) -> None:
        """Work in this thread, to the end or until over ``enough`` seconds are seen to be left."""
        while self._left:
            if (
                enough
                and self._seconds > enough / 8
                and self._seconds * self._left > enough * self._done
            ):
                return
            chunk = self._take(workers=1)
            self._keep(chunk, *task(self.deals[chunk]))

    def _run_in_processes(self, parcel: bytes, workers: int) -> None:
        """One killed worker breaks a pool, so a new pool plays whatever the old one had."""
        deaths: Counter[int] = Counter()
        while self._left:
            task = Task(parcel, Link())
            processes = Processes(workers, task.link)
            try:
                self._run_on(processes.pool, task, 2 * workers, 2 * workers, processes.relay)
            except Exception as error:
                deaths[waiting := int(self.finished.argmin())] += 1
                if not is_death(error) or deaths[waiting] == MOST_DEATHS:
                    raise
                if deaths.total() == 1:
                    notice("A worker process was killed; its deals are played again.")
                self._begin()
            finally:
                processes.close(kill=not self.finished.all())

    def _run_on(
        self,
        executor: Executor,
        task: Task,
        in_flight: int,
        most: int,
        relay: Callable[[], None] | None = None,
    ) -> None:
        """Keep an executor busy. Its size is unknown, so ``in_flight`` grows up to ``most``."""
        pending: dict[Future[tuple[Outcomes, float]], slice] = {}
        try:
            while self._left or pending:
                while self._left and len(pending) < in_flight:
                    chunk = self._take(workers=in_flight)
                    pending[executor.submit(task, self.deals[chunk])] = chunk
                ready, _ = wait(pending, 0.1, FIRST_COMPLETED)  # the limit lets Windows interrupt
                for future in sorted(ready, key=lambda f: (bool(f.exception()), pending[f].start)):
                    self._keep(pending.pop(future), *future.result())
                    in_flight = min(in_flight + 1, most)
                self._report(0)
                if relay:
                    relay()
        finally:
            task.link.stop.set()
            if relay:  # loky fails to kill its workers if a future was cancelled
                relay()
                wait(pending, LAST_WORDS)
                relay()
            else:
                wait([future for future in pending if not future.cancel()], LAST_WORDS)
