"""A progress bar for long work, which is gone when the work is done."""

import html
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from klondike.notices import notebook_shell, quiet

DELAY, REDRAW = 0.5, 0.2  # seconds


@contextmanager
def progress_bar(total: int, unit: str, shown: bool = True) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each count of things done. 0 keeps the clock going."""
    if quiet() or not shown:
        yield lambda count: None
        return
    bar = (
        _NotebookBar(total, unit)
        if notebook_shell()
        else tqdm(total=total, unit=f" {unit}", delay=DELAY, miniters=0, leave=False)
    )
    try:
        yield bar.update
    finally:
        bar.close()


class _NotebookBar:
    """Plain HTML that is replaced in place. A widget, even a closed one, would be saved with the
    notebook, and reopen as an error.
    """

    def __init__(self, total: int, unit: str) -> None:
        from IPython.display import DisplayHandle

        self._total, self._unit, self._done = total, unit, 0
        self._start = time.monotonic()
        self._due = self._start + DELAY
        self._handle, self._shown = DisplayHandle(), False

    def update(self, count: int) -> None:
        self._done += count
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + REDRAW
        if not self._shown:  # empty at first, since an Output widget would never replace it
            self._shown = True
            self._handle.display({}, raw=True)
        text = f"{self._done:,} of {self._total:,} {self._unit}"
        if self._done:
            left = (now - self._start) * (self._total - self._done) / self._done
            text += f", {tqdm.format_interval(left)} left"
        bar = (
            f'<progress value="{self._done}" max="{self._total}" '
            'style="width: 20em; max-width: 50%; vertical-align: middle"></progress> '
        )
        self._handle.update({"text/html": bar + html.escape(text), "text/plain": text}, raw=True)

    def close(self) -> None:
        if self._shown:
            self._handle.update({}, raw=True)
