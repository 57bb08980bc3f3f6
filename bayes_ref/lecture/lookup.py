"""Formulas as text for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

from ..errors import BayesRefError
from . import examples
from .catalogue import Erratum, Formula, errata, formulas
from .search import find
from .source import PACKAGE, Definition, definition, script, worked_example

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


def source(query: str) -> str:
    """Return a script for the best match: its functions, or else its worked example."""
    formula = find(query)[0]
    if formula.functions:
        return script(formula.definitions())
    if formula.examples:
        return examples.script(formula.examples[0])
    raise BayesRefError(f"{formula.id} has no function; leave out --source to read about it")


def _listed(some: Iterable[Formula]) -> str:
    return "\n".join(f"  {formula.id:<31} {formula.title}" for formula in some)


def _paragraphs(formula: Formula, told: set[str]) -> Iterator[str]:
    heading = f"{formula.id}: {formula.title}"
    yield f"{heading}\n{'=' * len(heading)}"
    yield "\n".join(f"    {line}" for line in formula.statement())
    yield from map(_filled, formula.notes())
    yield "\n".join(formula.places())
    for name in formula.errata:
        yield f"Erratum {name}: see above" if name in told else _erratum(errata()[name])
    for function in formula.definitions():
        yield f"{_place(function)}\n\n{textwrap.indent(function.code, '    ')}"
        yield f"Its working:\n\n{textwrap.indent(worked_example(function), '    ')}"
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
    if formula.runs:
        runs = (f"{public} runs {', '.join(code)}" for public, code in formula.runs.items())
        yield _filled(f"In the models, {'; '.join(runs)}. {formula.route}")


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
