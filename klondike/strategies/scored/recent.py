"""Keeping a strategy's table from one call to the next, for as long as it still holds.

A function may read a weight that is changed between two calls. So a table is kept under a snapshot
of all that the function can reach by name. Where there can be none, the table is made anew.
"""

import gc
import inspect
import io
import sys
from collections.abc import Hashable, Mapping
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from klondike.engine.rules import Rules
from klondike.kernels.jit import announced
from klondike.strategies.scored.lookup import ScoreTable
from klondike.strategies.scored.scoring import Scored, checked_score
from klondike.support.modules import is_installed

_OUT_OF_SIGHT = frozenset(["eval", "exec", "globals", "__import__"])


def table_for(strategy: Scored, rules: Rules, *, announce: bool = True) -> ScoreTable:
    """With ``announce``, the kernel is compiled at once, and the user is told of the wait."""
    try:
        slot = _slot(_snapshot(strategy), rules)
    except Exception:  # an object may refuse to be pickled with any error
        slot = []
    if not slot:
        slot.append(ScoreTable(strategy, strategy.__name__, rules))
        if announce:
            with announced():
                slot[0].play(np.empty((0, 52), np.int8), 0, 1)
    elif slot[0].strategy:  # it has more to ask, and the one that made it may have changed since
        slot[0].strategy = strategy
    return slot[0]


@lru_cache(maxsize=16)
def _slot(snapshot: Hashable, rules: Rules) -> list[ScoreTable]:
    return []


def _forget_if_a_file_is_read(event: str, _: object) -> None:
    """A file is in no snapshot, and any library may open one."""
    frame = inspect.currentframe() if event == "open" else None
    while frame:
        if frame.f_code is checked_score.__code__:
            _slot.cache_clear()
        frame = frame.f_back


sys.addaudithook(_forget_if_a_file_is_read)


def _snapshot(thing: object, depth: int = 0) -> Hashable:
    """A value that is equal later only if nothing has changed. Plain things skip the pickling."""
    if thing is None or type(thing) in (int, float, str, bool):
        return thing
    if isinstance(thing, ModuleType) and not _is_users(vars(thing)):
        return thing
    if isinstance(thing, Scored):
        return thing.__name__, thing.draws_at_random, _snapshot(thing.score, depth)
    if isinstance(thing, FunctionType) and depth < 3:  # deeper, it may be calling itself
        return thing.__code__, *[_snapshot(value, depth + 1) for value in _read_by(thing)]
    pickler = _Fingerprinter(file := io.BytesIO())
    pickler.codes = []
    pickler.dump(thing)
    return file.getvalue(), *pickler.codes


class _Fingerprinter(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles the user's functions, classes and modules by their contents. Nothing loads them."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType):
            self.codes.append(thing.__code__)
            contents: object = _read_by(thing)
        elif isinstance(thing, Scored):
            contents = thing.__name__, thing.draws_at_random, thing.score
        elif isinstance(thing, type(_slot)):  # a cached function, with its stored answers
            contents = [part for part in gc.get_referents(thing) if type(part) is not object]
        elif isinstance(thing, ModuleType) and _is_users(vars(thing)):
            contents = {name: part for name, part in vars(thing).items() if name[:2] != "__"}
        elif isinstance(thing, type) and _is_users(vars(sys.modules[thing.__module__])):
            contents = thing.__bases__, vars(thing) | {"_abc_impl": None}
        else:
            return super().reducer_override(thing)
        return list, (), contents


def _is_users(names: Mapping[str, Any]) -> bool:
    return not is_installed(names.get("__name__", ""), names.get("__file__"))


def _read_by(function: FunctionType) -> list[Any]:
    names = _names_in(function.__code__) if _is_users(function.__globals__) else ()
    if not _OUT_OF_SIGHT.isdisjoint(names):
        raise ValueError("nobody can tell what it reads")
    values = [cell.cell_contents for cell in function.__closure__ or ()]
    for place in function.__globals__, sys.modules:  # it may import a module within itself
        values += [place[name] for name in names if name in place]
    for module in [vars(value) for value in values if isinstance(value, ModuleType)]:
        values += [module[name] for name in names if name in module]  # such as os.environ
    extras = function.__defaults__, function.__kwdefaults__, vars(function)
    return [*values, extras] if any(extras) else values


@lru_cache(maxsize=256)
def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = [_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return sum(inner, code.co_names)
