"""Deals as people paste them, and as other programs number them."""

import itertools
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import klondike
from klondike import Deal, Game, Rules
from klondike.languages.catalogue import Words
from support import DATA

PYSOL, SOLVITAIRE, SHOOTME = FORMS = [
    (DATA / "formats" / name).read_text("utf-8")
    for name in ("deal.pysol.txt", "deal.solvitaire.json", "deal.shootme.txt")
]
TALON, *COLUMNS = PYSOL.splitlines()
DEAL = Deal([re.findall(r"\w\w", line) for line in COLUMNS], TALON.split()[1:])
ARROWS, DIAGRAM, COMMAND, NUMERIC = PASTED = [
    (DATA / "formats" / name).read_text("utf-8")
    for name in ("arrows.txt", "diagram.txt", "command.txt", "numeric.json")
]
NAMES = ["pysol", "solvitaire", "shootme", "arrows", "diagram", "command", "numeric"]
GAMES = (DATA / "formats" / "pysolfc_games.jsonl").read_text("utf-8").splitlines()


def symbols(text, suits="♣♦♥♠"):
    return re.sub(r"(?<=[\dATJQK])[CDHS]\b", lambda suit: suits["CDHS".index(suit[0])], text)


def other(text):
    """Another deal in the same form: the ace of spades and the two of clubs change places."""
    swaps = {"AS": "2C", "2C": "AS", "1S": "2C"}
    text = text.replace("014021", "021014")
    return re.sub(r"\b(AS|2C|1S)\b", lambda card: swaps[card[0]], text)


def solvitaire(**changes):
    return json.dumps(json.loads(SOLVITAIRE) | changes)


def replay(position):
    rule = "-" * 40
    return f"{rule}\nMove AC from tableau 7 on to foundation\n\n{position}\n" * 150 + rule


ANY_FORM = {
    "as it is": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "title": lambda text: "Klondike game 123456789, as dealt: 7H is stuck\n" + text,
    "title that looks like a label": lambda text: "Stock deals of the week\n" + text,
    "header": lambda text: 'Solver 2.0, 2026-01-13\nStock: 24 cards\n{"draw": 3}\n24\n' + text,
    "command above": lambda text: "$ solve --draw 3 --states 5000000 <<END\n" + text + "END",
    "cargo": lambda text: "$ cargo run --release\n" + text,
    "report": lambda text: text + "118\nSolved in 118 moves.\nDR1 W5 4C 2D 71-2 F7\nstock 4C",
    "numbered moves": lambda text: text + "Won:\n" + "".join(f"{i}: AS 2S\n" for i in range(99)),
    "quoted in a letter": lambda text: "You wrote:\n> " + text.replace("\n", "\n> "),
    "coloured": lambda text: re.sub(r"\S+", "\x1b[1;31m\\g<0>\x1b[0m", text),
    "twice": lambda text: text + text,
    "code fence": lambda text: f"```json\n{text}\n```\n",
    "indented": lambda text: "  " + text.replace("\n", " \n\t"),
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "lower case": str.lower,
    "upper case": str.upper,
    "suit symbols": symbols,
    "emoji suits": lambda text: symbols(text, [suit + "\ufe0f" for suit in "♣♦♥♠"]),
    "UTF-8 bytes": lambda text: symbols(text).encode("utf-8-sig"),
    "UTF-16 bytes": lambda text: symbols(text).encode("utf-16"),
}
ONE_FORM = {
    "commas": PYSOL.replace(" ", ", "),
    "spreadsheet": "".join(f'"{line}",,\n'.replace(" ", '","') for line in PYSOL.splitlines()),
    "semicolons": PYSOL.replace(" ", ";"),
    "10 for T": re.sub(r"T(?=[CDHS])", "10", PYSOL),
    "no brackets": re.sub("[<>]", "", PYSOL),
    "tight brackets": PYSOL.replace("> ", ">"),
    "stock last": "\n".join(["Deal", *COLUMNS, TALON.replace("Talon", "Stock")]),
    "numbered": "\n".join([TALON, *(f"{i}: {line}" for i, line in enumerate(COLUMNS, 1))]),
    "wrapped stock": PYSOL.replace(" KH ", "\nKH "),
    "closing remark": PYSOL + "Good luck!",
    "lonelybot": solvitaire(foundation=[[], [], [], []]),
    "foundations first": json.dumps({"foundation": []} | json.loads(SOLVITAIRE), indent=2),
    "JSON on many lines": json.dumps(json.loads(SOLVITAIRE), indent=2),
    "spaced digits": re.sub("(...)", r"\1, ", SHOOTME),
    "wrapped digits": re.sub("(.{50})", "\\1\n", SHOOTME),
    "headings": "\n".join(["Deal 7, " + TALON, "Waste:", "Tableau:", *COLUMNS]),
    "stock last, twice": "\n".join([*COLUMNS, TALON] * 2),
    "stock under its label": PYSOL.replace("Talon: ", "Talon:\n"),
    "JSON in a command": f"echo '{SOLVITAIRE.strip()}' | solvitaire --type klondike",
    "digits after an option": f"solve -dc 3 {SHOOTME.strip()} 2",
    "digits in an option": f'solve64 --deck="{SHOOTME.strip()}" --draw=3',
    "digits in JSON": json.dumps({"deck": SHOOTME.strip(), "draw": 3}),
    "wrapped command": re.sub("(.{35})", "\\1\n", COMMAND),
    "replay": DIAGRAM + replay(DIAGRAM.replace("AC -", "-").replace(" 9:", " 9: AC")),
    "replay as PySol": ARROWS + replay(ARROWS.replace("C-0", "C-A").replace("> AC", ">")),
    "labelled digits": "Deal 7: " + SHOOTME,
}


@pytest.mark.parametrize("change", ANY_FORM)
@pytest.mark.parametrize("text", FORMS + PASTED, ids=NAMES)
def test_every_form_survives_pasting(text, change):
    assert Deal.parse(ANY_FORM[change](text)) == DEAL


@pytest.mark.parametrize("change", ONE_FORM)
def test_other_spellings(change):
    assert Deal.parse(ONE_FORM[change]) == DEAL


def test_two_deals_in_any_mix_of_forms_must_be_the_same():
    for first, second in itertools.product(FORMS + PASTED, repeat=2):
        assert Deal.parse(first + second) == DEAL != Deal.parse(other(second))
        with pytest.raises(ValueError, match="2 different deals; give one deal at a time"):
            Deal.parse(first + other(second))


def test_a_damaged_deal_is_not_passed_over_for_a_whole_one():
    for whole, text in itertools.product(FORMS + PASTED, repeat=2):
        damaged = re.sub("2C|021(?=083)", "", text)
        for both in (whole + damaged, damaged + whole):
            with pytest.raises(ValueError, match=r"2C is missing|has 156 digits"):
                Deal.parse(both)


@pytest.mark.parametrize("text", FORMS + PASTED, ids=NAMES)
def test_text_serves_where_a_deal_is_wanted(text):
    assert Game(text).deal == Game(text.encode()).deal == DEAL


@pytest.mark.parametrize(
    ("heading", "rules"),
    [
        ("Klondike, draw 3", Rules(3)),
        ("Monday's deal (turn three, no redeals)", Rules(3, 1)),
        ("$ solve --draw 3 <<END", Rules(3)),
        ("KlondikeSolver.exe /DC 3", Rules(3)),
        ('{"draw": 3}', Rules(3)),
        ("No take-back this week", Rules(take_back=False)),
    ],
)
def test_a_deal_is_played_only_under_the_rules_that_its_text_states(heading, rules):
    text = f"{heading}\n{PYSOL}"
    assert Game(text, rules).rules == rules
    refusal = r"text says (\w+=\w+, )+but the rules in use are draw 1"
    for deal in (text, Deal.parse(text)):
        with pytest.raises(ValueError, match=refusal) as it:
            Game(deal)
        assert eval(re.search(r"rules=(Rules\(.*\))", str(it.value))[1]) == rules


@pytest.mark.parametrize("text", FORMS + PASTED, ids=NAMES)
@pytest.mark.parametrize(
    "heading",
    [
        "Klondike, deal 3 cards",
        "Klondike, deal 3",
        "Klondike 3",
        "Klondike by 3s",
        "one time through",
        "take-back: no",
        "--type klondike-deal-3",
        "deal three",
        "3-draw",
        "draw 1, no moving cards off the foundations",
        "Vegas rules",
        "Game 123456789, deal three",
        "10:30 class, deal three",
        "Foundations: no card comes off",
        Words("lt").rules(Rules(3)),
    ],
)
def test_a_deal_with_words_that_are_not_understood_has_no_default_rules(heading, text):
    for both in f"{heading}\n{text}", f"{text}\n{heading}":
        with pytest.raises(ValueError, match=r"may state rules.* 'title:'|text says"):
            Game(both)
        rules = Rules(**dict(Deal.parse(both).stated_rules))
        assert (
            Game(both, rules).deal == Game(both.replace(heading, f"Title: {heading}"), rules).deal
        )
    assert Deal.parse(f"Title: {heading}\n{text}").other_lines == ()


def test_a_heading_on_the_deals_own_line_is_read_too():
    for text in PYSOL, SHOOTME:
        with pytest.raises(ValueError, match=r"'Deal three, .* may state rules"):
            Game(f"Deal three, {text}")


@pytest.mark.parametrize("change", ["CRLF", "quoted", "lower case", "emoji suits", "code fence"])
@pytest.mark.parametrize("text", FORMS + PASTED, ids=NAMES)
def test_a_deals_own_words_need_no_rules(text, change):
    assert Game(ANY_FORM.get(change, lambda text: f"> {text}")(text)).rules == Rules()


@pytest.mark.parametrize("heading", ["Klondike, draw 3", "Klondike, deal 3"])
def test_a_deal_with_a_heading_is_pictured_and_replayed_but_no_way_round_it_is_left(heading):
    deal = Deal.parse(f"{heading}\n{PYSOL}")
    assert klondike.picture(deal).svg == klondike.picture(DEAL).svg
    assert "draw 3" in repr(klondike.replay(Game(deal, Rules(3)), deal))
    for play in (
        lambda: klondike.solve(deal),
        lambda: klondike.play(deal),
        lambda: klondike.compare(klondike.strategies.expert, [deal]),
        lambda: klondike.solve_many([deal]),
        lambda: klondike.Challenge("week 1", [deal]),
    ):
        with pytest.raises(ValueError, match="rules=Rules"):
            play()


def test_the_draws_of_a_replay_state_no_rule():
    assert Deal.parse(DIAGRAM + "-" * 40 + "\nDraw 2 times.\n").stated_rules == ()


@pytest.mark.parametrize("text", ["deal.txt", "7", TALON])
def test_other_text_in_place_of_a_deal_points_to_parse(text):
    with pytest.raises(TypeError, match=r"Deal\.parse"):
        Game(text)


def test_a_deal_prints_as_pysol_text_and_reads_back():
    assert str(DEAL) == PYSOL.strip()
    for deal in (DEAL, *map(Deal.from_seed, range(50))):
        assert Deal.parse(str(deal)) == eval(repr(deal)) == deal


WRONG = [
    (PYSOL.replace("<QD> ", ""), "column 4 has 3 cards, not 4; QD is missing"),
    (PYSOL.replace(" 4C", ""), "the stock has 23 cards, not 24; 4C is missing"),
    (
        PYSOL.replace("QD", "8H"),
        "8H is there twice (card 2 of column 4, and card 3 of the stock); QD is missing",
    ),
    (PYSOL.replace("3D", "3X"), "'3X' (card 1 of column 1) is not a card; 3D is missing"),
    (PYSOL.replace("AH\n<TC>", "<TC> AH\n"), "column 2 has 3 cards, not 2; column 3 has 2"),
    (PYSOL.replace("3D\n", ""), "7 columns, not 6; 3D is missing"),
    (PYSOL + "3D", "7 columns, not 8"),
    (PYSOL.replace("<4H> AH", "AH <4H>"), "column 2 must have its face-down cards first"),
    (PYSOL.replace("<TD>", "TD"), "column 3 must have its face-down cards first"),
    (SHOOTME.strip() + other(SHOOTME), "one deal at a time"),
    (SOLVITAIRE + other(PYSOL).replace("Talon:", ""), "columns without a 'Talon:' line"),
    (ARROWS.replace("C-0", "C-A"), "under way: its 'foundations'"),
    (ARROWS.replace("==> AS", "AS ==>"), "under way: its 'waste'"),
    (DIAGRAM.replace("0:", "0: AS", 1).replace("8: AS", "8:"), "under way: its 'waste'"),
    (DIAGRAM.replace("AH -4H", "-4H AH"), "one face-up card, then '-'"),
    (DIAGRAM.replace("-QD", ""), "column 4 has 3 cards, not 4; QD is missing"),
    (NUMERIC.replace("12d", "14d"), "'14d' (card 2 of column 4) is not a card"),
    (COMMAND.replace("043", "04", 1), "not 155; it goes wrong by card 3"),
    (PYSOL.replace("Talon:", ""), "a 'Talon:' line"),
    (SOLVITAIRE.replace('"qd"', "12"), "12 (card 2 of column 4) is not a card; QD is missing"),
    (SOLVITAIRE.replace('"4h", "AH"', '"AH", "4h"'), "column 2 must have its face-down"),
    (SOLVITAIRE.replace('["3D"]', "null"), "a column must be a list, not None"),
    (SOLVITAIRE.replace("stock", "talon"), "it has no 'stock'"),
    (SOLVITAIRE.replace("{", '{"stock": [], '), "'stock' more than once"),
    ("Title\n" + SOLVITAIRE[:100], "damaged or cut short"),
    (solvitaire(foundation=[["AS"]]), "only a deal before its first move can be read"),
    (f"Žaidimas\n{PYSOL}".encode("cp1257"), "it is not UTF-8 text"),
    (SHOOTME.replace("032", "142", 1), "'142' (card 1 of column 1) is not a card; 3D is missing"),
    (SHOOTME.replace("043", "O43", 1), "'O43' (card 1 of column 2) is not a card"),
    (SHOOTME[:6] + SHOOTME[7:], "156 digits, 3 a card, not 155; it goes wrong by card 3"),
    (SHOOTME.strip()[:-3], "the stock has 23 cards, not 24; 4C is missing"),
    (" \n", "it is empty"),
    ("24", "use Deal.from_seed or Deal.from_pysol"),
    ((DATA / "saved-game-v1.json").read_text("utf-8"), "Game.load"),
    (PYSOL + " " * 1_000_000, "over 1 MB"),
    (PYSOL + "é" * 600_000, "over 1 MB"),
    (PYSOL + "7H " * 300_000, "too long for one deal"),
    ('{"stock":' + "[" * 400_000, "nested too deeply"),
]


@pytest.mark.parametrize(("text", "words"), WRONG, ids=[words for _, words in WRONG])
def test_a_wrong_deal_is_refused_with_its_cause(text, words):
    with pytest.raises(ValueError, match=f"^cannot read the deal: .*{re.escape(words)}"):
        Deal.parse(text)


@given(st.data())
@pytest.mark.slow
def test_no_slip_of_one_character_gives_another_deal(data):
    for text in (FORMS + PASTED) * 4:
        i = data.draw(st.integers(0, len(text) - 1))
        slip = data.draw(st.sampled_from(["", text[i] * 2, *'0123AKTCDHS<>[]{}",: \n']))
        try:
            assert Deal.parse(text[:i] + slip + text[i + 1 :]) == DEAL
        except ValueError as error:
            assert len(str(error)) < 600


@pytest.mark.parametrize("rules", [Rules(), Rules(3, 2)], ids=str)
def test_a_printed_position_is_sent_to_the_readers_that_take_it(rules):
    moves = klondike.autoplay(klondike.strategies.expert, 7, rules).moves
    for count in range(0, len(moves), 5):
        game = Game.from_moves(7, rules, moves[:count])
        deal = Game.from_position(game).deal
        for printed in game, game.view, deal:
            with pytest.raises(ValueError, match=r"it has a position\. View\.parse reads one"):
                Game(str(printed))
            assert klondike.View.parse(str(printed)).columns == game.view.columns
        again = Game.from_position(str(deal))
        assert (again.deal, again.rules) == (deal, rules)


def test_parse_takes_text_rather_than_a_file():
    with pytest.raises(TypeError, match="read_bytes"):
        Deal.parse(Path("deal.txt"))


def test_the_constructor_makes_the_same_check():
    with pytest.raises(ValueError, match=r"3D is there twice \(card 1 of column 1, and card 1 of"):
        Deal(DEAL.columns, ["3d", *DEAL.stock[1:]])
    with pytest.raises(TypeError, match="the stock must be a list"):
        Deal(DEAL.columns, " ".join(DEAL.stock))


@pytest.mark.parametrize("game", list(map(json.loads, GAMES)), ids=lambda game: str(game["game"]))
def test_pysol_numbers(game):
    deal = Deal.from_pysol(game["game"])
    assert (deal, deal.seed) == (Deal(game["columns"], game["stock"]), None)


@pytest.mark.parametrize("name", ["24", "#00024", "ms24", "#ms24", " # MS 24\n"])
def test_a_pysol_number_as_pysolfc_shows_it(name):
    assert Deal.from_pysol(name) == Deal.from_pysol(24)


def test_ms_numbers_are_games_of_their_own_from_32000():
    assert Deal.from_pysol("ms32000") != Deal.from_pysol("#32000") == Deal.from_pysol(32000)
    with pytest.raises(ValueError, match="from 1 to 8,589,934,591"):
        Deal.from_pysol(f"ms{2**33}")


@pytest.mark.parametrize("number", [0, -1, 10**20, 1.0, "", "ms", "-24", "2.4", "9" * 5000])
def test_a_bad_pysol_number(number):
    with pytest.raises((TypeError, ValueError), match="from 1 up, of at most 20 digits"):
        Deal.from_pysol(number)
