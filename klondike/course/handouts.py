"""The student's copy of a stored lesson, which asks before it tells."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from klondike.course.exercises import Exercise
from klondike.languages.catalogue import Words
from klondike.support.files import read_text

# The kernel that every install has. An author's own would be unknown on a student's machine.
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def read_notebook(path: Path) -> NotebookNode:
    """The notebook in today's format, with nbformat's defaults for what an editor left out."""
    text = read_text(path)
    try:
        notebook: NotebookNode = nbformat.v4.upgrade(nbformat.reader.reads(text))
        for cell in notebook.cells:
            blank = getattr(nbformat.v4, f"new_{cell.cell_type}_cell")()
            cell.update(blank | cell)
            for output in cell.get("outputs", []):
                output.update(nbformat.v4.new_output(output.output_type) | output)
        nbformat.validate(notebook, relax_add_props=True)
    except Exception as error:  # nbformat raises many kinds, and some go on to print its schema
        cause = str(error).partition("\n")[0][:200]
        raise ValueError(f"{path.name} cannot be read as a notebook: {cause}") from None
    if notebook.metadata.get("kernelspec", KERNEL).get("language", "python") == "python":
        notebook.metadata.kernelspec = nbformat.from_dict(KERNEL)
    return notebook


def read_lesson(path: Path) -> NotebookNode:
    """A stored notebook, with its links to the project's docs/ turned to a course's manual/."""
    lesson = read_notebook(path)
    for cell in lesson.cells:
        cell.source = cell.source.replace("](../docs/", "](manual/")
    return lesson


def words_of(lesson: NotebookNode) -> Words:
    return Words(lesson.metadata.get("klondike", {}).get("lang", "en"))


def handout(path: Path, exercises: Mapping[str, Exercise]) -> NotebookNode:
    """Take out the outputs, fold away the answers, and add a place for each guess."""
    lesson = read_lesson(path)
    lesson.metadata.pop("widgets", None)
    fold_solutions(lesson, path, exercises)
    lesson.cells = list(_cells_for_student(lesson))
    return lesson


def fold_solutions(
    lesson: NotebookNode, path: Path, exercises: Mapping[str, Exercise]
) -> list[NotebookNode]:
    """Put each worked solution in its cell. Returns the cells whose solution needs a kernel."""
    code = "".join(cell.source for cell in lesson.cells if cell.cell_type == "code")
    defined_here, left = re.findall(r"""@exercise\(\s*["'](.+?)["']""", code), []
    for cell in lesson.cells:
        if cell.cell_type == "code" or "solution" not in cell.metadata.get("tags", []):
            continue
        names = re.findall(r"""solution\(\s*["'](.+?)["']""", cell.source)
        if len(names) != 1:
            raise ValueError(f'in {path.name}, a cell tagged solution needs one solution("name")')
        if (name := names[0]) in defined_here:
            left.append(cell)
        elif text := exercises.get(name, Exercise()).solution:
            cell.source = _folded(lesson, "solution", text)
        else:
            raise ValueError(f"in {path.name}, no file in exercises/ has a solution of {name!r}")
    return left


def _folded(lesson: NotebookNode, label: str, text: str) -> str:
    label = words_of(lesson)(f"handout.{label}")
    return f"<details>\n<summary><i>{label}</i></summary>\n\n{text}\n\n</details>"


def _cells_for_student(lesson: NotebookNode) -> Iterator[NotebookNode]:
    for cell in lesson.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            cell.execution_count = None
            cell.outputs = [
                nbformat.v4.new_output("display_data", output.data, metadata=output.metadata)
                for output in cell.outputs
                if "opening" in tags and "data" in output
            ]
        elif "explanation" in tags:
            cell.source = _folded(lesson, "explanation", cell.source)
        elif "summary" in tags:
            heading, _, points = cell.source.partition("\n")
            cell.source = f"{heading}\n\n{_folded(lesson, 'summary', points.strip())}"
        yield cell
        if "predict" in tags:
            # A raw cell takes any text after one click, and Run All passes over it.
            prompt, name = words_of(lesson)("handout.guess"), f"{cell.id[:58]}-guess"
            yield nbformat.v4.new_raw_cell(prompt, id=name, metadata={"tags": ["guess"]})
