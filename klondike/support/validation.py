"""Checking the arguments that users pass in."""

import math
import operator
import reprlib
from collections.abc import Hashable, Sequence
from numbers import Real
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")

MAX_SEED = 2**63 - 1


def whole_number(value: Any, name: str, low: int, high: int, accepted: str = "") -> int:
    """``value`` as a plain int, or an error that says what ``name`` accepts."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is not None and low <= number <= high:
        return number
    accepted = accepted or f"a whole number from {low:,} to {high:,}"
    complaint = f"{name} must be {accepted}, not {reprlib.repr(value)}"
    raise TypeError(complaint) if number is None else ValueError(complaint)


def true_or_false(value: object, name: str) -> bool:
    """``value`` as a plain bool. NumPy's booleans, 0 and 1 serve too."""
    if not isinstance(value, Hashable) or value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)


def one_of(value: Any, name: str, choices: Sequence[T]) -> T:
    """The choice that ``value`` equals."""
    if not isinstance(value, Hashable) or value not in choices:
        *others, last = map(repr, choices)
        raise ValueError(f"{name} must be {', '.join(others)} or {last}, not {reprlib.repr(value)}")
    return choices[choices.index(value)]


def as_seconds(value: Any, *, optional: bool = False) -> float:
    """A time limit as a float. If the limit is ``optional``, None gives infinity."""
    if optional and value is None:
        return math.inf
    accepted = "a number above 0, or None for no limit" if optional else "a number above 0"
    complaint = f"seconds must be {accepted}, not {reprlib.repr(value)}"
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(complaint)
    if value <= 0 or value != value:  # the second is NaN
        raise ValueError(complaint)
    return float(value) if value < 1e300 else math.inf  # a larger int may not fit in a float


def check_rng(rng: object) -> None:
    if not isinstance(rng, Random):
        raise TypeError(f"rng must be such as random.Random(1), not {reprlib.repr(rng)}")


def as_seed(value: object) -> int:
    """The number of a deal, or the seed of a strategy's random choices."""
    accepted = "a whole number from 0 to 2**63 - 1"
    if isinstance(value, str | bytes):
        accepted += " (for a deal as text, use Deal.parse; for a position, Game.from_position)"
    return whole_number(value, "a seed", 0, MAX_SEED, accepted)
