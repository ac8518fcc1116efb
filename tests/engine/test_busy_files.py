"""Saving while a virus scanner has the file open, and on a disk without permissions."""

import os
import sys
from types import SimpleNamespace

import pytest

from klondike import Game
from klondike.support import files


@pytest.fixture
def held(tmp_path, monkeypatch):
    """A file that is open elsewhere. Windows refuses to replace it, and so we make the others."""
    path, replace = tmp_path / "hand.json", os.replace
    Game(1).save(path)

    def as_on_windows(source, target):
        if not file.closed:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    if sys.platform != "win32":
        monkeypatch.setattr(os, "replace", as_on_windows)
    with path.open("rb") as file:
        yield file


def test_a_save_waits_for_a_file_that_is_held_for_a_moment(held, monkeypatch):
    waited = []

    def sleep(seconds):
        waited.append(seconds)
        if sum(waited) >= 0.5:
            held.close()

    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=sleep))
    Game(2).save(held.name)
    assert held.closed and Game.load(held.name).deal.seed == 2


def test_a_file_that_stays_held_is_named_and_kept(held, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda _: None))
    with pytest.raises(PermissionError, match=r"hand\.json"):
        Game(2).save(held.name)
    assert Game.load(held.name).deal.seed == 1 and os.listdir(tmp_path) == ["hand.json"]


def test_a_disk_that_refuses_chmod_takes_every_save(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "chmod", refuse)
    monkeypatch.setattr(os, "chown", refuse, raising=False)
    for seed in 1, 2:
        Game(seed).save(tmp_path / "hand.json")
    assert Game.load(tmp_path / "hand.json").deal.seed == 2
