from klondike import Game, Rules, autoplay, strategies
from support import played

WRONG = [
    ("lt-trys-kortos", "stalas.game", "be kabučių"),
    ("lt-trys-kortos", played(100, None, "9H>6 AD>F 8S>6 draw"), "2 iš 3"),
    ("lt-laimekite", "stalas.game", "be kabučių"),
    ("lt-laimekite", Game(100), "0 iš 52"),
    ("lt-laimekite", played(292, Rules(draw=3), "draw " * 8), "pralaimėta"),
    ("lt-laimekite", autoplay(strategies.tips(reveal_first=True), 100), "kompiuteris"),
    ("lt-200-dalijimu", ["atverskite"], "„atverskite“: 200 dalijimų"),
    ("lt-200-dalijimu", ["stulpeliai"], "„neskubėkite“: 200 dalijimų"),
    ("lt-200-dalijimu", [], "„stulpeliai“: 200 dalijimų"),
    ("lt-200-dalijimu", 200, "patarimų vardų"),
    ("lt-vienas-ratas", "atverskite", "padeda ir tada"),
    ("lt-vienas-ratas", "stulpeliai", "irgi kenkia"),
    ("lt-vienas-ratas", "", "tikrai ima kenkti"),
    ("lt-vienas-ratas", None, "patarimų vardų"),
]
