import pytest

from klondike import Deal, Game, Rules
from klondike.engine import score
from klondike.engine.cards import DECK
from support import played, reference


def deal():
    """AS, 2H, 3C and 4D head columns 1 to 4, over 9s; the stock begins 2S, AD, 3S."""
    columns = [["AS"], ["9C", "2H"], ["9D", "9H", "3C"], ["8C", "8D", "9S", "4D"]]
    stock = ["2S", "AD", "3S"]
    rest = iter(card for card in DECK if not any(card in pile for pile in (*columns, stock)))
    columns += [[next(rest) for _ in range(size)] for size in (5, 6, 7)]
    return Deal(columns, [*stock, *rest])


@pytest.mark.parametrize(
    ("moves", "standard", "vegas"),
    [
        ("", 0, -52),
        ("draw", 0, -52),
        ("AS>F", 10, -47),
        ("AS>2", 0, -52),
        ("2H>3", 5, -52),
        ("draw draw draw 3S>4", 5, -52),
        ("AS>F draw 2S>F", 20, -42),
        ("AS>F draw 2S>F draw AD>F", 30, -37),
        ("draw draw AD>F AS>F AS>2", 5, -47),
        ("AS>F AS>2", 0, -52),  # not -5
        ("AS>F AS>2 AS>F", 10, -47),  # nor is the 5 owed later
    ],
)
def test_points(moves, standard, vegas):
    game = played(deal(), Rules(), moves)
    assert (score.standard(game), score.vegas(sum(game.view.foundations))) == (standard, vegas)


@pytest.mark.parametrize(("draw", "costs"), [(1, [100]), (3, [0, 0, 20, 20])])
def test_turning_over_costs(draw, costs):
    for record in reference(draw):
        game = Game(record["deal"], Rules(draw))
        for move in (record.get("solution") or "").split():
            if game.view.pass_number == 1 and score.standard(game) < sum(costs):
                game.play(move)
        if game.view.pass_number == 1 and game.view.can_draw and score.standard(game) >= sum(costs):
            break
    for cost in costs:
        while game.view.stock:
            game.play("draw")
        before = score.standard(game)
        game.play("draw")
        assert before - score.standard(game) == cost


def test_a_win_pays_and_undo_restores_every_score():
    record = reference(3)[0]
    game, scores = Game(record["deal"], Rules(3)), []
    for move in record["solution"].split():
        scores.append((score.standard(game), score.vegas(sum(game.view.foundations))))
        game.play(move)
    assert score.vegas(sum(game.view.foundations)) == 208
    while scores:
        game.undo()
        assert (score.standard(game), score.vegas(sum(game.view.foundations))) == scores.pop()


def test_a_card_that_goes_up_and_turns_one_up_scores_both():
    record = reference(3)[0]
    game = Game(record["deal"], Rules(3))
    gains = set()
    for move in record["solution"].split():
        before, hidden = score.standard(game), game.view.hidden
        game.play(move)
        if move.endswith("F") and game.view.hidden != hidden:
            gains.add(score.standard(game) - before)
    assert gains == {15}
