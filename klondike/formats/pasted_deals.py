"""Finding other programs' deals in pasted text, among titles, commands and solvers' reports.

Each form's reader only lays the cards out. Deal checks that they are the right ones.
"""

import re

from klondike.engine.deals import Deal
from klondike.formats import pysol, shootme, solvitaire
from klondike.formats.dealt_cards import WORD
from klondike.formats.phrases import take_rules
from klondike.formats.position_grammar import TITLE
from klondike.support.files import as_text

MAX_WORDS = 30_000  # room for a solver's replay of a whole game
_PRINTED_POSITION = re.compile(r"\bfoundations( --| \w[CDHS]){4}")
_DEALS_OWN_WORDS = re.compile(
    r"""\b(1\d?|[2-9ATJQK])([CDHS]\b|[♣♦♥♠♧♢♡♤])  # a card
    | \b[CDHS]-0 | \b\d\d?: | \d{3,}              # an empty foundation, a pile's number, digits
    | \b(talon|stock|waste|foundation|freecell|tableau|pile|column|klondike|and|with)s?\b
    | ```\w*                                       # a fence round code
    """,
    re.IGNORECASE | re.VERBOSE,
)


def read_deal(data: str | bytes) -> Deal:
    """The one deal in the text, which may be there several times, in any mix of forms."""
    text = as_text(data)
    if '"klondike-game"' in text:
        raise ValueError("it is a saved game, which Game.load reads")
    if len(WORD.findall(text)) > MAX_WORDS:
        raise ValueError("it is far too long for one deal of 52 cards")
    if _PRINTED_POSITION.search(text):
        raise ValueError(
            "it has a position. View.parse reads one, and so does Game.from_position if every "
            "card is named"
        )
    piles, rest = solvitaire.take_deals(text)
    lines = list(shootme.without_replay(list(filter(WORD.search, rest.splitlines()))))
    piles += shootme.read_diagrams(lines)
    piles += pysol.read_boards(lines)
    piles += shootme.read_digits(rest)
    deals = {Deal(columns, stock) for columns, stock in piles}
    if len(deals) > 1:
        raise ValueError(f"it has {len(deals)} different deals; give one deal at a time")
    if not deals:
        raise ValueError(
            "it is not PySol's text (a 'Talon:' line, then a line for each column), Solvitaire's "
            "JSON, or ShootMe's 156 digits or numbered piles. For a number, use "
            "Deal.from_seed or Deal.from_pysol; for a typed position, Game.from_position"
        )
    (deal,) = deals
    stated: list[tuple[str, object]] = []
    unread = []
    for line in shootme.without_replay(list(filter(WORD.search, text.splitlines()))):
        rules, rest = take_rules(line)
        stated += rules
        is_known = TITLE.match(line) or shootme.OWN_LINE.search(line)
        if not is_known and re.search(r"\w", _DEALS_OWN_WORDS.sub("", rest)):
            unread.append(line.strip())
    vars(deal).update(stated_rules=tuple(dict.fromkeys(stated)), other_lines=tuple(unread))
    return deal
