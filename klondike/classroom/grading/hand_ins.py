"""Arranging one student's files as nbgrader wants them: the notebook on top, the rest round it."""

import posixpath
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from klondike.classroom.grading import repair
from klondike.support import zips
from klondike.support.files import is_litter

MAX_BYTES = 50_000_000  # in one hand-in
# Beside each hand-in: its files' paths in the download, and a checksum of them as they came.
SOURCES_FILE, CHECKSUM_FILE = "collected-from.txt", "collected-checksum.txt"
_RESERVED = (
    SOURCES_FILE,
    CHECKSUM_FILE,
    repair.REMARKS_FILE,
    repair.REFUSAL_FILE,
    repair.MARKED_FILE,
    "timestamp.txt",
)


def read_folder(place: Path) -> dict[str, bytes]:
    """The files of a folder or a zip by their paths, without those that are hidden from people."""
    if not place.is_dir():
        return _unzipped(place, str(place))
    paths = {path.relative_to(place).as_posix(): path for path in sorted(place.rglob("*"))}
    paths = {name: path for name, path in paths.items() if not (path.is_dir() or is_litter(name))}
    if sum(path.stat().st_size for path in paths.values()) > zips.MAX_BYTES:
        raise ValueError(f"{place} holds more than the limit of {zips.MAX_BYTES // 10**6} MB")
    return {unicodedata.normalize("NFC", name): path.read_bytes() for name, path in paths.items()}


def _unzipped(source: Path | bytes, name: str, limit: int = zips.MAX_BYTES) -> dict[str, bytes]:
    files = zips.read_zip(source, name, limit)
    return {path: data for path, data in files.items() if not is_litter(path)}


def unpack(uploads: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    """A student's files, with each zip unpacked where it lies. A zip of data is also kept."""
    files: dict[str, bytes] = {}
    for name, data in uploads:
        room, inside = MAX_BYTES - sum(map(len, files.values())), {}
        if name.lower().endswith(".zip"):
            inside = _unzipped(data, name, room)
        new = {posixpath.join(posixpath.dirname(name), path): d for path, d in inside.items()}
        if not notebooks_in(new):
            new[name] = data
        if sum(map(len, new.values())) > room:
            raise ValueError(f"it is over {MAX_BYTES // 10**6} MB, which is the limit")
        for path, contents in new.items():
            if files.setdefault(path, contents) != contents:
                raise ValueError(f"it has two files called {path}")
    return files


def notebooks_in(files: Iterable[str]) -> list[str]:
    return [path for path in files if ".ipynb" in Path(path.lower()).suffixes[-2:]]


def arrange(files: dict[str, bytes], release: Path) -> dict[str, bytes]:
    """The same files, by their paths from the topmost notebook's folder. It must be readable."""
    notebooks = notebooks_in(files)
    if not notebooks:
        raise ValueError(f"it has no notebook, only {', '.join(files) or 'a receipt'}")
    depth = min(path.count("/") for path in notebooks)
    top = [path for path in notebooks if path.count("/") == depth]
    wanted = [file.name for file in release.glob("*.ipynb")]
    if len(top) == len(wanted) == 1:
        chosen = {top[0]: wanted[0]}
    else:
        chosen = {path: Path(path).name for path in top if Path(path).name in wanted}
    if sorted(chosen.values()) != sorted(wanted):
        raise ValueError(f"it does not say which is {', '.join(wanted)}: {', '.join(top)}")
    for path, name in chosen.items():
        try:
            repair.restore_cells(repair.read_notebook(files[path]), release / name)
        except Exception as error:  # nbformat has errors of many kinds for a damaged notebook
            raise ValueError(f"{path} cannot be marked: {error}") from None

    folder, arranged = "".join(min(chosen).rpartition("/")[:2]), {}
    for path, data in files.items():
        name = path.removeprefix(folder)
        fits = path.startswith(folder) and name not in _RESERVED
        arranged[chosen.get(path) or (name if fits else f"{repair.ASIDE}/{path}")] = data
    return arranged
