"""A long run in JupyterLab: its progress bar, an interrupt, and what is saved."""

import nbformat
from playwright.sync_api import expect

SLOW = """
import time
import klondike

def slow(view, rng):
    time.sleep(0.01)
    return "draw"

print("before")
whole = klondike.compare(slow, 100_000, max_moves=2)
print("after")"""

LOOP = """
import klondike

trials = []
for seed in range(3):
    trials.append(klondike.compare(klondike.strategies.tips(), 10_000_000, seed=seed))"""


def start(lab, *sources):
    """Run All. Gives the progress bar, once it has moved."""
    lab.page.evaluate(
        """sources => {
            const cells = sources.map(source => ({cell_type: "code", source}));
            const notebook = jupyterapp.shell.currentWidget.model.sharedModel;
            notebook.deleteCellRange(0, notebook.cells.length);
            notebook.insertCells(0, cells);
            jupyterapp.commands.execute("notebook:run-all-cells");  // without waiting for it
        }""",
        list(sources),
    )
    bar = lab.page.locator(".jp-OutputArea progress:not([value='0'])")
    expect(bar).to_be_visible(timeout=120_000)
    return bar


def test_an_interrupt_stops_run_all_and_the_bar_leaves_nothing_to_see(lab):
    lab.open("long.ipynb", nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()]))
    bar = start(lab, SLOW, "queued = True")
    lab.command("kernelmenu:interrupt")
    expect(lab.page.get_by_text("klondike.interrupted() gives")).to_be_visible(timeout=60_000)
    lab.wait_for_kernel()
    assert lab.python("(klondike.interrupted().partial, 'queued' in dir())") == (True, False)
    expect(bar).to_have_count(0)

    lab.command("docmanager:save")
    outputs = nbformat.read(lab.folder / "long.ipynb", 4).cells[0].outputs
    assert [output.data for output in outputs if output.output_type == "display_data"] == [{}]
    assert "".join(o.text for o in outputs if o.get("name") == "stdout") == "before\n"

    start(lab, LOOP, "queued = True")  # one interrupt ends a loop, and a second loses nothing
    lab.command("kernelmenu:interrupt")
    lab.command("kernelmenu:interrupt")
    expect(lab.page.get_by_text("KeyboardInterrupt").first).to_be_visible(timeout=60_000)
    lab.wait_for_kernel()
    assert lab.python("(trials, 'queued' in dir())") == ([], False)
    assert lab.python("'control' in repr(klondike.interrupted())")
    lab.run("again = klondike.compare(klondike.strategies.tips(), 10)", "second = 2")
    assert lab.python("(again.deals, second)") == (10, 2)
    lab.shut_down()
