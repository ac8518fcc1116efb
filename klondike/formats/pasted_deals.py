"""Finding other programs' deals in pasted text, among titles, commands and solvers' reports.

Each form's reader only lays the cards out. Deal checks that they are the right ones.
"""

import re
from itertools import chain

from klondike.engine.deals import Deal
from klondike.formats import pysol, shootme, solvitaire
from klondike.formats.dealt_cards import WORD
from klondike.formats.phrases import rules_mentioned
from klondike.formats.position_grammar import TITLE
from klondike.support.files import as_text

MAX_WORDS = 30_000  # room for a solver's replay of a whole game
_START = re.compile(  # of a deal, after its heading
    r"""(talon|tableau\ piles)"?:
    | foundations?"?:\s*(\[|[CDHS]-|$)
    | <\w\w>                     # a face-down card
    | (\d{3}\W*){7}              # ShootMe's digits
    | \b8:(\W+\w\w){7}           # the stock in ShootMe's diagram
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def read_deal(data: str | bytes) -> Deal:
    """The one deal in the text, which may be there several times, in any mix of forms."""
    text = as_text(data)
    if '"klondike-game"' in text:
        raise ValueError("it is a saved game, which Game.load reads")
    if len(WORD.findall(text)) > MAX_WORDS:
        raise ValueError("it is far too long for one deal of 52 cards")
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
    text = "\n".join(shootme.without_replay(list(filter(WORD.search, text.splitlines()))))
    for line in _START.split(text, maxsplit=1)[0].splitlines():
        rules_mentioned(line, is_heading=not TITLE.match(line))  # which refuses unknown wordings
    said = [rules_mentioned(line, is_heading=False) for line in text.splitlines()]
    vars(deal)["stated_rules"] = tuple(dict.fromkeys(chain(*said)))  # the class is frozen
    return deal
