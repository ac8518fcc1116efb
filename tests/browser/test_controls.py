"""Controls stay put, a slip costs nothing, and the words can be read by everyone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from klondike.languages.catalogue import LANGUAGES

PLACES = """board => [...board.querySelectorAll("button, .kl-felt")].map(each => {
    const [own, all] = [each, board].map(element => element.getBoundingClientRect());
    return [own.x - all.x, own.y - all.y, own.height];
})"""
CUT_OFF = """board => [...board.querySelectorAll(".kl-message, button, label, .kl-why")]
    .filter(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
    .map(element => element.textContent)"""
NEW_FOLDER = """import os, tempfile, klondike
os.environ["JPY_SESSION_NAME"] = os.path.join(tempfile.mkdtemp(dir=os.getcwd()), "a.ipynb")
"""


def test_a_double_click_on_continue_moves_no_button_and_undoes_nothing(lab):
    lab.run(NEW_FOLDER + "klondike.play(7)")
    lab.board().play("draw")
    lab.run("board = klondike.play(7)\nboard")
    expect(lab.page.get_by_text("You have an unfinished hand")).to_be_visible()
    board = lab.board()
    before = board.root.evaluate(PLACES)
    board.root.get_by_role("button", name="Continue your hand").dblclick(delay=100)
    expect(board.root.get_by_role("button", name="Continue your hand")).to_be_disabled()
    board.settle()
    assert board.root.evaluate(PLACES) == before
    assert lab.python("len(board.game.moves)") == 1


def test_a_challenge_takes_the_keys_after_the_name_and_forgives_repeats(lab):
    lab.run(NEW_FOLDER + "panel = klondike.Challenge('week', 5).play()\npanel")
    name, keyboard = lab.page.get_by_label("Your name"), lab.page.keyboard
    name.fill("Ona")
    name.press("Enter")
    board = lab.board()
    expect(board.felt).to_be_focused()
    keyboard.press("d")
    name.press("Enter")  # with the name unchanged
    keyboard.press("d")
    board.root.get_by_role("button", name="Next deal").dblclick()
    for _ in range(5):
        keyboard.down("n")
    keyboard.up("n")
    board.settle()
    expect(board.message).to_contain_text("This hand is not over")
    expect(name).to_have_value("Ona")
    assert lab.python("(panel.board.game.deal.seed, len(panel.board.game.moves))") == (0, 2)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_longest_answer_and_every_label_fit(lab, lang):
    lab.run(
        "import klondike\n"
        f"board = klondike.play(7, klondike.Rules(spaces='any'), lang={lang!r})\n"
        "moves = dict.fromkeys(['move', 'better'], klondike.Move('8D>F'))\n"
        "board.act(lambda: board._actions.say('solver.found', number=100, **moves))\nboard"
    )
    board = lab.board()
    expect(board.message).to_contain_text("100")
    for width in 270, 350, 450, 660, 820:
        board.root.evaluate(f"board => board.style.width = '{width}px'")
        lab.page.evaluate("new Promise(r => requestAnimationFrame(() => setTimeout(r)))")
        assert board.root.evaluate(CUT_OFF) == [], width


def test_all_cards_are_shown_and_hidden_again(lab):
    lab.run("import klondike\nklondike.play(7)")
    board = lab.board()
    faces = board.root.locator('.kl-card:visible:not([data-card="back"])')
    board.root.get_by_label("Show all cards").check()
    expect(faces).to_have_count(52)
    board.play("draw")
    board.root.get_by_label("Show all cards").uncheck()
    expect(faces).to_have_count(8)


def test_axe_finds_nothing_in_either_theme(lab):
    lab.run(
        NEW_FOLDER + "game = klondike.Game(7, klondike.Rules(spaces='any'))\ngame.play('draw')\n"
        "both = klondike.replay({'one': game, 'other': []}, 7, game.rules)\n"
        "display(klondike.play(game, reveal=True), both, klondike.Challenge('week', 2).play())"
    )
    expect(lab.page.locator(".kl-felt:has(.kl-card)")).to_have_count(3)
    panels = {"include": [[".kl-board"], [".kl-replay"], [".kl-challenge"]]}
    for theme in "JupyterLab Dark", "JupyterLab Light":
        lab.command("apputils:change-theme", theme=theme)
        expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
        found = Axe().run(lab.page, context=panels)
        assert found.violations_count == 0, found.generate_report()
