"""PySol's text: "Talon: 4C 3H ..." and seven lines such as "<5H> <JD> 6H", in either order."""

import re
from collections.abc import Iterator
from itertools import pairwise

from klondike.engine.cards import find_card
from klondike.engine.deals import STOCK
from klondike.engine.moves import COLUMNS
from klondike.formats.dealt_cards import WORD, Piles, share_of_cards, under_way, wrong_faces

_STOCK_LINE = re.compile(r"\b(?:talon|stock)\b[\s:]*(.*)", re.IGNORECASE)
_OTHER_PILE = re.compile(
    r"\W*(foundations?|waste|freecells|tableau|columns)\s*:(.*)", re.IGNORECASE
)
_COLUMN_LABEL = re.compile(r"^[\s>]*((column|pile|tableau)\s*)?[1-7]?:", re.IGNORECASE)


def read_boards(lines: list[str]) -> Iterator[Piles]:
    sections: list[list[list[str]]] = [[]]  # the words of each line, split at the stock's lines
    stocks: list[list[str]] = []
    for line in lines:
        if (stock := _stock(line)) is not None:
            stocks.append(stock)
            sections.append([])
        elif not _is_empty_pile(line):
            sections[-1].append(WORD.findall(_COLUMN_LABEL.sub("", line.replace("<==", ""))))

    for stock, (above, below) in zip(stocks, pairwise(sections), strict=True):
        _unwrap(stock, below)
        columns = _take_columns(above, below, last=below is sections[-1])
        for number, column in enumerate(columns, 1):
            down = [word.startswith("<") for word in column]
            if len(column) == number and any(down) and (down[-1] or not all(down[:-1])):
                raise wrong_faces(number)
        yield [[word.strip("<>") for word in pile] for pile in columns], stock
    left = [word for section in sections for words in section for word in words]
    if any(word.startswith("<") and find_card(word[1:-1]) for word in left):
        raise ValueError(
            "it has columns without a 'Talon:' line of their own. "
            "For a position, use Game.from_position"
        )


def _stock(line: str) -> list[str] | None:
    """The cards, if this is the stock's line. ShootMe writes "Talon: waste ==> stock <=="."""
    if not (label := _STOCK_LINE.search(line)):
        return None
    waste, _, rest = label[1].replace("<==", "").rpartition("==>")
    cards = [word.strip("<>") for word in WORD.findall(rest) if word != ":"]
    if share_of_cards(WORD.findall(waste)) > 0.5:
        raise under_way("waste")
    if re.match(r"\W*(talon|stock)\W*:", line, re.IGNORECASE):  # not "Stock: 24 cards", though
        return cards if not cards or share_of_cards(cards) > 0.5 else None
    return cards if len(cards) > COLUMNS and share_of_cards(cards) > 0.5 else None


def _is_empty_pile(line: str) -> bool:
    """Is it a heading, or a line such as "Foundations: H-0 C-0 D-0 S-0"?"""
    if not (pile := _OTHER_PILE.match(line)):
        return False
    if re.search(r"\b[CDHS]-[1-9ATJQK]", pile[2]) or share_of_cards(WORD.findall(pile[2])) > 0.5:
        raise under_way(pile[1].lower())
    return True


def _unwrap(stock: list[str], below: list[list[str]]) -> None:
    """Move the rest of a wrapped line into the stock. One card and then two are columns."""
    while len(stock) < STOCK and below and share_of_cards(below[0]) > 0.5:
        if [len(words) for words in below[:2]] == [1, 2]:
            return
        stock += [word.strip("<>") for word in below.pop(0)]


def _take_columns(above: list[list[str]], below: list[list[str]], last: bool) -> list[list[str]]:
    """Remove one deal's columns from the lines on either side of its stock."""
    columns = [words for words in above if share_of_cards(words) > 0.5][-COLUMNS:]
    complete = [len(words) for words in columns] == list(range(1, COLUMNS + 1))
    if not complete and sum(share_of_cards(words) > 0.5 for words in below) >= COLUMNS:
        columns = []  # those above belong to a report
    for words in columns:
        above.remove(words)
    while below and len(columns) < COLUMNS:
        columns.append(below.pop(0))
    if last and below and len(below[0]) <= COLUMNS + 1 and share_of_cards(below[0]) == 1:
        columns.append(below.pop(0))  # a column too many, rather than a remark
    return columns
