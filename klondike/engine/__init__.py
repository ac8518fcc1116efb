"""The rules of Klondike, in plain Python that needs only the standard library."""
