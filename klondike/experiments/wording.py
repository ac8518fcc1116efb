"""Results in words, in the language that ``set_language`` chose."""

from klondike.engine.rules import Rules
from klondike.languages.catalogue import Words


def phrase(key: str, /, **values: object) -> str:
    """Unlike ``say``, this adds no capital letter, since a phrase may begin with a user's name."""
    words = Words()
    return words.format(words.text["results"][key], **values)


def caption(count: int, played: int, requested: int, *rules: Rules) -> str:
    """What some figures rest on: ``count`` distinct deals, of those ``played``."""
    text, remarks = phrase("distinct_deals" if count < played else "deals", n=count), []
    if count < played:
        remarks.append(phrase("repeats", n=played - count))
    if played < requested:
        remarks.append(phrase("partial", n=requested))
    if remarks:
        text += f" ({'; '.join(remarks)})"
    described = Words().rules(*rules) if len(rules) == 1 else phrase("rule_sets", n=len(rules))
    return f"{text}; {described}"
