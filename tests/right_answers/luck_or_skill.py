import numpy as np

RIGHT = {
    "what-lies-beneath": [13 / 45, 0.28, np.float64(0.3012)],
    "price-of-hiding": [
        (0, 30),
        (0, (0.8 - 0.5) * 100),
        [(0.8 - 0.8) * 100, 100 * 0.8 - 100 * 0.5],
        80 - np.array([80, 50]),
    ],
    "blame-the-deal": [
        lambda win_rate, hopeless: hopeless / (1 - win_rate),
        lambda won, hopeless: round(100 * hopeless / (100 - 100 * won), 2),
        lambda won, hopeless: 1 - np.float64(1 - won - hopeless) / (1 - won),
    ],
}
