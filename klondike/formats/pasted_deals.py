"""Finding other programs' deals in pasted text, among titles, commands and solvers' reports.

Each form's reader only lays the cards out. Deal checks that they are the right ones.
"""

from klondike.formats import pysol, shootme, solvitaire
from klondike.formats.dealt_cards import WORD, Piles
from klondike.support.files import as_text

MAX_WORDS = 30_000  # room for a solver's replay of a whole game


def read_deals(data: str | bytes) -> list[Piles]:
    """Every deal in the text, in any mix of forms. There is at least one."""
    text = as_text(data)
    if '"klondike-game"' in text:
        raise ValueError("it is a saved game, which Game.load reads")
    if len(WORD.findall(text)) > MAX_WORDS:
        raise ValueError("it is far too long for one deal of 52 cards")
    deals, text = solvitaire.take_deals(text)
    lines = list(shootme.without_replay(list(filter(WORD.search, text.splitlines()))))
    deals += shootme.read_diagrams(lines)
    deals += pysol.read_boards(lines)
    deals += shootme.read_digits(text)
    if not deals:
        raise ValueError(
            "it is not PySol's text (a 'Talon:' line, then a line for each column), Solvitaire's "
            "JSON, or ShootMe's 156 digits or numbered piles. For a number, use "
            "Deal.from_seed or Deal.from_pysol; for a position, Game.from_position"
        )
    return deals
