"""``klondike marking collect``, on lists and downloads as the platforms write them."""

import errno
import io
import json
import os
import shutil
import unicodedata
import zipfile
from pathlib import Path

import pytest
from marking_support import contents, gradebook, marking, moodle
from nbgrader.api import Base
from sqlalchemy import create_engine

from klondike.classroom.grading import hand_ins
from klondike.support import zips
from support import zipped

NOTEBOOK = "quiz.ipynb"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (8756)
,,,,,Manual Posting
    Points Possible,,,,,25.00
"Ray, Anna",31,,ar1,7b,
"Ray, Anna",32,,ar2,7b,
"Lee, Jr.",33,,lee,7b,
"""
BLACKBOARD = "Last Name,First Name,Username\nLee,Ann,ann_lee\nLee,Bo,lee\n"


def work(answer):
    flags = {"nbgrader": {"grade_id": "answer", "solution": True}}
    cell = {"cell_type": "code", "metadata": flags, "source": answer, "outputs": []}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking")
    files = {f"release/{name}/{name}.ipynb": work("").encode() for name in ("quiz", "test")}
    zips.write_files(folder, files | {"klondike-seed.txt": b"1"})
    engine = create_engine(f"sqlite:///{folder / 'gradebook.db'}")
    Base.metadata.create_all(engine)
    engine.dispose()
    return folder


@pytest.fixture(autouse=True)
def in_a_marking_folder(handed_out, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(handed_out, tmp_path / "my marking"))


def collect(files, roster, status=0, assignment="quiz", form="zip"):
    Path("class.csv").write_bytes(roster.encode())
    if form == "zip":
        Path(form).write_bytes(zipped(files))
    else:
        zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(form)
    said, code = marking("collect", assignment, form, "--roster", "class.csv")
    assert code == status or (isinstance(status, str) and status in str(code)), (said, code)
    return said


def placed(assignment="quiz"):
    files = Path().glob(f"submitted/*/{assignment}/{assignment}.ipynb")
    return {file.parts[1]: json.loads(file.read_bytes())["cells"][0]["source"] for file in files}


def students():
    with gradebook() as book:
        return sorted(student.id for student in book.students)


def files_of(student):
    return {n for n in contents(f"submitted/{student}/quiz") if not n.startswith("collected-")}


DOWNLOADS = {
    "Moodle, in folders": (
        moodle(
            (101, "Žemaitė Ona", "ona@x.org"),
            (102, "O'Lee, Jr.", "lee@x.org"),
            (10, "Anna Ray", "a1@x.org"),
            (104, "Anna Ray", "a2@x.org"),
        ),
        {
            unicodedata.normalize("NFD", "Žemaitė Ona_101_assignsubmission_file/quiz.ipynb"): "a",
            "Žemaitė Ona_101_assignsubmission_onlinetext/onlinetext.html": b"hello",
            "OLee, Jr._102_assignsubmission_file_/work/quiz (1).ipynb": "b",
            "Anna Ray_10_assignsubmission_file/quiz.ipynb.txt": "c",
            "Anna Ray_104_assignsubmission_file/work.zip": zipped({"x/quiz.ipynb": work("d")}),
        },
        {
            "Žemaitė Ona": "a",
            "O'Lee, Jr": "b",
            "Anna Ray (a1@x.org)": "c",
            "Anna Ray (a2@x.org)": "d",
        },
    ),
    "Moodle, flat": (
        moodle((7, "Al", "al@x.org"), (8, "Bo", "bo@x.org")),
        {
            "unpacked/Al_7_assignsubmission_file_quiz.ipynb": "a",
            "unpacked/Bo_8_assignsubmission_file_my_7_final.ipynb": "b",
        },
        {"Al": "a", "Bo": "b"},
    ),
    "Canvas": (
        CANVAS,
        {
            "rayanna_31_9001_quiz.ipynb": "a",
            "rayanna_LATE_32_1002_quiz-1.ipynb": "b",
            "rayanna_LATE_32_1003_notes.pdf": b"notes",
            "leejr_late_33_9004_hw_31_2_final.ipynb": "c",
        },
        {"rayanna_31": "a", "rayanna_32": "b", "leejr_33": "c"},
    ),
    "Blackboard": (
        BLACKBOARD,
        {
            "HW_1_ann_lee_attempt_2027-03-02-09-00-00.txt": b"Name: Ann (Annie) Lee (ann_lee)\r\n",
            "HW_1_ann_lee_attempt_2027-03-02-09-00-00_quiz (2).ipynb": "a",
            "HW_1_ann_lee_attempt_2027-03-01-23-00-00.txt": b"Name: Ann (Annie) Lee (ann_lee)\r\n",
            "HW_1_ann_lee_attempt_2027-03-01-23-00-00_quiz.ipynb": "earlier",
            "HW_1_lee_attempt_2027-03-05-10-00-00.txt": b"Name: Bo Lee (lee)\r\nOnly a comment",
            "HW_1_lee_attempt_2027-03-01-10-00-00_all.zip": zipped({NOTEBOOK: work("b")}),
        },
        {"ann_lee": "a", "lee": "b"},
    ),
    "plain": (
        "Name\nAnna [7b]\nAnn Lee\nJ. R. Lee\nMary Ann Lee\nOna\nTom\nUma\n",
        {
            "7b/Anna [7b] (1).ipynb": "a",
            "1001-555 - Ann Lee - Mar 1, 2027 230 PM/work.ipynb": "b",
            "Submitted files/Mary Ann Lee/Quiz/Version 2/work.ipynb": "c",
            "Ona/final.ipynb": "d",
            "Ona/.ipynb_checkpoints/final-checkpoint.ipynb": "hidden",
            "__MACOSX/Ona/._final.ipynb": "hidden",
            "Tom.zip": zipped({NOTEBOOK: work("e")}),
            "uma_2027_3_final.ipynb": "f",
            "J. R. Lee (1).ipynb": "g",
        },
        {"Anna _7b_": "a", "Ann Lee": "b", "Mary Ann Lee": "c", "Ona": "d", "Tom": "e", "Uma": "f"}
        | {"J. R. Lee": "g"},
    ),
}


def notebooks(files):
    return {path: work(text) if isinstance(text, str) else text for path, text in files.items()}


@pytest.mark.parametrize("form", ["zip", "folder"])
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_each_persons_latest_attempt_is_placed_once(platform, form):
    roster, files, wanted = DOWNLOADS[platform]
    said = collect(notebooks(files), roster, form=form)
    assert placed() == wanted
    assert students() == sorted(wanted)
    assert f"Students: {len(wanted)} placed\n" in said
    for path in (path for path, content in files.items() if content == "earlier"):
        assert f"Left out the earlier {path}" in said
    assert f"Students: {len(wanted)} unchanged\n" in collect(notebooks(files), roster, form=form)


@pytest.mark.parametrize(
    ("roster", "path"),
    [
        ("Ann Lee", "House rules/work(1).ipynb"),
        (moodle((7, "Ann Lee", "a@x.org")), "Group B_7_assignsubmission_file/work.ipynb"),
        (CANVAS, "Ann Lee/data_2027_1_games.csv"),
    ],
    ids=["a shared drive", "a group", "data files"],
)
def test_no_student_is_made_from_a_files_name(roster, path):
    said = collect({path: work("a")}, roster, "no file belongs to a person in class.csv")
    assert f"not placed {path}: it names nobody on the list" in said
    assert students() == []
    assert not Path("submitted").exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"Al/Bo.ipynb": "a"}, "Al/Bo.ipynb: it names Al and Bo"),
        ({"Mary Al/a.ipynb": "a"}, "Mary Al/a.ipynb: it names nobody"),
        ({"1-5 - Tom Hill - Al 1, 2027 230 PM/a.ipynb": "a"}, "it names nobody"),
        ({"Alan.ipynb": "a"}, "Alan.ipynb: it names nobody"),
        ({"Al/Version 1/a.ipynb": "a", "Al/Version 2/a.ipynb": "b"}, "which notebook counts"),
        ({"Al/quiz.pdf": b"%PDF"}, "no notebook, only Al/quiz.pdf"),
        ({"Al.zip": b"cut short"}, "Al.zip cannot be read as a zip"),
        ({"Al.zip": zipped({"../a.ipynb": work("a")})}, "leads out of it"),
        ({"Al.ipynb": "x" * 1000}, "which is the limit"),
        ({f"Al/{n}.zip": zipped({n: "x" * 600}) for n in "ab"}, "more than the limit"),
        ({f"Al/{n}.zip": zipped({NOTEBOOK: work(n)}) for n in "ab"}, "two files called"),
    ],
)
def test_what_cannot_be_placed_is_named_and_costs_nobody_else(files, cause, monkeypatch):
    monkeypatch.setattr(hand_ins, "MAX_BYTES", 1000)
    assert cause in collect(notebooks(files | {"Zoe.ipynb": "z"}), "Al\nBo\nZoe", status=1)
    assert placed() == {"Zoe": "z"}


def test_a_username_that_ends_another_is_told_by_the_title_that_all_files_share():
    files = {f"HW_{u}_attempt_2027-03-01-10-00-00_a.ipynb": u for u in ("ann_lee", "lee")}
    assert "it names ann_lee and lee" in collect(
        notebooks(dict([*files.items()][:1])), BLACKBOARD, "no file belongs"
    )
    files["HW_kim_lee_attempt_2027-03-02-10-00-00_a.ipynb"] = "not on the list"
    assert "it names nobody" in collect(notebooks(files), BLACKBOARD, status=1)
    assert placed() == {"ann_lee": "ann_lee", "lee": "lee"}


@pytest.mark.skipif(os.name == "nt", reason="there zipfile writes no \\ in a name")
def test_no_name_leads_out_of_the_marking_folder():
    roster, start = BLACKBOARD + "Dot,Dot,..\n", "T_.._attempt_2027-03-01-10-00-00_"
    collect({start + "..\\..\\a.ipynb": work("a")}, roster, "leads out of it")
    assert not Path("submitted").exists()
    collect({start + "a.ipynb": work("a")}, roster)
    assert placed() == {"_": "a"}


def test_namesakes_whose_numbers_end_alike_keep_apart_alone_and_together():
    roster = moodle((110, "Anna", "a@x"), (10, "Anna", "b@x"))
    first = {f"Anna_110_assignsubmission_file/{NOTEBOOK}": work("a")}
    second = {f"Anna_10_assignsubmission_file/{NOTEBOOK}": work("b")}
    collect(first, roster)
    assert placed() == {"Anna (a@x)": "a"}
    for files in second, first | second, second, first:
        collect(files, roster)
        assert placed() == {"Anna (a@x)": "a", "Anna (b@x)": "b"}


def test_namesakes_and_a_new_surname_keep_their_identities_all_term():
    def hand_in(assignment, *people):
        files = {f"{name}_{n}_assignsubmission_file/a.ipynb": to for n, name, to in people}
        collect(notebooks(files), moodle(*people), assignment=assignment)

    hand_in("quiz", (1, "Ann Lee", "a@x"), (2, "Bo Ray", "b@x"))
    hand_in("quiz", (1, "Ann Lee", "a@x"), (2, "Bo Ray", "b@x"), (3, "Ann Lee", "c@x"))
    hand_in("test", (4, "Ann Lee", "c@x"), (5, "Bo King", "b@x"), (6, "Ann Lee", "a@x"))
    assert placed() == placed("test") == {"Ann Lee": "a@x", "Bo Ray": "b@x", "Ann Lee (c@x)": "c@x"}
    assert len(students()) == 3


def test_a_plain_list_and_moodles_agree_on_who_is_who():
    collect({"Ann Lee.ipynb": work("a")}, "Ann Lee")
    files = {"Ann Lee_1_assignsubmission_file/a.ipynb": work("b")}
    collect(files, moodle((1, "Ann Lee", "a@x")), assignment="test")
    collect({"Ann Lee.ipynb": work("c")}, "ann lee")
    assert (students(), placed(), placed("test")) == (["Ann Lee"], *({"Ann Lee": x} for x in "cb"))


def test_changed_work_replaces_the_earlier_which_is_kept():
    collect({"Anna.ipynb": work("first")}, "Anna")
    Path("autograded/Anna/quiz").mkdir(parents=True)
    said = collect({"Anna.ipynb": work("second")}, "Anna")
    assert placed() == {"Anna": "second"}
    (old,) = Path("replaced").iterdir()
    assert "replaced   Anna" in said
    assert f"is in {old}." in said
    assert (old / "submitted" / NOTEBOOK).read_text("utf-8") == work("first")
    assert not Path("autograded/Anna/quiz").exists()  # or autograde would skip her


def test_blackboards_later_attempt_wins_whichever_download_comes_last():
    for day, wanted in ("1", "1"), ("2", "2"), ("1", "2"):
        collect({f"HW_lee_attempt_2027-03-0{day}-10-00-00_a.ipynb": work(day)}, BLACKBOARD)
        assert placed() == {"lee": wanted}


def test_the_teachers_mending_outlasts_a_new_download():
    collect({"Anna.ipynb": work("exit()")}, "Anna")
    Path("submitted/Anna/quiz", NOTEBOOK).write_text(work("mended"), "utf-8")
    collect({"Anna.ipynb": work("exit()")}, "Anna")
    assert placed() == {"Anna": "mended"}


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"[]",
        work("cut short")[:50].encode(),
        work("?").replace("?", "čia").encode("cp1257"),
        work("a lesson").replace("nbgrader", "other").encode(),
    ],
)
def test_an_unreadable_file_never_replaces_good_work(data):
    collect({"Anna.ipynb": work("good")}, "Anna")
    before = contents("submitted")
    said = collect({"Anna.ipynb": data}, "Anna", status=1)
    assert "Anna.ipynb cannot be marked" in said
    after = contents("submitted")
    assert b"The earlier one stays." in after.pop("Anna/quiz/not-placed.txt")
    assert after == before
    collect({"Anna.ipynb": work("good")}, "Anna")
    assert contents("submitted") == before


def test_a_full_disk_leaves_each_hand_in_whole_or_absent(monkeypatch):
    collect({"Al.ipynb": work("first")}, "Al\nBo")
    before, write = contents("submitted"), zips.write_atomically

    def until_full(path, data):
        if path.name == "big.csv":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write(path, data)

    files = {f"{who}/{name}": work("new") for who in ("Al", "Bo") for name in (NOTEBOOK, "big.csv")}
    with monkeypatch.context() as patch:
        patch.setattr(zips, "write_atomically", until_full)
        assert "Students: 2 not placed" in collect(files, "Al\nBo", status=1)
    assert contents("submitted") == before
    assert "Students: 1 replaced, 1 placed" in collect(files, "Al\nBo")


@pytest.mark.parametrize("top", ["", "my work/"])
@pytest.mark.parametrize("name", [NOTEBOOK, "final.ipynb"])
def test_a_students_folders_stay_as_they_are(top, name):
    inside = {
        "old/quiz.ipynb": work("old"),
        name: work("final"),
        "club/sheet.py": "",
        "e\u0301": "",
    }
    files = {"x_31_1_work.zip": zipped({top + path: text for path, text in inside.items()})}
    assert "Will not mark old/quiz.ipynb." in collect(files, CANVAS)
    assert placed() == {"rayanna_31": "final"}
    assert files_of("rayanna_31") == {NOTEBOOK, "old/quiz.ipynb", "club/sheet.py", "é"}


def test_a_zip_of_data_is_there_both_ways_and_no_file_is_dropped():
    files = {"Al/hw/a.ipynb": work("a"), "Al/hw/club.zip": zipped({"club/sheet.py": ""})}
    collect(files | {"Al/notes.txt": "", "Al/hw/timestamp.txt": "1999"}, "Al")
    aside = {"set-aside/Al/notes.txt", "set-aside/Al/hw/timestamp.txt"}
    assert files_of("Al") == {NOTEBOOK, "club.zip", "club/sheet.py", *aside}


def test_two_notebooks_on_canvas_are_not_two_attempts():
    files = {"x_31_1_a.ipynb": work("a"), "x_31_2_b.ipynb": work("b")}
    assert "which is quiz.ipynb: a.ipynb, b.ipynb" in collect(files, CANVAS, status=1)
    assert placed() == {}


def test_wrong_arguments_are_explained(monkeypatch):
    collect({}, "Al", "generate_assignment sprint", assignment="sprint")
    assert "missing.zip" in marking("collect", "quiz", "missing.zip", "--roster", "class.csv")[1]
    assert "as a zip" in marking("collect", "quiz", "class.csv", "--roster", "zip")[1]
    assert marking("collect", "quiz", "zip")[1] == 2  # for want of a class list
    monkeypatch.setattr(zips, "MAX_BYTES", 10)
    collect({"Al.ipynb": work("a")}, "Al", "more than the limit", form="folder")
    monkeypatch.chdir("..")
    collect({}, "Al", "not a marking folder")
