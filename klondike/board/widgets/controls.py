"""The buttons and switches beside the table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import ipywidgets

from klondike.board.actions import Action, Actions, News
from klondike.board.widgets.panel import button
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.languages.catalogue import Words

# Each button's key, in groups. A, B, M and X stay free, as a notebook's user presses them by habit.
_GROUPS = (
    {
        "resume": "c",
        "undo": "u",
        "redo": "r",
        "hint": "h",
        "restart": "o",
        "safe": "s",
        "finish": "e",
    },
    {"can_win": "q", "mistake": "l", "review": "v"},
    {"new_deal": "n", "winnable_deal": "g", "previous": "p", "next": "n"},
)
_HALF_WIDTH = ("undo", "redo", "hint", "restart")
_DRAW_KEY = "t"
_PASSES = {1, 2, 3, 4, 5}


class Controls(ipywidgets.Box):  # type: ignore[misc]
    """Hands ``act`` the action of a button or switch. ``by_key`` has the same actions by key."""

    def __init__(
        self, actions: Actions, words: Words, four_colour: bool, act: Callable[[Action], None]
    ) -> None:
        self._actions, self._words, self._act = actions, words, act
        self._following = False
        self.buttons: dict[str, ipywidgets.Button] = {}
        self.by_key: dict[str, Action] = {_DRAW_KEY: self._other_draw} if actions.switches else {}
        groups = [
            [self._button(name, key) for name, key in group.items() if name in actions.buttons]
            for group in _GROUPS
        ]

        def labelled(name: str) -> dict[str, str]:
            return dict.fromkeys(("description", "tooltip"), words(f"controls.{name}"))

        self.deal = ipywidgets.Text(continuous_update=False, **labelled("deal"))
        tooltips = [words("table.key", name=_DRAW_KEY.upper())] * 2
        self.draw = ipywidgets.ToggleButtons(options=(1, 3), tooltips=tooltips, **labelled("draw"))
        if actions.switches:
            self.draw.add_class(f"kl-key-{_DRAW_KEY}")
        self.passes = ipywidgets.Dropdown(**labelled("passes"))
        self.take_back = ipywidgets.Checkbox(indent=False, **labelled("take_back"))
        self.four_colour = ipywidgets.Checkbox(four_colour, indent=False, **labelled("four_colour"))
        self._on_change(self.deal, lambda: actions.choose_deal(self.deal.value))
        for switch in (self.draw, self.passes, self.take_back):
            self._on_change(switch, lambda: actions.choose_rules(self.rules))

        switches = [self.deal, self.draw, self.passes, self.take_back]
        for switch in switches:
            switch.disabled = not actions.switches
        groups.append([*switches, self.four_colour])
        super().__init__([ipywidgets.Box(group).add_class("kl-group") for group in groups if group])
        self.add_class("kl-controls")

    @property
    def rules(self) -> Rules:
        return Rules(self.draw.value, self.passes.value or None, self.take_back.value)

    def follow(self, game: Game) -> None:
        """Set the buttons and switches to a game, without acting on that."""
        usable = self._actions.usable(game)
        for name, made in self.buttons.items():
            made.disabled = not usable[name]
        if review := self.buttons.get("review"):
            (review.remove_class if game.status == "playing" else review.add_class)("kl-due")
        if offer := self._actions.shelf.offer:
            self.buttons["resume"].description = self._words("news.resume", n=offer.notes.moves)
        rules, seed = game.rules, game.deal.seed
        self._following = True
        try:
            limits = ((str(limit), limit) for limit in sorted(_PASSES | {rules.passes or 1}))
            options = ((self._words("controls.unlimited"), 0), *limits)
            if self.passes.options != options:
                self.passes.options = options
            self.passes.value = rules.passes or 0
            self.deal.value = "" if seed is None else str(seed)
            self.draw.value = rules.draw
            self.take_back.value = rules.take_back
        finally:
            self._following = False

    def _button(self, name: str, key: str) -> ipywidgets.Button:
        action = self.by_key[key] = partial(self._actions.press, name)
        label = self._words(f"controls.{name}")
        self.buttons[name] = button(label, key, self._words, partial(self._act, action))
        return self.buttons[name].add_class("kl-half" if name in _HALF_WIDTH else f"kl-{name}")

    def _on_change(self, switch: ipywidgets.Widget, action: Action) -> None:
        switch.observe(lambda _: None if self._following else self._act(action), "value")

    def _other_draw(self) -> News | None:
        return self._actions.choose_rules(
            replace(self.rules, draw=3 if self.draw.value == 1 else 1)
        )
