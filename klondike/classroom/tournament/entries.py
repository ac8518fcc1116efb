"""A tournament's entries: finding them, loading one, and telling its author what went wrong."""

import json
import linecache
import reprlib
import sys
import traceback
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from types import FrameType, ModuleType

from klondike.strategies.autoplay import Strategy, StrategyError, name_of
from klondike.support.notices import notice

MODULE = "klondike_entry"  # not the file's name, which may be that of a library
LONGEST_ERROR = 500  # letters
_ONE_FILE = "An entry is one file, and can import only what is installed."
_ADVICE: dict[type[BaseException], str] = {
    EOFError: "Nobody is there to answer input(): take it out.",
    SystemExit: "Take out exit(). To give up a game, return None.",
    MemoryError: "It asked for too much memory.",
    ModuleNotFoundError: _ONE_FILE,
    FileNotFoundError: _ONE_FILE,
}

Call = tuple[FrameType, int]  # and its line


class BadEntry(Exception):
    """The message is all that the entry's author needs."""


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def find(folder: Path) -> dict[str, Path]:
    """By name: a file's stem, or its whole name if two files have the same stem."""
    if not folder.is_dir():
        raise NotADirectoryError(f"there is no folder {str(folder)!r}: give a folder of entries")
    seen = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__"))]
    paths = [p for p in seen if p.is_file() and (is_notebook(p) or p.suffix.lower() == ".py")]
    if others := [path.name for path in seen if path not in paths]:
        notice(f"Left out, as neither a .py file nor a notebook: {_printable(', '.join(others))}")
    if not paths:
        raise ValueError(f"there is no .py file or notebook in {str(folder)!r}")
    names = Counter(name for path in paths for name in (path.stem, path.name))
    return {_printable(path.stem if names[path.stem] == 1 else path.name): path for path in paths}


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def load(path: Path) -> Strategy:
    """Run a .py file, or the part of a notebook that its ``strategy`` needs."""
    data = path.read_bytes()
    text = data.decode(json.detect_encoding(data), errors="replace")
    module = sys.modules[MODULE] = ModuleType(MODULE)
    names = vars(module)
    names.update(__file__=str(path), display=print)
    if is_notebook(path):
        from klondike.classroom.tournament.entry_notebook import needed_for

        for code in needed_for("strategy", text):
            exec(code, names)
    else:
        linecache.cache[str(path)] = len(text), None, text.splitlines(True), str(path)
        exec(compile(text, path, "exec"), names)
    if "strategy" not in names:
        raise BadEntry(
            "It defines no `strategy`. Give your function that name, or add `strategy = its_name`, "
            'outside any function or `if __name__ == "__main__":`.'
        )
    strategy: Strategy = names["strategy"]
    if not callable(strategy):
        raise BadEntry(f"Its `strategy` must be a function, not {reprlib.repr(strategy)}.")
    name_of(strategy)  # refuses a maker of strategies that was not called
    return strategy


def own_calls(calls: Iterable[Call]) -> list[Call]:
    return [call for call in calls if call[0].f_globals.get("__name__") == MODULE]


def place(frame: FrameType, line: int) -> str:
    return _quoted(frame.f_code.co_filename, line or frame.f_code.co_firstlineno)


def _quoted(file: str, line: int) -> str:
    source = linecache.getline(file, line).strip()[:80]
    return f"line {line} of {Path(file).name}" + f" (`{source}`)" * bool(source)


def problem(error: BaseException, doing: str) -> str:
    """In a few sentences: what happened, in which line of the entry, and what to do about it."""
    if isinstance(error, BadEntry):
        return _printable(str(error))
    cause = error
    while isinstance(cause, StrategyError) and cause.__context__:
        cause = cause.__context__
    what = f"It failed while {doing}: {type(cause).__name__}: {cause}"
    if isinstance(error, StrategyError) and doing == "playing" and " on deal " in str(error):
        what = str(error).replace(f"strategy {error.name!r}", "It", 1)  # with the deal and move
    calls = own_calls(traceback.walk_tb(cause.__traceback__))
    where = f"See {place(*calls[-1])}." if calls else ""
    if isinstance(cause, SyntaxError) and not calls:
        what = f"It is not valid Python: {cause.msg}"
        where = f"See {_quoted(cause.filename or '', cause.lineno)}." if cause.lineno else ""
    advice = _ADVICE.get(type(cause), "")
    if len(what) > LONGEST_ERROR:
        what = what[:LONGEST_ERROR] + "..."
    lines = [line.rstrip(": ") for line in what.splitlines() if line not in advice]
    parts = [line if line.endswith((".", "?")) else f"{line}." for line in lines] + [where, advice]
    return _printable(" ".join(filter(None, parts)))
