"""The plug-in for ``nbgrader export``, in which work that was not marked has no score."""

import csv
import io
from pathlib import Path
from typing import Any

from nbgrader.plugins import ExportPlugin

from klondike.classroom.grading.repair import REMARKS_FILE
from klondike.support.files import write_atomically
from klondike.support.spreadsheets import as_cell

PERSONAL = ("last_name", "first_name", "email")
COLUMNS = [  # nbgrader's own, then ours
    *("assignment", "duedate", "timestamp", "student_id", *PERSONAL),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "remarks"),
]


class GradesWithStatus(ExportPlugin):  # type: ignore[misc]
    """Writes a row for each student and assignment, and names the work that is not marked."""

    def export(self, gradebook: Any) -> None:
        students = {s.id: {key: getattr(s, key) for key in PERSONAL} for s in gradebook.students}
        handed_in = Path(self.parent.coursedir.root, self.parent.coursedir.submitted_directory)
        names = {*students, *(folder.parent.name for folder in handed_in.glob("*/*"))}
        writer = csv.DictWriter(text := io.StringIO(), COLUMNS)
        writer.writeheader()
        for assignment in gradebook.assignments:
            if self.assignment and assignment.name not in map(str, self.assignment):
                continue
            for name in sorted(names & set(map(str, self.student or names))):
                row = students.get(name, {}) | self._row(assignment, name)
                writer.writerow(
                    {k: as_cell(v) if isinstance(v, str) else v for k, v in row.items()}
                )
        encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"  # Excel needs the mark
        write_atomically(self.to or "grades.csv", text.getvalue().encode(encoding))
        self.log.info("Exported grades to %s", self.to or "grades.csv")

    def _row(self, assignment: Any, student: str) -> dict[str, object]:
        course = self.parent.coursedir
        submitted, autograded = (
            Path(course.format_path(step, student, assignment.name))
            for step in (course.submitted_directory, course.autograded_directory)
        )
        remarks = " ".join(file.read_text("utf-8") for file in submitted.glob(REMARKS_FILE))
        row = {"assignment": assignment.name, "duedate": assignment.duedate, "student_id": student}
        row |= {"max_score": assignment.max_score, "remarks": " ".join(remarks.split())}
        work = next((work for work in assignment.submissions if work.student.id == student), None)
        whole = all((autograded / f"{book.name}.ipynb").exists() for book in assignment.notebooks)
        newest = course.get_existing_timestamp(submitted)  # an exchange may bring a later attempt
        if work and whole and not (newest and newest != work.timestamp):
            penalty = work.late_submission_penalty
            row |= {"raw_score": work.score, "score": max(0.0, work.score - penalty)}
            row |= {"late_submission_penalty": penalty, "timestamp": work.timestamp}
            status = "written parts to mark" if work.needs_manual_grade else "marked"
            return row | {"status": status}
        if not (work or submitted.exists()):
            return row | {"status": "not handed in"}
        waiting = "Autograde it." if any(submitted.glob("*.ipynb")) else "There is no notebook."
        row |= {"status": "not marked", "remarks": row["remarks"] or waiting}
        self.log.warning("%(student_id)s, %(assignment)s: not marked. %(remarks)s", row)
        return row
