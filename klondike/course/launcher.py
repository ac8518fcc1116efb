"""What ``klondike FOLDER`` does: make or renew a student's copy, and open it in JupyterLab."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from klondike import warmup
from klondike.course import copies
from klondike.course.folders import MANIFEST, Kind, first_lesson, kind_of, require_kind


def prepare(folder: Path, source: str | None, copy_only: bool) -> str:
    """Make or renew the student's copy, or leave a course as it is. Returns the lesson to open."""
    course = source if source in (None, copies.OURS) else str(Path(source).expanduser().resolve())
    if not (is_copy := (folder / MANIFEST).exists()):
        if kind_of(folder) is Kind.COURSE and course in (None, str(folder)):
            print(f"{folder} has lessons of its own, so nothing is copied into it.")
            print("For a student's copy, which gets corrections, name a new folder.")
            return first_lesson(folder)
        require_kind(folder, Kind.COPY, new=True)
        if course and folder.is_relative_to(course):
            raise ValueError(f"{folder} lies inside its course. Name a new folder, outside it.")
    try:
        for message in copies.update(folder, course):
            print(message)
    except (OSError, ValueError) as error:
        if course or copy_only or not is_copy:
            raise ValueError(f"cannot copy the notebooks into {folder}: {error}") from None
        print(f"Your copy is not brought up to date: {error}. To name a course, use --from.")
    return str(copies.read_manifest(folder)["opens"])


def open_lab(folder: Path, lesson: str, options: list[str]) -> None:
    # Jupyter's question about its news would lie on the felt; labconfig/ here answers it.
    places = os.getenv("JUPYTER_CONFIG_PATH"), str(Path(__file__).parent)
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, places))
    with warmup.in_background():
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={folder}",
                f"--LabApp.default_url=/lab/tree/{quote(lesson)}",
                "--ServerApp.allow_root=True",  # the only user of many a container
                f"--LabApp.workspaces_dir={_workspaces(folder)}",
                *options,
            ]
        )


def _workspaces(folder: Path) -> Path:
    """Where this folder's tabs are kept. The file browser starts shut: it would fill a phone."""
    from jupyterlab.commands import get_workspaces_dir  # which heeds JUPYTERLAB_WORKSPACES_DIR
    from jupyterlab_server.workspaces_handler import WorkspacesManager

    key = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    place = Path(get_workspaces_dir(), f"klondike-{key}")
    layout = {"layout-restorer:data": {"left": {"collapsed": True, "visible": True}}}
    with suppress(OSError):
        if not place.exists():
            workspace = json.dumps({"data": layout, "metadata": {"id": "default"}})
            WorkspacesManager(str(place)).save("default", workspace)
    return place
