"""Pickling work for other processes, with the user's code in it as it is in memory.

Pickle sends a function as a name to import, and the file may have changed since, or be out of a
worker's reach. So all that is not installed goes by value, as functions from notebook cells do.
"""

import io
import pickle
import sys
import uuid
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from klondike.support.modules import is_installed


class Unsendable(pickle.PickleError):
    """Work could not be pickled here, or unpickled in another process."""


def dumps(work: object) -> bytes:
    own = {name: module for name, module in sys.modules.copy().items() if _is_users(name, module)}
    added = own.keys() - cloudpickle.list_registry_pickle_by_value()
    for name in added:
        cloudpickle.register_pickle_by_value(own[name])
    try:
        pickler = _Pickler(file := io.BytesIO(), own)
        # The identifier keeps one run from using what another has loaded, and perhaps changed.
        pickler.dump((work, pickler.named, uuid.uuid4().bytes))
        return file.getvalue()
    except Exception as error:
        raise Unsendable(f"{type(error).__name__}: {error}") from error
    finally:
        for name in added:
            cloudpickle.unregister_pickle_by_value(own[name])


@lru_cache(maxsize=1)
def loads(pickled: bytes) -> Any:
    try:
        work, modules, _ = pickle.loads(pickled)
    except Exception as error:
        raise Unsendable(f"{type(error).__name__}: {error}") from error
    sys.modules.update(modules)
    return work


def _is_users(name: str, module: object) -> bool:
    if type(module) is not ModuleType or module.__name__ != name:
        return False
    file = vars(module).get("__file__") or ""
    return file.endswith(".py") and name != "__main__" and not is_installed(name, file)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also sends by value a cached function, and a module that is imported inside a function."""

    def __init__(self, file: io.BytesIO, own: dict[str, ModuleType]) -> None:
        super().__init__(file)
        self.own = own
        self.named: list[tuple[str, ModuleType]] = []  # by the functions met so far

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):
            self.named += [(name, self.own[name]) for name in thing.co_names if name in self.own]
        if isinstance(thing, type(loads)) and thing.__module__ in ("__main__", *self.own):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
