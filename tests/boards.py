"""Playing on a board or a replay from Python's side, as the browser would."""

from klondike.board.widgets.screen import LOCK
from support import eventually


def channel(panel):
    return panel._parts[0].channel


def scene(panel):
    return channel(panel).scene


def felt(panel, index=0):
    return scene(panel)["felts"][index]


def ask(panel, action, value=None, **details):
    """Send one request, without waiting for a search that it starts."""
    seen = {"epoch": scene(panel).get("epoch"), "seconds": 0} | details
    channel(panel)._handle_custom_msg({"id": "v-1", "action": action, "value": value, **seen}, [])
    return panel


def send(board, moves, **details):
    for move in moves.split():
        ask(board, "move", move, **details)
    return board


def usable(board, name):
    return not scene(board)["why"][name]


def press(board, *names, value=None):
    for name in names:
        assert usable(board, name), name
        ask(board, name, value)
        eventually(lambda: not board._table.adviser.waiting)
        with LOCK:  # until the answer is drawn
            pass
    return board


def said(panel):
    return felt(panel)["message"]


def moves_shown(panel, index=0):
    return int(felt(panel, index)["figures"]["moves"])


def faces(panel):
    return {spot.face for *_, spots, _ in felt(panel)["piles"] for spot in spots} - {None}
