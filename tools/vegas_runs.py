"""Rewrite the stored runs of lookahead under the two Vegas rules: python tools/vegas_runs.py"""

from pathlib import Path

from scipy.stats import sem

from klondike import Rules, compare, strategies

DATA = Path(__file__).parent.parent / "notebooks" / "data"
EFFORT = 100
DEALS = {Rules(draw=3, passes=3): 4000, Rules(draw=1, passes=1): 4000}

if __name__ == "__main__":
    DATA.mkdir(exist_ok=True)
    for rules, deals in DEALS.items():
        results = compare({f"effort {EFFORT}": strategies.lookahead(EFFORT)}, deals, rules)
        results.save(DATA / f"vegas-draw{rules.draw}.json")
        money = 5 * results.games["foundation"].to_numpy() - 52
        print(f"{rules}: {money.mean():+.1f} ± {1.96 * sem(money):.1f} a game")
