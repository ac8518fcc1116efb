"""Compiling: one decorator, a cache that cannot go stale, and a word about the first wait."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from klondike.notices import notice, quiet

F = TypeVar("F", bound=Callable[..., Any])

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_VERSION = hashlib.sha256(_SOURCES + str(os.getenv("NUMBA_BOUNDSCHECK")).encode()).hexdigest()[:10]


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    # Numba watches only the function's own file, not its callees'. It names cache files after
    # the function, so a name that follows every source here retires old ones.
    function.__qualname__ += f"_{_VERSION}"
    try:
        return cast(F, numba.njit(nogil=True, error_model="numpy", cache=True)(function))
    except RuntimeError:  # no folder is writable: compile once per process
        return cast(F, numba.njit(nogil=True, error_model="numpy")(function))


def helper(function: F) -> F:
    """Compile a function that only kernels call. It is inlined, and may not allocate."""
    # _nrt=False drops the reference counting of array arguments, which costs more than the work.
    bare: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(error_model="numpy", forceinline=True, **bare)(function))


class _Notice(event.Listener):
    said = False

    def on_start(self, _: object) -> None:
        if not self.said and not quiet():
            notice("Compiling the fast code. This takes some seconds, once.")
        self.said = True

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announced() -> Iterator[None]:
    """Say so if a kernel called within has to be compiled rather than loaded."""
    with event.install_listener("numba:compile", _Notice()):
        yield
