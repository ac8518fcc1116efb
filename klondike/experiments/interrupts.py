"""An interrupt propagates, as everywhere in Python. What the run had finished is put by."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from klondike.languages.catalogue import say
from klondike.strategies.autoplay import StrategyError

_finished_part: Callable[[], Any] | None = None


def interrupted() -> Any:
    """The finished part of the latest ``compare``, ``solve_many`` or ``tournament`` that stopped.

    It is what that call would have returned, marked as ``partial``. A run stops when you interrupt
    it, or when its workers keep dying.
    """
    if _finished_part is None:
        raise RuntimeError(say("progress.nothing_kept"))
    return _finished_part()


@contextmanager
def keeping(result: Callable[[], Any], done: Callable[[], Any], unit: str) -> Iterator[None]:
    """If the block is stopped with some ``unit`` done, ``interrupted`` gives ``result()``."""
    global _finished_part
    try:
        yield
    except (KeyboardInterrupt, Exception) as error:
        if not isinstance(error, StrategyError):  # which is to be mended, and not carried on from
            _finished_part = result if done() else None
            if done():
                error.add_note(say(f"progress.{unit}_kept", n=done()))
        raise
