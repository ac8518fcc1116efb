"""A Gymnasium environment: ``gymnasium.make("klondike.learning:Klondike-v0")``.

The observation, the mask and the reward all follow from the view, so an agent cannot peek.
"""

from __future__ import annotations

import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.engine.cards import BY_SUIT
from klondike.engine.dead_ends import is_lost, within_reach
from klondike.engine.deals import Deal, as_deal
from klondike.engine.game import Game
from klondike.engine.moves import ALL_MOVES, DRAW, Move
from klondike.engine.printing import Pile
from klondike.engine.rules import Rules, as_rules
from klondike.engine.view import View, after, opening
from klondike.strategies.autoplay import MAX_MOVES
from klondike.strategies.scored.tableau import tableau_of
from klondike.strategies.scored.useful import ORDER, options
from klondike.support.validation import MAX_SEED, as_seed, one_of, true_or_false, whole_number

try:
    import gymnasium
except ModuleNotFoundError as error:
    if error.name != "gymnasium":
        raise
    raise ModuleNotFoundError(
        "learning needs two more packages, those of the extra [learn]. Install them, and retry.\n"
        "In a notebook:  %pip install gymnasium scikit-learn\n"
        "In a terminal:  python -m pip install gymnasium scikit-learn",
        name=error.name,
    ) from None

__all__ = ["ACTIONS", "MOVES", "KlondikeEnv"]

Observation = NDArray[np.int64]
Info = dict[str, Any]

MOVES = ALL_MOVES  # by action: AC>1 to AC>7, AC>F, AD>1 and so on, and last the draw
ACTIONS = {move: action for action, move in enumerate(MOVES)}

_STOCK, _FOUNDATION = 8, 9  # places; 0 is unseen, and 1 to 7 are the columns
_MANY_PASSES = 10
_IDLE = 2  # turn-overs with no card moved: a whole pass has gone by
_LOST_CHECK = 50  # moves: asking costs several steps, and a lost game stays lost and earns nothing
_FIRST_TRAINING_DEAL = 10**9  # results are reported on lower seeds


class KlondikeEnv(gymnasium.Env[Observation, Any]):
    """One game an episode. ``easy`` offers only useful moves, and pays for turning cards up.

    ``include_view=False`` leaves ``info["view"]`` out, for tools that want only numbers there.

    >>> from klondike.learning import KlondikeEnv
    >>> observation, info = KlondikeEnv(easy=True, include_view=False).reset(seed=7)
    >>> len(observation), list(info)
    (116, ['action_mask', 'refused'])
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules | None = None,
        easy: bool = False,
        render_mode: str | None = None,
        *,
        include_view: bool = True,
    ) -> None:
        self.rules, self.easy = as_rules(rules), true_or_false(easy, "easy")
        self._rules_given = rules  # with none, a position is played under its own
        self.render_mode = one_of(render_mode, "render_mode", ["ansi", "rgb_array", None])
        self.include_view = true_or_false(include_view, "include_view")
        self.action_space = gymnasium.spaces.Discrete(len(MOVES))
        self.observation_space = gymnasium.spaces.MultiDiscrete(list(_Observer.SIZES))
        self._start(Deal.from_seed(0))

    def _start(self, deal: Deal) -> None:
        self._deal, self._view = deal, opening(deal, self._rules_given)
        self._observer = _Observer()
        self._moves: list[Move] = []
        self._offered: list[Move] = self._offer(self._view)

    @property
    def game(self) -> Game:
        """The game so far, to replay or save. It holds the deal, so it is not for the agent."""
        return Game.from_moves(self._deal, self._view.rules, self._moves)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Start ``options["deal"]``, or deal number ``seed``, or else one picked at random."""
        if options and options.keys() != {"deal"}:
            raise ValueError(f"the only option is 'deal', not {reprlib.repr(options)}")
        seed = None if seed is None else as_seed(seed)
        super().reset(seed=seed)
        deal = options["deal"] if options else seed
        if deal is None:
            deal = int(self.np_random.integers(_FIRST_TRAINING_DEAL, MAX_SEED))
        self._start(as_deal(deal))
        return self._observer.observe(self._view), self._info(refused=False)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Play an action, or a move's text. One that the mask rules out only costs 1."""
        move, old = _as_move(action), self._view
        refused, reward = move not in self._offered, -1
        if not refused:
            new = self._view = after(old, move, self._deal)
            self._moves.append(move)
            self._offered = self._offer(new)
            if self.easy:
                reward = (new.hidden != old.hidden) + (not self._offered and new.won)
            else:
                reward = new.best - old.best
        observation = self._observer.observe(self._view)
        return observation, float(reward), not self._offered, False, self._info(refused)

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action on offer, as in ``info["action_mask"]``."""
        mask = np.zeros(len(MOVES), np.int8)
        for move in self._offered:
            mask[ACTIONS[move]] = 1
        return mask

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return _pixels(self.game)
        return str(self._view) if self.render_mode else None

    def _offer(self, view: View) -> list[Move]:
        """The moves that the mask allows. There are none when the episode is over."""
        if self.easy:
            return _useful(view)
        if len(self._moves) % _LOST_CHECK == 0 and is_lost(view):
            return []
        return view.legal_moves()

    def _info(self, refused: bool) -> Info:
        view = {"view": self._view} if self.include_view else {}
        return {"action_mask": self.action_masks(), **view, "refused": refused}


class _Observer:
    """The views of one game as numbers, laid out as in docs/students/learning.md.

    It rewrites only the piles that have changed since the last view.
    """

    SIZES = (*[_FOUNDATION + 1] * 52, *[24] * 52, *[7] * 7, 25, 25, _MANY_PASSES + 1, _IDLE + 1, 53)

    def __init__(self) -> None:
        self._numbers = bytearray(len(self.SIZES))
        self._talon: Pile = ()  # the waste and then the stock, which a draw leaves in order
        self._columns: tuple[Pile, ...] = ((),) * 7
        self._foundations: tuple[int, ...] = (0, 0, 0, 0)

    def observe(self, view: View) -> Observation:
        rules, columns, hidden, stock, waste, foundations, pass_number, turn_overs, best = view
        numbers, talon = self._numbers, waste + stock
        if talon != self._talon:
            self._place(_STOCK, talon, self._talon)
            self._talon, numbers[111] = talon, stock.count(None)
        if columns is not self._columns:
            for i, old in enumerate(self._columns):
                if columns[i] is not old:
                    self._place(i + 1, columns[i], old)
                    numbers[104 + i] = hidden[i]
            self._columns = columns
        if foundations is not self._foundations:
            for suit, old_height, height in zip(
                BY_SUIT, self._foundations, foundations, strict=True
            ):
                if height > old_height:
                    self._place(_FOUNDATION, suit[:height], suit[:old_height])
            self._foundations = foundations
        numbers[112] = len(waste)
        passes_left = rules.passes - pass_number if rules.passes else _MANY_PASSES
        numbers[113] = passes_left if passes_left < _MANY_PASSES else _MANY_PASSES  # min is slower
        numbers[114] = turn_overs if turn_overs < _IDLE else _IDLE
        numbers[115] = best - sum(foundations)
        return np.frombuffer(numbers, np.uint8).astype(np.int64)

    def _place(self, place: int, pile: Pile, old: Pile) -> None:
        """Note where a pile's cards lie, unless they lay there in the old pile too."""
        kept = min(len(pile), len(old))
        for position in range(kept if pile[:kept] == old[:kept] else 0, len(pile)):
            if card := pile[position]:
                i = ORDER[card]
                self._numbers[i], self._numbers[52 + i] = place, position


def _as_move(action: Any) -> Move:
    if isinstance(action, str):
        return action if isinstance(action, Move) else Move(action)
    return MOVES[whole_number(action, "an action", 0, len(MOVES) - 1)]


def _useful(view: View) -> list[Move]:
    """The useful moves and the draw, or none where a scored strategy gives up."""
    if moves := [option.move for option in options(view)]:
        return [*moves, DRAW] if view.can_draw and view.turn_overs < _IDLE else moves
    coming = None in view.stock or not tableau_of(view).playable.isdisjoint(within_reach(view))
    return [DRAW] if coming else []


def _pixels(game: Game) -> NDArray[np.uint8]:
    """The board's picture, always of one size, as a video needs."""
    from klondike.board.rendering import layout, picture

    image = picture.picture(game).image()
    rows = np.arange(image.width * layout.HEIGHT // layout.WIDTH)
    return np.asarray(image).take(rows, axis=0, mode="clip")


gymnasium.register(
    "Klondike-v0", f"{__name__}:KlondikeEnv", max_episode_steps=MAX_MOVES, disable_env_checker=True
)
