"""The hands that a person has played, and the files that keep them."""
