"""Numba code for bulk play and search: arrays in, arrays out. Tests hold it to the engine."""
