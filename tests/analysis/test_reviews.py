from dataclasses import replace

import pandas as pd
import pytest
from matplotlib.figure import Figure

import klondike
from klondike import Game, Rules, strategies
from klondike.analysis import plot, reviews
from support import played, with_unseen_swapped

GAME = klondike.autoplay(strategies.tips(), 2, Rules(3))  # its 45th move loses on the spot


@pytest.fixture(scope="module")
def review():
    return klondike.review(GAME)


@pytest.mark.slow
def test_every_change_is_a_choice_or_luck(review):
    table, views = review.table, GAME.views
    assert table["move"].tolist() == GAME.moves
    assert table["before"].tolist() == [review.start, *table["chance"][:-1]]
    assert table["chance"].tolist() == pytest.approx(table.eval("before + choice + luck").tolist())
    assert table["before"][45] == klondike.chance(views[44]) and table["choice"].max() == 0
    assert table["chance"][30] >= klondike.chance(views[30])
    unknown = [sum(view.hidden) + view.stock.count(None) for view in views]
    news = [unknown[number] < unknown[number - 1] for number in table.index]
    assert (table["luck"] != 0).tolist() == news


def test_the_worst_choice_is_marked_and_its_better_line_is_better(review):
    worst = review.marks[0]
    assert (worst.number, worst.move) == (45, "9H>6") and worst.cost > 0.1
    assert review.table["better"].dropna().to_dict() == {m.number: m.better for m in review.marks}
    assert played(2, Rules(3), GAME.moves[:44] + worst.line).status == "playing"
    assert review.table["winnable"].tolist() == [True] * 44 + [False]
    cost = "Move 45, the 9 of hearts to column 6, cut the chance from 14% to 0%."
    assert f"{cost} Better: draw on, and then the 5 of clubs to column 3.\n" in repr(review)


def test_a_choice_is_judged_without_the_card_that_it_shows():
    opening = Game(2, Rules(3))
    games = [played(with_unseen_swapped(opening, n).deal, Rules(3), ["6S>7"]) for n in (0, 1)]
    first, second = (klondike.review(game).table.loc[1] for game in games)
    assert first["choice"] == second["choice"] and first["luck"] != second["luck"]


@pytest.mark.slow
def test_noise_is_not_marked(monkeypatch):
    """Every move of lookahead's that seems to cost anything is put under suspicion."""
    monkeypatch.setattr(reviews, "_LEAST_COST", 1e-9)
    game = klondike.autoplay(strategies.lookahead(), 0, Rules(3))
    game.rewind(70)
    review = klondike.review(game)
    assert (review.table["choice"] < 0).any() and review.marks == []


def test_the_plot_states_the_finding_and_numbers_the_marks(review):
    ax = review.plot(Figure().subplots())
    course = f"The chance of a win went from {review.start:.0%} to 0%."
    assert ax.get_title() == f"{course}\nOn balance, the choices did more harm than the\ncards."
    assert "Not winnable, seeing every card" in ax.get_legend_handles_labels()[1]
    assert {text.get_text() for text in ax.texts} == {str(mark.number) for mark in review.marks}


@pytest.mark.parametrize("lang", ["en", "lt"])
def test_nothing_is_cut_off_and_a_phone_can_read_it(review, lang):
    figure = Figure(plot.SIZE, layout="constrained")
    ax = review.plot(figure.subplots(), lang=lang)
    figure.draw_without_rendering()
    for part in (ax.title, ax.get_legend()):
        assert all(figure.bbox.contains(*corner) for corner in part.get_window_extent().corners())
    pixels_to_a_point = 330 / plot.SIZE[0] / 72
    assert min(text.get_size() for text in ax.get_legend().get_texts()) * pixels_to_a_point >= 10


@pytest.mark.parametrize(
    ("choice", "luck", "expected"),
    [
        (-2.74, 2.06, "On balance, the cards helped, but the choices did harm."),
        (-0.5, -0.11, "On balance, the choices did more harm than the cards."),
        (-0.03, -0.47, "On balance, the cards did more harm than the choices."),
        (-0.01, 0.4, "Neither choices nor cards did much harm."),
    ],
)
def test_the_summary_names_the_cause_and_counts_no_points(review, choice, luck, expected):
    table = pd.DataFrame({"choice": [choice], "luck": [luck], "chance": [0]})
    assert replace(review, table=table).summary()[1:] == [expected]


def test_it_is_printed_in_the_chosen_language(review, monkeypatch):
    monkeypatch.setattr("klondike.languages.catalogue._default", "lt")
    assert repr(review).startswith("Dalijimas 2 (") and "sumažino tikimybę nuo" in repr(review)


def test_a_game_with_no_moves_and_a_solver_that_gives_up(monkeypatch):
    assert klondike.review(Game(1)).plot(Figure().subplots()).get_title().endswith("much harm.")
    monkeypatch.setattr(reviews, "_STATES", 1)
    review = klondike.review(played(1, Rules(3), "draw"))
    assert review.table["winnable"].isna().all()
    assert (
        "The solver could not tell"
        in review.plot(Figure().subplots()).get_legend_handles_labels()[1]
    )
