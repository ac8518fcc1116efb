"""The klondike command. tools/try_wheel.py tries it installed, with a real JupyterLab."""

import hashlib
import os
import stat
import subprocess
import sys
from contextlib import nullcontext

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

import klondike
from klondike import cli
from klondike.course import copies
from klondike.course.handouts import handout
from klondike.warmup import warm_up
from support import ROOT

LESSON = (ROOT / "notebooks" / cli.FIRST_LESSON).read_bytes()


@pytest.fixture
def launched(tmp_path, monkeypatch):
    """A read-only install with a lesson and its data. Lists JupyterLab's arguments."""
    source, arguments = tmp_path.resolve() / "notebooks", []
    for name in (
        cli.FIRST_LESSON,
        "data/run.csv",
        ".hidden/a",
        "__pycache__/b",
        "klondike-hands/c",
    ):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(LESSON if name == cli.FIRST_LESSON else b"original")
        (source / name).chmod(stat.S_IREAD)
    monkeypatch.setattr(copies, "ORIGINALS", source)
    monkeypatch.setattr(cli.warmup, "in_background", nullcontext)
    monkeypatch.setattr(LabApp, "launch_instance", arguments.extend)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)
    return arguments


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_it_makes_writable_copies_and_opens_the_first_lesson(launched, tmp_path):
    cli.main(["Mūsų klasė", "--", "--port", "8890"])
    folder = tmp_path.resolve() / "Mūsų klasė"
    assert contents(folder) == {cli.FIRST_LESSON: handout(LESSON), "data/run.csv": b"original"}
    assert NotebookNotary().check_signature(nbformat.read(folder / cli.FIRST_LESSON, 4))
    assert (folder / cli.FIRST_LESSON).stat().st_mode & stat.S_IWRITE
    assert f"--ServerApp.root_dir={folder}" in launched
    assert "--LabApp.default_url=/lab/tree/01-play-a-hand.ipynb" in launched
    assert launched[-2:] == ["--port", "8890"]


def test_it_never_overwrites_and_brings_back_what_is_missing(launched, tmp_path, capsys):
    folder = tmp_path / cli.DEFAULT_FOLDER
    folder.mkdir()
    (folder / cli.FIRST_LESSON).write_bytes(b"my work")
    cli.main(["--copy-only"])
    assert contents(folder) == {cli.FIRST_LESSON: b"my work", "data/run.csv": b"original"}
    assert "1 copied, 1 already there" in capsys.readouterr().out
    assert launched == []


@pytest.mark.parametrize(
    ("found", "left"),
    [(b"old\n", b"original"), (b"old\r\n", b"original"), (b"old, edited\n", b"old, edited\n")],
)
def test_an_earlier_releases_stored_run_is_renewed(launched, tmp_path, monkeypatch, found, left):
    monkeypatch.setattr(copies, "_OUTDATED", {hashlib.sha256(b"old\n").hexdigest()})
    run = tmp_path / cli.DEFAULT_FOLDER / "data" / "run.csv"
    run.parent.mkdir(parents=True)
    run.write_bytes(found)
    cli.main(["--copy-only"])
    assert run.read_bytes() == left


def test_a_clone_gets_a_copy_too_and_is_told_of_work_in_the_originals(launched, tmp_path, capsys):
    cli.main([])
    assert f"--ServerApp.root_dir={tmp_path.resolve() / cli.DEFAULT_FOLDER}" in launched
    assert "work in" not in capsys.readouterr().out
    (copies.ORIGINALS / ".ipynb_checkpoints").mkdir()
    (copies.ORIGINALS / ".ipynb_checkpoints" / "saved.ipynb").touch()
    cli.main([])
    assert f"You also have work in {copies.ORIGINALS}" in capsys.readouterr().out


def test_the_originals_open_as_they_are(launched):
    before = contents(copies.ORIGINALS)
    cli.main(["notebooks"])
    assert f"--ServerApp.root_dir={copies.ORIGINALS}" in launched
    assert contents(copies.ORIGINALS) == before


def test_after_warming_up_nothing_is_left_to_compile():
    warm_up()
    code = """import klondike as k, numba.core.event
with numba.core.event.install_recorder("numba:compile") as compiles:
    rules = k.Rules(3, 2)
    k.compare([k.strategies.tips(), k.scored(lambda move: move.card.suit == "H")], 9, rules)
    k.solve_many(3, rules, states=9)
    k.find_mistake(k.autoplay(k.strategies.lookahead(10), 3, rules), states=9999)
    k.hint(k.Game(1))
    k.chance(k.Game(1).view)
print(len(compiles.buffer))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0\n"


def test_a_file_in_place_of_the_folder(launched, tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="cannot copy the notebooks into"):
        cli.main(["notes"])
    assert ((tmp_path / "notes").read_bytes(), launched) == (b"mine", [])


def test_a_stray_option_is_told_where_it_belongs(launched, capsys):
    with pytest.raises(SystemExit):
        cli.main(["--port", "8890"])
    assert "options for JupyterLab after --" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("option", "words"),
    [("--version", klondike.__version__), ("--help", "FOLDER"), ("--copy-only", "?aidimai: ")],
)
def test_python_m_klondike_on_an_ascii_console(option, words, tmp_path):
    command = [sys.executable, "-m", "klondike", option, tmp_path / "žaidimai"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert words in subprocess.check_output(command, cwd=ROOT, env=environment, encoding="ascii")
