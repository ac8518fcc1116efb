"""Showing worked solutions and source code."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import Markdown, display

from klondike.course.exercises import solution_text


class _Solution(Markdown):
    """Markdown that shows itself at most once in each run of a cell."""

    _shown_in: int | None = None

    def show(self) -> None:
        if (shell := get_ipython()) is None:
            print(self.data)
        elif self._shown_in != shell.execution_count:
            self._shown_in = shell.execution_count
            display({"text/markdown": self.data, "text/plain": self.data}, raw=True)

    _ipython_display_ = show


def solution(exercise: str) -> Markdown:
    """Show the worked solution of an exercise, once, wherever the call stands in its cell."""
    worked = _Solution(solution_text(exercise))  # type: ignore[no-untyped-call]
    worked.show()
    return worked


def source(*functions: Callable[..., Any]) -> Markdown:
    """Show how functions or scored strategies are written."""
    texts = [inspect.getsource(part) for f in functions for part in getattr(f, "parts", [f])]
    return Markdown("```python\n" + "\n\n".join(texts) + "```")


def forgive_uncommented_solutions() -> None:
    """Some copies of the lessons say to remove the # of ``# solution(...)``, leaving a space."""
    if shell := get_ipython():
        shell.input_transformers_cleanup.append(_without_stray_space)


def _without_stray_space(lines: list[str]) -> list[str]:
    mended, space_is_meant = [], False
    for line in lines:
        if not space_is_meant and re.match(r""" solution\(["'][\w-]+["']\)""", line):
            line = line[1:]
        if code := line.partition("#")[0].rstrip():
            space_is_meant = bool(code.endswith(":") or re.match(r" \S", code))
        mended.append(line)
    return mended
