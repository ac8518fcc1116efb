"""Reviewing a game in real JupyterLab."""

from playwright.sync_api import expect

LOST = """import klondike
game = klondike.autoplay(klondike.strategies.tips(), 2, klondike.Rules(draw=3))
board = klondike.play(game)
board"""


def test_a_review_shows_its_plot_and_leads_to_a_marked_move(lab):
    lab.run(LOST)
    board = lab.board()
    ending = board.root.locator(".kl-ending")
    expect(ending).to_contain_text("No moves are left")
    expect(ending.get_by_role("button")).to_have_text(["Play again", "Review my game"])
    board.felt.press("v")
    expect(board.root.get_by_alt_text("The chance of a win went")).to_be_visible(timeout=300_000)
    board.root.get_by_role("button", name="Move 45,").click()
    expect(board.message).to_contain_text("Better:")
    expect(board.message).to_be_in_viewport()
    expect(board.felt).to_be_in_viewport()
    expect(ending).to_be_hidden()
    assert lab.python("(len(game.moves), len(game.undone))") == (44, 1)
    lab.page.keyboard.press("r")
    expect(board.figure("moves")).to_have_text("45")
    lab.page.keyboard.press("i")
    expect(board.figure("moves")).to_have_text("44")
    lab.page.keyboard.press("r")
    ending.get_by_role("button", name="Play again").click()
    expect(board.figure("moves")).to_have_text("0")
    expect(board.root.locator(".kl-plot")).to_be_hidden()
    state = "(board.game.deal.seed, len(board.game.moves), board._table.screen._answered)"
    before = lab.python(state)
    board.felt.press("i")
    board.settle()
    assert lab.python(state) == before
