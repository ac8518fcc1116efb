"""Noticing a user's function that does not return. docs/reference/limits.md states the limits.

A thread samples the stack, so the function runs where it always would, and at full speed.
"""

import ctypes
import gc
import linecache
import sys
import threading
import time
import traceback
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple, Self

from klondike.support.notices import notice

INTERVAL = 0.1  # seconds between two samples
WARN_AFTER = 4.0  # seconds in one call of a strategy
_NOT_TIMED = {"numba.core.dispatcher", "importlib._bootstrap"}  # compiling and importing
_SAMPLING = threading.Lock()


class Call(NamedTuple):
    """A call of a user's function that has not returned yet."""

    thread: int
    seconds: float
    frames: list[FrameType]  # from the one that seems to hold the loop, out to the call itself

    def raise_inside(self, kind: type[BaseException]) -> None:
        thread = ctypes.c_ulong(self.thread)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(kind))


class Watchdog:
    """Within ``with``, gives ``on_sample`` the calls in progress, every ``INTERVAL``.

    These are the calls of ``code`` in any thread. Without ``code``, it is the call that the
    ``with`` block makes, directly or not, to a function from outside this package.
    """

    def __init__(
        self, on_sample: Callable[[list[Call]], None], code: Container[CodeType] | None = None
    ) -> None:
        self._on_sample, self._code, self._ended = on_sample, code, threading.Event()
        self._ages: dict[FrameType, float] = {}  # a frame is one call of a function

    def __enter__(self) -> Self:
        self._callers = {frame for frame, _ in traceback.walk_stack(sys._getframe())}  # noqa: SLF001
        self._watched = threading.get_ident()
        self._thread = threading.Thread(target=self._run, name="klondike watchdog", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self._ended.set()
        self._thread.join()
        self._callers, self._ages = set(), {}

    def _run(self) -> None:
        now = time.monotonic()
        while not self._ended.wait(INTERVAL):
            before, now = now, time.monotonic()
            elapsed = min(now - before, 3 * INTERVAL)  # the machine may have been asleep
            self._on_sample(list(self._calls(elapsed)))

    def _calls(self, elapsed: float) -> Iterator[Call]:
        before, self._ages = self._ages, {}
        for thread, stack in _stacks().items():
            while stack and not self._is_users(thread, stack[-1]):
                stack.pop()
            if not stack:
                continue
            timed = _NOT_TIMED.isdisjoint(frame.f_globals.get("__name__") for frame in stack)
            written = [frame for frame in stack if frame.f_globals is stack[-1].f_globals]
            for frame in written:
                self._ages[frame] = before.get(frame, 0.0) + (elapsed if timed else 0.0)
            seconds = self._ages[stack[-1]]
            yield Call(thread, seconds, [f for f in written if self._ages[f] >= seconds / 2])

    def _is_users(self, thread: int, frame: FrameType) -> bool:
        if self._code is not None:
            return frame.f_code in self._code
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        return thread == self._watched and frame not in self._callers and package != "klondike"


def _stacks() -> dict[int, list[FrameType]]:
    """Each thread's frames, from the innermost out.

    Python 3.11 can crash if it collects garbage while it reads the frames of a running thread.
    """
    with _SAMPLING:
        collecting = gc.isenabled()
        gc.disable()
        try:
            innermost = sys._current_frames()  # noqa: SLF001 (documented)
            return {t: [f for f, _ in traceback.walk_stack(innermost[t])] for t in innermost}
        finally:
            if collecting:
                gc.enable()


class Link:
    """Between whoever waits for some work and the threads that do it.

    In a worker process, ``send`` passes what there is to tell on to the parent's own link.
    """

    def __init__(self, send: Callable[[tuple[str, str]], object] | None = None) -> None:
        self.stop = threading.Event()  # set once the work is no longer wanted
        self._send, self._topics = send or (lambda news: notice(news[1])), set[str]()

    def tell(self, topic: str, text: str) -> None:
        """Many workers may meet the same trouble, and only the first is heard."""
        if topic not in self._topics:
            self._topics.add(topic)
            self._send((topic, text))


class Watch(Watchdog):
    """Names a strategy that has not answered for ``WARN_AFTER`` seconds.

    Python interrupts only the main thread, so ``link.stop`` is passed on as an interrupt.
    """

    def __init__(self, link: Link | None = None) -> None:
        super().__init__(self._warn)
        self._link = link or Link()
        self.on("", str)

    def on(self, name: str, place: Callable[[], str]) -> None:
        """Say which strategy plays from here on, and how to tell where it is."""
        self._name, self._place = name, place

    def _warn(self, calls: list[Call]) -> None:
        for call in calls:
            if self._link.stop.is_set() and call.seconds > 3 * INTERVAL:
                call.raise_inside(KeyboardInterrupt)
            elif call.seconds > WARN_AFTER:
                frame, file = call.frames[0], Path(call.frames[0].f_code.co_filename)
                in_cell = file.stem.isdigit()
                source = frame.f_code.co_name if in_cell else file.name
                self._link.tell(
                    f"{self._name} stuck",
                    f"Strategy {self._name!r} has not answered for {call.seconds:.0f} seconds "
                    f"{self._place()}, in line {frame.f_lineno} of {source}. If that is a loop "
                    "that never ends, interrupt the run.",
                )


class Stuck(BaseException):
    """Where code ran out of time. It is no Exception, so ``except Exception`` lets it by."""

    def __init__(self, frame: FrameType) -> None:
        code = frame.f_code
        self.function, self.line = code.co_name, frame.f_lineno or code.co_firstlineno
        self.source = linecache.getline(code.co_filename, self.line).strip()


class _Stop(BaseException):
    """Raised inside the thread that is stuck, and made there too."""

    def __init__(self) -> None:
        sys.settrace(lambda *_: None)  # or Python would not call _stop_again


def _stop_again(frame: FrameType, event: str, _: object) -> Any:
    """Traces code once it is stuck, so that a bare ``except:`` cannot carry on."""
    if event == "line":
        raise _Stop
    return _stop_again


@contextmanager
def time_limit(code: Container[CodeType], seconds: float) -> Iterator[None]:
    """Stop any single call of this code that lasts over ``seconds``, and raise Stuck."""
    stuck, debugger = list[Stuck](), sys.gettrace()

    def stop_late_calls(calls: list[Call]) -> None:
        for call in calls:
            if call.seconds > seconds:
                stuck.append(Stuck(call.frames[0]))
                for frame in call.frames:
                    frame.f_trace = _stop_again
                call.raise_inside(_Stop)

    try:
        with Watchdog(stop_late_calls, code):
            yield
    finally:
        if stuck:
            sys.settrace(debugger)
            raise stuck[0]
