"""Helpers for checks, which take an answer in any form that a student may fairly give it."""

import math
import reprlib
from decimal import Decimal
from numbers import Real
from typing import Any

import klondike
from klondike import Deal, Game
from klondike.course import NotYet, need

NO_RETURN = "Is a return missing? print only shows a value, and return hands it back."


def described(answer: Any) -> str:
    """A few words on one line, for an answer of the wrong kind."""
    if answer is None:
        return "None (which is what print gives back)"
    if isinstance(answer, str):
        return f"the text {reprlib.repr(str(answer))}"
    if isinstance(answer, Real | list | tuple | set) and "\n" not in repr(answer):
        return reprlib.repr(answer)
    if callable(answer):
        return f"{getattr(answer, '__name__', 'a function')} itself, with no () after it"
    size = f" of {math.prod(answer.shape):,} values" if hasattr(answer, "shape") else ""
    return f"this {type(answer).__name__}{size}"


def single(answer: Any) -> Any:
    """The plain value in a NumPy number, or in an array, Series or table that holds just one."""
    import numpy as np

    if hasattr(answer, "__array__") and np.size(answer) == 1:
        return np.asarray(answer).item()
    return answer


def number(answer: Any) -> float:
    answer = single(answer)
    is_number = isinstance(answer, Real | Decimal) and not isinstance(answer, bool)
    if not is_number or math.isnan(answer):
        raise NotYet(f"This needs a number, not {described(answer)}.")
    return float(answer)


def dealt(answer: Any) -> Deal:
    """The deal of an answer that should be a seed."""
    answer = answer.deal if isinstance(answer, Game) else single(answer)
    if isinstance(answer, Deal) and answer.seed is not None:
        return answer
    try:
        is_whole = isinstance(answer, float) and answer.is_integer()
        return Deal.from_seed(int(answer) if is_whole else answer)
    except (TypeError, ValueError):
        wanted = "one deal's seed, a whole number from 0 up"
        raise NotYet(f"This needs {wanted}, not {described(answer)}.") from None


def game_of(answer: Any) -> Game | None:
    """The game that was handed in, by itself or on its board."""
    if isinstance(answer, Game):
        return answer
    if isinstance(answer, klondike.Replay):
        answer = answer.board
    return answer.game if isinstance(answer, klondike.Board) else None


def call(answer: Any, *arguments: Any, none_is_fine: bool = False) -> Any:
    """Call a student's function. Its own errors keep their ordinary traceback."""
    need(callable(answer), "This needs the function itself: give its name, with no () after it.")
    try:
        result = answer(*arguments)
    except Exception as error:
        error.add_note(f"The check gave your function: {', '.join(map(_brief, arguments))}")
        raise
    need(none_is_fine or result is not None, f"Your function returned None. {NO_RETURN}")
    return result


def score(function: Any, move: Any) -> float:
    """What a student's function scores a move. As in play, True counts as 1 and False as 0."""
    points = single(call(function, move))
    return float(points) if isinstance(points, bool) else number(points)


def _brief(argument: Any) -> str:
    text, kind = repr(argument), type(argument).__name__
    if len(text) < 80 and "\n" not in text and not text.startswith("<"):
        return text
    return f"a list of {len(argument)}" if isinstance(argument, list) else f"a {kind}"
