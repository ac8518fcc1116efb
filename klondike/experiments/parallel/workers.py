"""Workers: this machine's threads or processes, and the work that they are given."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

import loky
from numpy.typing import NDArray

from klondike.experiments.parallel import pickling
from klondike.experiments.parallel.batches import Batch
from klondike.strategies.autoplay import StrategyError
from klondike.support.processes import end_with_parent
from klondike.support.watchdog import Link

Outcomes = NDArray[Any]  # the last axis runs over the deals
_link_to_parent: Link | None = None  # in a worker of process_pool


class Failure(NamedTuple):
    """What work gives in place of outcomes, if a strategy failed on one of ``deals``."""

    error: StrategyError  # from another process, it arrives without its cause
    deals: Batch


Work = Callable[[Batch, Link], Outcomes | Failure]  # may give up once link.stop is set


class TimedWork:
    """Work that reaches any process. It is pickled once, so all play the same version."""

    def __init__(self, work: Work | bytes, link: Link) -> None:
        self.work, self.link = work, link

    def __call__(self, deals: Batch) -> tuple[Outcomes | Failure, float]:
        work = pickling.loads(self.work) if isinstance(self.work, bytes) else self.work
        start = time.perf_counter()
        return work(deals, self.link), time.perf_counter() - start

    @cached_property
    def pickled(self) -> bytes:
        return self.work if isinstance(self.work, bytes) else pickling.dumps(self.work)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.pickled,)


def _unpickled(pickled: bytes) -> TimedWork:
    return TimedWork(pickled, _link_to_parent or Link())


@contextmanager
def thread_pool(workers: int) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(workers)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False)  # a thread may be stuck in a user's code


@contextmanager
def process_pool(workers: int, work: TimedWork) -> Iterator[Executor]:
    """What the workers have to tell, such as that a strategy is stuck, reaches ``work.link``."""

    def relay() -> None:
        with reader, suppress(EOFError, OSError):  # the last worker has ended
            while True:
                work.link.tell(*reader.recv())

    work.pickled  # noqa: B018 (raises Unsendable here, where the pool would hide it)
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
    _link_to_parent = Link(pipe.send)
