"""Each main public name has an example in help(), and every example in a docstring is right."""

import doctest
import inspect
import re
from importlib import import_module

import pytest

import klondike
from klondike import course
from support import ROOT

MAIN_NAMES = {
    klondike: """Card Challenge Deal Game Move Results Rules View autoplay chance compare
        find_mistake hands hint judge_moves picture play replay review rollouts scored set_language
        solve solve_many tournament useful_moves""",
    klondike.strategies: "lookahead tips",
    course: "check exercise",
}
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "klondike").rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


def test_each_main_name_has_an_example():
    without = [
        name
        for module, names in MAIN_NAMES.items()
        for name in names.split()
        if ">>> " not in inspect.getdoc(getattr(module, name))
    ]
    assert without == []


def test_the_manual_names_every_public_name_and_member():
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").rglob("*.md"))
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", manual))))
    public = {name: name for name in klondike.__all__}
    for name in klondike.__all__:
        for base in getattr(getattr(klondike, name), "__mro__", ()):
            if base.__module__.startswith("klondike"):
                members = [*vars(base), *vars(base).get("__annotations__", ())]
                public |= {f"{name}.{m}": m for m in members if not m.startswith("_")}
    assert [full for full, name in public.items() if name not in named] == []


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_are_right(module, tmp_path, monkeypatch):
    """They see what a student's notebook does: the package, and none of their module's names."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KLONDIKE_QUIET", "1")
    try:
        failed, tried = doctest.testmod(
            import_module(module),
            globs={"klondike": klondike},
            optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE,
        )
    finally:
        klondike.set_language("en")
    assert tried and not failed
