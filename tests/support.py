"""What several test modules share."""

import io
import json
import random
import time
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from klondike import Deal, Game, Rules
from klondike.engine.cards import DECK

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parent.parent
EVERY_RULE = [
    Rules(draw, passes, take_back)
    for draw in (1, 3)
    for passes in (None, 1, 3)
    for take_back in (True, False)
]
NEW_RULES = [  # a sample of the other draws and of the house rules
    Rules(2),
    Rules(4, 3, False),
    Rules(7),
    Rules(1, spaces="any"),
    Rules(3, 2, False, spaces="any"),
    Rules(3, split_runs=False),
    Rules(5, 1, spaces="any", split_runs=False),
]


@cache
def reference(draw):
    """The reference records for a draw, each with its Deal under "deal"."""
    records = map(json.loads, (DATA / f"draw{draw}.jsonl").read_text("utf-8").splitlines())
    return [record | {"deal": Deal(record["columns"], record["stock"])} for record in records]


def played(deal, rules, moves):
    game = Game(deal, rules)
    for move in moves.split() if isinstance(moves, str) else moves:
        game.play(move)
    return game


def wander(game, steps, rng):
    """Play random legal moves."""
    for _ in range(steps):
        if moves := game.legal_moves():
            game.play(rng.choice(moves))
    return game


def face_down(game):
    columns = zip(game.deal.columns, game.view.hidden, strict=True)
    return [card for column, count in columns for card in column[:count]]


def unseen(game):
    """The face-down cards, and the stock cards not drawn yet."""
    return face_down(game) + list(game.deal.stock[24 - game.view.stock.count(None) :])


def with_unseen_swapped(game, seed=0):
    """The same moves, on a deal that differs only in cards that the player has not seen."""
    cards = unseen(game)
    swap = dict(zip(cards, random.Random(seed).sample(cards, len(cards)), strict=True))
    columns = [[swap.get(card, card) for card in column] for column in game.deal.columns]
    stock = [swap.get(card, card) for card in game.deal.stock]
    return played(Deal(columns, stock), game.rules, game.moves)


def longest_column():
    run = ["KS", "QH", "JS", "TH", "9S", "8H", "7S", "6H", "5S", "4H", "3S", "2H", "AS"]
    rest = [card for card in DECK if card not in run]
    cards = iter([*rest[:27], "KS"])
    deal = Deal([[next(cards) for _ in range(n)] for n in range(1, 8)], run[1:] + rest[27:])
    return played(deal, Rules(), " ".join(f"draw {card}>7" for card in run[1:]))


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def eventually(condition):
    """Wait until the condition gives something true, and return that."""
    deadline = time.monotonic() + 600  # only so that a failure ends
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def have_ended(pids):
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
                return False
    return True
