"""What the notebooks use to check exercises and to show worked solutions and source code."""

import inspect
import pkgutil
import re
from collections.abc import Callable
from functools import cache
from importlib import import_module, resources
from typing import Any

from IPython.display import Markdown

from klondike.course import checks
from klondike.course.checks import CHECKS, NotYet

__all__ = ["check", "solution", "source"]


def check(exercise: str, answer: Any) -> None:
    """Say whether an answer is right and, if not, what is wrong with it."""
    for module in pkgutil.iter_modules(checks.__path__):
        import_module(f"{checks.__name__}.{module.name}")
    if exercise not in CHECKS:
        raise ValueError(f"there is no check called {exercise!r}, only {sorted(CHECKS)}")
    if _is_blank(answer):
        print("Not answered yet: replace each ... with your answer.")
        return
    try:
        print(f"✓ {CHECKS[exercise](answer)}")
    except NotYet as feedback:
        print(f"✗ Not yet. {feedback}")


def solution(exercise: str) -> Markdown:
    """Show the worked solution of an exercise."""
    if exercise not in _solutions():
        raise ValueError(f"there is no exercise called {exercise!r}, only {sorted(_solutions())}")
    return Markdown(_solutions()[exercise])


def source(*functions: Callable[..., Any]) -> Markdown:
    """Show how functions or scored strategies are written."""
    texts = [inspect.getsource(part) for f in functions for part in getattr(f, "parts", [f])]
    return Markdown("```python\n" + "\n\n".join(texts) + "```")


def _is_blank(answer: Any) -> bool:
    """Is there still a ``...`` in this value, or in this function?"""
    if code := getattr(getattr(answer, "score", answer), "__code__", None):
        return ... in code.co_consts
    if isinstance(answer, dict):
        answer = list(answer.values())
    return any(map(_is_blank, answer)) if isinstance(answer, list | tuple) else answer is ...


@cache
def _solutions() -> dict[str, str]:
    """Each ``## name`` section of the pages in solutions/."""
    found: dict[str, str] = {}
    for page in (resources.files(__name__) / "solutions").iterdir():
        if page.name.endswith(".md"):
            _, *parts = re.split(r"(?m)^## (.+)\n", page.read_text("utf-8"))
            found.update(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
    return found
