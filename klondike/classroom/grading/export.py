"""The marks and their status, for ``nbgrader export`` and for ``klondike marking grades``."""

import csv
import io
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin

from klondike.classroom.grading.platforms import Moodle
from klondike.classroom.grading.repair import (
    MARKED_FILE,
    REFUSAL_FILE,
    REMARKS_FILE,
    checksum_of_notebooks,
)
from klondike.classroom.grading.rosters import Roster, is_number
from klondike.classroom.grading.students import enrol, open_gradebook
from klondike.support.files import read_text, write_atomically
from klondike.support.spreadsheets import as_cell

FINAL, ABSENT = "marked", "not handed in"
PERSONAL = ("last_name", "first_name", "email")
COLUMNS = [  # nbgrader's own, then ours; the points for each part follow
    *("assignment", "duedate", "timestamp", "student_id", *PERSONAL),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "remarks"),
]


def write_grades(name: str, to: Path, class_list: Path | None, column: str | None) -> None:
    """Write the class list with the final marks, and name everyone who has none."""
    if to.suffix.lower() not in (".csv", ".xls"):  # Blackboard's name for a table with tabs
        raise ValueError(f"the marks are written as CSV: give --to a name such as {name}.csv")
    with open_gradebook(name) as gradebook:
        kept = Path("class-lists", f"{name}.csv")
        if not (class_list or kept.exists()):
            raise ValueError(f"{name} was not collected with a class list: give one with --roster")
        roster = Roster(class_list or kept)
        if class_list and kept.exists() and _are_of_two_assignments(roster, Roster(kept)):
            raise ValueError(f"{class_list} is the worksheet of another assignment than {name}")
        heading, students = roster.column_for(name, column), enrol(roster, gradebook, name)
        assignment, course, marks = gradebook.find_assignment(name), CourseDirectory(), {}
        if (maximum := roster.maximum(heading)) not in (None, assignment.max_score):
            raise ValueError(
                f"{name} has {assignment.max_score:g} points, but the list's marks are out of "
                f"{maximum:g}. Change that on the platform, and give its new list with --roster"
            )
        for person, student in students.items():
            row, before = _row(course, assignment, student), roster.cell(person, heading)
            folder = Path("submitted", student, name)
            if row["status"] == FINAL:
                marks[person] = f"{row['score']:g}"
                if row["score"] > assignment.max_score:
                    print(f"{student}: {marks[person]} is above the maximum.")
            elif any(folder.glob("*.ipynb")) and is_number(before):  # a word, such as EX, stays
                marks[person] = ""
            if row["status"] != FINAL or (folder / REFUSAL_FILE).exists():
                had = f"The list had {before}." if before else ""
                print(*filter(None, [f"{student}: {row['status']}.", row["remarks"], had]))
        for path in "".join(map(read_text, kept.parent.glob(f"{name}.strays"))).splitlines():
            print(f"{path} was not placed, and may be the work of someone named above.")
        for folder in sorted(Path().glob(f"submitted/*/{name}")):
            if folder.parent.name not in students.values():
                print(f"{folder.parent.name}: handed in, but is not on the list.")
        write_atomically(to, roster.with_marks(heading, marks))
        final = sum(map(bool, marks.values()))
        print(f'{to} has final marks for {final} of {len(students)} students, under "{heading}".')


def _are_of_two_assignments(one: Roster, other: Roster) -> bool:
    """Moodle numbers the class afresh for each."""
    if not isinstance(one.platform, Moodle) or not isinstance(other.platform, Moodle):
        return False
    return {person.tag for person in one.people}.isdisjoint(person.tag for person in other.people)


class GradesWithStatus(ExportPlugin):  # type: ignore[misc]
    """Writes a row for each student and assignment, and names the work that needs the teacher."""

    def export(self, gradebook: Any) -> None:
        course, rows = self.parent.coursedir, []
        students = {s.id: {key: getattr(s, key) for key in PERSONAL} for s in gradebook.students}
        handed_in = Path(course.root, course.submitted_directory)
        names = {*students, *(folder.parent.name for folder in handed_in.glob("*/*"))}
        for assignment in gradebook.assignments:
            if self.assignment and assignment.name not in map(str, self.assignment):
                continue
            for name in sorted(names & set(map(str, self.student or names))):
                row = students.get(name, {}) | _row(course, assignment, name)
                if row["status"] in ("not marked", "to check"):
                    self.log.warning("%(student_id)s, %(assignment)s: %(status)s. %(remarks)s", row)
                rows.append({k: as_cell(v) if isinstance(v, str) else v for k, v in row.items()})
        columns = dict.fromkeys([*COLUMNS, *(key for row in rows for key in row)])
        writer = csv.DictWriter(text := io.StringIO(), columns)
        writer.writeheader()
        writer.writerows(rows)
        encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"  # Excel needs the mark
        write_atomically(self.to or "grades.csv", text.getvalue().encode(encoding))
        self.log.info("Exported grades to %s", self.to or "grades.csv")


def _row(course: Any, assignment: Any, student: str) -> dict[str, Any]:
    submitted, autograded = (
        Path(course.format_path(step, student, assignment.name))
        for step in (course.submitted_directory, course.autograded_directory)
    )
    repairs = "".join(map(read_text, submitted.glob(REMARKS_FILE)))
    remarks = (repairs + "".join(map(read_text, submitted.glob(REFUSAL_FILE)))).split()
    row = {"assignment": assignment.name, "duedate": assignment.duedate, "student_id": student}
    row |= {"max_score": assignment.max_score, "remarks": " ".join(remarks)}
    work = next((work for work in assignment.submissions if work.student.id == student), None)
    if not (work or submitted.exists()):
        return row | {"status": ABSENT}
    whole = all((autograded / f"{book.name}.ipynb").exists() for book in assignment.notebooks)
    newest = course.get_existing_timestamp(submitted)  # an exchange may bring a later attempt
    if not (work and whole) or (newest and newest != work.timestamp):
        waiting = "Autograde it." if any(submitted.glob("*.ipynb")) else "There is no notebook."
        return row | {"status": "not marked", "remarks": row["remarks"] or waiting}
    if any(read_text(f) != checksum_of_notebooks(submitted) for f in submitted.glob(MARKED_FILE)):
        return row | {"status": "not marked", "remarks": "It has changed: autograde with --force."}

    penalty = work.late_submission_penalty
    row |= {"raw_score": work.score, "score": max(0.0, work.score - penalty)}
    row |= {"late_submission_penalty": penalty, "timestamp": work.timestamp}
    grades = [grade for notebook in work.notebooks for grade in notebook.grades]
    if repairs and any(map(_lost_unseen, grades)):
        row["status"] = "to check"
    else:
        row["status"] = "written parts to mark" if work.needs_manual_grade else FINAL
    return row | {f"points: {g.name}": None if g.needs_manual_grade else g.score for g in grades}


def _lost_unseen(grade: Any) -> bool:
    """Did these tests take points off, with none given by hand since they ran?"""
    seen = grade.manual_score is not None and not grade.needs_manual_grade
    return grade.auto_score is not None and grade.auto_score < grade.max_score and not seen
