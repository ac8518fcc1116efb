"""Reading a class list, and writing it back with marks."""

import csv
import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from klondike.classroom.grading.platforms import Blackboard, Canvas, Moodle, Person, Platform, words
from klondike.support.files import as_text, decode_text
from klondike.support.spreadsheets import as_cell

MAX_BYTES = 10_000_000


class _Table(NamedTuple):
    platform: Platform
    rows: list[list[str]]
    top: int  # the row with the headings
    columns: list[int]  # those of the platform's own headings
    delimiter: str


class Roster:
    """A class list: its rows as they were saved, and the person on each."""

    def __init__(self, path: Path) -> None:
        self.path, self.data = path, path.read_bytes()
        try:
            typed = as_text(self.data, MAX_BYTES)
            self._table = _platforms_table(decode_text(self.data)) or _plain_table(typed)
            self._rows = _rows_by_person(self._table)
        except (ValueError, csv.Error) as error:
            raise ValueError(f"cannot use the class list {path}: {error}") from None
        self.platform, self.people = self._table.platform, list(self._rows)

    def column_for(self, assignment: str, wanted: str | None) -> str:
        """The heading over an assignment's marks, such as ``House rules (8756)``."""
        headings = self._table.rows[self._table.top]
        own = "Grade" if type(self.platform) in (Moodle, Platform) else assignment
        titles = {heading: re.sub(r"\(\d+\)|\[.*\]|\|\d+", "", heading) for heading in headings}
        found = [h for h in headings if words(wanted or own) in (words(h), words(titles[h]))]
        if len(found) != 1:
            raise ValueError(
                f"{self.path} has {len(found) or 'no'} columns called {wanted or own}. "
                f"Say where the marks go, with --column and one of: {', '.join(headings)}"
            )
        return found[0]

    def with_marks(self, heading: str, marks: Mapping[Person, str]) -> bytes:
        """The file again, changed only in these people's cells under that heading."""
        platform, rows, top, _, delimiter = self._table
        for person, mark in marks.items():  # semicolons go with decimal commas
            mark = mark.replace(".", ",") if delimiter == ";" else mark
            self._rows[person][rows[top].index(heading)] = mark
        encoding = json.detect_encoding(self.data)
        if type(platform) is Platform:  # this one is for a spreadsheet
            rows, encoding = [[as_cell(name), mark] for name, mark in rows], "utf-8-sig"
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
        return text.getvalue().encode(encoding)


def _platforms_table(text: str) -> _Table | None:
    """A spreadsheet may have changed the delimiter, and its user may have added a title."""
    for delimiter in ",;\t":
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        for top, (row, below) in enumerate(zip(rows, [*rows[1:], []], strict=True)):
            headings = [words(cell) for cell in row]
            address = next((i for i, cell in enumerate(below) if "@" in cell), 0)
            for platform in Moodle(), Canvas(), Blackboard():
                if set(platform.headings) <= set(headings):
                    columns = [headings.index(heading) for heading in platform.headings]
                    return _Table(platform, rows, top, columns, delimiter)
            # Moodle's headings are in the site's language, but its first columns are always these.
            if address > 1 and len(row) > 5 and Moodle().person(*below[:2], below[address]):
                return _Table(Moodle(), rows, top, [0, 1, address], delimiter)
    return None


def _plain_table(text: str) -> _Table:
    names = [line.strip(" ,;") for line in text.splitlines()]
    for number, name in enumerate(names, 1):
        if re.search(r"[,;]\S|[;@]", name):  # "Lee, Ann" is one name
            raise ValueError(
                f"line {number} is more than a name: {name[:60]}. Give Moodle's grading worksheet "
                "with its addresses, the gradebook of Canvas or Blackboard, or one name a line"
            )
    rows = [[name.strip('" '), ""] for name in names if name.strip('" ')]
    if rows and words(rows[0][0]) in ("name", "names", "full name", "student", "students"):
        del rows[0]
    return _Table(Platform(), [["Name", "Grade"], *rows], 0, [0], ",")


def _rows_by_person(table: _Table) -> dict[Person, list[str]]:
    found, seen = dict[Person, list[str]](), set[str]()
    for number, row in enumerate(table.rows[table.top + 1 :], table.top + 2):
        row += [""] * (len(table.rows[table.top]) - len(row))
        cells = [row[column].strip() for column in table.columns]
        if person := table.platform.person(*cells):
            if seen & (labels := {person.key.casefold(), person.tag}):
                raise ValueError(f"it has {person.name} twice. Give each person a row of their own")
            found[person] = row
            seen |= labels
        elif any(cells) and (found or not isinstance(table.platform, Canvas) or cells[1]):
            # The exception is for Canvas's first rows, such as "Points Possible", with no ID.
            raise ValueError(f"row {number} is not a student's: {', '.join(cells)}")
    if not found:
        raise ValueError("there is nobody on it")
    return found
