"""The numbers of starter.md. Each marking folder's seed gives others."""

from random import Random


def numbers(rng: Random) -> dict[str, object]:
    return {"rank": rng.randrange(2, 11), "hidden": rng.randrange(10**9, 10**12)}
