"""Packing work for other processes, with the user's code in it as it is now.

Pickle sends a function as a name to import, and the file may have changed since, or be out of a
worker's reach. So all that is not installed goes by value, as functions from notebook cells do.
"""

import dis
import io
import pickle
import sys
import sysconfig
import uuid
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

_CACHED = type(lru_cache(len))


class CannotTravel(pickle.PickleError):
    """Work could not be packed here, or unpacked in another process."""


def pack(work: object) -> bytes:
    own = {name: module for name, module in sys.modules.copy().items() if _is_users(name, module)}
    added = own.keys() - cloudpickle.list_registry_pickle_by_value()
    for name in added:
        cloudpickle.register_pickle_by_value(own[name])
    try:
        packer = _Packer(file := io.BytesIO(), own)
        # The identifier keeps one run from using what another has unpacked, and perhaps changed.
        packer.dump((work, packer.imported, uuid.uuid4().bytes))
        return file.getvalue()
    except Exception as error:
        raise _cannot_travel(error) from error
    finally:
        for name in added:
            cloudpickle.unregister_pickle_by_value(own[name])


@lru_cache(maxsize=1)
def unpack(parcel: bytes) -> Any:
    try:
        work, imported, _ = pickle.loads(parcel)
    except Exception as error:
        raise _cannot_travel(error) from error
    sys.modules.update(imported)
    return work


def _cannot_travel(error: Exception) -> CannotTravel:
    cause = f"{type(error).__name__}: {error}"
    return CannotTravel(f"A strategy cannot be sent to other processes ({cause})")


def _is_users(name: str, module: object) -> bool:
    if type(module) is not ModuleType or module.__name__ != name:
        return False
    file = Path(vars(module).get("__file__") or "")
    installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return (
        file.suffix == ".py"
        and not installed
        and name.partition(".")[0] not in ("klondike", "__main__")
        and not file.is_relative_to(sysconfig.get_path("stdlib"))
    )


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Also sends by value what cloudpickle leaves to an import."""

    def __init__(self, file: io.BytesIO, own: dict[str, ModuleType]) -> None:
        super().__init__(file)
        self.own = own
        self.imported: list[tuple[str, ModuleType]] = []  # inside the functions met so far

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, _CACHED | FunctionType) and (
            thing.__module__ == "__main__" or thing.__module__ in self.own
        ):
            if isinstance(thing, _CACHED):
                return _cached, (thing.__wrapped__, thing.cache_parameters())
            steps = dis.get_instructions(thing.__code__)
            names = [step.argval for step in steps if step.opname == "IMPORT_NAME"]
            self.imported += [(name, self.own[name]) for name in names if name in self.own]
        return super().reducer_override(thing)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
