"""A position as the player knows it, and the rules for moving from one to the next."""

from __future__ import annotations

import reprlib
from collections.abc import Hashable, Iterator
from functools import cache
from random import Random
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from klondike.engine.cards import BY_SUIT, DECK, KING, SUITS, Card, cards_home, suit_index
from klondike.engine.deals import Deal, StartPosition, rules_for, still_face_down
from klondike.engine.moves import DRAW, TO_COLUMN, TO_FOUNDATION, IllegalMove, Move
from klondike.engine.printing import Pile, as_lines, as_table
from klondike.engine.random import shuffled
from klondike.engine.rules import Rules
from klondike.support.validation import check_rng

if TYPE_CHECKING:
    from klondike.engine.game import Game

T = TypeVar("T")


class View(NamedTuple):
    """All that a player with perfect memory knows, and nothing else. It never changes.

    :param rules: The game's ``Rules``.
    :param columns: The face-up cards of each column, bottom card first.
    :param hidden: How many face-down cards lie beneath them.
    :param stock: The stock, first drawn first, with ``None`` for a card not seen yet.
    :param waste: The waste. Only its last card can be played.
    :param foundations: How many clubs, diamonds, hearts and spades are on the foundations.
    :param pass_number: Which trip through the stock this is.
    :param turn_overs: How often the waste was turned over since a card was last moved.
    :param best: The most cards that the foundations have held.

    >>> view = klondike.Game(7).view
    >>> view.columns[1], view.hidden[1]
    ((4S,), 1)
    >>> view.legal_moves()
    [draw]
    """

    rules: Rules
    columns: tuple[tuple[Card, ...], ...]
    hidden: tuple[int, ...]
    stock: tuple[Card | None, ...]
    waste: tuple[Card, ...] = ()  # ``parse`` may put None under the last card
    foundations: tuple[int, ...] = (0, 0, 0, 0)
    pass_number: int = 1
    turn_overs: int = 0
    best: int = 0

    @staticmethod
    def parse(
        text: str | bytes, rules: Rules | None = None, *, pass_number: int | None = None
    ) -> View:
        """Read a position as ``print`` shows it, or with a line such as "3: ## ## 7H" for a column.

        The text may state the ``rules`` and the ``pass_number`` itself. A card that it does not
        name stays unknown. A ``ValueError`` names the first word that is not understood.

        >>> text = "draw 3; stock 0; foundations KC KD KH JS; 1:; 2: ## QS; 3:; 4:; 5:; 6:; 7:"
        >>> view = klondike.View.parse(text)
        >>> view.rules.draw, view.columns[1], view.unknown_cards
        (3, (QS,), [KS])
        """
        from klondike.formats.positions import read_position

        if not isinstance(text, str | bytes):
            raise TypeError(f"View.parse takes text, such as str(view), not {reprlib.repr(text)}")
        try:
            return read_position(text, rules, pass_number)
        except ValueError as error:
            raise ValueError(f"cannot read the position: {error}") from None

    def sample(self, rng: Random) -> Game:
        """A game that looks like this view, with the unknown cards dealt uniformly at random.

        ``rng`` is a ``random.Random``, as a strategy is given. The game has no moves yet, and
        the cards that are unseen here are unseen in it too.

        >>> import random
        >>> view = klondike.Game(7).view
        >>> view.sample(random.Random(1)).view == view
        True
        """
        from klondike.engine.game import Game

        check_rng(rng)
        guesses = iter(shuffled(self.unknown_cards, rng.getrandbits(64)))
        face_down = [_filled(pile, guesses) for pile in face_down_piles(self)]
        view = View(*self)._replace(waste=_filled(self.waste, guesses))
        return Game(_start_position(view, face_down))

    @property
    def key(self) -> Hashable:
        """Equal for two views just when the rules let them go on alike. Use it in a set or a dict.

        It leaves out how the position came about, such as how often the waste was turned over.

        >>> game = klondike.Game.from_moves(7, klondike.Rules(draw=3), ["draw"] * 18)
        >>> game.views[9] == game.views[18], game.views[9].key == game.views[18].key
        (False, True)
        """
        if self.won:
            return "won"
        rules, cards = self.rules, len(self.stock) + len(self.waste)
        passes_left = rules.passes - self.pass_number if rules.passes and cards else None
        piles = self.columns, self.hidden, self.stock, self.waste, self.foundations
        return *piles, passes_left, min(rules.draw, cards), *rules.house_rules

    @property
    def unknown_cards(self) -> list[Card]:
        """The cards whose places this view does not give."""
        piles = (*self.columns, *face_down_piles(self), self.stock, self.waste)
        known = cards_home(self.foundations).union(*piles)
        return [card for card in DECK if card not in known]

    @property
    def won(self) -> bool:
        """Are all 52 cards on the foundations?"""
        return sum(self.foundations) == 52

    @property
    def last_pass(self) -> bool:
        """Do the rules forbid turning the waste over again?"""
        return self.pass_number == self.rules.passes

    @property
    def can_draw(self) -> bool:
        """Is "draw" a legal move? On an empty stock, it turns the waste over."""
        return bool(self.stock or (self.waste and not self.last_pass))

    def height(self, suit: str) -> int:
        """How many cards of a suit are on its foundation."""
        return self.foundations[suit_index(suit)]

    def column_of(self, card: str | None) -> int | None:
        """The index of the column in which a card lies face up, if it does."""
        if card is not None and type(card) is not Card:
            card = Card(card)
        for i, column in enumerate(self.columns):
            if card in column:
                return i
        return None

    def legal_moves(self) -> list[Move]:
        """Moves to a foundation by suit, then moves to column 1, 2 and so on, then the draw."""
        wanted, tops = foundation_ends(self.foundations)
        if not wanted:  # the game is won
            return []
        columns, waste, moves = self.columns, self.waste[-1:], []
        movable = set(waste).union(*columns)
        if not movable.isdisjoint(wanted):
            uncovered = [run[-1] for run in (waste, *columns) if run]
            moves = [TO_FOUNDATION[card] for card in wanted if card in uncovered]
        rules = self.rules
        if not rules.split_runs:
            movable.difference_update(*[run[1:] for run in columns])
        if rules.take_back:
            movable.update(tops)
        children = rules.children
        for i, run in enumerate(columns):
            for card in children[run[-1]] if run else rules.space_fillers:
                if card in movable:
                    moves.append(TO_COLUMN[card][i])
        if self.can_draw:
            moves.append(DRAW)
        return moves

    def __str__(self) -> str:
        return f"{self.rules}, pass {self.pass_number}\n{as_table(self)}"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from klondike.board.rendering.picture import mimebundle

        return mimebundle(self)


class TypedView(View):
    """A view whose text names face-down cards, as in <KH>. So it knows more than a player does."""

    face_down: tuple[Pile, ...]  # of each column, and then of the stock

    @property
    def key(self) -> Hashable:
        return super().key, self.face_down

    def _replace(self, /, **changes: object) -> View:  # type: ignore[override]
        return View(*self)._replace(**changes)  # type: ignore[arg-type]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypedView) and (*self, self.face_down) == (*other, other.face_down)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((*self, self.face_down))

    def __str__(self) -> str:
        return as_lines(self, self.face_down)


def face_down_piles(view: View) -> tuple[Pile, ...]:
    """The unseen cards of each column, and then of the stock: None, unless a text named them."""
    if isinstance(view, TypedView):
        return view.face_down
    return tuple((None,) * count for count in (*view.hidden, view.stock.count(None)))


@cache
def foundation_ends(heights: tuple[int, ...]) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
    """The cards that the foundations want next, and the cards now on top of them."""
    piles = list(zip(BY_SUIT, heights, strict=True))
    wanted = tuple(suit[height] for suit, height in piles if height < KING)
    return wanted, tuple(suit[height - 1] for suit, height in piles if height)


def opening(deal: Deal, rules: Rules | None) -> View:
    """The view before the first move."""
    rules = rules_for(deal, rules)
    if isinstance(deal, StartPosition):
        return deal.under(rules).view
    return View(
        rules,
        columns=tuple(column[-1:] for column in deal.columns),
        hidden=tuple(len(column) - 1 for column in deal.columns),
        stock=(None,) * len(deal.stock),
    )


def position_of(view: View, deal: Deal | None = None) -> StartPosition:
    """The view as a game's start. Unless a ``deal`` supplies them, it must name all the cards."""
    if deal is not None:
        face_down = still_face_down(deal, view)
    elif missing := view.unknown_cards:
        raise ValueError(
            f"every card of the position must be named, and these are missing: {' '.join(missing)}"
            ". Write a face-down card as <KH>, and list all of the stock and the waste"
        )
    else:
        face_down = [tuple(filter(None, pile)) for pile in face_down_piles(view)]
    return _start_position(View(*view), face_down)


def _start_position(view: View, face_down: list[tuple[Card, ...]]) -> StartPosition:
    *beneath, unseen_stock = face_down
    columns = tuple(down + up for down, up in zip(beneath, view.columns, strict=True))
    return StartPosition(columns=columns, stock=_filled(view.stock, iter(unseen_stock)), view=view)


def _filled(pile: Pile, cards: Iterator[Card]) -> tuple[Card, ...]:
    return tuple([card or next(cards) for card in pile])


def after(view: View, move: Move, deal: Deal) -> View:
    """The view after a move, or IllegalMove. The deal supplies the cards that come to light."""
    card = move.card
    if card is None and view.stock:
        return _draw(view, deal)
    if view.won:
        raise IllegalMove(move, "won")
    if card is None:
        return _turn_over(view)

    rules, columns, hidden, stock, waste, foundations, pass_number, _, best = view
    source = None if waste and card is waste[-1] else view.column_of(card)
    run = _run_to_move(view, move, card, source)
    _check_target(view, move, run)

    piles = list(columns)
    if source is not None:
        piles[source] = piles[source][: -len(run)]
        if not piles[source] and hidden[source]:
            hidden = _with(hidden, source, hidden[source] - 1)
            piles[source] = (deal.columns[source][hidden[source]],)
    elif card in waste[-1:]:
        waste = waste[:-1]
    else:
        foundations = _with(foundations, SUITS.index(card.suit), card.rank - 1)

    if move.column is None:
        foundations = _with(foundations, SUITS.index(card.suit), card.rank)
        best = max(best, sum(foundations))
    else:
        piles[move.column] += run
    return View(rules, tuple(piles), hidden, stock, waste, foundations, pass_number, 0, best)


def _draw(view: View, deal: Deal) -> View:
    rules, columns, hidden, stock, waste, foundations, pass_number, turn_overs, best = view
    for i, card in enumerate(stock[: rules.draw], -len(stock)):
        waste += (card or deal.stock[i],)
    stock = stock[rules.draw :]
    return View(rules, columns, hidden, stock, waste, foundations, pass_number, turn_overs, best)


def _turn_over(view: View) -> View:
    if not view.can_draw:
        reason = "no_passes" if view.waste else "no_stock"
        raise IllegalMove(DRAW, reason, {"passes": view.rules.passes})
    return view._replace(
        stock=view.waste, waste=(), pass_number=view.pass_number + 1, turn_overs=view.turn_overs + 1
    )


def true_stock(view: View, deal: Deal) -> list[Card]:
    """The stock, with the unseen cards looked up in the deal."""
    return [card or deal.stock[i] for i, card in enumerate(view.stock, -len(view.stock))]


def _run_to_move(view: View, move: Move, card: Card, source: int | None) -> tuple[Card, ...]:
    """The card with all that lies on it, provided that it may leave its place."""
    if source is not None:
        if source == move.column:
            raise IllegalMove(move, "already_there")
        column = view.columns[source]
        if not view.rules.split_runs and move.column is not None and card != column[0]:
            raise IllegalMove(move, "no_split_runs")
        return column[column.index(card) :]
    if card in view.waste[-1:]:
        return (card,)
    if card in view.waste:
        raise IllegalMove(move, "under_waste", {"top": view.waste[-1]})
    if card.rank > view.height(card.suit):
        raise IllegalMove(move, "not_face_up")
    if move.column is None:
        raise IllegalMove(move, "already_there")
    if not view.rules.take_back:
        raise IllegalMove(move, "no_take_back")
    if card.rank < view.height(card.suit):
        raise IllegalMove(move, "under_foundation")
    return (card,)


def _check_target(view: View, move: Move, run: tuple[Card, ...]) -> None:
    card = run[0]
    if move.column is None:
        if len(run) > 1:
            raise IllegalMove(move, "covered", {"top": run[1]})
        suit = SUITS.index(card.suit)
        wanted = BY_SUIT[suit][view.foundations[suit]]
        if card != wanted:
            raise IllegalMove(move, "foundation_order", {"next": wanted})
    elif not view.columns[move.column]:
        if card not in view.rules.space_fillers:
            raise IllegalMove(move, "kings_only")
    elif card.rank == KING:
        raise IllegalMove(move, "king_on_card")
    elif card not in view.rules.children[top := view.columns[move.column][-1]]:
        raise IllegalMove(move, "wrong_parent", {"top": top})


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[index] = item
    return tuple(changed)
