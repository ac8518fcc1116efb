"""A position as the player knows it, and the rules for moving from one to the next."""

from __future__ import annotations

import reprlib
from functools import cache
from itertools import zip_longest
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeVar

from klondike.engine.cards import BY_SUIT, DECK, KING, SUITS, Card, cards_home, suit_index
from klondike.engine.deals import PAINTER, Deal, Position
from klondike.engine.moves import DRAW, TO_COLUMN, TO_FOUNDATION, IllegalMove, Move
from klondike.engine.rules import ANY, Rules
from klondike.formats.positions import read_position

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
        name stays unknown. A ``ValueError`` names the first word that cannot be placed.

        >>> text = "draw 3; stock 0; foundations KC KD KH JS; 1:; 2: ## QS; 3:; 4:; 5:; 6:; 7:"
        >>> view = klondike.View.parse(text)
        >>> view.rules.draw, view.columns[1], view.unknown_cards
        (3, (QS,), [KS])
        """
        if not isinstance(text, str | bytes):
            raise TypeError(f"View.parse takes text, such as str(view), not {reprlib.repr(text)}")
        try:
            fields = read_position(text, rules, pass_number)
        except ValueError as error:
            raise ValueError(f"cannot read the position: {error}") from None
        hidden_cards = fields.pop("hidden_cards")
        view = TypedView(**fields)
        view.hidden_cards = hidden_cards
        return view

    @property
    def typed(self) -> bool:
        """Did this view come from ``parse``, and not from a game?"""
        return False

    @property
    def hidden_cards(self) -> tuple[tuple[Card | None, ...], ...]:
        """The face-down cards of each column: ``None``, unless typed text named one as <KH>."""
        return tuple((None,) * count for count in self.hidden)

    @property
    def unknown_cards(self) -> list[Card]:
        """The cards whose places this view does not give."""
        piles = (*self.columns, *self.hidden_cards, self.stock, self.waste)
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
        # Draws 1 and 3 show in the waste. Other rules could not be read back from the cards alone.
        usual = self.rules.unsupported({"draw": (1, 3), "passes": ANY, "take_back": ANY}) == ""
        return self.cards_as_text() if usual else f"{self.rules}\n{self.cards_as_text()}"

    def cards_as_text(self) -> str:
        """The piles as ``print`` shows them, with ## for each face-down card."""
        tops = [
            suit[n - 1] if n else "--" for suit, n in zip(BY_SUIT, self.foundations, strict=True)
        ]
        waste = " ".join(card or "##" for card in self.waste[-self.rules.draw :]) or "--"
        piles = [["##"] * n + [*cards] for n, cards in zip(self.hidden, self.columns, strict=True)]
        rows = ["  ".join(row).rstrip() for row in zip_longest(*piles, fillvalue="  ")]
        top = f"stock {len(self.stock)}   waste {waste}   foundations {' '.join(tops)}"
        return "\n".join([top, " 1   2   3   4   5   6   7", *rows])

    def _repr_mimebundle_(self, **_: object) -> Any:
        return resolve_name(PAINTER)(self)


class TypedView(View):
    """What ``View.parse`` returns. It equals the plain view, and remembers cards named as <KH>."""

    typed = True
    hidden_cards: tuple[tuple[Card | None, ...], ...] = ()


@cache
def foundation_ends(heights: tuple[int, ...]) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
    """The cards that the foundations want next, and the cards now on top of them."""
    piles = list(zip(BY_SUIT, heights, strict=True))
    wanted = tuple(suit[height] for suit, height in piles if height < KING)
    return wanted, tuple(suit[height - 1] for suit, height in piles if height)


def opening(deal: Deal, rules: Rules) -> View:
    """The view before the first move."""
    if isinstance(deal, Position):
        if rules.passes and deal.pass_number > rules.passes:
            raise ValueError(f"the position is in pass {deal.pass_number}, too late for {rules}")
        face_up = tuple(column[n:] for column, n in zip(deal.columns, deal.hidden, strict=True))
        piles = face_up, deal.hidden, deal.stock, deal.waste, deal.foundations
        return View(rules, *piles, deal.pass_number, best=sum(deal.foundations))
    return View(
        rules,
        columns=tuple(column[-1:] for column in deal.columns),
        hidden=tuple(len(column) - 1 for column in deal.columns),
        stock=(None,) * len(deal.stock),
    )


def position_of(view: View, deal: Deal | None = None) -> Position:
    """The view as a game's start. Unless a ``deal`` supplies them, it must name all the cards."""
    if deal is not None:
        face_down = [column[:n] for column, n in zip(deal.columns, view.hidden, strict=True)]
    elif missing := view.unknown_cards:
        raise ValueError(
            f"every card of the position must be named, and these are missing: {' '.join(missing)}"
            ". Write a face-down card as <KH>, and list all of the stock and the waste"
        )
    else:
        face_down = [tuple(filter(None, cards)) for cards in view.hidden_cards]
    return Position(
        columns=tuple(down + up for down, up in zip(face_down, view.columns, strict=True)),
        stock=tuple(true_stock(view, deal) if deal else filter(None, view.stock)),
        hidden=view.hidden,
        waste=view.waste,
        foundations=view.foundations,
        pass_number=view.pass_number,
    )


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
