"""An interrupt propagates, as everywhere in Python. What the run had finished is put by."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from klondike.languages.catalogue import say
from klondike.strategies.autoplay import StrategyError

# Of the latest run that did not end well: how to get its result, and how much of it is done.
_stopped: tuple[Callable[[], Any], Callable[[], Any]] = (lambda: None, lambda: 0)


def interrupted() -> Any:
    """The finished part of the latest ``compare``, ``solve_many`` or ``tournament`` that stopped.

    It is what that call would have returned, marked as ``partial``. A run stops when you interrupt
    it, or when its workers keep dying.
    """
    result, done = _stopped
    if not done():
        raise RuntimeError(say("progress.nothing_kept"))
    return result()


@contextmanager
def keeping(result: Callable[[], Any], done: Callable[[], Any], unit: str) -> Iterator[None]:
    """If the block is stopped with some ``unit`` done, ``interrupted`` gives ``result()``."""
    global _stopped
    earlier, _stopped = _stopped, (result, done)  # in advance, so a second interrupt loses nothing
    try:
        yield
    except StrategyError:  # which is to be mended, and not carried on from
        _stopped = earlier
        raise
    except (KeyboardInterrupt, Exception) as error:
        _stopped = result, done  # and not a run that a strategy had started
        if done():
            error.add_note(say(f"progress.{unit}_kept", n=done()))
        raise
    _stopped = earlier
