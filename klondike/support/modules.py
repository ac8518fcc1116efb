"""Telling a user's own modules, which may change at any time, from those that are installed."""

import sys
import sysconfig
from functools import lru_cache
from pathlib import Path


@lru_cache(maxsize=4096)
def is_installed(name: str, file: str | None) -> bool:
    """Is the module with this ``__name__`` and ``__file__`` Python's, a library's or ours?"""
    package = name.partition(".")[0]
    if package == "klondike" or not file:
        return package in ("klondike", *sys.stdlib_module_names)
    in_library = not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
    return in_library or Path(file).is_relative_to(sysconfig.get_path("stdlib"))
