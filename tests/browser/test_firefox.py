"""A whole hand in a stock Firefox, which Playwright cannot drive but WebDriver BiDi can."""

import json
import shutil
import subprocess
import sys
from contextlib import closing, suppress
from itertools import cycle

import psutil
import pytest
import websocket
from lab import KERNEL, NOTE_ERRORS, POINT, faults

from klondike import Game, solve
from klondike.board.table import finishing_moves, tapped
from support import eventually

FIREFOX = shutil.which("firefox-esr")
ACCELERATOR = "\ue03d" if sys.platform == "darwin" else "\ue009"  # Command or Control
ENTER = "\ue007"
MOVES = "document.querySelector('.kl-moves .kl-figure-value').textContent"
FELT = "document.querySelector('.kl-felt')"


class Firefox:
    def __init__(self, profile):
        profile.mkdir()
        quicker = 'user_pref("ui.prefersReducedMotion", 1);'
        (profile / "user.js").write_text(quicker, "utf-8")
        command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
        self.process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.record = profile / "WebDriverBiDiServer.json"

    def visit(self, address):
        port = json.loads(eventually(lambda: self.record.exists() and self.record.read_bytes()))
        url = f"ws://127.0.0.1:{port['ws_port']}/session"
        self.socket = websocket.create_connection(url, 120, suppress_origin=True)
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        size = {"width": 1366, "height": 1000}
        self.send("browsingContext.setViewport", context=self.tab, viewport=size)
        self.send("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def value(self, script):
        where = {"target": {"context": self.tab}, "awaitPromise": False}
        reply = self.send("script.evaluate", expression=f"JSON.stringify({script})", **where)
        return json.loads(reply.get("result", {}).get("value", "null"))

    def do(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[source])

    def point(self, selector, across=0.15):
        script = f"({POINT})(document.querySelector('{selector}'), {across})"
        x, y = eventually(lambda: self.value(script))
        return {"type": "pointerMove", "x": round(x), "y": round(y)}

    def click(self, selector, across=0.15, drag_to=None):
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        drag = [self.point(drag_to)] if drag_to else []
        self.do("pointer", self.point(selector, across), down, *drag, up)

    def press(self, *keys):
        ways = [("keyDown", keys), ("keyUp", keys[::-1])]
        self.do("key", *({"type": way, "value": key} for way, order in ways for key in order))

    def close(self):
        for process in (*self.process.children(recursive=True), self.process):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()


@pytest.mark.skipif(FIREFOX is None, reason="no firefox-esr on the PATH")
def test_a_whole_hand_is_won_in_firefox(server, tmp_path):
    game, folder = Game(100), server.copy_of_course()
    with closing(Firefox(tmp_path / "profile")) as firefox:
        firefox.visit(server.address(f"lab/workspaces/firefox/tree/{folder}/01-play-a-hand.ipynb"))
        eventually(lambda: firefox.value(f"{KERNEL}.status === 'idle'"))
        firefox.value(NOTE_ERRORS)
        firefox.click(".jp-CodeCell .cm-content")
        firefox.press(ACCELERATOR, ENTER)
        firefox.click(".kl-message")
        for move, across in zip(solve(100, short=True).moves, cycle([0.15, 0.85])):
            if finishing_moves(game):
                break
            if move.card is None:
                firefox.press("d")
            elif tapped(game.view, move.card) == move:
                firefox.click(f'[data-card="{move.card}"]', across)
            else:
                firefox.click(f'[data-card="{move.card}"]', drag_to=f'[data-pile="{move[-1]}"]')
            game.play(move)
            eventually(lambda: firefox.value(f"{FELT}.ariaBusy === 'false'"))
            assert firefox.value(MOVES) == str(len(game.moves)), move
        assert sum(game.view.foundations) >= 26  # sent up by hand
        count = len(game.moves + finishing_moves(game))
        firefox.click(".kl-now [data-key=e]")
        eventually(lambda: firefox.value(f"{FELT}.ariaBusy === 'false'"))
        said = firefox.value("document.querySelector('.kl-board').innerText")
        assert "You won!" in said and "1 won unaided" in said
        assert f"The game is won, in {count} moves" in said
        assert not faults(firefox.value("errors"))
