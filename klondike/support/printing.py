"""Keeping a ``print`` in a scored function from flooding the screen."""

import os
import sys
import time
from typing import Any

MOST_LINES = 10
PAUSE = 1.0  # seconds without a print, after which lines are shown again


class FewLines:
    """Shows only the first lines of each burst of printing."""

    def __init__(self, name: str) -> None:
        self.name, self.lines, self.latest = name, 0, -PAUSE
        self._process = os.getpid()

    def show(self, stream: Any, text: str) -> None:
        if os.getpid() != self._process:  # a worker gets a new copy for each few deals
            return
        if time.monotonic() > self.latest + PAUSE:
            self.lines = 0
        self.latest = time.monotonic()
        if self.lines < MOST_LINES:
            stream.write(text)
            self.lines += text.count("\n")
            if self.lines >= MOST_LINES:
                stream.write(
                    f"... {self.name} is asked twice about each of very many moves, so the rest "
                    "of what it prints is left out.\n"
                )


class Limited:
    """Stands in for ``sys.stdout`` within a ``with`` block."""

    def __init__(self, limit: FewLines) -> None:
        self._limit, self._stream = limit, sys.stdout

    def __enter__(self) -> None:
        if not isinstance(self._stream, Limited):  # else a caller, or another thread, sees to it
            sys.stdout = self

    def __exit__(self, *_: object) -> None:
        if sys.stdout is self:
            sys.stdout = self._stream

    def write(self, text: str) -> int:
        self._limit.show(self._stream, text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
