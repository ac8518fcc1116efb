"""Looking up a phrase in a language. A language is a folder of TOML files beside this one."""

import reprlib
import string
import tomllib
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

from babel import Locale
from babel.numbers import get_decimal_symbol, get_group_symbol

from klondike.engine.cards import PARENTS, Card
from klondike.engine.moves import IllegalMove, Move
from klondike.engine.rules import Rules
from klondike.engine.view import View

_FOLDER = Path(__file__).parent
LANGUAGES = sorted(file.parent.name for file in _FOLDER.glob("*/cards.toml"))
_USERS_TEXT = ("{name", "{first", "{title")  # a phrase that begins so gets no capital letter
_default = "en"


def set_language(lang: str) -> None:
    """Choose the language of results, solver answers, plots, checks and new boards.

    >>> klondike.set_language("lt")
    >>> klondike.compare(klondike.strategies.expert, 21).caption.split(";")[0]
    '21 dalijimas'
    >>> klondike.set_language("en")
    """
    global _default
    _default = Words(lang).lang


def say(key: str, /, **values: object) -> str:
    """A phrase in the language that ``set_language`` chose."""
    return Words()(key, **values)


@cache
def _text(lang: str) -> dict[str, Any]:
    """All the files of a language as one. Several of them may add to the same section."""
    text: dict[str, Any] = {}
    for file in sorted((_FOLDER / lang).glob("*.toml")):
        for name, part in tomllib.loads(file.read_text("utf-8")).items():
            text[name] = text[name] | part if name in text else part
    return text


class Words(string.Formatter):
    """``words("news.turned_up", card=card)`` is that phrase, with cases and plurals right."""

    def __init__(self, lang: str | None = None) -> None:
        lang = _default if lang is None else lang
        if not isinstance(lang, str) or lang not in LANGUAGES:
            known = " or ".join(map(repr, LANGUAGES))
            raise ValueError(f"lang must be {known}, not {reprlib.repr(lang)}")
        self.lang = lang
        self.text = _text(lang)
        self._locale = Locale.parse(lang)

    def __call__(self, key: str, /, **values: object) -> str:
        section, name = key.split(".")
        template = self.text[section][name]
        phrase = self.format(template, **values)
        capital = template.startswith("{") and not template.startswith(_USERS_TEXT)
        return phrase[0].upper() + phrase[1:] if capital else phrase

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Card):
            return self.card(value, format_spec)
        if isinstance(value, Move):
            kind = "to_foundation" if value.column is None else "to_column"
            template = self.text["moves"][kind if value.card else "draw"]
            return self.format(template, card=value.card, column=(value.column or 0) + 1)
        if isinstance(value, Rules):
            return self.rules(value)
        if forms := self.text["counts"].get(format_spec):
            noun = forms.get(self._locale.plural_form(value), forms["other"])
            return f"{self.number(value, ',')} {noun}"
        if isinstance(value, Real):
            return self.number(value, format_spec)
        return format(value, format_spec)

    def number(self, value: Any, format_spec: str = ",") -> str:
        """A number in one of Python's formats, with this language's separators."""
        symbols = {
            ",": get_group_symbol(self._locale),
            ".": get_decimal_symbol(self._locale),
            "%": self._locale.percent_formats[None].suffix[0],
        }
        return "".join(symbols.get(sign, sign) for sign in format(value, format_spec))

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

    def rules(self, rules: Rules) -> str:
        """The rules in words, such as "draw 3, 1 pass"."""
        passes = self("rules.passes", n=rules.passes) if rules.passes else self("rules.unlimited")
        others = [self(f"rules.{name}_{value}".lower()) for name, value in rules.house_rules]
        return ", ".join([self("rules.draw", n=rules.draw), passes, *others])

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
