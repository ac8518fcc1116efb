import json
import shutil

import pytest

import klondike
from boards import ask, press, said, scene, send, usable
from klondike import Challenge, Game, Rules, strategies
from support import DATA, reference

RECORD = reference(3)[0]
WEEK = Challenge("week 1", [RECORD["deal"], 7, 8], Rules(3), aids=False)


@pytest.fixture
def handed_in(notebook_folder):
    return notebook_folder / "klondike-hand-in"


def begin(name, challenge=WEEK):
    panel = challenge.play()
    panel._name.value = name
    return panel.board


def give_up(board):
    assert "not over" in said(press(board, "next_deal"))
    return press(board, "give_up")


def test_a_student_steps_through_resumes_and_leaves_one_file(handed_in):
    assert WEEK.play().board is None and not handed_in.exists()
    board = send(begin("Ona"), RECORD["solution"])
    send(press(board, "next_deal"), "draw AS>F", seconds=2)

    board = WEEK.play().board  # after a restart
    assert (board.game.deal.seed, board.game.moves) == (7, ["draw", "AS>F"])
    assert scene(board)["hand"]["seconds"] == 4
    give_up(give_up(send(board, "draw")))
    (file,) = handed_in.iterdir()
    assert (
        said(send(board, "draw")) == f"That was the last deal. Hand in klondike-hand-in/{file.name}"
    )
    assert board.game.moves == [] and not usable(board, "next_deal")
    assert WEEK.results().games.end.tolist() == ["won", "given up", "given up"]
    assert klondike.hands().moves.tolist() == [len(RECORD["solution"].split()), 3]
    assert not usable(klondike.play(7), "previous")  # where hints could be had


@pytest.mark.parametrize(("given", "played"), [(None, Rules(3, 2)), (Rules(2), Rules(2))], ids=str)
def test_a_challenge_of_positions_keeps_their_rules_and_resumes(given, played):
    games = [Game.from_moves(seed, Rules(3, 2), ["draw"]) for seed in (7, 8)]
    puzzles = Challenge("puzzles", [Game.from_position(game).deal for game in games], given)
    send(give_up(begin("Ona", puzzles)), "draw")

    board = puzzles.play().board  # after a restart
    assert board.game.views[0] == games[1].view._replace(rules=played)
    assert board.game.moves == ["draw"]
    give_up(board)
    results = puzzles.results(strategies=strategies.expert)
    assert (results.rules, results.problems, results.ceiling.deals) == (played, {}, 2)
    results = results.join(klondike.compare(strategies.tips(), puzzles.deals, puzzles.rules))
    assert results.deals == results.difference("class", "control").deals == 2


def test_positions_with_different_rules_make_no_challenge():
    with pytest.raises(ValueError, match="different rules"):
        Challenge("puzzles", [Game.from_position(Game(7, Rules(3))).deal, 8])


def test_a_position_past_the_last_pass_is_refused_before_anyone_plays(tmp_path):
    late = [Game.from_position(Game.from_moves(8, Rules(3, 3), ["draw"] * 9)).deal]
    (tmp_path / "ann.py").write_text("from klondike.strategies import expert as strategy", "utf-8")
    for start, first in (Challenge, "puzzles"), (klondike.tournament, tmp_path):
        with pytest.raises(ValueError, match="in pass 2, too late for draw 3, 1 pass"):
            start(first, late, Rules(3, 1))


def test_keys_and_cells_get_no_aid_unseen():
    board = send(begin("Ona"), "draw")
    assert set(scene(board)["why"]) == {"move", "tap", "safe", "finish", "next_deal", "give_up"}
    assert ask(board, "undo").game.moves == ["draw"]
    board.game = Game(1)
    assert "sets its own deals" in said(board)
    board.game.undo()
    give_up(board)
    assert WEEK.results().games.aids.tolist() == ["code"]


def test_no_repeated_press_gives_up_a_hand():
    board = send(begin("Ona"), "draw")
    for name in "give_up", *4 * ["next_deal"]:
        ask(board, name)
    assert board.game.moves == ["draw"]
    assert not usable(send(board, "draw"), "give_up")
    for name in "next_deal", *4 * ["give_up"]:
        ask(board, name)
    assert WEEK.results().games.end.tolist() == ["given up"]


def test_next_deal_finishes_a_hand_that_is_sure_to_be_won():
    board = send(begin("Ona"), " ".join(RECORD["solution"].split()[:-10]))
    assert "finished for you. Deal 2 of 3" in said(press(board, "next_deal"))
    assert WEEK.results().games.end.tolist() == ["won"]


def test_two_annas_hand_in_two_files_and_both_count(tmp_path, monkeypatch, capsys):
    for home in "ab":
        (tmp_path / home).mkdir()
        monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / home / "lesson.ipynb"))
        give_up(send(begin("Anna"), "draw"))
        shutil.copytree(tmp_path / home / "klondike-hand-in", tmp_path / "all", dirs_exist_ok=True)
    assert WEEK.results(tmp_path / "all").games.player.tolist() == ["Anna", "Anna (2)"]
    assert "counts as Anna (2)" in capsys.readouterr().err


def test_a_practice_round_on_the_same_deals_is_another_challenge():
    practice = Challenge("practice", WEEK.deals, WEEK.rules)
    press(send(begin("Ona", practice), RECORD["solution"]), "next_deal")
    assert WEEK.play().board is None
    give_up(begin("Ona"))
    assert [each.results().games.won.tolist() for each in (WEEK, practice)] == [[False], [True]]


def test_the_last_hand_is_saved_once_the_disk_allows(handed_in):
    handed_in.touch()
    board = give_up(give_up(give_up(send(begin("Ona"), "draw"))))
    assert "not saved yet" in scene(board)["warning"]
    handed_in.unlink()
    assert not scene(ask(board, "ping"))["warning"]
    assert WEEK.results().games.moves.tolist() == [1, 0, 0]


def test_a_file_that_version_1_0_named_is_gone_on_with(handed_in):
    handed_in.mkdir()
    shutil.copy(DATA / "week-1-ona-c2fc2ac1.json", handed_in)
    week = Challenge("week 1", [7, 8], Rules(3))
    give_up(send(week.play().board, "draw"))
    assert week.results().games.moves.tolist() == [2, 3] and len(list(handed_in.iterdir())) == 1


def test_rules_that_the_solver_lacks_cost_only_the_ceiling(capsys):
    house = Challenge("house", 2, Rules(2, spaces="any"))
    give_up(begin("Ona", house))
    assert house.results().ceiling is None and "spaces='any'" in capsys.readouterr().err


def test_two_students_and_two_tabs_keep_apart(handed_in):
    first, second = send(begin("Ona"), "draw"), begin("ona ")
    send(second, "draw")
    assert "another tab" in said(send(first, "draw"))
    assert len(first.game.moves) == 2
    for name in ("../../a/b", "../../a:b"):
        assert send(begin(name), "draw").game.moves == ["draw"]
    assert len(list(handed_in.iterdir())) == 3


def test_an_aid_in_one_tab_costs_the_other_no_move():
    aided = Challenge("aided", [7, 8])
    first, second = send(begin("Ona", aided), "draw"), begin("Ona", aided)
    ask(first, "reveal", True)
    give_up(send(second, "draw"))
    assert aided.results().games[["moves", "aids"]].values.tolist() == [[2, "reveal"]]


def test_a_damaged_file_is_not_overwritten(handed_in):
    send(begin("Ona"), "draw")
    (file,) = handed_in.iterdir()
    file.write_text(file.read_text("utf-8")[:-30])
    cut, panel = file.read_text("utf-8"), WEEK.play()
    panel._name.value = "Ona"
    assert panel.board is None and "damaged or cut short" in panel._note.value
    assert file.read_text("utf-8") == cut


def test_a_folder_is_read_and_each_bad_file_is_named(handed_in):
    aided = Challenge(WEEK.title, WEEK.deals, WEEK.rules)
    send(press(send(begin("Ona"), RECORD["solution"]), "next_deal"), "draw")
    give_up(give_up(send(press(send(begin("Jonas", aided), "draw"), "restart"), "draw")))
    (ona,) = handed_in.glob("*ona-*")
    text = ona.read_text("utf-8")
    ona.write_text(text, "utf-16")
    bad = {
        "z/copy.json": (text.replace("Ona", "Ieva"), "is a copy"),
        "practice.json": (text.replace("week 1", "practice"), "another challenge, 'practice'"),
        "cut.json": (text[:-50], "damaged or cut short"),
        "edited.json": (text.replace('"moves": "draw"', '"moves": "KS>F"'), "hand 2: move 1"),
        "rules.json": (text.replace('"draw": 3', '"draw": 1'), "other rules (draw 1"),
        "deals.json": (text.replace("  8\n", "  9\n"), "other deals"),
        "newer.json": (text.replace('"version": 2', '"version": 3'), "upgrade"),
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
    games = Challenge("Week  1", [7, 8], Rules(3)).results(tmp_path).games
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
