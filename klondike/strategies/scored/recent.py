"""Keeping a strategy's table from one call to the next, for as long as it still holds.

A function may read a weight that is changed between two calls. So a table is kept under a pickle
of all that the function can reach by name. Where there is no such pickle, the table is made anew.
"""

import io
import sysconfig
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from klondike.engine.rules import Rules
from klondike.strategies.scored.lookup import ScoreTable
from klondike.strategies.scored.scoring import Scored

_LIBRARIES = sysconfig.get_path("stdlib"), str(Path(cloudpickle.__file__).parent.parent)


def table_for(strategy: Scored, rules: Rules) -> ScoreTable:
    pickler = _InputPickler(file := io.BytesIO())
    try:
        pickler.dump(strategy)
    except Exception:  # an object may refuse with any error
        return ScoreTable(strategy, strategy.__name__, rules)
    slot = _slot(file.getvalue(), tuple(pickler.code), rules)
    if not slot:
        slot.append(ScoreTable(strategy, strategy.__name__, rules))
    elif slot[0].strategy:  # it has more to ask, and the one that made it may have changed since
        slot[0].strategy = strategy
    return slot[0]


@lru_cache(maxsize=8)
def _slot(values: bytes, code: tuple[CodeType, ...], rules: Rules) -> list[ScoreTable]:
    return []


class _InputPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Writes a function as the values that it reads. The pickle is compared, and never loaded."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.code: list[CodeType] = []

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Scored):
            return list, (), [thing.score, thing.__name__, thing.draws_at_random]
        if isinstance(thing, type(_slot)):  # a cached function
            return list, (), [thing.__wrapped__]
        if isinstance(thing, ModuleType):
            return list, (), [thing.__name__]
        if thing is list:
            return NotImplemented
        if not isinstance(thing, FunctionType):
            return super().reducer_override(thing)
        self.code.append(thing.__code__)
        installed = thing.__code__.co_filename.startswith(_LIBRARIES)  # its globals stay the same
        names = () if installed else _names_in(thing.__code__)
        values = [thing.__globals__[name] for name in names if name in thing.__globals__]
        values += [cell.cell_contents for cell in thing.__closure__ or ()]
        owners = [vars(value) for value in values if isinstance(value, ModuleType | type)]
        values += [owner[name] for owner in owners for name in names if name in owner]
        return list, (), [values, thing.__defaults__, thing.__kwdefaults__, vars(thing)]


def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = [_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return sum(inner, code.co_names)
