"""Formulas as text for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

from . import examples
from .catalogue import LECTURES, Erratum, Formula, errata, formulas
from .citations import PACKAGE, Citation, code_for, figures_for
from .notation import plain, plain_math
from .search import find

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
    yield "\n".join(f"    {plain_math(line)}" for line in formula.math)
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
    main, others = code_for(formula)
    for citation in main:
        yield f"{_place(citation)}\n\n{textwrap.indent(citation.source, '    ')}"
    worked = examples.showing(formula.id)
    if worked and not main:
        yield textwrap.indent(examples.script(worked[0]).rstrip(), "    ")
    further = [f"See also {_place(citation)}" for citation in others]
    further += [f"Worked in `bayes-ref example {name}`" for name in worked]
    further += [f"Drawn by {_place(citation)}" for citation in figures_for(formula)]
    if formula.test:
        further.append(f"Demonstrated in the repository by {THEOREMS}::{formula.test}")
    if further:
        yield "\n".join(further)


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


def _place(citation: Citation) -> str:
    return f"{citation.name} in {PACKAGE.replace('.', '/')}/{citation.path}:{citation.line}"


def _filled(prose: str, label: str = "") -> str:
    indent = " " * len(label)
    return textwrap.fill(
        plain(prose), 88, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )
