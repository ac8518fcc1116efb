"""Workers: this machine's threads or processes, and their task."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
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

_link_to_parent: Link | None = None  # in a worker of process_pool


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


@contextmanager
def thread_pool(workers: int, task: Task) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(workers)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False)  # a thread may be stuck in a user's code


@contextmanager
def process_pool(workers: int, task: Task) -> Iterator[Executor]:
    """What the workers have to tell, such as that a strategy is stuck, reaches ``task.link``."""

    def relay() -> None:
        with reader, suppress(EOFError, OSError):  # the last worker has ended
            while True:
                task.link.tell(*reader.recv())

    task.pickled  # noqa: B018 (raises Unsendable here, where the pool would hide it)
    reader, writer = multiprocessing.Pipe(duplex=False)  # a killed worker could keep a queue's lock
    threading.Thread(target=relay, daemon=True).start()
    pool = loky.ProcessPoolExecutor(workers, initializer=_start, initargs=(writer, os.getpid()))
    with writer:
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


def _start(pipe: Any, parent: int) -> None:
    global _link_to_parent
    end_with_parent(parent)
    _link_to_parent = Link()
    _link_to_parent.show = lambda *news: pipe.send(news)  # type: ignore[method-assign]
