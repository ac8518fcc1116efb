"""A progress bar for long work, which is gone when the work is done."""

import html
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from tqdm import tqdm

from klondike.support.notices import notebook_shell, quiet

DELAY, REDRAW = 0.5, 0.2  # seconds


@contextmanager
def progress_bar(
    total: int, unit: str, shown: bool = True, describe: Callable[[int, str], str] | None = None
) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each count of things done. 0 keeps the clock going.

    ``describe`` puts the count so far and the time left into words, where English will not do.
    """
    start, done = time.monotonic(), 0
    due, draw = start + DELAY, None

    def advance(count: int) -> None:
        nonlocal done, due, draw
        done += count
        if shown and (now := time.monotonic()) >= due and not quiet():
            due = now + REDRAW
            left = tqdm.format_interval((now - start) * (total - done) / done) if done else "?"
            draw = draw or (_notebook_bar if notebook_shell() else _terminal_bar)(total, at_end)
            english = f"{done:,} of {total:,} {unit}, {left} left"
            draw(done, describe(done, left) if describe else english)

    with ExitStack() as at_end:
        yield advance


def _terminal_bar(total: int, at_end: ExitStack) -> Callable[[int, str], None]:
    bar = at_end.enter_context(tqdm(total=total, leave=False, bar_format="|{bar:30}| {desc}"))

    def draw(done: int, text: str) -> None:
        bar.n = done
        bar.set_description_str(text)

    return draw


def _notebook_bar(total: int, at_end: ExitStack) -> Callable[[int, str], None]:
    """Plain HTML, replaced in place. A widget, even a closed one, would reopen as an error."""
    from IPython.display import DisplayHandle

    handle = DisplayHandle()
    handle.display({}, raw=True)  # empty, since an Output widget would never replace it
    at_end.callback(handle.update, {}, raw=True)
    style = "width: 20em; max-width: 50%; vertical-align: middle"

    def draw(done: int, text: str) -> None:
        bar = f'<progress value="{done}" max="{total}" style="{style}"></progress> '
        handle.update({"text/html": bar + html.escape(text), "text/plain": text}, raw=True)

    return draw
