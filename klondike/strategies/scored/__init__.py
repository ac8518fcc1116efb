"""Strategies that give each useful move a score, from the facts about it."""
