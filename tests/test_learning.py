"""The Gymnasium environment keeps the engine's rules, and shows the view and nothing else."""

import importlib
import random
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import klondike
from klondike import Deal, Game, Rules, View, strategies
from klondike.engine.cards import DECK
from klondike.learning import ACTIONS, MOVES
from support import EVERY_RULE, NEW_RULES, longest_column, with_unseen_swapped

either = pytest.mark.parametrize("easy", [False, True])


def make(**options):
    return gymnasium.make("klondike.learning:Klondike-v0", **options)


def offered(info):
    return {MOVES[action] for action in np.flatnonzero(info["action_mask"])}


def decoded(numbers, rules):
    """The view, read back by the layout that the manual gives."""
    numbers = numbers.tolist()
    piles = [{} for _ in range(10)]
    for card, place, position in zip(DECK, numbers[:52], numbers[52:104], strict=True):
        piles[place][card if place == 9 else position] = card
    assert all(numbers[52 + DECK.index(card)] == card.rank - 1 for card in piles[9])
    *columns, talon = (tuple(pile[i] for i in range(len(pile))) for pile in piles[1:9])
    unseen, waste, passes_left, turn_overs, taken_back = numbers[111:]
    foundations = tuple(sum(card.suit == suit for card in piles[9]) for suit in "CDHS")
    assert rules.passes or passes_left == 10
    return View(
        rules,
        tuple(columns),
        tuple(numbers[104:111]),
        talon[waste:] + (None,) * unseen,
        talon[:waste],
        foundations,
        rules.passes and rules.passes - passes_left,
        turn_overs,
        sum(foundations) + taken_back,
    )


@either
@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_own_check(easy):
    check_env(make(easy=easy, rules=Rules(3, 3)).unwrapped, skip_render_check=easy)


@either
@pytest.mark.parametrize("rules", EVERY_RULE + NEW_RULES, ids=str)
def test_a_random_agent_plays_the_engines_game(rules, easy):
    env, seed = make(rules=rules, easy=easy), (EVERY_RULE + NEW_RULES).index(rules)
    game, rng, total = Game(seed, rules), random.Random(seed), 0
    numbers, info = env.reset(seed=seed)
    for _ in range(300):
        view = game.view
        assert info["view"] == view and numbers in env.observation_space
        assert decoded(numbers, rules) == view._replace(
            pass_number=rules.passes and view.pass_number, turn_overs=min(view.turn_overs, 2)
        )
        assert total == (21 - sum(view.hidden) + view.won if easy else view.best)
        if not (moves := offered(info)):
            assert strategies.tips()(view, rng) is None if easy else game.status != "playing"
            break
        if easy:
            assert moves - {"draw"} == set(klondike.useful_moves(view))
        else:
            assert moves == set(view.legal_moves())
        game.play(move := rng.choice(sorted(moves)))
        numbers, reward, over, _, info = env.step(ACTIONS[move])
        assert over == (not offered(info))
        total += reward
    assert env.unwrapped.game.views == game.views


@pytest.mark.parametrize(("easy", "total"), [(False, 52), (True, 22)])
def test_a_win_ends_the_episode_with_the_full_reward(easy, total):
    env, game = make(easy=easy), klondike.autoplay(strategies.tips(True, hold_back=True), 48)
    env.reset(seed=48)
    _, rewards, overs, *_ = zip(*map(env.step, game.moves), strict=True)
    assert game.status == "won"
    assert (sum(rewards), sum(overs), overs[-1]) == (total, 1, True)


@either
def test_a_lost_game_ends(easy):
    env = make(easy=easy, rules=Rules(3))
    env.reset(seed=292)  # it has no move but a draw
    assert any(env.step("draw")[2] for _ in range(50))


def test_only_the_easy_setting_stops_endless_drawing():
    env = make()
    env.reset(seed=7)
    assert [env.step("draw")[2:4] for _ in range(1000)][-2:] == [(False, False), (False, True)]
    env = make(easy=True)
    env.reset(seed=7)
    assert any(env.step("draw")[-1]["refused"] for _ in range(75))


@either
def test_unseen_cards_change_nothing(easy):
    game = klondike.autoplay(strategies.tips(), 3)
    game.rewind(20)
    seen = []
    for deal in game.deal, with_unseen_swapped(game).deal:
        env = make(easy=easy)
        seen.append([env.reset(options={"deal": deal}), *map(env.step, game.moves)])
    np.testing.assert_equal(*seen)


def test_a_position_is_played_under_its_own_rules_unless_others_are_given():
    deal = klondike.Game.from_position(klondike.Game(7, Rules(3))).deal
    for given, used in [(None, Rules(3)), (Rules(2), Rules(2))]:
        env = klondike.learning.KlondikeEnv(given)
        assert env.reset(options={"deal": deal})[1]["view"].rules == env.game.rules == used


def test_a_seed_is_its_deal_and_fixes_the_deals_that_follow():
    def deals(seed):
        env = make()
        return [env.reset(seed=each) and env.unwrapped.game.deal for each in (seed, None, None)]

    assert deals(7) == deals(np.int64(7))
    assert deals(7)[0] == Deal.from_seed(7)
    assert len({*deals(7), *deals(8)}) == 6
    assert deals(7)[1].seed >= 10**9


def test_an_action_that_is_not_offered_changes_nothing():
    env = make()
    before, _ = env.reset(seed=7)
    numbers, reward, over, _, info = env.step(ACTIONS["KS>F"])
    assert (numbers.tolist(), reward, over, info["refused"]) == (before.tolist(), -1, False, True)
    assert not env.step("draw")[-1]["refused"]


def test_the_view_can_be_left_out_so_that_info_holds_only_numbers():
    env = make(include_view=False)
    for info in (env.reset(seed=1)[1], env.step("draw")[4]):
        assert list(info) == ["action_mask", "refused"]


def test_actions_keep_their_numbers():
    assert len(MOVES) == 417
    assert [MOVES[i] for i in (0, 7, 8, 415, 416)] == ["AC>1", "AC>F", "AD>1", "KS>F", "draw"]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda env: env.step(-1), "from 0 to 416"),
        (lambda env: env.step(417), "from 0 to 416"),
        (lambda env: env.step(1.5), "from 0 to 416"),
        (lambda env: env.step("up"), "not a move"),
        (lambda env: env.reset(seed=-1), "a seed must be"),
        (lambda env: env.reset(options={"draw": 3}), "only option is 'deal'"),
        (lambda env: make(rules=3), "must be a Rules"),
        (lambda env: make(easy="no"), "True or False"),
        (lambda env: type(env.unwrapped)(render_mode="human"), "'ansi', 'rgb_array'"),
    ],
)
def test_bad_input_is_explained(mistake, words):
    env = make()
    env.reset(seed=7)
    with pytest.raises((TypeError, ValueError), match=words):
        mistake(env)


def test_it_renders_text_and_frames_of_one_size():
    env = make(render_mode="ansi")
    env.reset(seed=7)
    assert env.render() == str(Game(7).view)

    env, game = make(render_mode="rgb_array"), longest_column()
    env.reset(options={"deal": game.deal})
    first = env.render()
    for move in game.moves:
        env.step(move)
    last = env.render()
    assert first.shape == last.shape and (first != last).any()


def test_several_run_side_by_side():
    envs = gymnasium.make_vec("klondike.learning:Klondike-v0", 3, easy=True)
    _, info = envs.reset(seed=0)
    for _ in range(200):
        *_, info = envs.step([mask.argmax() for mask in info["action_mask"]])
        assert not info["refused"].any()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "klondike.learning")
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(ModuleNotFoundError, match="pip install gymnasium scikit-learn"):
        importlib.import_module("klondike.learning")
