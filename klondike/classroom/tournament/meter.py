"""Measuring the time and memory of a tournament's entry, from outside its process."""

import time
from contextlib import suppress

import psutil

IDLE_SECONDS, IDLE_SHARE = 2.0, 0.03  # so long with so little of a processor counts as asleep


class Meter:
    """The memory of a process and its descendants, and their time since the meter was made.

    Time is that on a processor, or asleep. Waiting for a turn on a busy machine is free.
    """

    def __init__(self, pid: int) -> None:
        self._pid, self._cpu = pid, dict[psutil.Process, float]()
        self._read()
        self._sampled = time.monotonic()
        self.seconds = self._recent_cpu = self._recent_clock = 0.0

    def sample(self) -> None:
        cpu, before, self._sampled = self._read(), self._sampled, time.monotonic()
        self.seconds += cpu
        self._recent_cpu += cpu
        self._recent_clock += min(self._sampled - before, 0.5)  # a laptop's lid may have been shut
        if self._recent_clock >= IDLE_SECONDS:
            if self._recent_cpu < IDLE_SHARE * self._recent_clock:
                self.seconds += self._recent_clock - self._recent_cpu
            self._recent_cpu = self._recent_clock = 0.0

    def _read(self) -> float:
        """Note the memory in use, and return the processor's time since the last reading."""
        before, self.megabytes = sum(self._cpu.values()), 0.0
        with suppress(psutil.Error):  # it has ended
            root = psutil.Process(self._pid)
            for process in [root, *root.children(recursive=True)]:
                with suppress(psutil.Error):
                    self._cpu[process] = sum(process.cpu_times()[:2])
                    self.megabytes += process.memory_info().rss / 1e6
        return sum(self._cpu.values()) - before
