"""Rewrite the stored runs of lookahead under the two Vegas rules: python tools/vegas_runs.py"""

from pathlib import Path

from scipy.stats import sem

from klondike import Rules, compare, strategies

DATA = Path(__file__).parent.parent / "notebooks" / "data"
EFFORT, DEALS = 100, 4000

if __name__ == "__main__":
    DATA.mkdir(exist_ok=True)
    for rules in (Rules(draw=3, passes=3), Rules(draw=1, passes=1)):
        results = compare({f"effort {EFFORT}": strategies.lookahead(EFFORT)}, DEALS, rules)
        if results.partial:
            raise SystemExit("interrupted: the stored run is unchanged")
        results.save(DATA / f"vegas-draw{rules.draw}.json")
        money = 5 * results.games["foundation"].to_numpy() - 52
        print(f"{rules}: {money.mean():+.1f} ± {1.96 * sem(money):.1f} a game")
