"""Class lists, as the platforms export them and as spreadsheets save them again."""

import pytest

from klondike.classroom.grading.rosters import Roster

# Each list has a ? where the first person's mark goes.
LISTS = {
    "Moodle": (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Online text\r\n"
        'Participant 7,Ona Žemaitė,ona@x.org,Submitted,?,25.00,"two\nlines"\r\n'
        "Participant 8,Bo Lee,bo@x.org,No submission,,25.00,-\r\n",
        ["ona@x.org", "bo@x.org"],
    ),
    "Canvas": (
        "Student,ID,SIS User ID,Section,Quiz 1 (8756),House rules (8757),Current Score\r\n"
        "    Points Possible,,,,10,25,(read only)\r\n"
        "Žemaitė Ona,456,007,7b,9,?,90\r\n"
        "Lee Bo,457,008,7b,EX,,\r\n",
        ["456", "457"],
    ),
    "Blackboard": (
        "Last Name,Username,Total [Total Pts: 35 Score] |1,House Rules [Total Pts: 25 Score] |2\r\n"
        "Žemaitė,ona,9,?\r\n"
        "Lee,b_lee,,\r\n",
        ["ona", "b_lee"],
    ),
}


@pytest.fixture
def roster(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "class.csv").write_bytes(text.encode(encoding))
        return Roster(tmp_path / "class.csv")

    return saved


@pytest.mark.parametrize("title", ["", "Class 7b\r\n\r\n"])
@pytest.mark.parametrize(
    ("delimiter", "encoding", "mark"),
    [(",", "utf-8", "20.5"), (";", "utf-8-sig", "20,5"), ("\t", "utf-16", "20.5")],
)
@pytest.mark.parametrize("name", LISTS)
def test_a_list_comes_back_changed_only_in_its_marks(
    name, delimiter, encoding, mark, title, roster
):
    text, keys = LISTS[name]
    text = title + text.replace(",", delimiter)
    found = roster(text.replace("?", ""), encoding)
    assert [person.key for person in found.people] == keys
    heading = found.column_for("house-rules", None)
    assert found.maximum(heading) == 25
    written = found.with_marks(heading, {found.people[0]: "20.5"})
    assert written == text.replace("?", mark).encode(encoding)


def test_moodles_worksheet_in_another_language(roster):
    found = roster(
        "ID,Vollständiger Name,Matrikel,E-Mail-Adresse,Status,Bewertung,Bestwertung\n"
        'Teilnehmer/in7,Ann Lee,12,ann@x.org,Abgegeben,,"25,00"\n'
    )
    assert found.people == [("Ann Lee", "ann@x.org", "7")]
    with pytest.raises(ValueError, match=r"--column and one of: Matrikel, Status, Bewertung"):
        found.column_for("sprint", None)
    assert found.column_for("sprint", "bewertung") == "Bewertung"
    assert found.maximum("Bewertung") == 25


def test_marks_never_go_into_another_assignments_column(roster):
    found = roster(LISTS["Canvas"][0])
    with pytest.raises(ValueError, match="no columns called sprint"):
        found.column_for("sprint", None)
    with pytest.raises(ValueError, match="no columns called ID"):
        found.column_for("sprint", "ID")
    for heading in "Quiz 1", "Quiz 1 (8756)":
        assert found.column_for("sprint", heading) == "Quiz 1 (8756)"


@pytest.mark.parametrize(
    "text",
    [
        "Lee, Ann\nBo Ray\n",
        'Name,Username,Email\n"Lee, Ann",al,al@x.org\nBo Ray,br,br@x.org\n',
        "Name\rLee, Ann\r\rBo\xa0Ray ",
        '\ufeffName,\r\n"Lee, Ann",\r\n,\r\nBo Ray,\r\n',
        "sep=;\nClass 7b;\nNo.;Student\n1;Lee, Ann\n2;Bo Ray\n",
    ],
)
def test_a_plain_list_however_it_was_saved(text, roster):
    assert [person.name for person in roster(text).people] == ["Lee, Ann", "Bo Ray"]


def test_a_negative_number_in_a_plain_list_stays_a_number(roster):
    found = roster("Name,Late,Note\nAnn,-1,-1+A1")
    written = found.with_marks(found.column_for("sprint", None), {found.people[0]: "3"})
    assert written.endswith(b"Ann,-1,'-1+A1,3\r\n")


def test_a_plain_list_comes_back_as_a_table_that_runs_no_formula(roster):
    found = roster("Lee, Ann\n=Cy")
    written = found.with_marks(found.column_for("sprint", None), {found.people[0]: "3"})
    assert written == '\ufeffName,Grade\r\n"Lee, Ann",3\r\n\'=Cy,\r\n'.encode()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("Name\n", "nobody on it"),
        ("Name,Class\nLee, Ann,7b", '"Lee" is not a student'),
        ("Ann Lee\nann lee", "has ann lee twice"),
        ("First,Last\nAnn,Lee", '"First,Last" is not a student'),
        ("Identifier,Status,Grade\nParticipant 7,Submitted,", "under the heading Name"),
        (LISTS["Moodle"][0].replace("bo@", "ona@"), "has Bo Lee twice"),
        (LISTS["Moodle"][0].replace("bo@x.org", ""), '"Participant 8, Bo Lee, " is not'),
        (LISTS["Canvas"][0].replace("456", "4.56E+2"), "Žemaitė Ona.* is not a student"),
        (LISTS["Moodle"][0].replace("Email address", "Group"), "needs its column Email address"),
        (LISTS["Canvas"][0].replace("Section", "Group"), '"Points Possible" is not a student'),
        (LISTS["Canvas"][0] + "Average,,,,9,,90", "Average.* is not a student"),
    ],
)
def test_a_list_that_cannot_be_used_whole_is_refused(text, cause, roster):
    with pytest.raises(ValueError, match=rf"class\.csv: .*{cause}"):
        roster(text)


def test_a_row_that_was_sorted_above_the_headings_is_named(roster, capsys):
    assert [person.name for person in roster("Ann Lee,7b\nName,Class\nZoe,7b").people] == ["Zoe"]
    assert "Left out Ann Lee 7b, which is above the headings" in capsys.readouterr().out


def test_a_code_page_is_not_guessed_at(roster):
    with pytest.raises(ValueError, match="save it again as UTF-8"):
        roster("Ona Žemaitė", "cp1257")
