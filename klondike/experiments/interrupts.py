"""One interrupt stops a notebook's cell, and pressing twice loses nothing.

A long call that is interrupted returns the part that it has done, so the cell runs on. This module
keeps a later long call in that cell from starting, and the cells behind it from running.
"""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from klondike.languages.catalogue import say
from klondike.support.notices import notebook_shell, notice

REPEAT_SECONDS = 3.0  # presses that are this close together stop a call only once

_quiet_until, _pressed_again = 0.0, False
_call_interrupted = False  # whether the latest long call has had its interrupt
_stopped_request: object = None  # the kernel's message that ran the interrupted cell


class NotStarted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [f"KeyboardInterrupt: {self}"]


@contextmanager
def long_call() -> Iterator[None]:
    """Around a wait that can be interrupted. A script has no cells: there, two presses stop it."""
    global _call_interrupted
    shell = notebook_shell()
    stopped = shell.get_parent() == _stopped_request if shell else _pressed_again and _is_quiet()
    if stopped:
        raise NotStarted(say("progress.not_started"))
    _call_interrupted = False
    in_main = threading.current_thread() is threading.main_thread()
    if in_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _on_interrupt)
    try:
        yield
    finally:  # after an interrupt the handler stays, while the result is built and stored
        if in_main and signal.getsignal(signal.SIGINT) is _on_interrupt and not _is_quiet():
            signal.signal(signal.SIGINT, signal.default_int_handler)


def stop_cell() -> None:
    """Let the running cell finish, and then count as interrupted, so that Run All stops there."""
    global _stopped_request
    if not (shell := notebook_shell()):
        return
    _stopped_request = shell.get_parent()

    def fail(result: Any) -> None:
        shell.events.unregister("post_run_cell", fail)
        if result and result.success and shell.get_parent() == _stopped_request:
            result.error_in_exec = KeyboardInterrupt()
            notice(say("progress.cells_skipped"))

    shell.events.register("post_run_cell", fail)


def _is_quiet() -> bool:
    return time.monotonic() < _quiet_until


def _on_interrupt(*_: object) -> None:
    global _quiet_until, _pressed_again, _call_interrupted
    _pressed_again = _is_quiet()
    if not (_pressed_again and _call_interrupted):
        _quiet_until, _call_interrupted = time.monotonic() + REPEAT_SECONDS, True
        raise KeyboardInterrupt
