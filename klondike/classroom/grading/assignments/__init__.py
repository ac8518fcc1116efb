"""The marked assignments. Each is a Markdown template, and a module that draws its numbers."""

from random import Random

import nbformat

from klondike.classroom.grading.assignments import house_rules, logbook, sprint, templates

ALL = {"house-rules": house_rules.numbers, "logbook": logbook.numbers, "sprint": sprint.numbers}


def files_of(name: str, seed: int) -> dict[str, str]:
    """The teacher's version of an assignment: each file's name and text."""
    numbers = ALL[name](Random(f"{name} {seed}"))
    data = {file: str(text) for file, text in numbers.items() if file.endswith(".csv")}
    return data | {f"{name}.ipynb": nbformat.writes(templates.fill_in(name, numbers))}
