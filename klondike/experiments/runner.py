"""Sharing deals out in short chunks: to this thread, to all cores, or to any executor."""

import contextlib
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from klondike.experiments.batches import Batch
from klondike.experiments.progress import progress_bar

Outcomes = NDArray[Any]  # the last axis runs over the deals
Work = Callable[[Batch, threading.Event | None], Outcomes]  # may give up once the event is set

CHUNK_SECONDS = 0.2
WORTH_THREADS, WORTH_PROCESSES = 0.05, 2.0  # seconds of work left
MOST_IN_FLIGHT = 1024


def run(
    work: Work,
    deals: Batch,
    into: Outcomes,
    *,
    releases_gil: bool,
    executor: Executor | None,
    progress: bool,
) -> NDArray[np.bool_]:
    """Fill ``into``, and say which deals were finished: all, unless the run was interrupted."""
    with progress_bar(len(deals), "deals", progress) as advance:
        job = _Job(_Portable(work), deals, into, advance)
        try:
            if executor is None:
                job.run_locally(releases_gil)
            else:
                job.run_on(_as_executor(executor), in_flight=8, most=MOST_IN_FLIGHT)
        except KeyboardInterrupt:
            if not job.finished.any():
                raise
            kept = f"{job.finished.sum():,} of {len(deals):,} deals"
            print(f"Interrupted: the result is partial, with {kept}.", file=sys.stderr)
    return job.finished


def cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())


@dataclass
class _Portable:
    """Timed work that reaches any process, even if it holds functions from a notebook cell."""

    work: Work

    def __call__(self, deals: Batch, stop: threading.Event | None) -> tuple[Outcomes, float]:
        start = time.perf_counter()
        return self.work(deals, stop), time.perf_counter() - start

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (cloudpickle.dumps(self.work),)


def _unpack(pickled: bytes) -> _Portable:
    return _Portable(pickle.loads(pickled))


class _Job:
    def __init__(
        self, work: _Portable, deals: Batch, into: Outcomes, report: Callable[[int], object]
    ) -> None:
        self.work, self.deals, self.into, self.report = work, deals, into, report
        self.finished = np.zeros(len(deals), bool)
        self.handed_out = self.done = 0
        self.seconds = 0.0

    @property
    def left(self) -> int:
        return len(self.deals) - self.handed_out

    def take(self, workers: int) -> slice:
        """The next chunk: short, no bolder than the timings allow, and smaller near the end."""
        in_time = CHUNK_SECONDS * self.done / max(self.seconds, 1e-9)
        share = max(self.left / workers, in_time / 4)  # or handing out costs more than the work
        size = max(1, int(min(in_time, 2 * self.done, share, self.left)))
        self.handed_out += size
        return slice(self.handed_out - size, self.handed_out)

    def keep(self, chunk: slice, outcomes: Outcomes, seconds: float) -> None:
        self.into[..., chunk] = outcomes
        self.finished[chunk] = True
        self.done += outcomes.shape[-1]
        self.seconds += seconds
        self.report(outcomes.shape[-1])

    def run_here(self, enough: float | None = None) -> None:
        """Work in this thread, to the end or until over ``enough`` seconds are seen to be left."""
        while self.left:
            if (
                enough
                and self.seconds > enough / 8
                and self.seconds * self.left > enough * self.done
            ):
                return
            chunk = self.take(workers=1)
            self.keep(chunk, *self.work(self.deals[chunk], None))

    def run_locally(self, releases_gil: bool) -> None:
        self.run_here(WORTH_THREADS if releases_gil else WORTH_PROCESSES)
        workers = min(cores(), self.left)
        if workers < 2 or not (releases_gil or self._can_travel()):
            self.run_here()
        elif releases_gil:
            stop = threading.Event()
            with ThreadPoolExecutor(workers) as threads:
                try:
                    self.run_on(threads, 2 * workers, 2 * workers, stop)
                finally:
                    stop.set()
        else:
            from joblib.externals import loky

            # Jupyter interrupts the whole process group, and only this process should answer.
            deaf = (signal.SIGINT, signal.SIG_IGN)
            pool = loky.ProcessPoolExecutor(workers, initializer=signal.signal, initargs=deaf)
            try:
                self.run_on(pool, 2 * workers, 2 * workers, cancel=False)
            finally:
                pool.shutdown(kill_workers=bool(not self.finished.all()))

    def run_on(
        self,
        executor: Executor,
        in_flight: int,
        most: int,
        stop: threading.Event | None = None,
        cancel: bool = True,
    ) -> None:
        """Keep an executor busy. Its size is unknown, so ``in_flight`` grows up to ``most``."""
        pending: dict[Future[tuple[Outcomes, float]], slice] = {}
        try:
            while self.left or pending:
                while self.left and len(pending) < in_flight:
                    chunk = self.take(workers=in_flight)
                    pending[executor.submit(self.work, self.deals[chunk], stop)] = chunk
                ready, _ = wait(pending, 0.1, FIRST_COMPLETED)  # the limit lets Windows interrupt
                for future in sorted(ready, key=lambda future: pending[future].start):
                    self.keep(pending.pop(future), *future.result())
                    in_flight = min(in_flight + 1, most)
                self.report(0)  # keeps the bar's clock going
        finally:
            for future in pending if cancel else ():
                future.cancel()

    def _can_travel(self) -> bool:
        with contextlib.suppress(Exception):
            return bool(pickle.dumps(self.work))
        print("A strategy cannot be sent to other processes; one core is used.", file=sys.stderr)
        return False


def _as_executor(executor: Any) -> Executor:
    if hasattr(executor, "get_executor"):  # a Dask client
        executor = executor.get_executor(pure=False)
    if not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor or a Dask client, not {executor!r}"
        )
    return executor
