import threading

import pytest

import klondike
from boards import ask, channel, felt, press, said, scene, send, usable
from klondike import Challenge, Game, Rules, View, strategies
from klondike.analysis import reviews
from support import eventually, reference

pytestmark = pytest.mark.slow
GAME = klondike.autoplay(strategies.tips(), 2, Rules(3))  # its 45th move loses on the spot


@pytest.fixture(scope="module")
def review():
    return klondike.review(GAME)


@pytest.fixture
def quick(review, monkeypatch):
    monkeypatch.setattr(reviews, "assess", lambda game, report: review)


def lost_board(lang="en"):
    return send(klondike.play(2, Rules(3), lang=lang), " ".join(GAME.moves))


@pytest.mark.usefixtures("quick")
@pytest.mark.parametrize(("lang", "label"), [("en", "Move 45, the 9"), ("lt", "Ėjimas Nr. 45")])
def test_marked_moves_are_shown_and_no_move_is_lost(review, lang, label):
    board = press(lost_board(lang), "review")
    assert scene(board)["marks"][0].startswith(label)
    assert channel(board).plot.startswith("data:image/png")
    assert klondike.hands().aids.tolist() == [("solver",)]
    for rank, mark in reversed(list(enumerate(review.marks))):
        ask(board, "mark", rank)
        assert len(board.game.moves) == mark.number - 1
        assert board.game.moves + board.game.undone == GAME.moves
    assert said(board).startswith(label) and felt(board)["hint"]

    ask(send(board, "draw"), "mark", 0)  # another line, and back to the mark
    assert board.game.moves + board.game.undone == GAME.moves
    lines = [game.moves for game in klondike.hands().game]
    assert GAME.moves in lines and [*GAME.moves[:44], "draw"] in lines

    assert "review" not in scene(press(board, "new_deal"))


@pytest.mark.usefixtures("quick")
def test_the_board_says_why_the_solver_and_the_review_advise_different_moves(review):
    assert review.hindsight.index + 1 == review.marks[0].number != review.marks[1].number
    board = press(lost_board(), "mistake", "review")
    assert "differ" not in said(ask(board, "mark", 0))
    assert "differ because the solver sees every card" in said(ask(board, "mark", 1))


def test_the_game_that_was_played_is_reviewed_after_going_back(review, monkeypatch):
    asked = []
    monkeypatch.setattr(reviews, "assess", lambda game, *_: asked.append(game.moves) or review)
    board = press(lost_board(), "mistake", "review")
    assert len(board.game.moves) < len(GAME.moves) and asked == [GAME.moves]


@pytest.mark.usefixtures("quick")
def test_a_win_stays_unaided():
    record = reference(3)[0]
    press(send(klondike.play(record["deal"], Rules(3)), record["solution"]), "review")
    assert "1 played, 1 won, 1 won unaided" in scene(klondike.play(7))["note"]


def test_play_goes_on_while_it_reports_progress(review, monkeypatch):
    go_on = threading.Event()

    def slow(game, report):
        for done in range(1, 13):
            report(done)
        go_on.wait()
        return review

    monkeypatch.setattr(reviews, "assess", slow)
    board = lost_board()
    ask(board, "review")
    eventually(lambda: "10 of 45" in said(board))
    assert len(send(board, "draw").game.moves) == 46 and not usable(board, "review")
    go_on.set()
    eventually(lambda: "position changed" in said(board))
    assert "review" not in scene(board)


@pytest.mark.parametrize("aids", [True, False])
def test_a_challenge_has_it_only_with_aids(aids):
    panel = Challenge("week", [2], aids=aids).play()
    panel._name.value = "Ona"
    assert ("review" in scene(panel.board)["why"]) == ("mark" in scene(panel.board)["why"]) == aids


def test_a_view_draws_itself_as_its_game_does():
    game = Game(7, Rules(3))
    assert game.view._repr_mimebundle_()["image/png"] == game._repr_mimebundle_()["image/png"]
    assert klondike.picture(View.parse(repr(GAME))).svg == klondike.picture(GAME.view).svg
