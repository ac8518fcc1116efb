"""Finding an exercise by name, among the lessons' and those that a teacher has added."""

import inspect
import pkgutil
import re
import reprlib
from collections.abc import Callable
from functools import cache
from importlib import import_module, resources
from typing import NamedTuple, TypeVar

from klondike.course import checks
from klondike.course.checks import CHECKS, Check

SECONDS = 7  # for one call of a student's function; a right answer to a lesson takes milliseconds

C = TypeVar("C", bound=Check)


class Exercise(NamedTuple):
    check: Check
    seconds: float


_own_exercises: dict[str, Exercise] = {}
_own_solutions: dict[str, str] = {}


def exercise(name: str, *, solution: str = "", seconds: float = SECONDS) -> Callable[[C], C]:
    """Add an exercise of your own: put ``@exercise("a-name")`` above a function of the answer.

    The function refuses an answer with ``need`` or ``assert``, and may return words of praise.
    ``solution`` is Markdown. One call of the student's function may take ``seconds``.
    """
    if not isinstance(name, str):
        raise TypeError('an exercise needs a name in quotes, as in @exercise("count-kings")')
    if name in _lessons_checks() or name in _lessons_solutions():
        raise ValueError(f"a lesson has an exercise called {name!r}: choose another name")
    if not isinstance(solution, str):
        raise TypeError(f"solution must be text, in Markdown, not {reprlib.repr(solution)}")
    if not isinstance(seconds, int | float) or not seconds > 0:
        raise ValueError(f"seconds must be a number above 0, not {reprlib.repr(seconds)}")

    def add(check: C) -> C:
        _own_exercises[name] = Exercise(check, seconds)
        _own_solutions[name] = inspect.cleandoc(solution)
        return check

    return add


def find(name: str) -> Exercise:
    known = {name: Exercise(check, SECONDS) for name, check in _lessons_checks().items()}
    known |= _own_exercises
    if name in known:
        return known[name]
    if name in _lessons_solutions():
        raise ValueError(f"{name!r} has many good answers and no check: see its solution")
    raise ValueError(f"there is no check called {name!r}, only {sorted(known)}")


def solution_text(exercise: str) -> str:
    """The worked solution of an exercise, as Markdown. Nothing is shown."""
    known = _lessons_solutions() | _own_solutions
    if exercise not in known:
        raise ValueError(f"there is no exercise called {exercise!r}, only {sorted(known)}")
    if not known[exercise]:
        raise ValueError(f"the exercise {exercise!r} has no worked solution")
    return known[exercise]


def _lessons_checks() -> dict[str, Check]:
    for module in pkgutil.iter_modules(checks.__path__):
        import_module(f"{checks.__name__}.{module.name}")
    return CHECKS


@cache
def _lessons_solutions() -> dict[str, str]:
    """Each ``## name`` section of the pages in solutions/."""
    found: dict[str, str] = {}
    for page in (resources.files("klondike.course") / "solutions").iterdir():
        if page.name.endswith(".md"):
            _, *parts = re.split(r"(?m)^## (.+)\n", page.read_text("utf-8"))
            found.update(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
    return found
