"""Running a notebook's cells in order, as IPython would, to get its ``strategy``."""

import ast
import asyncio
import json
import linecache
import re
import sys
import traceback
from collections.abc import Callable
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from klondike.classroom.tournament.definitions import ENTRY, Marker
from klondike.classroom.tournament.problems import BadEntry, printable

_DEFINITION = re.compile(r"\b(?:def|class|import|as) +strategy\b|\bstrategy *(=|:.*=)")
# These magics only wrap Python. Without them, the code in them keeps its cell and its lines.
_WRAPPERS = re.compile(r"\A\s*%%(time|prun|capture)\b.*|^%time ", re.MULTILINE)


class Shell(InteractiveShell):
    """What magics run in. It has no screen, and hides no error."""

    ask_exit = staticmethod(sys.exit)

    def enable_gui(self, gui: object = None) -> None:
        pass

    def showtraceback(self, *_: Any, **__: Any) -> None:
        raise


def shell_for(module: ModuleType) -> InteractiveShell:
    config = Config({"HistoryManager": {"enabled": False}})
    config.InteractiveShell.ast_transformers = [Marker()]  # for the code inside magics
    return Shell.instance(user_module=module, config=config, ipython_dir=str(Path.cwd()))


def run(path: Path, module: ModuleType, begin: Callable[[str], object], remarks: list[str]) -> None:
    """Run the tagged cells, or else all up to the last that defines ``strategy``."""
    cells, tagged = _cells(path)
    defining = [number for number, source in cells.items() if _defines(source)]
    last = max(set(defining) & set(tagged or cells), default=0)
    chosen = tagged or [number for number in cells if number <= last]
    if defining and defining[-1] != last:
        remarks.append(f"Cell {defining[-1]} defines `strategy`, but lacks the tag `entry`.")
    if last and not tagged and any(cells[number].strip() for number in cells if number > last):
        remarks.append(f"Cell {last} is the last to define `strategy`, so no later one was run.")
    shell, names = shell_for(module), vars(module)
    shell.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for number in chosen:
        begin(f"running cell {number}")
        cell, earlier = f"cell {number}", names.get(ENTRY)
        try:
            code = shell.compile(Marker().visit(_parse(cells[number], cell)), cell, "exec")
            if coroutine := eval(code, names):
                asyncio.run(coroutine)
        except BaseException as error:
            if number == last and names.get(ENTRY) is earlier:
                raise  # an earlier `strategy` is not the one that was handed in
            why = printable(f"{type(error).__name__}: {error}", 100)
            remarks.append(f"Cell {number} was passed over at line {_line(error, cell)} ({why}).")


def _line(error: BaseException, cell: str) -> int | None:
    """Where in the cell it came to the error."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == cell]
    return lines[0] if lines else getattr(error, "lineno", 1)


def _cells(path: Path) -> tuple[dict[int, str], list[int]]:
    """The code cells by number, and the numbers of those that are tagged ``entry``."""
    try:
        cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
        code = {n: cell for n, cell in cells if cell["cell_type"] == "code"}
        tagged = [n for n in code if "entry" in code[n].get("metadata", {}).get("tags", [])]
        return {n: "".join(code[n]["source"]) for n in code}, tagged
    except UnicodeDecodeError:
        raise BadEntry(f"{path.name} is not UTF-8 text: save it again as UTF-8.") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise BadEntry("It is damaged, or not a notebook. Save it again in Jupyter.") from None


def _parse(source: str, cell: str) -> ast.Module:
    linecache.cache[cell] = len(source), None, source.splitlines(True), cell
    source = _WRAPPERS.sub(lambda magic: "\n" * magic[0].count("\n"), source)
    blank = source.count("\n", 0, len(source) - len(source.lstrip()))  # which IPython drops
    return ast.parse("\n" * blank + TransformerManager().transform_cell(source), cell)


def may_define(path: Path) -> bool:
    """Does this script or notebook define ``strategy``? One that cannot be read may."""
    try:
        is_script = path.suffix.lower() == ".py"
        sources = [decode_source(path.read_bytes())] if is_script else _cells(path)[0].values()
    except (BadEntry, SyntaxError, ValueError):
        return True
    return any(map(_defines, sources))


def _defines(source: str) -> bool:
    try:
        (marker := Marker()).visit(_parse(source, "cell"))
    except SyntaxError:
        return bool(_DEFINITION.search(source))
    return marker.found
