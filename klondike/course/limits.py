"""Keeping a student's code from running, or printing, without end."""

import ctypes
import io
import linecache
import sys
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import CodeType, FrameType
from typing import Any, TextIO

_TICK = 0.05  # seconds between two looks at what is running
_LONGEST_TICK = 0.25  # beyond this, the machine was asleep or swamped
_NOT_THEIR_TIME = {"numba.core.dispatcher", "importlib._bootstrap"}  # compiling and importing
_MOST_LINES, _MOST_CHARACTERS = 8, 2_000


class Stuck(BaseException):
    """Says where code ran out of time. No Exception, so that ``except Exception`` lets it by."""


class _Stop(BaseException):
    """Raised inside the thread that is stuck, and made there too."""

    def __init__(self) -> None:
        sys.settrace(lambda *_: None)  # or Python would not call _stop_again


def _stop_again(frame: FrameType, event: str, _: object) -> Any:
    """Traces their code once it is stuck, so that a bare ``except:`` cannot carry on."""
    if event == "line":
        raise _Stop
    return _stop_again


@contextmanager
def time_limit(theirs: set[CodeType], seconds: float) -> Iterator[None]:
    """Raise Stuck if a single call of this code lasts too long.

    The code runs where it always would, at full speed, while a thread looks on. Timing each call
    by itself means that a check may take as long as a slow machine needs.
    """
    watch, debugger = _Watch(theirs, seconds), sys.gettrace()
    watch.start()
    try:
        yield
    finally:
        watch.done.set()
        watch.join()
        if watch.place:
            sys.settrace(debugger)
            raise Stuck(watch.place)


class _Watch(threading.Thread):
    def __init__(self, theirs: set[CodeType], seconds: float) -> None:
        super().__init__(name="klondike time limit", daemon=True)
        self.theirs, self.seconds = theirs, seconds
        self.done = threading.Event()
        self.place = ""
        self.ages: dict[FrameType, float] = defaultdict(float)  # a frame is one call of a function

    def run(self) -> None:
        now = time.monotonic()
        while not self.done.wait(_TICK):
            before, now = now, time.monotonic()
            stacks = {
                thread: [frame for frame, _ in traceback.walk_stack(innermost)]
                for thread, innermost in sys._current_frames().items()  # noqa: SLF001 (documented)
            }
            modules = {f.f_globals.get("__name__") for stack in stacks.values() for f in stack}
            if modules.isdisjoint(_NOT_THEIR_TIME):
                for thread, stack in stacks.items():
                    self.look_at(thread, stack, min(now - before, _LONGEST_TICK))

    def look_at(self, thread: int, stack: list[FrameType], elapsed: float) -> None:
        """A stack has its innermost call first."""
        call = next((frame for frame in reversed(stack) if frame.f_code in self.theirs), None)
        if call is None:
            return
        inside = stack[: stack.index(call) + 1]
        written = [frame for frame in inside if frame.f_globals is call.f_globals]
        for frame in written:
            self.ages[frame] += elapsed
        if self.ages[call] > self.seconds:
            # The loop is in the innermost of their functions that has been running for long.
            looping = next(frame for frame in written if self.ages[frame] > self.seconds / 2)
            self.place = self.place or _place(looping)
            for frame in written:
                frame.f_trace = _stop_again
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(_Stop))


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
