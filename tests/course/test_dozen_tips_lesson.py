"""Exercise 8.4's check names a tip, so the trial that it stands for is run here."""

import nbformat

import klondike
from klondike import Rules, strategies
from klondike.course import check
from support import ROOT


def test_the_check_takes_just_the_tip_that_loses_its_gain_in_draw_3(capsys):
    names = {"klondike": klondike}
    for cell in nbformat.read(ROOT / "notebooks" / "08-a-dozen-tips-on-trial.ipynb", 4).cells:
        if cell.source.startswith("@klondike.scored") and "check(" not in cell.source:
            exec(cell.source, names)
    best = ["even_foundations", "watch_the_other_colour", "play_with_a_purpose"]
    results = klondike.compare([strategies.tips(), *map(names.get, best)], 10_000, Rules(draw=3))
    for name in best:
        gap = results.difference(name, "control")
        capsys.readouterr()
        check("lost-in-draw-3", names[name])
        assert gap.high < 0.015 if capsys.readouterr().out.startswith("✓") else gap.low > 0.025
