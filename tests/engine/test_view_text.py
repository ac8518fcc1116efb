import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from klondike import Deal, Game, Rules, View
from support import EVERY_RULE, NEW_RULES, longest_column, played, reference, wander

PRINTED = """\
draw 3, unlimited passes, pass 1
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
draw 3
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
PILES = TYPED.split("\n", 1)[1]


ANY_RULES = st.builds(
    Rules,
    draw=st.integers(1, 7),
    passes=st.sampled_from([None, 1, 2, 3, 1000]),
    take_back=st.booleans(),
    spaces=st.sampled_from(["kings", "any"]),
    split_runs=st.booleans(),
)


@given(st.integers(0, 10**6), ANY_RULES, st.integers(0, 150))
def test_whatever_is_printed_reads_back_as_the_same_position(seed, rules, steps):
    game = wander(Game(seed, rules), steps, random.Random(seed))
    start = Game.from_position(game)
    assert View.parse(str(game)) == View.parse(str(game.view)) == game.view
    assert View.parse(str(start)) == start.view and start.view.key == game.view.key
    again = Game.from_position(str(start.deal))
    assert (again.deal, again.view, again.rules) == (start.deal, start.view, rules)
    named = View.parse(str(start.deal))
    assert View.parse(str(named)) == named


@pytest.mark.parametrize("rules", EVERY_RULE + NEW_RULES, ids=str)
def test_each_stage_of_a_game_reads_back(rules):
    game = wander(Game(7, rules), 120, random.Random(0))
    for count in range(len(game.moves), -1, -6):
        game.rewind(count)
        view = game.view
        read = View.parse(repr(game))
        assert read == View.parse(str(view), rules, pass_number=view.pass_number) == view
        assert (str(read), read.legal_moves()) == (str(view), view.legal_moves())


def test_a_won_game_and_a_long_column_read_back():
    record = reference(3)[0]
    for game in (played(record["deal"], Rules(3), record["solution"]), longest_column()):
        assert View.parse(repr(game)) == game.view


def test_pasted_output_that_states_no_rules_needs_them():
    text = PRINTED.split("\n", 1)[1]
    with pytest.raises(ValueError, match=r"does not state its rules: .* rules=Rules\(draw=3\)"):
        View.parse(text)
    assert View.parse(text, Rules(3)) == View.parse(PRINTED)


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        TYPED.encode("utf-16"),
        TYPED.replace("k♦", "\x1b[31mk♦\x1b[0m"),
        PRINTED.lower().replace("\n", "\r\n\r\n"),
        PRINTED.replace("TD ", "10D").replace(" ", "\N{NO-BREAK SPACE}"),
        f"Title: draw 1 is easy, 7H\n```\n{textwrap.indent(PRINTED, '    ')}\n```",
    ],
)
def test_other_ways_to_write_it(text):
    view = View.parse(text)
    assert view == View.parse(PRINTED) and view.rules == Rules(draw=3)
    assert view.waste == (None,) * 8 + ("9C", "KD", "5H") and view.columns[4] == ("3S", "2H")


SPELLINGS = {
    Rules(1, 1): ["Draw 1, one pass", "a single pass", "no redeals", "once through the deck"],
    Rules(3): [
        *("draw three", "turn 3", "3-card draw", "Draw-3", "draw: 3", "three cards at a time"),
        *("Klondike (draw 3)", "title: Puzzle 4; turn three", "Draw 3.", "flip 3 cards"),
        *("draw 3, unlimited redeals", "draw 3 with no pass limit", "draw=3, passes=None"),
        *("drawing 3", "three at a time", "Klondike by threes", "three-card Klondike"),
    ],
    Rules(3, 1): [
        "draw=3, passes=1",
        "turn 3, no recycling",
        "draw 3, no redeals",
        "Rules(draw=3, passes=1)",
    ],
    Rules(3, 3): ["Draw 3 and 2 redeals", "draw 3; three times through the stock", "draw3 3passes"],
    Rules(5): ["draw 5", "turn 5 cards", "turning five at a time"],
    Rules(take_back=False): ["no take-back", "without takebacks", "take_back=False"],
    Rules(2, spaces="any", split_runs=False): [
        "draw 2, any card fills a space, no split runs",
        repr(Rules(2, spaces="any", split_runs=False)),
    ],
    Rules(): ["", "title: Monday 5 May: what would you play?", "Title: Ąžuolo ranka"],
}


@pytest.mark.parametrize(
    ("line", "rules"), [(line, rules) for rules, lines in SPELLINGS.items() for line in lines]
)
def test_ordinary_spellings_of_the_rules(line, rules):
    view = View.parse(f"{line}\npass 1\n{PILES}")
    assert (view.rules, len(view.stock)) == (rules, 12)


@pytest.mark.parametrize(
    "words", ["\npass 2", ", pass 2", " pass 2", "\nsecond pass", ", 2nd pass"]
)
def test_a_pass_after_the_stock_is_neither_its_size_nor_a_limit(words):
    view = View.parse(TYPED.replace("12 cards", f"12{words}"))
    assert (len(view.stock), view.pass_number, view.rules) == (12, 2, Rules(3))


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("fundations 2S", "fundations"),
        ("drow 3", "drow"),
        ("draw many", "draw"),
        ("draw 3, 2 pases", "2"),
        ("draw 1 or 3", "or"),
        ("draw 3.5", "draw"),
        ("turn twice", "turn"),
        ("turn 5", "turn"),
        ("2 pass", "2"),
        ("passes: none", "passes"),
        ("My kitchen table", "My"),
        ("versti po 3", "versti"),
        ("draw 1, unlimited passes, no moving cards off the foundations", "no"),
        ("cards stay up", "cards"),
        ("As dealt", "As"),
        ("whole runs only", "whole"),
        ("first pass only", "only"),
        ("only pass 1", "only"),
        ("draw 1, 3", "3"),
        ("Vegas rules", "Vegas"),
        ("last pass", "last"),
        ("no limit on redeals except on Sundays", "no"),
        ("any card may fill an empty column", "any"),
        ("take-back is forbidden", "take-back"),
        ("I will not draw 3", "I"),
        ("deal three", "deal"),
        ("limited passes", "limited"),
        ("build in any suit", "build"),
        ("jokers=True", "jokers=True"),
    ],
)
def test_a_word_that_might_change_the_game_is_never_skipped(line, word):
    with pytest.raises(ValueError, match=f"'{word}' in the line '{line}' .* with 'title:'"):
        View.parse(f"{line}\n{PILES}")


def test_cards_that_are_named_are_known():
    view = played(7, Rules(3), ["draw"] * 11).view
    top = f"stock {' '.join(view.stock)}\nwaste {' '.join(view.waste)}\n"
    read = View.parse(top + "\n".join(str(view).splitlines()[2:-3]), view.rules, pass_number=2)
    assert read == view._replace(turn_overs=0)


def test_an_unknown_card_of_the_fan_prints_and_reads_back():
    view = View.parse(PRINTED.replace("9C KD ", ""), Rules(3))
    assert "waste ## ## 5H" in str(view) and View.parse(str(view)) == view


def test_a_pass_that_is_not_given_is_asked_for():
    with pytest.raises(ValueError, match="which of the 3 passes this is"):
        View.parse(PILES, Rules(3, passes=3))
    with pytest.raises(ValueError, match="pass_number must be a whole number from 1 to 3"):
        View.parse(PILES, Rules(3, passes=3), pass_number=4)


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
        ("? ? 9d", "??? 9d", "could be one card or several"),
        ("? ? 9d", "?? 9d", "could be one card or several"),
        ("? ? 9d", "xx 9d", "could be one card or several"),
        ("? ? 9d", "-- -- 9d", "means an empty pile, so it must stand alone"),
        ("12 cards", "...", r"'\.\.\.' \(stock\) is not a card"),
        ("12 cards", "", "for an empty one, write 'stock 0'"),
        ("12 cards", "<QS> KS", "seen or unseen as a whole"),
        ("9♣", "<9♣>", "is not a card"),
        ("3c\n", "3c\nseen in the stock: QS", "must name all of its 12 cards"),
        ("3c\n", "3c\nunder the waste: QS", "it has 45 cards, not 52"),
        ("12 cards", "?", "how many cards the stock has"),
        ("Waste", "Wast", "'Wast' in the line"),
        ("3c\n", "3c\nsomething else", "'something' in the line"),
        ("draw 3", "draw 3, turn 1", "'turn 1' contradicts an earlier draw=3"),
        ("draw 3", "draw 8", "draw must be a whole number from 1 to 7"),
        (TYPED, PILES * 2, "one position at a time"),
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
