import json
import shutil

import pytest

import klondike
from boards import press, request, said, send, usable
from klondike import Challenge, Game, Rules, strategies
from support import DATA, reference

RECORD = reference(3)[0]
WEEK = Challenge("week 1", [RECORD["deal"], 7, 8], Rules(3), aids=False)


@pytest.fixture
def handed_in(notebook_folder):
    return notebook_folder / "klondike-hand-in"


def sit(name, challenge=WEEK):
    sitting = challenge.play()
    sitting._name.value = name
    return sitting.board


def give_up(board):
    assert "again to give it up" in said(press(board, "next"))
    return press(board, "next")


def test_a_student_steps_through_resumes_and_leaves_one_file(handed_in):
    assert WEEK.play().board is None and not handed_in.exists()
    board = send(sit("Ona"), RECORD["solution"])
    assert (
        set(board._controls.buttons) == {"safe", "finish", "next"} and board._controls.deal.disabled
    )
    send(press(board, "next"), "draw AS>F")

    board = WEEK.play().board  # after a restart
    assert (board.game.deal.seed, board.game.moves) == (7, ["draw", "AS>F"])
    give_up(give_up(send(board, "draw")))
    (file,) = handed_in.iterdir()
    assert (
        said(send(board, "draw")) == f"That was the last deal. Hand in klondike-hand-in/{file.name}"
    )
    assert board.game.moves == [] and not usable(board, "next")
    assert WEEK.results().games.end.tolist() == ["won", "given up", "given up"]
    assert klondike.hands().moves.tolist() == [len(RECORD["solution"].split()), 3]
    assert not usable(klondike.play(7), "previous")  # where hints could be had


def test_keys_and_cells_get_no_aid_unseen():
    board = send(sit("Ona"), "draw")
    assert set(board._table.setup["keys"]) == set("sen")
    board.game = Game(1)
    assert "sets its own deals" in said(board)
    board.game.undo()
    request(board._table, "key", key="n")
    request(board._table, "key", key="n")
    assert WEEK.results().games.aids.tolist() == ["code"]


def test_two_students_and_two_tabs_keep_apart(handed_in):
    first, second = send(sit("Ona"), "draw"), sit("ona ")
    send(second, "draw")
    assert "another tab" in said(send(first, "draw"))
    assert len(first.game.moves) == 2
    for name in ("../../a/b", "../../a:b"):
        assert send(sit(name), "draw").game.moves == ["draw"]
    assert len(list(handed_in.iterdir())) == 3


def test_a_damaged_file_is_not_overwritten(handed_in):
    send(sit("Ona"), "draw")
    (file,) = handed_in.iterdir()
    file.write_text(file.read_text()[:-30])
    cut, sitting = file.read_text(), WEEK.play()
    sitting._name.value = "Ona"
    assert sitting.board is None and "damaged or cut short" in sitting._note.value
    assert file.read_text() == cut


def test_a_folder_is_read_and_each_bad_file_is_named(handed_in):
    aided = Challenge(WEEK.title, WEEK.deals, WEEK.rules)
    send(press(send(sit("Ona"), RECORD["solution"]), "next"), "draw")
    give_up(give_up(send(press(send(sit("Jonas", aided), "draw"), "restart"), "draw")))
    (ona,) = handed_in.glob("*ona-*")
    text = ona.read_text()
    ona.write_text(text, "utf-16")
    bad = {
        "z/copy.json": (text.replace("Ona", "Ieva"), "is a copy"),
        "twin.json": (text.replace('"id": "', '"id": "x'), "same name"),
        "cut.json": (text[:-50], "damaged or cut short"),
        "edited.json": (text.replace('"moves": "draw"', '"moves": "KS>F"'), "hand 2: move 1"),
        "rules.json": (text.replace('"draw": 3', '"draw": 1'), "other rules (draw 1"),
        "deals.json": (text.replace("  8\n", "  9\n"), "other deals"),
        "newer.json": (text.replace('"version": 1', '"version": 2'), "upgrade"),
        "odd.json": (json.dumps(json.loads(text) | {"hands": [3]}), "not an object"),
        "essay.docx": ("PK", "not a challenge's file"),
    }
    (handed_in / "z").mkdir()
    for name, (contents, _) in bad.items():
        (handed_in / name).write_text(contents)
    ona.rename(handed_in / "a.json")

    results = WEEK.results(handed_in, [strategies.expert])
    assert results.problems.keys() == bad.keys()
    assert all(why in results.problems[name] for name, (_, why) in bad.items()), results.problems
    row = results.summary().loc["class"]
    assert (row.games, row.wins, row.aided, row.restarted, row.unfinished) == (3, 1, 1, 1, 1)
    assert results.difference("class", "expert").deals == results.ceiling.deals == 2
    assert any("can be won" in text.get_text() for text in results.plot().texts)
    assert "Left out cut.json" in repr(results) and "1 more under way" in repr(results)


def test_the_first_version_of_the_file_opens(tmp_path):
    shutil.copy(DATA / "challenge-v1.json", tmp_path)
    games = Challenge("any title", [7, 8], Rules(3)).results(tmp_path).games
    assert games[["player", "moves", "end"]].values.tolist() == [["Sample", 2, "given up"]]


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: Challenge([1, 2], Rules()), "starts with a title"),
        (lambda: Challenge("a", [1, 1]), "there twice"),
        (lambda: Challenge("a", range(10**12)), "from 1 to 200 deals"),
        (lambda: WEEK.results("nowhere"), "no folder called 'nowhere'"),
        (lambda: WEEK.results(DATA / "formats"), "no file in .* has a finished hand"),
    ],
)
def test_mistakes_are_explained(make, complaint):
    with pytest.raises((TypeError, ValueError, OSError), match=complaint):
        make()
