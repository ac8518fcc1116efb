"""Other programs' deals: three forms of text, and PySolFC's game numbers.

Each function only lays the cards out. Deal checks that they are the right ones.
"""

import random
import re
from collections.abc import Sequence
from typing import Any

from klondike.engine.cards import BY_SUIT, DECK, SUITS, find_card
from klondike.engine.files import as_text, entry, parse_json
from klondike.engine.moves import COLUMNS

Layout = tuple[Sequence[Sequence[str]], Sequence[str]]  # columns, stock

STOCK = 24  # cards
MAX_WORDS = 2000
_WORD = re.compile(r"""<[^<>]*>|[^\s,;|"'<>]+""")
_STOCK_LABEL = re.compile(r"\W*(talon|stock)(\s*:|(?=\W+(10|\w)[CDHS♣♦♥♠]))", re.IGNORECASE)
_COLUMN_LABEL = re.compile(r"^\s*(column\s*)?[1-7]?:", re.IGNORECASE)
_SHOOTME = {f"{card.rank:02}{SUITS.index(card.suit) + 1}": card for card in DECK}


def read_layout(data: str | bytes) -> Layout:
    text = as_text(data)
    if '"moves"' in text and '"version"' in text:
        raise ValueError("it is a saved game, which Game.load reads")
    if len(_WORD.findall(text)) > MAX_WORDS:
        raise ValueError("it is far too long for one deal of 52 cards")
    if start := re.search(r'\{\s*"|^ *\{', text, re.MULTILINE):
        title, rest = text[: start.start()], text[start.start() :].rstrip("`")
        if any(map(_mostly_cards, title.splitlines())):
            raise ValueError("it has cards above its JSON; give one deal at a time")
        blank = re.sub(r"[^\n]", " ", title)  # so that an error names the right line
        return _solvitaire(parse_json(blank + rest))
    lines = [line for line in text.splitlines() if _WORD.search(line)]
    stocks = [i for i, line in enumerate(lines) if _STOCK_LABEL.match(line)]
    if len(stocks) > 1:
        raise ValueError(f"it has {len(stocks)} 'Talon:' lines; give one deal at a time")
    if stocks:
        return _pysol(lines[: stocks[0]], lines[stocks[0]], lines[stocks[0] + 1 :])
    rows = ("".join(_WORD.findall(line.rpartition(":")[2])) for line in lines)
    # A title may hold a game number, which has at most 20 digits.
    digits = "".join(row for row in rows if row.isdecimal() or re.search(r"\d{21}", row))
    if len(digits) > 20:
        return _shootme(digits)
    raise ValueError(
        "it is not PySol's text (a 'Talon:' line, then a line for each column), Solvitaire's "
        "JSON or ShootMe's 156 digits. For a number, use Deal.from_seed or Deal.from_pysol"
    )


def _mostly_cards(line: str) -> bool:
    """Tells cards with a slip among them from a title, which may have a word such as "as"."""
    words = _WORD.findall(line)
    return 2 * sum(bool(find_card(word.strip("<>"))) for word in words) > len(words)


def _pysol(above: list[str], talon: str, below: list[str]) -> Layout:
    above, below = ([_COLUMN_LABEL.sub("", line) for line in part] for part in (above, below))
    lines = [*filter(_mostly_cards, above), *below]
    while len(lines) > COLUMNS and not _mostly_cards(lines[-1]):  # a closing remark
        lines.pop()
    columns = [_WORD.findall(line) for line in lines]
    stock = _WORD.findall(_STOCK_LABEL.sub("", talon, count=1))
    while len(columns) > COLUMNS and len(stock) < STOCK:  # the long line was wrapped
        stock += columns.pop(0)
    for number, column in enumerate(columns, 1):
        down = [word.startswith("<") for word in column]
        if len(column) == number and any(down) and (down[-1] or not all(down[:-1])):
            raise _wrong_faces(number)
    *columns, stock = ([word.strip("<>") for word in pile] for pile in (*columns, stock))
    return columns, stock


def _solvitaire(record: dict[str, Any]) -> Layout:
    record = {name.lower(): value for name, value in record.items()}
    columns, stock = entry(record, "tableau piles", list), entry(record, "stock", list)
    for name in ("foundation", "foundations", "waste"):
        if name in record and any(entry(record, name, list)):
            raise ValueError(f"it is a game under way: its {name!r} is not empty")
    for number, column in enumerate(columns, 1):
        match column:
            case [str(first), *_, str(last)] if first.isupper() and last.islower():
                raise _wrong_faces(number)
    return columns, stock[::-1]


def _wrong_faces(number: int) -> ValueError:
    return ValueError(f"column {number} must have its face-down cards first, then one face up")


def _shootme(digits: str) -> Layout:
    codes = re.findall(".{1,3}", digits)
    if len(digits) % 3 or len(codes) > 2 * len(DECK):
        slip = next((i for i, code in enumerate(codes, 1) if code not in _SHOOTME), None)
        where = f"; it goes wrong by card {slip}" if slip else ""
        raise ValueError(f"ShootMe's form has 156 digits, 3 a card, not {len(digits)}{where}")
    rows = [column for row in range(COLUMNS) for column in range(row, COLUMNS)]
    return _deal_out([_SHOOTME.get(code, code) for code in codes], rows)


def pysol_layout(number: int) -> Layout:
    """PySolFC shuffles its low numbers as Microsoft FreeCell does, and the rest with Python."""
    clubs, diamonds, hearts, spades = BY_SUIT
    low = number < 32_000
    deck = list(DECK if low else clubs + spades + hearts + diamonds)
    state, rng = number, random.Random(number)  # random() is the one stream that Python keeps
    for i in range(len(deck) - 1, 0, -1):
        state = (214013 * state + 2531011) % 2**31
        j = (state >> 16) % (i + 1) if low else int(rng.random() * (i + 1))
        deck[i], deck[j] = deck[j], deck[i]
    rows = [column for row in (*range(1, COLUMNS), 0) for column in reversed(range(row, COLUMNS))]
    return _deal_out(deck[::-1], rows)


def _deal_out(cards: Sequence[str], places: list[int]) -> Layout:
    """Give a card to each of these columns in turn. The rest are the stock."""
    columns: list[list[str]] = [[] for _ in range(COLUMNS)]
    for card, place in zip(cards, places, strict=False):
        columns[place].append(card)
    return columns, cards[len(places) :]
