"""Reading a class list, and writing it back with marks."""

import csv
import io
import json
import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from klondike.classroom.grading.platforms import (
    Blackboard,
    Canvas,
    Moodle,
    Person,
    Plain,
    Platform,
    words,
)
from klondike.support.files import as_text, decode_text
from klondike.support.spreadsheets import as_cell

MAX_BYTES = 10_000_000
# The headings that say whose list it is. The cells under them go to the platform's ``person``.
HEADINGS: list[tuple[Platform, list[str]]] = [
    (Moodle(), ["identifier", "full name", "email address"]),
    (Canvas(), ["student", "id", "section"]),
    (Plain(), ["full name"]),
    (Plain(), ["name"]),
    (Plain(), ["student"]),
    (Blackboard(), ["username"]),
]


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
            as_text(self.data, MAX_BYTES)  # which refuses a file that is empty or too large
            text = decode_text(self.data)
            table = _find_table(text) or _find_table(f"Name\n{text}")
            assert table
            self._table = table
            self._rows = _rows_by_person(self._table)
        except (ValueError, csv.Error) as error:
            raise ValueError(f"cannot use the class list {path}: {error}") from None
        self.platform, self.people = table.platform, list(self._rows)
        self._headings = table.rows[table.top]
        for row in filter(any, table.rows[: table.top]):
            print(f"Left out {' '.join(row).strip()}, which is above the headings of {path.name}.")

    def column_for(self, assignment: str, wanted: str | None) -> str:
        """The heading over an assignment's marks, such as ``House rules (8756)``."""
        headings = self._headings
        if isinstance(self.platform, Plain) and "grade" not in map(words, headings):
            for row in self._table.rows[self._table.top :]:
                row.append("Grade" if row is headings else "")
        headings = [h for i, h in enumerate(headings) if i not in self._table.columns]
        own = "Grade" if isinstance(self.platform, Moodle | Plain) else assignment
        titles = {heading: re.sub(r"\(\d+\)|\[.*\]|\|\d+", "", heading) for heading in headings}
        found = [h for h in headings if words(wanted or own) in (words(h), words(titles[h]))]
        if len(found) != 1:
            raise ValueError(
                f"{self.path} has {len(found) or 'no'} columns called {wanted or own}. "
                f"Say where the marks go, with --column and one of: {', '.join(headings)}"
            )
        return found[0]

    def cell(self, person: Person, heading: str) -> str:
        return self._rows[person][self._headings.index(heading)].strip()

    def maximum(self, heading: str) -> float | None:
        """What the marks under that heading are out of, if the list says."""
        column, stated = self._headings.index(heading), []
        if isinstance(self.platform, Moodle):  # in the next column
            stated = self._rows[self.people[0]][column + 1 : column + 2]
        elif isinstance(self.platform, Canvas):  # in a row above the students
            below = self._table.rows[self._table.top + 1 :]
            stated = [row[column] for row in below[: below.index(self._rows[self.people[0]])]]
        elif isinstance(self.platform, Blackboard):
            stated = re.findall(r"Total Pts: ([\d.,]+)", heading)
        return next((float(text.replace(",", ".")) for text in stated if is_number(text)), None)

    def with_marks(self, heading: str, marks: Mapping[Person, str]) -> bytes:
        """The file again, changed only in these people's cells under that heading."""
        rows, delimiter = self._table.rows, self._table.delimiter
        for person, mark in marks.items():  # semicolons go with decimal commas
            mark = mark.replace(".", ",") if delimiter == ";" else mark
            self._rows[person][self._headings.index(heading)] = mark
        encoding = json.detect_encoding(self.data)
        if isinstance(self.platform, Plain):  # this one is for a spreadsheet
            rows = [[c if is_number(c.removeprefix("-")) else as_cell(c) for c in r] for r in rows]
            encoding = "utf-8-sig"
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
        return text.getvalue().encode(encoding)


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+([.,]\d+)?", cell.strip()))


def _find_table(text: str) -> _Table | None:
    """A spreadsheet may have changed the delimiter, and its user may have added a title."""
    for delimiter in "\t;,":  # in this order, a single column keeps "Lee, Ann" whole
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        for top, (row, below) in enumerate(pairwise([*rows, []])):
            headings = [words(cell) for cell in row]
            if {"identifier", "full name"} <= set(headings) and "email address" not in headings:
                raise ValueError("Moodle's worksheet needs its column Email address")
            for platform, wanted in HEADINGS:
                if set(wanted) <= set(headings):
                    columns = [headings.index(heading) for heading in wanted]
                    return _Table(platform, rows, top, columns, delimiter if row[1:] else ",")
            # Moodle's headings are in the site's language, but its first columns are always these.
            address = next((i for i, cell in enumerate(below) if "@" in cell), 0)
            if address > 1 and len(row) > 5 and Moodle().person(*below[:2], below[address]):
                return _Table(Moodle(), rows, top, [0, 1, address], delimiter)
    return None


def _rows_by_person(table: _Table) -> dict[Person, list[str]]:
    headings, found, seen = table.rows[table.top], dict[Person, list[str]](), set[str]()
    for row in table.rows[table.top + 1 :]:
        row += [""] * (len(headings) - len(row))
        cells = [" ".join(row[column].split()).strip(",;") for column in table.columns]
        # Canvas starts with rows such as "Points Possible", which have no ID.
        if not any(cells) or (isinstance(table.platform, Canvas) and not (found or cells[1])):
            continue
        person = table.platform.person(*cells)
        if not person or any(row[len(headings) :]):
            raise ValueError(
                f'"{", ".join(cells):.80}" is not a student. Give Moodle\'s grading worksheet, the '
                "gradebook of Canvas or Blackboard as exported, or names under the heading Name"
            )
        if seen & {person.key.casefold(), person.tag}:
            raise ValueError(f"it has {person.name} twice, so their files cannot be told apart")
        found[person] = row
        seen |= {person.key.casefold(), person.tag}
    if not found:
        raise ValueError("there is nobody on it")
    return found
