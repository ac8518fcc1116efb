"""No command takes a course, a marking folder or a student's copy for another kind."""

import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from klondike import cli
from klondike.course import folders
from klondike.course.folders import Kind, require_kind

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")


def write(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if path.endswith(".ipynb"):
        text = nbformat.writes(new_notebook(cells=[new_code_cell(text)]))
    Path(path).write_text(text, "utf-8")


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def run(line):
    cli.main(line.split())


@pytest.fixture(autouse=True)
def one_of_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(folders, "MANUAL", tmp_path / "no manual")
    write("full/one.ipynb")
    write("full/exercises/checks.py", "from klondike.course import exercise")
    write("bare/week 1/one.ipynb")
    write("marks/klondike-seed.txt", "4711")
    write("marks/source/task/task.ipynb")
    write("seedless/nbgrader_config.py")
    write("seedless/source/task/task.ipynb")
    run("mine --from full --copy-only")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("stu --from marks", "marks is a marking folder, not a course of lessons. Name a folder"),
        ("stu --from seedless", "is a marking folder"),
        ("stu --from marks/source/task", "lies inside .*marks, which is a marking folder"),
        ("stu --from mine", "is a student's copy, not a course"),
        ("marks", "is a marking folder, not a student's copy. Name a new folder"),
        ("marks/stu", "which is a marking folder"),
        ("full --from built-in", "is a course of lessons, not a student's copy"),
        ("bare --from full", "is a course of lessons, not a student's copy"),
        ("full/stu", "which is a course of lessons"),
        ("bare/stu --from bare", "lies inside its course"),
        ("mine/stu", "which is a student's copy"),
        ("course new marks", "is a marking folder"),
        ("course new marks/new", "which is a marking folder"),
        ("course new mine/new", "which is a student's copy"),
        ("course new full/new", "which is a course of lessons"),
        ("course execute marks", "is a marking folder"),
        ("course execute marks/source/task/task.ipynb", "which is a marking folder"),
        ("course execute mine", "is a student's copy"),
        ("course execute mine/one.ipynb", "is a student's copy"),
        ("course execute nothing", "nothing is not a course of lessons"),
        ("course validate marks", "is a marking folder"),
        ("course validate mine", "is a student's copy"),
        ("course export marks pages", "is a marking folder"),
        ("course export mine pages", "is a student's copy"),
        ("course export full mine", "is a student's copy"),
        ("course export full mine/pages", "which is a student's copy"),
    ],
)
def test_a_wrong_or_nested_folder_is_refused_and_nothing_changes(line, words):
    before = everything()
    with pytest.raises(SystemExit, match=words):
        run(line if line.startswith("course") else f"{line} --copy-only")
    assert everything() == before


@pytest.mark.parametrize("name", ["full", "bare", "full --from full"])
def test_a_course_never_becomes_a_students_copy(name):
    before = everything()
    run(f"{name} --copy-only")
    assert everything() == before


@pytest.mark.parametrize("name", ["full", "bare", "mine", "full/new", "mine/new", "marks/new"])
def test_marking_needs_a_folder_of_its_own(name):
    with pytest.raises(ValueError, match=r"outside it|side by side"):
        require_kind(Path(name), Kind.MARKING, new=True)
    with pytest.raises(ValueError, match="Go to your marking folder"):
        require_kind(Path(), Kind.MARKING)
    require_kind(Path("marks"), Kind.MARKING)
    require_kind(Path("new"), Kind.MARKING, new=True)


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    "mix",
    [
        lambda: shutil.copytree("marks", "bare", dirs_exist_ok=True),
        lambda: shutil.copytree("marks", "bare/private/homework"),
        lambda: shutil.copy("marks/klondike-seed.txt", "bare/week 1"),
        lambda: write("bare/task.ipynb", "### BEGIN HIDDEN TESTS"),
        lambda: write("bare/assignments/task.md", "### BEGIN SOLUTION"),
        lambda: write("bare/task.md", "=== BEGIN MARK SCHEME ==="),
        lambda: shutil.make_archive("bare/backup", "zip", base_dir="marks"),
    ],
)
def test_answers_that_got_into_a_course_reach_no_student(mix, zipped):
    mix()
    shutil.make_archive("bare", "zip", base_dir="bare")
    with pytest.raises(SystemExit, match=r"marking folder|model answers"):
        run(f"stu --copy-only --from bare{'.zip' * zipped}")
    assert not Path("stu").exists()


@needs_links
@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("full", "is a link back"),
        (".", "is a link back"),
        ("marks/source", "leads into a marking folder"),
        ("marks/klondike-seed.txt", "leads into a marking folder"),
    ],
)
def test_a_link_that_loops_or_leaks_is_named(target, words):
    Path("full/link").symlink_to(Path(target).resolve())
    with pytest.raises(SystemExit, match=f"link .*{words}"):
        run("stu --copy-only --from full")


@needs_links
def test_a_link_to_shared_data_is_followed():
    write("shared/run.csv", "a,b")
    Path("full/data").symlink_to(Path("shared").resolve())
    run("mine --copy-only")
    assert Path("mine/data/run.csv").read_text() == "a,b"


def test_an_export_does_not_leave_a_withdrawn_lesson_on_the_web():
    write("pages/withdrawn.html")
    with pytest.raises(SystemExit, match=r"withdrawn\.html is no page of this course"):
        run("course export full pages")


def test_exported_pages_do_not_become_a_students_copy():
    run("course export full pages")
    with pytest.raises(SystemExit, match="is a folder of web pages, not a student's copy"):
        run("pages --copy-only")


def test_stray_files_in_a_home_folder_give_it_no_kind():
    for name in "Untitled.ipynb", "nbgrader_config.py", "exercises/loops.py":
        write(f"home/{name}")
    run("home/stu --from full --copy-only")
    assert Path("home/stu/one.ipynb").exists()


def test_the_package_may_be_installed_inside_a_folder(monkeypatch):
    for name in "empty", "marks":
        write(f"{name}/venv/pyvenv.cfg")
        write(f"{name}/venv/klondike/notebooks/data/one.ipynb")
        monkeypatch.setattr(folders, "BUILT_IN", Path(name, "venv/klondike/notebooks").resolve())
        assert list(folders.files_of(folders.BUILT_IN)) == ["data/one.ipynb"]
    run("empty --from full --copy-only")
    assert Path("empty/one.ipynb").exists()


def test_nested_folders_that_exist_and_give_nothing_away_keep_working():
    shutil.copytree("mine", "full/tried")
    shutil.copytree("bare", "mine/my-course")
    run("full/tried --copy-only")
    run("stu --from mine/my-course --copy-only")
    write("mine/klondike-seed.txt")  # a teacher's copy, in which homework was set too
    run("mine --copy-only")
    require_kind(Path("mine"), Kind.MARKING)
