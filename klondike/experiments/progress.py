"""A progress bar for long work, which is gone when the work is done."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from klondike.languages.catalogue import say
from klondike.support.notices import notebook_shell, quiet

DELAY, REDRAW = 0.5, 0.2  # seconds


@contextmanager
def progress_bar(total: int, unit: str, shown: bool = True) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each count of things done. 0 keeps the clock going."""
    kind, file = (_NotebookBar, io.StringIO()) if notebook_shell() else (_Bar, None)
    timing: dict[str, Any] = {"delay": DELAY, "mininterval": REDRAW, "miniters": 0}
    hidden = quiet() or not shown
    with kind(total=total, unit=unit, file=file, leave=False, disable=hidden, **timing) as bar:
        yield bar.update


class _Bar(tqdm):  # type: ignore[type-arg]
    def __str__(self) -> str:
        done, total, seconds = (self.format_dict[key] for key in ("n", "total", "elapsed"))
        left = self.format_interval(seconds * (total - done) / done) if done else "?"
        return say(f"progress.{self.unit}", done=done, total=total, time=left)


class _NotebookBar(_Bar):
    """Plain HTML, replaced in place. A widget, even a closed one, would reopen as an error."""

    _handle: Any = None

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        from IPython.display import display

        # It starts empty, since an Output widget would never replace it, and it ends empty.
        self._handle = self._handle or display({}, raw=True, display_id=True)
        style = "width: 20em; max-width: 50%; vertical-align: middle"
        bar = f'<progress value="{self.n}" max="{self.total}" style="{style}"></progress> {self}'
        shown = {} if msg == "" else {"text/html": bar, "text/plain": str(self)}
        self._handle.update(shown, raw=True)
