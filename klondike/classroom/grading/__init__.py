"""Marked work, through nbgrader."""
