"""A solution shows once, wherever it is asked for."""

import pytest
from jupyter_client.manager import start_new_kernel

from klondike.course import showing, solution, solution_text

pytestmark = pytest.mark.slow

TEXT = solution_text("dig-deepest")


@pytest.fixture(scope="module")
def run():
    """Run a cell in a real kernel, and return all that it shows."""
    manager, client = start_new_kernel(startup_timeout=300)

    def run(cell):
        shown = []

        def keep(message):
            content = message["content"]
            if "data" in content or "text" in content:
                shown.append(content.get("text") or content["data"].get("text/markdown"))

        reply = client.execute_interactive(cell, output_hook=keep, timeout=300)["content"]
        assert reply["status"] == "ok", reply
        return shown

    run("from klondike.course import solution")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize(
    "cell",
    [
        'solution("dig-deepest")',
        'solution("dig-deepest");',
        'solution("dig-deepest")\nx = 1',
        'if True:\n solution("dig-deepest")\n solution',
        'display(solution("dig-deepest"))',
    ],
)
def test_a_solution_shows_once(run, cell):
    assert run(cell) == [TEXT]


def test_its_value_shows_again_in_a_later_cell(run):
    run('kept = solution("dig-deepest")')
    assert run("kept") == run("display(kept)") == [TEXT]


def test_a_script_prints_it(capsys, monkeypatch):
    monkeypatch.setattr(showing, "get_ipython", lambda: None)
    assert solution("dig-deepest").data == TEXT
    assert capsys.readouterr().out == TEXT + "\n"
