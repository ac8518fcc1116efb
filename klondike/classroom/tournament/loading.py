"""Running an entry's script or notebook, once, to get its ``strategy``."""

import ast
import linecache
import os
import reprlib
import shutil
import sys
from collections.abc import Callable
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from klondike.classroom.tournament import notebook
from klondike.classroom.tournament.definitions import ENTRY, Marker
from klondike.classroom.tournament.entries import Entry
from klondike.classroom.tournament.problems import SCRIPT, BadEntry
from klondike.course.folders import BUILT_IN
from klondike.strategies.autoplay import Strategy, name_of


def load(entry: Entry, begin: Callable[[str], object], remarks: list[str]) -> Strategy:
    """Run the entry in the current folder. ``begin`` is told of each cell of a notebook."""
    if entry.has_folder:
        shutil.copytree(entry.path.parent, ".", dirs_exist_ok=True)
    sys.path += [os.getcwd(), str(BUILT_IN)]  # a lesson imports lesson_plots
    is_script = entry.path.suffix.lower() == ".py"
    module = ModuleType(SCRIPT if is_script else "__main__")
    sys.modules[module.__name__], module.__file__ = module, str(entry.path)
    if is_script:
        _run_script(entry.path, module)
    else:
        notebook.run(entry.path, module, begin, remarks)
    if not hasattr(module, ENTRY):
        raise BadEntry(
            "It defines no `strategy`. Give your function that name, or add `strategy = its_name`, "
            'outside any function or `if __name__ == "__main__":`. Loop variables do not count.'
        )
    strategy: Strategy = getattr(module, ENTRY)
    if strategy is NotImplemented:
        raise BadEntry("It sets `strategy` inside a loop. After it, add `strategy = its_name`.")
    if not callable(strategy):
        raise BadEntry(f"Its `strategy` must be a function, not {reprlib.repr(strategy)}.")
    name_of(strategy)  # refuses a maker of strategies that was not called
    return strategy


def _run_script(path: Path, module: ModuleType) -> None:
    try:
        text, file = decode_source(path.read_bytes()), str(path)  # as Python does
    except (SyntaxError, UnicodeError):
        raise BadEntry(f"{path.name} is not UTF-8 text: save it again as UTF-8.") from None
    linecache.cache[file] = len(text), None, text.splitlines(True), file
    vars(module).update(display=print, get_ipython=lambda: notebook.shell_for(module))
    exec(compile(Marker().visit(ast.parse(text, file)), file, "exec"), vars(module))
