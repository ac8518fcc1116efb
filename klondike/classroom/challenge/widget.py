"""A student's board for a challenge: a name, then one deal after another."""

import unicodedata
from contextlib import suppress
from dataclasses import replace

import ipywidgets

from klondike.board.actions import MARKS, Actions, News
from klondike.board.history import folder
from klondike.board.history.history import CHALLENGE, History
from klondike.board.history.live import UNREADABLE, LiveHand
from klondike.board.rendering.picture import Picture, picture
from klondike.board.widgets.board import Board
from klondike.board.widgets.panel import Panel, switch
from klondike.classroom.challenge.hand_in import FOLDER, HandIn, Task
from klondike.engine.game import Game
from klondike.languages.catalogue import Words

LONGEST_NAME = 60
_AIDS = ("undo", "redo", "hint", "restart", "can_win", "mistake", "review", "reveal", *MARKS)


class ChallengePanel(Panel):
    """What ``Challenge.play`` returns. ``board`` is None until a name is given."""

    def __init__(self, task: Task, aids: bool, words: Words, four_colour: bool) -> None:
        self._task, self._aids, self._words, self._four_colour = task, aids, words, four_colour
        self._folder = folder.beside_notebook() / FOLDER
        self.board: Board | None = None
        self._name = switch(ipywidgets.Text, words("challenge.name"), self._open)
        self._ask = words("challenge.ask", title=task.title, count=len(task.deals))
        self._note = ipywidgets.Label(self._ask)
        self._top = ipywidgets.Box([self._name, self._note]).add_class("kl-row")
        super().__init__([self._top], words, "kl-challenge")
        self._name.value = self._last_name()

    def picture(self) -> Picture:
        first = Game(self._task.deals[0], self._task.rules)
        return self.board.picture() if self.board else picture(first, lang=self._words.lang)

    def __repr__(self) -> str:
        return self._ask

    def _last_name(self) -> str:
        for name in folder.listing(self._folder):
            with suppress(*UNREADABLE):
                (file := HandIn(self._folder / name, self._task)).read()
                if HandIn.of(self._folder, self._task, file.name).path == file.path:
                    return file.name
        return ""

    def _open(self, typed: str) -> None:
        name, words = unicodedata.normalize("NFC", " ".join(typed.split())), self._words
        if not 0 < len(name) <= LONGEST_NAME:
            self._note.value = words("challenge.bad_name", limit=LONGEST_NAME)
            return
        try:
            actions = ChallengeActions(HandIn.of(self._folder, self._task, name), self._aids, words)
        except ValueError as error:
            self._note.value = words("challenge.damaged", cause=error)
            return
        self.board = Board(actions, self._four_colour, actions.where_we_are())
        self._note.value, self.children = "", [self._top, self.board]


class ChallengeActions(Actions):
    """The hand on the board is saved in the file to hand in, and among the kept hands once closed.

    "Next deal" never gives up a hand. It warns, and only then can "Give up this hand" be pressed.
    """

    def __init__(self, file: HandIn, aids: bool, words: Words) -> None:
        self._file, self._controls = file, ("safe", "finish", *(_AIDS if aids else ()))
        self._warned_at: Game | None = None
        live = LiveHand(file.current(), file)
        super().__init__(History(live.game, CHALLENGE), words)

    def usable(self, game: Game) -> dict[str, bool]:
        warned = self.live.hand.game is self._warned_at
        usable = {name: can for name, can in super().usable(game).items() if name in self._controls}
        usable |= {"next_deal": True, "give_up": warned}
        return dict.fromkeys(usable, False) if self.live.hand.closed else usable

    def press(self, name: str) -> News | None:
        return self.where_we_are() if self.live.hand.closed else super().press(name)

    def move(self, move: str) -> News | None:
        return self.where_we_are() if self.live.hand.closed else super().move(move)

    def put(self, game: Game) -> News | None:
        raise ValueError("a challenge sets its own deals")

    def footer(self) -> str:
        won = sum(hand.status == "won" for hand in self._file.hands)
        return self.words("challenge.footer", name=self._file.name, won=won, **self._figures())

    def where_we_are(self) -> News:
        key = "challenge.done" if self.live.hand.closed else "challenge.dealt"
        return self.say(key, "advice", **self._figures())

    def next_deal(self) -> News:
        was_open = self.game.status == "playing"
        self.finish()
        if self.game.status == "playing":
            self._warned_at = self.live.hand.game
            return self.say("challenge.sure", "refusal")
        news = self.give_up()
        finished = f"{self.words('challenge.finished')} {news.message}"
        return news._replace(message=finished) if was_open else news

    def give_up(self) -> News:
        """Close the hand as it stands, and deal the next."""
        closed = self.live.hand = replace(self.live.hand, closed=True)
        if elsewhere := self.save():
            return elsewhere
        self.history.add(replace(closed, played=closed.begun))
        self.history.live = LiveHand(self._file.current(), self._file)
        return self.where_we_are()

    def _figures(self) -> dict[str, object]:
        file = self._file
        path = f"{FOLDER}/{file.path.name}"
        return {"number": len(file.hands), "count": len(file.task.deals), "file": path}
