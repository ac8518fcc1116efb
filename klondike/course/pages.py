"""A course as web pages that need no network."""

import base64
import html
import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import nbformat
from jinja2.runtime import Context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from ziamath.tex import tex2mml
from ziamath.zmath import Latex

from klondike.course.exercises import Exercise, exercises_of
from klondike.course.folders import PAGES_FILE, Kind, files_of, require_kind
from klondike.course.handouts import fold_solutions, read_lesson
from klondike.support.files import read_text

_NO_SCRIPTS = """{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block data_latex scoped %}<div class="jp-RenderedHTMLCommon jp-OutputArea-output">
{{ output.data["text/latex"] | markdown2html }}</div>{% endblock %}
{% block html_head_css %}<style>body { max-width: 62rem; margin: auto !important }</style>
{% endblock %}"""


def export(course: Path, folder: Path) -> None:
    """Write a page for each notebook, with its stored outputs, and for each page of the manual."""
    if folder.is_relative_to(course):
        raise ValueError("choose a folder outside the course, or students would get the answers")
    paths, pages = files_of(course), {}
    require_kind(folder, Kind.PAGES, new=True)
    exercises = exercises_of(course)
    for name, path in paths.items():  # all are made first, so a refusal leaves no half of a site
        if not name.startswith("exercises/"):
            page = folder / _exported_name(name)
            pages[page] = _page(path, exercises) if page.name != path.name else path.read_bytes()
    if left := sorted(set(folder.rglob("*.html")) - set(pages)):  # it may give answers away
        raise ValueError(f"{left[0]} is no page of this course: delete it, or name a new folder")
    for page, data in (pages | {folder / PAGES_FILE: b""}).items():
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_bytes(data)


def _exported_name(link: str) -> str:
    return link if "://" in link else re.sub(r"\.(ipynb|md)(?=#|$)", ".html", link)


def _page(path: Path, exercises: dict[str, Exercise]) -> bytes:
    if path.suffix == ".md":
        text = nbformat.v4.new_markdown_cell(read_text(path))
        notebook = nbformat.v4.new_notebook(cells=[text])
    else:
        notebook = read_lesson(path)
        for cell in fold_solutions(notebook, path, exercises):
            notebook.cells.remove(cell)  # the page shows the code that holds its solution
    for cell in notebook.cells:
        if heading := re.match(r"# (.+)", cell.source):
            notebook.metadata.setdefault("title", heading[1])

    try:
        page, _ = _exporter().from_notebook_node(notebook, {"metadata": {"name": path.stem}})
    except ValueError as error:
        raise ValueError(f"in {path.name}, {error}") from None
    return page.encode()


@cache
def _exporter() -> HTMLExporter:
    exporter = HTMLExporter(raw_template=_NO_SCRIPTS, filters={"markdown2html": _markdown})
    exporter.log.setLevel("ERROR")
    return exporter


@jinja2.pass_context
def _markdown(context: Context, source: str) -> str:
    pasted = context.get("cell", {}).get("attachments", {})
    return MarkdownWithMath(renderer=_Renderer(escape=False, attachments=pasted)).render(source)


class _Renderer(IPythonRenderer):
    """Formulas become pictures, and links lead to exported pages."""

    def inline_math(self, body: str) -> str:
        return _formula(body, inline=True)

    def block_math(self, body: str) -> str:
        return f'<p style="text-align: center">{_formula(body, inline=False)}</p>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        """Jupyter calls a section "Which-Python?", and the manual's links "which-python"."""
        words = html.unescape(re.sub("<.*?>", "", text)).lower()
        anchor = re.sub(r"[^\w -]", "", words).replace(" ", "-")
        return f'<span id="{anchor}"></span>{super().heading(text, level, **attrs)}'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, _exported_name(url), title)


def _formula(tex: str, inline: bool) -> str:
    """A picture, since MathML would need a font that can stretch a root over a fraction."""
    try:
        drawn = Latex(tex.replace("{aligned}", "{align*}"), size=16, inline=inline)
    except Exception:  # its parser has many kinds
        raise ValueError(f"this formula cannot be drawn: {tex}") from None
    if unknown := re.search(r"<m[io]\b[^>]*>(\\[A-Za-z]+)", tex2mml(tex)):  # left as it was typed
        raise ValueError(f"this formula cannot be drawn, since {unknown[1]} is unknown: {tex}")
    address = f"data:image/svg+xml;base64,{base64.b64encode(drawn.svg().encode()).decode()}"
    style = f"vertical-align: {drawn.getyofst():.1f}px; margin: 0"
    return f'<img alt="{html.escape(tex)}" style="{style}" src="{address}">'
