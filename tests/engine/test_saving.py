"""Saved games, and writing files safely."""

import errno
import json
import os
import random
import re

import pytest

from klondike import Deal, Game, Rules
from klondike.support.files import write_atomically
from support import DATA, EVERY_RULE, NEW_RULES, played, wander

SAVED = DATA / "saved-game-v1.json"  # never to be regenerated: users have files like it
TEXT = SAVED.read_text("utf-8")


def changed(**changes):
    return json.dumps(json.loads(TEXT) | changes)


def test_the_first_format_still_loads():
    game = Game.load(SAVED)
    assert (game.deal, game.deal.seed, game.rules) == (Deal.from_seed(7), 7, Rules(3, passes=3))
    assert (len(game.moves), game.view.columns[0]) == (25, ("9H", "8C", "7D"))


@pytest.mark.parametrize("rules", EVERY_RULE + NEW_RULES, ids=str)
def test_a_game_comes_back_the_same(rules, tmp_path):
    path = tmp_path / "mano žaidimas.json"
    for deal, steps in ((2**63 - 1, 0), (Deal.from_pysol(24), 120)):
        game = wander(Game(deal, rules), steps, random.Random(0))
        game.save(str(path))
        loaded = Game.load(path)
        assert (loaded.views, loaded.moves) == (game.views, game.moves)
        assert json.loads(path.read_bytes())["version"] == 3
        assert repr(loaded.deal) == repr(game.deal)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_a_windows_editor(encoding, tmp_path):
    (tmp_path / "hand.json").write_text(TEXT, encoding, newline="\r\n")
    assert Game.load(tmp_path / "hand.json").views == Game.load(SAVED).views


DAMAGED = [
    ("", "it is empty"),
    (TEXT[:300], "damaged or cut short"),
    (str(Deal.from_seed(7)), "use Deal.parse"),
    ('[{"cells": []}]', "not a saved game"),
    (changed(format="klondike-results"), "not a saved game"),
    (changed(version=4, rules=None), "version is 4, and the newest known is 3: upgrade"),
    (changed(version=True), "'version' must be a whole number, not True"),
    (TEXT.replace('"moves"', '"steps"'), "it has no 'moves'"),
    (changed(moves="draw"), "'moves' must be a list"),
    (changed(moves=["draw", "AS>F", "7H>4"]), "move 3: cannot play 7H>4: a red 7 needs a black 8"),
    (changed(moves=["draw", ["draw"]]), "move 2: ['draw'] is not a move"),
    (changed(moves=["__import__('os')"]), "is not a move"),
    (
        changed(rules={"jokers": 2}),
        "unknown rule 'jokers', so it seems to come from a newer version",
    ),
    (TEXT.replace('"draw": 3', '"draw": "3"'), "draw must be a whole number"),
    (TEXT.replace('"9H"', '"2H"'), "2H is there twice (card 1 of column 1, and card 1 of column"),
    (changed(seed=8), "its cards are not deal 8"),
    (TEXT + " " * 1_000_000, "over 1 MB"),
    ('{"a":' * 100_000, "nested too deeply"),
]


@pytest.mark.parametrize(("text", "words"), DAMAGED, ids=[words for _, words in DAMAGED])
def test_a_damaged_file_is_refused_with_its_cause(text, words, tmp_path):
    (tmp_path / "hand.json").write_text(text, "utf-8")
    with pytest.raises(ValueError, match=rf"^cannot load .*hand\.json: .*{re.escape(words)}"):
        Game.load(tmp_path / "hand.json")


@pytest.mark.slow
def test_a_game_too_long_to_load_is_not_saved(tmp_path):
    with pytest.raises(ValueError, match="cannot save 130,000 moves"):
        played(7, Rules(), ["draw"] * 130_000).save(tmp_path / "hand.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "Disk full"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_and_no_litter(step, failure, tmp_path, monkeypatch):
    def fail(*_):
        raise failure

    path = tmp_path / "hand.json"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(type(failure)):
        Game(7).save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"hand\.json"):
        Game(7).save(tmp_path / "no such folder" / "hand.json")
    with pytest.raises(OSError, match="Not a file that can be overwritten"):
        Game(7).save(tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and permissions")
def test_overwriting_keeps_links_and_permissions(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode % 512) == (
        True,
        b"new",
        0o600,
    )
