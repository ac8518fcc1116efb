"""How the figures of a measure are put in words."""

from typing import NamedTuple

from klondike.languages.catalogue import Words, say


class Scale(NamedTuple):
    """A share, such as that of games won, is shown in per cent, and a gap in it in points."""

    name: str  # of the measure
    is_share: bool
    places: int = 1  # after the decimal point

    @property
    def factor(self) -> int:
        return 100 if self.is_share else 1

    def figure(self, value: float) -> str:
        return Words().number(value, f"z,.{self.places}{'%' if self.is_share else 'f'}")

    def gap(self, value: float, places: int | None = None, sign: str = "+") -> str:
        return Words().number(self.factor * value, f"{sign}z,.{places or self.places}f")

    def in_points(self, gap: str) -> str:
        return say("results.points", gap=gap) if self.is_share else gap

    def say(self, key: str, /, **values: object) -> str:
        """Wins have phrases of their own. The phrases for every other measure name it."""
        names = Words().text["measure_names"]
        measure = names.get(self.name or "unnamed", self.name)
        return say(f"{'wins' if self == WINS else 'measure'}.{key}", measure=measure, **values)


WINS = Scale("won", is_share=True)
