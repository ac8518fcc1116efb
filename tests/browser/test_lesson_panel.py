"""Lesson 4's panel, in real JupyterLab and Chromium."""

import nbformat
from playwright.sync_api import expect

from klondike import Rules, compare, strategies
from support import ROOT


def test_the_panel_runs_the_chosen_trial_and_then_another(lab):
    lesson = nbformat.read(ROOT / "notebooks" / "04-three-tips-on-trial.ipynb", as_version=4)
    code = [cell for cell in lesson.cells if cell.cell_type == "code"]
    (panel,) = (cell for cell in code if "panel" in cell.metadata.get("tags", []))
    lab.run(*(cell.source for cell in code[:2]), panel.source)
    controls = lab.page.locator(".widget-interact")

    def run_and_expect(tips, deals, rules):
        controls.get_by_role("button", name="Run the trial").click(timeout=90_000)
        pair = {"my tips": tips, "control": strategies.tips()}
        gap = compare(pair, deals, rules, progress=False).difference(*pair)
        expect(controls.locator("pre")).to_have_text(repr(gap), timeout=60_000)
        expect(controls.locator("img")).to_have_count(1, timeout=20_000)

    run_and_expect(strategies.tips(reveal_first=True), 10_000, Rules())
    expect(controls.get_by_label("passes")).to_have_value("unlimited")
    expect(lab.page.get_by_text("To wake this panel")).to_be_hidden()
    expect(controls.get_by_label("passes")).to_have_css("appearance", "auto")  # not a black arrow

    controls.get_by_label("reveal_first").uncheck()
    controls.get_by_label("columns_first").check()
    controls.get_by_label("hold_back").check()
    controls.get_by_label("draw").select_option("3")
    controls.get_by_label("passes").select_option("2")
    controls.get_by_label("deals").select_option("1000")
    tips = strategies.tips(columns_first=True, hold_back=True)
    run_and_expect(tips, 1_000, Rules(draw=3, passes=2))
