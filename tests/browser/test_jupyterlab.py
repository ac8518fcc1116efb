"""The board in real JupyterLab and Chromium."""

import nbformat
from playwright.sync_api import expect

import klondike
from klondike import Card, Game, Move, Rules
from klondike.board.rendering.art import ink
from klondike.board.table import tapped
from klondike.languages.catalogue import Words
from support import longest_column, played, reference

# After OPENING, JH heads a run of three in column 2 that fits on column 7.
DEAL, SOLUTION = reference(3)[0]["deal"], reference(3)[0]["solution"].split()
OPENING = SOLUTION[:39]
CELLS = "jupyterapp.shell.currentWidget.model.cells.length"
COUNT_ANIMATIONS = """() => {
    window.animations = 0;
    for (const card of document.querySelectorAll(".kl-card")) {
        card.animate = (...how) => (animations++, Element.prototype.animate.apply(card, how));
    }
}"""
COUNT_CONFETTI = """board => {
    window.confetti = 0;
    const count = () => confetti += board.querySelectorAll(".kl-confetti").length;
    new MutationObserver(count).observe(board, {childList: true, subtree: true});
}"""
FETCH_FACE = (
    "async card => (await fetch(card.firstChild.style.backgroundImage.slice(5, -2))).text()"
)


def code(game, call="board = klondike.play(game)\nboard"):
    return (
        f"import klondike\nfrom klondike import *\ngame = Game({game.deal!r}, {game.rules!r})\n"
        f"for move in {' '.join(game.moves)!r}.split():\n    game.play(move)\n{call}"
    )


def show(lab, game, *call):
    lab.run(code(game, *call))
    return lab.board()


def moves(lab):
    return lab.python("list(map(str, board.game.moves))")


def shortest_win(draw):
    record = min((r for r in reference(draw) if "solution" in r), key=lambda r: len(r["solution"]))
    return Game(record["deal"], Rules(draw)), record["solution"].split()


def next_reveal():
    """Moves after which the hint is to turn up a card by a move to a column."""
    game = Game(DEAL, Rules(3))
    while not ("This turns" in (advice := klondike.hint(game)).reason and advice.move.column):
        game.play(advice.move)
    return game.moves


def test_a_whole_hand_is_won_by_mouse_and_then_by_touch_on_a_phone(lab):
    game, solution = shortest_win(3)
    board = show(lab, game)
    half = len(solution) // 2
    for number, move in enumerate(map(Move, solution)):
        if number == half:
            lab.page.set_viewport_size({"width": 390, "height": 800})
            expect(board.felt).to_have_css("--kl-width", "732")
            board.felt.scroll_into_view_if_needed()
        if number == len(solution) - 1:
            lab.page.emulate_media(reduced_motion="no-preference")
            board.root.evaluate(COUNT_CONFETTI)
        tap = move.card and tapped(game.view, move.card) == move
        board.play(move, tap, finger=number >= half)
        game.play(move)
    assert moves(lab) == solution and lab.page.evaluate("confetti") > 0
    ending = board.root.locator(".kl-ending")
    expect(ending).to_contain_text("You won!")
    expect(ending.get_by_role("button")).to_have_text(["Play again", "Review my game"])
    expect(board.root).to_contain_text("1 won unaided. Streak 1, best 1. Best time")


def test_a_whole_hand_is_won_by_keyboard(lab):
    game, solution = shortest_win(1)
    board = show(lab, game)
    board.felt.focus()
    keys = ["a", "b", "x", "m"]  # JupyterLab would add, cut and convert cells
    for move in solution:
        name, _, target = move.partition(">")
        if move == "draw":
            keys += "d"
        else:
            card, view = Card(name), game.view
            if (column := view.column_of(card)) is not None:
                keys += [str(column + 1)] + ["ArrowUp"] * view.columns[column][::-1].index(card)
            else:
                keys += ["w"] + ["ArrowRight"] * (card not in view.waste) * " CDHS".index(card.suit)
            keys += ["f"] if target == "F" else ["Enter", target]
        game.play(move)
    for key in keys:  # with no pause for Python's answers
        lab.page.keyboard.press(key)
    expect(board.message).to_contain_text("The game is won", timeout=180_000)
    assert moves(lab) == solution
    assert lab.page.evaluate(CELLS) == 1
    lab.page.keyboard.press("Tab")
    expect(board.root.get_by_role("button", name="Play again")).to_be_focused()


def test_a_run_is_dragged_by_mouse_and_by_touch(lab):
    board = show(lab, played(DEAL, Rules(3), OPENING))
    home = board.point(board.card("JH"))
    board.drag(board.card("JH"), board.card("KD"))
    expect(board.message).to_have_text("A red jack needs a black queen, not the king of diamonds.")
    board.settle()
    assert board.point(board.card("JH")) == home

    board.drag(board.card("JH"), board.card("QC"))
    expect(board.card("9D")).to_have_attribute("data-in", "7")
    board.press("Undo")
    expect(board.card("9D")).to_have_attribute("data-in", "2")

    board.card("JH").hover(position={"x": 9, "y": 9})  # waits until it has glided back
    board.swipe(board.card("JH"), board.card("QC"))
    expect(board.card("9D")).to_have_attribute("data-in", "7")
    assert moves(lab) == [*OPENING, "JH>7"]


def test_a_sideways_swipe_that_misses_a_card_is_kept_from_the_browser(lab):
    board = show(lab, Game(7))
    board.felt.evaluate("felt => felt.addEventListener('pointerup', () => felt.id = 'kept')")
    board.swipe(board.pile("7"), board.pile("4"))  # from a face-down card
    expect(board.felt).to_have_id("kept")  # the browser would take it for "back" or "forward"


def test_a_held_card_shows_where_it_may_go_and_a_hint_can_be_followed(lab):
    board = show(lab, played(DEAL, Rules(3), OPENING))
    for key in "2", "ArrowUp", "ArrowUp", "Enter":
        board.felt.press(key)
    expect(board.root.locator(".kl-held")).to_have_count(3)
    expect(board.root.locator(".kl-target")).to_have_attribute("data-card", "QC")
    board = show(lab, played(DEAL, Rules(3), next_reveal()))
    board.felt.press("h")
    expect(board.message).to_contain_text("This turns up a card", timeout=300_000)
    card = board.card(lab.python("board._table.screen.channel.scene['felts'][0]['hint'][:2]"))
    board.drag(card.and_(board.root.locator(".kl-hint-from")), board.root.locator(".kl-hint-to"))
    expect(board.message).to_contain_text("Turned up the")


def test_a_hint_that_sees_no_win_shows_review_until_an_undo(lab):
    follow = "while not (advice := hint(game)).hopeless:\n    game.play(advice.move)\nplay(game)"
    board = show(lab, Game(10, Rules(3)), follow)
    review = board.root.locator(".kl-now").get_by_role("button", name="Review my game")
    expect(review).to_be_hidden()
    board.press("Hint")
    expect(review).to_be_visible(timeout=300_000)
    board.play(lab.python("str(advice.move)"))
    expect(review).to_be_visible()
    lab.page.keyboard.type("uu")
    expect(review).to_be_hidden()


def test_a_double_click_makes_one_move_and_no_refusal(lab):
    position = "stock 0; waste KS QS; foundations KC KD QH JS; 1: KH; 2:; 3:; 4:; 5:; 6:; 7:"
    board = show(lab, Game(7), f"board = play(Game.from_position({position!r}))\nboard")
    for card, count in ("QS", 1), ("KH", 2):  # another card lies under the first, and none under KH
        lab.page.mouse.dblclick(*board.point(board.card(card)), delay=30)
        board.settle()
        assert len(moves(lab)) == count
        expect(board.message).to_contain_text("to its foundation")
    board.root.evaluate(COUNT_CONFETTI)
    board.press("Finish for me")
    expect(board.root.get_by_text("You won!")).to_be_visible()
    assert lab.page.evaluate("confetti") == 0  # motion is reduced


def test_quick_clicks_all_count_and_a_cell_moves_the_board(lab):
    board = show(lab, Game(7))
    lab.page.mouse.click(*board.point(board.pile("stock")), click_count=12)
    board.settle()
    assert moves(lab) == ["draw"] * 12
    lab.python("board.game.undo()")
    expect(board.root.get_by_role("group", name="Waste, 11 cards")).to_be_attached()


def test_a_click_that_slips_a_little_is_still_a_click(lab):
    board = show(lab, Game(DEAL))
    x, y = board.point(board.card("TH"))
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(x + 7, y + 3)
    lab.page.mouse.up()
    expect(board.card("TH")).to_have_attribute("data-in", "6")


def test_cards_glide_unless_motion_is_reduced(lab):
    board = show(lab, Game(7))
    for motion, glides in (("reduce", False), ("no-preference", True)):
        lab.page.emulate_media(reduced_motion=motion)
        lab.page.evaluate(COUNT_ANIMATIONS)
        board.play("draw")
        assert (lab.page.evaluate("animations") > 0) == glides


def test_two_boards_and_two_views_keep_apart(lab):
    lab.run(code(Game(DEAL), "one, two = play(game), play(game.copy())\ndisplay(one, one, two)"))
    first = lab.board(0)
    first.felt.press(str(Game(DEAL).view.column_of("TH") + 1))
    first.felt.press("Enter")
    expect(lab.page.locator(".kl-held")).to_have_count(1)
    lab.board(1).play("draw")
    expect(first.message).to_contain_text("Drew 1 card")
    first = lab.board(0)
    first.click(first.pile("6"))
    first.settle()
    assert lab.python("str([one.game.moves, two.game.moves])") == "[[draw, TH>6], []]"


def test_a_replay_plays_and_can_be_taken_over(lab):
    name = "<img src=x> & $x$"
    call = f"shown = replay({{{name!r}: game, 'short': game.moves[:9]}}, game.deal, game.rules)"
    lab.run(code(played(DEAL, Rules(3), OPENING), f"{call}\nshown"))
    replay = lab.page.locator(".kl-panel:visible").first
    expect(replay.locator(".kl-title").first).to_have_text(name)
    expect(replay.locator("img")).to_have_count(0)
    replay.get_by_role("button", name="Play", exact=True).click()
    expect(replay.locator('[data-card="2C"][data-in="1"]')).to_have_count(2)
    replay.get_by_role("button", name="Pause").click()
    expect(replay).to_contain_text("They part at move 10")
    lab.page.locator(".jp-CodeCell:visible .cm-content").click()  # Jupyter now wants the focus back
    replay.get_by_role("slider", name="Move").click()
    expect(replay.get_by_role("slider")).to_be_focused()
    lab.page.keyboard.press("g")  # "Go there"
    expect(replay.get_by_role("status").first).to_contain_text(
        Words("en")("replay.next", move=Move(SOLUTION[9]))
    )
    replay.get_by_role("button", name="Take over").first.click()
    board = lab.board()
    lab.page.keyboard.press("d")  # the button is gone, and the focus has stayed
    expect(board.message).to_contain_text("Drew")
    assert lab.python("list(map(str, shown.board.game.moves))") == [*SOLUTION[:9], "draw"]
    replay.get_by_role("button", name="Back to the replay").click()
    expect(replay.locator(".kl-title")).to_have_count(2)
    for key in ("d", "d", "x", "ArrowLeft", "ArrowLeft"):
        lab.page.keyboard.press(key)
    expect(replay.locator(".kl-moves .kl-figure-value").first).to_have_text("7")
    lab.page.keyboard.press("t")
    expect(lab.board().figure("moves")).to_have_text("7")
    assert lab.python("list(map(str, shown.board.game.moves))") == SOLUTION[:7]
    assert lab.page.evaluate(CELLS) == 1


def test_the_lithuanian_board(lab):
    board = show(lab, Game(DEAL, Rules(3)), "play(game, lang='lt', four_colour=True)")
    expect(board.root.get_by_role("group", name="Rezervinė kaladė, 24 kortos")).to_be_attached()
    expect(board.root.get_by_role("img", name="kryžių valetas")).to_be_visible()
    assert ink(four_colour=True)["C"] in board.card("JC").evaluate(FETCH_FACE)
    untitled = board.root.locator('[title="null"], [title="undefined"]')
    assert untitled.evaluate_all("all => all.map(each => each.outerHTML)") == []
    board.drag(board.card("3H"), board.pile("H"))
    expect(board.message).to_contain_text("dabar jai reikia širdžių tūzo.")
    board.play("draw")
    expect(board.root.get_by_role("group", name="Rezervinė kaladė, 21 korta")).to_be_attached()
    board.press("Atšaukti")
    expect(board.message).to_have_text("Paskutinis ėjimas atšauktas.")


def test_words_stay_clear_of_cards_and_numbers(lab):
    board = show(lab, longest_column(), "play(game)")
    for width, units in (1000, "880"), (300, "732"):
        board.root.evaluate(f"board => board.style.width = '{width}px'")
        expect(board.felt).to_have_css("--kl-width", units)
        last, felt = board.card("AS").bounding_box(), board.felt.bounding_box()
        assert last["y"] + last["height"] <= felt["y"] + felt["height"]
    for lang in ("en", "lt"):
        board = show(lab, played(7, Rules(3, 1), "draw " * 8), f"play(game, lang={lang!r})")
        board.root.evaluate("board => board.style.width = '270px'")
        expect(board.felt).to_have_css("--kl-width", "732")
        note = board.pile("stock").locator(".kl-note").bounding_box()
        number = board.pile("1").locator(".kl-number").bounding_box()
        assert note["height"] and note["y"] + note["height"] <= number["y"]
        if lang == "en":
            expect(board.pile("stock").locator(".kl-note")).to_have_text("No passes left")


def test_the_board_says_when_the_kernel_is_gone(lab):
    board = show(lab, Game(7))
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    board.click(board.pile("stock"))
    expect(board.message).to_contain_text("Python is not answering")
    lab.wait_for_kernel()


def test_a_picture_shows_in_a_notebook_that_was_never_run_here(lab):
    output = nbformat.v4.new_output("display_data", klondike.play(7)._repr_mimebundle_())
    cell = nbformat.v4.new_code_cell("klondike.play(7)", outputs=[output])
    lab.open("stored.ipynb", nbformat.v4.new_notebook(cells=[cell]))
    expect(lab.page.locator(".jp-OutputArea-output img:visible")).to_be_visible()
    lab.shut_down()
