"""Turning an assignment's Markdown template into a notebook for nbgrader.

In a template, ``$name`` stands for a number, and a line such as ``<!-- tests handicap 3 -->``
starts a cell: its kind, its name and its points. The kinds are in ``_KINDS``.
"""

import re
from collections.abc import Callable, Mapping
from importlib import resources
from string import Template

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

# How to make each kind of cell, and nbgrader's flags for it.
_KINDS: dict[str, tuple[Callable[..., NotebookNode], set[str]]] = {
    "text": (new_markdown_cell, {"locked"}),
    "given": (new_code_cell, {"locked"}),
    "answer": (new_code_cell, {"solution"}),
    "tests": (new_code_cell, {"locked", "grade"}),
    "task": (new_markdown_cell, {"locked", "task"}),  # marked by hand; holds the rubric
    "reply": (new_markdown_cell, set()),
    "scratch": (new_code_cell, set()),
}
_CELL = re.compile(r"^<!-- (\w+) ([\w-]+) ?(\d*) -->\n", re.MULTILINE)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def text_of(file: str) -> str:
    return (resources.files(__package__) / file).read_text("utf-8")


def fill_in(name: str, numbers: Mapping[str, object]) -> NotebookNode:
    text = Template(text_of(f"{name}.md")).substitute(numbers, how_to=text_of("how-to.md").strip())
    _, *parts = _CELL.split(text)
    cells = [_cell(*parts[i : i + 4]) for i in range(0, len(parts), 4)]
    notebook: NotebookNode = new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})
    return notebook


def _cell(kind: str, name: str, points: str, text: str) -> NotebookNode:
    make, flags = _KINDS[kind]
    text = text.strip()
    if make is new_code_cell:
        text = text.removeprefix("```python").removesuffix("```").strip()
    cell = make(text, id=f"{kind}-{name}")
    if flags:
        marks = {flag: flag in flags for flag in ("grade", "solution", "locked", "task")}
        cell.metadata.nbgrader = {"schema_version": 3, "grade_id": cell.id, **marks}
    if points:
        cell.metadata.nbgrader.points = int(points)
    return cell
