"""What the notebooks use to check exercises and to show worked solutions and source code."""

from klondike.course.checking import check
from klondike.course.checks import NotYet, need
from klondike.course.exercises import exercise, solution_text
from klondike.course.showing import forgive_uncommented_solutions, solution, source

__all__ = ["NotYet", "check", "exercise", "need", "solution", "solution_text", "source"]

forgive_uncommented_solutions()
