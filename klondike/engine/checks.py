"""Checking the numbers that users pass in."""

import operator
import reprlib
from typing import SupportsIndex

MAX_SEED = 2**63 - 1


def whole_number(value: object, name: str, low: int, high: int, accepted: str = "") -> int:
    """``value`` as a plain int, or an error that says what ``name`` accepts."""
    accepted = accepted or f"a whole number from {low:,} to {high:,}"
    complaint = f"{name} must be {accepted}, not {reprlib.repr(value)}"
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(complaint)
    try:
        number = operator.index(value)
    except TypeError:  # a NumPy array, say
        raise TypeError(complaint) from None
    if not low <= number <= high:
        raise ValueError(complaint)
    return number


def as_seed(value: object) -> int:
    accepted = "a whole number from 0 to 2**63 - 1"
    if isinstance(value, str | bytes):
        accepted += " (for a deal as text, use Deal.parse)"
    return whole_number(value, "a seed", 0, MAX_SEED, accepted)
