"""The board and replays from Python's side. tests/browser plays them in JupyterLab."""

import json
import random
import threading
import time

import pytest

import klondike
from klondike import Game, Rules, strategies
from klondike.board import advice, widget
from klondike.board.words import Words
from support import EVERY_RULE, played, reference, unseen, wander, with_unseen_swapped

RECORD = reference(3)[0]
DEAL, SOLUTION = RECORD["deal"], RECORD["solution"].split()


def send(board, move, epoch=None):
    epoch = board._table.scene["epoch"] if epoch is None else epoch
    wish = {"id": "view-1", "action": "move", "move": move, "epoch": epoch}
    board._table._handle_custom_msg(wish, [])


def press(board, name):
    button = board._controls.buttons[name]
    assert not button.disabled
    button.click()
    if solver := board._solver:
        solver.join()


def said(board):
    return board._table.scene["message"]


def moves_shown(table):
    return int(table.scene["figures"][0][1])


def eventually(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_play_takes_a_seed_a_deal_a_game_or_nothing():
    game = Game(7, Rules(draw=3))
    assert klondike.play(game).game is game
    assert klondike.play(7, game.rules).game.view == game.view
    assert klondike.play(game.deal).game.deal == game.deal
    assert len({klondike.play().game.deal for _ in range(3)}) > 1
    with pytest.raises(ValueError, match="has its own rules"):
        klondike.play(game, Rules())
    with pytest.raises(TypeError, match="a seed must be"):
        klondike.play("seven")


@pytest.mark.parametrize("rules", [Rules(1), Rules(3)])
def test_the_browser_is_sent_no_hidden_card(rules):
    for seed in range(8):
        game = wander(Game(seed, rules), 5 * seed, random.Random(seed))
        scene = klondike.play(game)._table.scene
        assert scene == klondike.play(with_unseen_swapped(game))._table.scene
        hidden = [*unseen(game), *filter(None, game.view.stock)]
        assert not [card for card in hidden if f'"{card}"' in json.dumps(scene)]


def test_refusals_and_errors_show_on_the_board():
    board = klondike.play(DEAL)
    send(board, "3H>2")
    assert said(board) == "A red 3 needs a black 4, not the jack of hearts."
    send(board, "nonsense")
    assert said(board).startswith("Something went wrong: ValueError: 'nonsense' is not a move")
    assert board.game.moves == []
    assert board._table.answered == "view-1"


def test_a_click_overtaken_by_a_cell_is_not_played():
    board = klondike.play(7)
    seen = board._table.scene["epoch"]
    board.game.play("draw")
    send(board, "draw", seen)
    assert board.game.moves == ["draw"]
    assert "position changed" in said(board)


def test_a_cell_that_plays_many_moves_redraws_seldom_and_ends_in_step():
    board, scenes = klondike.play(7), []
    board._table.observe(scenes.append, "scene")
    for _ in range(500):
        board.game.play("draw")
    eventually(lambda: moves_shown(board._table) == 500)
    assert len(scenes) < 100


def test_two_boards_follow_one_game_until_closed():
    one = klondike.play(7)
    two = klondike.play(one.game)
    send(one, "draw")
    eventually(lambda: moves_shown(two._table) == 1)
    two.close()
    assert len(one.game._watchers) == 1


@pytest.mark.parametrize(
    "accident",
    [
        lambda board: press(board, "new_deal"),
        lambda board: press(board, "restart"),
        lambda board: setattr(board._controls.deal, "value", str(2**63 - 1)),
        lambda board: setattr(board._controls.draw, "value", 1),
        lambda board: setattr(board._controls.passes, "value", 2),
        lambda board: setattr(board._controls.take_back, "value", False),
    ],
)
def test_an_accident_does_not_destroy_the_hand(accident):
    board = klondike.play(played(7, Rules(3, 9), "draw draw"))
    accident(board)
    assert board.game.moves == []
    assert board.game.rules == board._controls.rules
    send(board, "draw")
    press(board, "previous")
    assert (board.game.deal.seed, board.game.moves) == (7, ["draw", "draw"])
    assert board.game.rules == board._controls.rules == Rules(3, 9)
    press(board, "previous")
    assert board.game.moves == ["draw"]


@pytest.mark.parametrize("text", ["seven", "-1", "", "1.5", str(2**63)])
def test_a_bad_deal_number_says_what_is_accepted(text):
    board = klondike.play(7)
    board._controls.deal.value = text
    assert "a whole number from 0 to" in said(board)
    assert (board.game.deal.seed, board._controls.deal.value) == (7, "7")


def test_a_spent_stock_says_why():
    board = klondike.play(played(7, Rules(3, 1), ["draw"] * 8))
    stock = board._table.scene["piles"][0]
    assert (stock["mark"], stock["note"]) == ("place-spent", "No passes left")
    send(board, "draw")
    assert "the rules allow 1" in said(board)


def test_a_lost_game_says_so():
    games = (klondike.autoplay(strategies.tips(), seed, Rules(3)) for seed in range(50))
    board = klondike.play(next(game for game in games if game.status == "lost"))
    assert "The game is lost" in said(board)


def test_finish_is_offered_only_when_it_wins():
    offers = 0
    for draw in (1, 3):
        for record in [record for record in reference(draw) if "solution" in record][:6]:
            game = Game(record["deal"], Rules(draw))
            for move in record["solution"].split():
                if moves := advice.finishing_moves(game):
                    offers += 1
                    assert not any(game.view.hidden)
                    assert played(game.deal, game.rules, game.moves + moves).status == "won"
                game.play(move)
    assert offers > 100
    board = klondike.play(played(DEAL, Rules(3), SOLUTION[:-10]))
    press(board, "finish")
    assert "The game is won" in said(board)
    assert klondike.play(7)._controls.buttons["finish"].disabled


@pytest.mark.parametrize("rules", EVERY_RULE, ids=str)
def test_following_hints_ends_and_never_peeks(rules):
    words = Words("en")
    for seed in range(3):
        game = Game(seed, rules)
        while (hint := advice.hint(game.view, words))[0]:
            move, reason = hint
            game.play(move)
            assert len(game.moves) < 1500
            reveals = game.view.hidden != game.views[-2].hidden
            assert ("it turns up a card" in reason) == reveals
    one, other = (klondike.play(game) for game in (Game(7), with_unseen_swapped(Game(7))))
    for board in (one, other):
        press(board, "hint")
    assert one._table.scene["hint"] and one._table.scene == other._table.scene


def test_can_i_still_win_admits_that_it_peeks():
    lost = next(r for r in reference(3) if r["winnable"] is False and r["peer_states"] < 1000)
    for deal, answer in ((DEAL, "Yes"), (lost["deal"], "No")):
        board = klondike.play(deal, Rules(3))
        press(board, "can_win")
        assert said(board).startswith(f"{answer}, ")
        assert "peeked" in said(board)


def test_the_solver_may_not_know(monkeypatch):
    monkeypatch.setattr(widget, "_SOLVER_SECONDS", 1e-9)
    board = klondike.play(max(reference(3), key=lambda r: r["peer_states"])["deal"], Rules(3))
    press(board, "can_win")
    assert said(board).startswith("Unknown")


def test_play_goes_on_while_the_solver_thinks(monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(widget, "_is_winnable", lambda game: done.wait())
    board = klondike.play(7)
    board._controls.buttons["can_win"].click()
    solver = board._solver
    assert "Asking the solver" in said(board)
    send(board, "draw")
    assert moves_shown(board._table) == 1
    done.set()
    solver.join()
    assert "Ask again" in said(board)


def test_a_solver_that_fails_says_so_and_can_be_asked_again(monkeypatch):
    monkeypatch.setattr(widget, "_is_winnable", lambda game: 1 / 0)
    board = klondike.play(7)
    for _ in range(2):
        press(board, "can_win")
        assert "ZeroDivisionError" in said(board)


def test_where_did_i_lose_it_steps_back_and_keeps_the_moves():
    rules = Rules(1, passes=1)
    seed = next(seed for seed in range(50) if klondike.solve(Game(seed, rules), 1).winnable)
    board = klondike.play(played(seed, rules, ["draw"] * 24))
    press(board, "mistake")
    assert f"move {len(board.game.moves) + 1}, draw, threw the win away" in said(board)
    assert klondike.solve(board.game).winnable
    press(board, "redo")
    assert klondike.solve(board.game).winnable is False


def test_a_new_winnable_deal_keeps_the_rules():
    board = klondike.play(7, Rules(3, passes=3))
    press(board, "winnable_deal")
    assert "can be won" in said(board)
    assert board.game.rules == Rules(3, passes=3)
    assert klondike.solve(board.game).winnable


def test_replay_takes_games_files_strategies_answers_and_moves(tmp_path):
    game = played(DEAL, Rules(3), SOLUTION)
    game.save(tmp_path / "hand.json")
    start = played(DEAL, Rules(3), SOLUTION[:100])
    for replay, first in [
        (klondike.replay(game), 0),
        (klondike.replay(tmp_path / "hand.json"), 0),
        (klondike.replay(str(tmp_path / "hand.json")), 0),
        (klondike.replay(SOLUTION, DEAL, Rules(3)), 0),
        (klondike.replay(SOLUTION[100:], start), 100),
        (klondike.replay(klondike.solve(start), start), 100),
    ]:
        assert moves_shown(replay._tables[0]) == first
        replay._slider.value = replay._slider.max
        assert replay._tables[0].scene["won"]
    assert (game.moves, start.moves) == (SOLUTION, SOLUTION[:100])
    watched = klondike.replay(strategies.random, 7, seed=5)._games[0]
    assert watched.moves == klondike.autoplay(strategies.random, 7, seed=5).moves


def test_side_by_side_names_the_first_difference():
    one, other = (played(DEAL, Rules(3), moves) for moves in ("TH>6 2C>1", "TH>6 draw draw"))
    replay = klondike.replay({"one": one, "other": other})
    assert repr(replay).endswith("They part at move 2: 2C>1 against draw.")
    assert set(replay._repr_mimebundle_()) >= {"image/png", "text/plain"}
    replay._slider.value = 3
    assert [moves_shown(table) for table in replay._tables] == [2, 3]
    assert "same moves" in repr(klondike.replay({"a": one, "b": one}))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((7,), "replay takes a Game"),
        ((["draw"],), "needs the deal"),
        ((["KS>F"], 7), "cannot play KS>F"),
        ((Game(1), 2), "another deal"),
        (({},), "one game or two"),
        (({"a": Game(1), "b": Game(2)},), "same deal and rules"),
        ((strategies.random, played(7, None, "draw")), "plays from the start"),
    ],
)
def test_replay_says_what_is_wrong(arguments, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        klondike.replay(*arguments)
