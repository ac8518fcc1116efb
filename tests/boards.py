"""Playing on a board from Python's side, as the browser would."""

import ipywidgets

from klondike.board.widgets.felt import LOCK
from support import eventually


def request(felt, action, **details):
    request = {"id": "view-1", "action": action, **details}
    felt.channel._handle_custom_msg(request, [])


def keys(widget):
    """The buttons that a key clicks in the browser, by key."""
    if isinstance(widget, ipywidgets.Button):
        return {name[7:]: widget for name in widget._dom_classes if name.startswith("kl-key-")}
    return {k: v for child in getattr(widget, "children", ()) for k, v in keys(child).items()}


def key(widget, *names):
    for name in names:
        keys(widget)[name].click()
    return widget


def scene(board):
    return board._felt.channel.scene


def send(board, moves, epoch=None):
    for move in moves.split():
        seen = scene(board)["epoch"] if epoch is None else epoch
        request(board._felt, "move", move=move, epoch=seen)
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
    return scene(board)["message"]


def moves_shown(felt):
    return int(felt.channel.scene["figures"][0][1])
