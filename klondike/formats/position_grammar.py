"""Sorting the words of a typed position into piles and rules. docs/students/positions.md has the
spellings. Every word is placed, or is part of a plain title, or is refused by name.
"""

import re
import reprlib
from dataclasses import fields
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from klondike.engine.cards import find_card
from klondike.engine.moves import COLUMNS
from klondike.engine.rules import HOUSE_RULES, Rules

FACE_DOWN = re.compile(r"#+|\?+|[xX]+")
NOTHING = re.compile(r"[-–—.]+|empty|none", re.IGNORECASE)
COLUMN_NUMBERS = [str(number) for number in range(1, COLUMNS + 1)]
_MAX_CHARACTERS = 20_000

_COUNTS = "zero one two three four five six seven eight nine ten"
_ORDINALS = "first second third fourth fifth"
_VALUES: dict[str, Any] = {
    **{word: number for number, word in enumerate(_COUNTS.split())},
    **{word: number for number, word in enumerate(_ORDINALS.split(), 1)},
    **{"no": 0, "single": 1, "once": 1, "twice": 2, "unlimited": None, "infinite": None},
}
_SETTINGS = {"none": None, "true": True, "yes": True, "on": True, "false": False, "off": False}
_N = rf"\d{{1,9}}|{'|'.join(_VALUES)}"


def _phrase(pattern: str) -> re.Pattern[str]:
    """In these patterns, a space stands for any gap, and {name} for a number."""
    pattern = re.sub(r"\{([a-z_]+)\}", lambda name: f"(?P<{name[1]}>{_N})", pattern)
    gaps = pattern.replace(" ", r"(?:[\s:=_]|(?<=\w)-)*")
    return re.compile(rf"\(?(?:{gaps})(?![^\s,;:.!?|\"'`)]|\.\d)\)?", re.IGNORECASE)


# Each phrase, with what it says besides its numbers. The first that matches is taken.
_PHRASES: list[tuple[re.Pattern[str], Any]] = [
    (_phrase(pattern), meaning)
    for pattern, meaning in [
        ("(draw|turn|flip)(s|ing)? {draw}( cards?)?( at a time)?", {}),
        ("{draw} (cards? (draw|turn|klondike|(a|per) draw)|(cards? )?at a time)", {}),
        ("(klondike )?by threes", {"draw": 3}),
        ("pass {pass_number} (of|/) {passes}", {}),
        ("pass( number)? {pass_number}", {}),
        (rf"(?P<pass_number>\d{{1,9}}(?=st|nd|rd|th)|{_ORDINALS.replace(' ', '|')})(..)? pass", {}),
        ("no (pass limit|limit on passes)", {"passes": None}),
        ("{passes} (pass(es)?|((pass(es)?|times?|trips?) )?through the (stock|deck))(?! thr)", {}),
        ("(passes|pass limit) {passes}", {}),
        ("{redeals} re (deals?|cycl(es?|ing))", {}),
        ("re (deals|cycles) {redeals}", {}),
        ("(without|no) (take backs?|worrying back)", {"take_back": False}),
        ("with take backs?|take backs? allowed", {"take_back": True}),
        ("{stock} (cards? )?(left )?in (the )?stock", {}),
        (r"stock \(?{stock}(?<!no)( cards?)?( left)?", {}),
        *[(re.sub("[- ]", " ", words), dict([rule])) for rule, words in HOUSE_RULES.items()],
        *[  # as in Python: spaces="any"
            (rf"""{rule.name.replace("_", " ")}\s*[=:]\s*["']?(?P<{rule.name}>\w{{1,9}})""", {})
            for rule in fields(Rules)
        ],
    ]
]
_PILE = re.compile(
    r"(?P<pile>stock|waste|foundation)s?\b"
    r"|(?:col(?:umn)?|pile)\s*(?P<named>\d)\b[.)]?|(?P<bare>\d)\s*[:.)]",
    re.IGNORECASE,
)
_WORD = re.compile(r"""[^\s,;:|"'`]+""")
_FILLER = re.compile(
    r"[-–—.!?()]+|(an?|and|with|only|rules?|tableau|columns|klondike|game|puzzle|position)\b",
    re.IGNORECASE,
)
_CLAUSE_START = re.compile(r"""(^|[,;:.!?()|–—]|\s-)[\s"'`]*$""")
_CLAUSE = re.compile(rf"(?:(?!\s-\s|\.\s)[^,;:!?()|–—])+(?::\s*(?:{_N})(?=[,;]|\s*$))?", re.I)
_KEYWORDS = ["draw", "turn", "flip", "pass", "passes", "stock", "waste", "foundations", "cards"]
_ABOUT_RULES = re.compile(
    r"\b(re.?deal|re.?cycl|take.?back|worry\w* back|split|vegas|through|at a time|passes|spaces"
    r"|(last|final) pass|empty (column|space)|any (card|suit)|deal (one|two|three))|=",
    re.IGNORECASE,
)


class Statements:
    """What a text says: the words of each pile, and the rules and counts as ``options``."""

    def __init__(self, text: str) -> None:
        if len(text) > _MAX_CHARACTERS or len(_WORD.findall(text)) > 1000:
            raise ValueError("it is far too long for one position")
        self.piles: dict[str, list[str]] = {}  # "stock", "waste", "foundation", "column 1", ...
        self.options: dict[str, Any] = {}  # the fields of Rules, "pass_number" and "stock"
        self.titles: list[str] = []
        self.heading = ""  # the line of column numbers, if the columns run down the page
        self._depth = 0  # how many rows have been read beneath it
        self._title_allowed = True
        for line in text.splitlines():
            self._read_line(line)

    def _read_line(self, line: str) -> None:
        words = _WORD.findall(line)
        if not words and line.strip() == "```":  # what follows a block of code is a caption
            self._title_allowed = True
        elif all(map(NOTHING.fullmatch, words)):
            return
        elif words == COLUMN_NUMBERS:
            self.heading = line
            for number in COLUMN_NUMBERS:
                self._start_pile(f"column {number}")
        elif self.heading and not self._title_allowed and _starts_row(words[0]):
            self._read_row(line)
        else:
            self._read_statements(line)

    def _read_statements(self, line: str) -> None:
        pile, end = None, 0
        while word := _WORD.search(line, end):
            start = word.start()
            if match := self._read_phrase(line, start):
                pile = None
            elif match := _PILE.match(line, start):
                pile = self._start_pile(
                    match["pile"] or f"column {match['named'] or match['bare']}"
                )
            elif pile is not None:
                match = word
                pile.append(word[0].rstrip(".") or ".")
            elif not (match := self._title(line, start) or _FILLER.match(line, start)):
                raise ValueError(_cannot_place(word[0], line))
            end = match.end()

    def _read_phrase(self, line: str, start: int) -> re.Match[str] | None:
        for pattern, meaning in _PHRASES:
            if match := pattern.match(line, start):
                said = meaning | {name: _value(word) for name, word in match.groupdict().items()}
                if "redeals" in said:  # the first pass is not a redeal
                    said = {"passes": None if said["redeals"] is None else said["redeals"] + 1}
                self._title_allowed &= "stock" not in said
                for name, value in said.items():
                    if self.options.setdefault(name, value) != value:
                        raise ValueError(
                            f"{match[0]!r} contradicts an earlier {name}={self.options[name]!r}"
                        )
                return match
        return None

    def _start_pile(self, name: str) -> list[str]:
        name, self._title_allowed = name.lower(), False
        if name.startswith("column") and name[-1] not in COLUMN_NUMBERS:
            raise ValueError(f"there is no {name}: they go from 1 to {COLUMNS}")
        if name in self.piles:
            raise ValueError(f"{name!r} comes twice; give one position at a time")
        return self.piles.setdefault(name, [])

    def _title(self, line: str, start: int) -> re.Match[str] | None:
        """The clause that starts here, if it may be a title and says nothing about the game."""
        if self._title_allowed and _CLAUSE_START.search(line, 0, start):
            clause = _CLAUSE.match(line, start)
            if clause and _is_plain(clause[0]):
                self.titles.append(clause[0].strip())
                return clause
        return None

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


def _value(word: str) -> Any:
    word = word.lower()
    return int(word) if word.isdecimal() else (_VALUES | _SETTINGS).get(word, word)


def _starts_row(word: str) -> bool:
    return bool(find_card(word.strip("<>")) or FACE_DOWN.fullmatch(word) or NOTHING.fullmatch(word))


def _is_plain(clause: str) -> bool:
    """Is it free of cards, and of anything that looks like a rule or a pile, even misspelt?"""
    words = re.findall(r"\d+[^\W\d]?\b[♣♦♥♠]?|\d+|[^\W\d_]+[♣♦♥♠]?", clause)
    if any(find_card(word) and not re.fullmatch("[Aa][shd]", word) for word in words):
        return False
    words = [word.lower() for word in words]
    if _ABOUT_RULES.search(clause) or (words and words[0] in _KEYWORDS[:-1]):
        return False
    if re.fullmatch(_N, " ".join(words)):  # as in "draw 1, 3"
        return False
    return not any(
        re.fullmatch(_N, amount) and get_close_matches(word, _KEYWORDS, cutoff=0.75)
        for pair in pairwise(words)
        for word, amount in (pair, pair[::-1])
    )


def _cannot_place(word: str, line: str) -> str:
    shown = repr(line.strip()[:80])
    if _starts_row(word):
        return (
            f"the line {shown} does not say where its cards lie. "
            "Start it with a column's number, as in '3:', or with 'stock' or 'waste'"
        )
    return (
        f"{reprlib.repr(word)} in the line {shown} is not understood. Write piles as 'stock 24', "
        "'waste 5H', 'foundations AC' and '3: ## ## 7H', and rules as 'draw 3, 1 pass'. "
        "A title goes above them, and names no card or rule"
    )
