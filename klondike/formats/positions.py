"""Reading a position as a player sees it. docs/students/odds.md shows the two forms."""

import re
import reprlib
from itertools import pairwise
from typing import Any

from klondike.engine.cards import DECK, SUITS, Card, find_card
from klondike.engine.moves import COLUMNS
from klondike.engine.rules import MAX_PASSES, Rules, as_rules
from klondike.engine.view import View
from klondike.formats.dealt_cards import STOCK, share_of_cards
from klondike.support.files import as_text
from klondike.support.notices import notice
from klondike.support.validation import whole_number

Pile = list[Card | None]  # None is a card whose face is not given

_WORD = re.compile(r"""[^\s,;:|"'`]+""")
_FACE_DOWN = re.compile(r"#+|\?+|[xX]{1,2}")
_NOTHING = re.compile(r"[-–—.]+|empty|none", re.IGNORECASE)
_PILE_NAME = re.compile(r"\b(stock|waste|foundation)s?\b", re.IGNORECASE)
_COLUMN = re.compile(r"\s*(?:col(?:umn)?\s*)?(\d)\s*[:.)](.*)", re.IGNORECASE)
_RULE = re.compile(
    r"\bdraw[\s:=-]*(?P<draw>\d{1,9})\b|\b(?P<passes>\d{1,9}|unlimited)\s+pass(?:es)?\b"
    r"|\b(?P<take_back>no)\s+take.?backs?\b",
    re.IGNORECASE,
)
_NUMBERS = [str(number) for number in range(1, COLUMNS + 1)]
_MOST_LINES = 200
_LONGEST_MARK = 3  # letters, as in "10H"


def read_view(data: str | bytes, rules: Rules | None, pass_number: int | None) -> View:
    if not isinstance(data, str | bytes):
        raise TypeError(f"View.parse takes text, such as str(view), not {reprlib.repr(data)}")
    try:
        return _view(as_text(data), None if rules is None else as_rules(rules), pass_number)
    except ValueError as error:
        raise ValueError(f"cannot read the position: {error}") from None


def _view(text: str, rules: Rules | None, pass_number: int | None) -> View:
    if "<" in text and "talon" in text.lower():
        raise ValueError("it is a whole deal, which Deal.parse reads")
    words, printed = _words_by_place(_RULE.sub("", text))
    if "stock" not in words:
        raise ValueError("it does not say how many cards the stock has, as in 'stock 24'")
    if missing := [n for n in _NUMBERS if f"column {n}" not in words]:
        raise ValueError(
            f"column {missing[0]} is missing. Give each a line, such as '3: ## ## 7H' or '4: --'"
        )
    stock = _stock(words.pop("stock"))
    words = {"waste": [], "foundation": [], **words}
    piles = {place: _pile(given, place) for place, given in words.items()}
    foundations = _foundations(piles.pop("foundation"))
    _check_each_once(piles | {"stock": stock}, foundations)
    columns = [_face_up(piles[f"column {n}"], int(n)) for n in _NUMBERS]
    hidden = [piles[f"column {n}"].count(None) for n in _NUMBERS]

    shown = piles["waste"]
    size = len(DECK) - sum(hidden) - sum(map(len, columns)) - sum(foundations) - len(stock)
    waste = _waste(shown, size, len(stock))
    rules = _rules(text, rules, Rules(draw=3 if printed and len(shown) in (2, 3) else 1))
    return View(
        rules,
        tuple(columns),
        tuple(hidden),
        tuple(stock),
        tuple(waste),  # type: ignore[arg-type]  # no other view has an unknown card there
        foundations,
        _pass_number(pass_number, rules),
        best=sum(foundations),
    )


def _words_by_place(text: str) -> tuple[dict[str, list[str]], bool]:
    """The words given for "stock", "column 1" and so on, and whether the columns ran downwards."""
    lines = [line.expandtabs() for line in text.splitlines() if _WORD.search(line)]
    if len(lines) > _MOST_LINES:
        raise ValueError("it is far too long for one position")
    places: list[tuple[str, list[str]]] = []
    heading, rows = "", []
    for line in lines:
        words = _WORD.findall(line)
        if _PILE_NAME.fullmatch(words[0]):
            _, *parts = _PILE_NAME.split(line)
            for name, rest in zip(parts[::2], parts[1::2], strict=True):
                places.append((name.lower(), _WORD.findall(rest)))
        elif column := _COLUMN.match(line):
            if column[1] not in _NUMBERS:
                raise ValueError(f"there is no column {column[1]}: they go from 1 to {COLUMNS}")
            places.append((f"column {column[1]}", _WORD.findall(column[2])))
        elif words == _NUMBERS:
            heading = line
        elif heading and 2 * sum(len(word) <= _LONGEST_MARK for word in words) > len(words):
            rows.append(line)
        elif share_of_cards([word for word in words if not _FACE_DOWN.fullmatch(word)]) > 0.5:
            raise ValueError(
                f"the line {reprlib.repr(line.strip())} does not say where its cards lie. "
                "Start it with a column's number, as in '3:', or with 'stock' or 'waste'"
            )
    names = [name for name, _ in places] + [f"column {n}" for n in _NUMBERS if heading]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"{twice!r} comes twice; give one position at a time")
    return dict(places) | (_down_the_page(heading, rows) if heading else {}), bool(heading)


def _down_the_page(heading: str, rows: list[str]) -> dict[str, list[str]]:
    """Each word is in the column whose number it stands under, unless its row is full."""
    places = [number.start() for number in _WORD.finditer(heading)]
    columns: list[list[str]] = [[] for _ in places]
    for depth, row in enumerate(rows):
        words = list(_WORD.finditer(row))
        for i, word in enumerate(words):
            under = [j for j, x in enumerate(places) if word.start() - 1 <= x <= word.end()]
            under = [i] if len(words) == COLUMNS else under
            if _NOTHING.fullmatch(word[0]):
                continue
            if len(under) != 1 or len(columns[under[0]]) != depth:
                raise ValueError(
                    f"{reprlib.repr(word[0])} in row {depth + 1} is not lined up in a column. "
                    "Keep the spaces as printed, or give each column a line, as in '3: ## ## 7H'"
                )
            columns[under[0]].append(word[0])
    return {f"column {n}": column for n, column in zip(_NUMBERS, columns, strict=True)}


def _pile(words: list[str], place: str) -> Pile:
    words = [word for word in words if not _NOTHING.fullmatch(word)]
    for word in words:
        if not (find_card(word) or _FACE_DOWN.fullmatch(word)):
            raise ValueError(
                f"{reprlib.repr(word)} ({place}) is not a card: write such as 7H, 10c or Q♠, "
                "and ## for each card that is face down"
            )
    return [find_card(word) for word in words]


def _stock(words: list[str]) -> Pile:
    if re.fullmatch(r"\d{1,9}( cards?)?", " ".join(words), re.IGNORECASE):
        if (size := int(words[0])) > STOCK:
            raise ValueError(f"the stock has {size} cards, but starts with only {STOCK}")
        return [None] * size
    stock = _pile(words, "stock")
    if None in stock and any(stock):
        raise ValueError("give all the cards of the stock, or only their number")
    return stock


def _foundations(tops: Pile) -> tuple[int, ...]:
    heights = dict.fromkeys(SUITS, 0)
    for card in tops:
        if card is None:
            raise ValueError("no card lies face down on a foundation; write -- for an empty one")
        if heights[card.suit]:
            raise ValueError(f"{card} is its suit's second foundation; give just each top card")
        heights[card.suit] = card.rank
    return tuple(heights.values())


def _check_each_once(piles: dict[str, Pile], foundations: tuple[int, ...]) -> None:
    home = (card for card in DECK if card.rank <= foundations[SUITS.index(card.suit)])
    places = dict.fromkeys(home, "its foundation")
    for place, pile in piles.items():
        for card in filter(None, pile):
            if card in places:
                raise ValueError(f"{card} is there twice ({places[card]}, and {place})")
            places[card] = place


def _face_up(pile: Pile, number: int) -> tuple[Card, ...]:
    run = tuple(filter(None, pile))
    hidden = len(pile) - len(run)
    if any(pile[:hidden]):
        raise ValueError(f"{run[0]} (column {number}) has a face-down card on it; those come first")
    if hidden and not run:
        raise ValueError(f"column {number} ends with a face-down card, which must be turned up")
    if hidden >= number:
        raise ValueError(
            f"{run[0]} lies on {hidden} face down, but column {number} is dealt only {number - 1}"
        )
    for parent, card in pairwise(run):
        if not card.fits_on(parent):
            raise ValueError(f"{card} cannot lie on {parent} (column {number})")
    return run


def _waste(shown: Pile, size: int, stock: int) -> Pile:
    """The cards that lie nowhere else are under those that are shown."""
    if size < len(shown):
        raise ValueError(f"it has {len(DECK) + len(shown) - size} cards, not {len(DECK)}")
    if size and not shown:
        raise ValueError(f"it has {len(DECK) - size} cards, not {len(DECK)}, and no waste")
    if size + stock > STOCK:
        raise ValueError(
            f"the stock and the waste hold at most {STOCK} cards, "
            f"so the columns or the foundations lack {size + stock - STOCK}"
        )
    if shown and shown[-1] is None:
        raise ValueError("the last card of the waste is face up, so name it")
    return [None] * (size - len(shown)) + shown


def _rules(text: str, given: Rules | None, otherwise: Rules) -> Rules:
    said: dict[str, Any] = {}
    for match in _RULE.finditer(text):
        name = str(match.lastgroup)
        word = match[name].lower()
        said[name] = None if word == "unlimited" else False if word == "no" else int(word)
    rules = Rules(**vars(given or otherwise) | said)
    if given and rules != given:
        raise ValueError(f"it has its own rules ({rules}): leave out rules=")
    return rules


def _pass_number(number: int | None, rules: Rules) -> int:
    if number is not None:
        return whole_number(number, "pass_number", 1, rules.passes or MAX_PASSES)
    if rules.passes not in (None, 1):
        notice(f"Taking this as pass 1 of {rules.passes}. For a later one, give pass_number=.")
    return 1
