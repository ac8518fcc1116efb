"""Putting a submission back into the form in which the assignment was handed out."""

from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

REMARKS_FILE = "marking-remarks.txt"  # beside each submission: what was mended, or could not be


def restore_name(folder: Path, release: Path) -> list[str]:
    """Give a student's only notebook the name of the assignment's only one, and say so."""
    theirs, wanted = sorted(folder.glob("[!.]*.ipynb*")), list(release.glob("*.ipynb"))
    if len(theirs) == len(wanted) == 1 and theirs[0].name != wanted[0].name:
        theirs[0].rename(folder / wanted[0].name)
        return [f"Renamed {theirs[0].name}."]
    missing = [f"There is no {file.name}." for file in wanted if not (folder / file.name).exists()]
    return missing + [f"Did not use {f.name}." for f in theirs if not (release / f.name).exists()]


def restore_cells(notebook: NotebookNode, released: NotebookNode) -> list[str]:
    """Give ``notebook`` each of nbgrader's cells once, and say what had to be mended."""
    originals = {name: cell for cell in released.cells if (name := _flag(cell, "grade_id"))}
    cells, found, remarks = [], {}, []
    for name, group in groupby(notebook.cells, lambda cell: _recognise(cell, originals)):
        pieces = list(group)
        if name and (whole := _joined([piece.source for piece in pieces])):
            pieces[0].source, pieces[1:] = whole, []
            remarks.append(f"Joined the pieces of {name}.")
        elif name and pieces[1:]:
            remarks.append(f"Ran each piece or copy of {name}.")
        if name and (name not in found or pieces[0].get("id") == name):  # an original beats a copy
            found[name] = pieces[0]
        cells += pieces
    if not any(_flag(originals[name], flag) for name in found for flag in ("points", "solution")):
        raise ValueError("it has none of this assignment's answers or tests")

    for number, cell in enumerate(cells):
        cell.update(id=f"cell-{number}", metadata={})
    place = 0
    for name, original in originals.items():
        if name in found:
            found[name].metadata = original.metadata
            if _flag(original, "locked") and found[name].source != original.source:
                remarks.append(f"Undid changes to {name}.")  # as nbgrader goes on to do
            place = cells.index(found[name])
        else:
            if _flag(original, "grade"):  # tests go after the student's own cells
                while place < len(cells) and cells[place] not in found.values():
                    place += 1
            if _flag(original, "solution"):
                original.source = ""  # its blank answer might undo one in another cell
            cells.insert(place, original)
            remarks.append(f"Put back {name}.")
        place += 1
    notebook.update(released, cells=cells, nbformat_minor=5)
    return remarks


def _flag(cell: NotebookNode, key: str) -> Any:
    return cell.metadata.get("nbgrader", {}).get(key)


def _recognise(cell: NotebookNode, originals: dict[str, NotebookNode]) -> str:
    """Which cell of the assignment is this, by its metadata, its id or its text? "" for none."""
    names = [_flag(cell, "grade_id"), cell.get("id")]
    names += [
        n for n, old in originals.items() if old.source == cell.source and _flag(old, "locked")
    ]
    return next((name for name in names if name in originals), "")


def _joined(pieces: list[str]) -> str:
    """The code of a cell that was split inside a statement, between lines or in one. Else ""."""
    if all(map(_compiles, pieces)):
        return ""
    return next(filter(_compiles, ["\n".join(pieces), "".join(pieces)]), "")


def _compiles(code: str) -> bool:
    with suppress(SyntaxError, ValueError):
        return bool(compile(code, "<answer>", "exec"))
    return False
