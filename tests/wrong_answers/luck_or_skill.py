WRONG = [
    ("what-lies-beneath", 0.25, "should not give 0.250"),
    ("what-lies-beneath", 0, "a new sample from it each time"),
    ("what-lies-beneath", 1444, "a share from 0 to 1"),
    ("price-of-hiding", (30, 30), "a bound, not a measurement"),
    ("price-of-hiding", (30, 60), "at least as often as the best"),
    ("price-of-hiding", (15, 30), "rule out"),
    ("price-of-hiding", (0, 0.3), "percentage points"),
    ("price-of-hiding", 30, "two numbers"),
    ("price-of-hiding", (30, 0), "least first"),
    ("blame-the-deal", lambda won, hopeless: hopeless / won, "is 0.25, not 0.166667"),
    ("blame-the-deal", lambda won, hopeless: hopeless * (1 - won), "how many are lost"),
    ("blame-the-deal", lambda won, hopeless: 100 * hopeless / (1 - won), "is 0.25, not 25"),
]
