"""The student's copy of a stored lesson, which asks before it tells."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from klondike.course.exercises import solution_text

Cell = dict[str, Any]


class Labels(NamedTuple):
    guess: str
    explanation: str
    summary: str
    solution: str


LABELS = {
    "en": Labels(
        guess="My guess: ",
        explanation="Run the code above, then click here for the explanation",
        summary="Once you have reached the end, click here to read it",
        solution="Once you have had a real try, click here for a worked solution",
    ),
    "lt": Labels(
        guess="Mano spėjimas: ",
        explanation="Įvykdę kodą, spustelėkite čia ir perskaitykite paaiškinimą",
        summary="Baigę spustelėkite čia ir perskaitykite",
        solution="Pabandę patys, spustelėkite čia ir pamatysite sprendimą",
    ),
}


def handout(notebook: bytes) -> bytes:
    """Take out the outputs, fold away the answers, and add a place for each guess."""
    lesson = json.loads(notebook)
    labels = LABELS[lesson["metadata"].get("klondike", {}).get("lang", "en")]
    lesson["cells"] = [new for cell in lesson["cells"] for new in _for_student(cell, labels)]
    return f"{json.dumps(lesson, ensure_ascii=False, indent=1, sort_keys=True)}\n".encode()


def _for_student(cell: Cell, labels: Labels) -> Iterator[Cell]:
    tags, text = cell["metadata"].get("tags", []), "".join(cell["source"])
    if cell["cell_type"] == "code":
        pictures = [
            {"output_type": "display_data", "data": output["data"], "metadata": output["metadata"]}
            for output in cell["outputs"]
            if "opening" in tags and "data" in output
        ]
        yield cell | {"execution_count": None, "outputs": pictures}
    elif "explanation" in tags:
        yield cell | {"source": _folded(labels.explanation, text)}
    elif "summary" in tags:
        heading, _, points = text.partition("\n\n")
        yield cell | {"source": f"{heading}\n\n{_folded(labels.summary, points)}"}
    elif "solution" in tags:
        (name,) = re.findall(r'solution\("(.+?)"\)', text)
        yield cell | {"source": _folded(labels.solution, solution_text(name))}
    else:
        yield cell
    if "predict" in tags:
        # A raw cell takes any text after one click, and Run All passes over it.
        guess = {"cell_type": "raw", "metadata": {"tags": ["guess"]}, "source": labels.guess}
        yield guess | {"id": f"{cell['id']}-guess"}


def _folded(label: str, text: str) -> str:
    return f"<details>\n<summary><i>{label}</i></summary>\n\n{text}\n\n</details>"
