"""The board draws whatever comes first, its script or its scene, and says so if it cannot."""

import pytest
from lab import KERNEL
from playwright.sync_api import expect

CELLS = "jupyterapp.shell.currentWidget.model.cells.length"
# Each widget's script is late by the next of ``delays``, and every seventh message is late too.
BE_LATE = f"""delays => {{
    const [kernel, create] = [{KERNEL}, URL.createObjectURL];
    const handle = kernel._handleMessage;
    let count = 0;
    kernel._handleMessage = async function (message) {{
        if (++count % 7 === 0) await new Promise(done => setTimeout(done, count % 23));
        return handle.call(this, message);
    }};
    URL.createObjectURL = blob => {{
        if (blob.type !== "text/javascript") return create(blob);
        const wait = `await new Promise(done => setTimeout(done, ${{delays.shift()}}));`;
        return create(new Blob([wait, blob], {{type: blob.type}}));
    }};
    window.bePrompt = () => {{ URL.createObjectURL = create; kernel._handleMessage = handle }};
}}"""
REPLAYS = "import klondike\nfor _ in range(19):\n    display(klondike.replay(['draw'], 7))"


@pytest.fixture
def slow_lab(lab):
    browser = lab.page.context.new_cdp_session(lab.page)
    browser.send("Emulation.setCPUThrottlingRate", {"rate": 2})
    # anywidget gives up on a script after 2,000 ms.
    lab.page.evaluate(BE_LATE, [2500, *range(0, 19 * 150, 150)])
    yield lab
    lab.page.evaluate("bePrompt()")
    browser.send("Emulation.setCPUThrottlingRate", {"rate": 1})


def test_twenty_felts_draw_and_answer_on_a_slow_machine(slow_lab):
    page = slow_lab.page
    slow_lab.run("import klondike\ndisplay(klondike.play(7))\n" + REPLAYS)
    expect(page.locator(".kl-card")).to_have_count(20 * 52, timeout=180_000)
    board = slow_lab.board()
    board.felt.focus()
    page.keyboard.type("dd")
    expect(board.figure("moves")).to_have_text("2")
    last = page.locator(".kl-replay").last
    last.locator(".kl-felt").press("ArrowRight")
    expect(last.locator(".kl-moves .kl-figure-value")).to_have_text("1")
    assert page.evaluate(CELLS) == 1


@pytest.mark.parametrize(
    ("scene", "message"),
    [("{}", ""), ("shown._screen.channel.scene | {'felts': [{}]}", "The board could not be drawn")],
)
def test_a_missing_or_broken_scene_guards_the_keys_and_is_got_over(lab, scene, message):
    lab.run(
        f"import klondike\nshown = klondike.replay(['draw'], 7)\n"
        f"shown._screen.channel.scene = {scene}\nshown"
    )
    lab.page.locator(".kl-felt").focus()
    expect(lab.page.locator(".kl-message")).to_contain_text(message)
    lab.page.keyboard.type("dd")
    if scene == "{}":  # the buttons come with the first scene
        lab.python("shown._draw()")
    lab.page.get_by_role("button", name="Forward").click()
    expect(lab.page.locator(".kl-message")).to_contain_text("Drew 1 card")
    assert lab.page.evaluate(CELLS) == 1


def test_a_live_widget_that_fails_is_not_hidden_behind_its_picture(lab):
    lab.run("import klondike\nboard = klondike.play(7)\nboard._view_name = 'Missing'\nboard")
    expect(lab.page.locator(".jupyter-widgets-error-widget")).to_be_visible()
