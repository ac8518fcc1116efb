"""Keeping a student's code from running, or printing, without end."""

import ctypes
import io
import linecache
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import CodeType, FrameType
from typing import TextIO

_TICK = 0.05  # seconds between two looks at what is running
_NOT_THEIR_TIME = {"numba.core.dispatcher", "importlib._bootstrap"}  # compiling and importing
_MOST_LINES, _MOST_CHARACTERS = 8, 2_000


class Stuck(BaseException):
    """Says where code ran out of time. No Exception, so that ``except Exception`` lets it by."""


@contextmanager
def time_limit(theirs: set[CodeType], seconds: float) -> Iterator[None]:
    """Raise Stuck if a single call of this code lasts too long.

    The code runs where it always would, at full speed, while a thread looks on. Timing each call
    by itself means that a check may take as long as a slow machine needs.
    """
    watch = _Watch(theirs, seconds)
    watch.start()
    try:
        yield
    except Stuck:
        pass
    finally:
        watch.done.set()
        watch.join()
        if watch.place:  # also if their code caught it, and went on to return or to fail
            raise Stuck(watch.place)


class _Watch(threading.Thread):
    def __init__(self, theirs: set[CodeType], seconds: float) -> None:
        super().__init__(name="klondike time limit", daemon=True)
        self.theirs, self.patience = theirs, seconds / _TICK
        self.done = threading.Event()
        self.place = ""
        self.ticks: Counter[FrameType] = Counter()  # a frame is one call of a function

    def run(self) -> None:
        while not self.done.wait(_TICK):
            stacks = {
                thread: [frame for frame, _ in traceback.walk_stack(innermost)]
                for thread, innermost in sys._current_frames().items()  # noqa: SLF001 (documented)
            }
            modules = {f.f_globals.get("__name__") for stack in stacks.values() for f in stack}
            if modules.isdisjoint(_NOT_THEIR_TIME):
                for thread, stack in stacks.items():
                    self.look_at(thread, stack)

    def look_at(self, thread: int, stack: list[FrameType]) -> None:
        """A stack has its innermost call first."""
        calls = [frame for frame in stack if frame.f_code in self.theirs]
        if not calls:
            return
        written = [frame for frame in stack if frame.f_globals is calls[-1].f_globals]
        self.ticks.update({*calls, *written})
        if self.ticks[calls[-1]] > self.patience:
            # The loop is in the innermost of their functions that has been running for long.
            looping = next(frame for frame in written if self.ticks[frame] > self.patience / 2)
            self.place = self.place or _place(looping)
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(Stuck))


def _place(frame: FrameType) -> str:
    code = frame.f_code
    number = frame.f_lineno or code.co_firstlineno
    line = linecache.getline(code.co_filename, number).strip()
    return f"in {code.co_name}, at line {number}" + (f":\n    {line}" if line else ".")


@contextmanager
def little_printing() -> Iterator[None]:
    """Let the first lines through. A check calls a function thousands of times."""
    head = _Head(sys.stdout)
    try:
        with redirect_stdout(head):
            yield
    finally:
        if head.shown and not head.shown.endswith("\n"):
            print()
        if head.cut:
            print("(The rest of what your code printed is left out.)")


class _Head(io.TextIOBase):
    def __init__(self, stream: TextIO) -> None:
        self.stream, self.shown, self.cut = stream, "", False

    def write(self, text: str) -> int:
        if not self.cut:
            lines = (self.shown + text)[:_MOST_CHARACTERS].splitlines(keepends=True)
            fits = "".join(lines[:_MOST_LINES])[len(self.shown) :]
            self.stream.write(fits)
            self.shown, self.cut = self.shown + fits, fits != text
        return len(text)
