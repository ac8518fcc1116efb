"""Defining an exercise, and finding it by name."""

import inspect
import re
import reprlib
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from klondike.course.folders import BUILT_IN
from klondike.languages.catalogue import Words
from klondike.support.files import decode_text
from klondike.support.validation import as_seconds

SECONDS = 7  # for one call of a student's function; a right answer to a lesson takes milliseconds

Check = TypeVar("Check", bound=Callable[[Any], object])


class NotYet(AssertionError):
    """What is wrong with an answer, in words that help to mend it."""


class Exercise(NamedTuple):
    check: Callable[[Any], object] | None = None  # None where there are many good answers
    solution: str = ""
    seconds: float = SECONDS
    lang: str | None = None


_COURSE_PACKAGE = "klondike_exercises_"  # and a number: the name that exercises/ is imported under
# The exercises of each module of a course. Those of notebooks and scripts are under "".
_defined: dict[str, dict[str, Exercise]] = defaultdict(dict)


def exercise(
    name: str, *, solution: str = "", seconds: float = SECONDS, lang: str | None = None
) -> Callable[[Check], Check]:
    """Add an exercise: put ``@exercise("a-name")`` above a function that judges the answer.

    The function refuses an answer with ``need`` or ``assert``, and may return words of praise.
    ``solution`` is Markdown. One call of the student's function may take ``seconds``. ``lang``
    is the language of the words around the feedback; by default ``set_language`` chooses it.

    >>> from klondike.course import check, exercise, need
    >>> @exercise("suits", solution="Clubs, diamonds, hearts and spades.")
    ... def suits(answer):
    ...     need(answer == 4, "Count the foundations.")
    >>> check("suits", 3)
    ✗ Not yet. Count the foundations.
    """
    if not isinstance(name, str):
        raise TypeError('an exercise needs a name in quotes, as in @exercise("count-kings")')
    if not isinstance(solution, str):
        raise TypeError(f"solution must be text, in Markdown, not {reprlib.repr(solution)}")
    details = inspect.cleandoc(solution), as_seconds(seconds), Words(lang).lang if lang else None
    module = sys._getframe(1).f_globals.get("__name__", "")  # noqa: SLF001 (it is documented)
    registry = _defined[module if module.startswith(_COURSE_PACKAGE) else ""]

    def add(check: Check) -> Check:
        registry[name] = Exercise(check, *details)
        return check

    return add


def need(condition: object, feedback: str) -> None:
    """In a check: refuse the answer with this feedback, unless the condition holds."""
    if not condition:
        raise NotYet(feedback)


def solution_text(exercise: str) -> str:
    """The worked solution of an exercise, as Markdown. Nothing is shown."""
    if text := find(exercise).solution:
        return text
    raise ValueError(f"the exercise {exercise!r} has no worked solution")


def find(name: str) -> Exercise:
    """The notebook's own exercise of this name, or else its course's, or else ours."""
    known = _defined[""]
    for course in Path.cwd(), Path.cwd().parent, BUILT_IN:
        if name not in known:
            known = exercises_of(course) | known
    if name not in known:
        raise ValueError(
            f"there is no exercise called {name!r}. Is the course's exercises/ beside this "
            f"notebook, or one folder above it? The known names are {', '.join(sorted(known))}"
        )
    return known[name]


def exercises_of(course: Path) -> dict[str, Exercise]:
    """A course's exercises. A student may have two editions of a file, and the newer counts."""
    merged: dict[str, Exercise] = {}
    for defined in exercises_by_file(course).values():
        for name, new in defined.items():
            old = merged.get(name, new)
            merged[name] = (new if new.check else old)._replace(
                solution=new.solution or old.solution
            )
    return merged


def exercises_by_file(course: Path) -> dict[Path, dict[str, Exercise]]:
    """What each file in a course's ``exercises/`` defines. After an edit they are read again."""
    paths = (path for path in course.glob("exercises/[!.]*") if path.suffix in (".py", ".md"))
    return _read(tuple(sorted((path.stat().st_mtime_ns, path) for path in paths)))


@cache
def _read(files: tuple[tuple[int, Path], ...]) -> dict[Path, dict[str, Exercise]]:
    package = f"{_COURSE_PACKAGE}{abs(hash(files))}"
    defined = {}
    for _, path in files:
        try:
            text = "\n".join(decode_text(path.read_bytes()).splitlines())
            if path.suffix == ".md":
                sections = re.findall(r"^## (.+?)\s*$(.*?)(?=^## |\Z)", text, re.M | re.S)
                defined[path] = {name: Exercise(solution=body.strip()) for name, body in sections}
            elif "klondike" in text and "exercise(" in text:  # never a student's own script
                sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(path.parent)]
                defined[path] = _defined[import_module(f"{package}.{path.stem}").__name__]
        except Exception as error:
            raise ValueError(f"exercises/{path.name} cannot be used: {error!r}") from error
    return defined
