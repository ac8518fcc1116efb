"""A student's board for a challenge: a name, then one deal after another."""

import unicodedata
from contextlib import suppress
from dataclasses import replace

import ipywidgets

from klondike.board.history import folder
from klondike.board.history.history import CHALLENGE, History
from klondike.board.history.kept import UNREADABLE, KeptHand
from klondike.board.rendering.picture import Picture, picture
from klondike.board.scenes import News
from klondike.board.table import Table
from klondike.board.widgets.board import Board
from klondike.board.widgets.panel import Panel
from klondike.classroom.challenge.hand_in import FOLDER, ChallengeSpec, HandIn
from klondike.engine.game import Game
from klondike.languages.catalogue import Words

LONGEST_NAME = 60
_ALWAYS = ("move", "tap", "safe", "finish")
_AIDS = ("undo", "redo", "hint", "restart", "can_win", "mistake", "review", "mark", "reveal")


class ChallengePanel(Panel):
    """What ``Challenge.play`` returns. ``board`` is None until a name is given."""

    def __init__(self, spec: ChallengeSpec, aids: bool, words: Words, four_colour: bool) -> None:
        self._spec, self._aids, self._words, self._four_colour = spec, aids, words, four_colour
        self._folder = folder.beside_notebook() / FOLDER
        self.board: Board | None = None
        self._name = ipywidgets.Text(description=words("challenge.name"), continuous_update=False)
        self._name.observe(lambda change: self._open(change["new"]), "value")
        self._ask = words("challenge.ask", title=spec.title, count=len(spec.deals))
        self._note = ipywidgets.Label(self._ask)
        self._top = ipywidgets.Box([self._name, self._note]).add_class("kl-name")
        super().__init__(words, self._top)
        self._name.value = self._last_name()

    def _picture(self) -> Picture:
        game = self.board.game if self.board else Game(self._spec.deals[0], self._spec.rules)
        return picture(game, four_colour=self._four_colour, lang=self._words.lang)

    def __repr__(self) -> str:
        return self._ask

    def _last_name(self) -> str:
        for name in folder.listing(self._folder):
            with suppress(*UNREADABLE):
                (file := HandIn(self._folder / name, self._spec)).read()
                if HandIn.of(self._folder, self._spec, file.name).path == file.path:
                    return file.name
        return ""

    def _open(self, typed: str) -> None:
        name, words = unicodedata.normalize("NFC", " ".join(typed.split())), self._words
        if not 0 < len(name) <= LONGEST_NAME:
            self._note.value = words("challenge.bad_name", limit=LONGEST_NAME)
            return
        try:
            file = HandIn.of(self._folder, self._spec, name)
        except ValueError as error:
            self._note.value = words("challenge.damaged", cause=error)
            return
        table = ChallengeTable(file, self._aids, words, self._four_colour)
        self.board, self._note.value = Board(table, table.where_we_are()), ""
        self._show(self._top, self.board)


class ChallengeTable(Table):
    """The hand on the board is saved in the file to hand in, and among the kept hands once closed.

    "Next deal" never gives up a hand. It warns, and only then can "Give up this hand" be pressed.
    """

    def __init__(self, file: HandIn, aids: bool, words: Words, four_colour: bool) -> None:
        self._file, self._offered = file, _ALWAYS + _AIDS * aids
        self._warned_at: Game | None = None
        live = KeptHand(file.current(), file)
        super().__init__(History(live.game, CHALLENGE), words, four_colour)

    def obstacles(self) -> dict[str, str]:
        why = {name: text for name, text in super().obstacles().items() if name in self._offered}
        warned = self.live.hand.game is self._warned_at
        why |= {"next_deal": "", "give_up": "" if warned else self.words("unusable.give_up")}
        return dict.fromkeys(why, self.where_we_are().message) if self.live.hand.closed else why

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
        if self.history.save():
            return self.say("news.elsewhere", "refusal")
        self.history.add(replace(closed, played=closed.begun))
        self.history.live = KeptHand(self._file.current(), self._file)
        return self.where_we_are()

    def _figures(self) -> dict[str, object]:
        file = self._file
        path = f"{FOLDER}/{file.path.name}"
        return {"number": len(file.hands), "count": len(file.spec.deals), "file": path}
