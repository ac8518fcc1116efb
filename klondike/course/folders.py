"""A course as it lies on disk: a folder of notebooks, or a zip of one."""

import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from klondike.course.exercises import BUILT_IN, exercises_of

INDEX = "00-index.ipynb"
MANIFEST = ".klondike-copy.json"  # marks a student's copy, and says what was put in it
MANUAL = BUILT_IN.parent / "docs"
MAX_MEGABYTES = 500

_LEFT_OUT = (".", "__pycache__", "__MACOSX", "klondike-hands", "klondike-hand-in")


def files_of(course: Path) -> dict[str, Path]:
    """All that a student gets, by its name in the student's folder: the course and the manual."""
    if (course / MANIFEST).exists():
        raise ValueError(f"{course} is a student's copy, not a course")
    own = {path.relative_to(course).as_posix(): path for path in _walk(course)}
    if not any(name.endswith(".ipynb") for name in own):
        raise ValueError(f"there is no notebook in {course}")
    _check_size(sum(path.stat().st_size for path in own.values()))
    pages = sorted([*MANUAL.rglob("*.md"), *MANUAL.glob("images/*")])
    return {f"manual/{page.relative_to(MANUAL).as_posix()}": page for page in pages} | own


def is_course(folder: Path) -> bool:
    """A course has exercises, as a student's copy does, but no manifest."""
    return not (folder / MANIFEST).exists() and bool(exercises_of(folder))


def notebooks_of(course: Path) -> list[Path]:
    return [path for path in _walk(course) if path.suffix == ".ipynb"]


def first_lesson(course: Path) -> str:
    names = [path.relative_to(course).as_posix() for path in notebooks_of(course)]
    return next((name for name in names if name != INDEX), INDEX)


def _walk(folder: Path) -> Iterator[Path]:
    for path in _contents(folder):
        if not path.is_dir():
            yield path
        elif not (path / MANIFEST).exists():  # a copy that a teacher made to try the course
            yield from _walk(path)


def _contents(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith(_LEFT_OUT))


def _check_size(size: int) -> None:
    if size > MAX_MEGABYTES * 10**6:
        raise ValueError(f"a course may hold {MAX_MEGABYTES} MB, and this has {size // 10**6:,}")


@contextmanager
def unpacked(course: Path) -> Iterator[Path]:
    """The course's folder. A zip may hold the course's files, or one folder with them in it."""
    if course.is_dir():
        yield course
        return
    if not course.exists():
        raise ValueError(f"there is no folder or zip at {course}")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(course, metadata_encoding="utf-8") as archive:
                _check_size(sum(member.file_size for member in archive.infolist()))
                for member in archive.infolist():
                    member.filename = member.filename.replace("\\", "/")  # as PowerShell writes
                    archive.extract(member, scratch)
        except UnicodeError:
            raise ValueError(f"zip {course} again, with only English letters in names") from None
        except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise ValueError(f"{course} cannot be read as a zip: {error}") from None
        top = _contents(Path(scratch))
        yield top[0] if len(top) == 1 and top[0].is_dir() else Path(scratch)
