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
from uuid import uuid4

from klondike.course.folders import BUILT_IN, MANIFEST
from klondike.languages.catalogue import Words
from klondike.support.files import read_text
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


_PACKAGE = "klondike_exercises_"  # and a number: the name that exercises/ is imported under
_CODE = r"^```.*?^```|^~~~.*?^~~~"  # in Markdown, where ## starts a comment and not a section
_SECTION = re.compile(rf"{_CODE}|^## (?P<name>.+?)\s*$(?P<body>({_CODE}|(?!^## ).)*)", re.M | re.S)
# What each module of a course has defined, in order. Notebooks and scripts are under "".
_defined: dict[str, list[tuple[str, Exercise]]] = defaultdict(list)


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
    definitions = _defined[module if module.startswith((_PACKAGE, "exercises.")) else ""]

    def add(check: Check) -> Check:
        definitions.append((name, Exercise(check, *details)))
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
    """The notebook's own exercise of this name, or else its course's."""
    known, course = dict(_defined[""]), Path.cwd()
    if not (course / "exercises").is_dir() and not (course / MANIFEST).exists():
        course = course.parent
    if name not in known:
        known |= exercises_of(course)
    if name not in known:
        raise ValueError(
            f"there is no exercise called {name!r}. Is its file in the exercises/ beside this "
            f"notebook, or one folder above it? The known names are {', '.join(sorted(known))}"
        )
    return known[name]


def exercises_of(course: Path) -> dict[str, Exercise]:
    """What its ``exercises/`` defines, or ours if it has none. An edited file is read again."""
    paths = exercise_files(course) or exercise_files(BUILT_IN)
    return _load(tuple((path, path.stat().st_mtime_ns) for path in paths))


def exercise_files(course: Path) -> list[Path]:
    """The checks, and then the solutions that go with them."""
    return sorted(course.glob("exercises/[!.]*.py")) + sorted(course.glob("exercises/[!.]*.md"))


@cache
def _load(files: tuple[tuple[Path, int], ...]) -> dict[str, Exercise]:
    package = f"{_PACKAGE}{uuid4().hex}"  # a new one, so that every file is run afresh
    for name in [name for name in sys.modules if name.partition(".")[0] == "exercises"]:
        del sys.modules[name]  # as one file may have imported another
    homes: dict[tuple[str, str], str] = {}
    exercises: dict[str, Exercise] = {}
    for path, _ in files:
        for name, new in _definitions(path, package):
            if home := homes.get((name, path.suffix)):
                raise ValueError(f"exercises/ defines {name!r} twice, in {home} and {path.name}")
            homes[name, path.suffix] = path.name
            exercises[name] = exercises.get(name, new)._replace(solution=new.solution)
    return exercises


def _definitions(path: Path, package: str) -> list[tuple[str, Exercise]]:
    if path.suffix == ".md":
        text = "\n".join(read_text(path).splitlines())
        sections = [match for match in _SECTION.finditer(text) if match["name"]]
        return [(each["name"], Exercise(solution=each["body"].strip())) for each in sections]
    if "." in path.stem:
        raise ValueError(f"rename exercises/{path.name}: Python allows no dot before .py")
    sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(path.parent)]
    try:
        return _defined[import_module(f"{package}.{path.stem}").__name__]
    except (Exception, SystemExit) as error:
        raise ValueError(f"exercises/{path.name} cannot be used: {error!r}") from error
