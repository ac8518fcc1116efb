"""The examples in the manual run, and its links and the notebooks' lead somewhere."""

import os
import re
import subprocess
import sys
from urllib.parse import unquote

import nbformat
import pytest

import lessons
from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def script(text):
    """A page's Python blocks as one program, each line keeping its number."""
    lines = []
    for block in BLOCK.finditer(text):
        if block[2] == "python":
            lines += [""] * (text.count("\n", 0, block.start(3)) - len(lines))
            lines += [line.removeprefix(block[1]) for line in block[3].splitlines()]
    return "\n".join(lines)


def prose(path):
    if path.suffix == ".ipynb":
        cells = nbformat.read(path, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    else:
        text = path.read_text("utf-8")
    return BLOCK.sub("", text)


def anchors(path):
    """The names of a file's headings, as JupyterLab or GitHub spells them."""
    headings = re.findall(r"^#+ (.+)", prose(path).replace("`", ""), re.MULTILINE)
    if path.suffix == ".md":
        headings = [re.sub(r"[^\w -]", "", heading).lower() for heading in headings]
    return {heading.replace(" ", "-") for heading in headings}


def broken_links(path, within):
    text = re.sub(r"`[^`\n]*`", "", prose(path))
    for parts in re.findall(r'\]\(([^\s)]+)|(?:src|href)="(.*?)"|^\[[^^].*?\]: (\S+)', text, re.M):
        link = "".join(parts)
        if re.match(r"\w+:", link):
            continue
        name, _, anchor = unquote(link).partition("#")
        target = (path.parent / name).resolve() if name else path
        found = target.exists() and target.is_relative_to(within.resolve())
        if not found or (
            anchor and target.suffix in (".md", ".ipynb") and anchor not in anchors(target)
        ):
            yield link


@pytest.mark.parametrize(
    "page", [page for page in PAGES if script(page.read_text("utf-8"))], ids=lambda page: page.name
)
@pytest.mark.slow
def test_the_examples_run(page, tmp_path):
    # As in a notebook, __main__ has no file that worker processes would run again.
    runner = f"import sys; exec(compile(sys.stdin.buffer.read(), {str(page)!r}, 'exec'))"
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", runner],
        input=script(page.read_text("utf-8")),
        cwd=tmp_path,
        env=os.environ | {"MPLBACKEND": "Agg", "KLONDIKE_QUIET": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("path", PAGES + lessons.stored(), ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    # Students get a copy of docs/ under another name, so a page's links must stay inside it.
    within = ROOT / "docs" if path.is_relative_to(ROOT / "docs") else ROOT
    assert list(broken_links(path, within)) == []


def test_the_index_lists_every_page():
    listed = re.findall(r"\]\((.+?)\)", prose(ROOT / "docs" / "index.md"))
    assert sorted(ROOT / "docs" / name for name in ["index.md", *listed]) == PAGES[2:]


def test_the_checks_see_blocks_and_broken_links(tmp_path):
    text = "# A top\n[a](#a-top) [b](#low) ![c](c.png) [d](..) `[e](e)` [f](https://a.example)\n"
    text += "```sh\n[g](g)\n```\n- item\n  ```python\n  x = 1\n  ```\n"
    (tmp_path / "page.md").write_text(text, "utf-8")
    assert list(broken_links(tmp_path / "page.md", tmp_path)) == ["#low", "c.png", ".."]
    assert script(text) == "\n" * 7 + "x = 1"
