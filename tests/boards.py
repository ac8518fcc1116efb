"""Playing on a board from Python's side, as the browser would."""

import time

from klondike.board.widgets.threads import LOCK


def request(table, action, **details):
    table._handle_custom_msg({"id": "view-1", "view": "view", "action": action, **details}, [])


def send(board, moves, epoch=None):
    for move in moves.split():
        seen = board._table.scene["epoch"] if epoch is None else epoch
        request(board._table, "move", move=move, epoch=seen)
    return board


def usable(board, name):
    return not board._controls.buttons[name].disabled


def press(board, *names):
    for name in names:
        assert usable(board, name), name
        board._controls.buttons[name].click()
        eventually(lambda: not board._actions.waiting)
        with LOCK:  # until the answer is drawn
            pass
    return board


def said(board):
    return board._table.scene["message"]


def moves_shown(table):
    return int(table.scene["figures"][0][1])


def eventually(condition):
    deadline = time.monotonic() + 300  # a first answer may have to compile
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
