"""Lesson 1 as the klondike command delivers it, with all that a student may do by accident."""

import sys
from contextlib import closing

import psutil
import pytest
from lab import SCREEN, Lab, Server
from playwright.sync_api import expect

CELLS = "jupyterapp.shell.currentWidget.model.sharedModel.cells.map(cell => cell.source)"
ACTIVE = "jupyterapp.shell.currentWidget.content.activeCellIndex"
SAVED = "!jupyterapp.shell.currentWidget.model.dirty"


def open_lesson(page, server, front_end="lab"):
    lab = Lab(page, server.folder)
    lab.visit(server.address("" if front_end == "lab" else "notebooks/01-play-a-hand.ipynb"))
    lab.wait_for_kernel()
    return lab


def run_first_cell(lab):
    old = lab.page.locator(".kl-felt").element_handles()
    lab.page.locator(".jp-CodeCell .cm-content").first.click()
    lab.page.keyboard.press("ControlOrMeta+Enter")
    for felt in old:
        felt.wait_for_element_state("hidden")
    expect(lab.page.locator(".kl-felt").first).to_be_visible()


def expect_moves(lab, count):
    expect(lab.page.locator(".kl-figure-value").first).to_have_text(str(count))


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
    for count, thing in enumerate(("select", "[type=checkbox]", ".kl-previous"), 2):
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


@pytest.mark.parametrize("front_end", ["lab", "notebook"])
def test_the_hand_survives_keys_reloads_and_restarts(running_lab, tmp_path, front_end):
    server = Server(tmp_path, notebook=front_end == "notebook")
    with closing(running_lab.page.context.browser.new_page(viewport=SCREEN)) as page:
        with server:
            lab = open_lesson(page, server, front_end)
            run_first_cell(lab)
            expect(page.locator(".kl-message")).to_be_in_viewport(ratio=1)
            stray_keys(lab)

            page.keyboard.press("ControlOrMeta+s")
            page.wait_for_function(SAVED)
            page.reload()
            lab.wait_for_kernel()
            expect_moves(lab, 4)
            lab.board().play("draw")
            expect_moves(lab, 5)

            page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
            lab.wait_for_kernel()
            go_on(lab, 5)
            lab.board().play("draw")
            page.keyboard.press("ControlOrMeta+s")
            page.wait_for_function(SAVED)
        with server:  # it was killed
            lab = open_lesson(page, server, front_end)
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


@pytest.mark.skipif(sys.platform == "win32", reason="there terminate() allows no clean-up")
def test_a_phone_gives_the_lesson_its_width_and_nothing_outlives_the_command(
    running_lab, tmp_path, monkeypatch
):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "empty"))
    phone = {"width": 390, "height": 800}
    browser = running_lab.page.context.browser
    with Server(tmp_path) as server, closing(browser.new_page(viewport=phone)) as page:
        assert server.compilers  # suspended, so they cannot end by finishing
        open_lesson(page, server)
        assert page.locator(".jp-NotebookPanel").bounding_box()["width"] > 300
        started = server.process.children(recursive=True)
        server.process.terminate()
        server.process.wait(60)
        assert psutil.wait_procs(started, timeout=60)[1] == []


def come_back_and_run_all(lab, moves):
    """Save, shut the kernel down, reopen, continue and Run All. Both felts must draw and answer."""
    page, cells = lab.page, lab.page.evaluate(CELLS)
    lab.command("docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    lab.command("docmanager:open", path="01-play-a-hand.ipynb")
    lab.wait_for_kernel()
    go_on(lab, moves)
    lab.command("notebook:run-all-cells")
    expect(page.locator(".kl-card")).to_have_count(2 * 52, timeout=180_000)
    replay = page.locator(".kl-replay")
    replay.locator(".kl-felt").focus()
    page.keyboard.type("dd")
    page.keyboard.press("ArrowRight")
    expect(replay.locator(".kl-figure-value").first).to_have_text("1")
    lab.board().felt.focus()
    page.keyboard.type("dd")
    expect_moves(lab, 3)  # a cell of the lesson made the first
    assert page.evaluate(CELLS) == cells


def test_a_reopened_lesson_draws_after_continue_and_run_all(running_lab, tmp_path):
    page = running_lab.page.context.browser.new_page(viewport=SCREEN)
    with Server(tmp_path) as server, closing(page):
        lab = open_lesson(page, server)
        run_first_cell(lab)
        lab.board().play("draw")
        come_back_and_run_all(lab, 1)
