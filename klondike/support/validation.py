"""Checking the numbers that users pass in."""

import operator
import reprlib
from typing import Any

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


def as_seed(value: object) -> int:
    accepted = "a whole number from 0 to 2**63 - 1"
    if isinstance(value, str | bytes):
        accepted += " (for a deal as text, use Deal.parse)"
    return whole_number(value, "a seed", 0, MAX_SEED, accepted)
