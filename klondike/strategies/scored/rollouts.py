"""Playing on from the middle of a game in compiled code."""

import reprlib
from collections.abc import Iterable, Sequence
from operator import gt
from random import Random

import numpy as np
from numpy.typing import NDArray

from klondike.engine.cards import DECK, Card, cards_home
from klondike.engine.deals import STOCK, still_face_down
from klondike.engine.game import Game
from klondike.engine.moves import ALL_MOVES, COLUMNS, DRAW, Move
from klondike.engine.printing import Pile
from klondike.engine.view import View, face_down_piles
from klondike.kernels.scored.play import DRAW_MOVE, Match
from klondike.kernels.scored.position import NO_CARD
from klondike.kernels.scored.starts import NO_FIRST_MOVE, Knowledge, set_up
from klondike.strategies.autoplay import MAX_MOVES, name_of, rng_state
from klondike.strategies.scored.lookup import ScoreTable
from klondike.strategies.scored.recent import table_for
from klondike.strategies.scored.scoring import Scored, Uncompilable
from klondike.strategies.scored.useful import options
from klondike.support.validation import check_rng, whole_number

MOST_SAMPLES = 1_000_000
SAMPLES_AT_ONCE = 32  # a kernel cannot be interrupted, and each game in it takes memory

_CARD_NUMBER: dict[Card | None, int] = {card: i for i, card in enumerate([*DECK, None])}
_ALL_CARDS = bytes(range(len(DECK)))
_MOVE_NUMBER = {move: number for number, move in enumerate(ALL_MOVES)}


def rollouts(
    view: View, strategy: Scored, n: int, rng: Random, moves: Iterable[str] | None = None
) -> dict[Move, NDArray[np.int64]]:
    """Try each move on the same ``n`` samples, and let a scored strategy play each game to its end.

    It gives each move's cards on the foundations, sample by sample: 52 is a win. The ``moves``
    may be any legal ones, and are by default the useful moves and a draw. The result is that of
    ``view.sample(rng)``, ``play`` and ``autoplay``, at compiled speed.

    >>> import random
    >>> view = klondike.Game(1).view
    >>> cards = klondike.rollouts(view, klondike.strategies.expert, 20, random.Random(1))
    >>> list(cards), len(cards["draw"])
    ([TD>6, draw], 20)
    """
    if not isinstance(view, View):
        raise TypeError(f"rollouts needs a view, such as game.view, not {reprlib.repr(view)}")
    if not isinstance(strategy, Scored):
        raise TypeError(
            f"rollouts needs a scored strategy, such as strategies.expert, not {name_of(strategy)}"
            ". For any other, use view.sample(rng) and klondike.autoplay"
        )
    n = whole_number(n, "n", 1, MOST_SAMPLES)
    check_rng(rng)
    tried = _moves_to_try(view, moves)
    start = _start(view, face_down_piles(view), rng_state(view.columns, seed=0))
    numbers, cards = [_MOVE_NUMBER[move] for move in tried], np.empty((len(tried), n), np.int64)
    try:
        table = table_for(strategy, view.rules)
        for first in range(0, n, SAMPLES_AT_ONCE):
            seeds = [rng.getrandbits(64) for _ in range(min(SAMPLES_AT_ONCE, n - first))]
            foundations = _play(table, view, start, seeds, numbers, MAX_MOVES).outcomes[0]
            cards[:, first : first + len(seeds)] = foundations.reshape(len(seeds), len(tried)).T
    except Uncompilable as error:
        name, reason = error.args
        raise ValueError(f"rollouts cannot play {name!r} in compiled code: {reason}") from None
    return dict(zip(tried, cards, strict=True))


def remaining_moves(
    strategy: Scored, game: Game, seed: int, max_moves: int
) -> tuple[list[Move], bool]:
    """The moves that the strategy would make from here on, and whether the cap would stop it."""
    view, deal = game.view, game.deal
    start = _start(view, still_face_down(deal, view), rng_state(deal.columns, seed))
    match = _play(table_for(strategy, view.rules), view, start, [0], [NO_FIRST_MOVE], max_moves)
    _, count, capped = match.outcomes[:, 0]
    match.log[match.positions["moves"][0] : count] = DRAW_MOVE  # a series that the cap cut short
    return [ALL_MOVES[number] for number in match.log[:count].tolist()], bool(capped)


def _moves_to_try(view: View, moves: Iterable[str] | None) -> list[Move]:
    if moves is None:
        return [option.move for option in options(view)] + ([DRAW] if view.can_draw else [])
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise TypeError(f"moves must be a list, such as ['draw'], not {reprlib.repr(moves)}")
    tried, legal = [m if isinstance(m, Move) else Move(m) for m in moves], view.legal_moves()
    for move in tried:
        if move not in legal:
            view.sample(Random(0)).play(move)  # which says why not
    return tried


def _start(view: View, face_down: Sequence[Pile], state: int) -> Knowledge:
    """The view in numbers. ``face_down`` has the unseen cards of each column, and of the stock."""
    seen_stock = view.stock[: len(view.stock) - len(face_down[-1])]
    cards = _numbers(sum(face_down[:-1], ()) + seen_stock + face_down[-1] + view.waste)
    face_up = bytes([NO_CARD]).join([*map(_numbers, view.columns), b""])
    home = _numbers(cards_home(view.foundations))
    unknown = _ALL_CARDS.translate(None, cards + face_up + home)
    if (  # a kernel does not check its bounds
        len(unknown) != cards.count(NO_CARD)
        or len(cards + face_up + home) != len(DECK) + COLUMNS
        or len(view.stock) + len(view.waste) > STOCK
        or any(map(gt, view.hidden, range(COLUMNS)))
    ):
        raise ValueError("no game leads to this view: take one from a Game or from View.parse")
    waste, unseen = len(view.waste), len(face_down[-1])
    return Knowledge(
        cards, unknown, face_up, home, bytes(view.hidden), waste, unseen, np.uint64(state)
    )


def _numbers(cards: Iterable[Card | None]) -> bytes:
    return bytes(map(_CARD_NUMBER.__getitem__, cards))


def _play(
    table: ScoreTable,
    view: View,
    start: Knowledge,
    seeds: list[int],
    moves: list[int],
    max_moves: int,
) -> Match:
    games = len(seeds) * len(moves)
    decks = np.empty((games, len(DECK)), np.int8)
    match = table.match(decks, games, max_moves, passes=view.pass_number)
    set_up(start, np.array(seeds, np.uint64), np.array(moves, np.int16), match)
    table.finish(match, dealt=games)
    return match
