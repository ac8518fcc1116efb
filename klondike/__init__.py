"""Klondike Solitaire for teaching: play a hand, write a strategy, put it on trial."""

import lazy_loader

__version__ = "2.0.0"

# __init__.pyi lists the public names. Each is imported when it is first used, because many of
# them need widgets, Numba or pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
