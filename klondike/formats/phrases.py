"""The English phrases that state a rule or a count, such as "draw three" and "stock 12"."""

import ast
import re
from dataclasses import fields
from typing import Any, NamedTuple

from klondike.engine.rules import HOUSE_RULES, Rules

_RULES = [option.name for option in fields(Rules)]
_COUNTS = "zero one two three four five six seven eight nine ten"
_ORDINALS = "first second third fourth fifth"
_VALUES = {
    **{word: number for number, word in enumerate(_COUNTS.split())},
    **{word: number for number, word in enumerate(_ORDINALS.split(), 1)},
    **{"no": 0, "once": 1, "twice": 2, "unlimited": None},
}
_NUMBER = rf"\d{{1,9}}|{_COUNTS.replace(' ', '|')}"
_SLOTS = {  # what may stand for each {name} below, if more than a number may
    "passes": f"{_NUMBER}|unlimited",
    "redeals": f"{_NUMBER}|unlimited|no",
}
_GAP = r"""(?:[\s:"]|(?<=\w)-)*"""  # what may stand for a space below
_END = r"(?![\w♣♦♥♠]|\.\d)"

# Each phrase, with what it says besides its numbers. The first that matches is taken.
_WORDINGS: dict[str, dict[str, object]] = {
    "(draw|turn|flip)(s|ing)? {draw} (cards?( at a time)?|at a time)": {},
    "(draw|flip)(s|ing)? {draw}": {},
    "turn(s|ing)? (?P<draw>1|3|one|three)": {},  # names of the game; "turn 5" may count moves
    "{draw} cards? (draw|turn|klondike|a draw|per draw)": {},
    "{draw} (cards? )?at a time": {},
    "(draw_? count|dc) {draw}": {},  # as other solvers' options have it
    "by threes": {"draw": 3},
    "pass {pass_number} (of|/) {passes}": {},
    "pass( number)? {pass_number}": {},
    r"(?P<pass_number>\d{1,9})(st|nd|rd|th) pass": {},
    f"(?P<pass_number>{_ORDINALS.replace(' ', '|')}) pass": {},
    "no (pass limit|limit on passes)": {"passes": None},
    "(only )?(1|one|single) pass( through the (stock|deck))?( only)?": {"passes": 1},
    "{passes} (passes|times|trips) through the (stock|deck)": {},
    "(?P<passes>once|twice) through the (stock|deck)": {},
    "(only )?{passes} passes( only)?": {},
    "(passes|pass limit) {passes}": {},
    "{redeals} re (deals?|cycles?|cycling)": {},
    "re (deals|cycles) {redeals}": {},
    "(without|no) (take backs?|worrying back)": {"take_back": False},
    "(with take backs?|take backs? allowed)": {"take_back": True},
    **{words.replace("-", " "): dict([rule]) for rule, words in HOUSE_RULES.items()},
    "{stock} (cards? )?(left )?in (the )?stock": {},
    r"stock \(?{stock}( cards?)?( left)?": {},
}
_AS_IN_PYTHON = re.compile(
    rf"({'|'.join(_RULES)}|pass_number|turn_overs|best)\s*=\s*"
    rf"""([1-9]\d{{0,8}}|0|None|True|False|"\w+"|'\w+'){_END}"""
)


class Phrase(NamedTuple):
    options: dict[str, object]
    end: int  # where in its text it stops


def _compiled(wording: str) -> re.Pattern[str]:
    for name in re.findall(r"\{([a-z_]+)\}", wording):
        wording = wording.replace(f"{{{name}}}", f"(?P<{name}>{_SLOTS.get(name, _NUMBER)})")
    return re.compile(wording.replace(" ", _GAP) + _END, re.IGNORECASE)


_PATTERNS = {_compiled(wording): meaning for wording, meaning in _WORDINGS.items()}


def phrase_at(text: str, start: int) -> Phrase | None:
    """The phrase that begins at this place, if one does."""
    if match := _AS_IN_PYTHON.match(text, start):
        return Phrase({match[1]: ast.literal_eval(match[2])}, match.end())
    for pattern, meaning in _PATTERNS.items():
        if match := pattern.match(text, start):
            said: dict[str, Any] = {name: _value(word) for name, word in match.groupdict().items()}
            if "redeals" in said:  # the first pass is not a redeal
                said = {"passes": None if said["redeals"] is None else said["redeals"] + 1}
            return Phrase(meaning | said, match.end())
    return None


def take_rules(text: str) -> tuple[list[tuple[str, object]], str]:
    """The options of ``Rules`` that phrases in the text state, and the text without those."""
    found: list[tuple[str, object]] = []
    rest, end = "", 0
    for word in re.finditer(r"\w+", text):
        if word.start() >= end and (phrase := phrase_at(text, word.start())):
            found += [option for option in phrase.options.items() if option[0] in _RULES]
            rest, end = rest + text[end : word.start()], phrase.end
    return found, rest + text[end:]


def _value(word: str) -> int | None:
    return int(word) if word.isdecimal() else _VALUES[word.lower()]
