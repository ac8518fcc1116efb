"""Telling the user something on the side, without it becoming part of a result."""

import os
import sys


def quiet() -> bool:
    """Stored notebooks are made and checked without progress bars and remarks on waiting."""
    return bool(os.getenv("KLONDIKE_QUIET"))


def notice(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
