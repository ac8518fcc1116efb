"""The CPU time of a game of lookahead, by effort: python -m benchmarks.lookahead [--deals 100]"""

import argparse
import time

from klondike import Rules, autoplay, strategies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100)
    deals = parser.parse_args().deals

    autoplay(strategies.lookahead(10), 0)  # compile before the clock starts
    for draw in (1, 3):
        for effort in (1, 10, 100, 1000):
            start = time.process_time()
            for seed in range(deals):
                autoplay(strategies.lookahead(effort), seed, Rules(draw))
            seconds = (time.process_time() - start) / deals
            print(f"draw {draw}, effort {effort}: {seconds:.3f} CPU s a game", flush=True)


if __name__ == "__main__":
    main()
