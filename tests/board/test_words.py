import string

import pytest

from klondike import Card, IllegalMove, Move
from klondike.engine.cards import DECK
from klondike.engine.moves import REFUSALS
from klondike.languages.catalogue import LANGUAGES, Words

GRAMMAR = {"card", "kind", "ranks", "suits", "colours", "counts"}


def phrases(lang):
    sections = {name: part for name, part in Words(lang).text.items() if name not in GRAMMAR}
    return {f"{name}.{key}": text for name, part in sections.items() for key, text in part.items()}


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_language_says_all_that_english_does(lang):
    words, english = Words(lang), phrases("en")
    own = phrases(lang)
    assert own.keys() == english.keys()
    for key, text in english.items():
        # A title may leave out the baseline's name, where the sentence would have to decline it.
        optional = {"baseline"} if key.endswith("_better") else set()
        assert fields(text) - optional <= fields(own[key]) <= fields(text), key
    assert set(words.text["refusals"]) == set(REFUSALS)
    for card in DECK:
        cards = dict.fromkeys(("card", "top", "next", "parent"), card)
        for key, text in english.items():
            if all(name.isidentifier() for name in fields(text)):  # others need a whole object
                assert "{" not in words(key, **dict.fromkeys(fields(text), card.rank) | cards)


@pytest.mark.parametrize(
    ("counts", "noun"),
    [((1, 21), "korta"), ((2, 9, 22, 24), "kortos"), ((0, 10, 11, 12, 19, 20), "kortų")],
)
def test_lithuanian_plurals(counts, noun):
    for n in counts:
        assert Words("lt")("piles.waste", n=n) == f"Atliekos, {n} {noun}"


@pytest.mark.parametrize(
    ("lang", "move", "expected"),
    [
        ("en", "7H>1", "A red 7 needs a black 8, not the king of clubs."),
        ("lt", "QH>1", "Širdžių damą galima dėti tik ten, kur guli juodas karalius, o ne ant "),
        ("lt", "JS>1", "Vynų valetą galima dėti tik ten, kur guli raudona dama, o ne ant kryžių "),
    ],
)
def test_refusals_have_their_cases_and_genders(lang, move, expected):
    refusal = IllegalMove(Move(move), "wrong_parent", {"top": Card("KC")})
    assert Words(lang).refusal(refusal).startswith(expected)


@pytest.mark.parametrize("lang", ["fr", "../lt", 5, ["en"]])
def test_an_unknown_language_names_the_known(lang):
    with pytest.raises(ValueError, match="lang must be 'en' or 'lt'"):
        Words(lang)
