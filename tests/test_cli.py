"""The klondike command. tools/try_wheel.py tries it installed, with a real JupyterLab."""

import os
import stat
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

import klondike
from klondike import cli, warmup
from klondike.course.folders import BUILT_IN
from klondike.warmup import warm_up
from support import ROOT


@pytest.fixture
def launched(tmp_path, monkeypatch):
    """Lists JupyterLab's arguments."""
    arguments = []
    monkeypatch.setattr(warmup, "in_background", nullcontext)
    monkeypatch.setattr(LabApp, "launch_instance", arguments.extend)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("JUPYTERLAB_WORKSPACES_DIR", str(tmp_path / "jupyter" / "tabs"))
    monkeypatch.chdir(tmp_path)
    return arguments


@pytest.mark.slow
def test_it_makes_a_trusted_copy_with_the_manual_and_opens_the_first_lesson(launched, tmp_path):
    cli.main(["Mūsų klasė", "--", "--port", "8890"])
    folder = tmp_path.resolve() / "Mūsų klasė"
    lesson = folder / "01-play-a-hand.ipynb"
    assert NotebookNotary().check_signature(nbformat.read(lesson, 4))
    assert lesson.stat().st_mode & stat.S_IWRITE
    assert "](manual/students/board.md)" in lesson.read_text("utf-8")
    for name in "manual/students/board.md", "exercises/solving.py", "data/vegas-draw1.json":
        assert (folder / name).is_file()
    assert f"--ServerApp.root_dir={folder}" in launched
    assert "--LabApp.default_url=/lab/tree/01-play-a-hand.ipynb" in launched
    assert launched[-2:] == ["--port", "8890"]


def test_the_originals_open_as_they_are(launched):
    before = sorted(BUILT_IN.iterdir())
    cli.main([str(BUILT_IN)])
    assert f"--ServerApp.root_dir={BUILT_IN}" in launched
    assert sorted(BUILT_IN.iterdir()) == before


def test_a_copy_still_opens_when_its_course_is_gone(launched, tmp_path, capsys):
    (tmp_path / "course").mkdir()
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "course" / "week #1.ipynb")
    cli.main(["--from", "course", "--copy-only"])
    assert launched == []
    (tmp_path / "course").rename(tmp_path / "moved")
    cli.main([])
    assert "not brought up to date: there is no folder or zip at" in capsys.readouterr().out
    assert "--LabApp.default_url=/lab/tree/week%20%231.ipynb" in launched
    assert len(list((tmp_path / cli.DEFAULT_FOLDER).glob("*.ipynb"))) == 1


@pytest.mark.slow
def test_after_warming_up_nothing_is_left_to_compile():
    warm_up()
    code = """import klondike as k, random, numba.core.event
with numba.core.event.install_recorder("numba:compile") as compiles:
    rules = k.Rules(3, 2)
    k.compare([k.strategies.tips(), k.scored(lambda move: move.card.suit == "H")], 9, rules)
    k.solve_many(3, rules, states=9)
    k.find_mistake(k.autoplay(k.strategies.lookahead(10), 3, rules), states=9999)
    k.hint(k.Game(1))
    k.rollouts(k.Game(1).view, k.strategies.tips(), 2, random.Random(1))
    k.chance(k.Game(1).view)
print(len(compiles.buffer))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0\n"


def test_a_file_in_place_of_the_folder(launched, tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="cannot copy the notebooks into"):
        cli.main(["notes"])
    assert ((tmp_path / "notes").read_bytes(), launched) == (b"mine", [])


@pytest.mark.parametrize(
    "line",
    [
        *["tournment", "Tournament", "corse new x", "hlep", "marknig", "export", "validate x"],
        *["course", "tournament", "marking", "course nwe x", "--copy-only course", "version"],
        *["--tournament x", "--course x", "--new-course x", "--execute x", "x --validate"],
    ],
)
def test_a_mistaken_command_makes_no_folder(line, launched, tmp_path, capsys):
    with pytest.raises(SystemExit) as refusal:
        cli.main(line.split())
    assert refusal.value.code == 2
    assert "usage: klondike" in capsys.readouterr().err
    assert (launched, list(tmp_path.iterdir())) == ([], [])


@pytest.mark.parametrize(
    "command",
    [
        *["", "tournament", "marking", "marking new", "marking collect", "marking grades"],
        *["course", "course new", "course execute", "course validate", "course export"],
    ],
)
def test_each_command_has_its_own_help(command, launched, tmp_path, capsys):
    for line in f"help {command}", f"{command} --help":
        with pytest.raises(SystemExit) as end:
            cli.main(line.split())
        assert end.value.code == 0
        assert capsys.readouterr().out.startswith(f"usage: klondike {command}")
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def small_course(launched, tmp_path, monkeypatch):
    monkeypatch.setattr("klondike.course.folders.MANUAL", tmp_path / "no manual")
    (tmp_path / "ours").mkdir()
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "ours" / "one.ipynb")
    return ["--from", "ours"]


def test_a_folder_may_be_named_like_a_command(small_course, tmp_path):
    (tmp_path / "courses").mkdir()
    for name in "./course", "courses", "my-course", "work", "homework", "games", "lessons":
        cli.main([name, *small_course, "--copy-only"])
        assert (tmp_path / name / "one.ipynb").exists()


def test_each_folder_has_its_own_tabs_where_jupyterlab_is_told_to_keep_them(
    small_course, launched, tmp_path
):
    for name in "ann", "ben", "ann":
        cli.main([name, *small_course])
    ann, ben, again = (Path(word.partition("=")[2]) for word in launched if "spaces_dir" in word)
    assert ann == again != ben
    assert ann.parent == ben.parent == tmp_path.resolve() / "jupyter" / "tabs"
    assert "collapsed" in next(ann.iterdir()).read_text("utf-8")


def test_a_stray_option_is_told_where_it_belongs(launched, capsys):
    with pytest.raises(SystemExit):
        cli.main(["--port", "8890"])
    assert "options for JupyterLab after --" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("option", "words"),
    [("--version", klondike.__version__), ("--help", "FOLDER"), ("--copy-only", "?aidimai: ")],
)
def test_python_m_klondike_on_an_ascii_console(option, words, tmp_path):
    command = [sys.executable, "-m", "klondike", option, tmp_path / "žaidimai"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert words in subprocess.check_output(command, cwd=ROOT, env=environment, encoding="ascii")
