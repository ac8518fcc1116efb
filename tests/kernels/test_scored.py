"""Scored strategies: their facts, and the compiled loop held to the plain one."""

import math
import os
import random
import re
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import cloudpickle
import numpy as np
import pytest

from klondike import NEVER, Deal, Game, Rules, StrategyError, autoplay, compare, scored, strategies
from klondike.engine.cards import DECK
from klondike.engine.dead_ends import within_reach
from klondike.engine.moves import ALL_MOVES
from klondike.engine.view import after
from klondike.kernels.random import shuffled_decks
from klondike.kernels.scored.grades import FORK, NO_MOVE
from klondike.strategies.scored import lookup
from klondike.strategies.scored.facts import CORE_FACTS, OPEN_FACTS, every_combination
from klondike.strategies.scored.lookup import ScoreTable, _index, grades_of
from klondike.strategies.scored.recent import table_for
from klondike.strategies.scored.scoring import Uncompilable
from klondike.strategies.scored.useful import useful_moves
from support import EVERY_RULE, NEW_RULES, ROOT


@scored
def whimsical(move):
    """Heeds every core fact, with ties and negative scores, so that a wrong fact changes a game."""
    return zlib.crc32(repr(move).encode()) % 7 - 2 + 2 * move.reveals


def read(move, fact):
    if fact == "height":
        return [move.height(suit) for suit in "CDHS"]
    if fact == "covering":
        return list(move.covering), [card in move.covering for card in DECK[move.rank :: 13]]
    return getattr(move, fact)


def swayed_by(*facts):
    def score(move):
        return zlib.crc32(repr([read(move, fact) for fact in facts]).encode()) % 5 - 2

    return scored(score)


def folk_tips():
    page, names = (ROOT / "docs/students/tips.md").read_text("utf-8"), {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)).split("results =")[0], names)
    return names["TIPS"]


COMPILED_FACTS = [fact for fact in CORE_FACTS + OPEN_FACTS if fact != "view"]
OTHER_DRAWS = [Rules(2), Rules(2, 2), Rules(4), Rules(5, 3), Rules(6, 1), Rules(7)]
HOUSE_RULES = [*NEW_RULES[3:], Rules(3, spaces="any"), Rules(1, spaces="any", split_runs=False)]
CAP = 1000


def assert_agree(strategy, rules, seeds):
    """The compiled games are the plain ones, move for move. Gives each move, after its view."""
    table, made = table_for(strategy, rules), []
    for seed in seeds:
        game = autoplay(strategy, seed, rules, seed=5)
        match = table.match(shuffled_decks(np.array([seed])), 1, CAP, seed=5)
        table.finish(match, dealt=0)
        foundation, count, capped = match.outcomes[:, 0]
        assert [ALL_MOVES[number] for number in match.log[:count]] == game.moves
        assert (foundation, capped) == (sum(game.view.foundations), False)
        made += zip(game.views, game.moves, strict=False)
    assert len(made) > 5 * len(seeds)
    return made


@pytest.mark.parametrize("rules", [*EVERY_RULE, Rules(3, 2), *OTHER_DRAWS, *HOUSE_RULES], ids=str)
@pytest.mark.slow
def test_compiled_and_plain_play_agree_move_for_move(rules):
    seeds = np.arange(8) + 8 * rules.take_back
    for strategy in (whimsical, strategies.expert, strategies.random, strategies.tips(1, 1, 1)):
        assert_agree(strategy, rules, seeds)
    assert_agree(swayed_by(*COMPILED_FACTS), rules, seeds[:3])


@pytest.mark.parametrize("rules", [Rules(1), Rules(1, 2), Rules(3), Rules(4, 3)], ids=str)
@pytest.mark.parametrize("facts", [CORE_FACTS, ("king_waiting", "source"), ("onto", "rank")])
@pytest.mark.parametrize("forbidden", [-1, 2])
def test_both_engines_forbid_the_same_moves(rules, facts, forbidden):
    swayed = swayed_by(*facts).score
    assert_agree(scored(lambda m: NEVER if swayed(m) == forbidden else swayed(m)), rules, range(4))


def test_never_forbids_a_move_and_minus_infinity_only_puts_it_off():
    def splits(score):
        strategy = scored(lambda move: sum([score if move.splits else 0, np.float64(1)]) - 1)
        games = [autoplay(strategy, seed) for seed in range(40)]
        assert list(compare(strategy, 40).games.moves) == [len(game.moves) for game in games]
        made = [pair for game in games for pair in zip(game.views, game.moves, strict=False)]
        return sum(useful_moves(view)[move].splits for view, move in made if move.card)

    assert splits(NEVER) == 0 < splits(-math.inf)


def test_a_strategy_that_forbids_everything_looks_through_the_stock_and_stops():
    nothing = scored(lambda move: NEVER)
    assert autoplay(nothing, 1).moves == ["draw"] * 24
    assert set(compare(nothing, 20).games.moves) == {24}
    assert cloudpickle.loads(cloudpickle.dumps(NEVER)) is NEVER


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_house_rules_are_played_in_compiled_code_and_every_strategy_ends(rules, capsys):
    """Liking splits and empty columns best is the surest way into a loop."""
    restless = scored(lambda move: (move.splits or move.empties) + 0 * bool(move.onto))
    players = {"restless": restless, "whimsical": whimsical, "random": strategies.random}
    assert not compare(players, 1000, rules).games.capped.any()
    assert "plain" not in capsys.readouterr().err
    assert_agree(restless, rules, range(3))


@pytest.mark.parametrize("rules", [Rules(1, 4), Rules(3, 35), Rules(2, 10**6)], ids=str)
def test_both_engines_count_the_passes_alike(rules):
    assert_agree(swayed_by("passes_left", "source", "target"), rules, range(6))


@pytest.mark.parametrize("rules", NEW_RULES, ids=str)
def test_useful_moves_are_legal_and_miss_no_plain_progress(rules):
    for seed in range(6):
        game = autoplay(whimsical, seed, rules)
        for view in game.views:
            useful = useful_moves(view)
            assert set(useful) <= set(view.legal_moves())
            for move in view.legal_moves():
                then = after(view, move, game.deal)
                if then.hidden != view.hidden or move.card in view.waste:
                    assert move.card in [other.card for other in useful]
            for move, facts in useful.items():
                then = after(view, move, game.deal)
                if facts.source == "waste":
                    reach = [then._replace(waste=(card,)) for card in within_reach(then)]
                    count = sum(any(m.card in v.waste for m in v.legal_moves()) for v in reach)
                    assert facts.playable_after == min(count, 3)


@pytest.mark.parametrize("fact", COMPILED_FACTS)
def test_each_fact_is_right_when_read_beside_the_card(fact):
    for rules in (Rules(1), Rules(3, passes=3), Rules(3, spaces="any")):
        assert_agree(swayed_by("card", fact), rules, range(3))


@pytest.mark.parametrize("tip", folk_tips(), ids=lambda tip: tip.__name__)
def test_the_manuals_tips_play_as_in_the_plain_engine_and_unlike_the_control(tip):
    for rules in (Rules(1), Rules(3)):
        assert_agree(tip, rules, range(5))
    decks = shuffled_decks(np.arange(300))
    games = [ScoreTable(s, "", Rules()).play(decks, 0, CAP) for s in (tip, strategies.tips())]
    assert not np.array_equal(*games)


def test_a_second_column_is_offered_only_to_a_move_whose_score_read_the_first():
    def seconds(score):
        made = assert_agree(scored(score), Rules(), range(15))
        return {move.card for view, move in made if move.card and move not in useful_moves(view)}

    assert not seconds(lambda move: 0 * move.card.rank)
    assert {card.colour for card in seconds(lambda move: 0 * bool(move.onto))} == {"red", "black"}
    red_only = seconds(lambda move: move.card.colour == "red" and 0 * move.onto_hidden)
    assert {card.colour for card in red_only} == {"red"}


def test_games_do_not_depend_on_threads_chunks_order_pickling_or_forgetting(monkeypatch):
    strategy, decks = swayed_by("onto", "foundations"), shuffled_decks(np.arange(600))
    whole = ScoreTable(strategy, "", Rules(3))
    expected = whole.play(decks, 0, CAP)

    shared = cloudpickle.loads(cloudpickle.dumps(whole))
    with ThreadPoolExecutor(4) as threads:
        chunks = np.split(decks[::-1].copy(), 20)
        parts = list(threads.map(lambda chunk: shared.play(chunk, 0, CAP), chunks))
    assert np.array_equal(np.hstack(parts)[:, ::-1], expected)

    monkeypatch.setattr(lookup, "TREE_SIZE", whole._used * 2 // 3)
    monkeypatch.setattr(lookup, "FEWEST_GAMES", 1)
    monkeypatch.setattr(lookup, "GAMES_AT_ONCE", 4)
    forgetful = ScoreTable(strategy, "", Rules(3))
    first_tree = forgetful._tree
    assert np.array_equal(forgetful.play(decks, 0, CAP), expected)
    assert forgetful._tree is not first_tree


def test_facts_that_never_repeat_are_left_to_the_plain_engine(monkeypatch):
    monkeypatch.setattr(lookup, "TREE_SIZE", 20_000)
    table = ScoreTable(swayed_by(*COMPILED_FACTS), "greedy", Rules())
    with pytest.raises(Uncompilable, match="seldom the same twice"):
        table.play(shuffled_decks(np.arange(50)), 0, CAP)


@pytest.mark.parametrize("first", ["rank", "card"])
def test_reading_the_view_plays_in_the_plain_engine_and_says_why(first, capsys):
    by_view = scored(
        lambda move: bool(getattr(move, first)) * min(move.view.foundations) - move.rank
    )
    by_fact = scored(lambda move: min(move.foundations) - move.rank)
    games = compare({"view": by_view, "fact": by_fact}, 8).games.set_index(["strategy", "deal"])
    assert games.loc["view"].equals(games.loc["fact"])
    assert capsys.readouterr().err.count("it reads move.view") == 1


def test_a_function_that_catches_every_error_is_not_misread():
    def careful(move):
        try:
            return move.onto.rank
        except Exception:
            return 5

    assert_agree(scored(careful), Rules(), range(4))


def test_a_function_of_core_facts_need_not_travel():
    with open(os.devnull, "w") as unpicklable:
        table = ScoreTable(scored(lambda move: move.rank + unpicklable.closed), "", Rules())
        copy = cloudpickle.loads(cloudpickle.dumps(table))
    decks = shuffled_decks(np.arange(50))
    assert np.array_equal(copy.play(decks, 0, CAP), table.play(decks, 0, CAP))


def test_grades_sort_as_scores_do():
    scores = [-math.inf, -1e300, -1, -5e-324, 0, 5e-324, 0.5, 1, 1e300, math.inf]
    grades = grades_of(scores)
    assert grades[0] > NO_MOVE and all(np.diff(grades.astype(object)) > 0) and grades[-1] < FORK
    assert list(np.sign(grades)) == [-1] * 4 + [1] * 6
    assert grades_of([NEVER]) == NO_MOVE
    assert grades_of([-0.0]) == grades_of([0])


@pytest.mark.parametrize(
    "fact", ["king_waiting", "opens_reveal", "leads_to_reveal", "playable_later", "playable_after"]
)
def test_a_slow_fact_is_worked_out_when_it_alone_is_heeded(fact):
    picky = scored(lambda move: 2 * move.reveals + getattr(move, fact) - 0.5)
    pair = {"compiled": picky, "plain": lambda view, rng: picky(view, rng)}
    games = compare(pair, 25, Rules(3)).games.set_index(["strategy", "deal"])
    assert games.loc["compiled"].equals(games.loc["plain"])


def test_compiled_and_plain_play_stop_alike_at_the_cap():
    pair = {"compiled": whimsical, "plain": lambda view, rng: whimsical(view, rng)}
    for cap in (1, 25, 60):
        games = compare(pair, 40, Rules(3), max_moves=cap).games.set_index(["strategy", "deal"])
        assert games.capped.any()
        assert games.loc["compiled"].equals(games.loc["plain"])


def test_the_compiled_shuffle_is_the_engines():
    seeds = [*range(50), 2**32, 2**63 - 1]
    for seed, deck in zip(seeds, shuffled_decks(np.array(seeds)), strict=True):
        assert tuple(DECK[i] for i in deck) == Deal.from_seed(seed).cards


@pytest.mark.slow
def test_the_compiled_loop_stays_within_its_arrays(tmp_path):
    script = (
        "import gc; gc.set_threshold(100_000)\n"
        "from klondike import *; from support import EVERY_RULE\n"
        "EVERY_RULE[1::2] = [Rules(draw, spaces='any') for draw in range(2, 8)]\n"
        "EVERY_RULE += [Rules(draw) for draw in (2, 4, 5, 6, 7)]\n"
        "tip = scored(lambda m: m.onto_length - m.playable_after - bool(m.uncovers))\n"
        "players = [strategies.random, strategies.expert, tip]\n"
        "runs = [compare(players, 500, r, max_moves=m) for r in EVERY_RULE for m in (30, 999)]\n"
        "views = [view for r in EVERY_RULE for view in autoplay(tip, 1, r).views[::20]]\n"
        "[rollouts(v, tip, 3, __import__('random').Random(0), v.legal_moves()) for v in views]\n"
        "print(sum(len(run.games) for run in runs))"
    )
    paths = os.pathsep.join([str(ROOT), str(ROOT / "tests")])
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": paths}
    env = os.environ | settings | {"KLONDIKE_QUIET": "", "NUMBA_OPT": "2"}  # the quickest in all
    run = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert run.stdout == "51000\n", run.stderr
    assert run.stderr.count("Compiling the fast code") == 1


@pytest.mark.parametrize("rules", [*EVERY_RULE[::2], *HOUSE_RULES[:2]], ids=str)
def test_facts_are_true_and_in_the_table(rules):
    known = {repr(facts).encode(): _index(facts) for facts in every_combination(rules)}
    assert len(set(known.values())) == len(known)
    for seed in range(6):
        game = autoplay(whimsical, seed, rules)
        for view in game.views:
            for move, facts in useful_moves(view).items():
                then = after(view, move, game.deal)
                source = view.column_of(move.card)
                assert repr(facts).encode() in known
                assert facts.reveals == (then.hidden != view.hidden)
                assert facts.empties == (source is not None and not then.columns[source])
                if facts.opens_reveal:
                    following = [after(then, m, game.deal) for m in then.legal_moves()]
                    assert any(view.hidden != then.hidden for view in following)


@pytest.mark.parametrize(
    "score", [-math.inf, -1, 0, True, np.False_, np.int8(-3), np.float32(2), math.inf]
)
def test_no_constant_score_loops_or_stalls(score):
    strategy = scored(lambda move: score)
    summary = compare(strategy, 300).summary()
    assert summary.capped.item() == 0
    assert summary.win_rate.item() > 0.2
    assert len(autoplay(strategy, 0).moves) == compare(strategy, 1).games.moves.item()


def test_a_scored_strategy_never_moves_in_a_lost_game():
    for seed, rules in enumerate(EVERY_RULE * 3):
        game, rng = Game(seed, rules), random.Random(seed)
        while move := strategies.random(game.view, rng):
            assert game.status == "playing"
            game.play(move)
        assert len(game.moves) >= 8 and None not in game.view.stock


def test_a_function_follows_the_variables_that_it_reads():
    bonus = 0
    strategy = scored(lambda move: bonus * move.reveals)
    before = compare(strategy, 2000).summary().wins.item()
    bonus = 1
    assert compare(strategy, 2000).summary().wins.item() > before


@pytest.mark.parametrize("run", [autoplay, compare])
@pytest.mark.parametrize(
    ("score", "words"),
    [
        (lambda move: random.random(), r"same score for the same facts.*\(view, rng\)"),
        (lambda move: None, "must be a number, not None"),
        (lambda move: "5", "must be a number"),
        (lambda move: math.nan, "must be a number, not nan"),
        (lambda move: move.reveal, r"on deal \d+ .* at move \d+: AttributeError"),
    ],
)
def test_a_faulty_function_gets_a_clear_error(run, score, words):
    with pytest.raises(StrategyError, match=words):
        run(scored(score), 5)


def test_a_fault_that_no_early_game_meets_is_named_by_its_facts():
    def rare(move):
        return 1 / (move.rank != 13 or move.hidden != 6 or move.target == "column")

    with pytest.raises(StrategyError, match=r"'rare' failed on Facts\(.*rank=13.*ZeroDivision"):
        compare(scored(rare), 3)
    table = ScoreTable(scored(lambda move: 1 / (move.card != "9H")), "nine", Rules())
    with pytest.raises(StrategyError, match=r"'nine' failed on Facts.* with card=9H: ZeroDivision"):
        table.play(shuffled_decks(np.arange(9)), 0, CAP)
