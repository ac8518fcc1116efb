"""Lesson 11: Change the rules."""

from functools import cache
from typing import Any

import klondike
from klondike import Game, Rules, Scored, strategies
from klondike.course import NotYet, exercise, need

from .answers import call, dealt, described, number, score
from .trials import moves_met, trial

_DRAWS = range(1, 8)
_ANY_CARD = Rules(3, spaces="any")
_STATES = 20_000_000
_VERDICTS = {True: "winnable", False: "unwinnable", None: "unknown"}


@cache
def _expert_wins(rules: Rules) -> float:
    return float(trial({"expert": strategies.expert}, 10_000, rules).games["won"].mean())


@exercise("an-even-swap")
def an_even_swap(answer: Any) -> str:
    draw = answer.draw if isinstance(answer, Rules) else number(answer)
    need(draw in _DRAWS, "This needs the number of cards that a draw turns, from 1 to 7.")
    wanted, rate = _expert_wins(Rules(passes=1)), _expert_wins(Rules(int(draw)))
    comparison = "more" if rate > wanted else "less"
    need(
        draw == min(_DRAWS, key=lambda other: abs(_expert_wins(Rules(other)) - wanted)),
        f"In draw {draw:g} the expert wins {rate:.1%}, which is {comparison} than under "
        "Rules(draw=1, passes=1). Another draw comes closer.",
    )
    return f"Yes. The expert wins {wanted:.1%} with a single pass, and {rate:.1%} in draw {draw:g}."


@exercise("harder-but-not-always")
def harder_but_not_always(answer: Any) -> str:
    deal = dealt(answer)
    three, four = (
        klondike.solve(Game(deal, Rules(draw)), seconds=None, states=_STATES).winnable
        for draw in (3, 4)
    )
    found = f"Deal {deal.seed} is {_VERDICTS[three]} in draw 3 and {_VERDICTS[four]} in draw 4."
    need(None not in (three, four), f"{found} Unknown proves nothing, so try another.")
    need(four or not three, f"{found} That is the usual way round; look for the opposite.")
    need(four and not three, f"{found} Look for a deal on which the two verdicts differ.")
    return f"Right. {found} A harder rule need not be harder on every deal."


@exercise("a-rule-of-your-own")
def a_rule_of_your_own(answer: Any) -> str:
    function = answer.score if isinstance(answer, Scored) else answer
    for move in moves_met(Rules()):
        words = f"a move of {move.card} from {'the' if move.source == 'waste' else 'a'} "
        words += f"{move.source} to a {move.target}"
        breaks_rule = move.source == "waste" and move.target == "foundation" and move.rank > 1
        given = call(function, move, none_is_fine=True)
        need(
            not isinstance(given, str),
            f"You give the text {given!r} to {words}. A score is a number, or klondike.NEVER "
            "written without quotes.",
        )
        if given is klondike.NEVER:
            need(breaks_rule, f"You forbid {words}, which the rule allows.")
            continue
        points = score(function, move)
        need(
            not breaks_rule or points >= 0,
            f"You give {points:g} to {words}. However low its score, a move is still played when "
            "there is nothing better. Only klondike.NEVER forbids it.",
        )
        need(not breaks_rule, f"You allow {words}, which breaks the rule.")
        need(points == 0, f"You give {points:g} to {words}. Every move that is allowed scores 0.")
    return "That player keeps the rule. Now compare it with the control."


@exercise("rule-or-player")
def rule_or_player(answer: Any) -> str:
    if not isinstance(answer, klondike.Results):
        raise NotYet(f"This needs what compare returns, not {described(answer)}.")
    by_name = answer.rules if isinstance(answer.rules, dict) else {}
    names = {rules: name for name, rules in by_name.items()}
    need(
        len(names) == len(by_name) and {Rules(2), _ANY_CARD} <= names.keys(),
        f"These results are for {answer.caption}. It takes one player, with rules=helpful.",
    )
    need(answer.deals >= 1_000, f"That rests on {answer.deals:,} deals. Use at least 1,000.")

    theirs = answer.games[answer.games["strategy"] == names[Rules(2)]].head(30)
    stand_in = strategies.tips(True, True, True)
    games = klondike.compare(stand_in, theirs["deal"], Rules(2), answer.seed, progress=False).games
    need(
        list(games["moves"]) != list(theirs["moves"]),
        "Those are the games of the three tips, whom the lesson has tried. Take another player.",
    )
    gap = answer.difference(names[_ANY_CARD], names[Rules(2)])
    if gap.low > 0:
        finding = "the order is the same as in the lesson, and it is clear"
    elif gap.high < 0:
        finding = "the order is clearly the other way round"
    else:
        finding = "these deals do not show which rule helps more"
    return f"A fair trial. For this player, {finding}.\n{gap}"
