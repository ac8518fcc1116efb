"""The options that players choose before a game, and how code says which of them it supports."""

from __future__ import annotations

import reprlib
from collections.abc import Container, Mapping
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Literal

from klondike.engine.cards import CHILDREN, DECK, KINGS, Card
from klondike.support.validation import one_of, true_or_false, whole_number

MAX_DRAW = 7
MAX_PASSES = 1_000_000

# How a printed game and a typed position name each departure from the usual rules.
HOUSE_RULES: dict[tuple[str, object], str] = {
    ("take_back", False): "no take-back",
    ("spaces", "any"): "any card fills a space",
    ("split_runs", False): "no split runs",
}

ANY = None  # in a statement of the rules that some code supports: every value of this option
Supported = Mapping[str, Container[object] | None]  # such as {"draw": (1, 3), "passes": ANY}


class UnsupportedRule(ValueError):
    """Some code, such as the solver, was given a rule that it cannot honour."""


@dataclass(frozen=True, repr=False)
class Rules:
    """The options of a game.

    :param draw: How many cards a draw turns, from 1 to 7.
    :param passes: How many trips through the stock are allowed, the first included.
        ``None`` means that there is no limit.
    :param take_back: Whether the top card of a foundation may return to a column.
    :param spaces: What may fill an empty column: ``"kings"``, or ``"any"`` card or run.
    :param split_runs: Whether part of a column's face-up cards may move to another column.
        If not, they move only all together.

    >>> print(klondike.Rules(draw=3, passes=1))
    draw 3, 1 pass
    >>> print(klondike.Rules(spaces="any", split_runs=False))
    draw 1, unlimited passes, any card fills a space, no split runs
    """

    draw: int = 1
    passes: int | None = None
    take_back: bool = True
    _: KW_ONLY
    spaces: Literal["kings", "any"] = "kings"
    split_runs: bool = True

    def __post_init__(self) -> None:
        checked = vars(self)  # a frozen dataclass cannot assign to its fields
        checked["draw"] = whole_number(self.draw, "draw", 1, MAX_DRAW)
        if self.passes is not None:
            accepted = f"a whole number from 1 to {MAX_PASSES:,}, or None for no limit"
            checked["passes"] = whole_number(self.passes, "passes", 1, MAX_PASSES, accepted)
        checked["take_back"] = true_or_false(self.take_back, "take_back")
        checked["spaces"] = one_of(self.spaces, "spaces", ("kings", "any"))
        checked["split_runs"] = true_or_false(self.split_runs, "split_runs")

    @property
    def children(self) -> Mapping[Card, tuple[Card, ...]]:
        """For each card, the cards that may lie on it in a column."""
        return CHILDREN

    @property
    def space_fillers(self) -> tuple[Card, ...]:
        """The cards that may go to an empty column."""
        return DECK if self.spaces == "any" else KINGS

    @property
    def house_rules(self) -> list[tuple[str, object]]:
        """Each option that departs from the usual game, with its value, except draw and passes."""
        return [option for option in vars(self).items() if option in HOUSE_RULES]

    def unsupported(self, supported: Supported) -> str:
        """Name the options that lie outside ``supported``. The text is empty if there are none.

        ``supported`` gives the values that some code can honour, by option. An option that it does
        not name must have its default, so a rule that is added later is never ignored.

        >>> klondike.Rules(draw=2, spaces="any").unsupported({"draw": (1, 2, 3)})
        "spaces='any'"
        """
        refused = []
        for option in fields(self):
            value, allowed = (
                getattr(self, option.name),
                supported.get(option.name, [option.default]),
            )
            if allowed is not ANY and value not in allowed:
                refused.append(f"{option.name}={value!r}")
        return ", ".join(refused)

    def require(self, supported: Supported, who: str) -> None:
        """Raise ``UnsupportedRule``, in the name of ``who``, unless these rules are supported."""
        if refused := self.unsupported(supported):
            raise UnsupportedRule(f"{who} does not support the rule {refused}")

    def to_dict(self) -> dict[str, Any]:
        """The options, as files store them."""
        return dict(vars(self))

    @classmethod
    def from_dict(cls, options: Mapping[str, Any]) -> Rules:
        """The rules that ``to_dict`` gave. A missing option has its default."""
        known = {option.name for option in fields(cls)}
        for name in options:
            if name not in known:
                raise ValueError(
                    f"it has the unknown rule {reprlib.repr(name)}, so it seems to come from a "
                    "newer version: upgrade to a newer klondike"
                )
        try:
            return cls(**options)
        except TypeError as error:
            raise ValueError(str(error)) from None

    def __str__(self) -> str:
        passes = {None: "unlimited passes", 1: "1 pass"}.get(self.passes, f"{self.passes} passes")
        others = [HOUSE_RULES[option] for option in self.house_rules]
        return ", ".join([f"draw {self.draw}", passes, *others])

    def __repr__(self) -> str:
        shown = {"draw": self.draw, "passes": self.passes, "take_back": self.take_back}
        options = [f"{name}={value!r}" for name, value in (shown | dict(self.house_rules)).items()]
        return f"Rules({', '.join(options)})"


def as_rules(rules: Rules | None) -> Rules:
    """Wherever rules are wanted, ``None`` stands for the usual ones."""
    if rules is None:
        return Rules()
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, such as Rules(draw=3), not {reprlib.repr(rules)}")
    return rules
