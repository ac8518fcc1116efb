"""Compiling: two decorators, a cache that is only a cache, and a word about the first wait.

This is the one module that uses Numba's private names, and the reason for its upper bound.
"""

# mypy: allow-untyped-calls

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event, serialize

from klondike.support.files import write_atomically
from klondike.support.notices import notice, quiet

F = TypeVar("F", bound=Callable[..., Any])

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_COMPILER = numba.__version__, sys.version, os.getenv("NUMBA_BOUNDSCHECK"), os.getenv("NUMBA_OPT")


class _SealedFiles:
    """A kernel's cache: a file for each signature and processor, and no index to race for.

    Each starts with a checksum of itself and of every source here, since Numba's own files miss a
    change to a callee. So a damaged file and a stale one are both compiled again and overwritten.
    """

    def __init__(self, folder: str, function: Callable[..., Any]) -> None:
        self._stem = Path(folder, f"{function.__module__}.{function.__qualname__}")

    def load(self, key: tuple[object, ...]) -> object:
        with suppress(OSError):
            seal, _, code = self._path(key).read_bytes().partition(b"\n")
            if seal == self._seal(code):
                return pickle.loads(code)
        return None

    def save(self, key: tuple[object, ...], compiled: object) -> None:
        code = serialize.dumps(compiled)
        write_atomically(self._path(key), self._seal(code) + b"\n" + code)

    def _path(self, key: tuple[object, ...]) -> Path:
        signature, processor, *_ = key
        variant = hashlib.sha256(repr((signature, processor, _COMPILER)).encode()).hexdigest()
        return Path(f"{self._stem}-{variant[:10]}.nbc")

    def _seal(self, code: bytes) -> bytes:
        return hashlib.sha256(_SOURCES + code).hexdigest().encode()


class _Cache(caching.FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file: Any = _SealedFiles(self.cache_path, function)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk: the next process compiles too
            super().save_overload(sig, data)


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _Cache(function)  # noqa: SLF001
    return cast(F, compiled)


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
