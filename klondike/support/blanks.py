"""Finding the ``...`` that stands where a student has yet to write an answer."""

import dis
from types import CodeType
from typing import Any


def has_blank(value: Any) -> bool:
    """Is there a ``...`` in this value or code? In ``table[..., i]`` the dots are meant."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple | set | frozenset):
        return any(map(has_blank, value))
    if not isinstance(value, CodeType):
        return value is ...
    steps = list(dis.get_instructions(value))
    brackets = [step for step in steps if step.opname.endswith("_SUBSCR") or step.argrepr == "[]"]
    dots = [step for step in steps if step.opcode in dis.hasconst and has_blank(step.argval)]
    return any(not any(_lies_in(step, other) for other in brackets) for step in dots)


def _lies_in(inner: Any, outer: Any) -> bool:
    """Is the source of one instruction part of another's?"""
    line, last_line, column, last_column = outer.positions
    start = inner.positions.lineno, inner.positions.col_offset
    return bool((line, column) <= start < (last_line, last_column))
