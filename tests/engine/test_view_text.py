import random
import textwrap

import pytest

from klondike import Deal, Game, Rules, View
from support import EVERY_RULE, longest_column, played, reference, wander

PRINTED = """\
stock 12   waste 9C KD 5H   foundations AC -- -- --
 1   2   3   4   5   6   7
    ##  ##  ##  ##  ##  ##
    TD  ##  ##  ##  ##  ##
        9D  ##  ##  ##  ##
            8H  ##  ##  ##
                3S  ##  ##
                2H  JS  ##
                        3C"""
TYPED = """\
My kitchen table, draw 3
Stock: 12 cards
Waste: 9♣, k♦, 5♥
Foundations: A♣
1:
2: ? 10d
3. ? ? 9d
Column 4: ## ## ## 8h
5: x x x x 3s 2h
6: ## ## ## ## ## js
7) ## ## ## ## ## ## 3c
"""


def on_the_table(view):
    return view.rules, view.columns, view.hidden, view.foundations, len(view.stock), len(view.waste)


@pytest.mark.parametrize("rules", EVERY_RULE, ids=str)
def test_what_is_printed_reads_back_and_no_more(rules):
    game = wander(Game(7, rules), 120, random.Random(0))
    for count in range(len(game.moves), -1, -6):
        game.rewind(count)
        view = game.view
        read = View.parse(repr(game), pass_number=view.pass_number)
        assert read == View.parse(str(view), rules, pass_number=view.pass_number)
        assert (on_the_table(read), str(read)) == (on_the_table(view), str(view))
        assert read.legal_moves() == view.legal_moves()
        assert set(read.stock + read.waste[: -rules.draw]) <= {None}


def test_a_won_game_and_a_long_column_read_back():
    record = reference(3)[0]
    for game in (played(record["deal"], Rules(3), record["solution"]), longest_column()):
        assert on_the_table(View.parse(repr(game))) == on_the_table(game.view)


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        TYPED.encode("utf-16"),
        PRINTED.lower().replace("\n", "\r\n\r\n"),
        PRINTED.replace("TD ", "10D").replace(" ", "\N{NO-BREAK SPACE}"),
        f"Look at this:\n```\n{textwrap.indent(PRINTED, '    ')}\n```\nWhat would you play?",
    ],
)
def test_other_ways_to_write_it(text):
    view = View.parse(text)
    assert view == View.parse(PRINTED) and view.rules == Rules(draw=3)
    assert view.waste == (None,) * 8 + ("9C", "KD", "5H") and view.columns[4] == ("3S", "2H")


def test_cards_that_are_named_are_known():
    view = played(7, Rules(3), ["draw"] * 11).view
    top = f"stock {' '.join(view.stock)}\nwaste {' '.join(view.waste)}\n"
    read = View.parse(top + str(view).split("\n", 1)[1], view.rules, pass_number=2)
    assert read == view._replace(turn_overs=0)


def test_an_unknown_card_of_the_fan_prints_and_reads_back():
    view = View.parse(PRINTED.replace("9C KD ", ""), Rules(3))
    assert "waste ## ## 5H" in str(view) and View.parse(str(view)) == view


def test_a_pass_that_is_not_given_is_not_assumed_in_silence(capsys):
    assert View.parse(PRINTED, Rules(3, passes=3)).pass_number == 1
    assert "pass 1 of 3" in capsys.readouterr().err
    with pytest.raises(ValueError, match="pass_number must be a whole number from 1 to 3"):
        View.parse(PRINTED, Rules(3, passes=3), pass_number=4)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("js", "9d", r"9D is there twice \(column 3, and column 6\)"),
        ("A♣", "3♣", r"3C is there twice \(its foundation, and column 7\)"),
        ("A♣", "A♣ 2♣", "2C is its suit's second foundation"),
        ("2h", "2s", "2S cannot lie on 3S"),
        ("8h", "8j", r"'8j' \(column 4\) is not a card"),
        ("? 10d", "10d ?", "TD .* has a face-down card on it"),
        ("? 10d", "? ? 10d", "TD lies on 2 face down, but column 2 is dealt only 1"),
        ("? 10d", "?", "column 2 ends with a face-down card"),
        ("1:\n", "", "column 1 is missing"),
        ("1:", "8:", "there is no column 8"),
        ("2: ", "", "does not say where its cards lie"),
        ("12 cards", "23", "it has 55 cards"),
        ("12 cards", "25", "starts with only 24"),
        ("12 cards", "QS ##", "all the cards of the stock, or only their number"),
        ("Stock: 12 cards", "", "how many cards the stock has"),
        ("9♣, k♦, 5♥", "--", "it has 41 cards, not 52, and no waste"),
        ("5♥", "?", "the last card of the waste is face up"),
        ("x x 3s 2h", "3s", "the columns or the foundations lack 2"),
        ("draw 3", "draw 8", "draw must be a whole number from 1 to 7"),
        (TYPED, TYPED * 2, "one position at a time"),
        (TYPED, PRINTED.replace("        9D", "9D"), "'9D' in row 3 is not lined up"),
        (TYPED, str(Deal.from_seed(1)), "Deal.parse"),
        (TYPED, "a line\n" * 1000, "far too long"),
    ],
    ids=lambda text: text[:20],
)
def test_an_impossible_position_is_refused_with_its_fault(old, new, complaint):
    with pytest.raises(ValueError, match=f"cannot read the position: .*{complaint}"):
        View.parse(TYPED.replace(old, new))


def test_wrong_arguments():
    with pytest.raises(ValueError, match="its own rules"):
        View.parse(TYPED, Rules(draw=1))
    with pytest.raises(TypeError, match="takes text"):
        View.parse(Game(7))
