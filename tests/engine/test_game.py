"""The rules of play, against other people's solutions and a second, naive engine."""

import copy
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from positions import cards, position

from klondike import Deal, Game, IllegalMove, Move, Rules
from klondike.engine.cards import BY_SUIT, DECK
from klondike.engine.moves import ALL_MOVES, REFUSALS
from klondike.engine.view import after
from support import EVERY_RULE, NEW_RULES, played, reference, unseen, wander, with_unseen_swapped

games = st.builds(
    lambda seed, rules, steps: wander(Game(seed, rules), steps, random.Random(seed)),
    st.integers(0, 2**63 - 1),
    st.sampled_from(EVERY_RULE + NEW_RULES),
    st.integers(0, 200),
)


class Table:
    """Klondike as lists of names, sharing no code with the engine."""

    def __init__(self, deal, rules):
        self.down = [list(map(str, column[:-1])) for column in deal.columns]
        self.piles = {str(i): [str(column[-1])] for i, column in enumerate(deal.columns, 1)}
        self.piles |= {name: [] for name in "CDHSW"}  # foundations and the waste
        self.stock, self.trip, self.rules = list(map(str, deal.stock)), 1, rules

    def moves(self):
        def rank(card):
            return "-A23456789TJQK".index(card[0])

        found = {}
        for source, pile in self.piles.items():
            if source in "CDHS" and not self.rules.take_back:
                continue
            for card in pile if source.isdigit() else pile[-1:]:
                if card == pile[-1] and rank(card) == len(self.piles[card[1]]) + 1:
                    found[f"{card}>F"] = source, card[1]
                if source.isdigit() and card != pile[0] and not self.rules.split_runs:
                    continue
                for target in "1234567":
                    top = self.piles[target][-1:]
                    other_colour = top and (top[0][1] in "DH") != (card[1] in "DH")
                    if other_colour and rank(top[0]) == rank(card) + 1:
                        found[f"{card}>{target}"] = source, target
                    if not top and (card[0] == "K" or self.rules.spaces == "any"):
                        found[f"{card}>{target}"] = source, target
        if self.stock or (self.piles["W"] and self.trip < (self.rules.passes or 10**9)):
            found["draw"] = None
        return found

    def play(self, move):
        if move != "draw":
            source, target = self.moves()[move]
            pile = self.piles[source]
            cut = pile.index(move[:2])
            self.piles[target] += pile[cut:]
            del pile[cut:]
            if source.isdigit() and not pile and self.down[int(source) - 1]:
                pile.append(self.down[int(source) - 1].pop())
        elif self.stock:
            self.piles["W"] += self.stock[: self.rules.draw]
            del self.stock[: self.rules.draw]
        else:
            self.stock, self.piles["W"], self.trip = self.piles["W"], [], self.trip + 1
        return self

    def count(self, depth):
        if depth == 1:
            return len(self.moves())
        return sum(copy.deepcopy(self).play(move).count(depth - 1) for move in self.moves())


def solutions(draw):
    return [record for record in reference(draw) if record.get("solution")]


@pytest.mark.parametrize("draw", [1, 3])
def test_reference_solutions_win_and_are_never_lost_on_the_way(draw):
    assert len(solutions(draw)) == 100
    for record in solutions(draw):
        game = Game(record["deal"], Rules(draw))
        for move in record["solution"].split():
            assert game.status == "playing"
            game.play(move)
        assert (game.status, game.legal_moves()) == ("won", [])


@pytest.mark.parametrize("rules", EVERY_RULE + NEW_RULES, ids=str)
def test_a_naive_engine_agrees(rules):
    rng = random.Random(1)
    for record in solutions(3 if rules.draw == 3 else 1)[:8]:
        game, table = Game(record["deal"], rules), Table(record["deal"], rules)
        plan = record["solution"].split()[: rng.randrange(400)][:-1]  # leads on to endgames
        for step in range(len(plan) + 60):
            moves = game.legal_moves()
            assert sorted(moves) == sorted(table.moves()) or game.status == "won"
            if not moves:
                break
            move = plan[step] if step < len(plan) and plan[step] in moves else rng.choice(moves)
            game.play(move)
            table.play(move)
            piles = [*game.view.columns, game.view.waste]
            assert list(map(list, piles)) == [table.piles[name] for name in "1234567W"]


def count(game, depth):
    """How many sequences of this many moves there are."""
    if depth == 1:
        return len(game.legal_moves())
    total = 0
    for move in game.legal_moves():
        game.play(move)
        total += count(game, depth - 1)
        game.undo()
    return total


@pytest.mark.parametrize(
    ("seed", "rules", "counts"),
    [
        (0, Rules(), [2, 9, 86, 6519]),
        (1, Rules(), [2, 11, 111, 7448]),
        (0, Rules(draw=3), [2, 7, 49, 1247]),
        (7, Rules(draw=3), [1, 3, 3, 25]),
        (7, Rules(draw=3, passes=1, take_back=False), [1, 3, 3, 20]),
    ],
)
def test_move_tree_counts(seed, rules, counts):
    game = Game(seed, rules)
    assert [count(game, depth) for depth in (1, 3, 6, 10)] == counts
    assert Table(game.deal, rules).count(6) == counts[2]


@given(games)
def test_play_takes_exactly_the_legal_moves_and_a_refusal_changes_nothing(game):
    accepted, before = [], (game.views, game.moves)
    for move in ALL_MOVES:
        try:
            game.play(move)
        except IllegalMove as error:
            assert str(error).startswith(f"cannot play {move}: ")
        else:
            accepted.append(move)
            game.undo()
        assert (game.views, game.moves) == before
    assert sorted(accepted) == sorted(game.legal_moves())


@given(games)
def test_the_52_cards_are_conserved(game):
    while True:
        view = game.view
        up = [suit[:height] for suit, height in zip(BY_SUIT, view.foundations, strict=True)]
        piles = [*view.columns, *up, view.waste, filter(None, view.stock), unseen(game)]
        assert sorted(card for pile in piles for card in pile) == sorted(DECK)
        if not game.moves:
            break
        game.undo()


@given(games)
def test_undo_restores_everything_and_redo_brings_it_back(game):
    def state(game):
        return game.view, game.moves, game.status, game.legal_moves()

    fresh = Game(game.deal, game.rules)
    states = [state(fresh)]
    for move in game.moves:
        fresh.play(move)
        states.append(state(fresh))
    for expected in reversed(states[:-1]):
        game.undo()
        assert state(game) == expected
    for expected in states[1:]:
        game.redo()
        assert state(game) == expected


@given(games)
def test_the_view_holds_no_unseen_card(game):
    assert with_unseen_swapped(game).views == game.views


def test_draw_3_keeps_its_order_and_pass_count_across_a_turn_over_and_undo():
    game = played(7, Rules(draw=3, passes=2), "draw AS>F" + " draw" * 7)
    order = tuple(card for card in game.deal.stock if card != "AS")
    assert (game.view.waste, game.view.stock, game.view.pass_number) == (order, (), 1)
    game.play("draw")
    assert (game.view.waste, game.view.stock, game.view.pass_number) == ((), order, 2)
    game.undo()
    assert (game.view.waste, game.view.stock, game.view.pass_number) == (order, (), 1)
    for _ in range(8):
        game.play("draw")
    assert game.view.stock == order[-2:]
    game.play("draw")  # only two are left to turn
    assert game.view.waste == order
    assert "draw" not in game.legal_moves()


def test_a_face_down_card_never_travels_even_when_it_would_fit():
    rest = [card for card in DECK if card not in ("8C", "8S", "7H", "9D")]
    columns = [["8C"], ["8S", "7H"], [*rest[:2], "9D"]]
    columns += [rest[2:6], rest[6:11], rest[11:17], rest[17:24]]
    game = Game(Deal(columns, rest[24:]))
    with pytest.raises(IllegalMove, match="8S is not face up"):
        game.play("8S>3")
    game.play("7H>1")
    assert game.view.columns[:2] == (cards("8C 7H"), cards("8S"))
    game.undo()
    assert (game.view.columns[1], game.view.hidden[1]) == (cards("7H"), 1)
    assert "8S>3" not in game.legal_moves()


def test_restart_gives_the_same_deal():
    game = wander(Game(7, Rules(draw=3)), 30, random.Random(0))
    first = game.moves[0]
    game.restart()
    assert (game.deal, game.views) == (Deal.from_seed(7), Game(7, Rules(draw=3)).views)
    with pytest.raises(ValueError, match="no move to undo"):
        game.undo()
    game.redo()
    assert game.moves == [first]


def test_another_move_ends_redo():
    game = played(0, Rules(), "draw draw")
    game.restart()
    game.play(game.legal_moves()[0])
    with pytest.raises(ValueError, match="no move to redo"):
        game.redo()


def test_the_lists_handed_out_are_copies():
    game = played(7, Rules(), "draw")
    game.moves.clear()
    game.views.clear()
    assert (len(game.moves), len(game.views)) == (1, 2)


BUSY = position("# 8S 7H | 9C | KD | 7D | 3S", waste="QD 4C", up=(2, 0, 0, 0))
REFUSED = {
    "won": (position("", up=(13,) * 4), "KS>1", "the game is already won"),
    "no_stock": (position("KS"), "draw", "the stock and the waste are both empty"),
    "no_passes": (position("", waste="4C", passes=2, trip=2), "draw", "(the rules allow 2)"),
    "not_face_up": (BUSY, "8D>2", "8D is not face up"),
    "under_waste": (BUSY, "QD>3", "can be played, and that is 4C"),
    "under_foundation": (BUSY, "AC>1", "only the top card of a foundation"),
    "no_take_back": (BUSY._replace(rules=Rules(take_back=False)), "2C>1", "do not let a card"),
    "already_there": (BUSY, "7H>1", "7H is already there"),
    "covered": (BUSY, "8S>F", "8S lies under 7H"),
    "foundation_order": (BUSY, "4C>F", "this one needs 3C"),
    "no_split_runs": (BUSY._replace(rules=Rules(split_runs=False)), "7H>2", "only all together"),
    "kings_only": (BUSY, "9C>7", "only a king can fill an empty column"),
    "king_on_card": (BUSY, "KD>2", "a king can only move to an empty column"),
    "wrong_parent": (BUSY, "7D>2", "a red 7 needs a black 8, not 9C"),
}


@pytest.mark.parametrize("reason", REFUSALS)
def test_each_refusal_names_its_rule(reason):
    view, move, words = REFUSED[reason]
    with pytest.raises(IllegalMove) as caught:
        after(view, Move(move), Deal.from_seed(0))
    assert caught.value.reason == reason
    assert words in str(caught.value)


def test_legal_moves_come_in_a_stable_order():
    view = position("8S | 7H | 8C | AS | KD", waste="AD")
    assert " ".join(view.legal_moves()) == "AD>F AS>F 7H>1 7H>3 KD>6 KD>7 draw"


def test_the_view_remembers_its_best_and_counts_idle_turn_overs():
    view, memory = position("2H", waste="9C", up=(1, 0, 0, 0)), []
    for move in ("draw", "draw", "draw", "AC>1"):
        view = after(view, Move(move), Deal.from_seed(0))
        memory.append((view.turn_overs, sum(view.foundations), view.best))
    assert memory == [(1, 1, 1), (1, 1, 1), (2, 1, 1), (0, 0, 1)]


def test_a_win_can_be_undone():
    record = solutions(1)[0]
    game = played(record["deal"], Rules(), record["solution"])
    game.undo()
    assert game.status == "playing"


def test_a_game_prints_as_text():
    assert str(played(7, Rules(draw=3), "draw AS>F")).splitlines()[:5] == [
        "Deal 7 (draw 3, unlimited passes), pass 1, 2 moves, playing",
        "stock 21   waste 4C 3H   foundations -- -- -- AS",
        " 1   2   3   4   5   6   7",
        "9H  ##  ##  ##  ##  ##  ##",
        "    4S  ##  ##  ##  ##  ##",
    ]
