"""Run the shell commands of the teachers' pages in order, and look for answers that got out.

try_wheel.py runs this with the Python of an installed wheel. All the pages share one scratch
folder, as they would for one teacher. Only the commands that install or set up a hub are left out.
"""

import csv
import html
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat

import klondike

ROOT = Path(__file__).resolve().parent.parent
SECRET = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)(.*?)END \1", re.DOTALL)
# All that students are given, from the scratch folder.
HANDED_OUT = ["*/my-course", "*/my-work", "*/my-pages", "*/*/release", "student", "exchange"]
ENTRY = "import klondike\n@klondike.scored\ndef strategy(move):\n    return {}\n"


def commands(page: Path) -> Iterator[str]:
    text = page.read_text("utf-8")
    if page.name == "hub.md":  # the administrator's steps need a server of their own
        text = text[text.index("For the teacher: ") :]
        text = text.replace("/opt/klondike", shlex.quote(sys.prefix))
    for block in re.findall(r"^ *```(?:sh|bash)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
        for command in map(str.strip, block.replace("\\\n", "").splitlines()):
            if " -m pip " in command:  # which try_wheel.py has done
                assert ".whl" not in command or f"-{klondike.__version__}-" in command, command
            elif command:
                yield command


def run(command: str, folder: Path, status: int = 0) -> Path:
    """Gives the folder that the shell is in afterwards."""
    start = time.monotonic()
    done = subprocess.run(
        ["bash", "-ec", f"{command}\necho; pwd"],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=1200,
    )
    print(f"{time.monotonic() - start:4.0f} s  {command}", flush=True)
    assert done.returncode == status, done.stdout + done.stderr
    return folder if status else Path(done.stdout.splitlines()[-1])


def do_what_people_do_before(command: str, folder: Path, scratch: Path) -> None:
    if "course execute" in command:  # the teacher edits: here, to make the lessons quick
        for path in folder.glob("my-course/*.ipynb"):
            notebook = nbformat.read(path, as_version=4)
            for cell in [cell for cell in notebook.cells if cell.cell_type == "code"][1:]:
                cell.source = "pass"
            nbformat.write(notebook, path)
    elif "my-course.zip" in command:
        shutil.make_archive(str(folder / "my-course"), "zip", folder, "my-course")
    elif "klondike tournament" in command:
        (folder / "entries").mkdir(exist_ok=True)
        (folder / "entries/eager.py").write_text(ENTRY.format("1 + move.reveals"), "utf-8")
        (folder / "entries/plain.py").write_text(ENTRY.format("1"), "utf-8")
    elif "marking collect" in command:
        (folder / "class.csv").write_text("Ann Lee\nBo Ray\n", "utf-8")
        shutil.copytree(folder / "release/house-rules", scratch / "in/Ann Lee", dirs_exist_ok=True)
        shutil.make_archive(str(folder / "download"), "zip", scratch / "in")
    elif "marking grades" in command:  # in the formgrader
        from nbgrader.api import Gradebook

        with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
            grade = book.find_grade("task-loophole", "house-rules", "house-rules", "Ann Lee")
            grade.manual_score, grade.needs_manual_grade = 3, False
            book.db.commit()
    elif "nbgrader collect" in command:
        for step in "fetch_assignment", "submit":
            run(f"nbgrader {step} house-rules", scratch / "student")


def text_of(path: Path) -> str:
    """Without the spaces, escapes and tags that would hide a line from a search."""
    text = path.read_bytes().decode(errors="replace")
    if path.suffix == ".html":
        text = html.unescape(re.sub(r"<[^>]*>", "", text))
    return "".join(text.replace("\\n", "").replace("\\", "").split())


def secrets(scratch: Path) -> set[str]:
    """The seeds, and the longer lines of the model answers, the hidden tests and the rubrics."""
    found = {path.read_text("utf-8").strip() for path in scratch.glob("*/*/klondike-seed.txt")}
    for path in scratch.glob("*/*/source/*/*.ipynb"):
        text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
        lines = {line for _, region in SECRET.findall(text) for line in region.splitlines()}
        lines = {line for line in lines if line.strip() not in SECRET.sub("", text)}
        found |= {"".join(line.lstrip(" -").split()) for line in lines if len(line.strip()) > 55}
    return found


def leaks(places: list[Path], wanted: set[str]) -> dict[Path, str]:
    files = [path for place in places for path in place.rglob("*") if path.is_file()]
    texts = {path: text_of(path) for path in files if path.suffix not in (".pyc", ".nbc", ".png")}
    return {path: secret for path, text in texts.items() for secret in wanted if secret in text}


def set_up(scratch: Path) -> None:
    for name in "clone", "home":
        shutil.copytree(ROOT / "assignments", scratch / name / "assignments")
    for name in "config", "exchange", "student":
        (scratch / name).mkdir()
    # JupyterLab gets as far as reading its settings; tests/browser tries the rest.
    (scratch / "config/jupyter_server_config.py").write_text("raise SystemExit", "utf-8")
    hub = f"c.CourseDirectory.course_id = 'klondike'\nc.Exchange.root = '{scratch / 'exchange'}'"
    (scratch / "config/nbgrader_config.py").write_text(hub, "utf-8")
    os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    os.environ.update(HOME=str(scratch / "home"), JUPYTER_CONFIG_DIR=str(scratch / "config"))


def main(scratch: Path) -> None:
    set_up(scratch)
    led_to: dict[tuple[Path, str], Path] = {}
    for page in sorted(ROOT.glob("docs/teachers/*.md")):
        folder = scratch / "clone"
        for command in commands(page):
            step = folder, command
            if step in led_to:  # an earlier page had the same command, in the same folder
                folder = led_to[step]
                continue
            do_what_people_do_before(command, folder, scratch)
            folder = led_to[step] = run(command, folder)
            if "generate_feedback" in command:
                shown = leaks([folder / "feedback"], secrets(scratch))
                assert bool(shown) == ("HideTests.enabled=False" in command), shown
            elif "marking grades" in command:
                with (folder / "upload.csv").open(encoding="utf-8-sig") as file:
                    assert list(csv.reader(file))[1:] == [["Ann Lee", "3"], ["Bo Ray", ""]]
    run("nbgrader fetch_feedback house-rules", scratch / "student")
    assert any(scratch.glob("student/house-rules/feedback/*/*.html"))
    run("klondike my-work --copy-only --from my-marking", scratch / "clone", status=1)
    run("klondike my-work --copy-only --from assignments", scratch / "clone", status=1)

    wanted, places = secrets(scratch), [Path(klondike.__file__).parent]
    for pattern in HANDED_OUT:
        assert any(scratch.glob(pattern)), f"no page made {pattern}"
        places += scratch.glob(pattern)
    assert leaks([scratch / "clone/my-marking/source"], wanted), "the search finds nothing"
    assert not (found := leaks(places, wanted)), found
    print(f"The teachers' commands work, and students get none of {len(wanted)} secret lines.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
