"""Numba code for bulk play and search: arrays in, arrays out. Tests hold it to the engine.

``scored`` plays scored strategies, ``search`` solves, and ``lookahead`` plays on imagined deals.
They share ``cards`` (the two numberings, drawn), ``bits``, ``lanes``, ``random`` and ``jit``.

Glossary
    kernel          a compiled function that Python calls
    helper          a compiled function that only kernels call
    twins           two cards of the same rank and colour
    parent          a card on which another may lie in a column
    head            the lowest face-up card of a column
    home            on a foundation
    take-back       a move from a foundation to a column
    hop             a run's move from one twin to the other
    safe            of a card: no column will need it again, so it can go home for good
    turn            a turn-over of the waste
    few passes      so few turns are left that lookahead heeds the limit
    step            a move as the searches see it: a card and its direction, without draws or hops
    path            a series of steps
    news            a card turned up, a draw that shows unseen cards, or the win
    line            a path that ends with its first news
    evaluation      a quick guess at how good the end of a line is
    rollout         a game played on, some way or to its end, on an imagined deal
    setup           what no step changes: the rules, and where the cards lay at the start
    relaxed game    one in which every stock card is always at hand
    transposition   a position reached again by another path
"""
