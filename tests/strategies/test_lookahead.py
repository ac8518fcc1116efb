"""What is particular to lookahead. test_strategies.py has what all built-in strategies share."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import takewhile
from random import Random

import numpy as np
import pytest

from klondike import (
    Game,
    Results,
    Rules,
    UnsupportedRule,
    autoplay,
    chance,
    compare,
    hint,
    strategies,
)
from klondike.kernels.cards import TWIN_DECK
from klondike.kernels.lookahead import rollouts
from klondike.kernels.lookahead.lines import tree_for
from klondike.strategies.autoplay import rng_for
from klondike.strategies.planning import decision, sampling
from klondike.strategies.planning.lookahead import DEFAULT_EFFORT
from support import EVERY_RULE, ROOT, played, reference, unseen, wander

RULES = [*EVERY_RULE, Rules(1, passes=8), Rules(3, passes=8)]  # 8 passes turn short mid-game
RULES += [Rules(2), Rules(4, 2), Rules(7)]


def finish(game, strategy, next_rng):
    start = len(game.moves)
    while move := strategy(game.view, next_rng()):
        game.play(move)
        assert len(game.moves) - start < 600
    return game


@pytest.mark.parametrize("effort", [0, -1, 1_000_001, 2.5, "9", None, True])
def test_a_bad_effort_is_refused(effort):
    with pytest.raises((TypeError, ValueError), match="effort must be a whole number from 1 to"):
        strategies.lookahead(effort=effort)


@pytest.mark.parametrize("rule", [{"spaces": "any"}, {"split_runs": False}], ids=str)
def test_a_rule_that_it_cannot_honour_is_refused_before_the_first_move(rule):
    with pytest.raises(UnsupportedRule, match=f"lookahead .* {next(iter(rule))}="):
        strategies.lookahead()(Game(1, Rules(**rule)).view, Random(0))


def test_names_tell_efforts_apart():
    assert strategies.lookahead().__name__ == "lookahead"
    assert strategies.lookahead(np.int64(7)).__name__ == "lookahead(effort=7)"


def test_making_one_does_not_load_numba():
    code = "import sys, klondike; klondike.strategies.lookahead(); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"False"


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_it_ends_from_any_position_even_if_each_call_brings_a_new_rng(rules):
    rng, strategy = Random(RULES.index(rules)), strategies.lookahead(4)
    for next_rng in (lambda: rng, lambda: Random(0), lambda: Random(rng.random())):
        game = wander(Game(rng.randrange(1000), rules), rng.randrange(60), rng)
        before = game.view
        finish(game, strategy, next_rng)
        assert game.view != before or game.status == "lost"
        assert not any(move.endswith("F") for move in game.legal_moves())


def test_games_that_share_one_object_do_not_disturb_each_other():
    rules, strategy = Rules(draw=3), strategies.lookahead(30)
    cases = [(deal, seed) for deal in (1, 2) for seed in (0, 0, 1, 2)]
    alone = [autoplay(strategies.lookahead(30), deal, rules, seed).moves for deal, seed in cases]
    assert len(set(map(tuple, alone))) > 2  # the seed matters

    games = [Game(deal, rules) for deal, _ in cases]
    rngs = [rng_for(game.deal, seed) for game, (_, seed) in zip(games, cases, strict=True)]
    for count in range(max(map(len, alone))):
        for game, rng, moves in zip(games, rngs, alone, strict=True):
            if count < len(moves):
                game.play(strategy(game.view, rng))
    assert [game.moves for game in games] == alone

    with ThreadPoolExecutor(4) as pool:
        threaded = pool.map(lambda case: autoplay(strategy, case[0], rules, case[1]).moves, cases)
        assert list(threaded) == alone


def test_it_can_be_pickled_in_the_middle_of_a_game():
    strategy, rng = strategies.lookahead(30), Random(0)
    strategy(Game(1).view, rng)
    copy = pickle.loads(pickle.dumps(strategy))
    assert copy.__name__ == strategy.__name__
    assert autoplay(copy, 1).moves == autoplay(strategy, 1).moves != []


def test_a_plan_is_dropped_when_the_game_goes_another_way():
    strategy, rng, game = strategies.lookahead(4), Random(0), Game(5, Rules(draw=3))
    strayed = 0
    for _ in range(60):
        move = strategy(game.view, rng)
        assert move in game.legal_moves()
        strayed += wander(game, 1, rng).moves[-1] != move
    assert strayed > 10


@pytest.mark.parametrize("rules", [Rules(1), Rules(3), Rules(1, 1), Rules(3, 3)], ids=str)
def test_the_search_is_blind_to_how_the_unseen_cards_are_imagined(rules):
    """Or the rollouts, which use the same search, would peek at their imagined deal."""
    views = autoplay(strategies.lookahead(1), 4, rules).views[::3]
    assert sum(len(view.unknown_cards) > 5 for view in views) > 5
    scope, rng = decision.THOROUGH, np.random.default_rng(0)
    for view in (view for view in views if rules.passes or None not in view.stock):
        game, tree, found = sampling.Sampler(view).game, tree_for(scope), []
        for _ in range(3):
            places = tuple(game.places.T)
            game.start.piles[places] = rng.permutation(game.start.piles[places])
            _, count = rollouts.list_lines(game, scope, tree)
            found.append((tree.lines[:count].tolist(), tree.values[:count].tolist()))
        assert found[0] == found[1] == found[2]


@pytest.mark.parametrize("rules", [Rules(1), Rules(3), Rules(3, 3), Rules(3, 8)], ids=str)
def test_the_memo_changes_no_reward(rules):
    views = autoplay(strategies.lookahead(1), 4, rules).views[::12]
    remembered = 0
    for view in (view for view in views if any(view.hidden)):
        choice = decision.Decision(view)
        paths = [choice.path(line) for line in range(min(3, len(choice.lines)))] or [[]]
        sampler, rng = sampling.Sampler(view), Random(0)
        together = np.vstack([sampler.rewards(paths, 1, rng) for _ in range(25)])
        remembered += np.count_nonzero(sampler.game.memo.any(axis=1))
        for path, rewards in zip(paths, together.T, strict=True):
            forgetful, rng = sampling.Sampler(view), Random(0)
            for reward in rewards:
                forgetful.game.memo[:] = 0
                assert forgetful.rewards([path], 1, rng) == reward
    assert remembered > 100


def test_samples_put_each_unseen_card_in_each_unseen_place_alike():
    game, firsts = Game(1, Rules(passes=1)), []
    sampler, rng = sampling.Sampler(game.view), Random(0)
    for _ in range(900):
        sampler.rewards([[]], 1, rng)
        firsts.append(sampler.game.start.piles[[6, 7], [0, 23]])
    for place in np.transpose(firsts):
        cards, counts = np.unique(place, return_counts=True)
        assert {TWIN_DECK[card] for card in cards} == set(unseen(game))
        assert set(counts) == {20}
    assert len(np.unique(firsts, axis=0)) > 600  # and with ever new company


def test_a_race_ends_early_when_it_is_clear_and_never_much_exceeds_the_effort(monkeypatch):
    views = autoplay(strategies.lookahead(1), 0, Rules(3)).views[8:90:4]
    spent, rewards = [], sampling.Sampler.rewards

    def counted(sampler, paths, samples, rng):
        spent[-1] += len(paths) * samples
        return rewards(sampler, paths, samples, rng)

    monkeypatch.setattr(sampling.Sampler, "rewards", counted)
    for choice in (decision.Decision(view) for view in views if sum(view.hidden) > 1):
        if len(choice.lines) > 1:
            spent.append(0)
            choice.best(100, Random(0))
    assert min(spent) < 50 and 100 <= max(spent) <= 112


@pytest.mark.parametrize("draw", [1, 3])
def test_it_wins_what_can_be_won_once_all_cards_are_seen(draw):
    for record in [record for record in reference(draw) if record.get("solution")][:10]:
        game = Game(record["deal"], Rules(draw))
        for move in record["solution"].split():
            if unseen(game):
                game.play(move)
        rng = Random(0)
        assert finish(game, strategies.lookahead(1), lambda rng=rng: rng).view.won


@cache
def wins(rules, deals):
    player = strategies.lookahead(1)
    return np.array([autoplay(player, seed, rules).view.won for seed in range(deals)], int)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "deals"),
    [(Rules(1), 200), (Rules(3), 200), (Rules(1, 3), 200), (Rules(3, 6), 60), (Rules(5), 200)],
    ids=str,
)
def test_it_beats_the_expert_at_the_least_effort(rules, deals):
    expert = compare(strategies.expert, deals, rules).games.won.to_numpy()
    gains = wins(rules, deals) - expert
    assert gains.mean() > 1.96 * gains.std() / np.sqrt(len(gains))


@pytest.mark.slow
def test_more_passes_win_more_and_twenty_are_as_good_as_no_limit():
    totals = [wins(Rules(3, passes), 60).sum() for passes in (1, 3, 6, 20, None)]
    assert totals[0] < totals[1] < totals[2] < totals[3] and totals[3] >= totals[4]


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("passes", [20, 1000])
@pytest.mark.slow
def test_a_limit_changes_no_move_hint_or_chance_until_it_is_near(draw, passes):
    free, limited = (autoplay(strategies.lookahead(10), 4, Rules(draw, n)) for n in (None, passes))
    far = list(takewhile(lambda view: not sampling.few_passes(view), limited.views[:-1]))
    assert far[-1].pass_number > 3 and limited.moves[: len(far)] == free.moves[: len(far)]
    for ours, theirs in list(zip(far, free.views, strict=False))[::40]:
        assert hint(ours).move == hint(theirs).move and chance(ours) == chance(theirs)


def test_a_plan_that_ignored_the_limit_stops_when_passes_become_few():
    after_the_turn = []
    for seed in range(12):
        views = (played(seed, Rules(3, passes), ["draw"] * 8).view for passes in (7, None))
        limited, free = (decision.plan(view, 1, Random(0), cautious=False) for view in views)
        before = [move for view, move in free.items() if view.pass_number == 1]
        assert list(limited.values()) == before
        after_the_turn.append(len(free) - len(before))
    assert any(after_the_turn)


@pytest.mark.parametrize(
    ("name", "effort", "deals"),
    [("lookahead", 1, 20), ("lookahead", DEFAULT_EFFORT, 3), ("vegas", 100, 4)],
)
@pytest.mark.parametrize("draw", [1, 3])
def test_the_stored_runs_are_what_it_plays_today(draw, name, effort, deals):
    """After a change to its play, run tools/lookahead_runs.py and tools/vegas_runs.py."""
    stored = Results.load(ROOT / "notebooks" / "data" / f"{name}-draw{draw}.json")
    games = stored.games[stored.games.strategy == f"effort {effort}"]
    again = [autoplay(strategies.lookahead(effort), deal, stored.rules) for deal in range(deals)]
    assert [len(game.moves) for game in again] == games.moves[:deals].tolist()
