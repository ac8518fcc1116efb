"""The buttons and switches beside the felt. None of them ever comes, goes or moves."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets

from klondike.board.actions import Action, Actions, News
from klondike.board.widgets.panel import button, switch
from klondike.engine.game import Game
from klondike.engine.rules import MAX_DRAW

# Each button's key, in groups. A, B, M and X stay free, as a notebook's user presses them by habit.
_GROUPS = (
    dict(resume="c", undo="u", redo="r", hint="h", restart="o", safe="s", finish="e"),  # noqa: C408
    {"can_win": "q", "mistake": "l", "review": "v", "other_draw": "t"},  # the last is never seen
    {"new_deal": "n", "winnable_deal": "g", "previous": "p", "next_deal": "n", "give_up": "g"},
)
_PASSES = {1, 2, 3, 4, 5}


class Controls(ipywidgets.Box):  # type: ignore[misc]
    """Hands ``act`` the action of a button or switch."""

    def __init__(self, actions: Actions, four_colour: bool, act: Callable[[Action], None]) -> None:
        self._actions, self._words, self._act = actions, actions.words, act
        self._following = False
        self.buttons: dict[str, ipywidgets.Button] = {}
        usable = actions.usable(actions.game)
        groups = [
            [self._button(name, key) for name, key in group.items() if name in usable]
            for group in _GROUPS
        ]
        self.deal = self._switch("deal", ipywidgets.Text, actions.choose_deal)
        spaces = [(self._words(f"controls.{value}"), value) for value in ("kings", "any")]
        self.rules = {
            "draw": self._rule("draw", ipywidgets.Dropdown, options=range(1, MAX_DRAW + 1)),
            "passes": self._rule("passes", ipywidgets.Dropdown),
            "spaces": self._rule("spaces", ipywidgets.Dropdown, options=spaces),
            "take_back": self._rule("take_back", ipywidgets.Checkbox),
            "split_runs": self._rule("split_runs", ipywidgets.Checkbox),
        }
        self.rules["draw"].add_class("kl-key-t")
        for each in (self.deal, *self.rules.values()):
            each.disabled = "new_deal" not in usable

        self.four_colour = self._switch(
            "four_colour", ipywidgets.Checkbox, lambda _: None, value=four_colour
        )
        self.reveal = self._switch("reveal", ipywidgets.Checkbox, actions.reveal)
        self.why = ipywidgets.Label().add_class("kl-why")
        reveal = [self.reveal] if "reveal" in usable else []
        groups.append([self.deal, *self.rules.values(), self.four_colour, *reveal, self.why])
        boxes = [ipywidgets.Box(group).add_class("kl-group") for group in groups if group]
        super().__init__(boxes, _dom_classes=["kl-controls"])

    def follow(self, game: Game) -> None:
        """Set the buttons and switches to a game, without acting on that."""
        actions, usable = self._actions, self._actions.usable(game)
        for name, made in self.buttons.items():
            made.disabled = not usable[name]
        self.why.value = actions.unsupported(game) if "hint" in usable else ""
        if review := self.buttons.get("review"):
            (review.add_class if actions.is_over(game) else review.remove_class)("kl-due")
        limits = [(str(limit), limit) for limit in sorted(_PASSES | {game.rules.passes or 1})]
        self._following = True
        try:
            self.rules["passes"].options = [(self._words("controls.unlimited"), 0), *limits]
            for name, each in self.rules.items():
                each.value = 0 if (value := getattr(game.rules, name)) is None else value
            self.deal.value = "" if game.deal.seed is None else str(game.deal.seed)
            self.reveal.value = actions.revealed
        finally:
            self._following = False

    def _button(self, name: str, key: str) -> ipywidgets.Button:
        label, action = self._words(f"controls.{name}"), partial(self._actions.press, name)
        self.buttons[name] = button(label, key, self._words, partial(self._act, action))
        return self.buttons[name].add_class(f"kl-{name}")

    def _switch(self, name: str, kind: type, do: Callable[[Any], News | None], **more: Any) -> Any:
        def changed(value: Any) -> None:
            if not self._following:
                self._act(partial(do, value))

        return switch(kind, self._words(f"controls.{name}"), changed, **more)

    def _rule(self, name: str, kind: type, **more: Any) -> Any:
        def choose(value: Any) -> News | None:
            unlimited = name == "passes" and not value  # a list's value cannot be None
            return self._actions.choose_rules(**{name: None if unlimited else value})

        return self._switch(name, kind, choose, **more)
