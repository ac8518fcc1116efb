"""The solver's verdicts against the plain engine. A win is checked by playing it, so the work
here goes into the losses: each cut in the search is a chance to miss a win."""

import json
import random
from functools import partial
from itertools import product

import numba
import numpy as np
import pytest

from klondike import Deal, Game, Rules, View, judge_moves, solve, strategies
from klondike.engine.cards import BY_SUIT, DECK
from klondike.engine.view import after
from klondike.kernels.search.position import blank, encode, load
from klondike.kernels.search.relaxed import solve_relaxed
from klondike.kernels.search.transpositions import COUNTERS, STACK_ROW, Outcome, Workspace
from klondike.solver import decide
from klondike.solver.searching import Search
from support import DATA, EVERY_RULE, ROOT, played, reference, wander

pytestmark = pytest.mark.slow

RULES = [*EVERY_RULE, Rules(1, 2), Rules(3, 2)]
RULES += [Rules(draw, *rest) for draw in (2, 4, 5, 6, 7) for rest in ((None, True), (2, False))]


def endgame(rules, size, rng):
    """A random position with ``size`` cards left to send up."""
    heights = [13] * 4
    while sum(heights) > 52 - size:
        suit = rng.randrange(4)
        heights[suit] = max(0, heights[suit] - 1)
    left = [card for suit, height in zip(BY_SUIT, heights, strict=True) for card in suit[height:]]
    rng.shuffle(left)
    stock = [left.pop() for _ in range(rng.randrange(size * 2 // 3))]
    piles, runs = [[] for _ in range(7)], [[] for _ in range(7)]
    places = [i for i in range(7) for _ in range(i + 1)]
    if rng.random() < 0.5:  # deep columns, or else many
        places = places[: -len(left) - 1 : -1]
    else:
        rng.shuffle(places)
    for i, card in zip(places, left, strict=False):
        piles[i].append(card)
    for i in range(7):
        runs[i] = piles[i][-1:]
    for card, run in product(sorted(stock, key=DECK.index, reverse=True), runs):
        if run and card in stock and card.fits_on(run[-1]) and rng.random() < 0.3:
            run.append(card)
            stock.remove(card)

    others = iter(card for card in DECK if card not in left)
    dealt = [
        pile + [next(others) for _ in range(i + 1 - len(pile))] for i, pile in enumerate(piles)
    ]
    waste = rng.randint(0, len(stock))
    game = Game(Deal(dealt, others), rules)
    game._views[0] = View(
        rules,
        columns=tuple(map(tuple, runs)),
        hidden=tuple(max(0, len(pile) - 1) for pile in piles),
        stock=tuple(stock[waste:]),
        waste=tuple(stock[:waste]),
        foundations=tuple(heights),
        pass_number=rng.randint(1, rules.passes or 1),
    )
    return game


def try_everything(game, limit):
    """Whether any sequence of legal moves wins; None if there are too many positions."""
    seen, todo = set(), [game.view]
    while todo and len(seen) < limit:
        view = todo.pop()
        if view.won:
            return True
        columns = frozenset(zip(view.hidden, view.columns, strict=True))
        key = columns, view.stock, view.waste, view.rules.passes and view.pass_number
        if key not in seen:
            seen.add(key)
            todo += [after(view, move, game.deal) for move in reversed(view.legal_moves())]
    return None if todo else False


def after_move(game, move):
    game = game.copy()
    game.play(move)
    return game


def wins(game, moves):
    game = game.copy()
    for move in moves:
        game.play(move)
    return game.view.won


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_endgames_agree_with_trying_everything(rules):
    rng, agreed = random.Random(str(rules)), {True: 0, False: 0}
    while min(agreed.values()) < 25:
        game = endgame(rules, rng.randint(8, 18), rng)
        answer = solve(game, None)
        assert wins(game, answer.moves) is answer.winnable
        if agreed[answer.winnable] < 25 and (truth := try_everything(game, 600)) is not None:
            assert answer.winnable is truth, game.view
            agreed[truth] += 1


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_no_move_rescues_a_position_called_lost(rules):
    """Random play from a winnable position passes through the ones that are only just lost."""
    rng, lost = random.Random(str(rules)), 0
    while lost < 25:
        game = endgame(rules, rng.randint(16, 28), rng)
        if not decide(game, states=20_000)[0]:
            continue
        while len(game.moves) < 40 and not game.view.won:
            if decide(wander(game, 1, rng), states=20_000)[0] is False:
                lost += 1
                for move in game.legal_moves():
                    game.play(move)
                    assert not decide(game, states=20_000)[0], game.view
                    game.undo()
                break


@pytest.mark.parametrize("draw", [1, 3])
def test_reference_verdicts(draw):
    for record in reference(draw)[:150]:
        if record["peer_states"] < 2_000_000:
            answer = solve(record["deal"], None, rules=Rules(draw))
            assert answer.winnable is record["winnable"]
            assert played(record["deal"], Rules(draw), answer.moves).view.won is answer.winnable


@pytest.mark.parametrize("draw", [2, 4, 5, 7])
def test_another_solver_s_verdicts_in_the_other_draws(draw):
    letters = json.loads((DATA / "draws.json").read_text("utf-8"))["verdicts"][str(draw)]
    ours = [decide(Game(seed, Rules(draw)), states=20_000)[0] for seed in range(len(letters))]
    pairs = [pair for pair in zip(ours, letters, strict=True) if pair[0] is not None]
    assert len(pairs) > 250
    assert (False, "W") not in pairs and (True, "L") not in pairs


@pytest.mark.parametrize("draw", [1, 3])
def test_no_position_of_another_solver_s_win_is_called_lost(draw):
    for record in [record for record in reference(draw) if record.get("solution")][:20]:
        game = Game(record["deal"], Rules(draw))
        for move in record["solution"].split():
            game.play(move)
            if move != "draw":
                assert decide(game, states=5_000)[0] is not False


@pytest.mark.parametrize("rules", [Rules(1, 1), Rules(3, 1, False), Rules(6)], ids=str)
def test_judged_moves_agree_with_trying_everything(rules):
    rng, mixed = random.Random(str(rules)), 0
    while mixed < 3:
        game = endgame(rules, rng.randint(12, 18), rng)
        judged = judge_moves(game, None)
        assert list(judged) == list(game.legal_moves())
        if len(set(judged.values())) == 2:
            truths = {move: try_everything(after_move(game, move), 600) for move in judged}
            assert all(truths[move] in (judged[move], None) for move in judged), game.view
            mixed += None not in truths.values()


def test_each_puzzle_has_one_winning_move_which_is_not_the_obvious_one():
    puzzles = json.loads((ROOT / "notebooks/data/puzzles.json").read_text("utf-8"))["puzzles"]
    assert len(puzzles) >= 3
    for puzzle in puzzles:
        game = Game.from_position(puzzle["position"])
        truths = {m: try_everything(after_move(game, m), 50_000) for m in game.legal_moves()}
        assert truths == judge_moves(game) == {move: move == puzzle["winning"] for move in truths}
        assert puzzle["obvious"] == strategies.expert(game.view, random.Random(0))
        assert puzzle["winning"] not in ("draw", puzzle["obvious"]) and len(truths) > 2


def test_a_stricter_rule_never_makes_a_lost_deal_winnable():
    def stricter(a, b):
        fewer_passes = (a.passes or 99) <= (b.passes or 99)
        # Draw 1 can imitate draw 3, but not the other way round.
        return a.draw >= b.draw and fewer_passes and a.take_back <= b.take_back

    rules_mattered = 0
    for seed in range(30):
        verdicts = {rules: decide(Game(seed, rules), states=50_000)[0] for rules in EVERY_RULE}
        won = [rules for rules in EVERY_RULE if verdicts[rules]]
        lost = [rules for rules in EVERY_RULE if verdicts[rules] is False]
        assert not any(stricter(a, b) for a, b in product(won, lost)), seed
        rules_mattered += bool(won and lost)
    assert rules_mattered > 15


def test_what_the_relaxed_game_remembers_holds_when_searched_afresh():
    """Its moves go in circles, so a dead end may have a way out that is still being searched."""

    @numba.njit
    def verdict(setup, work, stack, row, states):
        return solve_relaxed(setup, work, load(stack, row), work.counters.states + states)

    def empty_work():
        return Workspace(np.zeros((4_000, STACK_ROW), int), np.zeros(2**15, int), blank(COUNTERS))

    agreed = {Outcome.WON: 0, Outcome.LOST: 0}
    for seed in range(100):
        game = Game(seed)
        search, work, visited = Search(encode(game.view, game.deal)), empty_work(), []
        ask = partial(verdict, search.setup)
        for _ in range(1_000):  # a state at a time, to see each one
            if ask(work, search.stack, 0, 1) != Outcome.OPEN:
                break
            visited.append(work.stack[work.counters["relaxed_row"]].copy())
        else:
            continue
        stack = np.array(visited)
        for row in range(len(stack)):
            if (fresh := ask(empty_work(), stack, row, 1_000)) != Outcome.OPEN:
                assert ask(work, stack, row, 1_000) == fresh, seed
                agreed[fresh] += 1
    assert min(agreed.values()) > 100
