"""Which ``strategy`` is the entry: the last to be assigned, defined or imported by that name.

A loop's variable is none of these, so the name's last value will not do.
"""

import ast
from typing import Any

ENTRY = "__entry__"


class Marker(ast.NodeTransformer):
    """Follows each definition with a statement that copies its value to ``ENTRY``."""

    found = False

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
            case _:
                return node if isinstance(node, ast.expr) else self.generic_visit(node)
        if "strategy" not in names:
            return node
        self.found = True
        return [node, *ast.parse(f"{ENTRY} = strategy").body]


def _assigned(target: ast.expr) -> list[str]:
    names = [node for node in ast.walk(target) if isinstance(node, ast.Name)]
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]
