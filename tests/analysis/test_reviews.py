import pytest
from matplotlib.figure import Figure

import klondike
from klondike import Game, Rules, strategies
from klondike.analysis import reviews
from support import played, with_unseen_swapped

GAME = klondike.autoplay(strategies.tips(), 2, Rules(3))  # its 45th move loses on the spot


@pytest.fixture(scope="module")
def review():
    return klondike.review(GAME)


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
    assert "Move 45, 9H>6, cost about" in repr(review)


def test_a_choice_is_judged_without_the_card_that_it_shows():
    opening = Game(2, Rules(3))
    games = [played(with_unseen_swapped(opening, n).deal, Rules(3), ["6S>7"]) for n in (0, 1)]
    first, second = (klondike.review(game).table.loc[1] for game in games)
    assert first["choice"] == second["choice"] and first["luck"] != second["luck"]


def test_noise_is_not_marked(monkeypatch):
    """Every move of lookahead's that seems to cost anything is put under suspicion."""
    monkeypatch.setattr(reviews, "_LEAST_COST", 1e-9)
    game = klondike.autoplay(strategies.lookahead(), 0, Rules(3))
    game.rewind(70)
    review = klondike.review(game)
    assert (review.table["choice"] < 0).any() and review.marks == []


def test_the_plot_states_the_sums_and_names_the_marks(review):
    ax = review.plot(Figure().subplots())
    assert ax.get_title().startswith(f"From {review.start:.0%} to 0%: choices −")
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    assert "Not winnable, even so" in labels and any("Move 45, 9H>6" in text for text in labels)


def test_a_game_with_no_moves_and_a_solver_that_gives_up(monkeypatch):
    assert klondike.review(Game(1)).plot(Figure().subplots()).get_title().endswith("cards 0")
    monkeypatch.setattr(reviews, "_STATES", 1)
    review = klondike.review(played(1, Rules(3), "draw"))
    assert review.table["winnable"].isna().all()
    assert (
        "The solver could not tell"
        in review.plot(Figure().subplots()).get_legend_handles_labels()[1]
    )
