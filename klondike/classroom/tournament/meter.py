"""Measuring the time and memory of a tournament's entry, from outside its process."""

import time
from contextlib import suppress

import psutil

IDLE_SECONDS, IDLE_SHARE = 2.0, 0.03  # so long with so little of a processor counts as asleep


class Meter:
    """What a process and its descendants have used while they were being charged.

    Time is that on a processor, or asleep. Waiting for a turn on a busy machine is free.
    """

    def __init__(self, pid: int) -> None:
        self.seconds, self.megabytes = 0.0, 0.0
        self._root, self._cpu = psutil.Process(pid), dict[psutil.Process, float]()
        self._memory, self._sampled = 0, time.monotonic()
        self._recent_cpu = self._recent_clock = 0.0

    def sample(self, charged: bool) -> None:
        cpu, memory, now = 0.0, 0, time.monotonic()
        with suppress(psutil.Error):
            for process in [self._root, *self._root.children(recursive=True)]:
                with suppress(psutil.Error):
                    before = self._cpu.get(process, 0.0)
                    self._cpu[process] = sum(process.cpu_times()[:2])
                    cpu += self._cpu[process] - before
                    memory += process.memory_info().rss
        if charged:
            self.seconds += cpu
            self.megabytes += (memory - self._memory) / 1e6
            self._recent_cpu += cpu
            self._recent_clock += min(now - self._sampled, 0.5)  # a laptop's lid may have been shut
        if self._recent_clock >= IDLE_SECONDS:
            if self._recent_cpu < IDLE_SHARE * self._recent_clock:
                self.seconds += self._recent_clock - self._recent_cpu
            self._recent_cpu = self._recent_clock = 0.0
        self._sampled, self._memory = now, memory
