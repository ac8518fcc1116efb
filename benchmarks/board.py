"""Click to repaint, in real JupyterLab and Chromium: python -m benchmarks.board"""

import statistics
import tempfile
from itertools import count
from pathlib import Path

import klondike
from klondike.board.table import tapped
from tests.browser.lab import Server, chromium, empty_lab

# From the release of the mouse button to the end of the first frame that shows the new position.
STOPWATCH = """board => {
    window.latencies = [];
    let released;
    board.addEventListener("pointerup", event => released = event.timeStamp, true);
    new MutationObserver(() => {
        const since = released;
        requestAnimationFrame(() => {
            const channel = new MessageChannel();
            channel.port1.onmessage = () => latencies.push(performance.now() - since);
            channel.port2.postMessage("painted");
        });
    }).observe(board.querySelector(".kl-moves"), {childList: true, subtree: true});
}"""
PAUSE_MS = 250  # between moves, as a brisk player leaves


def main() -> None:
    rules = klondike.Rules(draw=3)
    games = (klondike.autoplay(klondike.strategies.expert, seed, rules) for seed in count())
    game = next(game for game in games if game.status == "won")
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server, chromium() as browser:
        lab = empty_lab(browser, server)
        lab.run(f"import klondike\nklondike.play({game.deal.seed}, klondike.{rules!r})")
        board = lab.board()
        board.root.evaluate(STOPWATCH)
        for view, move in zip(game.views, game.moves, strict=False):
            lab.page.wait_for_timeout(PAUSE_MS)
            board.play(move, tap=move.card is not None and tapped(view, move.card) == move)
        lab.page.wait_for_function(f"latencies.length === {len(game.moves)}")
        times = lab.page.evaluate("latencies")
    deciles = statistics.quantiles(times, n=10)
    print(f"{len(times)} moves: median {deciles[4]:.0f} ms, 90th percentile {deciles[8]:.0f} ms")


if __name__ == "__main__":
    main()
