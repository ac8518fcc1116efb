"""How much memory a run may count on."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

MEMBERSHIP, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def memory_limit() -> int:
    """In bytes: the machine's, or less in a container or under JupyterHub's ``MEM_LIMIT``."""
    limits = [os.getenv("MEM_LIMIT", ""), *_container_limits()]
    stated = [int(limit) for limit in limits if limit.strip().isdecimal() and int(limit)]
    return min([psutil.virtual_memory().total, *stated])


def _container_limits() -> Iterator[str]:
    """Those of this process's control groups (versions 1 and 2), and of every group above."""
    for line in _text(MEMBERSHIP).splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers in ("", "memory"):
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            inner = Path(group.lstrip("/"))
            for folder in (inner, *inner.parents):
                yield _text(CGROUPS / controllers / folder / name)


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8")
    return ""
