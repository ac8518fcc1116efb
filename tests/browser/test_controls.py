"""Controls stay put, a slip costs nothing, and the words can be read by everyone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from klondike.languages.catalogue import LANGUAGES
from support import eventually

CAN_FILL_SCREEN = """value => Object.defineProperty(
    document, "fullscreenEnabled", {value, configurable: true})"""
PLACES = """board => [...board.querySelectorAll(".kl-aside > .kl-main button, .kl-felt")].map(e => {
    const [own, all] = [e, board].map(element => element.getBoundingClientRect());
    return [own.x - all.x, own.y - all.y, own.height];
})"""
CUT_OFF = """board => [...board.querySelectorAll(".kl-message, button, label, .kl-ending")]
    .filter(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
    .map(element => element.textContent)"""
KEYS = """board => [...board.querySelectorAll("button:not(.kl-enlarge)")]
    .map((button, number) => [button.dataset.key, button.textContent || number])"""


def check_that_each_button_has_a_key_of_its_own(board):
    """But for "Full screen". A button may be there twice, and "Play again" is "New deal"."""
    keys = [key for key, _ in set(map(tuple, board.root.evaluate(KEYS))) - {("n", "Play again")}]
    assert len(keys) == len(set(keys)) > 10 and all(keys)
    assert not set(keys) & set("dfwyz")  # the felt's own


def test_at_first_there_are_three_buttons_and_choices_are_remembered(lab):
    lab.run("import klondike\nklondike.play(7)")
    board = lab.board()
    expect(board.root.get_by_role("button")).to_have_text(["Undo", "Hint", "New deal"])
    expect(board.root.locator("input:visible, select:visible")).to_have_count(0)
    expect(board.figure("vegas")).to_be_hidden()
    check_that_each_button_has_a_key_of_its_own(board)
    board.press("Undo")
    expect(board.message).to_have_text("No move has been made yet.")
    lab.page.keyboard.press("t")  # its button is out of sight
    expect(board.root).to_contain_text("Deal 7 (draw 3")
    board.more().get_by_label("Vegas score").check()
    board.root.get_by_label("Level").select_option("easy")
    board.root.get_by_label("Passes").select_option("2")
    board.root.get_by_label("No take-back").check()
    board.root.get_by_label("Deal", exact=True).fill("8")
    lab.page.keyboard.press("Enter")
    expect(board.root).to_contain_text("Deal 8 (draw 3, 2 passes, no take-back)")

    lab.run("klondike.play(9)")
    expect(lab.page.get_by_text("Deal 9 (draw 1")).to_be_visible()
    board = lab.board()
    expect(board.figure("vegas")).to_have_text("−52")
    expect(board.root.get_by_role("button", name="Restart")).to_be_visible()
    board.press("New deal")
    expect(board.message).to_contain_text("An easy deal", timeout=300_000)
    lab.page.keyboard.press("g")
    expect(board.message).not_to_contain_text("An easy deal")
    expect(board.message).to_contain_text("can be won", timeout=300_000)


def test_the_controls_follow_the_game_and_a_bad_deal_number_is_put_back(lab):
    lab.run(
        "from klondike import Game, Rules, play\n"
        "board = play(7, Rules(3, 9, False, spaces='any', split_runs=False))\nboard"
    )
    board = lab.board()
    more, hint = board.more(), board.root.get_by_role("button", name="Hint")

    def expect_controls(deal, draw, passes, house_rules):
        expect(more.get_by_label("Deal", exact=True)).to_have_value(deal)
        expect(more.get_by_role("combobox", name="Draw")).to_have_value(draw)
        expect(more.get_by_label("Passes")).to_have_value(passes)
        for rule in "No take-back", "Any card fills a space", "No split runs":
            expect(more.get_by_label(rule)).to_be_checked(checked=house_rules)

    expect_controls("7", "3", "9", True)
    lab.python("setattr(board, 'game', Game(48))")
    expect_controls("48", "1", "", False)
    expect(hint).to_be_enabled()
    board.felt.press("s")
    expect(board.message).to_have_text("Sent up 2 cards that no column will need.")

    more.get_by_label("Deal", exact=True).fill("seven")
    lab.page.keyboard.press("Enter")
    expect(board.message).to_contain_text("a whole number from 0 to")
    expect_controls("48", "1", "", False)

    more.get_by_label("Any card fills a space").check()
    expect(hint).to_be_disabled()
    assert "Any card fills a space" in hint.get_attribute("title")


@pytest.mark.parametrize("allowed", [True, False], ids=["full screen", "as on an iPhone"])
def test_the_full_screen_is_filled_and_the_clock_runs_only_while_the_player_is_there(lab, allowed):
    lab.run("import klondike\nklondike.play(7)")
    board, page = lab.board(), lab.page
    page.evaluate(CAN_FILL_SCREEN, allowed)
    board.press("Full screen")
    page.wait_for_function("document.querySelector('.kl-felt').offsetHeight > innerHeight * 0.95")
    expect(board.felt).to_be_in_viewport(ratio=0.99)
    expect(board.figure("time")).to_have_text("0:00")
    page.keyboard.press("d")
    expect(board.figure("time")).not_to_have_text("0:00")
    board.root.locator(".kl-way-out button").click()
    expect(board.root).not_to_contain_class("kl-full")
    if allowed:
        page.locator(".jp-CodeCell:visible .cm-content").click()
    else:  # a minute passes with no click or key
        page.evaluate(
            "(now => performance.now = () => now() + 61000)(performance.now.bind(performance))"
        )
    page.wait_for_timeout(600)  # a tick
    stopped = board.figure("time").inner_text()
    page.wait_for_timeout(1200)
    page.evaluate("delete performance.now")
    assert board.figure("time").inner_text() == stopped
    eventually(lambda: lab.python("int(klondike.hands().seconds[0])") == int(stopped[2:]))


def test_a_click_in_the_margin_does_not_cut_the_felt(lab):
    lab.run("import klondike\nklondike.play(7)")
    board = lab.board()
    lab.page.locator(".jp-OutputArea-promptOverlay:visible").click()
    expect(lab.page.locator(".jp-mod-outputsScrolled")).to_have_count(1)
    expect(board.felt).to_be_in_viewport(ratio=0.99)


def test_a_hand_is_saved_once_the_disk_allows_with_no_click(lab):
    lab.run(
        "import os, pathlib, klondike\n"
        "obstacle = pathlib.Path(os.environ['JPY_SESSION_NAME']).with_name('klondike-hands')\n"
        "obstacle.touch()\nklondike.play(7)"
    )
    board = lab.board()
    board.play("draw")
    expect(board.root.get_by_role("alert")).to_contain_text("not saved yet")
    lab.python("obstacle.unlink()")
    expect(board.root.get_by_role("alert")).to_be_empty()
    assert lab.python("len(klondike.hands())") == 1


def test_a_double_click_on_continue_moves_no_button_and_undoes_nothing(lab):
    lab.run("import klondike\nklondike.play(7)")
    lab.board().play("draw")
    lab.run("board = klondike.play(7)\nboard")
    expect(lab.page.get_by_text("You have an unfinished hand")).to_be_visible()
    board = lab.board()
    before = board.root.evaluate(PLACES)
    board.root.get_by_role("button", name="Continue your hand").dblclick(delay=100)
    expect(board.root.get_by_role("button", name="Continue your hand")).to_be_hidden()
    board.settle()
    expect(board.root.locator("details")).to_have_js_property("open", False)  # now under the mouse
    assert board.root.evaluate(PLACES) == before
    assert lab.python("len(board.game.moves)") == 1


def test_a_challenge_takes_the_keys_after_the_name_and_forgives_repeats(lab):
    lab.run("import klondike\npanel = klondike.Challenge('week', 5).play()\npanel")
    name, keyboard = lab.page.get_by_label("Your name"), lab.page.keyboard
    name.fill("Ona")
    name.press("Enter")
    board = lab.board()
    expect(board.felt).to_be_focused()
    check_that_each_button_has_a_key_of_its_own(board)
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
    keyboard.press("g")
    expect(board.figure("moves")).to_have_text("0")
    assert lab.python("panel.board.game.deal.seed") == 1


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_longest_answer_and_every_label_fit(lab, lang):
    lab.run(
        "import klondike\n"
        f"board = klondike.play(7, klondike.Rules(spaces='any'), lang={lang!r})\n"
        "moves = dict.fromkeys(['move', 'better'], klondike.Move('8D>F'))\n"
        "board._table.act(lambda: board._table.say('solver.found', number=100, **moves))\nboard"
    )
    board = lab.board()
    expect(board.message).to_contain_text("100")
    board.more()
    for width in 270, 350, 450, 660, 785, 820, 1100:
        board.root.evaluate(f"board => board.style.width = '{width}px'")
        lab.page.evaluate("new Promise(r => requestAnimationFrame(() => setTimeout(r)))")
        assert board.root.evaluate(CUT_OFF) == [], width


def test_all_cards_are_shown_and_hidden_again(lab):
    lab.run("import klondike\nklondike.play(7)")
    board = lab.board()
    faces = board.root.locator('.kl-card:visible:not([data-card="back"])')
    board.more().get_by_label("Show all cards").check()
    expect(faces).to_have_count(52)
    board.play("draw")
    board.root.get_by_label("Show all cards").uncheck()
    expect(faces).to_have_count(8)


def test_axe_finds_nothing_in_either_theme(lab):
    lab.run(
        "import klondike\n"
        "game = klondike.Game.from_moves(7, klondike.Rules(spaces='any'), ['draw'])\n"
        "both = klondike.replay({'one': game, 'other': []}, 7, game.rules)\n"
        "display(klondike.play(game, reveal=True), both, klondike.Challenge('week', 2).play())"
    )
    expect(lab.page.locator(".kl-felt:has(.kl-card)")).to_have_count(3)
    lab.board().more()
    panels = {"include": [[".kl-panel"]]}
    for theme in "JupyterLab Dark", "JupyterLab Light":
        lab.command("apputils:change-theme", theme=theme)
        expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        found = Axe().run(lab.page, context=panels)
        assert found.violations_count == 0, found.generate_report()
