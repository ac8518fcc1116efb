"""Making nbgrader's files from an assignment's folder, as docs/teachers/marking.md describes it."""

import re
import runpy
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from string import Template

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from klondike.classroom.grading.hand_ins import read_folder
from klondike.support.files import read_text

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
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def files_of(folder: Path, seed: int) -> dict[str, bytes]:
    """The teacher's version of an assignment: each file's name and contents."""
    found = read_folder(folder)
    files = {n.removeprefix("files/"): found.pop(n) for n in list(found) if n.startswith("files/")}
    if sorted(Path(name).suffix for name in found) not in ([".md"], [".md", ".py"]):
        raise ValueError(
            f"{folder} has {', '.join(found)}, but an assignment has one .md file, at most one "
            ".py file, and anything for the students in files/"
        )
    paths = {Path(name).suffix: folder / name for name in found}
    numbers = {}
    if ".py" in paths:
        draw = runpy.run_path(str(paths[".py"])).get("numbers")
        if not callable(draw):
            raise ValueError(f"{paths['.py']} must define numbers(rng), or go into files/")
        numbers = draw(Random(f"{folder.name} {seed}"))
    files |= {name: text.encode() for name, text in numbers.items() if "." in name}
    notebook = fill_in(paths[".md"], numbers)
    notebook.metadata.assignment = folder.name  # a copy of the folder has cells of the same names
    return files | {f"{folder.name}.ipynb": nbformat.writes(notebook).encode()}


def fill_in(template: Path, numbers: Mapping[str, object]) -> NotebookNode:
    """A template's notebook: ``$name`` is a number, and ``<!-- tests sum 3 -->`` starts a cell."""
    how_to = read_text(Path(__file__).with_name("how-to.md")).strip()
    try:
        text = Template(read_text(template)).substitute(numbers, how_to=how_to)
        above, *parts = re.split(r"(?m)^ *<!--(.*)-->", text.replace("\r\n", "\n"))
        if above.strip() or not parts:
            raise ValueError("it must start with a line such as <!-- text title -->")
        cells: dict[str, NotebookNode] = {}
        for cell in map(_cell, parts[::2], parts[1::2]):
            if cells.setdefault(cell.id, cell) is not cell:
                raise ValueError(f"it has the cell {cell.id} twice")
    except KeyError as error:
        raise ValueError(f"{template}: ${error.args[0]} has no value. Write $$ for a $") from None
    except ValueError as error:
        raise ValueError(f"{template}: {error}") from None
    notebook: NotebookNode = new_notebook(cells=[*cells.values()], metadata={"kernelspec": _KERNEL})
    return notebook


def _cell(heading: str, text: str) -> NotebookNode:
    match = re.fullmatch(r"(\w+) +([\w-]+)(?: +(\d+))?", heading.strip(), re.ASCII)
    if not match or match[1] not in _KINDS or bool(match[3]) != (match[1] in ("tests", "task")):
        raise ValueError(
            f"<!--{heading}--> must give a kind of cell ({', '.join(_KINDS)}), a name and, "
            "for tests or a task, the points"
        )
    kind, name, points = match.groups()
    make, flags = _KINDS[kind]
    text = text.strip()
    if make is new_code_cell:
        text = re.sub(r"\A```\w*", "", text).removesuffix("```").strip()
    cell = make(text, id=f"{kind}-{name}")
    if flags:
        marks = {flag: flag in flags for flag in ("grade", "solution", "locked", "task")}
        cell.metadata.nbgrader = {"schema_version": 3, "grade_id": cell.id, **marks}
    if points:
        cell.metadata.nbgrader.points = int(points)
    return cell
