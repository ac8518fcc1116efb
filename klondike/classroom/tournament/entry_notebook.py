"""Picking from a notebook the statements that one name depends on, to run nothing else.

Students hand in the notebook that they worked in: with boards, plots, long experiments and cells
that fail. The choice is made by reading, and errs towards running a statement.
"""

import ast
import dis
import json
import linecache
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

from IPython.core.inputtransformer2 import TransformerManager

from klondike.classroom.tournament.entries import BadEntry

_AROUND_CODE = re.compile(r"\A\s*%%(time|capture|writefile)\b.*|^%time ", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:(?:def|class) +(?=\w)|(?=\w+ *=))(\w+)", re.MULTILINE)
_ONLOOKERS = {"klondike", "matplotlib", "IPython"}  # packages that change no argument
_READ_ONLY = {"items", "keys", "values", "get", "copy", "index", "count"}  # methods
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
_BINDINGS = ast.FunctionDef, ast.ClassDef, ast.Assign, ast.Import, ast.ImportFrom


@dataclass
class Statement:
    code: CodeType | SyntaxError
    replaces: set[str] = field(default_factory=set)  # what these names were no longer matters
    changes: set[str] = field(default_factory=set)  # "*" for any name
    reads: set[str] = field(default_factory=set)  # when it runs
    reads_later: set[str] = field(default_factory=set)  # when a function in it is called


def needed_for(wanted: str, notebook: str) -> Iterator[CodeType]:
    """The statements that give ``wanted`` the value that it has at the end, in their order."""
    statements = list(_Reader(wanted).statements(notebook))
    end, chosen = len(statements), set()
    needs = [(wanted, end)]  # a name, as it is before the statement with that number
    for name, moment in needs:
        for index in reversed(range(moment)):
            statement = statements[index]
            if statement.changes & {name, "*"}:
                chosen.add(index)
                more = {(read, index) for read in statement.reads}
                more |= {(read, then) for read in statement.reads_later for then in (moment, end)}
                needs += more.difference(needs)
            if name in statement.replaces:
                break
    for index in sorted(chosen):
        if isinstance(code := statements[index].code, SyntaxError):
            raise code
        yield code


def _cells(notebook: str) -> Iterator[tuple[str, str]]:
    """Each code cell's name and its text as plain Python, with every line where it was."""
    try:
        cells = list(enumerate(json.loads(notebook)["cells"], 1))
        sources = {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
    except (ValueError, KeyError, TypeError):
        raise BadEntry(
            "It is damaged, or not a notebook. Save it in Jupyter, and hand it in again."
        ) from None
    for number, source in sources.items():
        name, lines = f"cell {number}", source.splitlines(True)
        linecache.cache[name] = len(source), None, lines, name
        yield name, _AROUND_CODE.sub(lambda magic: "\n" * magic[0].count("\n"), source)


class _Reader:
    """Reads a notebook from the top, remembering what the names met so far stand for."""

    def __init__(self, wanted: str) -> None:
        self._wanted = wanted
        self._imports: dict[str, str] = {}  # the package that each name comes from
        self._functions: dict[str, ast.FunctionDef] = {}

    def statements(self, notebook: str) -> Iterator[Statement]:
        for cell, source in _cells(notebook):
            try:
                blank = len(source) - len(source.lstrip())  # IPython drops empty lines at the top
                python = TransformerManager().transform_cell(source)
                tree = ast.parse("\n" * source.count("\n", 0, blank) + python, cell)
                yield from [self._statement(node, cell) for node in tree.body]
            except SyntaxError as error:  # it matters only if it defines something that is needed
                names = set(_DEFINITION.findall(source))
                yield Statement(error, replaces=names, changes=names)

    def _statement(self, node: ast.stmt, cell: str) -> Statement:
        code = compile(ast.Module([node], []), cell, "exec")
        binds = _names(code, "STORE_NAME", "STORE_GLOBAL", "DELETE_NAME")
        reads = _names(code, "LOAD_NAME", "LOAD_GLOBAL")
        later = {n for inner in _inner(code) for n in _names(inner, "LOAD_NAME", "LOAD_GLOBAL")}
        if isinstance(node, ast.For):  # for strategy in players: ...
            binds -= {self._wanted} & _roots(*ast.walk(node.target))
        for name in binds:
            self._imports.pop(name, None)
            self._functions.pop(name, None)
        self._note_imports(node)
        if isinstance(node, ast.FunctionDef):
            self._functions[node.name] = node
        else:
            reads |= later
        changes = binds | self._changed(node)
        return Statement(
            code, binds if isinstance(node, _BINDINGS) else set(), changes, reads, later
        )

    def _note_imports(self, node: ast.stmt) -> None:
        for part in _executed(node):
            if isinstance(part, ast.Import | ast.ImportFrom):
                for alias in part.names:
                    package = (getattr(part, "module", None) or alias.name).partition(".")[0]
                    self._imports[alias.asname or alias.name.partition(".")[0]] = package

    def _changed(self, *nodes: ast.AST) -> set[str]:
        """The names whose objects may be changed in place, or by a function of the notebook's."""
        names = set()
        for node in _executed(*nodes):
            match node:
                case ast.alias(name="*"):
                    names.add("*")
                case ast.Attribute(ctx=use) | ast.Subscript(ctx=use):
                    names |= set() if isinstance(use, ast.Load) else _roots(node)
                case ast.Call(func=ast.Name(id=function)) if function in self._functions:
                    names |= self._changed_by(function, node)
                case ast.Call(func=ast.Attribute(attr=method)) if method not in _READ_ONLY:
                    names |= _roots(node) - self._imports.keys()  # model.fit(...)
                case ast.Expr(value=ast.Call() as call):  # random.seed(1), shuffle(order)
                    for owner in _roots(call) & self._imports.keys():
                        if self._imports[owner] not in _ONLOOKERS:
                            names |= {owner} | _arguments(call) - {self._wanted}
        return names

    def _changed_by(self, name: str, call: ast.Call) -> set[str]:
        function = self._functions.pop(name)  # for the moment, in case it calls itself
        changed = self._changed(*function.body)
        self._functions[name] = function
        inside = list(ast.walk(function))
        parameters = {node.arg for node in inside if isinstance(node, ast.arg)}
        local = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        shared = {name for node in inside if isinstance(node, ast.Global) for name in node.names}
        given = _arguments(call) if changed & parameters else set()
        return (changed - local - parameters) | shared | given


def _executed(*nodes: ast.AST) -> Iterator[ast.AST]:
    """Like ast.walk, but not into functions, since defining one does not run it."""
    for node in nodes:
        yield node
        if isinstance(node, _FUNCTIONS):
            for decorator in getattr(node, "decorator_list", []):
                yield ast.Call(decorator, [], [])
        else:
            yield from _executed(*ast.iter_child_nodes(node))


def _roots(*nodes: ast.AST) -> set[str]:
    """``a`` for each of ``a``, ``a.b``, ``a[0].c`` and ``a.b().c``."""
    roots = set()
    for node in nodes:
        while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
            node = node.func if isinstance(node, ast.Call) else node.value
        if isinstance(node, ast.Name):
            roots.add(node.id)
    return roots


def _arguments(call: ast.Call) -> set[str]:
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    return _roots(*(node for node in given if not isinstance(node, ast.Call)))


def _names(code: CodeType, *operations: str) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname in operations}


def _inner(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _inner(constant)
