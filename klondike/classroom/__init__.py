"""Running a class: people against programs, tournaments, and marked work."""
