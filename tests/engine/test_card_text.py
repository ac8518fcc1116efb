"""Wherever a card or a suit is wanted, its text serves, however it is spelt."""

import pytest

from klondike import Card, Game

VIEW = Game(1).view._replace(foundations=(1, 2, 3, 4))


def test_any_spelling_of_a_card():
    card = VIEW.columns[4][0]
    symbol = card[0] + "♣♦♥♠"["CDHS".index(card.suit)]
    assert [VIEW.column_of(text) for text in (card, card.lower(), symbol, None)] == [4, 4, 4, None]
    assert [Card("9H").fits_on(text) for text in ("TS", "10♣", "td", "9s")] == [1, 1, 0, 0]


def test_any_spelling_of_a_suit():
    assert [VIEW.height(text) for text in ("C", "d", "♥️", " s", Card("5D").suit)] == [1, 2, 3, 4, 2]


@pytest.mark.parametrize("text", ["DH", "", "hearts", 2])
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match="is not a suit"):
        VIEW.height(text)
    for method in (VIEW.column_of, Card("9H").fits_on):
        with pytest.raises(ValueError, match="is not a card"):
            method(text)


def test_the_american_spelling_of_colour_is_told_the_mend():
    with pytest.raises(AttributeError, match=r"has no 'color'\. Write \.colour"):
        _ = Card("7H").color
