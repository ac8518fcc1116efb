"""The kinds of folder that the commands work on, and the files of a course."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

from klondike.support.files import is_litter
from klondike.support.zips import read_zip, write_files

_PACKAGE = Path(__file__).resolve().parent.parent
# Our own course is inside the package in a wheel, and beside it in a clone.
BUILT_IN = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
MANUAL = BUILT_IN.parent / "docs"
INDEX = "00-index.ipynb"
MANIFEST = ".klondike-copy.json"  # marks a student's copy, and says what was put in it
PAGES_FILE = ".klondike-pages"  # marks the web pages of a course
SEED_FILE = "klondike-seed.txt"  # marks a marking folder
MAX_MEGABYTES = 500

_PLAYERS_OWN = "klondike-hands", "klondike-hand-in"
_MODEL_ANSWERS = b"BEGIN SOLUTION", b"BEGIN HIDDEN TESTS", b"BEGIN MARK SCHEME"  # nbgrader's marks


class Kind(StrEnum):
    COURSE = "a course of lessons"
    MARKING = "a marking folder"
    COPY = "a student's copy"
    PAGES = "a folder of web pages"


_WAY_OUT = {
    Kind.COURSE: "Name a folder that holds lessons alone, or start one with: klondike course new",
    Kind.MARKING: "Go to your marking folder, or make one with: klondike marking new",
}


def require_kind(folder: Path, wanted: Kind, *, new: bool = False) -> None:
    """Refuse a folder of another kind, and one that lies where it could give answers away.

    With ``new``, a folder of no kind will do too, unless it lies inside one that has a kind.
    """
    folder = folder.resolve()
    found = kind_of(folder) if new or wanted is Kind.COURSE else _marked_kind(folder)
    for outer in () if folder == BUILT_IN else folder.parents:  # an install may lie anywhere
        kind = _marked_kind(outer)
        if kind and (found is None or {kind, found} == {Kind.COURSE, Kind.MARKING}):
            raise ValueError(
                f"{folder} lies inside {outer}, which is {kind}. Name that folder if you meant "
                f"it. Otherwise keep the two side by side, and neither inside the other."
            )
    if found is not wanted and (found or not new):
        way_out = "Name a new folder, outside it." if new else _WAY_OUT[wanted]
        what = f"{found}, not {wanted}" if found else f"not {wanted}"
        raise ValueError(f"{folder} is {what}. {way_out}")


def kind_of(folder: Path) -> Kind | None:
    """Any notebooks that are in no other kind of folder make a course, which nothing may alter."""
    if kind := _marked_kind(folder):
        return kind
    has_lessons = folder.is_dir() and any(path.suffix == ".ipynb" for path in _walk(folder))
    return Kind.COURSE if has_lessons else None


def _marked_kind(folder: Path) -> Kind | None:
    """Goes by the kit's own files, since a stray notebook does not make a home folder a course."""
    with suppress(PermissionError):  # a folder far above may be closed to this user
        uses_nbgrader = (folder / "nbgrader_config.py").exists() and (folder / "source").is_dir()
        if uses_nbgrader or (folder / SEED_FILE).exists():
            return Kind.MARKING
        if (folder / MANIFEST).exists():
            return Kind.COPY
        if (folder / PAGES_FILE).exists():
            return Kind.PAGES
        if any(b"klondike.course" in path.read_bytes() for path in folder.glob("exercises/*.py")):
            return Kind.COURSE
    return None


def files_of(course: Path) -> dict[str, Path]:
    """All that a student gets, by its name in the student's folder: the course and the manual."""
    require_kind(course, Kind.COURSE)
    own = {path.relative_to(course).as_posix(): path for path in _walk(course)}
    if not any(name.endswith(".ipynb") for name in own):
        raise ValueError(f"there is no notebook in {course}")
    if (size := sum(path.stat().st_size for path in own.values())) > MAX_MEGABYTES * 10**6:
        raise ValueError(f"a course may hold {MAX_MEGABYTES} MB, and this has {size // 10**6:,}")
    for name, path in own.items():
        is_source = path.suffix in (".ipynb", ".md", ".py") and not name.startswith("manual/")
        if is_source and any(mark in path.read_bytes() for mark in _MODEL_ANSWERS):
            raise ValueError(f"{name} has model answers or hidden tests: move it out of {course}")
        if path.suffix == ".zip" and SEED_FILE.encode() in path.read_bytes():  # among its names
            raise ValueError(f"{name} holds {Kind.MARKING}: move it out of {course}")
    pages = sorted([*MANUAL.rglob("*.md"), *MANUAL.glob("images/*")])
    return {f"manual/{page.relative_to(MANUAL).as_posix()}": page for page in pages} | own


def notebooks_of(course: Path) -> list[Path]:
    return [path for path in _walk(course) if path.suffix == ".ipynb"]


def first_lesson(course: Path) -> str:
    names = [path.relative_to(course).as_posix() for path in notebooks_of(course)]
    return next((name for name in names if name != INDEX), INDEX)


def _walk(folder: Path) -> Iterator[Path]:
    """The files in a folder, through links too, but not in a copy or a virtual environment."""
    for path in _contents(folder):
        if path.is_dir() or path.is_symlink():
            real = path.resolve()
            if any(above.resolve().is_relative_to(real) for above in path.parents):
                raise ValueError(f"{path} is a link back to a folder that holds it: remove it")
            if Kind.MARKING in map(_marked_kind, {real, *real.parents} - set(path.parents)):
                raise ValueError(f"{path} is or leads into {Kind.MARKING}: move it elsewhere")
        if not path.is_dir():
            yield path
        elif _marked_kind(path) is not Kind.COPY and not (path / "pyvenv.cfg").exists():
            yield from _walk(path)


def _contents(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.iterdir()) if not is_litter(path.name)]
    return [path for path in paths if not path.name.startswith(_PLAYERS_OWN)]


@contextmanager
def unpacked(course: Path) -> Iterator[Path]:
    """The course's folder. A zip may hold the course's files, or one folder with them in it."""
    if course.is_dir():
        yield course
        return
    if not course.exists():
        raise ValueError(f"there is no folder or zip at {course}")
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch), read_zip(course, str(course), MAX_MEGABYTES * 10**6))
        top = _contents(Path(scratch))
        yield top[0] if len(top) == 1 and top[0].is_dir() else Path(scratch)
