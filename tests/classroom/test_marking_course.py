"""``klondike marking new``, and the real nbgrader from the students' copies to the gradebook."""

import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import zipfile
from contextlib import chdir
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from marking_support import (
    contents,
    exported,
    give,
    marking,
    moodle,
    nbgrader,
    read,
    solved,
    table,
)
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.validator import Validator

from klondike.classroom.grading import layout
from support import DATA, ROOT, zipped

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own
STARTER = ROOT / "assignments/starter"
SECRETS = ("hidden_tests", "MARK SCHEME", "One point for each", "MORE_LINES")
LOOPS = """from klondike.classroom.marking import tests_for
usual, tests_for.__defaults__ = tests_for.__defaults__, (0.3,)  # seconds, for this part alone
def handicap(deal):
    tests_for.__defaults__ = usual
    while True: print('again')"""


@pytest.fixture(autouse=True, scope="module")
def activated():
    """nbgrader starts the command ``alembic`` to make a gradebook."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        yield


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hand_in(student, name, notebook, file=None):
    folder = Path("submitted", student, name)
    folder.mkdir(parents=True, exist_ok=True)
    text = notebook if isinstance(notebook, str) else nbformat.writes(notebook)
    (folder / (file or f"{name}.ipynb")).write_text(text, "utf-8")


def add_after(notebook, cell, new):
    new.id = f"new-{len(notebook.cells)}"
    notebook.cells.insert(notebook.cells.index(cell) + 1, new)


@pytest.mark.slow
def test_our_assignments_from_the_students_copies_to_the_gradebook(monkeypatch):
    assert marking("new", "my marking", "--seed", 2027)[1] == 0
    monkeypatch.chdir("my marking")
    nbgrader(GenerateAssignment, "*")
    wanted = {"house-rules": (21, 25), "logbook": (18, 25), "sprint": (22, 30)}
    for name in wanted:
        released = nbformat.writes(read("release", name))
        assert not [secret for secret in ("SOLUTION", *SECRETS) if secret in released]
        assert "raise NotImplementedError()" in released
        hand_in("right", name, solved(name)[0])
    notebook, cells = solved("house-rules")
    cells["answer-handicap"].source = "def handicap(deal) return 0"
    add_after(notebook, cells["answer-handicap"], new_code_cell(LOOPS))
    cells["answer-total"].source = "def total(scores): return 1 / 0"
    cells["answer-member"].source = "def member(strategy): raise SystemExit"
    points = cells["answer-points"]
    points.source = points.source.replace(" and view.hidden[source]", "")
    hand_in("wrong", "house-rules", notebook)
    hand_in("blank", "house-rules", read("release", "house-rules"), "house-rules (1).ipynb")

    nbgrader(Autograde, "*")
    for name, scores in wanted.items():
        row = exported(name)["right"]
        assert (float(row["score"]), float(row["max_score"])) == scores
        assert (row["status"], row["remarks"]) == ("written parts to mark", "")
    assert exported("sprint")["wrong"]["status"] == "not handed in"
    parts = {k: v for k, v in exported("house-rules")["wrong"].items() if k.startswith("points")}
    assert parts == {
        "points: tests-handicap": "0.0",
        "points: tests-points-table": "3.0",
        "points: tests-points-reveal": "0.0",
        "points: tests-total": "0.0",
        "points: tests-member": "0.0",
        "points: tests-best-gain": "5.0",
        "points: task-loophole": "",
    }
    assert "was stopped after" in nbformat.writes(read("autograded/wrong", "house-rules"))
    blank = exported("house-rules")["blank"]
    assert (blank["score"], blank["status"]) == ("0.0", "to check")  # since it was renamed


def real_class():
    """Each student's files. Several accidents share a notebook, since each takes a kernel."""
    files = {}

    def student(name, file="starter.ipynb"):
        notebook, cells = solved("starter")
        files[name] = {file: notebook}
        return notebook, cells

    notebook, cells = student("Reuses names", "starter (1).ipynb")
    scratch = "len = range = Deal = expect = 0\nfrom club import sheet\nassert sheet.LEN == 0"
    add_after(notebook, cells["given-imports"], new_code_cell(scratch))
    warns = "    __import__('warnings').warn('!'); assert len == sheet.LEN  #"
    cells["answer-count"].source = cells["answer-count"].source.replace("    ###", warns, 1)
    add_after(notebook, cells["answer-count"], new_code_cell("while True: pass"))
    files["Reuses names"]["club/sheet.py"] = "LEN = 0"

    notebook, cells = student("Copies and deletes")
    for name in "answer-count", "tests-count":
        add_after(notebook, cells[name], deepcopy(cells[name]))
    for name in "given-imports", "task-average":
        notebook.cells.remove(cells[name])

    notebook, cells = student("Is stripped")
    notebook.update(metadata={}, nbformat_minor=4)
    for cell in notebook.cells:
        del cell["id"]
        cell.metadata = {}

    notebook, cells = student("Splits")  # as JupyterLab does it: both halves get the metadata
    add_after(notebook, cells["answer-count"], second := deepcopy(cells["answer-count"]))
    cells["answer-count"].source, second.source = second.source.split("\n", 1)
    add_after(notebook, cells["answer-count"], new_code_cell(""))

    notebook, cells = student("Ėdits the imports")
    cells["given-imports"].source += "\nimport math"
    cells["answer-count"].source = cells["answer-count"].source.replace("sum(", "math.fsum(")

    notebook, cells = student("Lee, Jr")
    cells["answer-count"].source = "def count_high(cards): return 0"
    cells["tests-count"].source = "pass"  # none of these three may earn its points
    cells["tests-count"].metadata.tags = ["skip-execution"]
    silence = new_code_cell("get_ipython().showtraceback = lambda *_, **__: None")
    add_after(notebook, cells["answer-count"], silence)

    notebook, cells = student("Loops in a hidden test")
    add_after(notebook, cells["given-imports"], new_code_cell("x = 1 / 0"))
    loop = "    while len(cards) == 24: print('again')  #"
    cells["answer-count"].source = cells["answer-count"].source.replace("    ###", loop, 1)

    notebook, cells = student("Ends the kernel")
    notebook.cells.insert(0, new_code_cell("import os; os._exit(0)"))

    notebook, _ = student("Breaks an import")
    notebook.cells.insert(0, new_code_cell("import sys; sys.modules['klondike'] = None"))

    notebook, cells = student("Module is renamed")
    files["Module is renamed"]["club-1.py"] = cells["answer-count"].source
    cells["answer-count"].source = "from club import count_high"

    files["=Sends a PDF"] = {"starter.pdf": "%PDF"}
    return files


def hand_in_without_collecting():
    """As a teacher or a hub's exchange does it, so that the autograder is the first to look."""
    notebook, cells = solved("starter")
    whole = nbformat.writes(notebook)
    hand_in("Uncollected half", "starter", whole[: len(whole) // 2])
    hand_in("Uncollected PDF", "starter", "%PDF", "starter.pdf")
    for file in "one.ipynb", "two.ipynb":
        hand_in("Uncollected pair", "starter", whole, file)
    hand_in("Uncollected lesson", "starter", new_notebook(cells=[new_code_cell("print(1)")]))

    notebook.cells.remove(cells["tests-count"])
    hand_in("By hand", "starter", "\N{BOM}" + nbformat.writes(notebook), "starter (1).ipynb")


@pytest.fixture(scope="module")
def autograded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    marking("new", folder, "--from", STARTER, "--seed", 1)
    with chdir(folder):
        with open("nbgrader_config.py", "a", encoding="utf-8") as config:
            config.write("STUDENT_SECONDS = 3\n")
        nbgrader(GenerateAssignment, "starter")
        work, download = real_class(), {}
        for number, (name, files) in enumerate(work.items()):
            for path, file in files.items():
                text = file if isinstance(file, str) else nbformat.writes(file)
                download[f"{name}_{number}_assignsubmission_file/{path}"] = text
        people = [(number, name, f"{number}@x.org") for number, name in enumerate([*work, "Away"])]
        Path("class.csv").write_bytes(moodle(*people, points=5).encode())
        Path("download.zip").write_bytes(zipped(download))
        assert marking("collect", "starter", "download.zip", "--roster", "class.csv")[1] == 1
        hand_in_without_collecting()
        with pytest.raises(NbGraderException):  # since some of them cannot be marked
            nbgrader(Autograde, "starter")
    return folder


@pytest.fixture
def marked(autograded, empty_folder, monkeypatch):
    monkeypatch.chdir(shutil.copytree(autograded, "my marking"))


@pytest.mark.slow
def test_a_real_class(marked, caplog):
    written = "written parts to mark"
    wanted = {
        "'=Sends a PDF": ("", "not marked", "no notebook, only starter.pdf"),
        "Away": ("", "not handed in", ""),
        "Breaks an import": ("", "not marked", "given-imports failed with ModuleNotFoundError"),
        "By hand": ("3.0", written, "Renamed starter (1).ipynb"),
        "Copies and deletes": ("3.0", written, "Put back given-imports"),
        "Ends the kernel": ("", "not marked", "Kernel died"),
        "Is stripped": ("3.0", written, "Put back answer-count"),
        "Lee, Jr": ("0.0", "to check", "Undid changes to tests-count"),
        "Loops in a hidden test": ("0.0", written, ""),
        "Module is renamed": ("0.0", "to check", "No module named 'club'"),
        "Reuses names": ("3.0", written, ""),
        "Splits": ("0.0", "to check", "Ran each piece or copy of answer-count"),
        "Uncollected PDF": ("", "not marked", "There is no notebook"),
        "Uncollected half": ("", "not marked", "does not appear to be JSON"),
        "Uncollected lesson": ("", "not marked", "none of this assignment's answers or tests"),
        "Uncollected pair": ("", "not marked", "There is no starter.ipynb. Did not use one.ipynb."),
        "Ėdits the imports": ("0.0", "to check", "Undid changes to given-imports"),
    }
    rows = exported("starter")
    assert list(rows) == list(wanted)
    for name, (score, status, remark) in wanted.items():
        assert (name, rows[name]["score"], rows[name]["status"]) == (name, score, status)
        assert remark in rows[name]["remarks"] if remark else not rows[name]["remarks"]
        named = f"{name.lstrip(chr(39))}, starter: {status}" in caplog.text
        assert named == (status in ("not marked", "to check"))
    assert "Put back tests-count" in rows["By hand"]["remarks"]
    notebook = read("autograded/Copies and deletes", "starter")
    assert "Put back task-average" in notebook.cells[0].source
    assert "One point for each" in nbformat.writes(notebook)  # the rubric, for the marker
    assert "run_apart" not in nbformat.writes(notebook)

    # The exchange of a hub brings a later attempt, whose score the earlier one's must not become.
    Path("submitted/Is stripped/starter/timestamp.txt").write_text("2027-03-01", "utf-8")
    assert exported("starter")["Is stripped"]["status"] == "not marked"
    # So does a notebook that the teacher has mended.
    nbformat.write(solved("starter")[0], "submitted/Splits/starter/starter.ipynb")
    assert exported("starter")["Splits"]["remarks"] == "It has changed: autograde with --force."


def uploaded(assignment, *options):
    said, status = marking("grades", assignment, "--to", "upload.csv", *options)
    assert status == 0
    return said, [row["Grade"] for row in table("upload.csv")]


@pytest.mark.slow
def test_only_final_marks_are_uploaded_and_a_repair_waits_for_the_teacher(marked):
    for student in "Reuses names", "Copies and deletes", "Ėdits the imports":
        give(1.5, "task-average", "starter", student)
    said, marks = uploaded("starter")
    assert marks == ["4.5", "4.5", *10 * [""]]
    assert "Ėdits the imports: to check. Undid changes to given-imports." in said
    for line in "Is stripped: written parts", "Away: not handed in", "By hand: handed in, but":
        assert line in said
    assert [row | {"Grade": ""} for row in table("upload.csv")] == table("class.csv")

    give(3, "tests-count", "starter", "Ėdits the imports")
    assert uploaded("starter")[1][4] == "4.5"

    # Nobody has read a new hand-in's written answer, so its mark is taken off a list that has it.
    later = {"Reuses names_0_assignsubmission_file/a.ipynb": nbformat.writes(solved("starter")[0])}
    Path("later.zip").write_bytes(zipped(later))
    assert "1 replaced" in marking("collect", "starter", "later.zip", "--roster", "upload.csv")[0]
    nbgrader(Autograde, "starter", CourseDirectory={"student_id": "Reuses names"})
    said, marks = uploaded("starter")
    assert marks[:2] == ["", "4.5"]
    assert "Reuses names: written parts to mark. The list had 4.5." in said


@pytest.mark.slow
def test_the_download_of_an_assignment_copied_from_this_one_replaces_nothing(marked):
    marking("new", ".", "--from", shutil.copytree(STARTER, "../quiz"))
    quiz = Path("source/quiz/quiz.ipynb").read_bytes()
    Path("quiz.zip").write_bytes(zipped({"Splits_70_assignsubmission_file/a.ipynb": quiz}))
    Path("quiz.csv").write_bytes(moodle((70, "Splits", "3@x.org")).encode())
    before = contents("autograded"), contents("class-lists")
    said, _ = marking("collect", "starter", "quiz.zip", "--roster", "quiz.csv")
    assert "a.ipynb cannot be marked: it is the assignment quiz." in said
    assert (contents("autograded"), contents("class-lists")) == before


@pytest.mark.slow
@pytest.mark.parametrize("hidden", [True, False])
def test_feedback_shows_the_hidden_tests_only_if_asked(hidden, marked):
    options = {} if hidden else {"HideTests": {"enabled": False}}
    nbgrader(GenerateFeedback, "starter", CourseDirectory={"student_id": "Loops*"}, **options)
    page = b"".join(contents("feedback").values()).decode()
    first_deal = re.search(r"range\((\d+)", nbformat.writes(read("source", "starter")))[1]
    for secret in "hidden_tests", "One point for each", first_deal, "stopped after 5 seconds":
        assert (secret in page) != hidden
    assert ("This part failed" in page) == hidden
    assert "In the whole deck" in page


@pytest.mark.slow
def test_feedback_follows_a_mark_that_has_changed(marked):
    for points in 1, 2:
        give(points, "task-average", "starter", "Splits")
        nbgrader(GenerateFeedback, "starter", CourseDirectory={"student_id": "Splits"})
        assert f"Score: {points}.0 / 5.0".encode() in b"".join(contents("feedback").values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "typed"),
    [
        ("BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST"),
        ("HIDDEN TESTS", "hidden tests"),
        ("MARK SCHEME", "MARKING SCHEME"),
    ],
)
def test_a_mistyped_marker_hands_nothing_out(right, typed, marked, caplog):
    template = shutil.copytree(STARTER, Path("../quiz")) / "starter.md"
    template.write_text(template.read_text("utf-8").replace(right, typed), "utf-8")
    marking("new", ".", "--from", "../quiz")
    with pytest.raises(NbGraderException):
        nbgrader(GenerateAssignment, "quiz")
    assert not Path("release/quiz").exists()
    assert "students might get its answers" in caplog.text


@pytest.fixture
def stored(empty_folder):
    """A marking folder of version 1.0.0, in which two namesakes and Bob Ray have their marks."""
    zipfile.ZipFile(DATA / "marking-folder-v1.zip").extractall()
    people = (12, "Ann Lee", "b@x"), (11, "Ann Lee", "a@x"), (13, "Bob Ray", "c@x")
    Path("class.csv").write_bytes(moodle(*people).encode())


def test_a_stored_folder_keeps_its_students_and_marks(stored):
    before, work = table("grades.csv"), contents("submitted")
    before[2]["status"] = "to check"  # Bob Ray's notebook was repaired, and lost points
    assert [{k: row[k] for k in before[0]} for row in exported("house-rules").values()] == before
    assert "give one with --roster" in marking("grades", "house-rules", "--to", "upload.csv")[1]
    said, status = marking("collect", "house-rules", "moodle.zip", "--roster", "class.csv")
    assert (status, contents("submitted")) == (0, work)
    assert "Students: 3 unchanged" in said
    assert uploaded("house-rules")[1] == ["19.5", "25", ""]


def test_grades_lose_nothing_that_the_platform_holds(stored):
    text = Path("class.csv").read_text("utf-8")
    Path("other.csv").write_text(text.replace("25.00", "100.00"), "utf-8")
    refusal = marking("grades", "house-rules", "--to", "upload.csv", "--roster", "other.csv")[1]
    assert "has 25 points, but the list's marks are out of 100" in refusal
    assert not Path("upload.csv").exists()
    assert "written as CSV" in marking("grades", "house-rules", "--to", "gradebook.db")[1]

    text += "Participant 14,Away,d@x,,0,25.00,-"
    for before, after in ("EX", "EX"), ("4.00", ""):
        Path("other.csv").write_text(text.replace("Submitted,,", f"Submitted,{before},"), "utf-8")
        said, marks = uploaded("house-rules", "--roster", "other.csv")
        assert marks == ["19.5", "25", after, "0"]
        assert f"The list had {before}." in said


def test_grades_name_a_later_hand_in_that_could_not_be_read(stored):
    Path("later.zip").write_bytes(zipped({"Ann Lee_11_assignsubmission_file/a.ipynb": "{"}))
    assert marking("collect", "house-rules", "later.zip", "--roster", "class.csv")[1] == 1
    said, marks = uploaded("house-rules")
    assert "Ann Lee_11: marked. The latest hand-in was not placed" in said
    assert marks[1] == "25"


def test_grades_name_a_stray_file_and_keep_the_mark_of_a_student_with_no_work(stored):
    with open("class.csv", "a", encoding="utf-8") as file:
        file.write("Participant 14,Cy,d@x,,4.00,25.00,-")
    files = {"Cy_14_assignsubmission_file/a.ipynb": "{", "whose.ipynb": "{"}
    Path("later.zip").write_bytes(zipped(files))
    assert marking("collect", "house-rules", "later.zip", "--roster", "class.csv")[1] == 1
    give(99, "task-loophole", "house-rules", "Ann Lee_11")
    said, marks = uploaded("house-rules")
    assert marks[3] == "4.00"
    assert "whose.ipynb was not placed, and may be the work of someone named above." in said
    assert "Ann Lee_11: 120 is above the maximum." in said

    Path("next.csv").write_bytes(moodle((21, "Ann Lee", "a@x")).encode())
    refusal = marking("grades", "house-rules", "--to", "upload.csv", "--roster", "next.csv")[1]
    assert "worksheet of another assignment" in refusal


def test_a_stored_folders_namesakes_are_never_guessed_at(stored):
    shutil.copytree("release/house-rules", "release/next")
    people = (21, "Ann Lee", "a@x"), (22, "Ann Lee", "b@x"), (23, "Bob Ray", "c@x")
    text = nbformat.writes(solved("house-rules")[0])
    files = {f"{name}_{n}_assignsubmission_file/{to}.ipynb": text for n, name, to in people}
    Path("next.csv").write_bytes(moodle(*people).encode())
    Path("next.zip").write_bytes(zipped(files))
    command = "collect", "next", "next.zip", "--roster", "next.csv"
    assert "Ann Lee (a@x) may be Ann Lee_11 or Ann Lee_12" in marking(*command)[1]
    uploaded("house-rules", "--roster", "class.csv")  # that worksheet tells them apart
    assert marking(*command)[1] == 0
    sources = Path().glob("submitted/*/next/collected-from.txt")
    found = {file.parts[1]: Path(file.read_text("utf-8")).stem for file in sources}
    assert found == {"Ann Lee_11": "a@x", "Ann Lee_12": "b@x", "Bob Ray": "c@x"}


def test_a_seed_keeps_its_assignment(stored):
    before = read("source", "house-rules")
    shutil.rmtree("source/house-rules")
    marking("new", ".", "--from", ROOT / "assignments/house-rules")
    assert read("source", "house-rules").cells == before.cells


@pytest.mark.slow
def test_validate_and_autograde_agree_about_a_warning_without_our_plug_ins(stored):
    config = Path("nbgrader_config.py")
    config.write_text(config.read_text("utf-8").replace("configure(c)", ""), "utf-8")
    notebook, cells = solved("house-rules")
    warns = "import logging, warnings; logging.basicConfig()\n" + cells["answer-total"].source
    warns = warns.replace("    ###", "    warnings.warn('!'); logging.warning('!')  #", 1)
    cells["answer-total"].source = warns
    hand_in("Cy", "house-rules", notebook)
    assert Validator().validate("submitted/Cy/house-rules/house-rules.ipynb") == {}
    nbgrader(Autograde, "house-rules")
    give(0, "task-loophole", "house-rules", "Cy")
    Path("class.csv").write_text("Cy", "utf-8")
    assert uploaded("house-rules", "--roster", "class.csv")[1] == ["21"]


def new(folder, *options):
    return marking("new", folder, "--from", STARTER, *options)


@pytest.mark.skipif(os.name == "nt", reason="Windows has access lists instead")
def test_only_its_owner_can_read_a_new_marking_folder():
    Path("made before").mkdir(0o755)
    for folder in "a/new one", "made before":
        new(folder)
        assert stat.S_IMODE(Path(folder).stat().st_mode) == 0o700


def test_a_second_run_keeps_the_teachers_work_and_restores_what_is_missing():
    new("m", "--seed", 2027)
    Path("m/nbgrader_config.py").write_text("# mine", "utf-8")
    before = contents("m")
    shutil.rmtree("m/source")
    assert "kept   nbgrader_config.py" in new("m")[0]
    assert "from seed 2027. Give seed 5 a new folder" in new("m", "--seed", 5)[1]
    assert contents("m") == before
    Path("m/source/starter/starter.ipynb").write_bytes(b"mine")
    assert "kept   source/starter/starter.ipynb" in new("m")[0]
    assert contents("m") == before | {"source/starter/starter.ipynb": b"mine"}


def test_without_a_seed_each_folder_draws_its_own():
    seed = re.search(r"The seed is (\d+)", new("a")[0])[1]
    new("b")
    new("c", "--seed", seed)
    assert contents("a") == contents("c") != contents("b")


def test_a_teachers_own_assignment_needs_no_numbers_and_may_bring_files():
    Path("mine/quiz/files/data").mkdir(parents=True)
    Path("mine/quiz/files/data/games.csv").write_bytes(b"1")
    text = "<!-- text title -->\r\nWin $$5.\r\n<!--task why 2-->\r\nWhy?\r\n"
    text += "<!-- scratch try -->\n```py\n1\n```"
    Path("mine/quiz/any name.md").write_bytes(text.encode("utf-8-sig"))
    for number, source in enumerate(["mine", "mine/quiz"]):
        marking("new", number, "--from", source)
        assert set(contents(f"{number}/source")) == {"quiz/quiz.ipynb", "quiz/data/games.csv"}
        assert [c.source for c in read(f"{number}/source", "quiz").cells] == [
            "Win $5.",
            "Why?",
            "1",
        ]


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("starter.md", "# Quiz", "must start with a line such as"),
        ("starter.md", "<!-- text a -->\n$x$", "$x has no value. Write $$"),
        ("starter.md", "<!-- text a -->\nWin $5", "line 2"),
        ("starter.md", "<!-- test a 3 -->", "must give a kind of cell"),
        ("starter.md", "<!-- tests a -->", "the points"),
        ("starter.md", "<!-- text a -->\n<!-- text a -->", "text-a twice"),
        ("starter.py", "", "must define numbers(rng)"),
        ("answers.txt", "", "anything for the students in files/"),
    ],
)
def test_a_faulty_assignment_is_named_and_nothing_is_made(file, text, cause):
    shutil.copytree(STARTER, "quiz")
    Path("quiz", file).write_text(text, "utf-8")
    refusal = marking("new", "m", "--from", "quiz")[1]
    assert cause in refusal
    assert file in refusal
    assert not Path("m").exists()


def test_a_wrong_folder_is_refused_with_the_way_out(monkeypatch):
    Path("lessons").mkdir()
    Path("lessons/1.ipynb").touch()
    assert "is a course of lessons" in new("lessons")[1]
    new("m")
    assert "lies inside" in new("m/inner")[1]
    Path("m/klondike-seed.txt").write_text("last year's", "utf-8")
    assert "should hold the seed" in new("m")[1]
    Path("notes").write_bytes(b"mine")
    assert re.match(r"klondike: .*notes", new("notes")[1])
    assert Path("notes").read_bytes() == b"mine"
    monkeypatch.setattr(layout, "BUILT_IN", Path("site-packages/klondike/notebooks"))
    assert "give --from the folder assignments/ of a clone" in marking("new", "other")[1]


def test_without_nbgrader_the_extra_is_named_and_nothing_is_made():
    script = "import sys; sys.modules['nbgrader'] = None; from klondike import cli; cli.main()"
    command = [sys.executable, "-c", script, "marking", "new", "m", "--from", STARTER]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 1
    assert re.fullmatch(r"klondike: this needs nbgrader.* \[teach\] extra\n", run.stderr)
    assert not Path("m").exists()
