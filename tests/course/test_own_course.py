"""A teacher's own course: starting it, handing it out, and correcting it."""

import json
import os
import shutil
import stat
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from klondike import cli, set_language
from klondike.course import check, folders, running, solution_text
from klondike.course.copies import student_files
from klondike.course.exercises import exercises_of
from klondike.course.folders import BUILT_IN
from support import DATA

CHECKS = """from klondike.course import exercise, need

from .facts import KINGS


@exercise("count-kings", solution="One in each suit.")
def count_kings(answer):
    need(answer == KINGS, "Count again.")
"""


def write_lesson(question="How many kings?", path="course/week.ipynb", name="count-kings"):
    solution = new_markdown_cell(f"Run `solution('{name}')`.", metadata={"tags": ["solution"]})
    cells = [new_markdown_cell(question), new_code_cell("check('count-kings', ...)"), solution]
    nbformat.write(new_notebook(cells=cells), path)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")


def replace_in(path, old, new):
    write(path, Path(path).read_text("utf-8").replace(old, new))


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def questions():
    return {p.stem: nbformat.read(p, 4).cells[0].source for p in Path("mine").glob("*.ipynb")}


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    write("course/exercises/kings.py", CHECKS)
    write("course/exercises/facts.py", "KINGS = 4")
    write("course/data/run.csv", "a,b\n")
    write_lesson()


@pytest.fixture
def no_manual(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MANUAL", tmp_path / "none")


@pytest.fixture
def copy(capsys, no_manual):
    def copy(*options):
        capsys.readouterr()
        cli.main(["mine", "--copy-only", *options])
        return capsys.readouterr().out

    return copy


def test_a_student_gets_the_course_alone_and_its_checks_work(copy, monkeypatch, capsys):
    for litter in ".git/a", "__pycache__/b", "klondike-hands/c", f"tried/{folders.MANIFEST}":
        write(f"course/{litter}", "")
    write("course/tried/week.ipynb", "")
    Path("course/data/run.csv").chmod(stat.S_IREAD)
    copy("--from", "course")
    assert "0 copied, 0 renewed, 4 already" in copy()  # the choice is remembered
    names = {"week.ipynb", "data/run.csv", "exercises/kings.py", "exercises/facts.py"}
    assert set(contents("mine")) == names | {folders.MANIFEST}
    assert Path("mine/data/run.csv").stat().st_mode & stat.S_IWRITE
    assert "One in each suit." in nbformat.read("mine/week.ipynb", 4).cells[2].source

    shutil.rmtree("course/exercises")
    for folder in "mine", "data":  # a notebook may be one folder down
        monkeypatch.chdir(folder)
        check("count-kings", 3)
        check("count-kings", 4)
        assert capsys.readouterr().out == "✗ Not yet. Count again.\n✓ Right.\n"


def test_a_check_speaks_the_chosen_language(monkeypatch, capsys):
    monkeypatch.chdir("course")
    set_language("lt")
    try:
        for answer in ..., 3, 4:
            check("count-kings", answer)
    finally:
        set_language("en")
    said = capsys.readouterr().out.splitlines()
    assert said[0].startswith("Dar neatsakyta")
    assert said[1:] == ["✗ Dar ne. Count again.", "✓ Teisingai."]


@pytest.mark.parametrize(("top", "slash"), [("", "/"), ("Mūsų kursas/", "/"), ("course/", "\\")])
def test_a_zip_gives_the_same_copy(copy, top, slash):
    with zipfile.ZipFile("course.zip", "w") as archive:
        for name, data in contents("course").items():
            archive.writestr((top + name).replace("/", slash), data)
        archive.writestr("__MACOSX/._week.ipynb", "")
    copy("--from", "course.zip")
    found = contents("mine")
    del found[folders.MANIFEST]
    assert found == student_files(Path("course").resolve())


def test_a_copy_that_was_only_opened_and_saved_is_renewed(copy):
    copy("--from", "course")
    saved = json.loads(Path("mine/week.ipynb").read_bytes())
    saved["metadata"]["language_info"] = {"name": "python", "version": "3.13"}
    Path("mine/week.ipynb").write_text(json.dumps(saved, indent=4), newline="\r\n")
    Path("mine/data/run.csv").write_bytes(b"a,b\r\n")
    write_lesson("Corrected")
    write("course/data/run.csv", "a,c\n")
    assert "2 renewed" in copy()
    assert questions() == {"week": "Corrected"}
    assert Path("mine/data/run.csv").read_text() == "a,c\n"


@pytest.mark.parametrize(
    "work",
    [
        lambda data: data.replace(b"...", b"4"),
        lambda data: data.replace(b'"execution_count": null', b'"execution_count": 1'),
        lambda data: data[:50],
    ],
    ids=["answered", "run", "damaged"],
)
def test_beside_work_a_new_edition_is_added_once(copy, work):
    copy("--from", "course")
    mine, beside = Path("mine/week.ipynb"), Path("mine/week (new edition).ipynb")
    mine.write_bytes(done := work(mine.read_bytes()))
    assert "new edition" not in copy()
    write_lesson("Corrected")
    assert "is in week (new edition).ipynb" in copy()
    assert "Corrected" in beside.read_text()
    beside.unlink()
    assert "new edition" not in copy()
    assert not beside.exists()
    assert mine.read_bytes() == done


def test_later_corrections_replace_only_an_untouched_new_edition(copy):
    copy("--from", "course")
    write_lesson("My work", "mine/week.ipynb")
    for question in "Second", "Third":
        write_lesson(question)
        copy()
    assert questions() == {"week": "My work", "week (new edition)": "Third"}
    write_lesson("More work", "mine/week (new edition).ipynb")
    write_lesson("Fourth")
    copy()
    assert questions() == {
        "week": "My work",
        "week (new edition)": "More work",
        "week (new edition 2)": "Fourth",
    }


def test_a_corrected_check_reaches_a_running_kernel_under_a_new_name_too(copy, monkeypatch):
    copy("--from", "course")
    with monkeypatch.context() as patch:
        patch.chdir("mine")
        assert solution_text("count-kings") == "One in each suit."
    Path("course/exercises/kings.py").unlink()
    write("course/exercises/week-3.py", CHECKS.replace("One in each suit.", "Four."))
    copy()
    monkeypatch.chdir("mine")
    assert solution_text("count-kings") == "Four."


def test_an_edit_reaches_a_file_that_another_imports_by_its_full_name(monkeypatch, capsys):
    checks = CHECKS.replace("from .facts import KINGS", "KINGS = 4")
    write("own/exercises/a.py", checks)
    write("own/exercises/b.py", "from exercises.a import KINGS\n" + checks.replace("KINGS = 4", ""))
    replace_in("own/exercises/b.py", "count-kings", "again")
    monkeypatch.chdir("own")
    monkeypatch.syspath_prepend(".")
    check("count-kings", 4)
    replace_in("exercises/a.py", "KINGS = 4", "KINGS = 22")
    check("count-kings", 22)
    check("again", 22)
    assert capsys.readouterr().out.count("✓") == 3


def test_a_comment_in_a_solutions_code_starts_no_section(monkeypatch):
    solution = "```python\nx = 1\n## now the loop\ny = 2\n```"
    write("own/exercises/a.md", f"```\n## none\n```\n## one\n{solution}\n## two\nTwo.")
    monkeypatch.chdir("own")
    assert list(exercises_of(Path.cwd())) == ["one", "two"]
    assert solution_text("one") == solution


def test_a_students_own_files_in_exercises_stay_and_work(copy, monkeypatch):
    copy("--from", "course")
    write("mine/exercises/kings (new edition).py", CHECKS)
    write("mine/exercises/kings.py", changed := CHECKS + "# mine")
    write("mine/exercises/mine.py", CHECKS.replace("count-kings", "my-own"))
    write("course/exercises/kings.py", CHECKS + "# corrected")
    assert "its new edition is in kings (new edition).py" in copy()
    monkeypatch.chdir("mine")
    assert Path("exercises/kings.py").read_text("utf-8") == changed
    for name in "count-kings", "my-own":
        check(name, 4, strict=True)


def test_a_students_folder_with_no_manifest_opens_whole(copy, monkeypatch):
    shutil.unpack_archive(DATA / "copy-v1.0.zip", "mine")
    before = contents("mine")
    assert "nothing is copied" in copy()
    assert contents("mine") == before
    monkeypatch.chdir("mine")
    check("within-reach", 8, strict=True)


def test_only_the_nearest_exercises_folder_is_loaded(copy, monkeypatch):
    write("exercises/homework.py", "raise SystemExit('this is for another class')")
    monkeypatch.chdir("course")
    check("count-kings", 4, strict=True)
    with pytest.raises(ValueError, match=r"no exercise called 'within-reach'.* are count-kings"):
        check("within-reach", 8)  # one of the kit's own


def test_a_check_is_found_however_its_file_names_the_decorator():
    write("course/exercises/facts.py", "KINGS = 4\nfrom klondike.course import exercise as task")
    write("course/exercises/suits.py", "from .facts import task\ntask('suits')(bool)")
    assert exercises_of(Path("course").resolve()).keys() == {"count-kings", "suits"}


def add_exercises(name, data):
    Path("course/exercises", name).write_bytes(data.encode() if isinstance(data, str) else data)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda: write("course/week.ipynb", "[]"), "week.ipynb cannot be read as a notebook"),
        (lambda: write("course/week.ipynb", '{"cel'), "week.ipynb cannot be read as a notebook"),
        (lambda: replace_in("course/week.ipynb", '"cell_type"', '"type"'), "cannot be read"),
        (lambda: replace_in("course/week.ipynb", '"How many kings?"', "null"), "cannot be read"),
        (lambda: write_lesson(name="kinks"), "in week.ipynb, no file .* solution of 'kinks'"),
        (lambda: write("course/exercises/facts.py", "1 / 0"), "facts.py cannot be used: ZeroDiv"),
        (lambda: add_exercises("more.py", CHECKS), "'count-kings' twice, in kings.py and more.py"),
        (lambda: add_exercises("kings.py", CHECKS * 2), "twice, in kings.py and kings.py"),
        (lambda: add_exercises("a.md", "## x\nOne.\n## x\nTwo."), "'x' twice, in a.md and a.md"),
        (lambda: add_exercises("week1.2.py", ""), r"rename exercises/week1\.2\.py: .* no dot"),
        (lambda: add_exercises("a.md", "## x\nčia".encode("cp1257")), r"a\.md is not UTF-8"),
        (lambda: add_exercises("a.py", "x = 'čia'".encode("cp1257")), r"a\.py cannot be used"),
        (lambda: Path("course/week.ipynb").unlink(), "there is no notebook in"),
        (lambda: write(f"course/{folders.MANIFEST}", ""), "is a student's copy, not a course"),
        (lambda: (shutil.rmtree("course"), write("course", "text")), "cannot be read as a zip"),
        (lambda: shutil.rmtree("course"), "there is no folder or zip at"),
    ],
)
def test_a_damaged_course_is_named_and_nothing_is_copied(copy, damage, words):
    damage()
    with pytest.raises(SystemExit, match=words):
        copy("--from", "course")
    assert not Path("mine").exists()


def test_a_zip_with_names_in_a_local_encoding_is_refused_with_advice(copy):
    with zipfile.ZipFile("course.zip", "w") as archive:
        archive.write("course/week.ipynb", "savaitX.ipynb")
    zipped = Path("course.zip").read_bytes()
    Path("course.zip").write_bytes(zipped.replace(b"savaitX", "savaitė".encode("cp775")))
    with pytest.raises(SystemExit, match="only English letters in names"):
        copy("--from", "course.zip")


def test_a_huge_zip_is_refused_before_it_is_unpacked(copy, monkeypatch):
    monkeypatch.setattr(folders, "MAX_MEGABYTES", 1)
    with zipfile.ZipFile("big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros", bytes(3_000_000))
    with pytest.raises(SystemExit, match="more than the limit of 1 MB"):
        copy("--from", "big.zip")


def test_an_exercise_may_be_defined_in_its_notebook(copy):
    write_lesson(name="suits")
    lesson = nbformat.read("course/week.ipynb", 4)
    lesson.cells[1].source = '@exercise("suits", solution="Four.")\ndef suits(answer): pass'
    nbformat.write(lesson, "course/week.ipynb")
    copy("--from", "course")
    assert nbformat.read("mine/week.ipynb", 4).cells[2].source == "Run `solution('suits')`."


def test_a_page_of_solutions_may_come_from_notepad():
    text = "# Week 3\n\n## count-kings \n\nKeturi, žinoma.\n\n### Why\n\n## open\nAny.\n"
    forms = [("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
    for number, (encoding, newline) in enumerate(forms):
        page = Path("course/exercises/kings.md").resolve()
        page.write_text(text, encoding, newline=newline)
        os.utime(page, (2e9 + number,) * 2)
        found = exercises_of(page.parent.parent)
        assert found["count-kings"].solution == "Keturi, žinoma.\n\n### Why"
        assert (bool(found["count-kings"].check), found["open"].check) == (True, None)


@pytest.mark.slow
def test_a_new_course_has_the_chosen_lessons_and_no_dead_link(capsys):
    cli.main(["course", "new", "new", "6", "03", "4", "lt"])
    new = Path("new").resolve()
    assert [path.name[:2] for path in folders.notebooks_of(new)] == ["00", "03", "04", "06", "lt"]
    assert list(running.dead_links(new)) == []
    assert "06-write-your-own-strategy.ipynb mentions 05-can" in capsys.readouterr().out
    assert {"one-pass", "a-fourth-tip"} <= exercises_of(new).keys()
    assert "05-can" not in (new / "00-index.ipynb").read_text("utf-8")
    (new / "04-three-tips-on-trial.ipynb").rename(new / "week-2.ipynb")
    assert "00-index.ipynb links to 04-three" in next(running.dead_links(new))
    before = contents("new")
    cli.main(["new", "--copy-only"])  # which opens it, and brings no lesson back
    with pytest.raises(SystemExit, match="is not empty"):
        cli.main(["course", "new", "new", "1"])
    assert contents("new") == before
    with pytest.raises(SystemExit, match=r"there is no lesson '99'\. Choose from 1 2 3"):
        cli.main(["course", "new", "other", "99"])


def test_a_course_of_the_lithuanian_lesson_alone_has_no_english_index():
    cli.main(["course", "new", "new", "lt"])
    new = Path("new").resolve()
    assert [path.name for path in folders.notebooks_of(new)] == ["lt-soliteris.ipynb"]
    assert list(running.dead_links(new)) == []
    assert "lesson_plots.py" in student_files(new)


def test_our_course_has_no_dead_link():
    assert list(running.dead_links(BUILT_IN)) == []
