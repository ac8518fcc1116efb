"""A student's copy, as the klondike command delivers it: guess, Run All, save, and come back."""

from lab import SCREEN, Lab
from playwright.sync_api import expect

LESSON = "04-three-tips-on-trial.ipynb"  # it has the most progress bars, and a panel
GUESS = "reveal first, I think"
TALL = SCREEN | {"height": 16_000}  # so that JupyterLab draws every cell


def test_a_lesson_asks_first_and_reopens_clean(lab, server, new_page):
    lab.page.set_viewport_size(TALL)
    lab.open(path := f"{server.copy_of_course()}/{LESSON}")
    notebook = lab.page.locator(".jp-Notebook:visible")
    explanation = notebook.locator("details").first
    expect(explanation).to_be_visible(timeout=90_000)
    expect(notebook.locator(".jp-OutputArea-output")).to_have_count(0)
    notebook.locator(".jp-RawCell .cm-content").first.click()
    lab.page.keyboard.type(GUESS)

    lab.command("notebook:run-all-cells")
    expect(notebook.get_by_text("Not answered yet")).to_have_count(3, timeout=300_000)
    expect(notebook.locator("details[open]")).to_have_count(0)
    notebook.get_by_role("button", name="Run the trial").click()
    expect(notebook.locator(".widget-interact img")).to_be_visible(timeout=90_000)
    expect(explanation.locator("p").first).to_be_hidden()
    explanation.locator("summary").click()
    expect(explanation.locator("p").first).to_be_visible()
    lab.command("docmanager:save")

    lab.shut_down()
    lab = Lab(new_page(viewport=TALL), server.folder)
    lab.visit(server.address(f"lab/workspaces/reopened/tree/{path}"))
    lab.wait_for_kernel()
    notebook = lab.page.locator(".jp-Notebook:visible")
    # The panel is the last widget to be looked for, and hides the error that this gives.
    expect(notebook.get_by_text("model not found")).to_have_count(1, timeout=90_000)
    expect(notebook.get_by_text("To wake this panel")).to_be_visible()
    seen = notebook.inner_text()
    assert f"My guess: {GUESS}" in seen
    assert "The real lead is" in seen
    for litter in ("Error displaying widget", "Loading widget", "interactive("):
        assert litter not in seen
    expect(notebook.locator("progress")).to_have_count(0)
    lab.shut_down()
