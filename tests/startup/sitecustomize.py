"""Run by every Python that the tests start. Collecting garbage would take a tenth of their time."""

import atexit
import gc

gc.set_threshold(100_000)
atexit.register(gc.freeze)
