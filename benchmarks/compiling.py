"""What a first start costs: python -m benchmarks.compiling

It compiles everything into an empty cache, then loads it again, each time in a new process.
"""

import os
import subprocess
import sys
import tempfile

_MEASURE = """
import time, psutil
from klondike.warmup import main
main()
try:
    from resource import RUSAGE_SELF, getrusage
    peak = getrusage(RUSAGE_SELF).ru_maxrss * (1 if psutil.MACOS else 1024)
except ImportError:
    peak = psutil.Process().memory_info().peak_wset
print(f"{time.process_time():.1f} CPU seconds, at most {peak / 1e6:.0f} MB")
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        empty = {"NUMBA_CACHE_DIR": cache, "XDG_CACHE_HOME": cache, "KLONDIKE_QUIET": "1"}
        for name in ("compiling", "loading"):
            print(name, end=": ", flush=True)
            subprocess.run([sys.executable, "-c", _MEASURE], env=os.environ | empty, check=True)


if __name__ == "__main__":
    main()
