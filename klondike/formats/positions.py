"""Reading a typed position, and checking that a game of Klondike could reach it."""

import reprlib
from itertools import pairwise
from typing import Any

from klondike.engine.cards import DECK, SUITS, Card, cards_home, find_card
from klondike.engine.rules import MAX_PASSES, Rules, as_rules
from klondike.formats.dealt_cards import STOCK
from klondike.formats.position_grammar import COLUMN_NUMBERS, FACE_DOWN, NOTHING, Statements
from klondike.support.files import as_text
from klondike.support.notices import notice
from klondike.support.validation import whole_number

Pile = list[Card | None]  # None is a card whose face is not given


def read_position(
    text: str | bytes, rules: Rules | None, pass_number: int | None
) -> dict[str, Any]:
    """The fields of a View, and its ``hidden_cards``."""
    text = as_text(text)
    if "<" in text and "talon" in text.lower():
        raise ValueError("it is a whole deal, which Deal.parse reads")
    said = Statements(text)
    if missing := [n for n in COLUMN_NUMBERS if f"column {n}" not in said.piles]:
        raise ValueError(
            f"column {missing[0]} is missing. Give each a line, such as '3: ## ## 7H' or '4: --'"
        )
    _check_marks([word for pile in said.piles.values() for word in pile])
    stock = _stock(said.piles.pop("stock", None), said.options.pop("stock", None))
    words = {"waste": [], "foundation": [], **said.piles}
    piles = {place: _pile(given, place) for place, given in words.items()} | {"stock": stock}
    foundations = _foundations(piles.pop("foundation"))
    _check_each_once(piles, foundations)

    stated_pass = said.options.pop("pass_number", None)
    printed_fan = said.heading and len(piles["waste"]) in (2, 3)  # how draw 3 is printed
    assumed = rules is None and not {"draw", "passes"} <= said.options.keys()
    rules = _rules(said.options, rules, Rules(draw=3 if printed_fan else 1))
    if said.titles and assumed:  # it may have meant a rule, in words that we do not know
        notice(f"Taking {', '.join(said.titles)[:80]!r} as a title, and playing {rules}.")
    columns = [_column(words[f"column {n}"], int(n), rules) for n in COLUMN_NUMBERS]
    return {
        "rules": rules,
        "columns": tuple(face_up for _, face_up in columns),
        "hidden": tuple(len(face_down) for face_down, _ in columns),
        "hidden_cards": tuple(face_down for face_down, _ in columns),
        "stock": tuple(stock),
        "waste": tuple(_waste(piles, foundations)),
        "foundations": foundations,
        "pass_number": _pass_number(stated_pass, pass_number, rules),
        "best": sum(foundations),
    }


def _check_marks(words: list[str]) -> None:
    """A doubled mark, such as ??, is one face-down card, unless a single ? is one too."""
    for mark in filter(FACE_DOWN.fullmatch, words):
        if len(mark) > 2 or (len(mark) == 2 and mark[0] in words):
            raise ValueError(
                f"{reprlib.repr(mark)} could be one card or several: "
                "write ## for each face-down card, with spaces between"
            )


def _pile(words: list[str], place: str) -> Pile:
    pile: Pile = []
    for word in words:
        card = find_card(word[1:-1] if word[0] + word[-1] == "<>" else word)
        if card or FACE_DOWN.fullmatch(word):
            pile.append(card)
        elif not NOTHING.fullmatch(word):
            raise ValueError(
                f"{reprlib.repr(word)} ({place}) is not a card: write such as 7H, 10c or Q♠, "
                "and ## or <KH> for each card that is face down"
            )
    return pile


def _stock(words: list[str] | None, size: object) -> Pile:
    stock = _pile(words or [], "stock")
    if (words is not None and size is not None) or (None in stock and any(stock)):
        raise ValueError("give all the cards of the stock, or only their number")
    if isinstance(size, int):
        if size > STOCK:
            raise ValueError(f"the stock has {size} cards, but starts with only {STOCK}")
        return [None] * size
    if words is None or stock == [None]:  # one mark may stand for the whole pile
        raise ValueError("it does not say how many cards the stock has, as in 'stock 24'")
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
    places = dict.fromkeys(cards_home(foundations), "its foundation")
    for place, pile in piles.items():
        for card in filter(None, pile):
            if card in places:
                raise ValueError(f"{card} is there twice ({places[card]}, and {place})")
            places[card] = place


def _column(words: list[str], number: int, rules: Rules) -> tuple[tuple[Card | None, ...], ...]:
    """The face-down cards, and the face-up ones."""
    words = [word for word in words if not NOTHING.fullmatch(word)]
    run = tuple(filter(None, map(find_card, words)))
    hidden = len(words) - len(run)
    if any(map(find_card, words[:hidden])):
        raise ValueError(f"{run[0]} (column {number}) has a face-down card on it; those come first")
    if hidden and not run:
        raise ValueError(f"column {number} ends with a face-down card, which must be turned up")
    if hidden >= number:
        raise ValueError(
            f"{run[0]} lies on {hidden} face down, but column {number} is dealt only {number - 1}"
        )
    for parent, card in pairwise(run):
        if card not in rules.children[parent]:
            raise ValueError(f"{card} cannot lie on {parent} (column {number})")
    return tuple(find_card(word.strip("<>")) for word in words[:hidden]), run


def _waste(piles: dict[str, Pile], foundations: tuple[int, ...]) -> Pile:
    """The cards that lie nowhere else are under those of the waste that are shown."""
    shown, cards = piles["waste"], [card for pile in piles.values() for card in pile]
    count = len(cards) + sum(foundations)
    if count > len(DECK):
        raise ValueError(f"it has {count} cards, not {len(DECK)}")
    if count < len(DECK) and not shown:
        missing = " ".join(
            card for card in DECK if card not in cards_home(foundations).union(cards)
        )
        which = "" if None in cards else f". These are missing: {missing}"
        raise ValueError(f"it has {count} cards, not {len(DECK)}, and no waste{which}")
    waste = [None] * (len(DECK) - count) + shown
    if (excess := len(waste) + len(piles["stock"]) - STOCK) > 0:
        raise ValueError(
            f"the stock and the waste hold at most {STOCK} cards, "
            f"so the columns or the foundations lack {excess}"
        )
    if shown and shown[-1] is None:
        raise ValueError("the last card of the waste is face up, so name it")
    return waste


def _rules(stated: dict[str, Any], given: Rules | None, otherwise: Rules) -> Rules:
    base = otherwise if given is None else as_rules(given)
    rules = Rules.from_dict(base.to_dict() | stated)
    if given is not None and rules != given:
        raise ValueError(f"it has its own rules ({rules}): leave out rules=")
    return rules


def _pass_number(stated: int | None, given: int | None, rules: Rules) -> int:
    if None not in (stated, given) and stated != given:
        raise ValueError(f"it says that this is pass {stated}: leave out pass_number=")
    number = stated if given is None else given
    if number is not None:
        return whole_number(number, "pass_number", 1, rules.passes or MAX_PASSES)
    if rules.passes not in (None, 1):
        notice(f"Taking this as pass 1 of {rules.passes}. For a later one, add a line 'pass 2'.")
    return 1
