"""Imagining the unknown cards, and telling positions apart."""

import random
from collections import Counter, defaultdict

import pytest
from positions import position
from scipy.stats import chisquare

from klondike import Game, Rules, View, autoplay, strategies
from support import EVERY_RULE, NEW_RULES, played, wander, with_unseen_swapped

TYPED = "draw 3; stock 1; waste 9S; foundations KC KD TH 8S; 1: KS; 2: {} QS; 3: ## JH; 4:;5:;6:;7:"


@pytest.mark.parametrize("rules", EVERY_RULE + NEW_RULES, ids=str)
def test_a_sample_looks_like_the_view_and_can_be_played(rules):
    rng = random.Random(0)
    for view in wander(Game(7, rules), 60, rng).views[::6]:
        game = view.sample(rng)
        assert (game.view, game.moves, game.rules) == (view, [], rules)
        assert len(set(game.deal.cards)) == 52
        wander(game, 20, rng)


def test_a_sample_follows_from_the_view_and_the_generator_alone():
    game = played(7, Rules(3), "draw AS>F draw")
    first, second = (g.view.sample(random.Random(5)) for g in (game, with_unseen_swapped(game)))
    assert first.deal == second.deal != game.view.sample(random.Random(6)).deal


def test_every_way_to_place_the_unknown_cards_is_as_likely():
    view, rng = View.parse(TYPED.format("##")), random.Random(0)
    assert view.unknown_cards == ["TS", "JS", "QH", "KH"]
    counts = Counter(view.sample(rng).deal for _ in range(2400))
    assert len(counts) == 24 and chisquare(list(counts.values())).pvalue > 0.01


def test_a_sample_keeps_named_cards_and_fills_the_waste():
    view, rng = View.parse(TYPED.format("<KH>")), random.Random(0)
    for game in (view.sample(rng) for _ in range(20)):
        assert game.deal.columns[1] == ("KH", "QS") and game.view.stock == (None,)
        assert game.view.waste[0] in ("TS", "JS", "QH") and game.view.waste[1] == "9S"
        assert "KH" in game.view.unknown_cards
        assert autoplay(strategies.random, game).moves


def test_a_sample_needs_a_generator():
    with pytest.raises(TypeError, match=r"random\.Random\(1\), not 1"):
        Game(7).view.sample(1)


def test_a_sample_is_saved_whole(tmp_path):
    game = played(7, Rules(3), ["draw"] * 10).view.sample(random.Random(0))
    game.save(tmp_path / "game.json")
    assert Game.load(tmp_path / "game.json").views == game.views


def test_a_key_forgets_the_past_but_not_the_passes_left():
    def keys(rules):
        return [view.key for view in played(7, rules, ["draw"] * 18).views[9::9]]

    assert len(set(keys(Rules(3)))) == 1
    assert len({*keys(Rules(3, 3)), *keys(Rules(3))}) == 3
    assert keys(Rules(3, 4))[1] == keys(Rules(3, 3))[0]  # each has one pass left


def test_a_key_leaves_out_rules_that_can_no_longer_apply():
    assert position("KS", draw=3, passes=2).key == position("KS").key
    assert position("KS", stock="AH", draw=3).key == position("KS", stock="AH").key
    assert position("KS", stock="AH 2H", draw=3).key != position("KS", stock="AH 2H").key
    assert position("KS", spaces="any").key != position("KS").key
    assert position("KS", best=9).key == position("KS").key != position("| KS").key


@pytest.mark.parametrize("rules", [Rules(3), Rules(3, 3), Rules(1, 2, spaces="any")], ids=str)
def test_views_with_one_key_have_the_same_moves_and_the_same_keys_after_them(rules):
    rng, futures = random.Random(0), defaultdict(list)
    for _ in range(3):
        game = Game(7, rules)
        for _ in range(100):
            future = {}
            for move in game.legal_moves():
                game.play(move)
                future[move] = game.view.key
                game.undo()
            futures[game.view.key].append(future)
            wander(game, 1, rng)
    repeated = [found for found in futures.values() if len(found) > 1]
    assert repeated and all(future == found[0] for found in repeated for future in found)
