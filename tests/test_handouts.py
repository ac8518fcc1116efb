"""A student's copy gives nothing away, and every lesson keeps to the house style."""

import ast
import re
import tempfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import lessons
from klondike.course import solution_text
from klondike.course.exercises import exercises_of
from klondike.course.folders import BUILT_IN
from klondike.course.handouts import handout, read_lesson

each_lesson = pytest.mark.parametrize("path", lessons.stored(), ids=lambda path: path.name)
FOLD = re.compile(r"<details>.*?</details>", re.DOTALL)
FIGURE = re.compile(r"(?<![\d.,])(?!95 ?%)\d[\d.,]*(?: ?%| points| times| positions| proc)")
FIXED_LABEL = re.compile(r"\d (deals|dalijim)|(draw|deal|po) \d+\b|unlimited passes", re.IGNORECASE)


def tags(cell):
    return cell.metadata.get("tags", [])


def copy_of(lesson):
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(lesson, path := Path(folder, "lesson.ipynb"))
        return handout(path, exercises_of(BUILT_IN))


def kind(cell):
    """A letter for each cell, so that a pattern can state their order."""
    for tag in ("predict", "explanation", "solution"):
        if tag in tags(cell):
            return tag[0]
    return "c" if cell.cell_type == "code" else "#" if has_heading(cell) else "t"


def has_heading(cell):
    return bool(re.search(r"^#+ ", cell.source, re.MULTILINE))


def titles(tree):
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        yield from (keyword.value for keyword in call.keywords if keyword.arg == "title")
        if getattr(call.func, "attr", "") in ("title", "set_title", "suptitle"):
            yield from call.args[:1]


def faults(lesson):
    found = set()
    text = [cell for cell in lesson.cells if cell.cell_type == "markdown"]
    order = "".join(map(kind, lesson.cells))
    for cell in text:
        asks = re.search(r"^> \*\*(Predict|Spėkite)\.\*\* .*\Z", cell.source, re.MULTILINE)
        if bool(asks) != ("predict" in tags(cell)) or re.search(
            r"\*\*(Predict|Spėkite).*\n", cell.source
        ):
            found.add("a prediction does not end a tagged cell")
        if re.search(r"^## (Summary|Išvados)", cell.source, re.M) and "summary" not in tags(cell):
            found.add("an open summary")
        if "explanation" in tags(cell) and has_heading(cell):
            found.add("a folded heading")
    if re.search(r"p(?!t*c[ct]*e)", order):
        found.add("a prediction without its code and explanation")
    exercises = sum(len(re.findall(r"^### (Exercise|\d+ užduotis)", c.source, re.M)) for c in text)
    if order.count("cs") != exercises:
        found.add("an exercise without its solution")

    told = " ".join(cell.source for cell in text if "explanation" in tags(cell))
    in_sight = " ".join(FOLD.sub("", cell.source) for cell in copy_of(lesson).cells)
    for figure in set(FIGURE.findall(told)) & set(FIGURE.findall(in_sight)):
        found.add(f"{figure} is given away")

    tree = ast.parse("\n".join(cell.source for cell in lesson.cells if cell.cell_type == "code"))
    if any(isinstance(t, ast.Constant) and not t.value.endswith("?") for t in titles(tree)):
        found.add("a title that is not computed")
    calls = [call for call in ast.walk(tree) if isinstance(call, ast.Call)]
    readers = [c for c in calls if getattr(c.func, "attr", "") in ("from_position", "difference")]
    shown = set(ast.walk(tree)).difference(*map(ast.walk, readers))  # positions and names are input
    constants = [str(node.value) for node in shown if isinstance(node, ast.Constant)]
    if any(map(FIXED_LABEL.search, constants)):
        found.add("a label that is not computed")
    if any(isinstance(node, ast.Name) and node.id == "solution" for node in ast.walk(tree)):
        found.add("code shows a solution")
    return found


@each_lesson
def test_a_lesson_keeps_the_rules(path):
    assert faults(nbformat.read(path, as_version=4)) == set()


def text(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


@pytest.mark.parametrize(
    ("cell", "fault"),
    [
        (text("> **Predict.** Who?"), "a prediction does not end a tagged cell"),
        (text("> **Predict.** Who?\n\nMe."), "a prediction does not end a tagged cell"),
        (text("> **Predict.** Who?", "predict"), "a prediction without its code and explanation"),
        (text("## Summary\n\nAll."), "an open summary"),
        (text("Yes.\n\n## Next", "explanation"), "a folded heading"),
        (text("### Exercise 1.1: Try"), "an exercise without its solution"),
        (text("## Why only 38% win"), "38% is given away"),
        (new_code_cell("x = 1  # about 38%"), "38% is given away"),
        (new_code_cell("ax.set_title('Tips work')"), "a title that is not computed"),
        (new_code_cell("results.plot(title='Tips work')"), "a title that is not computed"),
        (new_code_cell("label = f'50,000 deals; {rules}'"), "a label that is not computed"),
        (new_code_cell("solution('one-pass')"), "code shows a solution"),
    ],
)
def test_each_fault_is_noticed(cell, fault):
    sound = [
        text("> **Predict.** How many?", "predict"),
        new_code_cell("plt.title('Who wins?')"),
        text("About 38%.", "explanation"),
    ]
    assert faults(new_notebook(cells=[*sound, cell])) == {fault}


@each_lesson
def test_the_copy_hides_every_answer_and_loses_nothing(path):
    lesson = read_lesson(path)
    copy = copy_of(lesson)
    nbformat.validate(copy)
    assert len({cell.id for cell in copy.cells}) == len(copy.cells)

    label = "Mano spėjimas: " if path.name.startswith("lt-") else "My guess: "
    cells = iter(copy.cells)
    for old in lesson.cells:
        new = next(cells)
        if old.cell_type == "code":
            assert (new.source, new.execution_count) == (old.source, None)
            assert bool(new.outputs) == ("opening" in tags(old))
        elif "solution" in tags(old):
            assert solution_text(old.source.split('"')[1]) in new.source
            assert not FOLD.sub("", new.source)
        elif {"explanation", "summary"} & set(tags(old)):
            assert old.source.split("\n\n", 1)[-1] in new.source
            assert re.fullmatch(r"(#+ .*\n\n)?", FOLD.sub("", new.source))
        else:
            assert new == old
        if "predict" in tags(old):
            guess = next(cells)
            assert (guess.cell_type, guess.source) == ("raw", label)


@pytest.mark.parametrize("name", ["01-play-a-hand.ipynb", "lt-soliteris.ipynb"])
def test_the_copy_opens_with_a_board(name):
    copy = copy_of(nbformat.read(lessons.ROOT / "notebooks" / name, as_version=4))
    assert "image/png" in copy.cells[1].outputs[0].data
