"""Whole games of scored strategies: strategies/scored/useful.py and scoring.py, compiled.

position.py holds a game, core_facts.py and open_facts.py describe a move, grades.py looks up what
the strategy thinks of it, and play.py chooses. starts.py sets games up from a view. All work on
DeckCards.
"""
