"""The klondike command. tools/try_wheel.py tries it installed, with a real JupyterLab."""

import os
import stat
import subprocess
import sys

import pytest
from jupyterlab.labapp import LabApp

import klondike
from klondike import cli
from support import ROOT


@pytest.fixture
def launched(tmp_path, monkeypatch):
    """A read-only install with a lesson and its data. Lists JupyterLab's arguments."""
    source, arguments = tmp_path / "installed", []
    for name in (cli.FIRST_LESSON, "data/run.csv", ".ipynb_checkpoints/a", "__pycache__/b"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(b"original")
        (source / name).chmod(stat.S_IREAD)
    monkeypatch.setattr(cli, "NOTEBOOKS", source)
    monkeypatch.setattr(cli, "IN_CHECKOUT", False)
    monkeypatch.setattr(LabApp, "launch_instance", arguments.extend)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    monkeypatch.chdir(tmp_path)
    return arguments


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_it_makes_writable_copies_and_opens_the_first_lesson(launched, tmp_path):
    cli.main(["Mūsų klasė", "--", "--port", "8890"])
    folder = tmp_path.resolve() / "Mūsų klasė"
    assert contents(folder) == {cli.FIRST_LESSON: b"original", "data/run.csv": b"original"}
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


def test_a_checkout_is_opened_in_place(launched, tmp_path, monkeypatch):
    monkeypatch.setattr(cli, "IN_CHECKOUT", True)
    cli.main([])
    assert f"--ServerApp.root_dir={cli.NOTEBOOKS}" in launched
    assert not (tmp_path / cli.DEFAULT_FOLDER).exists()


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
