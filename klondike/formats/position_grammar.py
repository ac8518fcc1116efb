"""Sorting the words of a typed position into piles and rules. Every word is understood, or is
refused by name. docs/students/positions.md has the spellings.
"""

import re
import reprlib

from klondike.engine.cards import find_card
from klondike.engine.moves import COLUMNS
from klondike.formats.phrases import phrase_at

FACE_DOWN = re.compile(r"[#?xX]+")
NOTHING = re.compile(r"[-–—]+|empty|none", re.IGNORECASE)
COLUMN_NUMBERS = [str(number) for number in range(1, COLUMNS + 1)]
SEEN, BURIED = "seen in the stock", "under the waste"  # the last lines of a printed view
_MAX_CHARACTERS, _MAX_WORDS = 20_000, 1000

_WORD = re.compile(r"""[^\s,:|"'`]+""")
TITLE = re.compile(r"\s*title\s*:", re.IGNORECASE)
_GAME_HEADING = re.compile(  # the first line of print(game)
    r"\s*(Deal \d+|Game) \((?P<rules>.*)\)(?P<trip>, pass \d+)?, \d+ moves?, (playing|won|lost)\s*",
    re.IGNORECASE,
)
_PILE = re.compile(
    rf"(?P<name>{SEEN}|{BURIED}|stock|waste|foundation)s?\b"
    r"|(col|column|pile)\s*(?P<number>\d)\b[.)]?"
    r"|(?P<bare_number>\d)\s*[:.)]",
    re.IGNORECASE,
)
_JOINING_WORD = re.compile(
    r"[-–—()]|\.(?!\S)|(a|and|with|rules|klondike|tableau|columns)\b", re.IGNORECASE
)


class Statements:
    """What a text says: the words of each pile, and the rules and counts as ``options``."""

    def __init__(self, text: str) -> None:
        if len(text) > _MAX_CHARACTERS or len(_WORD.findall(text)) > _MAX_WORDS:
            raise ValueError(f"it is far too long for one position: over {_MAX_WORDS:,} words")
        self.piles: dict[str, list[str]] = {}  # "stock", "waste", "foundation", "column 1", ...
        self.options: dict[str, object] = {}  # fields of Rules and of View, and "stock", a count
        self.heading = ""  # the line of column numbers, if the columns run down the page
        self._depth = 0  # how many rows have been read beneath it
        for line in text.replace(";", "\n").splitlines():
            self._read_line(line)

    def _read_line(self, line: str) -> None:
        words = _WORD.findall(line)
        if TITLE.match(line) or all(map(NOTHING.fullmatch, words)):
            return
        if game := _GAME_HEADING.fullmatch(line):
            self._read_statements(game["rules"] + (game["trip"] or ""))
        elif words == COLUMN_NUMBERS:
            self.heading = line
            for number in COLUMN_NUMBERS:
                self._start_pile(f"column {number}")
        elif self.heading and _is_card_or_mark(words[0]):
            self._read_row(line)
        else:
            self._read_statements(line)

    def _read_statements(self, line: str) -> None:
        pile, end = None, 0
        while word := _WORD.search(line, end):
            if phrase := phrase_at(line, word.start()):
                self._set_options(phrase.options, line[word.start() : phrase.end])
                pile, end = None, phrase.end
            elif label := _PILE.match(line, word.start()):
                name = label["name"] or f"column {label['number'] or label['bare_number']}"
                pile, end = self._start_pile(name.lower()), label.end()
            elif pile is not None:
                pile.append(word[0])
                end = word.end()
            elif joining := _JOINING_WORD.match(line, word.start()):
                end = joining.end()
            else:
                raise ValueError(_cannot_place(word[0], line))

    def _set_options(self, options: dict[str, object], words: str) -> None:
        for name, value in options.items():
            if self.options.setdefault(name, value) != value:
                raise ValueError(f"{words!r} contradicts an earlier {name}={self.options[name]!r}")

    def _start_pile(self, name: str) -> list[str]:
        if name.startswith("column") and name[-1] not in COLUMN_NUMBERS:
            raise ValueError(f"there is no {name}: they go from 1 to {COLUMNS}")
        if name in self.piles:
            raise ValueError(f"{name!r} comes twice; give one position at a time")
        return self.piles.setdefault(name, [])

    def _read_row(self, row: str) -> None:
        """Each word is in the column whose number it stands under, unless its row is full."""
        places = [number.start() for number in _WORD.finditer(self.heading)]
        words = list(_WORD.finditer(row))
        for i, word in enumerate(words):
            if NOTHING.fullmatch(word[0]):
                continue
            under = [j for j, x in enumerate(places) if word.start() - 1 <= x <= word.end()]
            under = [i] if len(words) == COLUMNS else under
            column = self.piles[f"column {under[0] + 1}"] if len(under) == 1 else None
            if column is None or len(column) != self._depth:
                raise ValueError(
                    f"{reprlib.repr(word[0])} in row {self._depth + 1} is not lined up in a "
                    "column. Keep the spaces as printed, or give each column a line, as in "
                    "'3: ## ## 7H'"
                )
            column.append(word[0])
        self._depth += 1


def _is_card_or_mark(word: str) -> bool:
    return bool(find_card(word.strip("<>")) or FACE_DOWN.fullmatch(word) or NOTHING.fullmatch(word))


def _cannot_place(word: str, line: str) -> str:
    shown = repr(line.strip()[:80])
    if all(map(_is_card_or_mark, _WORD.findall(line))):
        return (
            f"the line {shown} does not say where its cards lie. "
            "Start it with a column's number, as in '3:', or with 'stock' or 'waste'"
        )
    return (
        f"{reprlib.repr(word)} in the line {shown} is not understood. Write piles as 'stock 24', "
        "'waste 5H', 'foundations AC' and '3: ## ## 7H', and rules as 'draw 3, 1 pass, "
        "no take-back'. A title is a line that starts with 'title:'"
    )
