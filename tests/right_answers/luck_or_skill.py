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


RIGHT = {
    "fair-price": [47, 52 - 4.5, np.float64(47.53), pd.Series({"expert": 48.1})],
    "price-of-hiding": [
        (0, 30),
        (0, (0.8 - 0.5) * 100),
        [(0.8 - 0.8) * 100, 100 * 0.8 - 100 * 0.5],
        80 - np.array([80, 50]),
    ],
    "in-profit": [by_loop, by_numpy, by_pandas],
}
