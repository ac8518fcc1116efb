from klondike import Game, Rules, autoplay, strategies
from support import played

WRONG = [
    ("dig-deepest", "8S>2", "Another move digs into more"),
    ("dig-deepest", "5D>7", "turns up no card"),
    ("dig-deepest", "draw", "turns up no card"),
    ("dig-deepest", "AC>F 8S>2", "one move"),
    ("dig-deepest", "AC", "is not a move"),
    ("dig-deepest", 5, "text in quotes"),
    ("room-for-the-king", "KS>1", "only move to an empty column"),
    ("room-for-the-king", "TH>6", "9C is still in column 1"),
    ("room-for-the-king", ["TH>6", "9C>6"], "the king can move in"),
    ("room-for-the-king", "AH>F, TH>6, 9C>6, KS>1", "Three are enough"),
    ("within-reach", 24, "only the last of each three"),
    ("within-reach", 16, "each pass is alike"),
    ("within-reach", 3, "Too few"),
    ("win-a-hand", "board.game", "no quotes"),
    ("win-a-hand", Game(100), "0 of 52"),
    ("win-a-hand", played(292, Rules(draw=3), "draw " * 8), "is lost"),
    ("room-for-the-king", played(48, None, "draw"), "another deal"),
    ("within-reach", "8", "not the text '8'"),
    (
        "win-a-hand",
        autoplay(strategies.tips(reveal_first=True, hold_back=True), 48),
        "a computer player's game",
    ),
    (
        "win-a-hand",
        autoplay(strategies.tips(reveal_first=True), 100).copy(),
        "a computer player's game",
    ),
]
