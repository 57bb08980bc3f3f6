"""A module of formulas as a candidate: which of its functions are which, and all their reports."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches

from ..errors import BayesRefError, show
from ..formulas.sections import FORMULAS
from .plan import checked_plan, names
from .report import Finding, Report
from .run.function import parameters_of
from .subjects import FITTED, subject_named
from .subjects.record import Subject

_ALIKE = 0.88  # of two names' letters: one slip in a name of eight letters, or two in seventeen
_NOT_WRITTEN = "raised NotImplementedError"

# Checks one function, given its subject and the keywords of ``check``.
CheckOne = Callable[[Subject, Callable[..., object], Mapping[str, object]], Report]


class Reports(dict[str, Report]):
    """The reports on a module's functions, by name. It is true only if every one of them agrees."""

    def __bool__(self) -> bool:
        return all(self.values())

    def __str__(self) -> str:
        lacking = len(FORMULAS.keys() - self.keys())
        lines = list(map(_line, self.values()))
        if lacking < len(FORMULAS):  # or else it has only whole classifiers
            lines += ["", f"The port lacks {lacking} of the {len(FORMULAS)} formulas."]
        return "\n".join(lines)

    __repr__ = __str__


def check_port(module: object, keywords: Mapping[str, object], check: CheckOne) -> Reports:
    """Check each function of the module that is named as a formula, or nearly so."""
    port = dict(_ported(module))
    misspelt = dict(_misspelt(module, port))
    if not (port or misspelt):
        raise BayesRefError(
            f"no function in {getattr(module, '__name__', show(module))} is named as a formula; "
            "name them as bayes_ref.formulas does, such as bayes_rule"
        )
    entries = [entry.partition("/") for entry in names(keywords["known"])]
    shared = ["".join(parts) for parts in entries if parts[0] not in port]
    reports = {}
    for name, subject in port.items():
        known = [*shared, *(rest for first, _, rest in entries if first == name)]
        reports[name] = check(subject, getattr(module, name), {**keywords, "known": known})
    # An entry that names no formula need fail for only one.
    met = {
        entry
        for entry in checked_plan(FITTED["mean"], {"known": shared}).known
        if any(report.known and entry not in report.stale for report in reports.values())
    }
    for name, report in reports.items():
        reports[name] = replace(report, stale=tuple(e for e in report.stale if e not in met))
    return Reports({**reports, **misspelt})


def _ported(module: object) -> Iterator[tuple[str, Subject]]:
    """Yield the subject of each function that is not merely imported from this package.

    A helper may well be called ``mean``, so one of ``fitted`` must have its arguments' names too.
    """
    whole = {subject.truth.__name__: subject for subject in FITTED.values()}
    for name in {**FORMULAS, **whole}:
        function = getattr(module, name, None)
        if not callable(function) or _is_ours(function, name):
            continue
        given = [parameter.name for parameter in parameters_of(function)]
        if name in whole and given[: len(whole[name].arguments)] == list(whole[name].arguments):
            yield name, whole[name]
        elif name in FORMULAS:
            yield name, subject_named(FORMULAS[name])


def _is_ours(function: object, name: str) -> bool:
    subject = FITTED.get(name.replace("_", "-"))
    return function is FORMULAS.get(name) or (subject is not None and function is subject.truth)


def _misspelt(module: object, port: Mapping[str, Subject]) -> Iterator[tuple[str, Report]]:
    """Yield a failure for each function whose name is nearly that of a formula which is lacking."""
    lacking = {_letters(name): name for name in FORMULAS if not hasattr(module, name)}
    for name, function in inspect.getmembers(module, inspect.isroutine):
        is_imported = inspect.ismodule(module) and function.__module__ != module.__name__
        if name.startswith("_") or name in FORMULAS or name in port or is_imported:
            continue
        for letters in get_close_matches(_letters(name), lacking, 1, _ALIKE):
            message = (
                f"no formula has this name; did you mean {lacking[letters]}? "
                "A helper's name may start with _"
            )
            finding = Finding("name", False, message, None, None, 0, "", {}, "", "")
            yield name, Report(name, (finding,), (), ("name",), (), {})


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _line(report: Report) -> str:
    if not report.passed and any(f.message.startswith(_NOT_WRITTEN) for f in report.findings):
        return f"{report.subject}: not written"
    return report.summary
