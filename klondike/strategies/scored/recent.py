"""Keeping a strategy's table from one call to the next, for as long as it still holds.

A function may read a weight that is changed between two calls. So a table is kept under a snapshot
of all that the function can reach by name. Where there can be none, the table is made anew.
"""

import sysconfig
from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from klondike.engine.rules import Rules
from klondike.kernels.jit import announced
from klondike.strategies.scored.lookup import ScoreTable
from klondike.strategies.scored.scoring import Scored

_LIBRARIES = sysconfig.get_path("stdlib"), str(Path(cloudpickle.__file__).parent.parent)


def table_for(strategy: Scored, rules: Rules) -> ScoreTable:
    try:
        slot = _slot(_snapshot(strategy, []), rules)
    except Exception:  # an object may refuse to be pickled with any error
        slot = []
    if not slot:
        slot.append(ScoreTable(strategy, strategy.__name__, rules))
        with announced():
            slot[0].play(np.empty((0, 52), np.int8), 0, 1)  # only to compile
    elif slot[0].strategy:  # it has more to ask, and the one that made it may have changed since
        slot[0].strategy = strategy
    return slot[0]


@lru_cache(maxsize=8)
def _slot(snapshot: Hashable, rules: Rules) -> list[ScoreTable]:
    return []


def _snapshot(thing: Any, functions: list[FunctionType]) -> Hashable:
    """A value that is equal later only if nothing has changed. ``functions`` are those met."""
    if thing is None or isinstance(thing, (int, float, str, ModuleType)):
        return thing
    if isinstance(thing, Scored):
        return thing.__name__, thing.draws_at_random, _snapshot(thing.score, functions)
    if isinstance(thing, type(_slot)):  # a cached function
        return _snapshot(thing.__wrapped__, functions)
    if isinstance(thing, FunctionType):
        if thing in functions:
            return thing.__code__, functions.index(thing)
        functions.append(thing)
        return thing.__code__, *[_snapshot(value, functions) for value in _read_by(thing)]
    if isinstance(thing, (list, tuple)) and any(map(callable, thing)):
        return tuple(_snapshot(item, functions) for item in thing)
    return bytes(cloudpickle.dumps(thing))


def _read_by(function: FunctionType) -> list[Any]:
    installed = function.__code__.co_filename.startswith(_LIBRARIES)  # its globals stay the same
    names = () if installed else _names_in(function.__code__)
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    for owner in [vars(value) for value in values if isinstance(value, (ModuleType, type))]:
        values += [owner[name] for name in names if name in owner]
    return [*values, function.__defaults__, function.__kwdefaults__, vars(function) or None]


@lru_cache(maxsize=256)
def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = [_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return sum(inner, code.co_names)
