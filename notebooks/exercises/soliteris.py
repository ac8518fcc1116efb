"""The Lithuanian notebook. Its feedback is machine-written, and unchecked by a native speaker."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import klondike
from klondike import Deal, Game, Rules, strategies
from klondike.course import NotYet, exercise, need

from .answers import game_of
from .trials import trial

_TIPS = {
    "atverskite": strategies.tips(reveal_first=True),
    "stulpeliai": strategies.tips(columns_first=True),
    "neskubėkite": strategies.tips(hold_back=True),
}


def _plain(text: str) -> str:
    """Not every keyboard has an ė."""
    return unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode().lower()


def _tips_named(answer: Any) -> set[str]:
    """The tips in a text or a list, by their short or full names or their numbers."""
    is_many = isinstance(answer, Iterable) and not isinstance(answer, str)
    text = " ".join(map(str, answer)) if is_many else str(answer)
    known = {key: tip for n, tip in enumerate(_TIPS, 1) for key in (_plain(tip), str(n))}
    words = set(re.findall(r"\w+", _plain(text))) - {"pirmiausia", "ir"}
    names = ", ".join(f'"{tip}"' for tip in _TIPS)
    need(words <= known.keys(), f"Čia reikia patarimų vardų. Jie tokie: {names}.")
    return {known[word] for word in words}


def _gain(tip: str, deals: int, rules: Rules) -> "klondike.Difference":
    pair = {tip: _TIPS[tip], "kontrolinis": strategies.tips()}
    return trial(pair, deals, rules).difference(*pair)


def _own_game(answer: Any) -> Game:
    if (game := game_of(answer)) is None:
        raise NotYet("Čia reikia prie stalo žaistos partijos: stalas.game, be kabučių.")
    need(game.player is None, "Šią partiją sužaidė kompiuteris. Žaiskite patys, prie stalo.")
    need(type(game.deal) is Deal, "Žaiskite nuo pat dalijimo, o ne nuo įvestos padėties.")
    return game


@exercise("lt-trys-kortos", lang="lt")
def lt_trys_kortos(answer: Any) -> str:
    game = _own_game(answer)
    turned = sum(game.views[0].hidden) - sum(game.view.hidden)
    need(
        turned >= 3,
        f"Stulpeliuose atverstų kortų: {turned} iš 3. Žaiskite toliau arba paspauskite „Užuomina“.",
    )
    return f"Pavyko! Stulpeliuose atverstų kortų: {turned}."


@exercise("lt-laimekite", lang="lt")
def lt_laimekite(answer: Any) -> str:
    game = _own_game(answer)
    need(
        game.status != "lost",
        "Ši partija pralaimėta. Atšaukite kelis ėjimus arba pradėkite naują dalijimą.",
    )
    need(
        game.status == "won",
        f"Į pagrindines kalades sukelta {sum(game.view.foundations)} iš 52 kortų. Žaiskite toliau "
        "arba paspauskite „Užuomina“.",
    )
    return f"Laimėjote! Ėjimų skaičius: {len(game.moves)}."


@exercise("lt-200-dalijimu", lang="lt")
def lt_200_dalijimu(answer: Any) -> str:
    named = _tips_named(answer)
    for tip in _TIPS:
        unproved = _gain(tip, 200, Rules()).low <= 0
        need(
            unproved == (tip in named),
            f"Dar kartą pažiūrėkite į patarimą „{tip}“: 200 dalijimų bandyme jo intervalas "
            f"{'apima nulį' if unproved else 'nulio neapima'}.",
        )
    return "Teisingai. Šie patarimai padeda, bet 200 dalijimų per mažai, kad tai parodytume."


@exercise("lt-vienas-ratas", lang="lt")
def lt_vienas_ratas(answer: Any) -> str:
    named = _tips_named(answer)
    need(named, "Vienas geras patarimas tikrai ima kenkti. Įrašykite jo vardą.")
    need(
        "atverskite" not in named,
        "Patarimas „atverskite“ padeda ir tada, kai leidžiamas tik vienas ratas. Ieškokite "
        "patarimo, kurio visas intervalas yra kairiau nulio.",
    )
    need(
        "neskubėkite" in named,
        "Patarimas „stulpeliai“ irgi kenkia, bet geras jis nebuvo. Kuris iš kitų dviejų?",
    )
    return "Taip. Kai ratas tik vienas, laukti neapsimoka: korta gali nebegrįžti."
