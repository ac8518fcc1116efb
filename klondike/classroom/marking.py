"""What the assignments' test cells call. Teachers' courses import these names, so keep them."""

import builtins
import reprlib
import sys
from collections.abc import Callable
from fractions import Fraction
from numbers import Real
from types import ModuleType
from typing import Any
from unittest.mock import patch

from IPython.core.interactiveshell import InteractiveShell

from klondike.course import NotYet, check, exercise, need

__all__ = ["expect", "need", "tests_for"]

_teachers_names = ModuleType("__main__")


class _Refused(NotYet):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would be all our own lines."""
        return [f"✗ {self}"]


def tests_for(answer: object, seconds: float = 5) -> Callable[[Callable[[], object]], None]:
    """Run the function below at once, and stop any call of ``answer`` that outlasts ``seconds``.

    >>> from klondike.classroom.marking import expect, tests_for
    >>> @tests_for(abs)
    ... def examples():
    ...     expect(abs(-3), 3, "With -3:")
    ✓ The examples pass.
    """

    def run(tests: Callable[[], object]) -> None:
        __tracebackhide__ = True

        @exercise("marked work", seconds=seconds)
        def _(_answer: object) -> str:
            # nbgrader's Validate fails a cell that writes to stderr, which loggers keep hold of.
            with patch.object(sys.stderr, "write", sys.stdout.write):
                return f"The {tests.__name__.replace('_', ' ')} pass. {tests() or ''}".strip()

        try:
            check("marked work", answer, strict=True)
        except NotYet as feedback:
            raise _Refused(str(feedback)) from None

    return run


def expect(got: Any, wanted: Any, what: str, within: float = 1e-9) -> None:
    """Refuse a result that is not ``within`` reach of ``wanted``, with ``what`` as the heading.

    Lists, tuples and arrays are alike, and so are all kinds of number, also inside a dict.
    """
    if not _agrees(got, wanted, within):
        margin = f" (give or take {within:.2g})" if within > 1e-6 else ""
        hint = " Is a return missing?" if got is None else ""
        need(False, f"{what}\nExpected {_brief(wanted)}{margin}, but got {_brief(got)}.{hint}")


def run_apart(source: str) -> None:
    """Run a locked cell with globals of its own, so that a student's ``sum = 0`` cannot reach it.

    A name is looked up among the locked cells' names, the built-in ones, and last the student's.
    """
    shell, names = InteractiveShell.instance(), vars(_teachers_names)
    students = shell.user_module, shell.user_ns
    names.setdefault("__builtins__", {}).update(shell.user_ns | vars(builtins))
    names["_oh"] = shell.user_ns["_oh"]  # where IPython keeps each cell's result
    before = dict(names)
    shell.user_module, shell.user_ns = _teachers_names, names
    try:
        outcome = shell.run_cell(source)
    finally:
        shell.user_module, shell.user_ns = students
    shell.push({name: new for name, new in names.items() if before.get(name, before) is not new})
    if not outcome.success:  # nbgrader must learn of it, even if tracebacks are turned off
        raise _Refused("This cell did not run to its end.")


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _agrees(got: Any, wanted: Any, within: float) -> bool:
    got, wanted = _plain(got), _plain(wanted)
    if isinstance(wanted, list):
        alike = isinstance(got, list) and len(got) == len(wanted)
        return alike and all(_agrees(*pair, within) for pair in zip(got, wanted, strict=True))
    if isinstance(wanted, dict):
        alike = isinstance(got, dict) and got.keys() == wanted.keys()
        return alike and all(_agrees(got[key], wanted[key], within) for key in wanted)
    if isinstance(wanted, Real) and isinstance(got, Real):
        margin: Any = Fraction(float(within))  # a count such as 52! is too long for a float
        return bool(wanted - margin <= got <= wanted + margin)
    return (got == wanted) is True  # a table would compare cell by cell


def _brief(value: Any) -> str:
    value = _plain(value)
    if isinstance(value, list) and len(value) <= 30:
        return f"[{', '.join(map(_brief, value))}]"
    return f"{value:.6g}" if isinstance(value, float) else reprlib.repr(value)
