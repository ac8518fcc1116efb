"""What the assignments' test cells call. Teachers' courses import these names, so keep them."""

import reprlib
from collections.abc import Callable
from numbers import Real
from typing import Any

from klondike.course import NotYet, check, exercise, need

__all__ = ["expect", "need", "tests_for"]


class _Refused(NotYet):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would be all our own lines."""
        return [f"✗ {self}"]


def tests_for(answer: object, seconds: float = 5) -> Callable[[Callable[[], object]], None]:
    """Run the function below at once, stopping any call of ``answer`` that lasts too long."""

    def run(tests: Callable[[], object]) -> None:
        __tracebackhide__ = True
        passed = f"The {tests.__name__.replace('_', ' ')} pass."
        exercise("marked work", seconds=seconds)(lambda _: f"{passed} {tests() or ''}".strip())
        try:
            check("marked work", answer, strict=True)
        except NotYet as feedback:
            raise _Refused(str(feedback)) from None

    return run


def expect(got: Any, wanted: Any, what: str, within: float = 1e-9) -> None:
    """Refuse a wrong result. Lists, tuples and arrays are alike, and so are kinds of number."""
    if not _agrees(got, wanted, within):
        margin = f" (give or take {within:.2g})" if within > 1e-6 else ""
        hint = " Is a return missing?" if got is None else ""
        need(False, f"{what}\nExpected {_brief(wanted)}{margin}, but got {_brief(got)}.{hint}")


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _agrees(got: Any, wanted: Any, within: float) -> bool:
    got, wanted = _plain(got), _plain(wanted)
    if isinstance(wanted, list):
        alike = isinstance(got, list) and len(got) == len(wanted)
        return alike and all(_agrees(*pair, within) for pair in zip(got, wanted, strict=True))
    if isinstance(wanted, Real):
        return isinstance(got, Real) and abs(float(got) - float(wanted)) <= within
    return (got == wanted) is True  # a table would compare cell by cell


def _brief(value: Any) -> str:
    value = _plain(value)
    if isinstance(value, list) and len(value) <= 30:
        return f"[{', '.join(map(_brief, value))}]"
    return f"{value:.6g}" if isinstance(value, float) else reprlib.repr(value)
