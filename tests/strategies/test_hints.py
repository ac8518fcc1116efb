"""The line behind a hint, for a player who plays its first move and asks again."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from klondike import Card, Game, Rules, View, autoplay, solve, strategies
from klondike.engine.view import after
from klondike.strategies.planning import hints
from klondike.strategies.planning.hints import line_ahead
from klondike.strategies.planning.sampling import imagined
from support import EVERY_RULE, ROOT, played, unseen, wander, with_unseen_swapped

DRAW_3 = Rules(draw=3)
RULES = [*EVERY_RULE, Rules(1, passes=8), Rules(3, passes=8), Rules(3, passes=1000)]


def is_news(view, then):
    drawn = then.stock.count(None) < view.stock.count(None)
    return drawn or then.hidden != view.hidden or then.won


def follow(view, deal):
    """Every view on the way. A line has no news before its end, and later hints keep to it."""
    views, promised = [view], []
    while line := line_ahead(view):
        assert line[: len(promised)] == promised
        ahead = [view]
        for move in line:
            ahead.append(after(ahead[-1], move, deal))
        assert not any(is_news(view, then) for then in ahead[1:-1])
        assert is_news(view, ahead[-1]) or len(line) - line.count("draw") == hints.MOST_CARD_MOVES
        view, promised = ahead[1], line[1:]
        views.append(view)
        assert len(views) < 500
    return views


def position(rules, columns, waste, stock, foundations):
    """A view with every card face up."""
    piles = [tuple(map(Card, pile.split())) for pile in (*columns.split("|"), stock, waste)]
    return View(rules, tuple(piles[:7]), (0,) * 7, *piles[7:], foundations, best=sum(foundations))


@pytest.mark.parametrize("deal", [1, 4])
def test_it_wins_where_the_expert_gives_up_with_every_card_face_up(deal):
    game = autoplay(strategies.expert, deal, DRAW_3)
    assert not any(game.view.hidden) and not game.view.won
    assert follow(game.view, game.deal)[-1].won


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_it_ends_from_any_position_and_does_not_peek(rules):
    rng = Random(str(rules))
    game = wander(Game(rng.randrange(1000), rules), rng.randrange(8), rng)
    line = line_ahead(game.view)
    hints._to_news.cache_clear()
    hints._path.cache_clear()
    assert line_ahead(with_unseen_swapped(game).view) == line != []
    follow(wander(game, rng.randrange(60), rng).view, game.deal)


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_it_wins_what_can_be_won_once_one_card_is_left_unseen(rules):
    answers = (solve(seed, rules=rules, states=20_000) for seed in range(500))
    answer = next(answer for answer in answers if answer.winnable)
    game, moves = answer.game, iter(answer.moves)
    while len(unseen(game)) > 1:
        game.play(next(moves))
    assert follow(game.view, game.deal)[-1].won
    wander(game, 12, Random(0))
    if len(unseen(game)) <= 1:
        assert follow(game.view, game.deal)[-1].won is solve(game).winnable


@pytest.mark.parametrize(
    "view",
    [
        position(
            Rules(3, passes=1),
            "KD QS JH|TH 9S 8H 7S 6H|TS 9D 8C 7H|9H 8S|8D|9C|JC TD",
            "JD 6S QC TC QD JS KC KS KH QH",
            "",
            (7, 7, 5, 5),
        ),
        position(
            DRAW_3,
            "QC JD|TC 9D 8C 7H 6S 5D 4S 3H 2S AH|QH JS TD|KH|9C 8H 7S 6D 5S 4H 3S 2D|9S 8D|"
            "QS JH TS 9H 8S 7D",
            "KS QD TH AD 2H 5H 6H",
            "KD KC JC 3D 4D",
            (7, 0, 0, 1),
        ),
    ],
)
def test_a_win_that_needs_a_take_back_is_not_given_up(view):
    assert follow(view, imagined(view))[-1].won
    forbidden = view._replace(rules=Rules(3, view.rules.passes, take_back=False))
    assert line_ahead(forbidden) == []


def test_a_safe_card_goes_home_before_the_stock_is_looked_through():
    assert line_ahead(played(4, DRAW_3, "4S>1").view) == ["AD>F"]
    assert line_ahead(played(4, Rules(), "4S>1 AD>F draw").view) == ["AS>F", "draw"]
    # In draw 3 the ace on the waste waits for a pass: taking it would shift the later draws.
    assert line_ahead(played(4, DRAW_3, "4S>1 AD>F draw").view) == ["draw"]


@pytest.mark.slow
def test_a_line_depends_on_the_view_alone():
    game = Game(2, DRAW_3)
    views = follow(game.view, game.deal)[:40]
    lines = [line_ahead(view) for view in views]
    hints._to_news.cache_clear()
    hints._path.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(line_ahead, views[::-1])) == lines[::-1]

    code = (
        "import klondike; from klondike.strategies.planning.hints import line_ahead\n"
        "game = klondike.Game(2, klondike.Rules(3))\n"
        "for _ in range(40): print(line := line_ahead(game.view)); game.play(line[0])"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.splitlines() == list(map(str, lines))
