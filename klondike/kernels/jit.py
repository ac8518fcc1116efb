"""Compiling: two decorators, a cache on disk, and a notice about the first wait.

This is the one module that uses Numba's private names, and the reason for its upper bound.
"""

# mypy: allow-untyped-calls, allow-subclassing-any, disable-error-code="attr-defined"
# ruff: noqa: SLF001

import hashlib
import inspect
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, codegen, compiler, serialize, types
from numba.core.runtime import rtsys

from klondike.languages.catalogue import say
from klondike.support.files import write_atomically
from klondike.support.notices import notice, quiet

F = TypeVar("F", bound=Callable[..., Any])

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_COMPILER = numba.__version__, sys.version, os.getenv("NUMBA_BOUNDSCHECK"), os.getenv("NUMBA_OPT")
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_ANNOUNCE = threading.Event()


class _Cache(caching.NullCache):
    """A kernel's machine code on disk: a file for each signature and processor.

    Numba's locators name the folders, but its own cache does not serve. That one misses a change to
    a callee in another file, fails on a damaged file, and never reads a folder that it cannot
    write to, so an administrator could not compile for everyone. Here each file starts with a
    checksum of itself and of every kernel source, and one that does not match is compiled again.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        configured, in_package, personal = caching.CacheImpl._locator_classes[:3]
        self._folders = [
            Path(locator(function, inspect.getfile(function)).get_cache_path())
            for locator in (configured if numba.config.CACHE_DIR else in_package, personal)
        ]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)  # Numba's own cache loads all of its compiler too
        for path in self._paths(sig, target_context.codegen()):
            with suppress(OSError):
                checksum, _, code = path.read_bytes().partition(b"\n")
                if checksum == _checksum(code):
                    return compiler.CompileResult._rebuild(target_context, *pickle.loads(code))
        if _ANNOUNCE.is_set() and not quiet():
            _ANNOUNCE.clear()
            notice(say("answer.compiling"))
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        """Use the first folder that takes the file. If none does, the next process compiles too."""
        if cres.library.has_dynamic_globals:  # addresses, which hold only in this process
            return
        code = serialize.dumps(cres._reduce())
        for path in self._paths(sig, cres.codegen):
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, _checksum(code) + b"\n" + code)
                return

    def _paths(self, signature: Any, generator: Any) -> list[Path]:
        variant = repr((signature, generator.magic_tuple(), _COMPILER)).encode()
        name = f"{self._name}-{hashlib.sha256(variant).hexdigest()[:10]}.nbc"
        return [folder / name for folder in self._folders]


def _checksum(code: bytes) -> bytes:
    return hashlib.sha256(_SOURCES + code).hexdigest().encode()


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _Cache(function)
    return cast(F, compiled)


class _HelperLibrary(codegen.JITCodeLibrary):
    """Code that is only ever inlined. Numba would optimise it and make machine code of it, and
    then do the same again in each of its callers.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _HelperCompiler(compiler.Compiler):
    def compile_extra(self, func: Any) -> Any:
        context = self.state.targetctx
        self.state.library = _HelperLibrary(context.codegen(), func.__qualname__)
        self.state.flags.no_compile = True
        # Numba looks the code up by its entry point, which must be a built-in method of its own.
        # This one raises a TypeError if Python calls the helper by mistake.
        compiled = super().compile_extra(func)._replace(entry_point=object().__reduce_ex__)
        context.insert_user_function(compiled.entry_point, compiled.fndesc, [compiled.library])
        return compiled


def helper(function: F) -> F:
    """Compile a function that only kernels call. It is inlined, and may not allocate."""
    # _nrt=False drops the reference counting of array arguments, which costs more than the work.
    options: Any = _OPTIONS | {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True}
    compiled: Any = numba.njit(pipeline_class=_HelperCompiler, **options)(function)
    # Compile it once for integers, and not again for each constant that a caller passes.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, named: template([*map(types.unliteral, args)], named)
    return cast(F, compiled)


@contextmanager
def announced() -> Iterator[None]:
    """Say so, once, if a kernel called within has to be compiled rather than loaded."""
    _ANNOUNCE.set()
    try:
        yield
    finally:
        _ANNOUNCE.clear()
