"""CSV files that spreadsheets open as they were meant."""

import csv
import os

import pandas as pd

from klondike.support.files import write_atomically


def as_cell(text: str) -> str:
    """Text that no spreadsheet runs as a formula."""
    return f"'{text}" if text and not text[0].isalnum() else text


def write_csv(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Without the index. Pass users' text through ``as_cell`` first."""
    text = table.to_csv(index=False, lineterminator="\r\n", quoting=csv.QUOTE_NONNUMERIC)
    write_atomically(path, text.encode("utf-8-sig"))
