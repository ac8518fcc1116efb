"""Lesson 9 reports on whatever hands its reader has."""

import nbformat
import pytest

import klondike
from boards import press, send
from klondike import Deal, Rules, strategies
from support import ROOT

CELLS = nbformat.read(ROOT / "notebooks" / "09-you-against-the-machine.ipynb", 4).cells
pytestmark = pytest.mark.usefixtures("notebook_folder")


@pytest.fixture
def run(capsys):
    """Runs the code cell that has these words, and gives what it prints."""
    names = {"machines": {"expert": strategies.expert}, "display": repr}

    def run(words):
        (source,) = (c.source for c in CELLS if c.cell_type == "code" and words in c.source)
        capsys.readouterr()
        exec(source, names)
        return capsys.readouterr().out

    run("klondike.Challenge(")
    run.challenge = names["challenge"]
    return run


def test_the_match_is_scored_once_a_deal_is_finished(run):
    assert "Type your name" in run("challenge.results(")
    sitting = run.challenge.play()
    sitting._name.value = "Ona"
    send(sitting.board, "draw")
    assert "Nothing to score yet" in run("challenge.results(")
    press(sitting.board, "next_deal", "give_up")
    assert "1 hand; 1 given up" in run("challenge.results(")


def test_each_set_of_rules_gets_a_report(run):
    assert "No hands yet" in run("klondike.hands(")
    send(klondike.play(7), "draw")
    assert "1 hand;" in run("klondike.hands(")

    pasted = Deal(Deal.from_seed(8).columns, Deal.from_seed(8).stock[::-1])
    for deal, rules in (7, Rules()), (7, Rules(3)), (pasted, Rules(3)), (7, Rules(passes=1)):
        send(klondike.play(deal, rules=rules), "draw draw")
    reports = run("klondike.hands(").strip().split("\n\n")
    assert [report.count("me minus expert") for report in reports] == [1, 1, 1]
    assert sum("2 hands;" in report for report in reports) == 2
    assert "nan" not in "".join(reports)
