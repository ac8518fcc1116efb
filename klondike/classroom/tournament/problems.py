"""Telling an entry's author what went wrong, in which line, and what to do about it."""

import inspect
import linecache
import traceback
from pathlib import Path

from klondike.strategies.autoplay import StrategyError

SCRIPT = "klondike_entry"  # a script's __name__: its file may be named like a library
_ONE_FILE = "It can use only what is installed, and the files in a team's own folder."
_ADVICE: dict[type[BaseException], str] = {
    EOFError: "Nobody is there to answer input(): take it out.",
    SystemExit: "Take out exit().",
    MemoryError: "It asked for too much memory.",
    ModuleNotFoundError: _ONE_FILE,
    FileNotFoundError: _ONE_FILE,
}


class BadEntry(Exception):
    """The message is all that the entry's author needs."""


def printable(text: str, longest: int = 500) -> str:
    text = text if len(text) <= longest else text[:longest] + "..."
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def place(file: str, line: int) -> str:
    source = printable(linecache.getline(file, line).strip(), 80)
    return f"line {line} of {printable(Path(file).name)}" + (f" (`{source}`)" if source else "")


def explain(error: BaseException, strategy: object) -> str:
    """``strategy`` is None if the entry failed while it was loaded."""
    if isinstance(error, BadEntry):
        return printable(str(error))
    cause = error
    while isinstance(cause, StrategyError) and cause.__cause__:
        cause = cause.__cause__
    doing = "loading" if strategy is None else "playing"
    what = f"It failed while {doing}: {type(cause).__name__}: {cause}"
    if isinstance(error, StrategyError) and strategy is not None:
        what = f"Its {error}"  # with the deal and the move
    where = ""
    if inspect.isfunction(function := getattr(strategy, "score", strategy)):
        code = function.__code__  # a wrong answer has no traceback that leads into the function
        where = f"The function starts in {place(code.co_filename, code.co_firstlineno)}."
    for frame, line in traceback.walk_tb(cause.__traceback__):
        if frame.f_globals.get("__name__") in (SCRIPT, "__main__"):
            where = f"See {place(frame.f_code.co_filename, line)}."
    if isinstance(cause, SyntaxError) and not where:
        what = f"It is not valid Python: {cause.msg}"
        where = f"See {place(cause.filename or '', cause.lineno)}." if cause.lineno else ""
    lines = [line.rstrip(": ") for line in what.splitlines()]
    what = " ".join(line if line.endswith((".", "?")) else f"{line}." for line in lines)
    return " ".join(filter(None, [printable(what), where, _ADVICE.get(type(cause))]))
