"""Running a check on an answer, and saying how it went."""

import dis
import inspect
from collections.abc import Iterator
from functools import partial
from types import CodeType
from typing import Any

from klondike.course.checks import NotYet
from klondike.course.exercises import Exercise, find
from klondike.course.limits import Stuck, little_printing, time_limit
from klondike.strategies.scored.scoring import Scored

# What is said of a blank answer, and before the feedback on a wrong one.
_ENGLISH = "Not answered yet: replace each ... with your answer.", "Not yet."
_LITHUANIAN = "Dar neatsakyta: vietoj ... įrašykite savo atsakymą.", "Dar ne."


def check(exercise: str, answer: Any, *, strict: bool = False) -> None:
    """Say whether an answer is right and, if not, what is wrong with it.

    With ``strict``, a wrong or blank answer raises NotYet, an AssertionError, for a grader.
    """
    __tracebackhide__ = True  # IPython and pytest leave this call out of a traceback
    found = find(exercise)
    blank, not_yet = _LITHUANIAN if exercise.startswith("lt-") else _ENGLISH
    if _is_blank(answer):
        if strict:
            raise NotYet(blank)
        print(blank)
        return
    try:
        print(f"✓ {_praise(found, answer)}")
    except NotYet as feedback:
        if strict:
            raise NotYet(str(feedback)) from None
        print(f"✗ {not_yet} {feedback}".rstrip())


def _praise(exercise: Exercise, answer: Any) -> str:
    """Raises NotYet for a wrong answer. The student's own errors keep their traceback."""
    theirs = set(_code_of(answer))
    try:
        with little_printing(), time_limit(theirs, exercise.seconds):
            outcome = exercise.check(answer)
    except Stuck as stuck:
        raise NotYet(
            f"Your code was stopped after {exercise.seconds:g} seconds, {stuck}\n"
            "Is there a loop that never ends? Something in it must bring its end nearer."
        ) from None
    except Exception as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code not in theirs:  # the check's lines give answers away
            trace = trace.tb_next
        if trace:
            print(f"✗ Not yet. Your code stopped with this {type(error).__name__}:")
            error.__traceback__ = trace
        elif isinstance(error, AssertionError):
            raise NotYet(str(error)) from None
        raise
    if isinstance(outcome, str):
        return outcome
    if outcome is None or outcome:  # a teacher's check may end with ``return answer == 4``
        return "Right."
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


def _is_blank(answer: Any) -> bool:
    """Is there still a ``...`` in this value, or in this function?"""
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list | tuple | set):
        return any(map(_is_blank, answer))
    return answer is ... or any(map(_has_blank, _code_of(answer)))


def _has_blank(code: CodeType) -> bool:
    """On a line with square brackets, as in ``table[..., i]``, the dots are meant."""
    dots, brackets = set(), set()
    for step in dis.get_instructions(code):
        line = step.positions and step.positions.lineno
        if step.opcode in dis.hasconst and _is_blank(step.argval):
            dots.add(line)
        elif step.opname == "BINARY_SUBSCR" or step.argrepr == "[]":  # by Python's version
            brackets.add(line)
    return bool(dots - brackets)
