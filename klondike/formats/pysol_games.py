"""The deals that PySolFC's game numbers stand for."""

import random
import re
from collections.abc import Callable

from klondike.engine.cards import BY_SUIT, DECK
from klondike.engine.moves import COLUMNS
from klondike.formats.dealt_cards import Piles, deal_out
from klondike.support.validation import whole_number

Picker = Callable[[int], int]  # given n, gives the next random number below n

_NAME = re.compile(r"#?(ms)?(\d{1,20})")
_ACCEPTED = "a whole number from 1 up, of at most 20 digits, or text such as 'ms24'"
_FIRST_MERSENNE_GAME = 32_000  # those below are "ms" games, with or without the letters
_LAST_MS_GAME = 2**33 - 1


def pysol_piles(game: int | str) -> Piles:
    microsoft = False
    if isinstance(game, str):
        name = _NAME.fullmatch(re.sub(r"[\s,_]", "", game.lower()))
        if not name:
            raise ValueError(f"a PySol number must be {_ACCEPTED}, not {game[:40]!r}")
        microsoft, game = bool(name[1]), int(name[2])
    if microsoft:
        number = whole_number(game, "the number after 'ms'", 1, _LAST_MS_GAME)
    else:
        number = whole_number(game, "a PySol number", 1, 10**20 - 1, _ACCEPTED)

    if microsoft or number < _FIRST_MERSENNE_GAME:
        deck, pick = list(DECK), _microsoft(number)
    else:
        clubs, diamonds, hearts, spades = BY_SUIT
        deck, pick = list(clubs + spades + hearts + diamonds), _mersenne(number)
    for i in range(len(deck) - 1, 0, -1):
        j = pick(i + 1)
        deck[i], deck[j] = deck[j], deck[i]
    rows = [column for row in (*range(1, COLUMNS), 0) for column in reversed(range(row, COLUMNS))]
    return deal_out(deck[::-1], rows)


def _microsoft(number: int) -> Picker:
    """Microsoft FreeCell's generator, which reads its state in other ways from game 2**31 up."""
    state = number

    def pick(n: int) -> int:
        nonlocal state
        state = (214013 * state + 2531011) % 2**32
        bits = state >> 16
        if number < 2**31:
            return (bits & 0x7FFF) % n
        return (bits | 0x8000 if number < 2**32 else bits + 1) % n

    return pick


def _mersenne(number: int) -> Picker:
    rng = random.Random(number)  # random() is the one stream that Python keeps
    return lambda n: int(rng.random() * n)
