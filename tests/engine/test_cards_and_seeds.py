"""Cards, move text, rules and seeds: what is accepted, and what a seed deals for good."""

import copy
import pickle

import numpy as np
import pytest

from klondike import Card, Deal, Game, IllegalMove, Move, Rules
from klondike.engine.cards import DECK
from klondike.engine.moves import ALL_MOVES
from klondike.engine.random import SplitMix64

PINNED = {
    0: (
        "4C9S3CKCAHKDKS3S8C7D5H4D6SJDASKH8D4HTCAC2C8HTHQC9DJSQH7C"
        "3DJHTS9C7S2HTD5D5S7H6D6C8S5CJC3H9H2S4S2DQSAD6HQD"
    ),
    1: (
        "QSQDTDJHAC9DKHTC2D8H5S3H4S9C3STS3D2C7S2SJS7D6H7H5D4DAD3C"
        "AS4H8SAHKSQH8CQC2HJD6C5H7C5C9H4C6SJC9SKD6DKCTH8D"
    ),
    7: (
        "9H2H4S5HJD6HKC3CKH8H5C5S4DAHQCJCJHTDJS2S7H6S3D9S8DAD7S7D"
        "4C3HASTH7CKDQH8SKS9C9DTCTS2C5D2D4HQS3S6D8CQDAC6C"
    ),
    2**63 - 1: (
        "9H8SJD4DTS8DJHQCAD5HQD5C9D2SAHTD6H5D8H9CAS3H7S5S4HKHAC2C"
        "4CTHJC3SQS6C6D3D6S7D8C7HKDJSTC9S7CKS2D4S2HQHKC3C"
    ),
}


def documented_shuffle(seed):
    """The recipe in docs/reference/rules.md, sharing no code with the engine."""
    deck, state, mask = [r + s for r in "A23456789TJQK" for s in "CDHS"], seed, 2**64 - 1
    n = 52
    while n > 1:
        z = state = (state + 0x9E3779B97F4A7C15) & mask
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & mask
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & mask
        product = ((z ^ (z >> 31)) >> 32) * n
        if product & 0xFFFFFFFF >= 2**32 % n:
            n, j = n - 1, product >> 32
            deck[n], deck[j] = deck[j], deck[n]
    return deck


def test_splitmix64_gives_its_published_numbers():
    generator = SplitMix64(1234567)
    assert [generator.next() for _ in range(5)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
        4593380528125082431,
        16408922859458223821,
    ]


def test_a_number_that_would_bias_the_shuffle_is_drawn_again():
    generator = SplitMix64(0)
    generator.next = iter([0, 2**64 - 1]).__next__
    assert generator.below(52) == 51


@pytest.mark.parametrize("seed", PINNED)
def test_a_seed_is_forever(seed):
    assert "".join(Deal.from_seed(seed).cards) == PINNED[seed]


def test_the_shuffle_is_the_documented_one():
    for seed in [*range(200), *PINNED]:
        assert list(Deal.from_seed(seed).cards) == documented_shuffle(seed)


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int64, np.uint64])
def test_numpy_integers_serve(kind):
    game = Game(kind(7), Rules(kind(3), kind(2), np.False_))
    assert (game.deal, game.rules) == (Deal.from_seed(7), Rules(3, 2, False))
    assert {type(game.deal.seed), type(game.rules.draw), type(game.rules.passes)} == {int}


@pytest.mark.parametrize(
    ("seed", "error"),
    [(seed, ValueError) for seed in (-1, 2**63)]
    + [(seed, TypeError) for seed in (7.0, "7", None, True, np.True_, [7], np.arange(2))],
)
def test_a_bad_seed_is_told_what_is_accepted(seed, error):
    with pytest.raises(error, match=r"a seed must be a whole number from 0 to 2\*\*63 - 1"):
        Game(seed)


@pytest.mark.parametrize(
    ("name", "values", "accepted"),
    [
        ("draw", [0, 8, "3", 1.0, True, None], "a whole number from 1 to 7"),
        ("spaces", ["king", None, True, ["any"]], "'kings' or 'any'"),
        ("split_runs", ["no", None], "True or False"),
        ("passes", [0, -1, 1.5, "3", False, float("inf")], "a whole number from 1 .* or None"),
        ("take_back", ["no", None, 2, np.arange(2)], "True or False"),
    ],
)
def test_a_bad_rule_is_told_what_is_accepted(name, values, accepted):
    for value in values:
        with pytest.raises((TypeError, ValueError), match=f"{name} must be {accepted}"):
            Rules(**{name: value})


def test_rules_must_be_rules():
    with pytest.raises(TypeError, match=r"such as Rules\(draw=3\), not 3"):
        Game(7, 3)


@pytest.mark.parametrize("text", ["TH", "th", "10h", " 10♥ ", "T♡", "10♥\ufe0f"])
def test_a_card_has_many_spellings(text):
    card = Card(text)
    assert (card, card.rank, card.suit, card.colour) == ("TH", 10, "H", "red")


@pytest.mark.parametrize("text", ["", "1H", "11H", "H7", "7X", "7H7H", 7, None])
def test_a_bad_card_is_told_what_is_accepted(text):
    with pytest.raises(ValueError, match="is not a card: write a rank"):
        Card(text)


def test_move_text_round_trips():
    assert len(set(ALL_MOVES)) == 52 * 8 + 1
    assert all(Move(str(move)) is move for move in ALL_MOVES)
    assert [Move(" Draw "), Move("10♥ > f"), Move("7h>4")] == ["draw", "TH>F", "7H>4"]
    assert (Move("7H>4").card, Move("7H>4").column) == ("7H", 3)


@pytest.mark.parametrize("text", ["", "7H", "7H>", "7H>0", "7H>8", "7X>4", "7H>4>5", 4, None])
def test_malformed_is_told_apart_from_illegal(text):
    game = Game(7)
    with pytest.raises(ValueError, match="is not a move: write 'draw'") as caught:
        game.play(text)
    assert not isinstance(caught.value, IllegalMove)
    assert game.moves == []


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_copies_and_pickles(clone):
    assert all(clone(item) is item for item in (*DECK, *ALL_MOVES))
    assert (clone(Deal.from_seed(7)), clone(Deal.from_seed(7)).seed) == (Deal.from_seed(7), 7)
    error = IllegalMove(Move("7H>4"), "wrong_parent", {"top": Card("2S")})
    assert str(clone(error)) == str(error)

    game, told = Game(7, Rules(draw=3)), []
    game.play("draw")
    game.watch(lambda: told.append(True))
    twin = clone(game)
    assert (twin.deal, twin.views, twin.moves) == (game.deal, game.views, game.moves)
    twin.undo()
    assert (game.moves, told) == (["draw"], [])
    with pytest.raises(ValueError, match="no move to redo"):
        game.redo()


@pytest.mark.parametrize(
    ("thing", "name"),
    [(Card("7H"), "rank"), (Move("7H>4"), "card"), (Deal.from_seed(7), "stock"), (Rules(), "draw")],
)
def test_shared_things_cannot_be_changed(thing, name):
    with pytest.raises(AttributeError):
        setattr(thing, name, 1)
