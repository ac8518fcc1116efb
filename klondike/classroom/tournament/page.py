"""A tournament's standings for people to read: as text, in a notebook, and as a page to share."""

from base64 import b64encode
from html import escape

import pandas as pd

RANKING = (
    "An entry's rank is one more than the number of entries that clearly beat it on the same "
    "deals, allowing for the number of pairs. So entries that are too close to call share a rank."
)
_HEADINGS = "Rank", "Entry", "Games won", "95% interval", "Remarks"
_STYLE = """
:root { color-scheme: light; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem; }
h1, th, td { overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; }
table { border-collapse: collapse; width: 100%; margin: 1.5rem 0; }
th, td { padding: 0.3rem 0.5rem; border-bottom: 1px solid #ddd; vertical-align: top; }
th { overflow-wrap: normal; }
td:first-child { min-width: 2.5em; }
img { max-width: 100%; }
"""


def _rows(table: pd.DataFrame) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for name, row in table[table["problem"] == ""].iterrows():
        ends = {"stopped by the move cap": row["capped"], "given up": row["given_up"]}
        remarks = ", ".join(f"{count:,} {end}" for end, count in ends.items() if count)
        interval = f"{row['low']:.1%} to {row['high']:.1%}"
        rows.append((str(row["rank"]), str(name), f"{row['win_rate']:.1%}", interval, remarks))
    return rows


def _problems(table: pd.DataFrame) -> list[tuple[str, ...]]:
    return [(str(name), problem) for name, problem in table["problem"].items() if problem]


def as_text(table: pd.DataFrame, terms: str) -> str:
    lines, rows = [terms], _rows(table)
    width = max((len(name) for _, name, *_ in rows), default=0)
    for rank, name, won, interval, remarks in rows:
        line = f"{rank:>3}  {name:{width}}  wins {won:>6}  (95% interval {interval})  {remarks}"
        lines.append(line.rstrip())
    lines += [f"  -  {name}: {problem}" for name, problem in _problems(table)]
    return "\n".join(lines)


def as_html(table: pd.DataFrame, terms: str) -> str:
    parts = [f"<p>{escape(terms)}</p>"]
    if rows := _rows(table):
        shown = len(_HEADINGS) - (not any(row[-1] for row in rows))
        parts += [_table(_HEADINGS[:shown], [row[:shown] for row in rows]), f"<p>{RANKING}</p>"]
    if problems := _problems(table):
        parts.append(_table(("Not ranked", "Why"), problems))
    # The classes keep Jupyter from reading what stands between two $ as mathematics.
    return '<div class="tex2jax_ignore mathjax_ignore">\n' + "\n".join(parts) + "\n</div>"


def _table(headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    def line(tag: str, cells: tuple[str, ...]) -> str:
        inner = (f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(inner)}</tr>\n"

    body = "".join(line("td", row) for row in rows)
    return f"<table>\n<thead>{line('th', headings)}</thead>\n<tbody>\n{body}</tbody>\n</table>"


def page(finding: str, standings: str, picture: bytes) -> str:
    """One file, which needs no network and runs no script."""
    image = (
        f'<img src="data:image/png;base64,{b64encode(picture).decode()}" '
        'alt="A bar chart of the win rates in the table">'
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Klondike tournament</title>
<style>{_STYLE}</style>
<h1>{escape(finding)}</h1>
{standings}
{image if picture else ""}
</html>
"""
