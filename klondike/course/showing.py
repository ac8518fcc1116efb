"""Showing worked solutions and source code."""

import inspect
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import Markdown, display

from klondike.course.exercises import solution_text


class _Solution(Markdown):
    """Markdown that shows itself at most once in each run of a cell."""

    _shown_in: int | None = None

    def _ipython_display_(self) -> None:
        if (shell := get_ipython()) is None:
            print(self.data)
        elif self._shown_in != shell.execution_count:
            self._shown_in = shell.execution_count
            display({"text/markdown": self.data, "text/plain": self.data}, raw=True)


def solution(exercise: str) -> Markdown:
    """Show the worked solution of an exercise, once, wherever the call stands in its cell.

    >>> from klondike.course import solution
    >>> shown = solution("dig-deepest")  # doctest: +ELLIPSIS
    The three moves are ...
    """
    worked = _Solution(solution_text(exercise))  # type: ignore[no-untyped-call]
    worked._ipython_display_()
    return worked


def source(*functions: Callable[..., Any]) -> Markdown:
    """Show how functions or scored strategies are written.

    >>> from klondike.course import source
    >>> "move.reveals" in source(klondike.strategies.expert).data
    True
    """
    texts = [inspect.getsource(part) for f in functions for part in getattr(f, "parts", [f])]
    return Markdown("```python\n" + "\n\n".join(texts) + "```")
