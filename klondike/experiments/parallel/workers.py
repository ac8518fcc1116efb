"""Workers: this machine's threads or processes, or a user's executor, and their task."""

import contextlib
import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from functools import cached_property
from typing import Any

import loky
from numpy.typing import NDArray

from klondike.experiments.parallel import pickling
from klondike.experiments.parallel.batches import Batch
from klondike.support.processes import end_with_parent
from klondike.support.watchdog import Link

Outcomes = NDArray[Any]  # the last axis runs over the deals
Work = Callable[[Batch, Link], Outcomes]  # may give up once link.stop is set

_link_to_parent: Link | None = None  # in a process that Processes started


def as_executor(executor: Any) -> Executor:
    if hasattr(executor, "get_executor"):  # a Dask client, and Dask need not be installed
        executor = executor.get_executor(pure=False)
    if not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor or a Dask client, not {executor!r}"
        )
    return executor


def is_death(error: BaseException) -> bool:
    """Does this error from an executor mean that a worker was killed? Dask has its own."""
    return isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"


class Task:
    """Timed work, which reaches any process. It is pickled once, so all play the same version."""

    def __init__(self, work: Work | bytes, link: Link) -> None:
        self.work, self.link = work, link

    def __call__(self, deals: Batch) -> tuple[Outcomes, float]:
        work = pickling.loads(self.work) if isinstance(self.work, bytes) else self.work
        start = time.perf_counter()
        return work(deals, self.link), time.perf_counter() - start

    @cached_property
    def pickled(self) -> bytes:
        return self.work if isinstance(self.work, bytes) else pickling.dumps(self.work)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.pickled,)


def _unpickled(pickled: bytes) -> Task:
    return Task(pickled, _link_to_parent or Link())


class Processes:
    """A pool on this machine, whose workers' links lead back to ``link``."""

    def __init__(self, workers: int, link: Link) -> None:
        # A pipe has no lock that a killed worker could take with it.
        self._link, (self._parent_end, self._worker_end) = link, multiprocessing.Pipe()
        self.pool: Executor = loky.ProcessPoolExecutor(
            workers, initializer=_start_worker, initargs=(self._worker_end, os.getpid())
        )

    def relay(self) -> None:
        """Pass on what the workers tell, and the word to stop."""
        if self._link.stop.is_set():
            self._parent_end.send("stop")
        while self._parent_end.poll():
            self._link.tell(*self._parent_end.recv())

    def close(self, kill: bool) -> None:
        self.pool.shutdown(kill_workers=kill)  # type: ignore[call-arg]
        self._parent_end.close()
        self._worker_end.close()


class _PipeLink(Link):
    def __init__(self, pipe: Any) -> None:
        super().__init__()
        self._pipe = pipe
        threading.Thread(target=self._await_stop, daemon=True).start()

    def show(self, topic: str, text: str) -> None:
        with contextlib.suppress(OSError):  # nobody is left to hear it
            self._pipe.send((topic, text))

    def _await_stop(self) -> None:
        with contextlib.suppress(OSError):
            self._pipe.poll(None)  # the word is left unread, for the other workers to see
        self.stop.set()


def _start_worker(pipe: Any, parent: int) -> None:
    global _link_to_parent
    end_with_parent(parent)
    _link_to_parent = _PipeLink(pipe)
