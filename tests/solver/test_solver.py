"""The solver as its callers meet it: answers, limits, tidy solutions and mistakes."""

import _thread
import dataclasses
import pickle
import random
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from klondike import Deal, Game, Rules, find_mistake, judge_moves, solve, solve_many
from klondike.engine.rules import UnsupportedRule
from klondike.solver import decide, shortening
from support import EVERY_RULE, ROOT, played, wander

DRAW_3 = Rules(draw=3)
HARD = 1_000_051  # in draw 3 it takes many millions of states to prove lost


def first_deal(winnable, rules):
    games = (Game(seed, rules) for seed in range(500))
    return next(game for game in games if decide(game, states=20_000)[0] is winnable)


@pytest.mark.parametrize("rules", EVERY_RULE, ids=str)
def test_a_solution_wins_from_the_middle_of_a_game_and_leaves_it_untouched(rules):
    game = first_deal(True, rules)
    for move in solve(game).moves[:30]:
        game.play(move)
    game.undo()
    before = game.views
    answer = solve(game)
    assert played(game.deal, rules, game.moves + answer.moves).status == "won"
    assert game.views == before
    game.redo()


@pytest.mark.parametrize("rules", [Rules(), DRAW_3, Rules(passes=3)], ids=str)
def test_solutions_are_tidy(rules):
    answers = {seed: solve(seed, rules=rules, states=20_000) for seed in range(25)}
    games = [played(seed, rules, a.moves) for seed, a in answers.items() if a.winnable]
    assert len(games) > 15
    for game in games:
        assert max(view.turn_overs for view in game.views) <= 1  # no idle lap
        positions = [(v.columns, v.waste, v.foundations, len(v.stock)) for v in game.views]
        assert len(set(positions)) == len(positions)
        assert not any(a.card and a.card == b.card for a, b in pairwise(game.moves))


def test_a_deal_or_seed_serves_as_a_game():
    answer = solve(Game(3, DRAW_3))
    assert solve(np.int64(3), rules=DRAW_3) == solve(Deal.from_seed(3), rules=DRAW_3) == answer
    assert solve(3) != answer
    assert decide(Game(3, DRAW_3)) == (answer.winnable, answer.states)


def test_an_answer_knows_its_position_whatever_is_played_later():
    game = played(3, DRAW_3, "draw draw")
    expected, answer = solve(game).moves, solve(game)
    game.restart()
    answer.game.play("draw")
    assert (answer.deal, answer.rules, answer.game.moves) == (game.deal, DRAW_3, ["draw"] * 2)
    assert answer.moves == expected != []


def test_moves_are_tidied_once_and_only_if_they_are_read(monkeypatch):
    calls, real = [], shortening.shortened
    monkeypatch.setattr(shortening, "shortened", lambda *args: calls.append(args) or real(*args))
    answer = solve(3, 5, rules=DRAW_3)
    assert answer.winnable and not calls
    assert answer.moves is answer.moves
    [(_, _, seconds)] = calls
    assert 0 < seconds < 5  # what the search left over


def test_an_answer_is_plain_data_before_its_moves_are_read():
    expected = solve(3, rules=DRAW_3)
    fields = {"winnable": True, "moves": expected.moves, "states": expected.states}
    assert dataclasses.asdict(solve(3, rules=DRAW_3)) == fields
    changed = dataclasses.replace(solve(3, rules=DRAW_3), states=0)
    assert (changed.moves, changed.rules) == (expected.moves, DRAW_3)
    pickled = pickle.dumps(solve(3, rules=DRAW_3))
    assert len(pickled) < 5_000  # it holds nothing of the search but the path
    assert pickle.loads(pickled) == expected and pickle.loads(pickled).rules == DRAW_3
    with pytest.raises(dataclasses.FrozenInstanceError):
        expected.moves = []


def test_answers_read_well():
    game = first_deal(True, DRAW_3)
    answer = solve(game)
    assert repr(answer).startswith(f"Winnable in {len(answer.moves)} moves")
    assert repr(solve(played(game.deal, DRAW_3, answer.moves))) == f"Already won ({DRAW_3})"
    assert repr(solve(first_deal(False, DRAW_3))).startswith("Not winnable")
    assert repr(solve(game, states=2)) == f"Unknown: a limit ran out ({DRAW_3}; 2 states searched)"
    with pytest.raises(TypeError, match="winnable"):
        bool(answer)


@pytest.mark.parametrize("winnable", [True, False])
def test_too_few_states_give_unknown_and_enough_give_the_same_answer(winnable):
    games = (Game(seed, DRAW_3) for seed in range(500))
    answers = ((game, solve(game, states=50_000)) for game in games)
    game, answer = next((g, a) for g, a in answers if a.winnable is winnable and a.states > 10_000)
    for states in (1, 2, 50, 1_024, 1_025, 9_999):
        short = solve(game, None, states=states)
        assert (short.winnable, short.moves, short.states) == (None, [], states)
    assert solve(game, None, states=answer.states + 1) == answer


def test_time_running_out_gives_unknown():
    assert solve(HARD, 0.01, rules=DRAW_3).winnable is None


def test_memory_running_out_gives_unknown_within_the_limit():
    solve(0)
    tracemalloc.start()
    try:
        answer = solve(HARD, None, rules=DRAW_3, memory=10**7)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert answer.winnable is None
    assert 10**7 / 3 < peak <= 10**7


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap")
@pytest.mark.slow
def test_a_cap_set_by_the_system_gives_unknown():
    code = """
import klondike, psutil, resource
klondike.solve(0)
cap = psutil.Process().memory_info().vms + 10**7
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
answer = klondike.solve(11, None, rules=klondike.Rules(1, passes=2))
print(answer.winnable, answer.states < 10**7, klondike.solve(0).winnable)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.split() == ["None", "True", "True"]


def test_a_search_can_be_stopped_or_interrupted():
    stop = threading.Event()
    stop.set()
    winnable, states = decide(Game(HARD, DRAW_3), seconds=None, stop=stop)
    assert winnable is None and states < 10_000
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        solve(HARD, None, rules=DRAW_3)


def test_threads_do_not_disturb_each_other():
    def answer(seed):
        return solve(seed, None, rules=DRAW_3, states=30_000)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, range(24))) == list(map(answer, range(24)))


def test_more_passes_than_cards_are_as_good_as_no_limit():
    assert solve(5, rules=Rules(3, passes=1_000_000)) == solve(5, rules=DRAW_3)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"seconds": 0}, ValueError, "seconds must be a number above 0"),
        ({"seconds": float("nan")}, ValueError, "seconds must be"),
        ({"seconds": "10"}, TypeError, "seconds must be"),
        ({"seconds": DRAW_3}, TypeError, "rules="),
        ({"states": 0}, ValueError, "states must be"),
        ({"states": 1.5}, TypeError, "states must be"),
        ({"memory": 1_000}, ValueError, "bytes"),
        ({"rules": DRAW_3}, ValueError, "its own rules"),
    ],
)
def test_bad_options_are_named(options, error, words):
    with pytest.raises(error, match=words):
        solve(Game(1), **options)


@pytest.mark.parametrize("function", [solve, judge_moves, find_mistake])
def test_what_is_not_a_game_is_refused(function):
    with pytest.raises(TypeError, match="Game"):
        function([1])


@pytest.mark.parametrize("option", [{"spaces": "any"}, {"split_runs": False}], ids=str)
def test_a_house_rule_is_refused_by_name(option):
    game, [name] = Game(1, Rules(**option)), option
    for call in (solve, partial(solve, short=True), judge_moves, find_mistake, decide):
        with pytest.raises(UnsupportedRule, match=f"the solver does not support the rule {name}="):
            call(game)
    with pytest.raises(UnsupportedRule, match=name):
        solve_many(5, game.rules)


def test_moves_are_judged_within_the_limits():
    assert set(judge_moves(HARD, None, rules=DRAW_3, states=50_000).values()) == {None}
    assert set(judge_moves(first_deal(False, DRAW_3)).values()) == {False}
    assert judge_moves(played(3, DRAW_3, solve(3, rules=DRAW_3).moves)) == {}


@pytest.mark.parametrize("rules", [DRAW_3, Rules(passes=1), Rules(3, 3, False)], ids=str)
def test_the_mistake_loses_and_the_better_move_does_not(rules):
    start = first_deal(True, rules)
    games = (wander(start.copy(), 150, random.Random(seed)) for seed in range(100))
    game = next(game for game in games if solve(game).winnable is False)
    moves = game.moves
    mistake = find_mistake(game, None)
    assert (mistake.verdict, mistake.move, game.moves) == ("found", moves[mistake.index], moves)
    assert solve(played(game.deal, rules, moves[: mistake.index + 1])).winnable is False
    assert solve(played(game.deal, rules, [*moves[: mistake.index], mistake.better])).winnable
    assert repr(mistake).startswith(f"Move {mistake.index + 1}, {mistake.move}, threw")


def test_a_game_that_stopped_too_soon_gets_a_move_that_goes_on():
    game = played(3, DRAW_3, solve(3, rules=DRAW_3).moves[:40])
    mistake = find_mistake(game)
    assert (mistake.verdict, mistake.index, mistake.move) == ("still winnable", None, None)
    assert (
        repr(mistake) == f"Play stopped while the game could still be won; {mistake.better} goes on"
    )
    game.play(mistake.better)
    assert solve(game).winnable


def test_no_mistake_is_claimed_without_proof():
    game, hopeless = first_deal(True, DRAW_3), first_deal(False, DRAW_3)
    mistakes = [
        find_mistake(game),
        find_mistake(played(game.deal, DRAW_3, solve(game).moves)),
        find_mistake(hopeless),
        find_mistake(wander(hopeless, 20, random.Random(0))),
        find_mistake(game, states=3),
        find_mistake(wander(Game(HARD, DRAW_3), 300, random.Random(0)), 0.05),
    ]
    expected = ["still winnable"] * 2 + ["never winnable"] * 2 + ["unknown"] * 2
    assert [mistake.verdict for mistake in mistakes] == expected
    assert {(m.index, m.move) for m in mistakes} == {(None, None)}
    assert {m.better for m in mistakes[1:]} == {None}
    assert repr(mistakes[1]) == "No mistake: the game was won"
