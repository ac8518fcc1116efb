"""A position as text. ``View.parse`` reads each of these forms back, with nothing lost."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from klondike.engine.cards import BY_SUIT, Card

if TYPE_CHECKING:
    from klondike.engine.view import View

Pile = tuple[Card | None, ...]  # None is a card whose face is not known


def as_table(view: View) -> str:
    """The cards as they lie, and then those that the player remembers."""
    fan, buried = view.waste[-view.rules.draw :], view.waste[: -view.rules.draw]
    piles = [["##"] * n + [*cards] for n, cards in zip(view.hidden, view.columns, strict=True)]
    lines = [
        f"stock {len(view.stock)}   waste {_words(fan)}   foundations {_foundations(view)}",
        " 1   2   3   4   5   6   7",
        *("  ".join(row).rstrip() for row in zip_longest(*piles, fillvalue="  ")),
    ]
    if any(view.stock):
        lines.append(f"seen in the stock: {_words(view.stock)}")
    if any(buried):
        lines.append(f"under the waste: {_words(buried)}")
    return "\n".join(lines + _history(view))


def as_lines(view: View, face_down: Sequence[Pile]) -> str:
    """A line for each pile. ``face_down`` has each column's unseen cards, and then the stock's."""
    *columns, stock = [[f"<{card}>" if card else "##" for card in pile] for pile in face_down]
    seen = list(filter(None, view.stock))
    lines = [
        f"{view.rules}, pass {view.pass_number}",
        f"stock {_words(seen + stock) if seen or any(face_down[-1]) else len(stock)}",
        f"waste {_words(view.waste)}",
        f"foundations {_foundations(view)}",
    ]
    for number, (down, up) in enumerate(zip(columns, view.columns, strict=True), 1):
        lines.append(f"{number}: {_words([*down, *up])}")
    return "\n".join(lines + _history(view))


def _history(view: View) -> list[str]:
    """What the cards do not show, yet decides when a game is lost or a strategy gives up."""
    counts = [f"turn_overs={view.turn_overs}"] if view.turn_overs else []
    return counts + ([f"best={view.best}"] if view.best > sum(view.foundations) else [])


def _words(cards: Iterable[str | None]) -> str:
    return " ".join(card or "##" for card in cards) or "--"


def _foundations(view: View) -> str:
    piles = zip(BY_SUIT, view.foundations, strict=True)
    return " ".join(suit[height - 1] if height else "--" for suit, height in piles)
