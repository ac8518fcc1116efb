"""Reading a typed position, and checking that a game of Klondike could reach it."""

import reprlib
from itertools import pairwise
from typing import Any

from klondike.engine.cards import DECK, SUITS, Card, cards_home, find_card
from klondike.engine.deals import STOCK
from klondike.engine.printing import Pile
from klondike.engine.rules import MAX_PASSES, Rules, as_rules
from klondike.engine.view import TypedView, View
from klondike.formats.position_grammar import (
    BURIED,
    COLUMN_NUMBERS,
    FACE_DOWN,
    NOTHING,
    SEEN,
    Statements,
)
from klondike.support.files import as_text
from klondike.support.validation import whole_number

Cards = list[Card | None]  # None is a card whose face is not given


def read_position(text: str | bytes, rules: Rules | None, pass_number: int | None) -> View:
    text = as_text(text)
    if "<" in text and "talon:" in text.lower():
        raise ValueError("it is a whole deal, which Deal.parse reads")
    said = Statements(text)
    options, words = dict(said.options), _words_by_pile(said)
    piles = {place: _cards(given, place) for place, given in words.items()}
    piles["stock"] = _stock(piles.get("stock"), options.pop("stock", None), piles.pop(SEEN, None))
    foundations = _foundations(piles.pop("foundation"))
    _check_each_once(piles, foundations)
    waste = _waste(piles, foundations)

    stated_pass = options.pop("pass_number", None)
    turn_overs = whole_number(options.pop("turn_overs", 0), "turn_overs", 0, 10**9)
    best = whole_number(options.pop("best", sum(foundations)), "best", sum(foundations), len(DECK))
    if said.heading and rules is None and "draw" not in options:
        raise ValueError("it does not state its rules: give them, as in rules=Rules(draw=3)")
    rules = _rules(options, rules)
    pass_number = _pass_number(stated_pass, pass_number, rules)

    columns = [_column(words[f"column {n}"], int(n), rules) for n in COLUMN_NUMBERS]
    unseen_stock = _unseen_stock(piles["stock"], words.get("stock", []))
    face_down = (*(down for down, _ in columns), unseen_stock)
    view = View(
        rules,
        columns=tuple(up for _, up in columns),
        hidden=tuple(len(down) for down, _ in columns),
        stock=(None,) * len(unseen_stock) or tuple(piles["stock"]),
        waste=tuple(waste),  # type: ignore[arg-type]
        foundations=foundations,
        pass_number=pass_number,
        turn_overs=turn_overs,
        best=best,
    )
    if any(map(any, face_down)):
        view = TypedView(*view)
        view.face_down = face_down
    return view


def _words_by_pile(said: Statements) -> dict[str, list[str]]:
    if missing := [n for n in COLUMN_NUMBERS if f"column {n}" not in said.piles]:
        raise ValueError(
            f"column {missing[0]} is missing. Give each a line, such as '3: ## ## 7H' or '4: --'"
        )
    if said.piles.get("stock") == []:
        raise ValueError("nothing follows 'stock': for an empty one, write 'stock 0'")
    return {"waste": [], "foundation": [], **said.piles}


def _cards(words: list[str], place: str) -> Cards:
    may_be_face_down = place.startswith(("column", "stock"))
    cards: Cards = []
    for word in words:
        card = find_card(word[1:-1] if may_be_face_down and word[0] + word[-1] == "<>" else word)
        if card or word in ("##", "?", "x", "X"):
            cards.append(card)
        elif FACE_DOWN.fullmatch(word):
            raise ValueError(
                f"{reprlib.repr(word)} ({place}) could be one card or several: "
                "write ## for each face-down card, with spaces between"
            )
        elif not NOTHING.fullmatch(word):
            advice = ", and ## or <KH> for each card that is face down" if may_be_face_down else ""
            raise ValueError(
                f"{reprlib.repr(word)} ({place}) is not a card: write such as 7H, 10c or Q♠{advice}"
            )
        elif len(words) > 1 and place != "foundation":
            raise ValueError(f"{word!r} ({place}) means an empty pile, so it must stand alone")
    return cards


def _stock(listed: Cards | None, size: object, seen: Cards | None) -> Cards:
    if listed is not None:
        if size is not None or seen is not None or (None in listed and any(listed)):
            raise ValueError("give all the cards of the stock, or only their number")
        if listed != [None]:  # one mark could stand for one card, or for the whole pile
            return listed
    if not isinstance(size, int):
        raise ValueError("it does not say how many cards the stock has, as in 'stock 24'")
    if size > STOCK:
        raise ValueError(f"the stock has {size} cards, but starts with only {STOCK}")
    if seen is not None and (len(seen) != size or None in seen):
        raise ValueError(f"'{SEEN}' must name all of its {size} cards")
    return [None] * size if seen is None else seen


def _unseen_stock(stock: Cards, words: list[str]) -> tuple[Card | None, ...]:
    """The whole stock if the player has not seen it, and otherwise nothing."""
    in_brackets = {word.startswith("<") for word in words}
    if len(in_brackets) > 1:
        raise ValueError("a stock is seen or unseen as a whole: put all its cards in <>, or none")
    return tuple(stock) if None in stock or True in in_brackets else ()


def _foundations(tops: Cards) -> tuple[int, ...]:
    heights = dict.fromkeys(SUITS, 0)
    for card in tops:
        if card is None:
            raise ValueError("no card lies face down on a foundation; write -- for an empty one")
        if heights[card.suit]:
            raise ValueError(f"{card} is its suit's second foundation; give just each top card")
        heights[card.suit] = card.rank
    return tuple(heights.values())


def _check_each_once(piles: dict[str, Cards], foundations: tuple[int, ...]) -> None:
    places = dict.fromkeys(cards_home(foundations), "its foundation")
    for place, pile in piles.items():
        for card in filter(None, pile):
            if card in places:
                raise ValueError(f"{card} is there twice ({places[card]}, and {place})")
            places[card] = place


def _column(words: list[str], number: int, rules: Rules) -> tuple[Pile, tuple[Card, ...]]:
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


def _waste(piles: dict[str, Cards], foundations: tuple[int, ...]) -> Cards:
    """The cards that lie nowhere else are under those of the waste that are shown."""
    shown = piles.get(BURIED, []) + piles["waste"]
    cards = [card for pile in piles.values() for card in pile]
    count = len(cards) + sum(foundations)
    if count > len(DECK) or (count < len(DECK) and BURIED in piles):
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
    if shown and not any(piles["waste"][-1:]):
        raise ValueError("the last card of the waste is face up, so name it")
    return waste


def _rules(stated: dict[str, Any], given: Rules | None) -> Rules:
    rules = Rules.from_dict(as_rules(given).to_dict() | stated)
    if given is not None and rules != given:
        raise ValueError(f"it has its own rules ({rules}): leave out rules=")
    return rules


def _pass_number(stated: object, given: int | None, rules: Rules) -> int:
    if None not in (stated, given) and stated != given:
        raise ValueError(f"it says that this is pass {stated}: leave out pass_number=")
    number = stated if given is None else given
    if number is not None:
        return whole_number(number, "pass_number", 1, rules.passes or MAX_PASSES)
    if rules.passes not in (None, 1):
        raise ValueError(
            f"it does not say which of the {rules.passes} passes this is: add such as 'pass 1'"
        )
    return 1
