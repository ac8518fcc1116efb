"""Lesson 6: write your own strategy."""

import inspect
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import isclose, sqrt
from random import Random
from typing import Any

import klondike
from klondike import Facts, Game, Move, Rules, Scored, Strategy, View, strategies
from klondike.course import NotYet, exercise, need

from .answers import NO_RETURN, call, number, score
from .trials import moves_met, scores_by_depth, trial, trial_of_answer

_UNUSED_DEALS = range(900_000, 910_000)


def _need_scored(answer: Any) -> None:
    need(
        isinstance(answer, Scored),
        "This needs a scored strategy: keep @klondike.scored above your function, and give its "
        "name with no () after it.",
    )


@klondike.scored
def _eager(move: Facts) -> float:
    return 10 if move.reveals else 1


@exercise("deepest-first")
def deepest_first(answer: Any) -> str:
    _need_scored(answer)
    others, reveals = scores_by_depth(answer.score)
    typical = ", ".join(f"{scores[0]:g}" for scores in reveals)
    need(
        all(max(shallow) < min(deep) for shallow, deep in pairwise(reveals)),
        f"For a move that turns up a card, with 1 to 6 cards hidden, your scores are such as "
        f"{typical}. The highest score is played, so it must grow with move.hidden.",
    )
    need(
        min(reveals[0]) > max(others),
        f"Turning up a column's last face-down card scores {min(reveals[0]):g}, but a move that "
        f"reveals nothing can score {max(others):g}. Add enough to put every reveal first.",
    )
    return "Right. Now compare it with patient: how much is depth worth?"


@exercise("false-winner")
def false_winner(answer: Any) -> str:
    for count in (20, 1, 2, 100):
        got, none = number(call(answer, count)), 0.975**count
        said = f"With count = {count} you get {got:.3g}, and the answer is {1 - none:.3g}."
        others = {  # numbers that answer another question
            count * 0.025: "the sum of the chances, which for 50 ideas would be 125%",
            none: "the chance that no idea looks like a winner",
            1 - 0.95**count: "the answer for a chance of 0.05, and not 0.025",
            count * 0.025 * 0.975 ** (count - 1): "the chance of exactly one winner",
            100 * (1 - none): "a percentage",
        }
        known = [
            f" Yours is {what}." for x, what in others.items() if isclose(got, x, rel_tol=0.01)
        ]
        # There is room for rounding to two places, and for a simulation of 10,000 tries.
        need(abs(got - (1 - none)) < 4 * sqrt(none * (1 - none) / 10_000), said + "".join(known))
    return f"Right: {1 - 0.975**20:.0%} for 20 ideas, and {got:.0%} for 100."


def _their_eager(answer: Any) -> Strategy:
    """The student's ``eager``, which the lesson has invited them to edit."""
    if inspect.isfunction(answer):
        names = answer.__globals__ | dict(inspect.getclosurevars(answer).nonlocals)
        if callable(found := names.get("eager")):
            return found  # type: ignore[no-any-return]
    return _eager


def _choices(player: Strategy, view: View) -> Iterator[Move | None]:
    """What a player may do here, however its ties are broken."""
    return (_as_move(player(view, Random(seed))) for seed in range(100))


def _as_move(choice: Any) -> Move | None:
    need(not callable(choice), "Return eager's move, eager(view, rng), not eager itself.")
    try:
        return None if choice is None else Move(choice)
    except ValueError as refusal:
        raise NotYet(f"{refusal}.") from None


@exercise("look-first")
def look_first(answer: Any) -> str:
    need(not isinstance(answer, Scored), "Leave out @klondike.scored: this one takes (view, rng).")
    eager = _their_eager(answer)
    for deal in range(5):
        game, rng = Game(deal), Random(deal)
        while len(game.moves) < 80 and game.status == "playing":
            view, place = game.view, f"On deal {deal}, at move {len(game.moves) + 1},"
            move = _as_move(call(answer, view, rng, none_is_fine=True))
            if None in view.stock:
                fault = None if move == "draw" else 'the stock has unseen cards. Return "draw"'
            elif move in _choices(eager, view) or move in _choices(_eager, view):
                fault = None
            else:
                fault = (
                    "the whole stock has been seen, and eager(view, rng) would play "
                    f"{next(_choices(eager, view))}"
                )
            if fault:
                need(move, f"{place} yours gives up, with None. {NO_RETURN}")
                raise NotYet(f"{place} yours plays {move}, but {fault}.")
            if move not in view.legal_moves():  # eager has given up
                break
            game.play(str(move))
    return "Right. Now compare it with eager on 500 deals: does looking help?"


@cache
def _tips_and_expert() -> "klondike.Results":
    players = {"tips": strategies.tips(True, True, True), "expert": strategies.expert}
    return trial(players, _UNUSED_DEALS, Rules(draw=3))


@exercise("beat-the-tips")
def beat_the_tips(answer: Any) -> str:
    _need_scored(answer)
    for move in moves_met(Rules(draw=3)):
        score(answer.score, move)
    results = trial_of_answer(answer, _UNUSED_DEALS, Rules(draw=3)).join(_tips_and_expert())
    gain, behind = results.difference("yours", "tips"), results.difference("yours", "expert")
    need(
        behind.only_first or behind.only_second,
        "That is the expert, game for game. Write a strategy of your own: start from patient, and "
        "add one idea at a time.",
    )
    need(
        gain.estimate >= 0.05,
        f"In draw 3, {gain}. The goal is +5 points. One idea, if you have not tried it: a waste "
        "card that is played shifts all the later draws, and move.playable_after says how well.",
    )
    return f"A clear win in draw 3.\n{gain}\n{behind}"
