"""What the board says, in each language. A language is one file in languages/."""

import gettext
import reprlib
import string
import tomllib
from importlib.resources import files
from typing import Any

from klondike.engine.cards import PARENTS, Card
from klondike.engine.moves import IllegalMove, Move
from klondike.engine.view import View

LANGUAGES = {
    file.name.removesuffix(".toml"): file
    for file in (files(__package__) / "languages").iterdir()
    if file.name.endswith(".toml")
}


class Words(string.Formatter):
    """``words("news.turned_up", card=card)`` is that phrase, with cases and plurals right."""

    def __init__(self, lang: str) -> None:
        if not isinstance(lang, str) or lang not in LANGUAGES:
            known = " or ".join(map(repr, sorted(LANGUAGES)))
            raise ValueError(f"lang must be {known}, not {reprlib.repr(lang)}")
        self.lang = lang
        self.text = tomllib.loads(LANGUAGES[lang].read_text("utf-8"))
        self._plural = gettext.c2py(self.text["plural"])

    def __call__(self, key: str, **values: object) -> str:
        section, name = key.split(".")
        template = self.text[section][name]
        phrase = self.format(template, **values)
        return phrase[0].upper() + phrase[1:] if template.startswith("{") else phrase

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Card):
            return self.card(value, format_spec)
        if format_spec:
            return f"{value} {self.text['counts'][format_spec][self._plural(value)]}"
        return str(value)

    def card(self, card: Card, form: str = "") -> str:
        """A card's name in a grammatical case, or for "kind" just its colour and rank."""
        case = "name" if form in ("", "kind") else form
        colour = self.text["colours"][card.colour]
        return self.format(
            self.text["kind" if form == "kind" else "card"],
            rank=self.text["ranks"][case][card.rank - 1],
            suit=self.text["suits"][card.suit],
            colour=colour if isinstance(colour, str) else colour[card.rank - 1],
        )

    def refusal(self, error: IllegalMove) -> str:
        card = error.move.card
        parent = next(iter(PARENTS[card]), None) if card else None
        return self(f"refusals.{error.reason}", card=card, parent=parent, **error.details)

    def move(self, before: View, move: Move, after: View) -> str:
        """What a move did."""
        if move.card is None:
            if not before.stock:
                return self("news.turned_over")
            return self("news.drew", n=len(before.stock) - len(after.stock), card=after.waste[-1])
        if move.column is None:
            news = self("news.to_foundation", card=move.card)
        else:
            news = self("news.to_column", card=move.card, column=move.column + 1)
        source = before.column_of(move.card)
        if source is not None and before.hidden != after.hidden:
            news += " " + self("news.turned_up", card=after.columns[source][0])
        return news
