from klondike import Game, Rules
from right_answers.solving import PUZZLES, ending

ENDGAMES = [(Game.from_position(puzzle["position"]), puzzle["obvious"]) for puzzle in PUZZLES]


def king(move):
    return move.card is not None and move.card.rank == 13


def from_bare_column(view, move):
    source = view.column_of(move.card)
    return source is not None and view.hidden[source] == 0


def forgets_hidden_cards(view, move):
    return king(move) and move.column is not None and view.column_of(move.card) is not None


def takes_index_0_for_none(view, move):
    return bool(king(move) and move.column and from_bare_column(view, move))


def forgets_the_foundations(view, move):
    source = view.column_of(move.card)
    covers = source is not None and view.hidden[source]
    return king(move) and move.column is not None and move.card not in view.waste and not covers


def only_lone_kings(view, move):
    return (
        forgets_hidden_cards(view, move)
        and from_bare_column(view, move)
        and (move.card,) in view.columns
    )


WRONG = [
    ("a-hopeless-ending", ending("draw 1"), "That can be won: K"),
    ("a-hopeless-ending", ending("any card fills a space"), "must be able to judge it"),
    ("a-hopeless-ending", Game(15, Rules(3)), "52 cards off the foundations"),
    ("a-hopeless-ending", "draw 1; 1: KH", "what Game.from_position returns"),
    *(("winning-move", obvious, "no line wins") for obvious in ENDGAMES),
    ("winning-move", (ENDGAMES[0][0], "AS>1"), "That move is refused"),
    ("winning-move", (ENDGAMES[0][0], 1), "text in quotes"),
    ("winning-move", (Game(15, Rules(3)), "draw"), "No move wins from here"),
    ("winning-move", "KC>1", "as a pair"),
    ("two-passes", Rules(passes=2), "Your rules are: draw 1, 2 passes."),
    ("two-passes", Rules(draw=3, passes=1), "asks for: draw 3, 2 passes."),
    ("two-passes", Rules(2, 3), "Your rules are: draw 2, 3 passes."),
    ("two-passes", Rules(3, 2, spaces="any"), "any card fills a space"),
    ("two-passes", 2, "needs a Rules"),
    ("restless-kings", forgets_hidden_cards, "turns up a face-down card"),
    (
        "restless-kings",
        lambda view, move: king(move) and from_bare_column(view, move),
        "foundation",
    ),
    ("restless-kings", from_bare_column, "does not move a king"),
    ("restless-kings", takes_index_0_for_none, "only changes the king's column"),
    ("needs-take-back", 3, "with no take-back"),
    ("needs-take-back", 10, "even with take-backs"),
    ("needs-take-back", [3, 15], "one deal's seed"),
    ("two-passes", Rules, "no () after it"),
    ("restless-kings", only_lone_kings, "only changes the king's column"),
    ("restless-kings", forgets_the_foundations, "does not come from a column"),
    ("restless-kings", lambda view, move: print(king(move)), "print only shows"),
]
