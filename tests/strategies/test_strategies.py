"""What every built-in strategy must do, and what the tips mean."""

import random
from functools import cache

import numpy as np
import pytest

from klondike import Deal, Game, Rules, autoplay, compare, strategies
from klondike.strategies.autoplay import rng_for
from klondike.strategies.scored.useful import useful_moves
from support import EVERY_RULE, played, wander, with_unseen_swapped

CONTROL = strategies.tips()
BUILT_IN = [
    strategies.random,
    CONTROL,
    strategies.tips(reveal_first=True, columns_first=True, hold_back=True),
    strategies.expert,
    pytest.param(strategies.lookahead(effort=10), marks=pytest.mark.slow),
]
every_strategy = pytest.mark.parametrize("strategy", BUILT_IN, ids=lambda s: s.__name__)


@every_strategy
@pytest.mark.filterwarnings("error")  # the move cap warns
@pytest.mark.parametrize("rules", EVERY_RULE, ids=str)
def test_plays_legal_moves_ends_and_repeats(strategy, rules):
    seed = EVERY_RULE.index(rules)
    game = autoplay(strategy, seed, rules)
    assert 0 < len(game.moves) < 1000
    assert played(seed, rules, game.moves).view == game.view
    assert autoplay(strategy, seed, rules).moves == game.moves


@every_strategy
@pytest.mark.parametrize("rules", EVERY_RULE[::3], ids=str)
def test_swapping_unseen_cards_changes_no_view_and_no_choice(strategy, rules):
    moves = autoplay(strategy, 3, rules).moves
    assert len(moves) > 5
    for count in (0, 5, 15, 30):
        game = played(3, rules, moves[:count])
        other = with_unseen_swapped(game, count)
        assert other.deal != game.deal
        assert other.views == game.views
        assert autoplay(strategy, other.deal, rules).moves[: count + 1] == moves[: count + 1]


@every_strategy
def test_ends_from_the_middle_of_someone_elses_game(strategy):
    rng, made = random.Random(0), 0
    for seed, rules in enumerate(EVERY_RULE[::2]):
        game = wander(Game(seed, rules), 40, rng)
        start = len(game.moves)
        while move := strategy(game.view, rng):
            game.play(move)
            assert len(game.moves) < 1000
        made += len(game.moves) - start
    assert made > 60


def test_random_numbers_follow_the_seed_and_the_opening_cards_alone():
    deal = Deal.from_seed(1)
    twin = with_unseen_swapped(Game(deal)).deal
    numbers = [rng_for(d, seed).random() for d, seed in [(deal, 0), (twin, 0), (deal, 1)]]
    assert numbers[0] == numbers[1] != numbers[2]
    assert rng_for(Deal.from_seed(2), 0).random() != numbers[0]


def test_the_rng_has_the_methods_of_random():
    rng = rng_for(Deal.from_seed(1), 0)
    assert {rng.choice("abc") for _ in range(99)} == set("abc")
    assert sorted(rng.sample(range(9), 9)) == list(range(9))
    assert 2**90 < rng.getrandbits(100) < 2**100
    state = rng.getstate()
    first = rng.random()
    rng.setstate(state)
    assert rng.random() == first


@cache
def decisions(strategy):
    """Each card move of some games: its facts, the other options, and whether a draw was open."""
    found = []
    for seed in range(12):
        game = autoplay(strategy, seed)
        assert len(game.moves) >= 24
        for view, move in zip(game.views, game.moves, strict=False):
            if options := useful_moves(view):
                found.append((options.get(move), list(options.values()), view))
    return found


def test_the_control_draws_only_when_nothing_else_is_useful():
    assert all(chosen for chosen, _, _ in decisions(CONTROL))
    assert not all(chosen for chosen, _, _ in decisions(strategies.random))


def test_reveal_first_takes_the_deepest_reveal():
    def obeys(strategy):
        return all(
            chosen.hidden * chosen.reveals == max(move.hidden * move.reveals for move in options)
            for chosen, options, _ in decisions(strategy)
        )

    assert obeys(strategies.tips(reveal_first=True))
    assert not obeys(CONTROL)


def test_columns_first_leaves_the_waste_alone_while_a_column_can_move():
    def obeys(strategy):
        return all(
            chosen.source == "column" or all(move.source == "waste" for move in options)
            for chosen, options, _ in decisions(strategy)
        )

    assert obeys(strategies.tips(columns_first=True))
    assert not obeys(CONTROL)


def test_hold_back_sends_a_needed_card_up_only_as_a_last_resort():
    def early(move):
        return move and move.target == "foundation" and move.needed

    def obeys(strategy):
        cases = [(others, view) for chosen, others, view in decisions(strategy) if early(chosen)]
        assert cases
        return all(None not in view.stock and all(map(early, others)) for others, view in cases)

    assert obeys(strategies.tips(hold_back=True))
    assert not obeys(CONTROL)


def test_a_tip_is_switched_by_true_or_false():
    with pytest.raises(TypeError, match="hold_back must be True or False"):
        strategies.tips(hold_back="no")


@pytest.mark.parametrize(
    ("rules", "least"),
    [(Rules(1), 0.6), (Rules(3), 0.26), (Rules(1, 4), 0.53), (Rules(3, 8), 0.18)],
    ids=str,
)
def test_the_expert_keeps_its_strength(rules, least):
    assert compare(strategies.expert, 5000, rules).summary().low.item() > least


@pytest.mark.slow
@pytest.mark.parametrize("draw", [1, 3, 5])
@pytest.mark.parametrize("strategy", BUILT_IN[:-1], ids=lambda s: s.__name__)
def test_more_passes_never_hurt_and_a_limit_that_is_not_reached_changes_nothing(strategy, draw):
    limits = [*(range(3, 11) if strategy is strategies.expert else [3]), 20, 1000, None]
    rules = {str(passes): Rules(draw, passes) for passes in limits}
    games = compare(strategy, 2000, rules).games
    won, moves = (games[name].to_numpy(int).reshape(len(limits), -1) for name in ("won", "moves"))
    gains = np.diff(won, axis=0)
    assert all(gains.sum(axis=1) >= -2 * np.sqrt(abs(gains).sum(axis=1)))  # two standard errors
    assert won[-1].mean() - won[-3].mean() < 0.01 and won[-1].sum() > won[0].sum()
    assert list(moves[-2]) == list(moves[-1])
