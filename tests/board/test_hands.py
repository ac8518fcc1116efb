"""Every hand is kept. A second board stands for a reload, a restart or another tab."""

import errno
import json
import os
import pickle
import shutil
from datetime import datetime, timedelta

import pytest

import klondike
from boards import ask, moves_shown, press, said, scene, send, usable
from klondike import Game, Rules, View, strategies
from klondike.board.history.kept import HandFile
from support import DATA, played, reference

RECORD = reference(3)[0]
DEAL, SOLUTION = RECORD["deal"], RECORD["solution"]


@pytest.fixture
def files(notebook_folder):
    return lambda: sorted(notebook_folder.glob("klondike-hands/*"))


def lengths():
    return sorted(len(game.moves) for game in klondike.hands().game)


def record(board):
    return scene(board)["note"].removeprefix("Your hands: ").partition(". ")[0]


def test_each_move_is_saved_and_can_be_continued(files):
    board = klondike.play(7, Rules(3))
    for count in (1, 2, 3):
        send(board, "draw")
        assert [len(Game.load(file).moves) for file in files()] == [count]
    press(board, "undo")
    again = klondike.play(7, Rules(3))
    assert again.game.moves == []
    assert said(again).startswith("You have an unfinished hand of 2 moves")
    assert press(again, "resume", "redo").game.moves == ["draw"] * 3
    assert not usable(again, "resume")
    assert lengths() == [3]


def test_a_board_that_nobody_touches_writes_nothing(notebook_folder):
    board = klondike.play(7)
    board.game.play("draw")
    board.game = Game(8)
    send(board, "KS>F")
    assert klondike.hands().empty and "won" in klondike.hands()
    assert list(notebook_folder.iterdir()) == []


def test_looking_at_a_kept_hand_changes_no_file(files):
    send(klondike.play(7), "draw")
    before = {file: file.read_bytes() for file in files()}
    press(klondike.play(8), "resume", "new_deal", "previous")
    assert {file: file.read_bytes() for file in files()} == before


def test_a_board_offers_its_own_hand_first_and_previous_reaches_all():
    first = send(klondike.play(1), "draw")
    ask(first, "deal", "2")
    send(first, "draw draw")
    send(klondike.play(3), "draw draw draw")
    assert press(klondike.play(1), "resume").game.deal.seed == 2
    assert press(klondike.play(9), "resume").game.deal.seed == 3
    board = klondike.play(9)
    assert [press(board, "previous").game.deal.seed for _ in range(4)] == [3, 2, 1, 3]


def test_a_tab_that_is_behind_catches_up_and_keeps_its_own_line():
    one = send(klondike.play(7), "draw draw draw")
    two = press(klondike.play(7), "resume")
    send(one, "draw")
    assert "another tab" in said(send(two, "AS>F"))
    assert send(two, "draw").game.moves == ["draw"] * 5
    kept = klondike.hands()
    last_moves = zip(kept.set_aside, (game.moves[-1] for game in kept.game), strict=True)
    assert sorted(last_moves) == [(False, "draw"), (True, "AS>F")]
    assert record(klondike.play(7)).startswith("1 played")


def test_two_boards_on_one_game_keep_one_hand():
    one = send(klondike.play(7), "draw")
    two = send(klondike.play(one.game), "draw")
    assert (lengths(), list(klondike.hands().aids)) == ([2], [()])
    two.game.play("draw")
    assert moves_shown(two) == moves_shown(one) == 3
    assert (lengths(), list(klondike.hands().aids)) == ([3], [("code",)])


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_play_goes_on_when_the_disk_refuses(monkeypatch, code):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    board = send(klondike.play(7), "draw")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        send(board, "draw")
        assert scene(board)["warning"].count(f"not saved yet ({os.strerror(code)})")
        assert lengths() == [1]
        assert len(press(board, "new_deal", "previous").game.moves) == 2
    send(board, "draw")
    assert (scene(board)["warning"], lengths()) == ("", [3])


def test_a_hand_left_on_a_full_disk_is_saved_once_there_is_room(notebook_folder):
    (obstacle := notebook_folder / "klondike-hands").touch()
    board = press(send(klondike.play(7), "draw draw"), "new_deal")
    assert "not saved yet" in scene(board)["warning"] and record(board).startswith("0 played")
    obstacle.unlink()
    assert not scene(ask(board, "ping"))["warning"]  # which the browser sends meanwhile
    assert lengths() == [2] and said(board).startswith("A fresh hand")


def test_a_file_in_the_folders_place(notebook_folder):
    (notebook_folder / "klondike-hands").write_text("mine")
    assert "not saved yet" in scene(send(klondike.play(7), "draw"))["warning"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:-40],
        lambda text: "[]",
        lambda text: text.replace('"draw", "draw"', '"draw", "KS>F"'),
        lambda text: text.replace('{"version": 2', '{"version": 3'),
        lambda text: text.replace('"seconds": 0.0', '"seconds": "soon"'),
        lambda text: text.replace('"started": "', '"started": "x'),
        lambda text: text.replace('"aids": []', '"aids": 3'),
        lambda text: text.replace('"undone": []', '"undone": [null]'),
    ],
)
def test_a_damaged_file_costs_that_hand_alone(damage, capsys):
    send(klondike.play(7), "draw")
    spoilt = send(klondike.play(8), "draw draw")._table.live.file.path
    spoilt.write_text(damage(spoilt.read_text("utf-8")), "utf-8")
    assert press(klondike.play(8), "resume").game.deal.seed == 7
    assert lengths() == [1] and f"Left out {spoilt.name}: " in capsys.readouterr().err


def test_a_file_that_an_editor_saved_again_is_whole(files):
    send(klondike.play(7), "draw")
    (file,) = files()
    file.write_text(json.dumps(json.loads(file.read_bytes()), indent=4, sort_keys=True), "utf-16")
    assert lengths() == [1]


def test_the_record_and_the_list(notebook_folder, monkeypatch):
    board = send(klondike.play(DEAL, Rules(3)), SOLUTION)
    assert record(board) == "1 played, 1 won, 1 won unaided"
    assert not usable(klondike.play(DEAL, Rules(3)), "resume")
    send(press(klondike.play(DEAL, Rules(3)), "hint", "can_win"), SOLUTION)
    send(press(send(klondike.play(7), "draw draw draw"), "undo", "redo", "restart"), "draw draw")
    assert record(klondike.play(1)) == "3 played, 2 won, 1 won unaided"

    monkeypatch.delenv("JPY_SESSION_NAME")
    table = klondike.hands(notebook_folder)
    assert table[["won", "aids", "set_aside"]].values.tolist() == [
        [True, (), False],
        [True, ("hints", "restart", "solver"), False],
        [False, ("undo",), True],
        [False, ("undo", "restart"), False],
    ]
    assert table.hand.nunique() == 3 and table.deal.tolist()[2:] == [7, 7]
    assert abs(table.played[0] - datetime.now()) < timedelta(hours=1)
    assert table.game[0].moves == Game.load(table.file[0]).moves == SOLUTION.split()
    assert pickle.loads(pickle.dumps(table.game[1])).copy().status == "won"
    assert klondike.play(table.game[3]).game.moves == ["draw"] * 2
    with pytest.raises(NotADirectoryError, match="no folder called 'nowhere'"):
        klondike.hands("nowhere")


def test_undoing_a_win_keeps_the_win():
    press(send(klondike.play(DEAL, Rules(3)), SOLUTION), "undo", "undo")
    assert record(klondike.play(1)) == "1 played, 1 won, 1 won unaided"


def test_another_move_after_undo_keeps_the_line_that_was_left():
    board = press(send(klondike.play(7), "draw draw draw draw draw"), "undo", "undo")
    send(board, "AS>F")
    assert lengths() == [4, 5]
    assert press(board, "previous").game.moves == ["draw"] * 5
    assert said(board).startswith("A line that you left, of 5 moves")


def test_playing_the_better_move_keeps_the_played_game():
    game = klondike.autoplay(strategies.tips(), 5, Rules(3))
    moves, better = game.moves, klondike.find_mistake(game).better
    board = send(press(klondike.play(game), "mistake"), better)
    assert board.game.moves[-1] == better and len(klondike.hands()) == 1  # the other is a program's
    assert press(board, "previous").game.moves == moves


def test_a_winnable_deal_can_be_come_back_to_before_its_first_move():
    board = press(send(klondike.play(7), "draw"), "winnable_deal")
    winnable = board.game.deal
    assert press(board, "previous").game.deal.seed == 7
    assert press(board, "previous").game.deal == winnable
    assert record(board).startswith("1 played")


def test_a_programs_win_is_never_the_players():
    game = played(DEAL, Rules(3), SOLUTION)
    board = klondike.play(game.copy())
    press(board, "undo", "redo")
    assert record(board) == "1 played, 0 won, 0 won unaided"
    board = send(klondike.play(DEAL, Rules(3)), game.moves[0])
    for move in game.moves[1:]:
        board.game.play(move)
    assert "is won" in said(board)
    assert record(press(board, "undo")) == "2 played, 0 won, 0 won unaided"
    assert not klondike.hands().won.any()
    board = send(klondike.play(played(DEAL, Rules(3), game.moves[:-1])), game.moves[-1])
    assert record(press(board, "undo", "restart")) == "3 played, 1 won, 0 won unaided"


def test_a_programs_win_that_version_1_0_kept_is_not_counted(notebook_folder):
    shutil.copytree(DATA / "taken-over-v1", notebook_folder / "klondike-hands")
    assert record(klondike.play(1)) == "1 played, 0 won, 0 won unaided"
    kept = klondike.hands()
    assert kept[["moves", "won"]].values.tolist() == [[132, False], [4, False]]
    assert kept.game[0].status == "won" and kept.game[0].player == "code"


def test_only_a_hand_that_can_go_on_is_called_unfinished():
    press(send(klondike.play(7), "draw"), "undo")
    assert not usable(klondike.play(7), "resume")
    assert send(klondike.play(292, Rules(3)), "draw " * 8).game.status == "lost"
    board = klondike.play(292, Rules(3))
    assert not usable(board, "resume") and "unfinished" not in said(board)


def test_a_board_reads_only_the_latest_of_many_hands(files, monkeypatch):
    monkeypatch.setattr("klondike.board.history.tally._WORTH_NOTING", 5)
    monkeypatch.setattr("klondike.board.history.history.LATEST", 2)
    for seed in range(6):
        send(klondike.play(seed), "draw").close()
    klondike.play(0)
    files()[1].unlink()
    read, decode = [], HandFile.decode
    monkeypatch.setattr(HandFile, "decode", lambda _, data: read.append(1) or decode(data))
    board = press(klondike.play(9), "new_deal")
    assert record(board).startswith("5 played") and len(read) <= 3
    files()[0].write_text("[[1]]", "utf-8")  # the record's own file
    assert record(klondike.play(9)).startswith("5 played")


def test_a_game_from_a_position_is_kept_and_replayed():
    start = Game.from_position(played(DEAL, Rules(3), SOLUTION.split()[:30]))
    moves = SOLUTION.split()[30:]
    send(klondike.play(View.parse(str(start.deal), start.rules)), " ".join(moves[:5]))
    board = send(press(klondike.play(7), "resume"), " ".join(moves[5:]))
    assert record(board) == "1 played, 1 won, 1 won unaided"
    (file,) = klondike.hands().file
    assert klondike.replay(file)._games[0].views == board.game.views
    with pytest.raises(ValueError, match="AS"):
        klondike.play(Game(7).view)


def test_the_first_version_of_a_kept_hand_opens(notebook_folder):
    shutil.copy(DATA / "kept-hand-v1.json", notebook_folder)
    ((game, aids),) = klondike.hands(notebook_folder)[["game", "aids"]].values
    assert (game.moves, game.undone, aids) == (["draw", "AS>F"], ["draw"], ("undo",))


def test_a_hand_kept_without_a_time_goes_on_without_one(notebook_folder, files):
    (notebook_folder / "klondike-hands").mkdir()
    shutil.copy(DATA / "kept-hand-v1.json", notebook_folder / "klondike-hands")
    send(press(klondike.play(1), "resume"), "draw", seconds=5)
    assert lengths() == [3] and klondike.hands().seconds.isna().all()
    assert json.loads(files()[0].read_bytes())["hand"]["version"] == 2


def test_the_clock_is_kept_and_stops_at_the_end():
    first, *rest = SOLUTION.split()
    ask(send(klondike.play(DEAL, Rules(3)), first), "ping", seconds=61.5)
    board = send(press(klondike.play(7), "resume"), " ".join(rest), seconds=0.5)
    ask(board, "ping", seconds=100)
    seconds = 61.5 + len(rest) / 2
    assert klondike.hands().seconds.tolist() == [seconds]
    assert scene(board)["note"].endswith(f"Best time {seconds // 60:.0f}:{int(seconds % 60):02}.")
    send(klondike.play(played(DEAL, Rules(3), [first, *rest[:-1]])), rest[-1], seconds=1)
    assert scene(klondike.play(7))["note"].endswith(scene(board)["note"][-15:])  # not a program's


def test_a_streak_is_broken_by_a_hand_that_is_left_but_not_by_the_one_under_way():
    def streaks(board):
        return scene(board)["note"].partition("Streak ")[2]

    almost = played(DEAL, Rules(3), SOLUTION.split()[:-1])
    for count in 1, 2:
        assert streaks(press(klondike.play(almost.copy()), "finish")) == f"{count}, best {count}."
    assert streaks(send(klondike.play(7), "draw")) == "2, best 2."
    assert streaks(press(klondike.play(almost.copy()), "finish")) == "1, best 2."
    assert streaks(send(klondike.play(292, Rules(3)), "draw " * 8)) == "0, best 2."


@pytest.mark.parametrize(
    "way_back",
    [
        lambda board: ask(ask(board, "rules", {"draw": 3}), "rules", {"draw": 1}),
        lambda board: ask(press(board, "new_deal"), "deal", "7"),
        lambda board: klondike.play(7),
    ],
)
def test_what_was_seen_of_a_deal_counts_when_its_cards_come_back(way_back):
    send(way_back(ask(klondike.play(7), "reveal", True)), "draw")
    assert klondike.hands().aids.tolist() == [("reveal",)]
    send(way_back(klondike.play(7)), "draw")
    assert klondike.hands().aids.tolist() == [("reveal",), ("restart", "reveal")]


def test_a_look_at_a_fresh_copy_of_a_deal_counts_for_the_hand_under_way():
    send(klondike.play(7), "draw")
    press(klondike.play(7, reveal=True), "resume")
    assert klondike.hands().aids.tolist() == [("reveal",)]


def test_an_aid_or_the_clock_in_one_tab_costs_the_other_no_move():
    one = send(klondike.play(7), "draw")
    two = press(klondike.play(7), "resume")
    ask(one, "reveal", True, seconds=9)
    assert said(send(two, "draw")).startswith("Drew")
    assert klondike.hands()[["moves", "aids", "seconds"]].values.tolist() == [[2, ("reveal",), 9]]


def test_a_move_that_another_tab_has_undone_is_not_lost():
    one = send(klondike.play(7), "draw draw draw")
    two = press(klondike.play(7), "resume")
    press(send(one, "AS>F"), "undo")
    send(two, "draw")
    assert {(game.moves + game.undone)[-1] for game in klondike.hands().game} == {"AS>F", "draw"}
