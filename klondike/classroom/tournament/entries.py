"""Finding the entries in a folder: a script, a notebook or a subfolder for each team."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from klondike.classroom.tournament.notebook import may_define
from klondike.classroom.tournament.problems import printable
from klondike.support.files import is_litter


class Entry(NamedTuple):
    path: Path
    has_folder: bool = False  # the files beside it are the team's own
    problem: str = ""  # why it cannot play


def find(folder: Path) -> dict[str, Entry]:
    """Everything in the folder, named without its .py or .ipynb unless two would be alike."""
    if not folder.is_dir():
        raise NotADirectoryError(f"there is no folder {str(folder)!r}: give a folder of entries")
    paths = [path for path in sorted(folder.iterdir()) if not is_litter(path.name)]
    paths = [path for path in paths if path.name != "__init__.py"]
    stems = {path: path.stem if _is_code(path) else path.name for path in paths}
    counts = Counter(name for path in paths for name in {stems[path], path.name})
    return {printable(s if counts[s] == 1 else p.name): _entry(p) for p, s in stems.items()}


def _entry(path: Path) -> Entry:
    if _is_code(path):
        return Entry(path)
    if not path.is_dir():
        advice = "Unpack it." if path.suffix == ".zip" else "Its name must end in .py or .ipynb."
        return Entry(path, problem=f"It is not a script or a notebook. {advice}")
    files = [file for file in sorted(path.rglob("*")) if _is_code(file)]
    files = [file for file in files if not is_litter(file.relative_to(path))]
    if len(files) > 1:
        files = list(filter(may_define, files)) or files
    if len(files) == 1:
        return Entry(files[0], has_folder=True)
    found = printable(", ".join(file.name for file in files[:5])) or "none"
    wanted = "Its folder must hold exactly one script or notebook that defines `strategy`"
    return Entry(path, problem=f"{wanted}. Found: {found}.")


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in (".py", ".ipynb") and path.is_file()
