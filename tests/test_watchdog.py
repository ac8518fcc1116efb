import subprocess
import sys

import pytest

# Garbage is collected as often as can be, and each collection lets the watched thread run on.
BUSY_COLLECTOR = """
import gc, sys, threading, time
from klondike.support import watchdog

def deep(n):
    return n and [deep(n - 1), sum(x for x in range(n))][0]

watchdog.INTERVAL, main, samples = 0, threading.get_ident(), []
sys.setswitchinterval(1e-5)
gc.callbacks.append(lambda *_: threading.get_ident() != main and time.sleep(0))
gc.set_threshold(1)
with watchdog.Watchdog(samples.append) as dog:
    while len(samples) < 100 and dog._thread.is_alive():
        deep(12)
assert len(samples) >= 100 and gc.isenabled()
"""


@pytest.mark.slow
def test_reading_a_running_stack_survives_the_garbage_collector():
    run = subprocess.run([sys.executable, "-c", BUSY_COLLECTOR], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
