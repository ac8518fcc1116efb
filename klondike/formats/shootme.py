"""The forms of ShootMe's Klondike-Solver: 156 digits, and a diagram of numbered piles."""

import re
from collections.abc import Iterator
from itertools import pairwise

from klondike.engine.cards import DECK, SUITS
from klondike.engine.moves import COLUMNS
from klondike.formats.dealt_cards import WORD, Piles, deal_out, share_of_cards, under_way

OWN_LINE = re.compile(r"KlondikeSolver|Minimum Moves Needed: \d|Took \d+ ms", re.IGNORECASE)
_CODES = {f"{card.rank:02}{SUITS.index(card.suit) + 1}": card for card in DECK}
_DIGITS = 3 * len(DECK)
_NUMBERS = re.compile(r"""\d(?:[\d\s,;|"'>\\]|(?<=\d)[A-Za-z](?=\d\d))*+""")  # a letter is a slip
_SEVEN_CODES = re.compile(f"(?:{'|'.join(_CODES)}){{7}}")  # longer than any game's number
_NUMBERED = re.compile(r"\W*(\d\d?)\s*:(.*)")


def read_digits(text: str) -> Iterator[Piles]:
    """Three digits for each card, perhaps spaced or wrapped."""
    for numbers in _NUMBERS.findall(text):
        words, others = re.findall(rf"\w{{1,{_DIGITS}}}", numbers), ""
        while words:  # an option or a count may stand right beside the deal
            count = _words_of_a_deal(words)
            if count:
                yield _from_digits("".join(words[:count]))
            elif others or len(words[0]) >= 3:
                others += words[0]
            del words[: count or 1]
        if _SEVEN_CODES.search(others):  # a damaged deal
            yield _from_digits(others)


def _words_of_a_deal(words: list[str]) -> int:
    """How many words, from the first, spell each card once. It is 0 if they do not."""
    digits = ""
    for count, word in enumerate(words, 1):
        digits += word
        if len(digits) >= _DIGITS:
            return count if sorted(re.findall(".{1,3}", digits)) == sorted(_CODES) else 0
    return 0


def _from_digits(digits: str) -> Piles:
    codes = re.findall(".{1,3}", digits)
    if len(digits) % 3 or len(codes) > 2 * len(DECK):
        slip = next((i for i, code in enumerate(codes, 1) if code not in _CODES), None)
        where = f"; it goes wrong by card {slip}" if slip else ""
        raise ValueError(f"ShootMe's form has 156 digits, 3 a card, not {len(digits)}{where}")
    rows = [column for row in range(COLUMNS) for column in range(row, COLUMNS)]
    return deal_out([_CODES.get(code, code) for code in codes], rows)


def read_diagrams(lines: list[str]) -> Iterator[Piles]:
    """Lines such as "3: 6H -JD-5H". 0 is the waste, 8 the stock and 9 to 12 the foundations."""
    groups: list[dict[int, list[str]]] = [{}]  # each a run of lines whose numbers rise
    for line in filter(None, map(_NUMBERED.match, lines)):
        if groups[-1] and int(line[1]) <= max(groups[-1]):
            groups.append({})
        groups[-1][int(line[1])] = WORD.findall(line[2].replace("-", " -"))
    for piles in groups:
        stock = piles.get(COLUMNS + 1, [])
        if len(stock) <= COLUMNS or share_of_cards(stock) <= 0.5:
            continue  # numbered moves, or PySol's columns
        for number in (0, 9, 10, 11, 12):
            if share_of_cards(piles.get(number, [])) > 0.5:
                raise under_way("foundation" if number else "waste")
        columns = [piles[number] for number in range(1, COLUMNS + 1) if number in piles]
        for column in columns:
            if any(word.startswith("-") != (i > 0) for i, word in enumerate(column)):
                raise ValueError(
                    "a numbered pile must have one face-up card, then '-' before each of the "
                    f"others, not {' '.join(column)[:40]!r}"
                )
        yield [[word.lstrip("-") for word in reversed(column)] for column in columns], stock


def without_replay(lines: list[str]) -> Iterator[str]:
    """A replay has a rule of dashes, a move and the position after it, over and over."""
    replaying = False
    for line, following in pairwise([*lines, ""]):
        if line.lstrip().startswith("-" * 20):
            replaying = bool(re.match(r"\s*(Move \w+ (from|cards)|Draw \d+ time|Flip )", following))
        elif not replaying:
            yield line
