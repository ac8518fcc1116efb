"""Settings for the manual's site. The pages are plain Markdown, so that they read well anywhere."""

import re

from sphinx.application import Sphinx

from klondike import __version__

project = html_title = "Klondike notebooks"
release = __version__

extensions = ["myst_parser", "sphinx.ext.autodoc"]
myst_heading_anchors = 3
default_role = "literal"
autodoc_member_order = "bysource"
autodoc_typehints = "none"

html_theme = "furo"
html_show_copyright = False

_TOCTREE = "\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def add_sidebar(app: Sphinx, name: str, source: list[str]) -> None:
    """The index's own headings and links become the site's table of contents."""
    if name == "index":
        for section in source[0].split("\n## ")[1:]:
            caption, pages = section.splitlines()[0], re.findall(r"\]\((.+?)\.md\)", section)
            if caption == "Reference":
                pages.append("reference/docstrings")
            source[0] += _TOCTREE.format(caption=caption, pages="\n".join(pages))


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_sidebar)
