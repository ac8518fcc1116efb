"""Noticing a strategy that does not answer. A thread looks on, so the games pay nothing for it."""

import ctypes
import inspect
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Self

from klondike.support.notices import notice

GLANCE, PATIENCE = 0.25, 4.0  # seconds
_SLOW_BY_RIGHT = ("numba", "importlib", "_frozen_importlib")


class Link:
    """Between whoever waits for some work and the threads that do it."""

    def __init__(self) -> None:
        self.stop = threading.Event()  # set once the work is no longer wanted
        self._topics: set[str] = set()

    def tell(self, topic: str, text: str) -> None:
        """Many workers may meet the same trouble, and only the first is heard."""
        if topic not in self._topics:
            self._topics.add(topic)
            self.show(topic, text)

    def show(self, topic: str, text: str) -> None:
        notice(text)


class Overdue(BaseException):
    """Raised inside a stuck strategy, for a caller that would like to try again more carefully."""


class Watch:
    """Within ``with``, names a strategy that is stuck: after some seconds, and when interrupted.

    Python interrupts only the main thread, so ``link.stop`` is passed on to it as an interrupt.
    """

    def __init__(self, link: Link | None = None) -> None:
        self._link, self._ended = link or Link(), threading.Event()
        self._stuck = ""  # where, if two glances in a row met the same call
        self.on("", str)

    def on(self, name: str, place: Callable[[], str], *, retry: bool = False) -> None:
        """Say whose turn it is, and how to tell where. With ``retry``, expect ``Overdue``."""
        self._name, self._place, self._retry = name, place, retry

    def __enter__(self) -> Self:
        here = inspect.currentframe()
        self._home, self._watched = here and here.f_back, threading.get_ident()
        self._thread = threading.Thread(target=self._look_on, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._ended.set()
        self._thread.join()
        self._home = None
        if isinstance(error, KeyboardInterrupt) and self._stuck:
            text = f"Strategy {self._name!r} was interrupted {self._stuck}."
            self._link.tell(f"{self._name} interrupted", text)

    def _look_on(self) -> None:
        last, since = None, 0.0
        while not self._ended.wait(GLANCE):
            call = self._users_call()
            if call is None or call is not last:
                last, since, self._stuck = call, time.monotonic(), ""
                continue
            code, seconds = call.f_code, time.monotonic() - since
            file = Path(code.co_filename)
            source = code.co_name if file.stem.isdigit() else file.name  # a cell's is a number
            self._stuck = f"{self._place()}, in line {call.f_lineno} of {source}"
            if self._link.stop.is_set():
                self._raise(KeyboardInterrupt)
            elif self._retry and seconds > PATIENCE / 4:
                self._retry = False
                self._raise(Overdue)
            elif seconds > PATIENCE:
                self._link.tell(
                    f"{self._name} stuck",
                    f"Strategy {self._name!r} has not answered for {seconds:.0f} seconds "
                    f"{self._stuck}. If that is a loop that never ends, interrupt the run.",
                )

    def _users_call(self) -> FrameType | None:
        """The outermost call, made within the ``with``, to code that is not this package's."""
        frame, call = sys._current_frames().get(self._watched), None  # noqa: SLF001 (documented)
        while frame and frame is not self._home:
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if package != "klondike":
                call = None if package in _SLOW_BY_RIGHT else frame
            frame = frame.f_back
        return call

    def _raise(self, kind: type[BaseException]) -> None:
        thread = ctypes.c_ulong(self._watched)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(kind))
