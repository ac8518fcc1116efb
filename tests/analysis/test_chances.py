import random

import pytest

import klondike
from klondike import Game, Results, Rules, View, chance, strategies
from support import EVERY_RULE, ROOT, played, reference, wander, with_unseen_swapped


def in_sight(game):
    """The printed game, without the cards that only memory has."""
    lines = repr(game).splitlines()
    remembered = "seen in the stock", "under the waste"
    return View.parse("\n".join(line for line in lines if not line.startswith(remembered)))


@pytest.mark.parametrize("rules", EVERY_RULE[::2], ids=str)
def test_it_repeats_without_peeking_and_takes_a_parsed_view(rules):
    game = wander(Game(5, rules), 12, random.Random(1))
    assert 0 < chance(game.view) == chance(with_unseen_swapped(game)) < 1
    view = in_sight(game)
    assert None in view.waste or len(view.waste) <= rules.draw
    assert 0 < chance(view) < 1
    assert klondike.hint(view).move in view.legal_moves()


def test_a_hint_names_no_card_that_was_only_guessed():
    view = in_sight(played(1, Rules(3), ["draw"] * 8))
    advice = klondike.hint(view)
    assert advice.move in view.legal_moves() and "leaves 21 cards" in advice.reason


@pytest.mark.parametrize("draw", [1, 2, 3, 7])
def test_other_draws_are_said_not_to_be_calibrated(draw, capsys):
    game, warning = played(1, Rules(draw), "draw"), f"not calibrated for draw {draw}"
    assert 0 < chance(game) < 1
    assert (warning in capsys.readouterr().err) == (draw not in (1, 3))
    assert (warning in repr(klondike.review(game))) == (draw not in (1, 3))


def test_what_is_decided_is_certain():
    record = reference(3)[0]
    views = played(record["deal"], Rules(3), record["solution"]).views
    assert chance(views[-1]) == chance(views[-5]) == 1
    lost = klondike.autoplay(strategies.tips(), 1, Rules(3))
    assert lost.status == "lost" and chance(lost) == 0


def test_free_draws_change_nothing():
    views = played(4, Rules(3), ["draw"] * 12).views
    assert len({chance(view) for view in views[8:]}) == 1


@pytest.mark.slow
def test_it_agrees_with_lookaheads_stored_games():
    """Deals that were not fitted. tools/odds_calibration.py makes the precise test."""
    games = Results.load(ROOT / "notebooks" / "data" / "lookahead-draw3.json").games
    games = games[games["strategy"] == "effort 1000"].head(60)
    said = games["deal"].map(lambda seed: chance(played(seed, Rules(3), ["draw"] * 8)))
    assert said.mean() == pytest.approx(games["won"].mean(), abs=0.13)
    assert said[games["won"]].mean() > said[~games["won"]].mean() + 0.03


@pytest.mark.parametrize("ask", [chance, klondike.review])
def test_a_seed_is_no_position(ask):
    with pytest.raises(TypeError, match=r"needs a .* not 7"):
        ask(7)
