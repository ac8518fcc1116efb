"""Helpers for checks, which take an answer in any form that a student may fairly give it."""

import inspect
import math
import os
import re
import reprlib
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

import klondike
from klondike import Deal, Game
from klondike.course import NotYet, need

NO_RETURN = "Is a return missing? print only shows a value, and return hands it back."
_IN_PLACE = "append|extend|insert|reverse|shuffle|sort"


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
        error.add_note(f"The check gave your function: {_briefly(arguments)}")
        raise
    if result is None and not none_is_fine:
        raise NotYet(
            why_none(answer, _briefly(arguments), "Every way through the function must end in one.")
        )
    return result


def why_none(function: Any, case: str, advice: str) -> str:
    """Words for a function that returned None, with a reminder that suits how it is written."""
    try:
        code = re.sub(r"#.*", "", inspect.getsource(function))
    except (OSError, TypeError):
        code = ""
    seen = f"Your function returned None for {case}."
    if found := re.search(rf"(?:return |= |lambda .*: )(?!np\.)\S+\.({_IN_PLACE})\(", code):
        return f"{seen} Mind that {found[1]}() changes a list where it is, and gives back None."
    if re.search(r"^\s*return \S|\blambda\b", code, re.MULTILINE) and "print(" not in code:
        return f"{seen} Is a return missing? {advice}"
    return f"{seen} {NO_RETURN}"


def same_with_numpy(function: Any, wanted: float, *lists: list[bool]) -> bool:
    """Does a function that is right for lists of True and False also suit NumPy's?"""
    import numpy as np

    arrays = [np.array(values) for values in lists]
    try:
        said = [function(*arrays), function(*map(list, arrays))]
        return all(math.isclose(number(each), wanted, abs_tol=0.0051) for each in said)
    except Exception:  # only lists were asked for
        return False


def saved_file(answer: Any) -> Path:
    """The file that an answer names."""
    need(
        isinstance(answer, str | Path),
        f"This needs the name of the file, in quotes, not {described(answer)}.",
    )
    need(
        os.path.isfile(answer),
        f"There is no file called {reprlib.repr(str(answer))} beside this notebook.",
    )
    return Path(answer)


def score(function: Any, move: Any) -> float:
    """What a student's function scores a move. As in play, True counts as 1 and False as 0."""
    points = single(call(function, move, none_is_fine=True))
    if points is None:
        advice = 'Every move needs a score, so end with "return 0" for those that are left.'
        raise NotYet(why_none(function, f"a move of {move.card} to a {move.target}", advice))
    return float(points) if isinstance(points, bool) else number(points)


def _briefly(arguments: tuple[Any, ...]) -> str:
    return ", ".join(map(_brief, arguments))


def _brief(argument: Any) -> str:
    text, kind = repr(argument), type(argument).__name__
    if len(text) < 80 and "\n" not in text and not text.startswith("<"):
        return text
    return f"a list of {len(argument)}" if isinstance(argument, list) else f"a {kind}"
