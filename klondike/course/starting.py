"""Starting a teacher's course from some of our lessons."""

import re
from pathlib import Path

import nbformat

from klondike.course.folders import BUILT_IN, INDEX, Kind, files_of, notebooks_of, require_kind
from klondike.course.handouts import read_lesson, words_of

_LESSON_LINK = re.compile(r"\[([^\]]*)\]\(([\w-]+\.ipynb)[^)]*\)")


def start(folder: Path, choices: list[str]) -> None:
    """Copy the chosen lessons with all that they need."""
    chosen = sorted({_lesson(choice) for choice in choices}) or notebooks_of(BUILT_IN)
    require_kind(folder, Kind.COURSE, new=True)
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty, and a new course needs a folder of its own")
    lessons = {path.name: read_lesson(path) for path in [BUILT_IN / INDEX, *chosen]}
    if all(words_of(lessons[path.name]).lang != "en" for path in chosen):
        del lessons[INDEX]  # which is in English

    for name, path in files_of(BUILT_IN).items():
        if path.suffix != ".ipynb":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(path.read_bytes())

    for name, lesson in lessons.items():
        left_out = set()
        if name != INDEX:  # the links to its neighbours would die when a teacher renames one
            links = _LESSON_LINK.finditer(lesson.cells[-1].source)
            lesson.cells[-1].source = next(link[0] for link in links if link[2] == INDEX)
            if INDEX not in lessons:
                lesson.cells.pop()
        for cell in lesson.cells:
            for link in _LESSON_LINK.finditer(cell.source):
                if link[2] not in lessons and name == INDEX:  # its whole line goes
                    cell.source = re.sub(f".*{re.escape(link[0])}.*\n?", "", cell.source)
                elif link[2] not in lessons:
                    cell.source = cell.source.replace(link[0], link[1])
                    left_out.add(link[2])
        nbformat.write(lesson, folder / name)
        if left_out:
            print(f"{name} mentions {', '.join(sorted(left_out))}. Those links are now plain.")
    print(f"Your course is in {folder}. To edit it, give that folder to klondike.")


def _lesson(choice: str) -> Path:
    """The lesson with this number or name: 4, 04, lt, or the whole name of its file."""
    lessons = {path.name.partition("-")[0].lstrip("0"): path for path in notebooks_of(BUILT_IN)}
    for short, path in lessons.items():
        if choice.lstrip("0") == short or choice in (path.stem, path.name):
            return path
    raise ValueError(f"there is no lesson {choice!r}. Choose from{' '.join(lessons)}")
