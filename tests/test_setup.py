"""The ways to install and test agree with each other, and imports run one way."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import Counter

import pytest
import yaml

from support import ROOT

CONDA_NAMES = {"matplotlib": "matplotlib-base", "dask[distributed]": "distributed"}
LINTERS = re.compile(r"ruff|mypy|types-|\w+-stubs")  # CI runs these through uv only
LAYERS = [  # a part may import from its own layer, and from those before it
    {"__version__", "support"},
    {"engine"},
    {"formats"},
    {"languages", "kernels"},
    {"solver"},
    {"strategies"},
    {"experiments"},
    {"analysis"},
    {"board"},
    {"course", "learning", "warmup"},
    {"classroom"},
    {"cli"},
]
UPWARDS = {  # what a few methods of the engine's classes import when they are called
    "klondike.board.rendering.picture.mimebundle",
    "klondike.formats.pasted_deals.read_deal",
    "klondike.formats.positions.read_position",
    "klondike.formats.pysol_games.pysol_piles",
    "klondike.formats.saved_games",
}
LAYER_OF = {part: number for number, layer in enumerate(LAYERS) for part in layer}


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_conda_gets_the_same_packages_as_pip():
    settings = tomllib.loads(read("pyproject.toml"))
    project = settings["project"]
    wanted = {"-e .", "python" + project["requires-python"]}
    extras = [item for extra in project["optional-dependencies"].values() for item in extra]
    for requirement in project["dependencies"] + extras + settings["dependency-groups"]["dev"]:
        name, _, bound = requirement.partition(">=")
        if not LINTERS.match(name) and ";" not in requirement:  # conda needs no wheels
            wanted.add(f"{CONDA_NAMES.get(name, name)}>={bound}")
    *conda, pip = yaml.safe_load(read("environment.yml"))["dependencies"]
    assert {*conda, *pip["pip"]} == wanted


def test_ci_and_github_run_the_readmes_test_command():
    command = re.search(r"^python .*pytest\b", read("README.md"), re.MULTILINE)[0]
    steps = yaml.safe_load(read(".github/workflows/tests.yml"))["jobs"]["test"]["steps"]
    assert command == steps[-1]["run"]
    assert command in read(".ci/run").splitlines()


def imports(path):
    """The full name of everything that a file imports, also inside functions."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path.name} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


HOMES = {  # the part that each name exported by the package comes from
    name: part
    for part, name in re.findall(r"from \.(\w+).* as (\w+)", read("klondike/__init__.pyi"))
}


@pytest.mark.parametrize(
    "part", sorted((ROOT / "klondike").glob("[!_.]*")), ids=lambda part: part.name
)
def test_imports_run_one_way(part):
    for path in [part] if part.suffix == ".py" else part.rglob("*.py"):
        for name in imports(path):
            package, *inner = name.split(".")
            if part.stem == "engine" and name in UPWARDS:
                continue
            if package == "klondike" and inner:
                home = inner[0] if inner[0] in LAYER_OF else HOMES.get(inner[0], inner[0])
                assert LAYER_OF[home] <= LAYER_OF[part.stem], (path, name)
            elif part.stem in ("engine", "formats"):
                assert package in sys.stdlib_module_names, (path, name)


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_bytes()) for path in (ROOT / "klondike").rglob("*.py")]
    names = Counter(node.name for tree in trees for node in tree.body if type(node) is ast.ClassDef)
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.slow
def test_a_first_check_loads_nothing_heavy():
    """It runs every file in exercises/, and so does each start of the klondike command."""
    code = "import sys, klondike.course as c; c.check('within-reach', 3); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", code], cwd=ROOT, encoding="utf-8"
    )
    assert "Not yet" in loaded
    assert not {"numba", "pandas", "matplotlib"} & set(loaded.split())


def test_importing_and_playing_load_nothing_heavy():
    code = (
        "import sys, klondike; g = klondike.Game(7); g.play('draw'); repr(g); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, encoding="utf-8")
    assert "klondike.engine.game" in loaded.split()
    assert not {"klondike.formats", "klondike.board"} & set(loaded.split())
    assert not {"numba", "numpy", "pandas", "matplotlib", "ipywidgets"} & set(loaded.split())
