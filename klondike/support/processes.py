"""Child processes that end with their parent, together with every process that they start."""

import ctypes
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, STDOUT, Popen
from typing import Any

import psutil

_WINDOWS_FLAGS = 0x4 | 0x200  # start suspended, and in a group that Ctrl+C does not reach
_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000


class Child:
    """Calls ``function(send, *arguments)`` in a new Python, in an empty temporary folder.

    What it gives to ``send`` comes out of ``receive``. Messages go through a file, so that neither
    side ever blocks: on Windows, a thread that waits on standard input stops NumPy from loading.
    """

    def __init__(
        self, function: Callable[..., object], *arguments: object, env: dict[str, str] | None = None
    ) -> None:
        self._folder = folder = Path(tempfile.mkdtemp(prefix="klondike-"))
        (folder / "work").mkdir()
        (folder / "call").write_bytes(pickle.dumps((function, arguments)))
        self._messages = (folder / "messages").open("w+b")
        with (folder / "output").open("wb") as output:
            self.process = Popen(
                [sys.executable, "-P", "-m", __name__, function.__module__, str(os.getpid())],
                stdin=DEVNULL,
                stdout=output,
                stderr=STDOUT,
                cwd=folder / "work",
                env=os.environ | {"PYTHONUTF8": "1", "PYTHONPATH": python_path()} | (env or {}),
                start_new_session=True,
                creationflags=_WINDOWS_FLAGS if psutil.WINDOWS else 0,
            )
        self._kill_all = _group(self.process.pid)

    def receive(self) -> list[Any]:
        """The messages that have arrived, whole, since the last call."""
        messages = []
        while True:
            start = self._messages.tell()
            try:
                messages.append(pickle.load(self._messages))
            except (EOFError, pickle.UnpicklingError):
                self._messages.seek(start)
                return messages

    def output(self) -> str:
        return (self._folder / "output").read_text("utf-8", "replace")

    def close(self) -> None:
        """Kill the process and all that it started, and delete its folder."""
        with suppress(OSError):  # they have all ended
            self._kill_all()
        self.process.kill()
        self.process.wait()
        self._messages.close()
        shutil.rmtree(self._folder, ignore_errors=True)


def python_path(without: Path | None = None) -> str:
    """The PYTHONPATH with which a child imports what this process does."""
    places = (Path(place).resolve() for place in sys.path)
    return os.pathsep.join(str(place) for place in places if place != without)


def _group(pid: int) -> Callable[[], object]:
    """A function that kills a new process with its descendants, even after it has died itself."""
    if sys.platform == "win32":  # a job object, which Windows also closes if this process dies
        kernel, handle = ctypes.windll.kernel32, ctypes.c_void_p
        job, limits = handle(kernel.CreateJobObjectW(None, None)), (ctypes.c_uint32 * 36)()
        limits[4] = _KILL_ON_JOB_CLOSE  # LimitFlags, in JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        process = handle(kernel.OpenProcess(0x101, False, pid))  # to set limits, and to terminate
        kernel.AssignProcessToJobObject(job, process)
        kernel.CloseHandle(process)
        psutil.Process(pid).resume()
        return lambda: kernel.CloseHandle(job)
    return lambda: os.killpg(pid, signal.SIGKILL)


def end_with_parent(parent: int) -> None:
    """For a pool's worker: leave interrupts to the process ``parent``, and do not outlive it."""

    def watch() -> None:
        _wait_for_end(parent)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter interrupts the whole process group
    threading.Thread(target=watch, daemon=True).start()


def _wait_for_end(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)


def _main(parent: int, folder: Path) -> None:
    # The guard is a process, because a loop inside a C function would keep a thread from running.
    if sys.platform != "win32" and os.fork() == 0:
        _wait_for_end(parent)
        shutil.rmtree(folder, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)
    function, arguments = pickle.loads((folder / "call").read_bytes())
    with (folder / "messages").open("ab", buffering=0) as messages:
        function(lambda message: messages.write(pickle.dumps(message)), *arguments)


if __name__ == "__main__":
    parent = int(sys.argv.pop())
    del sys.argv[1:]  # the module's name is there only to show in a list of processes
    _main(parent, Path.cwd().parent)
