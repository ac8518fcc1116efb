"""A progress bar for long work, which is gone when the work is done."""

import html
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from klondike.support.notices import notebook_shell, quiet

DELAY, REDRAW = 0.5, 0.2  # seconds


@contextmanager
def progress_bar(total: int, unit: str, shown: bool = True) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each count of things done. 0 keeps the clock going."""
    start, done = time.monotonic(), 0
    due = start + DELAY if shown and not quiet() else math.inf
    bar: _NotebookBar | _TerminalBar | None = None

    def advance(count: int) -> None:
        nonlocal bar, done, due
        done += count
        if (now := time.monotonic()) >= due:
            due = now + REDRAW
            text = f"{done:,} of {total:,} {unit}"
            if done:
                text += f", {tqdm.format_interval((now - start) * (total - done) / done)} left"
            bar = bar or (_NotebookBar if notebook_shell() else _TerminalBar)(total)
            bar.draw(done, text)

    try:
        yield advance
    finally:
        if bar:
            bar.close()


class _TerminalBar:
    def __init__(self, total: int) -> None:
        self._bar = tqdm(total=total, leave=False, bar_format="|{bar:30}| {desc}")
        self.close = self._bar.close

    def draw(self, done: int, text: str) -> None:
        self._bar.n = done
        self._bar.set_description_str(text)


class _NotebookBar:
    """Plain HTML that is replaced in place. A widget, even a closed one, would be saved with the
    notebook, and reopen as an error.
    """

    def __init__(self, total: int) -> None:
        from IPython.display import DisplayHandle

        self._total, self._handle = total, DisplayHandle()
        self._handle.display({}, raw=True)  # empty, since an Output widget would never replace it

    def draw(self, done: int, text: str) -> None:
        bar = (
            f'<progress value="{done}" max="{self._total}" '
            'style="width: 20em; max-width: 50%; vertical-align: middle"></progress> '
        )
        self._handle.update({"text/html": bar + html.escape(text), "text/plain": text}, raw=True)

    def close(self) -> None:
        self._handle.update({}, raw=True)
