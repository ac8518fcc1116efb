"""The checks, a module for each lesson. A check returns its praise, or raises NotYet."""

import numbers
import reprlib
from collections.abc import Callable
from typing import Any

Check = Callable[[Any], str]
CHECKS: dict[str, Check] = {}


class NotYet(Exception):
    """What is wrong with an answer, in words that help to mend it."""


def exercise(check: Check) -> Check:
    """Register a check. The function ``count_aces`` checks the exercise "count-aces"."""
    CHECKS[check.__name__.replace("_", "-")] = check
    return check


def need(condition: object, feedback: str) -> None:
    if not condition:
        raise NotYet(feedback)


def number(answer: Any) -> float:
    is_number = isinstance(answer, numbers.Real) and not isinstance(answer, bool)
    need(is_number, f"This needs a number, not {reprlib.repr(answer)}.")
    return float(answer)


def call(answer: Any, *arguments: Any) -> Any:
    """Call a student's function. Its own errors keep their ordinary traceback."""
    need(callable(answer), "This needs the function itself: give its name, with no () after it.")
    result = answer(*arguments)
    need(result is not None, "Your function returned None. Is a return missing?")
    return result
