"""What a course's notebooks use to check exercises, and to show solutions and source code."""

from klondike.course.checking import check
from klondike.course.exercises import NotYet, exercise, need, solution_text
from klondike.course.showing import solution, source

__all__ = ["NotYet", "check", "exercise", "need", "solution", "solution_text", "source"]
