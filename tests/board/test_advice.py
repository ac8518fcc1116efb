"""Whatever a hint says is checked against the engine, and against the hints that follow it."""

import re
from collections import Counter
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

import pytest

import klondike
from klondike import Game, Rules, View, hint, solve, strategies
from klondike.engine.cards import DECK
from klondike.engine.view import after, true_stock
from klondike.languages.catalogue import Words
from support import EVERY_RULE, played, unseen, wander, with_unseen_swapped

RULES = [*EVERY_RULE, *(Rules(draw, passes) for draw in (2, 4, 5, 6, 7) for passes in (None, 2))]


class Recorder(Words):
    """Notes each phrase that is used, with its values."""

    def __init__(self):
        super().__init__("en")
        self.used = []

    def __call__(self, key, /, **values):
        self.used.append((key, values))
        return super().__call__(key, **values)


def ends(view):
    return [column[-1] for column in view.columns if column]


def tops_of_later_draws(view, deal):
    """Each card that drawing on brings to the top of the waste, in this pass and the next."""
    tops, last = set(), view.pass_number + 1
    while view.can_draw and (view.stock or view.pass_number < last):
        view = after(view, klondike.Move("draw"), deal)
        tops.update(view.waste[-1:])
    return tops


@dataclass
class Claims:
    """A method for each phrase, which says if it is true. ``game`` has the hints played out."""

    game: Game
    number: int

    def __post_init__(self):
        self.deal, self.views = self.game.deal, self.game.views[self.number :]
        self.moves, self.view = self.game.moves[self.number :], self.views[0]
        if self.moves:
            self.move, self.then = self.moves[0], self.views[1]
        turned = (i for i, view in enumerate(self.views) if view.hidden != self.view.hidden)
        self.until_turned = next(turned, len(self.moves))

    def later(self, card):
        """The card's next move, and the view before it. No card is turned up before that."""
        pairs = zip(self.moves[1 : self.until_turned], self.views[1:], strict=False)
        return next((move, view) for move, view in pairs if move.card == card)

    def now(self, card):
        return next(move for move in self.view.legal_moves() if move.card == card)

    def out_of_play(self):
        return [card for card in DECK if card.rank <= self.view.height(card.suit)]

    def refusals_won(self):
        return self.view.won

    def hints_lost(self):
        return not self.moves and self.game.status == "lost"

    def hints_hopeless(self):
        so_far = played(self.deal, self.game.rules, self.game.moves[: self.number])
        if self.deal.seed is not None:  # the unseen cards of a position cannot be swapped this way
            so_far = with_unseen_swapped(so_far, self.number)
        return solve(so_far).winnable is False

    def hints_no_way(self):
        return True  # it claims nothing

    def hints_draw(self):
        return self.move == "draw" and self.view.stock

    def hints_turn_over(self):
        return self.then.pass_number > self.view.pass_number

    def hints_to_foundation(self, card):
        return self.move == f"{card}>F"

    def hints_to_column(self, card, column):
        return self.move == f"{card}>{column}"

    def hints_reveals(self, column, n):
        return self.view.hidden[column - 1] == n == self.then.hidden[column - 1] + 1

    def hints_look(self, n):
        return self.view.stock.count(None) == n > self.then.stock.count(None)

    def hints_safe(self):
        before, then = (
            played(self.deal, self.game.rules, self.game.moves[: self.number + i]) for i in (0, 1)
        )
        verdicts = [solve(game, states=20_000).winnable for game in (before, then)]
        return self.move.card in self.view.waste or verdicts != [True, False]

    def hints_wins(self):
        return self.then.won

    def hints_so_that(self, step, card, column):
        turned = self.views[self.until_turned].hidden[column - 1] < self.view.hidden[column - 1]
        return turned and self.moves[self.until_turned - 1].card == card

    hints_to_reveal = hints_so_that

    def hints_to_win(self, step):
        return self.game.view.won

    def hints_to_go_on(self, step):
        return self.views[self.until_turned].stock.count(None) < self.view.stock.count(None)

    def hints_step(self, step):
        return True  # the step is checked by itself

    def steps_reaches(self, card):
        return self.move == "draw" and self.later(card)[1].waste[-1] == card

    def steps_frees(self, card):
        freed = card in ends(self.then) and card not in ends(self.view)
        return freed and self.later(card)[0].column is None

    def steps_clears(self, card):
        column = self.later(card)[0].column
        return self.view.columns[column] and not self.then.columns[column]

    def steps_makes_place(self, card):
        move, before = self.later(card)
        parent = before.columns[move.column][-1]
        return parent in ends(self.then) and parent not in ends(self.view)

    def steps_builds(self, card):
        ready = self.view.height(card.suit) + 1 == self.then.height(card.suit) == card.rank - 1
        return ready and self.later(card)[0].column is None

    def steps_uncovers(self, card):
        return self.then.waste[-1] == card != self.view.waste[-1] and self.later(card)

    def steps_shifts(self, card):
        before, then = (tops_of_later_draws(view, self.deal) for view in self.views[:2])
        return card in then - before and self.later(card)

    def steps_prepares(self):
        return len(self.moves) > 1

    def passed_later(self, card):
        return self.now(card) and self.later(card)

    def passed_shifts(self, card):
        taken = after(self.view, self.now(card), self.deal)
        left = tops_of_later_draws(self.view, self.deal) - {card}
        return card == self.view.waste[-1] and tops_of_later_draws(taken, self.deal) != left

    def passed_look_first(self, card):
        """Drawing round the stock brings the same position back, and uses nothing up."""
        view, stock = self.view, true_stock(self.view, self.deal)
        for _ in range(len(DECK)):
            view = after(view, klondike.Move("draw"), self.deal)
            if view.waste == self.view.waste and list(view.stock) == stock:
                return self.view.rules.passes is None and self.now(card) in view.legal_moves()
        return False

    def passed_worse(self, card):
        return after(self.view, self.now(card), self.deal).hidden != self.view.hidden

    def passed_needed(self, card):
        children = [other for other in DECK if other.fits_on(card)]
        return self.now(card).column is None and set(children) - set(self.out_of_play())

    def passed_takes_place(self, card):
        parent = self.view.columns[self.now(card).column][-1:]
        rivals = {c for c in DECK if (c.fits_on(parent[0]) if parent else c.rank == 13)}
        return rivals - {card, *self.out_of_play()}

    def passed_other(self, card):
        return self.now(card) != self.move


def check_every_hint(game):
    """Follow the hints to the end of the game. Returns how often each phrase was used."""
    start, said = len(game.moves), []
    while True:
        words = Recorder()
        with patch("klondike.board.advice.Words", return_value=words):
            advice = hint(game)
        said.append((advice, words.used))
        if advice.move is None:
            break
        game.play(advice.move)
        assert len(game.moves) < 1000
    for number, (advice, used) in enumerate(said, start):
        claims = Claims(game, number)
        assert advice.hopeless == (used[0][0] in ("hints.hopeless", "hints.lost"))
        for key, values in used:
            assert getattr(claims, key.replace(".", "_"))(**values), (number, advice, game)
    return Counter(key for _, used in said for key, _ in used)


@pytest.mark.slow
def test_every_kind_of_reason_is_true_under_every_rule_set():
    seen = Counter()
    for seed, rules in enumerate(RULES):
        rng = Random(seed)
        seen += check_every_hint(wander(Game(seed, rules), rng.choice([0, 40]), rng))
    text = Words("en").text
    phrases = {f"{part}.{key}" for part in ("hints", "steps", "passed") for key in text[part]}
    assert phrases - set(seen) == {"hints.no_way", "hints.unknown", "hints.none_in_sight"}


@pytest.mark.parametrize("seed", [1, 4])
def test_hints_win_where_the_expert_stops_with_every_card_face_up(seed):
    game = klondike.autoplay(strategies.expert, seed, Rules(3))
    assert game.status == "playing" and not any(game.view.hidden)
    while move := hint(game.view).move:
        game.play(move)
    assert game.status == "won"


def test_passing_over_an_ace_is_explained():
    game = played(4, Rules(3), "4S>1 AD>F draw")
    advice, ace = hint(game.view), game.view.waste[-1]
    assert ace.rank == 1 and advice.move == "draw"
    assert f"Leave the {Words('en').card(ace)} for now" in advice.reason
    assert advice == hint(with_unseen_swapped(game).view)
    assert hint(game, lang="lt").reason.startswith("Verskite")


def test_on_a_last_pass_no_later_draw_can_change():
    assert "later draws" not in hint(played(36, Rules(3, 1), "draw 7D>7")).reason


def test_a_hopeless_game_is_called_so_and_played_out_until_it_is_lost():
    game = Game(10, Rules(3))
    while not (advice := hint(game)).hopeless:
        game.play(advice.move)
    assert game.status == "playing" and len(unseen(game)) > 10
    assert advice.reason.startswith("No win is left") and "ace" in advice.reason
    while move := hint(game).move:
        game.play(move)
    assert game.status == "lost" and hint(game).reason.startswith("The game is lost")


@pytest.mark.slow
def test_once_a_hint_has_said_that_no_win_is_left_none_takes_it_back():
    game, hopeless = Game(92, Rules(3)), []
    while (advice := hint(game)).move:
        hopeless.append(advice.hopeless)
        game.play(advice.move)
    assert hopeless == sorted(hopeless) and sum(hopeless) > 3


def test_with_only_the_cards_in_sight_it_moves_one_of_them():
    printed = repr(played(4, Rules(3), "draw draw draw"))
    view = View.parse(printed.partition("under the waste")[0])
    advice = hint(view)
    assert advice.move.card and advice.move in view.legal_moves()
    assert "leaves 21 cards" in advice.reason and "Naming them would improve it" in advice.reason


def test_a_printed_opening_gets_the_hint_of_its_game():
    game = Game(2, Rules(3))
    assert hint(View.parse(repr(game))) == hint(game)


def test_with_no_move_in_sight_it_says_to_draw_or_that_there_is_none():
    ends = enumerate(["2C", "4C", "6C", "8C", "TC", "QC", "2S"])
    columns = "; ".join(f"{i + 1}: {'## ' * i}{card}" for i, card in ends)
    text = f"waste ## ## 9C; foundations --; {columns}"
    assert hint(View.parse(f"stock 21; {text}", Rules(3))).reason.startswith("Draw. This hint")
    spent = text.replace("## ## 9C", "## " * 23 + "9C")
    advice = hint(View.parse(f"stock 0; {spent}", Rules(3, 1)))
    assert advice.move is None and advice.reason.startswith("No move makes progress")


@pytest.mark.parametrize("rules", [Rules(1), Rules(3, 2), Rules(5)], ids=str)
def test_a_game_from_a_position_has_true_hints_and_a_review_and_none_peeks(rules):
    game = Game.from_position(wander(Game(3, rules), 30, Random(1)))
    text = str(game.deal)
    face_down = re.findall("<..>", text)
    swapped = View.parse(re.sub("<..>", lambda _: face_down.pop(), text), rules)
    assert Game(swapped).deal != game.deal
    assert hint(swapped) == hint(game) and klondike.chance(swapped) == klondike.chance(game)
    check_every_hint(game)
    game.rewind(min(5, len(game.moves)))
    assert repr(klondike.review(game)).startswith(f"Game ({rules})")


@pytest.mark.parametrize("ask", [hint, klondike.chance, klondike.review])
@pytest.mark.parametrize("rule", [{"spaces": "any"}, {"split_runs": False}], ids=str)
def test_a_rule_that_cannot_be_honoured_is_refused_by_name(ask, rule):
    with pytest.raises(klondike.UnsupportedRule, match=f"{ask.__name__} .* {next(iter(rule))}="):
        ask(Game(1, Rules(**rule)))


def test_hint_says_what_it_needs():
    with pytest.raises(TypeError, match=r"such as game\.view, not 7"):
        hint(7)
