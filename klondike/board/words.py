"""What the board says, in each language. A language is one file in languages/."""

import reprlib
import string
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from babel import Locale

from klondike.engine.cards import PARENTS, Card
from klondike.engine.moves import IllegalMove, Move
from klondike.engine.view import View

LANGUAGES = {
    file.name.removesuffix(".toml"): file
    for file in (files(__package__) / "languages").iterdir()
    if file.name.endswith(".toml")
}


@cache
def _text(lang: str) -> dict[str, Any]:
    return tomllib.loads(LANGUAGES[lang].read_text("utf-8"))


class Words(string.Formatter):
    """``words("news.turned_up", card=card)`` is that phrase, with cases and plurals right."""

    def __init__(self, lang: str) -> None:
        if not isinstance(lang, str) or lang not in LANGUAGES:
            known = " or ".join(map(repr, sorted(LANGUAGES)))
            raise ValueError(f"lang must be {known}, not {reprlib.repr(lang)}")
        self.lang = lang
        self.text = _text(lang)
        self._plural = Locale.parse(lang).plural_form

    def __call__(self, key: str, /, **values: object) -> str:
        section, name = key.split(".")
        template = self.text[section][name]
        phrase = self.format(template, **values)
        return phrase[0].upper() + phrase[1:] if template.startswith("{") else phrase

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Card):
            return self.card(value, format_spec)
        if isinstance(value, Move):
            kind = "to_foundation" if value.column is None else "to_column"
            template = self.text["moves"][kind if value.card else "draw"]
            return self.format(template, card=value.card, column=(value.column or 0) + 1)
        if format_spec:
            forms = self.text["counts"][format_spec]
            return f"{value} {forms.get(self._plural(value), forms['other'])}"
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
