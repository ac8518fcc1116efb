import pytest

import klondike
from klondike import Game, Rules, hint, strategies
from klondike.languages.catalogue import Words
from support import played, with_unseen_swapped


@pytest.mark.parametrize("rules", [Rules(1), Rules(3), Rules(3, 3, False)], ids=str)
def test_every_reason_is_true_of_its_move(rules):
    words, plans = Words("en"), 0
    for seed in range(2):
        game = Game(seed, rules)
        while (advice := hint(game.view)).move:
            assert hint(game, lang="lt").move == advice.move
            before = game.view
            game.play(advice.move)
            reveals = game.view.hidden != before.hidden
            assert ("This turns up a card" in advice.reason) == reveals
            if advice.move.card:
                assert words.card(advice.move.card) in advice.reason.split(".")[0]
            if "so that column" in advice.reason:
                plans += 1
                assert before.hidden[int(advice.reason.split("so that column ")[1][0]) - 1]
            assert len(game.moves) < 1000
        assert ("already won" in advice.reason) == (game.status == "won")
    assert plans > 10


@pytest.mark.parametrize("seed", [1, 4])
def test_hints_win_where_the_expert_stops_with_every_card_face_up(seed):
    game = klondike.autoplay(strategies.expert, seed, Rules(3))
    assert game.status == "playing" and not any(game.view.hidden)
    while move := hint(game.view).move:
        game.play(move)
    assert game.status == "won"


def test_passing_over_an_ace_is_explained():
    game = played(4, Rules(3), "4S>1 AD>F draw")
    advice, ace = hint(game.view), game.view.waste[-1]
    assert ace.rank == 1 and advice.move == "draw"
    assert f"Leave the {Words('en').card(ace)} for now" in advice.reason
    assert advice == hint(with_unseen_swapped(game).view)


def test_lost_is_told_apart_from_no_way_on():
    lost = hint(played(292, Rules(3), "draw " * 8))
    assert lost.move is None and lost.reason.startswith("The game is lost")
    for seed in range(20):
        game = Game(seed, Rules(3))
        while (advice := hint(game)).move:
            game.play(advice.move)
        if game.status == "playing":
            break
    assert advice.reason.startswith("I see no way on, but it is not lost")


def test_hint_says_what_it_needs():
    with pytest.raises(TypeError, match=r"such as game\.view, not 7"):
        hint(7)
