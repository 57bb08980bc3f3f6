"""The lectures' formulas and errata, read from formulas.txt, fitted.txt and errata.txt.

Those files hold records parted by blank lines. A record is ``field: value`` lines; a field may
repeat, and an indented line continues the one before. A ``chapter`` record heads those after it.

A formula's text is the first paragraph of its function's docstring, in ``formulas/``. Only an id
that has no function has ``math`` lines here. ``functions`` lists them where there are several.
A ``runs`` line is a public name, a colon, and the dotted names of the code that runs for it.
"""

from __future__ import annotations

import pkgutil
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .source import Definition, literal_function

LECTURES = {"beigy": "Probabilistic Generative Classifiers", "chakraborty": "Bayesian Learning"}


class Formula(NamedTuple):
    """One id of the index, with the ``sections`` where each author has it.

    A search of Beigy's slides for the term in ``slide`` finds the right one of a long section.
    ``beyond`` says what the slides leave out, a ``derivation`` has the steps that they leave to the
    student, and ``words`` are more to find it by. ``route`` says why the models compute it another
    way, and ``runs`` names their code. ``test`` demonstrates it.
    """

    id: str
    title: str
    chapter: str
    sections: dict[str, list[str]]
    slide: str
    math: list[str]
    functions: list[str]
    note: str
    beyond: str
    derivation: list[str]
    words: str
    route: str
    runs: dict[str, list[str]]
    errata: list[str]
    examples: list[str]
    figures: list[str]
    test: str

    def definitions(self) -> list[Definition]:
        """Return the literal functions, each after those that it calls."""
        return list(map(literal_function, self.functions))

    def statement(self) -> list[str]:
        """Return the lines of the formula.

        >>> formulas()["evidence"].statement()
        ['p(x) = ∑ₖ p(x|Cₖ) P(Cₖ)']
        """
        paragraphs = [function.docstring.split("\n\n")[0] for function in self.definitions()]
        return self.math or "\n".join(paragraphs).splitlines()

    def notes(self) -> list[str]:
        """Return the note, the remarks in the functions' docstrings, and what the slides lack."""
        docstrings = (function.docstring.partition(">>>")[0] for function in self.definitions())
        remarks = [part for docstring in docstrings for part in docstring.split("\n\n")[1:]]
        beyond = self.beyond and f"Not on the slides: {self.beyond}"
        return [" ".join(text.split()) for text in (self.note, *remarks, beyond) if text]

    def places(self) -> list[str]:
        """Return where each author has it."""
        slide = {"beigy": self.slide and f', the slide with "{self.slide}"', "chakraborty": ""}
        return [
            f'{author.title()}, {LECTURES[author]}: "{section}"{slide[author]}'
            for author, sections in self.sections.items()
            for section in sections
        ]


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
    return {fields["id"][0]: _formula(fields) for fields in _records("formulas.txt")}


@cache
def classifiers() -> dict[str, Formula]:
    """Return the whole classifiers and estimates by name. Each has an id such as ``fitted.qda``.

    >>> classifiers()["em-step"].functions
    ['fitted.em_step']
    """
    found = {}
    for fields in _records("fitted.txt"):
        (name,) = fields["id"]
        function = f"fitted.{name.replace('-', '_')}"
        found[name] = _formula(fields)._replace(id=function, functions=[function])
    return found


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


def _formula(fields: defaultdict[str, list[str]]) -> Formula:
    def text(name: str) -> str:
        return " ".join(fields[name])

    def names(listed: str) -> list[str]:
        return listed.replace(",", " ").split()

    runs = [line.partition(":") for line in fields["runs"]]
    return Formula(
        id=text("id"),
        title=text("title"),
        chapter=text("chapter"),
        sections={author: fields[author] for author in LECTURES if fields[author]},
        slide=text("slide"),
        math=fields["math"],
        functions=[]
        if fields["math"]
        else names(text("functions") or text("id").replace("-", "_")),
        note=text("note"),
        beyond=text("beyond"),
        derivation=fields["step"],
        words=text("words"),
        route=text("route"),
        runs={public: names(code) for public, _, code in runs},
        errata=names(text("errata")),
        examples=names(text("examples")),
        figures=names(text("figures")),
        test=text("test"),
    )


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
