"""Which ``strategy`` is the entry: the last to be assigned, defined or imported by that name.

A loop's variable is none of these, so the name's last value will not do. What is assigned inside a
loop may be a choice or only the last of some trials, so it leaves the entry ``NotImplemented``.
"""

import ast
from typing import Any

ENTRY = "__entry__"


class Marker(ast.NodeTransformer):
    """Follows each definition with a statement that copies its value to ``ENTRY``."""

    found = False
    _loops = 0  # around the statement that is being visited

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names = [node.name]
            case ast.Import() | ast.ImportFrom():
                names = [alias.asname or alias.name for alias in node.names]
            case ast.Assign():
                names = [name for target in node.targets for name in _assigned(target)]
            case ast.AnnAssign() if node.value:
                names = _assigned(node.target)
            case ast.For() | ast.AsyncFor() | ast.While():
                self._loops += 1
                self.generic_visit(node)
                self._loops -= 1
                return node
            case _:
                return node if isinstance(node, ast.expr) else self.generic_visit(node)
        if "strategy" not in names:
            return node
        self.found = True
        value = "NotImplemented" if self._loops else "strategy"
        return [node, *ast.parse(f"{ENTRY} = {value}").body]


def _assigned(target: ast.expr) -> list[str]:
    names = [node for node in ast.walk(target) if isinstance(node, ast.Name)]
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]
