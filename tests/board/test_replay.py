import pytest
from PIL import Image

import klondike
from boards import ask, faces, felt, moves_shown, press, said, send, usable
from klondike import Game, IllegalMove, Rules, strategies
from support import played, reference

RECORD = reference(3)[0]
DEAL, SOLUTION = RECORD["deal"], RECORD["solution"].split()


def test_replay_takes_games_files_strategies_answers_and_moves(tmp_path):
    game = played(DEAL, Rules(3), SOLUTION)
    game.save(tmp_path / "hand.json")
    start = played(DEAL, Rules(3), SOLUTION[:100])
    for replay, first in [
        (klondike.replay(game), 0),
        (klondike.replay(tmp_path / "hand.json"), 0),
        (klondike.replay(str(tmp_path / "hand.json")), 0),
        (klondike.replay(SOLUTION, DEAL, Rules(3)), 0),
        (klondike.replay(SOLUTION[100:], start), 100),
        (klondike.replay(klondike.solve(start), start), 100),
    ]:
        assert moves_shown(replay) == first
        assert felt(ask(replay, "move", replay._end))["status"] == "won"
    assert (game.moves, start.moves) == (SOLUTION, SOLUTION[:100])
    went_on = klondike.replay(strategies.expert, start)._games[0].moves
    assert went_on[:100] == start.moves and len(went_on) > 100
    watched = klondike.replay(strategies.random, 7, seed=5)._games[0]
    assert watched.moves == klondike.autoplay(strategies.random, 7, seed=5).moves


def test_side_by_side_names_the_first_difference():
    one, other = (played(DEAL, Rules(3), moves) for moves in ("TH>6 2C>1", "TH>6 draw draw"))
    replay = klondike.replay({"one": one, "other": other})
    assert repr(replay).endswith("They part at move 2: the 2 of clubs to column 1 against a draw.")
    assert set(replay._repr_mimebundle_()) >= {"image/png", "text/plain"}
    ask(replay, "move", 3)
    assert [moves_shown(replay, 0), moves_shown(replay, 1)] == [2, 3]
    assert "same moves" in repr(klondike.replay({"a": one, "b": one}))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((7,), "replay takes a Game"),
        ((str(DEAL),), "Deal.parse"),
        ((["draw"],), "needs the deal"),
        ((["KS>F"], 7), "cannot play KS>F"),
        ((Game(1), 2), "another deal"),
        (({},), "one game or two"),
        (({"a": Game(1), "b": Game(2)},), "same deal and rules"),
    ],
)
def test_replay_says_what_is_wrong(arguments, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        klondike.replay(*arguments)


def test_an_answer_knows_its_own_deal_and_rules():
    answer = klondike.solve(DEAL, rules=Rules(3))
    for replay in (klondike.replay(answer), klondike.replay(answer, DEAL)):
        (game,) = replay._games
        assert (game.deal, game.rules, game.status) == (DEAL, Rules(3), "won")
    both = klondike.replay({"solver": answer, "expert": strategies.expert})
    assert [game.rules for game in both._games] == [Rules(3)] * 2
    with pytest.raises(ValueError, match="another deal"):
        klondike.replay(answer, 7)
    with pytest.raises(ValueError, match="its own rules"):
        klondike.replay(answer, DEAL, Rules(1))
    with pytest.raises(IllegalMove, match="Were the moves made under draw 1"):
        klondike.replay(answer.moves, DEAL)


@pytest.mark.parametrize(
    ("lang", "words"), [("en", "Next: a draw."), ("lt", "Toliau: vertimas iš rezervinės kaladės.")]
)
def test_the_coming_move_is_said_in_words(lang, words):
    assert said(klondike.replay(["draw"], 7, lang=lang)).endswith(words)


@pytest.mark.parametrize("steps", [0, 3])
def test_taking_over_brings_none_of_the_programs_later_moves(steps):
    replay = klondike.replay(SOLUTION, DEAL, Rules(3))
    ask(ask(replay, "move", steps), "take_over", 0)
    assert not usable(replay.board, "redo")
    send(replay.board, "draw")
    (row,) = klondike.hands()[["moves", "won", "aids"]].values.tolist()
    assert row == [steps + 1, False, ("code",)]


def test_taking_over_at_the_end_is_no_win():
    replay = klondike.replay(SOLUTION, DEAL, Rules(3))
    ask(replay, "move", len(SOLUTION))
    ask(replay, "take_over", 0)
    assert replay.board.game.player and klondike.hands().empty


def test_a_replay_shows_all_cards_and_hands_that_on():
    replay = klondike.replay(["draw"], 7, Rules(5, spaces="any"), reveal=True)
    assert len(faces(replay)) == 52
    ask(replay, "take_over", 0)
    send(replay.board, "draw")
    assert klondike.hands().aids.tolist() == [("reveal", "code")]
    assert len(faces(ask(replay, "reveal", False))) == 7


def test_a_replay_saves_itself_and_pictures_a_game_under_way(tmp_path):
    replay = klondike.replay(SOLUTION[:6], DEAL, Rules(3))
    replay.save(tmp_path / "win.gif", width=200)
    with Image.open(tmp_path / "win.gif") as gif:
        assert (gif.width, gif.n_frames) == (200, 7)
    assert repr(replay._picture()).startswith("<Picture: Move 2 ·")


def test_taking_over_twice_keeps_both_hands():
    replay = klondike.replay(["draw"] * 5, 7)
    for count in (1, 2):
        ask(ask(replay, "move", count), "take_over", 0)
        assert said(replay.board) == f"You take over after {count} move{'s' * (count > 1)}."
        send(replay.board, "draw")
        replay._way_back.click()
    assert len(press(replay.board, "previous").game.moves) == 2
    assert set(klondike.hands().aids) == {("code",)}


def test_a_replay_past_the_limits_is_refused_before_it_is_drawn(tmp_path):
    with pytest.raises(ValueError, match="at most 5,000 moves, and this has 5,001"):
        klondike.replay(["draw"] * 5001, 7).save(tmp_path / "long.html")
    with pytest.raises(ValueError, match=r"at most 1,000,000,000 pixels.*smaller width"):
        klondike.replay(["draw"] * 500, 7).save(tmp_path / "large.gif", width=2000)
    assert not list(tmp_path.iterdir())
