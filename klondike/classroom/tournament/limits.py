"""How many deals a tournament has, and how much time and memory each entry."""

DEALS, SECONDS, MEGABYTES = 20_000, 60, 1000
