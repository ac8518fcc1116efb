"""Measuring the time and memory of a tournament's entry, from outside its process."""

import time
from contextlib import suppress

import psutil

GLANCE = 0.1  # seconds between looks
SEARCH = 1.0  # seconds between searches for descendants, which go through every process
# Only Linux tells when a process sleeps. Anywhere, it does if it gets next to no processor time.
DOZE, STIR = 3.0, 0.05  # seconds by the clock, and on the processor


class Meter:
    """What a process and its descendants have used while their clock ran.

    Time is that on a processor, or asleep. Waiting for a turn on a busy machine is free.
    """

    def __init__(self, pid: int) -> None:
        self.seconds, self.megabytes = 0.0, 0.0
        self._root = psutil.Process(pid)
        self.family = {self._root: 0.0}  # all that were ever seen, with their processor time
        self._memory, self._stirring = 0, 0.0
        self._last = self._stirred = self._searched = time.monotonic()

    def search(self) -> None:
        self._searched = time.monotonic()
        with suppress(psutil.Error):
            self.family = dict.fromkeys(self._root.children(recursive=True), 0.0) | self.family

    def look(self, charged: bool) -> None:
        if time.monotonic() > self._searched + SEARCH:
            self.search()
        work, memory, awake = 0.0, 0, False
        for process, before in self.family.items():
            with suppress(psutil.Error):
                if process.is_running():  # and not another with its number
                    self.family[process] = sum(process.cpu_times()[:2])
                    work += self.family[process] - before
                    memory += process.memory_info().rss
                    awake = awake or _is_awake(process)
        now = time.monotonic()
        self._stirring += work
        if self._stirring > STIR or not charged:
            self._stirring, self._stirred = 0.0, now
        if charged:
            asleep = not awake or now > self._stirred + DOZE
            waited = min(now - self._last, 2 * GLANCE)  # a laptop's lid may have been shut
            self.seconds += max(work, waited * asleep)
            self.megabytes += (memory - self._memory) / 1e6
        self._last, self._memory = now, memory


def _is_awake(process: psutil.Process) -> bool:
    """One thread may sleep only because another, which it waits for, has no processor yet."""
    with suppress(psutil.NoSuchProcess):  # a thread has just ended
        return not psutil.LINUX or any(
            psutil.Process(thread.id).status() not in (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE)
            for thread in process.threads()
        )
    return True
