"""Formulas as text for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ..errors import BayesRefError
from . import examples
from .catalogue import Erratum, Formula, classifiers, errata, formulas
from .search import find, named
from .source import (
    PACKAGE,
    Definition,
    definition,
    formulas_called,
    script,
    skeleton,
    with_helpers,
    worked_example,
)

THEOREMS = "tests/lecture/test_theorems.py"

_MOST_SHOWN = 3


def contents() -> str:
    """Return every id and title, in the lectures' order."""
    chapters = groupby(
        [*formulas().values(), *classifiers().values()], lambda formula: formula.chapter
    )
    return "\n\n".join(f"{chapter}\n{_listed(own)}" for chapter, own in chapters)


def report(words: Sequence[str]) -> str:
    """Return the ids' entries, or else the best matches in full and a list of any others."""
    listed = _named(words)
    found = listed or find(" ".join(words))
    shown = len(listed or named(" ".join(words))) or _MOST_SHOWN
    parts: list[str] = []
    told: set[str] = set()
    for formula in found[:shown]:
        parts.append("\n\n".join(_paragraphs(formula, told)))
        told.update(formula.errata)
    if others := found[shown:]:
        parts.append(f"These match too; give an id to see one:\n{_listed(others)}")
    return "\n\n\n".join(parts)


def source(words: Sequence[str]) -> str:
    """Return a script for the ids or the best match: the functions, or else a worked example."""
    first, *others = chosen = _chosen(words)
    if first.examples and not first.functions and not others:
        return examples.script(first.examples[0])
    return script(_definitions(chosen))


def exercise(words: Sequence[str]) -> str:
    """Return the functions of the ids or of the best match, with bodies yet to be written."""
    return skeleton(_definitions(_chosen(words)))


def _named(words: Sequence[str]) -> list[Formula]:
    """Return the formulas, if there are several words and each is an id or a function."""
    found = [named(word) for word in words]
    if len(words) < 2 or not all(found) or named(" ".join(words)):
        return []
    return list({own[0].id: own[0] for own in found}.values())


def _chosen(words: Sequence[str]) -> list[Formula]:
    if len(words) > 1 and any(named(word) for word in words if "-" in word or "_" in word):
        for word in words:
            if not named(word):
                best = find(word)[0].id  # which refuses a misspelt one, with advice
                raise BayesRefError(f"{word!r} is not an id; give one, such as {best}")
    return _named(words) or find(" ".join(words))[:1]


def _definitions(chosen: Sequence[Formula]) -> list[Definition]:
    for formula in chosen:
        if not formula.functions:
            raise BayesRefError(
                f"{formula.id} has no function; read about it with `bayes-ref formula {formula.id}`"
            )
    return [function for formula in chosen for function in formula.definitions()]


def _listed(some: Iterable[Formula]) -> str:
    return "\n".join(f"  {formula.id:<31} {formula.title}" for formula in some)


def _paragraphs(formula: Formula, told: set[str]) -> Iterator[str]:
    heading = f"{formula.id}: {formula.title}"
    yield f"{heading}\n{'=' * len(heading)}"
    yield "\n".join(f"    {line}" for line in formula.statement())
    yield from map(_filled, formula.notes())
    if formula.derivation:
        steps = (_filled(step, f"  {n}. ") for n, step in enumerate(formula.derivation, 1))
        yield "\n".join(["Derivation:", *steps])
    if formula.sections:
        yield "\n".join(formula.places())
    for name in formula.errata:
        yield f"Erratum {name}: see above" if name in told else _erratum(errata()[name])
    for function in formula.definitions():
        if formula in classifiers().values():
            yield from _whole_classifier(function)
        else:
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


def _whole_classifier(function: Definition) -> Iterator[str]:
    yield f"{_place(function)}\n\n{textwrap.indent(function.code, '    ')}"
    yield from (textwrap.indent(own.source, "    ") for own in with_helpers([function])[1:])
    example = function.docstring[function.docstring.index(">>>") :]
    yield f"For example:\n\n{textwrap.indent(example, '    ')}"
    called = ", ".join(formulas_called(function))
    yield _filled(
        f"It calls the formulas {called}. " * bool(called)
        + f"Weights, priors and options are handled in {PACKAGE}/formulas/fitted/samples.py."
    )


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
