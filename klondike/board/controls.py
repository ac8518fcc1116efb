"""The buttons and switches beside the table."""

from collections.abc import Callable

import ipywidgets

from klondike.board.words import Words
from klondike.engine.game import Game
from klondike.engine.rules import Rules

_BUTTON_GROUPS = (
    ("undo", "redo", "hint", "restart", "finish"),
    ("can_win", "mistake"),
    ("new_deal", "winnable_deal", "previous"),
)
_HALF_WIDTH = ("undo", "redo", "hint", "restart")
_PASSES = {1, 2, 3, 4, 5}


class Controls(ipywidgets.Box):  # type: ignore[misc]
    """Calls ``act`` with a button's name, or with "deal", "rules" or "colours" for a switch."""

    def __init__(self, words: Words, four_colour: bool, act: Callable[[str], None]) -> None:
        label = words.text["controls"]
        self._unlimited = label["unlimited"]
        self._following = False
        self.buttons = {}
        for name in (name for group in _BUTTON_GROUPS for name in group):
            self.buttons[name] = ipywidgets.Button(description=label[name])
            self.buttons[name].on_click(lambda _, name=name: act(name))
        for name in _HALF_WIDTH:
            self.buttons[name].add_class("kl-half")

        self.deal = ipywidgets.Text(description=label["deal"], continuous_update=False)
        self.draw = ipywidgets.ToggleButtons(description=label["draw"], options=(1, 3))
        self.passes = ipywidgets.Dropdown(description=label["passes"])
        self.take_back = ipywidgets.Checkbox(description=label["take_back"], indent=False)
        self.four_colour = ipywidgets.Checkbox(
            four_colour, description=label["four_colour"], indent=False
        )
        switches = {
            self.deal: "deal",
            **dict.fromkeys((self.draw, self.passes, self.take_back), "rules"),
            self.four_colour: "colours",
        }
        for switch, name in switches.items():
            switch.observe(lambda _, name=name: None if self._following else act(name), "value")

        groups = [[self.buttons[name] for name in group] for group in _BUTTON_GROUPS]
        boxes = [ipywidgets.Box(group) for group in (*groups, list(switches))]
        for box in boxes:
            box.add_class("kl-group")
        super().__init__(boxes)
        self.add_class("kl-controls")

    @property
    def rules(self) -> Rules:
        return Rules(self.draw.value, self.passes.value or None, self.take_back.value)

    def follow(self, game: Game) -> None:
        """Set the switches to a game's deal and rules, without acting on that."""
        rules, seed = game.rules, game.deal.seed
        self._following = True
        try:
            limits = sorted(_PASSES | {rules.passes or 1})
            options = ((self._unlimited, 0), *((str(limit), limit) for limit in limits))
            if self.passes.options != options:
                self.passes.options = options
            self.passes.value = rules.passes or 0
            self.deal.value = "" if seed is None else str(seed)
            self.draw.value = rules.draw
            self.take_back.value = rules.take_back
        finally:
            self._following = False

    def enable(self, **usable: bool) -> None:
        for name, value in usable.items():
            self.buttons[name].disabled = not value
        finish = self.buttons["finish"]
        finish.button_style = "" if finish.disabled else "success"
