"""A student's copy, as the klondike command delivers it: guess, Run All, save, and come back."""

import pytest
from lab import SCREEN, Lab, Server
from playwright.sync_api import expect

LESSON = "04-three-tips-on-trial.ipynb"  # it has the most progress bars, and a panel
GUESS = "reveal first, I think"


@pytest.fixture
def student(running_lab, tmp_path, monkeypatch):
    monkeypatch.delenv("KLONDIKE_QUIET", raising=False)
    # Tall enough that JupyterLab draws every cell.
    page = running_lab.page.context.browser.new_page(viewport=SCREEN | {"height": 16_000})
    page.set_default_timeout(90_000)
    yield Lab(page, tmp_path / "work")
    page.close()


def open_lesson(student, server):
    student.visit(server.address(f"lab/tree/{LESSON}"))
    student.wait_for_kernel()
    return student.page.locator(".jp-Notebook:visible")


def test_a_lesson_asks_first_and_reopens_clean(student, tmp_path):
    server = Server(tmp_path)
    with server:
        notebook = open_lesson(student, server)
        explanation = notebook.locator("details").first
        expect(explanation).to_be_visible(timeout=90_000)
        expect(notebook.locator(".jp-OutputArea-output")).to_have_count(0)
        notebook.locator(".jp-RawCell .cm-content").first.click()
        student.page.keyboard.type(GUESS)

        student.command("notebook:run-all-cells")
        expect(notebook.get_by_text("Not answered yet")).to_have_count(3, timeout=300_000)
        expect(notebook.locator("details[open]")).to_have_count(0)
        notebook.get_by_role("button", name="Run the trial").click()
        expect(notebook.locator(".widget-interact img")).to_be_visible(timeout=90_000)
        expect(explanation.locator("p").first).to_be_hidden()
        explanation.locator("summary").click()
        expect(explanation.locator("p").first).to_be_visible()
        student.command("docmanager:save")

    with server:
        notebook = open_lesson(student, server)
        # The panel is the last widget to be looked for, and hides the error that this gives.
        expect(notebook.get_by_text("model not found")).to_have_count(1, timeout=90_000)
        expect(notebook.get_by_text("To wake this panel")).to_be_visible()
        seen = notebook.inner_text()
        assert f"My guess: {GUESS}" in seen
        assert "Won only with the tip" in seen
        for litter in ("Error displaying widget", "Loading widget", "interactive("):
            assert litter not in seen
        expect(notebook.locator("progress")).to_have_count(0)
