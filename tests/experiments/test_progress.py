"""The progress bar in a terminal. tests/browser/test_long_runs.py has it in a notebook."""

import pytest

from klondike.experiments import progress


@pytest.mark.parametrize(
    ("delay", "shown", "quiet", "seen"),
    [(0, True, "", True), (3600, True, "", False), (0, False, "", False), (0, True, "1", False)],
)
def test_the_bar_shows_when_due_and_wanted_and_is_wiped(
    delay, shown, quiet, seen, monkeypatch, capsys
):
    monkeypatch.setattr(progress, "DELAY", delay)
    monkeypatch.setattr(progress, "REDRAW", 0)
    monkeypatch.setenv("KLONDIKE_QUIET", quiet)
    with progress.progress_bar(2000, "deals", shown) as advance:
        advance(1000)
    text = capsys.readouterr().err
    assert bool(text) == ("1,000 of 2,000 deals" in text) == text.endswith(" \r") == seen
