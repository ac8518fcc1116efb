"""Make the README's animation, docs/images/replay.gif: python tools/replay_gif.py"""

from pathlib import Path

import klondike

DEAL, WIDTH = 7, 528


def main() -> None:
    answer = klondike.solve(DEAL, None, rules=klondike.Rules(draw=3), short=True)
    path = Path(__file__).parent.parent / "docs" / "images" / "replay.gif"
    klondike.replay(answer).save(path, width=WIDTH)
    print(f"{len(answer.moves)} moves, {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
