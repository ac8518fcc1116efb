"""The student's copy of a stored lesson, which asks before it tells."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from klondike.course.exercises import Exercise
from klondike.languages.catalogue import Words


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
        nbformat.validate(notebook, relax_add_props=True)
    except Exception as error:  # nbformat raises many kinds
        raise ValueError(f"{path.name} cannot be read as a notebook: {error}") from None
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
    try:
        lesson.cells = list(_cells_for_student(lesson, exercises))
    except ValueError as error:
        raise ValueError(f"in {path.name}, {error}") from None
    return lesson


def _cells_for_student(
    lesson: NotebookNode, exercises: Mapping[str, Exercise]
) -> Iterator[NotebookNode]:
    def folded(label: str, text: str) -> str:
        label = words_of(lesson)(f"handout.{label}")
        return f"<details>\n<summary><i>{label}</i></summary>\n\n{text}\n\n</details>"

    # The solution of an exercise that the notebook itself defines has to be asked for in code.
    code = "".join(cell.source for cell in lesson.cells if cell.cell_type == "code")
    own = re.findall(r"""@exercise\(\s*["'](.+?)["']""", code)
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
            cell.source = folded("explanation", cell.source)
        elif "summary" in tags:
            heading, _, points = cell.source.partition("\n")
            cell.source = f"{heading}\n\n{folded('summary', points.strip())}"
        elif "solution" in tags and (name := _exercise_named_in(cell.source)) not in own:
            if not (text := exercises.get(name, Exercise()).solution):
                raise ValueError(f"no file in exercises/ has a worked solution of {name!r}")
            cell.source = folded("solution", text)
        yield cell
        if "predict" in tags:
            # A raw cell takes any text after one click, and Run All passes over it.
            guess = {"cell_type": "raw", "source": words_of(lesson)("handout.guess")}
            cell_id = {"id": f"{cell.id}-guess"} if "id" in cell else {}  # old notebooks have none
            yield nbformat.from_dict(guess | cell_id | {"metadata": {"tags": ["guess"]}})


def _exercise_named_in(text: str) -> str:
    names = re.findall(r"""solution\(\s*["'](.+?)["']""", text)
    if len(names) != 1:
        raise ValueError('a cell with the tag solution must name one, as in solution("its-name")')
    return str(names[0])
