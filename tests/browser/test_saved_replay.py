"""A replay saved as a web page, opened from its file with the network off."""

from playwright.sync_api import expect

import klondike


def test_the_page_steps_and_plays_to_the_end(running_lab, tmp_path):
    game = klondike.Game.from_moves(4, klondike.Rules(3), ["4S>1", "AD>F", "draw"])
    klondike.replay(game).save(tmp_path / "game.html")
    with running_lab.page.context.browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "game.html").as_uri())
        expect(page.get_by_text("The opening position.")).to_be_visible()
        page.get_by_role("button", name="Forward").click()
        page.keyboard.press("ArrowRight")
        expect(page.get_by_text("Ace of diamonds to its foundation.")).to_be_visible()
        page.get_by_role("button", name="Play").click()
        expect(page.get_by_text("Move 3 · Stock: 21 cards")).to_be_visible()
        expect(page.get_by_role("button", name="Play")).to_be_visible()
