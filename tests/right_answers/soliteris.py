from right_answers import play_a_hand

RIGHT = {
    "lt-laimekite": play_a_hand.RIGHT["win-a-hand"],
    "lt-200-dalijimu": [
        ["stulpeliai", "neskubėkite"],
        {"Neskubekite", "Pirmiausia stulpeliai"},
        "stulpeliai ir neskubėkite",
        (2, 3),
    ],
    "lt-vienas-ratas": ["neskubėkite", "„Neskubekite“.", ["stulpeliai", "neskubėkite"], 3],
}
