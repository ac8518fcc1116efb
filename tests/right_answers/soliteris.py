from right_answers import play_a_hand
from support import played

RIGHT = {
    "lt-trys-kortos": [
        played(100, None, "9H>6 AD>F 8S>6 KS>1"),  # the moves of the worked solution
        *play_a_hand.RIGHT["win-a-hand"],
    ],
    "lt-laimekite": play_a_hand.RIGHT["win-a-hand"],
    "lt-200-dalijimu": [
        ["stulpeliai", "neskubėkite"],
        {"Neskubekite", "Pirmiausia stulpeliai"},
        "stulpeliai ir neskubėkite",
        (2, 3),
    ],
    "lt-vienas-ratas": ["neskubėkite", "„Neskubekite“.", ["stulpeliai", "neskubėkite"], 3],
}
