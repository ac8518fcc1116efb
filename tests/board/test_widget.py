"""The board and replays from Python's side. tests/browser plays them in JupyterLab."""

import json
import random
import threading
from functools import partial
from itertools import product

import numba
import pytest

import klondike
from boards import key, keys, moves_shown, press, said, scene, send, usable
from klondike import Game, Rules, strategies
from klondike.board.actions import finishing_moves
from klondike.engine.view import foundation_ends
from klondike.kernels.cards import TWIN_NUMBER
from klondike.kernels.search.position import home_of, safe
from klondike.strategies.planning.safe_cards import is_safe
from support import EVERY_RULE, eventually, played, reference, unseen, wander, with_unseen_swapped

RECORD = reference(3)[0]
DEAL, SOLUTION = RECORD["deal"], RECORD["solution"].split()


def switched(board):
    values = {name: switch.value for name, switch in board._controls.rules.items()}
    return Rules(**values | {"passes": values["passes"] or None})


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
        sent = scene(klondike.play(game))
        assert sent == scene(klondike.play(with_unseen_swapped(game)))
        hidden = [*unseen(game), *filter(None, game.view.stock)]
        assert not [card for card in hidden if f'"{card}"' in json.dumps(sent)]


def test_refusals_and_errors_show_on_the_board():
    board = klondike.play(DEAL)
    send(board, "3H>2")
    assert said(board) == "A red 3 needs a black 4, not the jack of hearts."
    send(board, "nonsense")
    assert said(board).startswith("Something went wrong: ValueError: 'nonsense' is not a move")
    assert board.game.moves == []
    assert scene(board)["answered"] == "view-1"


def test_a_click_overtaken_by_a_cell_is_not_played():
    board = klondike.play(7)
    seen = scene(board)["epoch"]
    board.game.play("draw")
    send(board, "draw", seen)
    assert board.game.moves == ["draw"]
    assert "position changed" in said(board)


def test_a_cell_that_plays_many_moves_redraws_seldom_and_ends_in_step():
    board, scenes = klondike.play(7), []
    board._felt.channel.observe(scenes.append, "scene")
    for _ in range(500):
        board.game.play("draw")
    eventually(lambda: moves_shown(board._felt) == 500)
    assert len(scenes) < 100


def test_two_boards_follow_one_game():
    one = klondike.play(7)
    two = klondike.play(one.game)
    send(one, "draw")
    eventually(lambda: moves_shown(two._felt) == 1)
    two.close()
    assert moves_shown(send(one, "draw")._felt) == 2


@pytest.mark.parametrize(
    "accident",
    [
        lambda board: press(board, "new_deal"),
        lambda board: press(board, "restart"),
        lambda board: setattr(board._controls.deal, "value", str(2**63 - 1)),
        lambda board: setattr(board._controls.rules["draw"], "value", 1),
        lambda board: setattr(board._controls.rules["passes"], "value", 2),
        lambda board: setattr(board._controls.rules["take_back"], "value", False),
        lambda board: setattr(board._controls.rules["spaces"], "value", "any"),
        lambda board: key(board, "t"),
    ],
)
def test_an_accident_does_not_destroy_the_hand(accident):
    board = klondike.play(played(7, Rules(3, 9), "draw draw"))
    accident(board)
    assert board.game.moves == []
    assert board.game.rules == switched(board)
    send(board, "draw")
    press(board, "previous")
    assert (board.game.deal.seed, board.game.moves) == (7, ["draw", "draw"])
    assert board.game.rules == switched(board) == Rules(3, 9)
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
    stock = scene(board)["piles"][0]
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
                if moves := finishing_moves(game):
                    offers += 1
                    assert not any(game.view.hidden)
                    assert played(game.deal, game.rules, game.moves + moves).status == "won"
                game.play(move)
    assert offers > 100
    board = klondike.play(played(DEAL, Rules(3), SOLUTION[:-10]))
    press(board, "finish")
    assert "The game is won" in said(board) and not usable(board, "finish")
    assert klondike.play(7)._controls.buttons["finish"].disabled


def test_a_hint_shows_its_move_and_never_peeks():
    one, other = (press(klondike.play(g), "hint") for g in (Game(7), with_unseen_swapped(Game(7))))
    assert scene(one)["hint"] and scene(one)["hint"] == scene(other)["hint"]
    assert said(one) == said(other) == klondike.hint(Game(7).view).reason


def test_one_button_sends_up_the_safe_cards():
    board = press(klondike.play(48), "safe")
    assert (board.game.moves, said(board)) == (
        ["AD>F", "AH>F"],
        "Sent up 2 cards that no column will need.",
    )
    key(board, "s")
    assert said(board).startswith("No card is safe")
    assert not usable(klondike.play(played(7, Rules(3), "draw")), "safe")  # its waste has an ace
    assert usable(klondike.play(played(7, Rules(1), "draw draw draw")), "safe")


@numba.njit
def solvers_safe(home, take_back):
    return safe(home, take_back)


@pytest.mark.parametrize("rules", EVERY_RULE, ids=str)
def test_the_safe_cards_are_the_solvers(rules):
    view = Game(0, rules).view
    for heights in product(range(6), repeat=4):
        then = view._replace(foundations=heights)
        ready = solvers_safe(home_of(then), rules.take_back)
        for card in foundation_ends(heights)[0]:
            assert is_safe(card, then) == bool(ready >> TWIN_NUMBER[card] & 1)


def test_every_button_has_a_key_of_its_own():
    board = klondike.play(7)
    assert len(keys(board)) == len(board._controls.buttons) + len(board._review.buttons)
    assert not set(keys(board)) & set("dfwyz")  # the felt's own


def test_showing_all_cards_is_an_aid_for_that_hand_alone():
    board = send(klondike.play(7), "draw")
    board._controls.reveal.value = True
    piles = scene(board)["piles"] + scene(board)["revealed"]
    assert {card["face"] for pile in piles for card in pile["cards"]} >= set(board.game.deal.cards)
    assert klondike.hands().aids.tolist() == [("reveal",)]
    press(board, "new_deal")
    assert not board._controls.reveal.value and not scene(board)["revealed"]
    assert scene(klondike.play(8, reveal=True))["revealed"]


@pytest.mark.parametrize("draw", range(1, 8))
def test_every_draw_is_played_and_hinted(draw):
    board = klondike.play(7, Rules(passes=2))
    board._controls.rules["draw"].value = draw
    assert len(send(board, "draw").game.view.waste) == draw
    assert board.game.rules == Rules(draw, 2) and scene(press(board, "hint"))["hint"]


@pytest.mark.parametrize("rule", [{"spaces": "any"}, {"split_runs": False}], ids=str)
def test_buttons_that_cannot_honour_a_rule_are_greyed_and_say_why(rule):
    board = send(klondike.play(7, Rules(**rule)), "draw")
    for name in "hint", "can_win", "mistake", "review", "winnable_deal":
        assert not usable(board, name)
    key(board, "h")
    assert said(board) == board._controls.why.value and next(iter(rule)) in said(board)
    board._controls.rules["draw"].value = 2
    assert board.game.rules == Rules(2, **rule)
    board.game = Game(7)
    assert usable(board, "hint") and not board._controls.why.value


def test_a_hint_that_sees_no_win_lights_up_review_until_an_undo():
    game = Game(10, Rules(3))
    while not (advice := klondike.hint(game)).hopeless:
        game.play(advice.move)
    board = press(klondike.play(game), "hint")
    review = board._controls.buttons["review"]
    assert game.status == "playing" and scene(board)["hint"] and "kl-due" in review._dom_classes
    send(board, advice.move)
    assert "kl-due" in review._dom_classes
    press(board, "undo", "undo")
    assert "kl-due" not in review._dom_classes


def test_a_new_board_speaks_the_chosen_language(monkeypatch):
    monkeypatch.setattr("klondike.languages.catalogue._default", "lt")
    assert said(klondike.play(7)).startswith("Spustelėkite")
    assert repr(klondike.Challenge("A", 2).play()).startswith("A: dalijimų")
    assert klondike.replay(Game(7))._felts[0].setup["lang"] == "lt"
    assert said(klondike.play(7, lang="en")).startswith("Click")


def test_can_i_still_win_admits_that_it_peeks():
    lost = next(r for r in reference(3) if r["winnable"] is False and r["peer_states"] < 1000)
    for deal, answer in ((DEAL, "Yes"), (lost["deal"], "No")):
        board = klondike.play(deal, Rules(3))
        press(board, "can_win")
        assert said(board).startswith(f"{answer}, ")
        assert "peeked" in said(board)


def test_the_solver_may_not_know(monkeypatch):
    monkeypatch.setattr(klondike, "solve", partial(klondike.solve, states=10))
    board = klondike.play(max(reference(3), key=lambda r: r["peer_states"])["deal"], Rules(3))
    press(board, "can_win")
    assert said(board).startswith("Unknown")


@pytest.mark.parametrize(
    ("button", "slow", "words"),
    [
        ("can_win", "klondike.solve", "Asking the solver"),
        ("hint", "klondike.board.advice.hint", "Thinking"),
    ],
)
def test_play_goes_on_while_a_search_compiles(monkeypatch, button, slow, words):
    done = threading.Event()
    monkeypatch.setattr(slow, lambda *_, **__: done.wait())
    board = klondike.play(7)
    board._controls.buttons[button].click()
    assert words in said(board)
    send(board, "draw")
    assert moves_shown(board._felt) == 1
    done.set()
    eventually(lambda: "Ask again" in said(board))


def test_a_solver_that_fails_says_so_and_can_be_asked_again(monkeypatch):
    monkeypatch.setattr(klondike, "solve", lambda game: 1 / 0)
    board = klondike.play(7)
    for _ in range(2):
        press(board, "can_win")
        assert "ZeroDivisionError" in said(board)


def test_where_did_i_lose_it_steps_back_and_keeps_the_moves():
    rules = Rules(1, passes=1)
    seed = next(seed for seed in range(50) if klondike.solve(Game(seed, rules), 1).winnable)
    board = klondike.play(played(seed, rules, ["draw"] * 24))
    press(board, "mistake")
    assert f"move {len(board.game.moves) + 1}, a draw, threw the win away" in said(board)
    assert klondike.solve(board.game).winnable
    press(board, "redo")
    assert klondike.solve(board.game).winnable is False


def test_a_new_winnable_deal_keeps_the_rules():
    board = klondike.play(7, Rules(3, passes=3))
    press(board, "winnable_deal")
    assert "can be won" in said(board)
    assert board.game.rules == Rules(3, passes=3)
    assert klondike.solve(board.game).winnable
