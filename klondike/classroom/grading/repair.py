"""Putting a submission back into the form in which the assignment was handed out.

A repair may change what the student meant. So each leaves a remark, and work with a remark that
loses points is not final until the teacher has looked.
"""

import hashlib
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from klondike.support.files import decode_text, is_litter

REMARKS_FILE = "marking-remarks.txt"  # beside each submission: what was mended, or could not be
REFUSAL_FILE = "not-placed.txt"  # beside it too: why the latest hand-in could not be taken
MARKED_FILE = "marked-checksum.txt"  # and of its notebooks, as they were when last autograded
ASIDE = "set-aside"  # in a submission: its files that could not keep their place


def read_notebook(data: bytes) -> NotebookNode:
    notebook: NotebookNode = nbformat.convert(nbformat.reader.reads(decode_text(data)), 4)
    return notebook


def checksum_of_notebooks(folder: Path) -> str:
    contents = [path.read_bytes() for path in sorted(folder.glob("*.ipynb"))]
    return hashlib.sha256(b"".join(contents)).hexdigest()


def restore_files(folder: Path, release: Path) -> list[str]:
    """Give a student's only notebook the assignment's name. Names each file that will not count."""
    theirs, wanted, remarks = [*folder.glob("[!.]*.ipynb*")], [*release.glob("*.ipynb")], []
    if len(theirs) == len(wanted) == 1 and theirs[0].name != wanted[0].name:
        theirs[0].rename(folder / wanted[0].name)
        remarks.append(f"Renamed {theirs[0].name}.")
    remarks += [f"There is no {file.name}." for file in wanted if not (folder / file.name).exists()]
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder).as_posix()
        if file.is_dir() or is_litter(name):
            continue
        if not (release / name).is_file():
            if file.suffix == ".ipynb" or name.startswith(f"{ASIDE}/"):
                remarks.append(f"Did not use {name}.")
        elif file.suffix != ".ipynb" and file.read_bytes() != (release / name).read_bytes():
            remarks.append(f"Undid changes to {name}.")  # as nbgrader goes on to do
    return remarks


def restore_cells(notebook: NotebookNode, release: Path) -> list[str]:
    """Give ``notebook`` each of the released one's marked cells once, and say what was mended."""
    released = read_notebook(release.read_bytes())
    ours, theirs = released.metadata.get("assignment"), notebook.metadata.get("assignment")
    if ours and theirs and ours != theirs:
        raise ValueError(f"it is the assignment {theirs}")
    originals = {name: cell for cell in released.cells if (name := _flag(cell, "grade_id"))}
    cells, found, remarks = notebook.cells, dict[str, NotebookNode](), []
    for number, cell in enumerate(cells):
        if name := _recognise(cell, originals):
            if name in found:
                remarks.append(f"Ran each piece or copy of {name} by itself.")
            if name not in found or cell.get("id") == name:  # an original beats a copy
                found[name] = cell
        cell.update(id=f"cell-{number}", metadata={})
    if not any(_flag(originals[name], flag) for name in found for flag in ("points", "solution")):
        raise ValueError("it has none of this assignment's answers or tests")

    place = 0
    for name, original in originals.items():
        if cell := found.get(name):
            cell.metadata = original.metadata
            edited = _flag(original, "locked") and cell.source != original.source
            if edited or cell.cell_type != original.cell_type:
                remarks.append(f"Undid changes to {name}.")  # as nbgrader goes on to do
            place = cells.index(cell)
        else:
            if _flag(original, "solution"):
                original.source = ""  # its blank answer might undo one in another cell
            cells.insert(place, original)
            remarks.append(f"Put back {name}.")
        place += 1
    notebook.update(released, cells=cells, nbformat_minor=5)
    return list(dict.fromkeys(remarks))


def _flag(cell: NotebookNode, key: str) -> Any:
    return cell.metadata.get("nbgrader", {}).get(key)


def _recognise(cell: NotebookNode, originals: dict[str, NotebookNode]) -> str:
    """Which cell of the assignment is this, by its metadata, its id or its text? "" for none."""
    names = [_flag(cell, "grade_id"), cell.get("id")]
    names += [
        n for n, old in originals.items() if old.source == cell.source and _flag(old, "locked")
    ]
    return next((name for name in names if name in originals), "")
