"""Lesson 5: can this deal be won?"""

from functools import cache
from typing import Any

import klondike
from klondike import Game, Move, Rules, UnsupportedRule, View, strategies
from klondike.course import NotYet, exercise, need

from .answers import NO_RETURN, call, dealt, described

KING = 13
_STATES = 20_000_000
VERDICTS = {True: "winnable", False: "unwinnable", None: "unknown"}


@exercise("two-passes")
def two_passes(answer: Any) -> str:
    need(isinstance(answer, Rules), f"This needs a Rules(...), not {described(answer)}.")
    wanted = Rules(draw=3, passes=2)
    need(answer == wanted, f"Your rules are: {answer}. The exercise asks for: {wanted}.")
    return "Right. Which is worth more, the second pass or the third?"


@cache
def _moves_met() -> list[tuple[View, Move]]:
    games = (klondike.autoplay(strategies.tips(), deal) for deal in range(10))
    return [(view, move) for game in games for view in game.views for move in view.legal_moves()]


def _reason_to_keep(view: View, move: Move) -> str | None:
    if move.card is None or move.card.rank != KING:
        return "it does not move a king"
    if move.column is None:
        return "it sends the king to its foundation"
    source = view.column_of(move.card)
    if source is None:
        return "the king does not come from a column"
    return "it turns up a face-down card" if view.hidden[source] else None


@exercise("restless-kings")
def restless_kings(answer: Any) -> str:
    moves = _moves_met()
    # None is as good as False: "move.card and ..." gives it for a draw.
    answers = [call(answer, view, move, none_is_fine=True) for view, move in moves]
    need(any(said is not None for said in answers), f"Your function returned None. {NO_RETURN}")
    for (view, move), said in zip(moves, answers, strict=True):
        if (reason := _reason_to_keep(view, move)) and said:
            raise NotYet(f"You would prune {move} here, but {reason}:\n{view}")
        if not reason and not said:
            raise NotYet(f"You keep {move} here, which only changes the king's column:\n{view}")
    cut = sum(map(bool, answers))
    return f"Right. In ten games, that prunes {cut:,} of the {len(moves):,} legal moves met."


@exercise("needs-take-back")
def needs_take_back(answer: Any) -> str:
    deal = dealt(answer)

    def winnable(take_back: bool) -> bool | None:
        game = Game(deal, Rules(take_back=take_back))
        return klondike.solve(game, seconds=None, states=_STATES).winnable

    strict = winnable(take_back=False)
    need(not strict, f"In draw 1, deal {deal.seed} can be won with no take-back.")
    free = winnable(take_back=True)
    need(free is not False, f"In draw 1, deal {deal.seed} is lost even with take-backs.")
    need(
        free and strict is False,
        f"After {_STATES:,} states, deal {deal.seed} is {VERDICTS[free]} with take-backs and "
        f"{VERDICTS[strict]} without. Unknown proves nothing, so try another.",
    )
    return f"Right. Deal {deal.seed} can be won only by a step backwards, so the rule is unsound."


@exercise("winning-move")
def winning_move(answer: Any) -> str:
    need(
        isinstance(answer, list | tuple) and len(answer) == 2 and isinstance(answer[0], Game),
        f"This needs the puzzle and your move, as a pair, not {described(answer)}.",
    )
    puzzle, move = answer
    need(isinstance(move, str), 'Write the move as text in quotes, such as "7H>4".')
    game = puzzle.copy()
    try:
        game.play(move)
    except ValueError as refusal:
        raise NotYet(f"That move is refused: {refusal}.") from None
    verdicts = klondike.judge_moves(puzzle, seconds=None, states=_STATES)
    move, wins = game.moves[-1], [move for move in verdicts if verdicts[move]]
    need(verdicts[move] is not None, "The solver cannot decide that. Is it one of the puzzles?")
    need(wins, "No move wins from here. Running the whole cell sets up the puzzle afresh.")
    need(move in wins, f"After {move} no line wins.")
    return f"Right: {move} keeps the win. Moves that do: {len(wins)} of the {len(verdicts)} legal."


@exercise("a-hopeless-ending")
def a_hopeless_ending(answer: Any) -> str:
    need(
        isinstance(answer, Game),
        f"This needs what Game.from_position returns, not {described(answer)}.",
    )
    left = 52 - sum(answer.view.foundations)
    need(left <= 12, f"That game has {left} cards off the foundations, and 12 is the most.")
    need(left, "That game is won already.")
    try:
        found = klondike.solve(answer, seconds=None, states=_STATES, short=True)
    except UnsupportedRule as refusal:
        raise NotYet(f"The solver must be able to judge it, and {refusal}") from None
    need(found.winnable is not None, "The solver cannot decide that one. Try fewer cards.")
    need(not found.winnable, f"That can be won: {' '.join(found.moves or [])}")
    return f"Right. Only {left} cards are left, and no line brings them home."
