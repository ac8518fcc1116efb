"""The board and replays from Python's side. tests/browser plays them in JupyterLab."""

import json
import random
import threading
from functools import partial
from itertools import product

import ipywidgets
import numba
import pytest

import klondike
from boards import ask, faces, felt, moves_shown, press, said, scene, send, usable
from klondike import Challenge, Game, Rules, strategies
from klondike.board.table import finishing_moves
from klondike.engine.cards import DECK
from klondike.engine.view import foundation_ends
from klondike.kernels.cards import TWIN_NUMBER
from klondike.kernels.search.position import home_of, safe
from klondike.strategies.planning.safe_cards import is_safe
from support import EVERY_RULE, eventually, played, reference, unseen, wander, with_unseen_swapped

RECORD = reference(3)[0]
DEAL, SOLUTION = RECORD["deal"], RECORD["solution"].split()


def switched(board):
    return Rules(**{name: scene(board)["values"][name] for name in Rules().to_dict()})


def nameless(sent):
    """A scene without the deal's number, which a swap of cards loses, and the hand's random id."""
    felts = [each | {"title": each["title"].partition("(")[2]} for each in sent["felts"]]
    values, hand = sent["values"] | {"deal": ""}, sent["hand"] | {"id": ""}
    return sent | {"felts": felts, "values": values, "hand": hand}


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
        sent, other = (scene(klondike.play(each)) for each in (game, with_unseen_swapped(game)))
        assert nameless(sent) == nameless(other)
        hidden = [*unseen(game), *filter(None, game.view.stock)]
        assert not [card for card in hidden if f'"{card}"' in json.dumps(sent)]


def test_refusals_and_errors_show_on_the_board():
    board = klondike.play(DEAL)
    send(board, "3H>2")
    assert said(board) == "A red 3 needs a black 4, not the jack of hearts."
    send(board, "nonsense")
    assert said(board).startswith("Something went wrong: ValueError: 'nonsense' is not a move")
    assert board.game.moves == []
    assert scene(board)["answered"] == "v-1"


def test_a_click_overtaken_by_a_cell_is_not_played():
    board = klondike.play(7)
    seen = scene(board)["epoch"]
    board.game.play("draw")
    send(board, "draw", epoch=seen)
    assert board.game.moves == ["draw"]
    assert "position changed" in said(board)


def test_a_cell_moves_the_board_at_once():
    board = klondike.play(7)
    left = board.game
    for count in (1, 2, 3):
        board.game.play("draw")
        assert moves_shown(board) == count
    board.game = Game(8)
    left.play("draw")
    board.game.play("draw")
    assert moves_shown(board) == 1


def test_two_boards_follow_one_game():
    one = klondike.play(7)
    two = klondike.play(one.game)
    send(one, "draw")
    assert moves_shown(two) == 1
    two.close()
    assert moves_shown(send(one, "draw")) == 2 and len(one.game._watchers) == 1


def test_closing_leaves_no_widget_open():
    instances = ipywidgets.widgets.widget._instances
    before = set(instances)
    board, replay = klondike.play(7), klondike.replay(["draw"], 7)
    ask(replay, "take_over", 0)._way_back.click()
    ask(replay, "take_over", 0)
    (challenge := Challenge("week", 2).play())._name.value = "Ona"
    assert len(set(instances) - before) > 10
    for panel in board, replay, challenge:
        panel.close()
    assert set(instances) <= before


TAPS = "stock 0; foundations 5C 5D 5H 5S; 1:; 2: 8S; 3: 7H; 4: 8C; 5: 7S 6H; 6: ## KS; 7: "


@pytest.mark.parametrize(
    ("rules", "taps", "moves"),
    [
        (Rules(), "6H", "6H>F"),  # though 7C would take it
        (Rules(), "7H 7H 7H", "7H>4 7H>2 7H>4"),
        (Rules(), "KS", "KS>1"),
        (Rules(), "5S", "5S>5"),
        (Rules(), "8S", ""),
        (Rules(spaces="any"), "7H 8S", "7H>4 8S>3"),
    ],
)
def test_a_tap_sends_a_card_up_or_else_to_the_next_column_that_takes_it(rules, taps, moves):
    rest = [card for card in DECK if card.rank > 5 and card not in f"{TAPS} 7C"]
    text = TAPS.replace("##", " ".join(f"<{card}>" for card in rest[:5])) + f"<{rest[5]}> 7C"
    text = text.replace("stock 0", f"waste --; stock {' '.join(rest[6:])}")
    board = klondike.play(Game.from_position(text, rules))
    for card in taps.split():
        ask(board, "tap", card)
    assert board.game.moves == moves.split()
    if not moves:
        assert (said(board), felt(board)["tone"]) == (
            "The 8 of spades has nowhere to go yet.",
            "plain",
        )


@pytest.mark.parametrize(
    "accident",
    [
        ("new_deal", "any"),
        ("restart", None),
        ("deal", str(2**63 - 1)),
        ("rules", {"draw": 1}),
        ("rules", {"passes": None}),
        ("rules", {"take_back": False}),
        ("rules", {"spaces": "any"}),
    ],
)
def test_an_accident_does_not_destroy_the_hand(accident):
    board = klondike.play(played(7, Rules(3, 9), "draw draw"))
    ask(board, *accident)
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
    ask(board, "deal", text)
    assert "a whole number from 0 to" in said(board)
    assert (board.game.deal.seed, scene(board)["values"]["deal"]) == (7, "7")


def test_a_spent_stock_says_why():
    board = klondike.play(played(7, Rules(3, 1), ["draw"] * 8))
    assert "place-spent" in felt(board)["piles"][0]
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
    assert not usable(klondike.play(7), "finish")


def test_a_hint_shows_its_move_and_never_peeks():
    one, other = (press(klondike.play(g), "hint") for g in (Game(7), with_unseen_swapped(Game(7))))
    assert felt(one)["hint"] and felt(one)["hint"] == felt(other)["hint"]
    assert said(one) == said(other) == klondike.hint(Game(7).view).reason


def test_one_button_sends_up_the_safe_cards():
    board = press(klondike.play(48), "safe")
    assert (board.game.moves, said(board)) == (
        ["AD>F", "AH>F"],
        "Sent up 2 cards that no column will need.",
    )
    ask(board, "safe")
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


def test_showing_all_cards_hides_them_for_the_next_hand_and_a_hint_says_that_it_ignores_them():
    board = ask(send(klondike.play(7), "draw"), "reveal", True)
    assert faces(board) == set(DECK)
    assert klondike.hands().aids.tolist() == [("reveal",)]
    assert said(press(board, "hint")).endswith("so you may see a better move.")
    press(board, "new_deal")
    assert not scene(board)["values"]["reveal"] and len(faces(board)) == 7
    assert faces(klondike.play(8, reveal=True)) == set(DECK)


@pytest.mark.parametrize("draw", range(1, 8))
def test_every_draw_is_played_and_hinted(draw):
    board = klondike.play(7, Rules(passes=2))
    ask(board, "rules", {"draw": draw})
    assert len(send(board, "draw").game.view.waste) == draw
    assert board.game.rules == Rules(draw, 2) and felt(press(board, "hint"))["hint"]


@pytest.mark.parametrize(
    ("rule", "label"),
    [({"spaces": "any"}, "“Any card fills a space”"), ({"split_runs": False}, "“No split runs”")],
)
def test_buttons_that_cannot_honour_a_rule_are_greyed_and_say_why(rule, label):
    board = send(klondike.play(7, Rules(take_back=False, **rule)), "draw")
    for name in "hint", "can_win", "mistake", "review", "winnable_deal", "level":
        assert label in scene(board)["why"][name]
    assert label in said(ask(board, "hint"))
    assert ask(board, "new_deal", "hard").game.rules == Rules(take_back=False, **rule)
    board.game = Game(7)
    assert usable(board, "hint")


def test_every_greyed_button_says_why_and_does_nothing():
    for game, count in (Game(7), 9), (played(DEAL, Rules(3), SOLUTION), 8):
        board, moves = klondike.play(game), game.moves
        greyed = {name: why for name, why in scene(board)["why"].items() if why}
        assert len(greyed) == count
        for name, why in greyed.items():
            assert said(ask(board, name)) == why and game.moves == moves


@pytest.mark.slow
def test_a_hint_that_sees_no_win_brings_up_review_until_an_undo():
    game = Game(10, Rules(3))
    while not (advice := klondike.hint(game)).hopeless:
        game.play(advice.move)
    board = press(klondike.play(game), "hint")
    assert game.status == "playing" and felt(board)["hint"] and scene(board)["hopeless"]
    assert scene(send(board, advice.move))["hopeless"]
    assert not scene(press(board, "undo", "undo"))["hopeless"]


def test_a_new_board_speaks_the_chosen_language(monkeypatch):
    monkeypatch.setattr("klondike.languages.catalogue._default", "lt")
    assert said(klondike.play(7)).startswith("Spustelėkite")
    assert repr(klondike.Challenge("A", 2).play()).startswith("A: dalijimų")
    assert klondike.replay(Game(7))._screen.setup["lang"] == "lt"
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
    ask(board, button)
    assert words in said(board)
    send(board, "draw")
    assert moves_shown(board) == 1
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


@pytest.mark.slow
@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_a_level_is_that_of_the_weakest_player_that_wins(level, monkeypatch):
    monkeypatch.setattr("klondike.board.adviser.random_seed", partial(next, iter(range(999))))
    board = send(press(klondike.play(7, Rules(3)), "new_deal", value=level), "draw")
    players = {"easy": strategies.tips(), "medium": strategies.expert}
    players["hard"] = strategies.lookahead()
    games = {name: klondike.autoplay(p, board.game.deal, Rules(3)) for name, p in players.items()}
    assert next(name for name, game in games.items() if game.status == "won") == level
    assert klondike.hands().aids.tolist() == [("solver",)]


def test_a_search_that_finds_no_deal_leaves_the_hand(monkeypatch):
    monkeypatch.setattr("klondike.board.adviser.random_seed", lambda: 292)
    board = press(klondike.play(7, Rules(3)), "new_deal", value="easy")
    assert said(board).startswith("No such deal") and board.game.deal.seed == 7
