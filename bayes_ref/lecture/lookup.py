"""Formulas as text for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

from . import examples
from .catalogue import LECTURES, Erratum, Formula, errata, formulas
from .search import find
from .source import PACKAGE, Definition, definition

THEOREMS = "tests/lecture/test_theorems.py"

_MOST_SHOWN = 3


def contents() -> str:
    """Return every id and title, in the lectures' order."""
    chapters = groupby(formulas().values(), lambda formula: formula.chapter)
    return "\n\n".join(f"{chapter}\n{_listed(own)}" for chapter, own in chapters)


def report(query: str) -> str:
    """Return the best matches in full, and a list of any others."""
    found = find(query)
    parts: list[str] = []
    told: set[str] = set()
    for formula in found[:_MOST_SHOWN]:
        parts.append("\n\n".join(_paragraphs(formula, told)))
        told.update(formula.errata)
    if others := found[_MOST_SHOWN:]:
        parts.append(f"These match too; give an id to see one:\n{_listed(others)}")
    return "\n\n\n".join(parts)


def _listed(some: Iterable[Formula]) -> str:
    return "\n".join(f"  {formula.id:<31} {formula.title}" for formula in some)


def _paragraphs(formula: Formula, told: set[str]) -> Iterator[str]:
    heading = f"{formula.id}: {formula.title}"
    yield f"{heading}\n{'=' * len(heading)}"
    yield "\n".join(f"    {line}" for line in formula.statement())
    for function in formula.definitions():
        yield f"{_place(function)}\n\n{textwrap.indent(function.source, '    ')}"
    if formula.runs:
        yield "\n".join(_route(formula))
    if formula.note:
        yield _filled(formula.note)
    if formula.beyond:
        yield _filled(f"Not on the slides: {formula.beyond}")
    yield "\n".join(
        f'{author.title()}, {LECTURES[author]}: "{section}"'
        for author, sections in formula.sections.items()
        for section in sections
    )
    for key in formula.errata:
        yield f"Erratum {key}: see above" if key in told else _erratum(errata()[key])
    if formula.examples and not formula.functions:
        yield textwrap.indent(examples.script(formula.examples[0]).rstrip(), "    ")
    further = [f"Worked in `bayes-ref example {name}`" for name in formula.examples]
    further += [
        f"Drawn by {_place(definition('lecture.figures.' + name.replace('-', '_')))}"
        for name in formula.figures
    ]
    if formula.test:
        further.append(f"Demonstrated in the repository by {THEOREMS}::{formula.test}")
    if further:
        yield "\n".join(further)


def _route(formula: Formula) -> Iterator[str]:
    yield _filled(f"In the models: {formula.route}".strip())
    for public, names in formula.runs.items():
        yield from (f"  {public} runs {_place(definition(name))}" for name in names)


def _erratum(erratum: Erratum) -> str:
    rows = {
        "printed": erratum.printed,
        "right": erratum.right,
        "case": erratum.case,
        "printed gives": erratum.printed_gives,
        "right gives": erratum.right_gives,
        "note": erratum.note,
    }
    lines = [_filled(text, f"  {name + ':':<15}") for name, text in rows.items() if text]
    return "\n".join([f"Erratum {erratum.id} ({erratum.author}): {erratum.title}", *lines])


def _place(code: Definition) -> str:
    return f"{code.name} in {PACKAGE.replace('.', '/')}/{code.path}"


def _filled(prose: str, label: str = "") -> str:
    indent = " " * len(label)
    return textwrap.fill(
        prose, 88, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )
