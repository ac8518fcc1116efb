"""How each learning platform lists a class, and how it names the files of a download."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

Files = Mapping[str, bytes]  # a download, by path
_TIME = re.compile(r"\d{4}(-\d\d){5}(?=_|\.txt$)")  # of an attempt on Blackboard


class Person(NamedTuple):
    name: str
    key: str  # what stays the same all term: an address, an ID, a username or the name
    tag: str  # what the names of their files carry


class Claim(NamedTuple):
    """What the path of a file in a download says."""

    person: Person
    name: str  # its path among that person's files; "" for the platform's own receipt
    attempt: str = ""  # a time, which sorts as text


def words(text: str) -> str:
    """Without capitals or punctuation, as in ``ann lee`` for ``Ann_Lee``."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold()))


class Plain:
    """A list of names. The other platforms have the same members."""

    sample = "Ann Lee.ipynb, Ann Lee - work.ipynb or Ann Lee/work.ipynb"

    def person(self, *cells: str) -> Person | None:
        """None for a row that is nobody's."""
        (name,) = cells
        is_table = re.search(r"[,;]\S|[;@]", name)  # but "Lee, Ann" is one name
        is_name = words(name) not in ("", "points possible")  # from Canvas, with a column missing
        return Person(name, name, words(name)) if is_name and not is_table else None

    def claims(self, path: str, people: list[Person], files: Files) -> Iterator[Claim]:
        """One for each of the ``people`` to whom this one of a download's ``files`` may belong."""
        # A name must be a whole part of the path, or Mary Ann Lee's work would be Ann Lee's.
        parts = re.split(r"/| - |\(\d+\)", os.path.splitext(path)[0].removesuffix(".ipynb"))
        parts += [piece for part in parts for piece in part.split("_")]
        names = set(map(words, parts))
        yield from (Claim(person, path) for person in people if person.tag in names)


class Moodle:
    sample = "Ann Lee_123_assignsubmission_file/work.ipynb"

    def person(self, *cells: str) -> Person | None:
        identifier, name, address = cells
        number = re.fullmatch(r"\D+(\d+)", identifier)  # it changes with each assignment
        return Person(name, address, number[1]) if number and name and "@" in address else None

    def claims(self, path: str, people: list[Person], files: Files) -> Iterator[Claim]:
        if match := re.match(r"(.*?)_(\d+)_assignsubmission_[a-z]+_?/?(.+)", path):
            owner, number, name = match.groups()
            for person in people:  # a group's folder has a number too, but not a person's name
                letters = words(owner).replace(" ", "")
                if person.tag == number and all(w in letters for w in words(person.name).split()):
                    yield Claim(person, name)


class Canvas:
    sample = "leeann_456_7890_work.ipynb"

    def person(self, *cells: str) -> Person | None:
        name, number, _ = cells
        login = words(name).replace(" ", "")
        return Person(f"{login}_{number}", number, number) if number.isdecimal() else None

    def claims(self, path: str, people: list[Person], files: Files) -> Iterator[Claim]:
        if match := re.match(r"[^/]+?_(\d+)_(?:\d+_)?(.+)", path.rpartition("/")[2]):
            yield from (Claim(person, match[2]) for person in people if person.tag == match[1])


class Blackboard:
    sample = "Homework_alee_attempt_2027-03-01-14-30-00_work.ipynb"

    def person(self, *cells: str) -> Person | None:
        return Person(cells[0], cells[0], cells[0].lower()) if cells[0] else None

    def claims(self, path: str, people: list[Person], files: Files) -> Iterator[Claim]:
        if time := _TIME.search(path):
            title_and_user = path[: time.start()].rsplit("_", 2)[0].lower()
            name = path[time.end() :].partition("_")[2]
            # Both may have a _ in them. The receipt starts with "Name: Ann Lee (ann_lee)", and
            # without one, the title is known by being the same in all the files.
            receipt = files.get(f"{path[: time.end()]}.txt", b"").lower()
            for person in people:
                if not title_and_user.endswith(f"_{person.tag}"):
                    continue
                if receipt:
                    confirmed = f"({person.tag})".encode() in receipt
                else:
                    title = title_and_user.removesuffix(person.tag).rpartition("/")[2]
                    confirmed = all(
                        title in other.lower() for other in files if _TIME.search(other)
                    )
                if confirmed:
                    yield Claim(person, name, time[0])


Platform = Plain | Moodle | Canvas | Blackboard
