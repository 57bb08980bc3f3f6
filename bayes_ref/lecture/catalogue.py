"""The lectures' formulas and errata, read from formulas.txt and errata.txt.

Those files hold records parted by blank lines. A record is ``field: value`` lines; a field may
repeat, and an indented line continues the one before. A ``chapter`` record heads those after it.
``math`` is TeX, and so is anything between dollar signs in the other fields.
"""

from __future__ import annotations

import pkgutil
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

LECTURES = {"beigy": "Probabilistic Generative Classifiers", "chakraborty": "Bayesian Learning"}


class Formula(NamedTuple):
    """One id that docstrings cite, with the ``sections`` where each author has it.

    ``beyond`` says what the slides leave out, and ``words`` are more to find it by. Where several
    definitions cite the id, ``code`` names those that compute it. ``test`` demonstrates it.
    """

    id: str
    title: str
    chapter: str
    sections: dict[str, list[str]]
    math: list[str]
    note: str
    beyond: str
    words: str
    errata: list[str]
    code: list[str]
    test: str


class Erratum(NamedTuple):
    """What a slide has, what it should have, and what each gives in one ``case``."""

    id: str
    title: str
    chapter: str
    author: str
    printed: str
    right: str
    case: str
    printed_gives: str
    right_gives: str
    note: str


@cache
def formulas() -> dict[str, Formula]:
    """Return the formulas by id, in the lectures' order.

    >>> formulas()["gaussian-density"].errata
    ['E1']
    """
    return {
        fields["id"][0]: Formula(
            id=fields["id"][0],
            title=fields["title"][0],
            chapter=fields["chapter"][0],
            sections={author: fields[author] for author in LECTURES if fields[author]},
            math=fields["math"],
            note=" ".join(fields["note"]),
            beyond=" ".join(fields["beyond"]),
            words=" ".join(fields["words"]),
            errata=" ".join(fields["errata"]).replace(",", " ").split(),
            code=" ".join(fields["code"]).replace(",", " ").split(),
            test=" ".join(fields["test"]),
        )
        for fields in _records("formulas.txt")
    }


@cache
def errata() -> dict[str, Erratum]:
    """Return the errata by id, those that matter most first.

    >>> errata()["E6"].right_gives
    '3'
    """
    return {
        fields["id"][0]: Erratum(*(" ".join(fields[n.replace("_", "-")]) for n in Erratum._fields))
        for fields in _records("errata.txt")
    }


def _records(file: str) -> Iterator[defaultdict[str, list[str]]]:
    text = (pkgutil.get_data(__name__, file) or b"").decode().replace("\r\n", "\n")
    chapter: list[str] = []
    for record in text.replace("\n  ", " ").split("\n\n"):
        fields = defaultdict(list)
        for line in record.splitlines():
            name, _, value = line.partition(": ")
            fields[name].append(value)
        chapter = fields["chapter"] = fields["chapter"] or chapter
        if fields["id"]:
            yield fields
