"""Telling the user something on the side, without it becoming part of a result."""

import os
import sys
from typing import Any


def quiet() -> bool:
    """Stored notebooks are made and checked without progress bars and remarks on waiting."""
    return bool(os.getenv("KLONDIKE_QUIET"))


def notice(text: str) -> None:
    from tqdm import tqdm

    tqdm.write(text, file=sys.stderr)  # on a line of its own, above any progress bar
    sys.stderr.flush()


def notebook_shell() -> Any:
    """IPython's shell if this is a notebook's kernel, or else None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def skip_queued_cells() -> None:
    """Let the running cell finish, and then count as interrupted, so that Run All stops there."""
    if not (shell := notebook_shell()):
        return

    def fail(result: Any) -> None:
        forget()
        if result and result.success:
            result.error_in_exec = KeyboardInterrupt()
            notice("Any cells that were waiting behind this one have not been run.")

    def forget(info: object = None) -> None:
        shell.events.unregister("pre_run_cell", forget)
        shell.events.unregister("post_run_cell", fail)

    shell.events.register("pre_run_cell", forget)  # the caller was a button, say, and not a cell
    shell.events.register("post_run_cell", fail)
