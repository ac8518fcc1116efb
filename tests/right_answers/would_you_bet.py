import numpy as np
import pandas as pd


def by_loop(gains, length):
    sittings = profits = 0
    while len(gains) >= length:
        sitting, gains = gains[:length], gains[length:]
        sittings += 1
        profits += sum(sitting) > 0
    return round(profits / sittings, 2)


def by_numpy(gains, length):
    whole = np.array(gains[: len(gains) // length * length])
    return (whole.reshape(-1, length).sum(axis=1) > 0).mean()


def by_pandas(gains, length):
    sittings = pd.Series(gains).groupby(lambda game: game // length).sum(min_count=length)
    return sittings.dropna().gt(0).mean()


def aces_by_loop(deal):
    aces = 0
    for column in deal.columns:
        if column[len(column) - 1].rank == 1:
            aces += 1
    return aces


RIGHT = {
    "fair-price": [47, 52 - 4.5, np.float64(47.53), pd.Series({"expert": 48.1})],
    "in-profit": [by_loop, by_numpy, by_pandas],
    "pick-your-deals": [
        aces_by_loop,
        lambda deal: [column[-1][0] for column in deal.columns].count("A"),
        lambda deal: np.sum([column[-1].rank == 1 for column in deal.columns]),
    ],
}
