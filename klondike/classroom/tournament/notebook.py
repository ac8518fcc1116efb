"""Running a notebook's cells in order, as IPython would, to get its ``strategy``."""

import ast
import asyncio
import json
import linecache
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from klondike.classroom.tournament.entries import DEFINITION
from klondike.classroom.tournament.problems import BadEntry, Overruns, printable
from klondike.support.files import decode_text

# These magics only wrap Python. Without them, the code in them keeps its cell and its lines.
_WRAPPERS = re.compile(r"\A\s*%%(time|prun|capture)\b.*|^%time ", re.MULTILINE)

Statement = ast.stmt | SyntaxError  # the second stands for a cell that cannot be read


class Shell(InteractiveShell):
    """What magics run in. It has no screen, and hides no error."""

    ask_exit = staticmethod(sys.exit)

    def enable_gui(self, gui: object = None) -> None:
        pass

    def showtraceback(self, *_: Any, **__: Any) -> None:
        raise


def shell_for(module: ModuleType) -> InteractiveShell:
    config = Config({"HistoryManager": {"enabled": False}})
    return Shell.instance(
        user_module=module, config=config, ipython_dir=str(Path.cwd() / ".ipython")
    )


def run(
    path: Path,
    module: ModuleType,
    report: Callable[..., object],
    overruns: Overruns,
    whole: bool,
) -> None:
    """Run the cells up to the last that defines ``strategy``. A cell ends where it fails.

    ``overruns`` are the statements, by cell and line, that passed a limit in an earlier attempt.
    With ``whole``, every other statement is run, also behind a failure and in later cells.
    """
    cells, tagged = _cells(path)
    defining = [(n, s) for n, statements in cells.items() for s in statements if _defines(s)]
    last_cell, definition = defining[-1] if defining else (0, None)
    end = last_cell if defining and not (whole or tagged) else max(cells, default=0)
    shell, names, remarks = shell_for(module), vars(module), list[str]()
    defined, failure = False, None
    for number in [number for number in cells if number <= end]:
        for statement in cells[number]:
            line, before = statement.lineno or 1, names.get("strategy")
            report(doing=f"running cell {number}", statement=(number, line))
            if error := overruns.get((number, line)) or _execute(shell, statement, number):
                why = printable(f"{type(error).__name__}: {error}", 100)
                remarks.append(f"Cell {number} was passed over at line {line} ({why}).")
                report(remarks=remarks, left_out=True)
                failure = failure or (error if number == last_cell else None)
                if not whole:
                    break
            elif statement is definition:
                defined = True
            elif defined and isinstance(statement, ast.For):
                names["strategy"] = before  # after `for strategy in rivals:`
    if failure and not defined and not (whole and "strategy" in names):
        raise failure
    if whole:
        remarks.append("It failed at first, so all of its other statements were run too.")
    elif any(cells[number] for number in cells if number > end):
        remarks.append(f"Cell {end} is the last to define `strategy`, so no later one was run.")
        report(left_out=True)
    report(remarks=remarks)


def _execute(shell: InteractiveShell, statement: Statement, cell: int) -> BaseException | None:
    if isinstance(statement, SyntaxError):
        return statement
    try:
        shell.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        tree: Any = ast.Module([statement], [])  # which the compiler takes, though its types say no
        code = shell.compile(tree, f"cell {cell}", "exec")
        if coroutine := eval(code, shell.user_ns):
            asyncio.run(coroutine)
    except BaseException as error:
        return error
    return None


def _cells(path: Path) -> tuple[dict[int, list[Statement]], bool]:
    """The code cells by number, or only those that are tagged ``entry``; and whether any is."""
    try:
        cells = enumerate(json.loads(decode_text(path.read_bytes()))["cells"], 1)
        code = {n: cell for n, cell in cells if cell["cell_type"] == "code"}
        tagged = [n for n in code if "entry" in code[n].get("metadata", {}).get("tags", [])]
        sources = {n: "".join(code[n]["source"]) for n in tagged or code}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise BadEntry("It is damaged, or not a notebook. Save it again in Jupyter.") from None
    return {n: _parse(source, f"cell {n}") for n, source in sources.items()}, bool(tagged)


def _parse(source: str, cell: str) -> list[Statement]:
    linecache.cache[cell] = len(source), None, source.splitlines(True), cell
    source = _WRAPPERS.sub(lambda magic: "\n" * magic[0].count("\n"), source)
    blank = source.count("\n", 0, len(source) - len(source.lstrip()))  # which IPython drops
    try:
        python = "\n" * blank + TransformerManager().transform_cell(source)
        if source.lstrip().startswith("%%writefile") and DEFINITION.search(source):
            python += source.lstrip().partition("\n")[2]  # the file is the entry: run it too
        return [*ast.parse(python, cell).body]
    except SyntaxError as error:
        return [error]


def _defines(node: ast.AST | SyntaxError) -> bool:
    """Does it assign, define or import ``strategy``? A loop's variable does not count."""
    match node:
        case SyntaxError():
            return bool(DEFINITION.search("".join(linecache.getlines(node.filename or ""))))
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(name, ast.Store()):
            return name == "strategy"
        case ast.alias():
            return (node.asname or node.name) == "strategy"
        case ast.For(body=body) | ast.comprehension(ifs=body):
            return any(map(_defines, body))
    return any(map(_defines, ast.iter_child_nodes(node)))
