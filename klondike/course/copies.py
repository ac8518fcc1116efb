"""Making a student's copy of a course, and bringing it up to date without touching any work."""

import hashlib
import itertools
import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat.sign import NotebookNotary

from klondike.course.exercises import exercise_files, exercises_of
from klondike.course.folders import BUILT_IN, MANIFEST, files_of, first_lesson, unpacked
from klondike.course.handouts import handout
from klondike.support.files import encode_json, read_json, required, write_atomically

OURS = "built-in"  # stands for our own course, wherever it is installed


def student_files(course: Path) -> dict[str, bytes]:
    """The contents of a fresh copy. They are all made first, so a damaged course harms nothing."""
    paths, files = files_of(course), {}
    exercises = exercises_of(course)
    for name, path in paths.items():
        if path.suffix == ".ipynb":
            files[name] = f"{nbformat.writes(handout(path, exercises))}\n".encode()
        else:
            files[name] = path.read_bytes()
    return files


def update(folder: Path, course: str | None = None) -> Iterator[str]:
    """Copy from the course, by default the one last used here. Yields what to tell the student."""
    manifest = read_manifest(folder)
    manifest["course"] = course or manifest["course"]
    with unpacked(BUILT_IN if manifest["course"] == OURS else Path(manifest["course"])) as source:
        files = student_files(source)
        manifest["opens"] = first_lesson(source)
    _write(folder / MANIFEST, encode_json(manifest))  # it is a copy even if we are cut off

    ever_given = set(itertools.chain(*manifest["editions"].values()))
    for path in exercise_files(folder):  # after a renaming, the old file would clash with the new
        if f"exercises/{path.name}" not in files and _fingerprint_of(path) in ever_given:
            path.unlink()

    counts: Counter[str] = Counter()
    for name, data in files.items():
        path, new = folder / name, fingerprint(name, data)
        given = manifest["editions"].get(name, [])  # the fingerprints so far, the latest last
        found = _fingerprint_of(path)
        if found is None or (found != new and found in given):
            _write(path, data)
            counts["copied" if found is None else "renewed"] += 1
        elif new not in (found, *given[-1:]):
            places = _beside(folder / name.removeprefix("exercises/"))  # there, two would clash
            beside = next(p for p in places if _fingerprint_of(p) in (None, new, *given))
            _write(beside, data)
            yield f"{name} has your changes, so its new edition is in {beside.relative_to(folder)}"
        manifest["editions"][name] = [old for old in given if old != new] + [new]
    _write(folder / MANIFEST, encode_json(manifest))
    yield (
        f"Files in {folder}: {counts['copied']} copied, {counts['renewed']} renewed, "
        f"{len(files) - counts.total()} already there and left as they are."
    )


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (path := folder / MANIFEST).exists():
        return {"format": "klondike-copy", "version": 1, "course": OURS, "editions": {}}
    try:
        manifest = read_json(path, "klondike-copy", 1, "the manifest of a copy", limit=10**8)
        for key, kind in ("course", str), ("opens", str), ("editions", dict):
            required(manifest, key, kind)
    except ValueError as error:
        way_out = "Make a copy in a new folder, and move your notebooks there"
        raise ValueError(f"{path} cannot be used: {error}. {way_out}") from None
    return manifest


def fingerprint(name: str, data: bytes) -> str:
    """Tells editions apart. Opening and saving a notebook keeps it; an edit or a run does not."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, LookupError, TypeError):  # a damaged one counts byte for byte
            cells = json.loads(data)["cells"]
            data = json.dumps([_work_in(cell) for cell in cells], sort_keys=True).encode()
    return hashlib.sha256(data.replace(b"\r", b"")).hexdigest()


def _work_in(cell: dict[str, Any]) -> list[object]:
    extras = cell["metadata"].get("tags"), cell.get("attachments"), cell.get("execution_count")
    return [cell["cell_type"], "".join(cell["source"]), *(extra or None for extra in extras)]


def _fingerprint_of(path: Path) -> str | None:
    """None if there is no such file. What cannot be read matches no edition."""
    try:
        return fingerprint(path.name, path.read_bytes())
    except OSError:
        return "unreadable" if os.path.lexists(path) else None


def _beside(path: Path) -> Iterator[Path]:
    yield path.with_stem(f"{path.stem} (new edition)")
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem} (new edition {number})")


def _write(path: Path, data: bytes) -> None:
    """Contents without permissions, so that copies from a read-only install can be edited."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)
    if path.suffix == ".ipynb":  # only a trusted notebook gets its board back after a reload
        with suppress(OSError):  # with no home to keep the signature in, its cell is run again
            NotebookNotary().sign(nbformat.reads(data.decode(), as_version=4))
