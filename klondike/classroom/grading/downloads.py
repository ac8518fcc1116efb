"""Reading a learning platform's download: whose is each file, and of which attempt?"""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

MAX_BYTES = 50_000_000  # in one file
MOODLE = r"(?P<student>[^/]+?)(?P<number>_\d+)?_assignsubmission_[a-z]+[_/]+(?P<name>.+)"
BLACKBOARD = r"[^/_]*_(?P<student>[^/]+)_[^/_]+_(?P<time>\d{4}(-\d\d){5})(?P<name>[_.].+)"
CANVAS = r"(?P<student>[^/]+?_\d+|(LATE_)?anon_\w+?)_((?P<order>\d+)_|(?=\w+\.html))(?P<name>.+)"
PLAIN = r"(?=(?P<student>[^/]+?)(/|( \(\d+\))?\.ipynb))(?P<name>.+)"


class Upload(NamedTuple):
    """One file of a download, and what its path says."""

    path: str
    file: Path | zipfile.Path
    student: str = ""  # empty if the path names nobody
    name: str = ""  # what the student called the file
    number: str = ""  # Moodle's for the student, which changes with each assignment
    time: str = ""  # Blackboard's for the attempt
    order: str = ""  # Canvas's for the file, which rises with time


def uploads(download: Path, assignment: str) -> Iterator[Upload]:
    """Each file in a folder or a zip, read as the platform whose names most of them have."""
    files = dict(_walk(download if download.is_dir() else zipfile.Path(download)))
    for pattern in (f"(.*/)??{platform}" for platform in (MOODLE, BLACKBOARD, CANVAS)):
        if sum(bool(re.fullmatch(pattern, path)) for path in files) >= len(files) / 2:
            break
    else:  # a zip of a folder has that folder round everything
        top = min(files).partition("/")[0] + "/"
        wrapped = download.is_file() and all(path.startswith(top) for path in files)
        one_student = f"{top}{assignment}.ipynb" in files
        pattern = re.escape(top) + PLAIN if wrapped and not one_student else PLAIN
    for path, file in files.items():
        match = re.fullmatch(pattern, path)
        upload = Upload(path, file, **(match.groupdict("") if match else {}))
        student = "" if upload.student == assignment else upload.student
        student = re.sub(r"(^|(?<=_))(LATE|late)_(?=\d+$|anon_)", "", student)  # Canvas's flag
        if upload.time and match and (receipt := files.get(path[: match.end("time")] + ".txt")):
            # Blackboard's title may have a _ too. The receipt starts "Name: Ann Lee (ann_lee)".
            user = re.match(r".*\((.+)\)", read(receipt).decode(errors="replace"))
            student = user[1] if user and student.endswith(user[1]) else student
        yield upload._replace(student=student, name=upload.name.removeprefix("_"))


def latest_attempt(files: list[Upload]) -> dict[str, Upload]:
    """Those of one student's files that count, each under a name of its own."""
    time, latest = max(upload.time for upload in files), {}
    files = sorted((u for u in files if u.time == time), key=lambda u: int(u.order or 0))
    names = [upload.name.rpartition("/")[2] for upload in files]
    for number, (name, upload) in enumerate(zip(names, files, strict=True), 1):
        if upload.order:  # Canvas adds a number to a name that the student has used before
            latest[re.sub(r"-\d+\.ipynb$", ".ipynb", name)] = upload
        else:
            latest[name if names.count(name) == 1 else f"{number} {name}"] = upload
    return latest


def read(file: Path | zipfile.Path) -> bytes:
    with file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{file.name} is over {MAX_BYTES // 10**6} MB")
    return data


def _walk(
    folder: Path | zipfile.Path, above: str = ""
) -> Iterator[tuple[str, Path | zipfile.Path]]:
    """A zip inside counts as a folder. What Jupyter and macOS hide from people is left out."""
    for file in folder.iterdir():
        path = above + file.name
        if path.lower().endswith(".zip") and file.is_file() and above.count("/") < 5:
            with suppress(Exception):  # a zip that cannot be opened is a file like any other
                file, path = zipfile.Path(BytesIO(read(file))), path[:-4]
        if not path.removeprefix(above).startswith((".", "__MACOSX")):
            yield from _walk(file, path + "/") if file.is_dir() else [(path, file)]
