"""The search for a win, with every card known."""
