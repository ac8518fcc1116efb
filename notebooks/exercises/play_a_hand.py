"""Lesson 1: Play a hand."""

import re
from typing import Any

from klondike import Deal, Game, Rules
from klondike.course import NotYet, exercise, need

from .answers import described, game_of, number


def _played(deal: int, answer: Any) -> Game:
    """The game after the moves of an answer: one text, a list, or a game that has made them."""
    game = Game(deal)
    if isinstance(answer, Game):
        need(answer.deal == game.deal, f"That game is on another deal. This is about deal {deal}.")
        answer = answer.moves
    if isinstance(answer, list | tuple):
        answer = " ".join(map(str, answer))
    need(isinstance(answer, str), 'Write moves as text in quotes, such as "7H>4".')
    for count, move in enumerate(re.findall(r"[^\s,;]+", re.sub(r"\s*>\s*", ">", answer)), 1):
        try:
            game.play(move)
        except ValueError as refusal:
            raise NotYet(f"Move {count} is refused: {refusal}.") from None
    return game


@exercise("dig-deepest")
def dig_deepest(answer: Any) -> str:
    game = _played(90, answer)
    need(len(game.moves) == 1, f"This needs one move, and you gave {len(game.moves)}.")
    start, move = game.views[0], game.moves[0]
    depths = {
        legal: start.hidden[column]
        for legal in start.legal_moves()
        if (column := start.column_of(legal.card)) is not None
    }
    need(depths.get(move), f"{move} is legal, but it turns up no card in the columns.")
    need(
        depths[move] == max(depths.values()),
        f"{move} digs into {depths[move]} face-down cards. Another move digs into more.",
    )
    return f"Yes: {move} digs into {depths[move]} face-down cards."


@exercise("room-for-the-king")
def room_for_the_king(answer: Any) -> str:
    game = _played(81, answer)
    first = game.view.columns[0]
    need(first, "Column 1 is empty now, so the king can move in.")
    need(first[0] == "KS", f"{first[0]} is still in column 1. Where could it go?")
    need(len(game.moves) <= 3, f"That works, in {len(game.moves)} moves. Three are enough.")
    return "The king is home, and you turned up cards on the way."


@exercise("within-reach")
def within_reach(answer: Any) -> str:
    game = Game(0, Rules(draw=3))
    stock = len(game.deal.stock)
    for _ in range(stock):
        game.play("draw")
    tops = {view.waste[-1] for view in game.views if view.waste}
    count = number(answer)
    need(count != stock, f"You see all {stock}, but only the last of each three lies on top.")
    need(count <= len(tops), "Too many. The waste is turned over in order, so each pass is alike.")
    need(count == len(tops), f"Too few. How many draws does it take to turn {stock} cards?")
    return f"Only {len(tops)}. To reach the others, you must play a card and so shift the threes."


@exercise("win-a-hand")
def win_a_hand(answer: Any) -> str:
    if (game := game_of(answer)) is None:
        wanted = "the game on a board (board.game, with no quotes)"
        raise NotYet(f"This needs {wanted}, not {described(answer)}.")
    need(
        game.player is None,
        "That is a computer player's game. Play to the end on a board, and hand in its .game. "
        "Hints are allowed, and so is taking over from a replay.",
    )
    need(type(game.deal) is Deal, "That game began from a position. Win one from a fresh deal.")
    need(game.status != "lost", "That game is lost. Undo some moves, or try a new deal.")
    up = sum(game.view.foundations)
    need(
        game.status == "won",
        f"The foundations hold {up} of 52 cards. Play on, or try Hint. If you have won and dealt "
        "again since, Previous hand, under More, brings your win back.",
    )
    return f"Won in {len(game.moves)} moves. Now write down your three tips."
