"""Games that start from a position."""

import copy
import pickle
import random

import pytest

from klondike import Game, Rules, View
from support import DATA, NEW_RULES, face_down, played, reference, wander

ENDGAME = """\
title: An endgame
draw 3, pass 2 of 3
stock KC
waste KD QS
foundations QC QD JH JS
1: --
2: <KH> QH
3: KS
4:
5:
6:
7:
"""
WIN = ["QS>F", "KD>F", "QH>F", "KH>F", "KS>F", "draw", "KC>F"]


def test_a_typed_endgame_is_played_to_a_win():
    game = Game.from_position(ENDGAME)
    assert (game.rules, game.view.pass_number, game.moves) == (Rules(3, 3), 2, [])
    for move in WIN:
        game.play(move)
    assert game.status == "won"
    game.restart()
    assert game.view == Game(View.parse(ENDGAME)).view


def test_a_game_keeps_its_face_down_cards_from_the_player():
    view = Game.from_position(ENDGAME).view
    assert view.unknown_cards == ["KH"] and "KH" not in repr(view) + str(view)


def test_a_view_that_names_face_down_cards_equals_none_that_knows_less():
    named, plain = View.parse(ENDGAME), View.parse(ENDGAME.replace("<KH>", "##"))
    assert plain == Game.from_position(ENDGAME).view and named == View.parse(ENDGAME)
    assert named != plain and plain != named
    assert len({named, plain, View.parse(ENDGAME)}) == len({named.key, plain.key}) == 2


def test_a_stock_that_was_unseen_stays_unseen():
    game = played(7, Rules(3), "draw AS>F")
    start = Game.from_position(game)
    assert start.view == game.view and start.view.stock == (None,) * 21
    assert played(start.deal, None, "draw").view == played(7, Rules(3), "draw AS>F draw").view


def test_a_position_s_deal_keeps_its_rules_unless_others_are_given():
    deal = Game.from_position(ENDGAME).deal
    assert Game(deal).rules == Rules(3, 3)
    assert Game.from_position(str(Game(deal, Rules(2)).deal)).rules == Rules(2)


def test_a_parsed_view_keeps_its_named_cards_when_copied():
    view = View.parse(ENDGAME)
    for same in (copy.deepcopy(view), pickle.loads(pickle.dumps(view))):
        assert Game.from_position(same).deal == Game.from_position(view).deal
        assert Game.from_position(same).rules == view.rules


@pytest.mark.parametrize(
    ("old", "new", "missing"),
    [("<KH>", "##", "KH"), ("stock KC", "stock 1", "KC"), ("KD QS", "QS", "KD")],
)
def test_unknown_cards_are_named(old, new, missing):
    with pytest.raises(ValueError, match=f"these are missing: {missing}\\."):
        Game.from_position(ENDGAME.replace(old, new))


def test_a_position_in_place_of_a_deal_points_to_the_right_call():
    for text in (ENDGAME, ENDGAME.replace("<KH>", "##"), "stock 0"):
        with pytest.raises((TypeError, ValueError), match=r"Game\.from_position"):
            Game(text)


def test_a_position_has_its_own_rules():
    for position in (ENDGAME, View.parse(ENDGAME)):
        with pytest.raises(ValueError, match="its own rules"):
            Game.from_position(position, Rules(1))
    with pytest.raises(ValueError, match="pass 2, too late"):
        Game(Game.from_position(ENDGAME).deal, Rules(3, 1))


def test_the_rest_of_a_win_still_wins_from_any_point_of_it():
    record = reference(3)[0]
    moves = played(record["deal"], Rules(3), record["solution"]).moves
    for count in range(0, len(moves) + 1, 9):
        start = Game.from_position(played(record["deal"], Rules(3), moves[:count]))
        assert played(start.deal, start.rules, moves[count:]).status == "won"


@pytest.mark.parametrize("rules", [Rules(), Rules(3, 3), *NEW_RULES], ids=str)
def test_it_saves_and_loads(rules, tmp_path):
    rng = random.Random(1)
    earlier = wander(Game(3, rules), 25, rng)
    game = Game.from_position(earlier)
    assert face_down(game) == face_down(earlier)
    wander(game, 30, rng).save(tmp_path / "game.json")
    loaded = Game.load(tmp_path / "game.json")
    assert (loaded.deal, loaded.views, loaded.moves) == (game.deal, game.views, game.moves)
    assert eval(repr(game.deal)) == game.deal and eval(repr(game.deal)).view == game.views[0]


def test_the_second_format_still_loads():
    game = Game.load(DATA / "saved-game-v2.json")
    assert game.view == played(7, Rules(3, 3), ["draw"] * 10 + ["AS>F", "draw"]).view
    assert game.moves == ["AS>F", "draw"]


@pytest.mark.parametrize(("name", "call"), [("board.PNG", "picture"), ("win.gif", "replay")])
def test_saving_a_picture_points_to_the_right_call(name, call, tmp_path):
    with pytest.raises(ValueError, match=rf"klondike\.{call}\(game\)\.save"):
        Game(7).save(tmp_path / name)
    assert not list(tmp_path.iterdir())
