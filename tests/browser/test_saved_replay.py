"""A replay saved as a web page."""

from playwright.sync_api import expect

import klondike

GAME = klondike.Game.from_moves(4, klondike.Rules(3), ["4S>1", "AD>F", "draw"])


def test_the_page_steps_and_plays_to_the_end_with_the_network_off(new_page, tmp_path):
    klondike.replay(GAME).save(tmp_path / "game.html")
    page = new_page(offline=True)
    page.goto((tmp_path / "game.html").as_uri())
    expect(page.get_by_text("The opening position.")).to_be_visible()
    page.get_by_role("button", name="Forward").click()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Ace of diamonds to its foundation.")).to_be_visible()
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text("Move 3 · Stock: 21 cards")).to_be_visible()
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_in_jupyterlab_the_page_says_how_to_make_it_play(lab):
    klondike.replay(GAME).save(lab.folder / "game.html")
    lab.command("docmanager:open", path="game.html")
    page = lab.page.frame_locator(".jp-HTMLViewer iframe")
    expect(page.get_by_text("press “Trust HTML”")).to_be_visible()
    expect(page.get_by_role("button")).to_have_count(0)
    lab.page.get_by_text("Trust HTML", exact=True).click()
    expect(page.get_by_role("button", name="Forward")).to_be_visible()
    lab.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
