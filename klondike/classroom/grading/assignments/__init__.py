"""The marked assignments. Each is a Markdown template, and a module that draws its numbers.

In a template, ``$name`` stands for a number, and a line such as ``<!-- tests handicap 3 -->``
starts a cell: its kind, its name and its points. The kinds are in ``_KINDS``.
"""

import re
from collections.abc import Callable
from importlib import resources
from random import Random
from string import Template

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from klondike.classroom.grading.assignments import house_rules, logbook, sprint

ALL = {"house-rules": house_rules.numbers, "logbook": logbook.numbers, "sprint": sprint.numbers}

# How to make each kind of cell, and nbgrader's flags for it.
_KINDS: dict[str, tuple[Callable[..., nbformat.NotebookNode], set[str]]] = {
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
    return (resources.files(__name__) / file).read_text("utf-8")


def files_of(name: str, seed: int) -> dict[str, str]:
    """The teacher's version of an assignment: each file's name and text."""
    numbers = ALL[name](Random(f"{name} {seed}"))
    data = {file: str(text) for file, text in numbers.items() if file.endswith(".csv")}
    text = Template(text_of(f"{name}.md")).substitute(numbers, how_to=text_of("how-to.md").strip())
    _, *parts = _CELL.split(text)
    cells = [_cell(*parts[i : i + 4]) for i in range(0, len(parts), 4)]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})
    return data | {f"{name}.ipynb": nbformat.writes(notebook)}


def _cell(kind: str, name: str, points: str, text: str) -> nbformat.NotebookNode:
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
