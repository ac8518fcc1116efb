"""Defining an exercise, and finding it by name."""

import inspect
import re
import reprlib
import sys
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from klondike.languages.catalogue import Words

_PACKAGE = Path(__file__).resolve().parent.parent
# Our own course is inside the package in a wheel, and beside it in a clone.
BUILT_IN = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
SECONDS = 7  # for one call of a student's function; a right answer to a lesson takes milliseconds

Check = TypeVar("Check", bound=Callable[[Any], object])


class NotYet(AssertionError):
    """What is wrong with an answer, in words that help to mend it."""


class Exercise(NamedTuple):
    check: Callable[[Any], object] | None = None  # None where there are many good answers
    solution: str = ""
    seconds: float = SECONDS
    lang: str | None = None


# ``@exercise`` adds to the last of these. The first is for notebooks and scripts, and there is
# one more while a course's file is being run.
_registries: list[dict[str, Exercise]] = [{}]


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
    if not isinstance(seconds, int | float) or not seconds > 0:
        raise ValueError(f"seconds must be a number above 0, not {reprlib.repr(seconds)}")
    Words(lang)  # refuses an unknown language

    def add(check: Check) -> Check:
        _registries[-1][name] = Exercise(check, inspect.cleandoc(solution), seconds, lang)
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
    """The nearest exercise of this name."""
    names: set[str] = set()
    for known in _nearest_first():
        if name in known:
            return known[name]
        names.update(known)
    raise ValueError(
        f"there is no exercise called {name!r}. Is the course's folder exercises/ beside this "
        f"notebook, or one folder above it? The known names are {', '.join(sorted(names))}"
    )


def _nearest_first() -> Iterator[dict[str, Exercise]]:
    yield _registries[0]
    for course in Path.cwd(), Path.cwd().parent, BUILT_IN:
        yield exercises_of(course)


def exercises_of(course: Path) -> dict[str, Exercise]:
    """A course's exercises. Of two with one name, the one in the newer file counts."""
    merged: dict[str, Exercise] = {}
    for path, defined in exercises_by_file(course).items():
        for name, new in defined.items():
            old = merged.get(name, Exercise())
            checked = new if path.suffix == ".py" else old
            merged[name] = checked._replace(solution=new.solution or old.solution)
    return merged


def exercises_by_file(course: Path) -> dict[Path, dict[str, Exercise]]:
    """What each file in a course's ``exercises/`` defines. An edit makes them be read again."""
    paths = (path for path in course.glob("exercises/[!.]*") if path.suffix in (".py", ".md"))
    return _read(tuple(sorted((path.stat().st_mtime_ns, path) for path in paths)))


def has_checks(path: Path) -> bool:
    """Other Python files are never run by us: a student may have a folder of the same name."""
    return path.suffix == ".py" and b"klondike.course" in path.read_bytes()


@cache
def _read(files: tuple[tuple[int, Path], ...]) -> dict[Path, dict[str, Exercise]]:
    package = ModuleType(f"klondike_exercises_{abs(hash(files))}")  # for ``from .helpers import``
    sys.modules[package.__name__] = package
    defined = {}
    for _, path in files:
        package.__path__ = [str(path.parent)]
        try:
            if path.suffix == ".md":
                defined[path] = _solutions_in(path)
            elif has_checks(path):
                defined[path] = _checks_in(path, package.__name__)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise ValueError(f"exercises/{path.name} cannot be used. {cause}") from error
    return defined


def _solutions_in(path: Path) -> dict[str, Exercise]:
    """Each ``## name`` section of a page."""
    _, *parts = re.split(r"(?m)^## (.+)\n", path.read_text("utf-8-sig"))
    sections = zip(parts[::2], parts[1::2], strict=True)
    return {name.strip(): Exercise(solution=text.strip()) for name, text in sections}


def _checks_in(path: Path, package: str) -> dict[str, Exercise]:
    spec = spec_from_file_location(f"{package}.{path.stem.replace('.', '_')}", path)
    assert spec and spec.loader
    module = sys.modules.setdefault(spec.name, module_from_spec(spec))
    _registries.append({})
    try:
        spec.loader.exec_module(module)
        return _registries[-1]
    finally:
        _registries.pop()
