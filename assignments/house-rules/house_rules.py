"""The numbers of house-rules.md."""

from random import Random

from klondike.engine.cards import DECK
from klondike.engine.deals import Deal


def numbers(rng: Random) -> dict[str, object]:
    lucky = [rng.choice(DECK[start : start + 8]) for start in (0, 8, 16)]  # low enough to go up
    example = rng.randrange(10**6)
    while True:  # until the example has lucky cards both in the stock and under other cards
        deal = Deal.from_seed(example)
        depths = [c[::-1].index(card) for card in lucky for c in deal.columns if card in c]
        if len(depths) == 2 and all(depths):
            break
        example += 1
    up = rng.randrange(100, 200)
    back = up - rng.randrange(10, 40)
    return {
        "lucky": ", ".join(lucky),
        "lucky_list": "[" + ", ".join(f'"{card}"' for card in lucky) + "]",
        "example": example,
        "depths": " + ".join(map(str, depths)),
        "in_stock": rng.randrange(7, 20),
        "up": up,
        "back": back,
        "profit": up - back,
        "waste": rng.randrange(50, 70),
        "reveal": rng.randrange(70, 100),
        "turn": rng.randrange(20, 50),
        "streak": rng.randrange(3, 6),
        "bonus": rng.randrange(11, 50),
        "start": rng.randrange(100, 300),
        "passes": rng.randrange(2, 6),
        "card_fee": rng.randrange(20, 50),
        "draw_fee": rng.randrange(2, 20),
        "hidden": rng.randrange(10**9, 10**12),
    }
