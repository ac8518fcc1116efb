"""Lookahead's network: what it is told, its arithmetic, and the script that trains it."""

from pathlib import Path

import numpy as np
import pytest

import train_network
from klondike import Deal, Rules, autoplay, strategies
from klondike.engine.cards import DECK
from klondike.kernels.lanes import WIDTH
from klondike.kernels.lookahead import network as net
from klondike.kernels.lookahead.features import FEATURES, describe
from klondike.kernels.search.position import SETUP, arrange, blank, encode

compiled = train_network.compiled


@compiled
def _judged(setup, start, network):
    rows = describe(setup, arrange(setup, start), 0, network.states, network.features)
    return rows, net.log_odds(network.weights, network.features, rows, network.layers)


def judged(view, deal):
    """The rows of features, and the log odds."""
    network = net.network_of(net.load_weights(view.rules.draw))
    rows, odds = _judged(blank(SETUP), encode(view, deal), network)
    return network.features[:rows], odds


def plain_log_odds(weights, features):
    pooled = np.maximum(weights[features].sum(axis=1), 0).sum(axis=0)
    units = np.maximum(pooled @ weights[net.HIDDEN : net.BIAS] + weights[net.BIAS], 0)
    return units @ weights[net.OUTPUT]


@pytest.mark.parametrize("draw", [1, 3])
def test_the_kernel_agrees_with_numpy_and_each_feature_has_its_own_numbers(draw):
    tables = []
    for game in (autoplay(strategies.expert, seed, Rules(draw)) for seed in range(10)):
        for view in game.views[::5]:
            features, odds = judged(view, game.deal)
            assert len(features) == 1 + 52 - sum(view.foundations)
            assert odds == pytest.approx(plain_log_odds(net.load_weights(draw), features), abs=1e-3)
            tables.append(features)
    columns = [*np.array([t[0] for t in tables]).T, *np.vstack([t[1:] for t in tables]).T]
    bounds = [bound for column in columns for bound in (column.min(), column.max() + 0.5)]
    assert bounds == sorted(bounds) and bounds[-1] < FEATURES


@pytest.mark.parametrize("suits", ["SDHC", "DCSH"])
def test_renaming_the_suits_changes_nothing(suits):
    rename = str.maketrans("CDHS", suits)
    game = autoplay(strategies.expert, 3, Rules(3))
    columns = [[card.translate(rename) for card in column] for column in game.deal.columns]
    twin = type(game)(Deal(columns, [card.translate(rename) for card in game.deal.stock]), Rules(3))
    assert len(game.moves) > 30 and set(twin.deal.stock) < set(DECK)
    for move, view in zip(game.moves, game.views[1:], strict=True):
        twin.play(move.translate(rename) if move.card else move)
        ours, theirs = judged(view, game.deal)[0], judged(twin.view, twin.deal)[0]
        assert sorted(ours.tolist()) == sorted(theirs.tolist())


def test_the_weights_are_small():
    files = list(Path(net.__file__).parent.glob("*.npz"))
    assert len(files) == 2 and sum(file.stat().st_size for file in files) < 200_000


def test_the_training_slope_is_that_of_the_log_odds():
    game = autoplay(strategies.expert, 3, Rules(3))
    features, weights = judged(game.views[20], game.deal)[0], net.load_weights(3)
    layers, slope = np.zeros((2, WIDTH), np.float32), np.zeros_like(weights)
    compiled(lambda *args: net.log_odds(*args))(weights, features, len(features), layers)
    train_network.add_slope(weights, features, len(features), layers, 1.0, slope)

    exact, nudge = weights.astype(float), np.random.default_rng(0).normal(0, 1e-8, weights.shape)
    change = plain_log_odds(exact + nudge, features) - plain_log_odds(exact, features)
    assert change == pytest.approx((slope * nudge).sum(), rel=1e-3) and abs(change) > 1e-9


def test_training_repeats_and_learns(tmp_path, monkeypatch):
    monkeypatch.setattr(train_network, "FOLDER", tmp_path)
    monkeypatch.setattr(train_network, "STAGES", {3: [train_network.Stage(4, 10, 1e-2)]})
    runs = []
    for _ in range(2):
        train_network.main(3)
        with np.load(tmp_path / "draw3.npz") as stored:
            runs.append(stored["bytes"] * stored["scales"])
    assert np.array_equal(*runs)

    _, fresh = train_network.piece(net.aligned(runs[0]), 3, 10, np.random.default_rng(0))
    decisions = np.flatnonzero(fresh.rows[:, 0])
    odds = [plain_log_odds(runs[0], fresh.features[i, 0, : fresh.rows[i, 0]]) for i in decisions]
    assert np.corrcoef(odds, fresh.labels[decisions, 0])[0, 1] > 0.3
