"""Positions made to order."""

from klondike import Card, Rules, View


def cards(text):
    return tuple(map(Card, text.split()))


def position(columns, *, waste="", stock="", up=(0, 0, 0, 0), best=0, trip=1, **rules):
    """Columns are written "# # 8S 7H | KD | ...", with # for a face-down card."""
    piles = (columns.split("|") + [""] * 7)[:7]
    return View(
        Rules(**rules),
        columns=tuple(cards(pile.replace("#", "")) for pile in piles),
        hidden=tuple(pile.count("#") for pile in piles),
        stock=cards(stock),
        waste=cards(waste),
        foundations=up,
        pass_number=trip,
        best=max(best, sum(up)),
    )
