"""Lookahead's network: what it is told, its arithmetic, and the script that trains it."""

from pathlib import Path

import numpy as np
import pytest

import train_network
from klondike import Deal, Rules, autoplay, strategies
from klondike.engine.cards import DECK
from klondike.kernels.lanes import WIDTH
from klondike.kernels.lookahead import network as net
from klondike.kernels.lookahead.features import EACH, FEATURES, FIRST_LIMITED, describe
from klondike.kernels.lookahead.lines import face_down
from klondike.kernels.search.position import SETUP, arrange, blank, encode, undrawn
from train_network import Stage

compiled = train_network.compiled
log_odds = compiled(lambda *args: net.log_odds(*args))
pytestmark = pytest.mark.slow  # the script's functions are compiled afresh


@compiled
def _judged(setup, start, limited, first_pass, network):
    position, weights = arrange(setup, start), network.free_weights
    unseen = face_down(position) | (undrawn(setup, position) if limited and first_pass else 0)
    rows = describe(setup, position, unseen, limited, network.states, network.features)
    return rows, net.log_odds(weights, network.features, rows, network.layers)


def weights_for(rules):
    return net.load_weights(f"draw{rules.draw}-limited" if rules.passes else f"draw{rules.draw}")


def judged(view, deal):
    """The rows of features, and the log odds."""
    weights, limited = weights_for(view.rules), view.rules.passes is not None
    network, start = net.network_of(weights, weights), encode(view, deal)
    rows, odds = _judged(blank(SETUP), start, limited, view.pass_number == 1, network)
    return network.features[:rows, : None if limited else EACH], odds


def plain_log_odds(weights, features):
    pooled = np.maximum(weights[features].sum(axis=1), 0).sum(axis=0)
    units = np.maximum(pooled @ weights[net.HIDDEN : net.BIAS] + weights[net.BIAS], 0)
    return units @ weights[net.OUTPUT]


@pytest.mark.parametrize("rules", [Rules(1), Rules(3), Rules(1, 2), Rules(3, 3)], ids=str)
def test_the_kernel_agrees_with_numpy_and_each_feature_has_its_own_numbers(rules):
    tables = []
    for game in (autoplay(strategies.expert, seed, rules) for seed in range(10)):
        for view in game.views[::5]:
            features, odds = judged(view, game.deal)
            assert len(features) == 1 + 52 - sum(view.foundations)
            assert odds == pytest.approx(plain_log_odds(weights_for(rules), features), abs=1e-3)
            tables.append(features)
    position, cards = np.array([t[0] for t in tables]).T, np.vstack([t[1:] for t in tables]).T
    columns = [*position[:EACH], *cards[:EACH], *position[EACH:], *cards[EACH:]]
    bounds = [bound for column in columns for bound in (column.min(), column.max() + 0.5)]
    assert bounds == sorted(bounds) and cards[:EACH].max() < FEATURES
    assert FIRST_LIMITED == net.ROWS and bounds[-1] < net.ROWS + FEATURES
    assert (position[EACH:] >= net.ROWS).all()


@pytest.mark.parametrize("suits", ["SDHC", "DCSH"])
@pytest.mark.parametrize("rules", [Rules(3), Rules(3, 3)], ids=str)
def test_renaming_the_suits_changes_nothing(suits, rules):
    rename = str.maketrans("CDHS", suits)
    game = autoplay(strategies.expert, 3, rules)
    columns = [[card.translate(rename) for card in column] for column in game.deal.columns]
    twin = type(game)(Deal(columns, [card.translate(rename) for card in game.deal.stock]), rules)
    assert len(game.moves) > 30 and set(twin.deal.stock) < set(DECK)
    for move, view in zip(game.moves, game.views[1:], strict=True):
        twin.play(move.translate(rename) if move.card else move)
        ours, theirs = judged(view, game.deal)[0], judged(twin.view, twin.deal)[0]
        assert sorted(ours.tolist()) == sorted(theirs.tolist())


def test_the_weights_are_small():
    files = list(Path(net.__file__).parent.glob("*.npz"))
    assert len(files) == 4 and sum(file.stat().st_size for file in files) < 450_000
    unlimited = [file for file in files if "limited" not in file.name]
    assert len(unlimited) == 2 and sum(file.stat().st_size for file in unlimited) < 200_000


@pytest.mark.parametrize("rules", [Rules(3), Rules(3, 3)], ids=str)
def test_the_training_slope_is_that_of_the_log_odds(rules):
    game = autoplay(strategies.expert, 3, rules)
    features, weights = judged(game.views[20], game.deal)[0].copy(), weights_for(rules)
    layers, slope = np.zeros((2, WIDTH), np.float32), np.zeros_like(weights)
    log_odds(weights, features, len(features), layers)
    train_network.add_slope(weights, features, len(features), layers, 1.0, slope)

    exact, nudge = weights.astype(float), np.random.default_rng(0).normal(0, 1e-8, weights.shape)
    change = plain_log_odds(exact + nudge, features) - plain_log_odds(exact, features)
    assert change == pytest.approx((slope * nudge).sum(), rel=1e-3) and abs(change) > 1e-9


@pytest.mark.parametrize(
    ("start", "stage"),
    [(None, Stage(3, 10, 1e-2)), ("draw3", Stage(1, 10, 1e-2, passes=(1, 3)))],
    ids=["no limit", "limited"],
)
@pytest.mark.slow
def test_training_repeats_and_learns(start, stage, tmp_path, monkeypatch):
    monkeypatch.setattr(train_network, "FOLDER", tmp_path)
    monkeypatch.setattr(train_network, "COURSES", {"new": train_network.Course(3, start, [stage])})
    runs = []
    for _ in range(2):
        train_network.main("new")
        with np.load(tmp_path / "new.npz") as stored:
            runs.append(stored["bytes"] * stored["scales"])
    assert np.array_equal(*runs)

    _, fresh = train_network.piece(net.aligned(runs[0]), 3, stage, np.random.default_rng(0))
    decisions, each = np.flatnonzero(fresh.rows[:, 0]), None if stage.passes else EACH
    tables = [fresh.features[i, 0, : fresh.rows[i, 0], :each] for i in decisions]
    odds = [plain_log_odds(runs[0], features) for features in tables]
    assert np.corrcoef(odds, fresh.labels[decisions, 0])[0, 1] > 0.3
    assert not stage.passes or np.abs(runs[0][net.ROWS :]).max() > 0.01
