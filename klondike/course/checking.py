"""Running a check on an answer, and saying how it went."""

import inspect
from collections.abc import Iterator
from functools import partial
from types import CodeType
from typing import Any

from klondike.course.exercises import Exercise, NotYet, find
from klondike.languages.catalogue import Words
from klondike.strategies.scored.scoring import Scored
from klondike.support.blanks import has_blank
from klondike.support.printing import PrintLimit
from klondike.support.watchdog import Stuck, time_limit


def check(exercise: str, answer: Any, *, strict: bool = False) -> None:
    """Say whether an answer is right and, if not, what is wrong with it.

    With ``strict``, a wrong or blank answer raises NotYet, an AssertionError, for a grader.

    >>> from klondike.course import check
    >>> check("within-reach", 3)
    ✗ Not yet. Too few. How many draws does it take to turn 24 cards?
    """
    __tracebackhide__ = True  # IPython and pytest leave this call out of a traceback
    found = find(exercise)
    if found.check is None:
        raise ValueError(f"{exercise!r} has many good answers and no check: see its solution")
    words = Words(found.lang)
    if has_blank([answer, *_code_of(answer)]):
        if strict:
            raise NotYet(words("check.blank"))
        print(words("check.blank"))
        return
    try:
        print(f"✓ {_praise(found, answer)}")
    except NotYet as feedback:
        if strict:
            raise NotYet(str(feedback)) from None
        print(f"✗ {words('check.not_yet')} {feedback}".rstrip())


def _praise(exercise: Exercise, answer: Any) -> str:
    """Raises NotYet for a wrong answer. The student's own errors keep their traceback."""
    assert exercise.check
    words, theirs = Words(exercise.lang), set(_code_of(answer))
    try:
        printing = PrintLimit(words("check.printing"))
        with printing.applied(), time_limit(theirs, exercise.seconds):
            outcome = exercise.check(answer)
    except Stuck as stuck:
        raise NotYet(words("check.stuck", seconds=exercise.seconds, stuck=stuck)) from None
    except Exception as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code not in theirs:  # the check's lines give answers away
            trace = trace.tb_next
        if trace:
            print("✗", words("check.not_yet"), words("check.error", error=type(error).__name__))
            error.__traceback__ = trace
        elif isinstance(error, AssertionError):
            raise NotYet(str(error)) from None
        raise
    if isinstance(outcome, str):
        return outcome
    if outcome is None or outcome:  # a teacher's check may end with ``return answer == 4``
        return words("check.right")
    raise NotYet


def _code_of(answer: Any) -> Iterator[CodeType]:
    """The code of a function, however it is wrapped, or of the methods of a class."""
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list | tuple):
        for part in answer:
            yield from _code_of(part)
    elif isinstance(answer, Scored):
        yield from _code_of(answer.score)
    elif isinstance(answer, partial):
        yield from _code_of(answer.func)
    elif inspect.isclass(answer):
        yield from _code_of([method for _, method in inspect.getmembers(answer, inspect.isroutine)])
    elif callable(answer):
        function = inspect.unwrap(answer)
        if inspect.isfunction(function) or inspect.ismethod(function):
            yield function.__code__
        elif inspect.ismethod(function.__call__):
            yield function.__call__.__code__
