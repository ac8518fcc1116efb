"""Reviewing a game in real JupyterLab."""

from playwright.sync_api import expect

LOST = """import klondike
game = klondike.autoplay(klondike.strategies.tips(), 2, klondike.Rules(draw=3))
board = klondike.play(game)
board"""


def test_a_review_shows_its_plot_and_leads_to_a_marked_move(lab):
    lab.run(LOST)
    board = lab.board()
    board.felt.press("v")
    expect(board.root.get_by_alt_text("The chance of a win went")).to_be_visible(timeout=300_000)
    mark = board.root.get_by_role("button", name="Move 45,")
    mark.evaluate("mark => mark.scrollIntoView({block: 'center'})")
    expect(board.message).not_to_be_in_viewport()
    mark.click()
    expect(board.message).to_contain_text("Better:")
    expect(board.message).to_be_in_viewport()
    expect(board.felt).to_be_focused()
    assert lab.python("(len(game.moves), len(game.undone))") == (44, 1)
