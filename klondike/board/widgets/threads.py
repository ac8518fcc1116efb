"""Clicks, cells and searches each have a thread. These keep a board in step with the last two."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from klondike.engine.game import Game

T = TypeVar("T")

LOCK = threading.RLock()  # one for all boards, as they may share a game
REDRAW_SECONDS = 0.1


class Follower:
    """Calls ``redraw`` when a game changes, but seldom while a cell plays many moves."""

    def __init__(self, redraw: Callable[[], None]) -> None:
        self.game: Game | None = None
        self.paused = False
        self._redraw = redraw
        self._drawn_at = 0.0
        self._timer: threading.Timer | None = None

    def follow(self, game: Game | None) -> None:
        if game is not self.game:
            if self.game:
                self.game.unwatch(self._changed)
            if game:
                game.watch(self._changed)
            self.game = game

    def _changed(self) -> None:
        with LOCK:
            if self.paused or self._timer:
                return
            if time.monotonic() - self._drawn_at > REDRAW_SECONDS:
                self._catch_up()
            else:
                self._timer = threading.Timer(REDRAW_SECONDS, self._catch_up)
                self._timer.start()

    def _catch_up(self) -> None:
        with LOCK:
            self._timer = None
            self._redraw()
            self._drawn_at = time.monotonic()


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, this thread does not hold up the kernel's shutdown."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
