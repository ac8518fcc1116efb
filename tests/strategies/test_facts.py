"""Facts as a student meets them: their values, what works on them, and common slips."""

import copy
import dataclasses
import functools
import json
import math
import pickle
import random
import sys
import zlib

import numpy as np
import pytest

from klondike import (
    Card,
    Facts,
    Game,
    Move,
    Rules,
    StrategyError,
    View,
    autoplay,
    compare,
    scored,
    strategies,
    useful_moves,
)
from klondike.strategies.scored.facts import CORE_FACTS, NoPosition
from support import DATA


def cards(text):
    return tuple(map(Card, text.split()))


VIEW = View(
    Rules(),
    columns=tuple(map(cards, ["9H 8S", "8C", "", "QD", "KS QH", "KD", "3C"])),
    hidden=(0, 1, 0, 3, 0, 2, 4),
    stock=(Card("QC"), None, None),
    waste=cards("KH 7D"),
    foundations=(2, 0, 1, 0),
)


def seven():
    return useful_moves(VIEW)["7D>1"]


def test_the_open_facts_of_a_position():
    assert list(useful_moves(VIEW)) == ["3C>F", "7D>1", "KD>3"]
    up, move, king = useful_moves(VIEW).values()
    assert (move.card, move.uncovers, move.onto, move.beneath_onto) == ("7D", "KH", "8S", "9H")
    assert (move.onto_hidden, move.onto_length) == (0, 2)
    assert (move.foundations, move.height("♣"), move.view) == ((2, 0, 1, 0), 2, VIEW)
    assert (move.kings, move.queens) == (("KD", "KH"), ("QC", "QD"))
    assert (move.empty_columns, move.face_down, move.unseen) == (1, 10, 2)
    assert (move.foundations[2], move.passes_left) == (1, math.inf)
    assert list(move.covering) == ["8C", "QD", "KD", "3C"]
    assert "q♦" in move.covering and "9H" not in move.covering and None not in move.covering
    assert move.covering & {"QD", "QC"} == {"QD"}
    for other in (up, king):
        assert (other.onto, other.beneath_onto, other.uncovers) == (None, None, None)
        assert (other.onto_hidden, other.onto_length) == (0, 0)


def test_facts_are_a_dataclass_of_the_core_facts():
    by_hand = Facts(Rules(), "waste", "column", 7, True, True, False, False, 0, False, False)
    by_hand = dataclasses.replace(by_hand, playable_after=2, playable_later=True)
    assert repr(seven()) == repr(by_hand)
    assert tuple(json.loads(json.dumps(dataclasses.asdict(seven())))) == CORE_FACTS
    assert repr(pickle.loads(pickle.dumps(seven()))) == repr(by_hand)
    assert dataclasses.replace(seven(), rank=1).card == copy.deepcopy(seven()).card == "7D"
    with pytest.raises(dataclasses.FrozenInstanceError):
        seven().rank = 1
    with pytest.raises(NoPosition, match=r"no 'card'.*useful_moves"):
        _ = by_hand.card


def test_passes_left_counts_those_after_this_one():
    for passes, trip, left in [(1, 1, 0), (3, 1, 2), (3, 3, 0), (1000, 2, 998)]:
        view = VIEW._replace(rules=Rules(passes=passes), pass_number=trip)
        assert {move.passes_left for move in useful_moves(view).values()} == {left}


def of_core_facts(move):
    """A score with ties and negative values, to which every core fact makes a difference."""
    numbers = [move.source == "waste", move.target == "column"]
    numbers += [getattr(move, name) for name in CORE_FACTS[3:]]
    return sum(number * 3**i for i, number in enumerate(numbers)) % 7 - 2


KEPT = {
    "random": strategies.random,
    "control": strategies.tips(),
    "tips": strategies.tips(True, True, True),
    "core facts": scored(of_core_facts),
    "open facts": scored(lambda move: (move.onto_length + move.height("H") + move.unseen) % 3 - 1),
    "expert": strategies.expert,
}
KEPT_RULES = [Rules(1), Rules(3, 3), Rules(3, spaces="any"), Rules(2, 2, split_runs=False)]


@pytest.mark.parametrize("name", KEPT)
def test_strategies_keep_their_released_games(name):
    """The file has the cards on the foundations, and then the moves, of each of 40 deals."""
    released = json.loads((DATA / "scored-games.json").read_bytes())
    for rules in KEPT_RULES:
        games = compare(KEPT[name], 40, rules).games
        assert [*games.foundation, *games.moves] == released[f"{name}: {rules}"]


@pytest.mark.parametrize(
    ("name", "checksum"), [("random", 2788027240), ("control", 33680498), ("tips", 3857354509)]
)
def test_the_simple_strategies_keep_the_outcomes_of_500_released_games(name, checksum):
    games = [compare(KEPT[name], 500, rules).games for rules in (Rules(1), Rules(3, passes=3))]
    outcomes = [table[["foundation", "moves"]].to_numpy().tolist() for table in games]
    assert zlib.crc32(json.dumps(outcomes).encode()) == checksum


@pytest.mark.parametrize("run", [autoplay, compare])
def test_a_move_is_refused_as_a_key(run):
    hearts = functools.cache(lambda move: move.card.suit == "H")
    keys = [lambda move: move, str, repr, lambda move: f"{move}"]
    for function in (hearts, *(lambda move, key=key: {}.get(key(move), 0) for key in keys)):
        with pytest.raises(StrategyError, match=r"cannot be the key.*helper\(move.card"):
            run(scored(function), 3)


def remembering(key):
    answers = {}

    def score(move):
        if key(move) not in answers:
            answers[key(move)] = move.card.suit == "H"
        return answers[key(move)] + move.onto_length

    return scored(score)


@pytest.mark.parametrize("run", [autoplay, compare])
@pytest.mark.parametrize("key", [lambda move: f"the {move}", lambda move: str(move).lower()])
def test_a_key_that_is_made_from_a_moves_text_is_refused(run, key):
    with pytest.raises(StrategyError, match="or its text, cannot be the key"):
        run(remembering(key), 3)


@pytest.mark.parametrize("rules", [Rules(), Rules(3, 2)], ids=str)
def test_printing_a_move_and_keeping_answers_by_card_change_no_game(rules):
    fresh = scored(lambda move: (move.card.suit == "H") + move.onto_length)
    kept = remembering(lambda move: print(move, move.passes_left) or move.card)
    assert autoplay(kept, 1, rules).moves == autoplay(fresh, 1, rules).moves
    assert compare({"a": kept}, 9, rules).games.equals(compare({"a": fresh}, 9, rules).games)


def test_answers_kept_in_a_list_do_not_mix_up_cards():
    moves, answers = [], []

    def hearts(move):
        return move.card.suit == "H"

    def remembered(move):
        if move not in moves:
            answers.append(hearts(move))
            moves.append(move)
        return answers[moves.index(move)]

    assert autoplay(scored(remembered), 1).moves == autoplay(scored(hearts), 1).moves


@pytest.mark.parametrize("run", [autoplay, compare])
@pytest.mark.parametrize(
    ("score", "words"),
    [
        (lambda move: move.foundations["H"], r"write move\.height\('H'\)"),
        (lambda move: move.foundations[move.card.suit], r"write move\.height\('[CDHS]'\)"),
        (lambda move: np.ones(3) * move.rank, r"array of shape \(3,\).*\.sum\(\)"),
        (lambda move: np.ones(1), r"one number.*\.item\(\)"),
    ],
)
def test_an_error_names_the_mend(run, score, words):
    with pytest.raises(StrategyError, match=words):
        run(scored(score), 3)


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda move: move.target == "foundations", "'column' or 'foundation'.*'foundations'"),
        (lambda move: not move.source != "stock", "'waste' or 'column'"),  # noqa: SIM202
        (lambda move: move.source in ("Waste", "column"), "'Waste'"),
        (lambda move: move.rank == "7", "a rank is a number"),
        (lambda move: move.onto.rank == "8", "a rank is a number"),
        (lambda move: move.card == "7d", "'9H'"),
        (lambda move: move.kings[0] == "K", "'9H'"),
        (lambda move: move.card.suit == "diamonds", "'C', 'D', 'H' or 'S'"),
        (lambda move: move.view.waste[-1].colour == "Red", "'red' or 'black'"),
    ],
)
def test_a_comparison_that_can_never_hold_warns(slip, words):
    with pytest.warns(UserWarning, match=words) as caught:
        assert not slip(seven())
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_a_sound_comparison_does_not_warn():
    move = seven()
    assert move.target != "foundation" and move.source != move.target and move.rank == 7
    assert move.card == Card("7d") and move.card != "7H" and move.card in VIEW.waste
    assert {"D": 1}[move.card.suit] and move.card.colour != move.onto.colour
    assert move.card.fits_on(move.onto) and VIEW.column_of(move.onto) == 0


@pytest.mark.parametrize(
    ("move", "name", "words"),
    [
        (Move("7D>1"), "reveals", "two kinds of move.*useful_moves"),
        (seven(), "column", "two kinds of move"),
        (seven(), "endswith", "two kinds of move"),
        (seven(), "suit", r"move\.card\.suit"),
        (seven(), "legal_moves", r"move\.view\.legal_moves"),
        (seven(), "reveal", "The facts are .*reveals"),
    ],
)
def test_a_missing_attribute_says_where_to_look(move, name, words):
    with pytest.raises(AttributeError, match=words):
        getattr(move, name)


def test_the_wrong_kind_of_argument_is_named():
    with pytest.raises(TypeError, match=r"<lambda>\(view, rng\).*leave out @klondike.scored"):
        scored(lambda view, rng: "draw")
    with pytest.raises(TypeError, match=r"game\.view"):
        useful_moves(Game(1))
    assert scored(lambda move, bonus=2: bonus).score(seven()) == 2


@pytest.mark.parametrize("run", [autoplay, compare])
@pytest.mark.parametrize("fact", ["rank", "card"])
def test_only_the_first_lines_of_a_print_are_shown(run, fact, capsys, monkeypatch):
    monkeypatch.setattr("klondike.support.printing.PAUSE", 600)
    stdout = sys.stdout
    run(scored(lambda move: print("at", getattr(move, fact)) or 0), 30)
    *shown, last = capsys.readouterr().out.splitlines()
    assert [line[:3] for line in shown] == ["at "] * 10
    assert "the rest of what it prints is left out" in last
    assert sys.stdout is stdout


def test_a_worker_process_adds_no_lines(capsys, monkeypatch):
    strategy = scored(lambda move: print(move.card) or 0)
    monkeypatch.setattr("os.getpid", lambda: -1)
    assert strategy(VIEW, random.Random(0)) in useful_moves(VIEW)
    assert capsys.readouterr().out == ""
