"""Maintain the stored notebooks: run them again, or export them to HTML that works offline."""

import argparse
import base64
import hashlib
import html
import io
import os
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import nbformat
from matplotlib import mathtext, rc_context
from matplotlib.font_manager import FontProperties
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from klondike.support.files import write_atomically

ROOT = Path(__file__).resolve().parent.parent
WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
NO_SCRIPTS = """{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}<style>body { max-width: 62rem; margin: auto !important }</style>
{% endblock %}"""


def stored() -> list[Path]:
    paths = (ROOT / "notebooks").rglob("*.ipynb")
    return sorted(path for path in paths if path.parent.name != ".ipynb_checkpoints")


def execute(path: Path) -> None:
    """Run a notebook and store its outputs. If a cell fails, the file stays as it was."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": path.parent}},
        timeout=300,
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
    )
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    with tempfile.TemporaryDirectory() as empty:  # so that no lesson finds a maintainer's hands
        place = os.path.join(empty, path.name)
        client.execute(env=environment | {"KLONDIKE_QUIET": "1", "JPY_SESSION_NAME": place})
    _tidy(notebook)
    write_atomically(path, f"{nbformat.writes(notebook)}\n".encode())


def _tidy(notebook: NotebookNode) -> None:
    """Leave nothing that differs from run to run, or from machine to machine."""
    own = {name: value for name, value in notebook.metadata.items() if name == "klondike"}
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA | own), 5
    repeats: Counter[str] = Counter()
    for cell in notebook.cells:
        repeats[cell.source] += 1
        cell.id = hashlib.sha256(f"{repeats[cell.source]} {cell.source}".encode()).hexdigest()[:8]
        cell.metadata = {k: v for k, v in cell.metadata.items() if v and k in ("tags", "jupyter")}
        for output in cell.get("outputs", []):
            # A widget dies with its kernel, and JupyterLab would show an error for its picture.
            if output.get("data", {}).pop(WIDGET, None):
                output.metadata = {k: v for k, v in output.metadata.items() if k != WIDGET}
                output.metadata["widget"] = True


def _formula(tex: str) -> str:
    """A formula as a picture. MathML would need a font that can stretch a root over a fraction."""
    svg, font = io.BytesIO(), FontProperties(size=12, math_fontfamily="cm")
    with rc_context({"savefig.transparent": True}):
        depth = mathtext.math_to_image(f"${tex.strip()}$", svg, font, format="svg")
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
    style = f"vertical-align: -{depth:.1f}pt; margin: 0"
    return f'<img alt="{html.escape(tex)}" style="{style}" src="{address}">'


class _OfflineRenderer(IPythonRenderer):
    """Formulas become pictures, and links lead to exported pages."""

    def inline_math(self, body: str) -> str:
        return _formula(body)

    def block_math(self, body: str) -> str:
        return f'<p style="text-align: center">{_formula(body)}</p>'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if "://" not in url:
            url = re.sub(r"\.ipynb(?=#|$)", ".html", url)
        return super().link(text, url, title)


def export(path: Path, page: Path) -> None:
    """Write a notebook's stored outputs as one self-contained page."""
    notebook = nbformat.read(path, as_version=4)
    if heading := re.match(r"# (.+)", notebook.cells[0].source):
        notebook.metadata.title = heading[1]
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("widget") and set(output.data) == {"text/plain"}:
                output.data["text/plain"] = "[These controls work in JupyterLab.]"

    def markdown(source: str) -> str:
        renderer = _OfflineRenderer(escape=False, embed_images=True, path=str(path.parent))
        return MarkdownWithMath(renderer=renderer).render(source)

    exporter = HTMLExporter(raw_template=NO_SCRIPTS, filters={"markdown2html": markdown})
    exporter.log.setLevel("ERROR")
    text, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": path.stem}})
    page.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(page, text.encode())


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["execute", "export"])
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all in notebooks/")
    parser.add_argument("--to", type=Path, default=ROOT / "html", help="default: html/")
    options = parser.parse_intermixed_args(arguments)
    paths = [path.resolve() for path in options.notebooks] or stored()
    if missing := [str(path) for path in paths if not path.is_file()]:
        parser.error(f"no such notebook: {', '.join(missing)}")

    failed = []
    for path in paths:
        if options.command == "export":
            top = os.path.commonpath([path.parent for path in paths])
            page = options.to / path.relative_to(top).with_suffix(".html")
            export(path, page)
            print(page)
            continue
        start = time.perf_counter()
        try:
            execute(path)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            print(f"{path.name}: {error}", file=sys.stderr)
            failed.append(path.name)
        else:
            seconds, size = time.perf_counter() - start, path.stat().st_size
            print(f"{path.name}: {seconds:.1f} s, {size // 1000} kB", flush=True)
    if failed:
        sys.exit(f"Failed, and left unchanged: {', '.join(failed)}")


if __name__ == "__main__":
    main()
