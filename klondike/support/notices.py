"""Telling the user something on the side, without it becoming part of a result."""

import os
import sys
from typing import Any


def quiet() -> bool:
    """Stored notebooks are made and checked without progress bars and remarks on waiting."""
    return bool(os.getenv("KLONDIKE_QUIET"))


def notice(text: str) -> None:
    from tqdm import tqdm

    tqdm.write(text, file=sys.stderr)  # on a line of its own, above any progress bar
    sys.stderr.flush()


def notebook_shell() -> Any:
    """IPython's shell if this is a notebook's kernel, or else None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None
