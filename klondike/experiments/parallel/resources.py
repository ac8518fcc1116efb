"""How many cores and how much memory a run may count on, on a machine that may be shared."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import loky
import psutil

MEMBERSHIP, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def cores() -> int:
    """The machine's, or fewer in a container or under JupyterHub's ``CPU_LIMIT``."""
    limits = [loky.cpu_count(), _positive(os.getenv("CPU_LIMIT", ""))]
    for folder in _cgroups("cpu"):
        files = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
        match " ".join(_text(folder / name) for name in files).split():
            case [quota, period]:
                limits.append(_positive(quota) / int(period))
    return math.ceil(min(limits))


def memory_limit() -> int:
    """In bytes: the machine's, or less in a container or under JupyterHub's ``MEM_LIMIT``."""
    files = "memory.max", "memory.limit_in_bytes"
    stated = [_text(folder / name) for folder in _cgroups("memory") for name in files]
    limits = map(_positive, [os.getenv("MEM_LIMIT", ""), *stated])
    return int(min(psutil.virtual_memory().total, *limits))


def workers_that_fit(bytes_each: int) -> int:
    """How many processes of that size have a core, and memory beside this one. At least 1."""
    free = memory_limit() - psutil.Process().memory_info().rss
    return max(1, min(cores(), free // bytes_each))


def _cgroups(controller: str) -> Iterator[Path]:
    """This process's control groups (versions 1 and 2), and every group above them."""
    for line in _text(MEMBERSHIP).splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            inner = Path(group.lstrip("/"))
            yield from (CGROUPS / controllers / folder for folder in (inner, *inner.parents))


def _positive(text: str) -> float:
    """A limit. "max", -1, 0 and nothing at all mean that there is none."""
    with suppress(ValueError):
        return float(text) if float(text) > 0 else math.inf
    return math.inf


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8")
    return ""
