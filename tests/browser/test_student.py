"""Lesson 1 as the klondike command delivers it, with all that a student may do by accident."""

import sys

import psutil
import pytest
from lab import Lab, Server
from playwright.sync_api import expect

LESSON = "01-play-a-hand.ipynb"
CELLS = "jupyterapp.shell.currentWidget.model.sharedModel.cells.map(cell => cell.source)"
ACTIVE = "jupyterapp.shell.currentWidget.content.activeCellIndex"
SAVED = "!jupyterapp.shell.currentWidget.model.dirty"


def open_lesson(page, server, address=""):
    lab = Lab(page, server.folder)
    lab.visit(server.address(address))
    lab.wait_for_kernel()
    return lab


def run_first_cell(lab, keys="ControlOrMeta+Enter"):
    old = lab.page.locator(".kl-felt:visible").element_handles()[:1]
    lab.page.locator(".jp-Notebook:visible .jp-CodeCell .cm-content").first.click()
    lab.page.keyboard.press(keys)
    for felt in old:
        felt.wait_for_element_state("hidden")
    expect(lab.page.locator(".kl-board:visible .kl-card").first).to_be_visible()


def expect_moves(lab, count):
    expect(lab.page.locator(".kl-board:visible .kl-moves .kl-figure-value")).to_have_text(
        str(count)
    )


def go_on(lab, count):
    run_first_cell(lab)
    expect_moves(lab, 0)
    lab.board().press("Continue your hand")
    expect_moves(lab, count)


def stray_keys(lab):
    """Four moves are made here, and no key reaches the notebook."""
    page, board = lab.page, lab.board()
    cells = page.evaluate(CELLS)
    for _ in range(10):
        page.keyboard.press("Tab")
        if board.felt.evaluate("felt => felt === document.activeElement"):
            break
    expect(board.felt).to_be_focused()
    for cell in page.locator(".jp-CodeCell").first, page.locator(".jp-Cell").first:
        cell.focus()  # as Jupyter may do, long after Run All
        expect(board.felt).to_be_focused()
    page.keyboard.type("xabmdd")
    expect_moves(lab, 2)
    board.press("Restart")  # which goes grey under the focus
    expect_moves(lab, 0)
    page.keyboard.type("xd")
    expect_moves(lab, 1)
    for count, thing in enumerate(("select", "[type=checkbox]", "summary"), 2):
        board.root.locator(thing).first.focus()
        page.keyboard.type("xd")
        expect_moves(lab, count)
    board.message.click()
    page.keyboard.type("xdu")
    expect(board.message).to_have_text("Undid the last move.")
    assert page.evaluate(CELLS) == cells

    page.keyboard.press("Tab")
    expect(board.root.get_by_role("button", name="Undo")).to_be_focused()
    page.evaluate("document.addEventListener('keydown', ({key}) => window.heard = key, true)")
    page.keyboard.press("Escape")
    assert page.evaluate("heard") == "Escape"  # where Jupyter listens


def save(page):
    page.keyboard.press("ControlOrMeta+s")
    page.wait_for_function(SAVED)


@pytest.mark.parametrize("front_end", ["lab", "notebook"])
def test_the_hand_survives_keys_a_reload_a_restart_and_a_killed_server(
    new_page, tmp_path, monkeypatch, front_end
):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "empty"))  # so that compiling is under way
    server, page = Server(tmp_path, notebook=front_end == "notebook"), new_page(has_touch=True)
    address = "" if front_end == "lab" else f"notebooks/{LESSON}"
    with server:
        lab = open_lesson(page, server, address)
        run_first_cell(lab)
        expect(page.locator(".kl-message")).to_be_in_viewport(ratio=1)
        stray_keys(lab)
        save(page)
        page.reload()
        lab.wait_for_kernel()
        expect_moves(lab, 4)
        lab.board().play("draw")
        expect_moves(lab, 5)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        lab.wait_for_kernel()
        go_on(lab, 5)
        lab.board().play("draw")
        save(page)
        page.goto("about:blank")
    with server:  # it was killed
        if front_end == "lab":
            page.set_viewport_size({"width": 390, "height": 800})
        lab = open_lesson(page, server, address)
        expect(page.get_by_text("model not found")).to_be_attached()
        expect(page.get_by_text("model not found")).to_be_hidden()
        expect(page.locator(".kl-still img").first).to_be_visible()
        expect(page.get_by_text("This is a picture").first).to_be_visible()
        go_on(lab, 6)
        expect(page.get_by_text("This is a picture").first).to_be_hidden()

        active = page.evaluate(ACTIVE)
        lab.board().felt.press("Shift+Enter")
        page.wait_for_function(f"{ACTIVE} === {active + 1}")
        expect_moves(lab, 0)
        if front_end == "lab":
            check_that_a_phone_gives_the_cards_its_width(lab)
        page.goto("about:blank")
        if front_end == "lab" and sys.platform != "win32":  # there terminate() allows no clean-up
            check_that_nothing_outlives_the_command(server)


def check_that_a_phone_gives_the_cards_its_width(lab):
    board = lab.board()
    assert board.card("AD").bounding_box()["width"] > 41
    board.press("Full screen")
    lab.page.wait_for_function("document.querySelector('.kl-card').offsetWidth > 52")


def check_that_nothing_outlives_the_command(server):
    assert server.compilers  # suspended, so they cannot end by finishing
    started = server.process.children(recursive=True)
    server.process.terminate()
    server.process.wait(60)
    assert psutil.wait_procs(started, timeout=60)[1] == []


def test_the_felt_is_in_sight_and_a_reopened_lesson_leaves_the_hand_alone(lab, server):
    page, path = lab.page, f"{server.copy_of_course()}/{LESSON}"
    lab.open(path)
    for width, height in (1366, 650), (1280, 800):
        page.set_viewport_size({"width": width, "height": height})
        page.locator(".jp-Notebook:visible .jp-WindowedPanel-outer").evaluate(
            "it => it.scrollTop = 0"
        )
        run_first_cell(lab, "Shift+Enter")
        expect(page.locator(".kl-felt:visible")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Jupyter news")).to_have_count(0)  # its question would cover a corner
    lab.board().play("draw")
    cells = page.evaluate(CELLS)
    lab.command("docmanager:save")
    lab.shut_down()

    lab.open(path)
    go_on(lab, 1)
    lab.command("notebook:run-all-cells")
    notebook = page.locator(".jp-Notebook:visible")
    expect(notebook.locator(".kl-card")).to_have_count(2 * 52, timeout=180_000)
    replay = notebook.locator(".kl-replay")
    replay.locator(".kl-felt").focus()
    page.keyboard.type("dd")
    page.keyboard.press("ArrowRight")
    expect(replay.locator(".kl-moves .kl-figure-value")).to_have_text("1")
    notebook.locator(".kl-board .kl-felt").focus()
    expect_moves(lab, 0)
    page.keyboard.type("cdd")
    expect_moves(lab, 3)
    assert lab.python("klondike.hands().aids.tolist()") == [()]
    assert page.evaluate(CELLS) == cells
    (saving,) = (cell for cell in cells if "picture(board.game)" in cell)
    lab.python(f"exec({saving!r})")
    assert (lab.folder / path).with_name("my-hand.png").exists()
    lab.shut_down()
