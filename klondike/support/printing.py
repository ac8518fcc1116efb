"""Keeping a ``print`` in a function that is called thousands of times from flooding the screen."""

import os
import sys
import time
from typing import Any

MOST_LINES, MOST_CHARACTERS = 10, 2_000
PAUSE = 1.0  # seconds without a print, after which lines are shown again


class PrintLimit:
    """Within ``with limit.applied():``, shows the start of what is printed, and then ``note``."""

    def __init__(self, note: str) -> None:
        self._note, self._process = note, os.getpid()
        self.reset()

    def reset(self) -> None:
        self._shown, self._cut, self._latest = "", False, time.monotonic()

    def applied(self) -> "_LimitedOutput":
        return _LimitedOutput(self)

    def write(self, stream: Any, text: str) -> None:
        if os.getpid() != self._process:  # a worker gets a new copy for each few deals
            return
        if time.monotonic() > self._latest + PAUSE:
            self.reset()
        self._latest = time.monotonic()
        if not self._cut:
            lines = (self._shown + text)[:MOST_CHARACTERS].splitlines(keepends=True)
            fits = "".join(lines[:MOST_LINES])[len(self._shown) :]
            stream.write(fits)
            self._shown, self._cut = self._shown + fits, fits != text
            if self._cut:
                self.end_line(stream)
                stream.write(self._note + "\n")

    def end_line(self, stream: Any) -> None:
        if self._shown and not self._shown.endswith("\n"):
            self._shown += "\n"
            stream.write("\n")


class _LimitedOutput:
    def __init__(self, limit: PrintLimit) -> None:
        self._limit, self._stream = limit, sys.stdout

    def __enter__(self) -> None:
        if not isinstance(self._stream, _LimitedOutput):  # else a caller or a thread sees to it
            sys.stdout = self

    def __exit__(self, *_: object) -> None:
        if sys.stdout is self:
            sys.stdout = self._stream
            self._limit.end_line(self._stream)

    def write(self, text: str) -> int:
        self._limit.write(self._stream, text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
