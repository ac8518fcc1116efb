"""``klondike --collect`` on downloads that are named as Moodle, Canvas and Blackboard name them."""

import io
import os
import zipfile
from pathlib import Path

import pytest

from klondike.classroom.grading import collect_command, downloads

NOTEBOOK = "house-rules.ipynb"
LEE = "Lee, Jr" if os.name == "nt" else "Lee, Jr."  # Windows ends no folder's name with a dot


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    (tmp_path / "release/house-rules").mkdir(parents=True)
    (tmp_path / "release/house-rules" / NOTEBOOK).write_bytes(b"blank")
    monkeypatch.chdir(tmp_path)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def collect(capsys):
    def run(files, *options, form="zip"):
        if form == "zip":
            Path("download").write_bytes(zipped(files))
        else:
            zipfile.ZipFile(io.BytesIO(zipped(files))).extractall("download")
        collect_command.main(["house-rules", "download", *options])
        return capsys.readouterr().out

    return run


def placed(name=NOTEBOOK):
    files = Path().glob(f"submitted/*/house-rules/{name}")
    return {file.parts[1]: file.read_text("utf-8") for file in files}


DOWNLOADS = {
    "Moodle, in folders": (
        {
            "Žemaitė Ona_101_assignsubmission_file/house-rules.ipynb": "a",
            "Žemaitė Ona_101_assignsubmission_onlinetext/onlinetext.html": "hello",
            "Lee, Jr._102_assignsubmission_file_/work/house-rules (1).ipynb": "b",
            "Anna Ray_10_assignsubmission_file/house-rules.ipynb.txt": "c",
            "Anna Ray_104_assignsubmission_file/work.zip": zipped({"x/house-rules.ipynb": "d"}),
        },
        {"Žemaitė Ona": "a", LEE: "b", "Anna Ray_10": "c", "Anna Ray_104": "d"},
    ),
    "Moodle, flat": (
        {
            "unpacked/Participant_7_assignsubmission_file_house-rules.ipynb": "a",
            "unpacked/Participant_8_assignsubmission_file_my_2_final.ipynb": "b",
        },
        {"Participant_7": "a", "Participant_8": "b"},
    ),
    "Canvas": (
        {
            "rayanna_31_9001_house-rules.ipynb": "a",
            "rayanna_32_998_house-rules.ipynb": "earlier",
            "rayanna_LATE_32_1002_house-rules-1.ipynb": "b",
            "rayanna_LATE_32_1003_notes.pdf": "notes",
            "leejr_late_33_9004_hw_1_2_final.ipynb": "c",
            "LATE_anon_x7Kq2_9005_house-rules.ipynb": "d",
        },
        {"rayanna_31": "a", "rayanna_32": "b", "leejr_33": "c", "anon_x7Kq2": "d"},
    ),
    "Blackboard": (
        {
            "HW_1_ann_lee_attempt_2027-03-02-09-00-00.txt": "Name: Ann (Annie) Lee (ann_lee)\r\n",
            "HW_1_ann_lee_attempt_2027-03-02-09-00-00_house-rules (2).ipynb": "a",
            "HW_1_ann_lee_attempt_2027-03-01-23-00-00.txt": "Name: Ann (Annie) Lee (ann_lee)\r\n",
            "HW_1_ann_lee_attempt_2027-03-01-23-00-00_house-rules.ipynb": "earlier",
            "HW_1_bob_lee_attempt_2027-03-01-10-00-00.txt": "Name: Bob Lee (bob_lee)\r\n",
            "HW_1_bob_lee_attempt_2027-03-01-10-00-00_all.zip": zipped({NOTEBOOK: "b"}),
        },
        {"ann_lee": "a", "bob_lee": "b"},
    ),
    "plain": (
        {
            "Anna [7b].ipynb": "a",
            "J. R. Lee (1).ipynb": "b",
            "Ona/final.ipynb": "c",
            "Ona/.ipynb_checkpoints/final-checkpoint.ipynb": "hidden",
            "__MACOSX/Ona/._final.ipynb": "hidden",
            "Tom.zip": zipped({NOTEBOOK: "d"}),
            "Uma_2027_3_final.ipynb": "e",
        },
        {"Anna _7b_": "a", "J. R. Lee": "b", "Ona": "c", "Tom": "d", "Uma_2027_3_final": "e"},
    ),
}


@pytest.mark.parametrize("form", ["zip", "folder"])
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_each_students_latest_attempt_is_placed_once(platform, form, collect):
    files, wanted = DOWNLOADS[platform]
    said = collect(files, form=form)
    assert placed() == wanted
    assert f"Students: {len(wanted)} placed\n" in said
    for path in (path for path, content in files.items() if content == "earlier"):
        assert f"Left out the earlier {path}" in said
    assert f"Students: {len(wanted)} unchanged\n" in collect(files, form=form)


def test_a_zip_of_a_folder_is_that_folder(collect):
    collect({"7b/Anna.ipynb": "a", "7b/Tom/work.ipynb": "b"})
    collect({f"Ona/{NOTEBOOK}": "c"})
    assert placed() == {"Anna": "a", "Tom": "b", "Ona": "c"}


def test_what_cannot_be_placed_is_named_and_costs_nobody_else(collect, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_BYTES", 1000)
    said = collect(
        {
            NOTEBOOK: "whose?",
            "house-rules (1).ipynb": "whose?",
            "list.xlsx": "",
            "Anna/a.ipynb": "one",
            "Anna/b.ipynb": "or the other",
            "Bob/work.zip": "cut short",
            "Cy.ipynb": "x" * 1001,
            "Di/old/house-rules.ipynb": "one",
            "Di/new/house-rules.ipynb": "or the other",
            "Zoe.ipynb": "z",
        }
    )
    assert placed() == {"Zoe": "z"}
    for name in NOTEBOOK, "house-rules (1).ipynb", "list.xlsx":
        assert f"not placed {name}: its name does not say whose it is" in said
    assert "Cy.ipynb is over" in said
    assert said.count(f"There is no {NOTEBOOK}.") == 3
    assert placed("b.ipynb") == {"Anna": "or the other"}


@pytest.mark.skipif(os.name == "nt", reason="there zipfile writes no \\ in a name")
def test_no_name_leads_out_of_the_course(collect):
    collect({"T_.._attempt_2027-03-01-10-00-00_..\\..\\a.ipynb": "a"})
    assert placed() == {"_.": "a"}


def test_changed_work_is_taken_only_when_asked_and_the_old_is_kept(collect):
    collect({"Anna.ipynb": "first"})
    Path("autograded/Anna/house-rules").mkdir(parents=True)
    assert "add --replace" in collect({"Anna.ipynb": "second"})
    assert placed() == {"Anna": "first"}
    said = collect({"Anna.ipynb": "second"}, "--replace")
    assert placed() == {"Anna": "second"}
    (old,) = Path("replaced").iterdir()
    assert f"The old work is in {old}." in said
    assert (old / "submitted" / NOTEBOOK).read_text("utf-8") == "first"
    assert not Path("autograded/Anna/house-rules").exists()  # or autograde would skip her


def test_a_namesake_who_comes_later_gets_a_folder_of_her_own(collect):
    first = {f"Anna_110_assignsubmission_file/{NOTEBOOK}": "a"}
    second = {f"Anna_10_assignsubmission_file/{NOTEBOOK}": "b"}
    for files in first, second, first | second, second:
        collect(files, "--replace")
    assert placed() == {"Anna": "a", "Anna_10": "b"}


def test_a_lone_namesake_keeps_her_number(collect):
    first = {f"Anna_1_assignsubmission_file/{NOTEBOOK}": "a"}
    collect(first | {f"Anna_2_assignsubmission_file/{NOTEBOOK}": "b"})
    collect(first)
    assert placed() == {"Anna_1": "a", "Anna_2": "b"}


def test_wrong_arguments_are_explained(collect):
    with pytest.raises(SystemExit, match="no release/sprint here"):
        collect_command.main(["sprint", "download"])
    for name in "missing.zip", f"release/house-rules/{NOTEBOOK}":
        with pytest.raises(SystemExit, match=r"cannot read .* as a folder or a zip"):
            collect_command.main(["house-rules", name])
    with pytest.raises(SystemExit, match="found no student's work"):
        collect({})
    assert not Path("submitted").exists()
