"""A course as web pages that need no network."""

import base64
import html
import re
from pathlib import Path

import jinja2
import nbformat
from jinja2.runtime import Context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from ziamath.zmath import Latex

from klondike.course.folders import files_of
from klondike.course.handouts import read_lesson

_NO_SCRIPTS = """{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}<style>body { max-width: 62rem; margin: auto !important }</style>
{% endblock %}"""


def export(course: Path, folder: Path) -> None:
    """Write a page for each notebook, with its stored outputs, and for each page of the manual."""
    if folder.is_relative_to(course):
        raise ValueError("choose a folder outside the course, or students would get the answers")
    for name, path in files_of(course).items():
        if not name.startswith("exercises/"):
            page = folder / _exported_name(name)
            page.parent.mkdir(parents=True, exist_ok=True)
            page.write_bytes(_page(path) if page.name != path.name else path.read_bytes())


def _exported_name(link: str) -> str:
    return link if "://" in link else re.sub(r"\.(ipynb|md)(?=#|$)", ".html", link)


def _page(path: Path) -> bytes:
    if path.suffix == ".md":
        text = nbformat.v4.new_markdown_cell(path.read_text("utf-8-sig"))
        notebook = nbformat.v4.new_notebook(cells=[text])
    else:
        notebook = read_lesson(path)
    for cell in notebook.cells:
        if heading := re.match(r"# (.+)", cell.source):
            notebook.metadata.setdefault("title", heading[1])

    @jinja2.pass_context
    def markdown(context: Context, source: str) -> str:
        pasted = context.get("cell", {}).get("attachments", {})
        renderer = _Renderer(escape=False, attachments=pasted)
        try:
            return MarkdownWithMath(renderer=renderer).render(source)
        except ValueError as error:
            raise ValueError(f"in {path.name}, {error}") from None

    exporter = HTMLExporter(raw_template=_NO_SCRIPTS, filters={"markdown2html": markdown})
    exporter.log.setLevel("ERROR")
    return exporter.from_notebook_node(notebook, {"metadata": {"name": path.stem}})[0].encode()


class _Renderer(IPythonRenderer):
    """Formulas become pictures, and links lead to exported pages."""

    def inline_math(self, body: str) -> str:
        return _formula(body, inline=True)

    def block_math(self, body: str) -> str:
        return f'<p style="text-align: center">{_formula(body, inline=False)}</p>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, _exported_name(url), title)


def _formula(tex: str, inline: bool) -> str:
    """A picture, since MathML would need a font that can stretch a root over a fraction."""
    try:
        drawn = Latex(tex.replace("{aligned}", "{align*}"), size=16, inline=inline)
    except Exception:  # its parser has many kinds
        raise ValueError(f"this formula cannot be drawn: {tex}") from None
    address = f"data:image/svg+xml;base64,{base64.b64encode(drawn.svg().encode()).decode()}"
    style = f"vertical-align: {drawn.getyofst():.1f}px; margin: 0"
    return f'<img alt="{html.escape(tex)}" style="{style}" src="{address}">'
