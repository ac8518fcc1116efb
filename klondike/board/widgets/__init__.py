"""The live board and replay, as Jupyter widgets."""
