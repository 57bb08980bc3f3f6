"""The four ways in."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import deepcopy

from ..errors import BayesRefError
from ..inputs import checks
from .candidate import Candidate
from .case import Case
from .families import Suite, suite
from .own_data import own_case
from .plan import checked_plan
from .report import Report
from .running import run, waived_families
from .subjects import subject_named


def check(
    subject: str | Case | Iterable[Case],
    candidate: Callable[..., object],
    *,
    output: str | None = None,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    allow: Iterable[str] = (),
    **options: object,
) -> Report:
    """Run a candidate on a subject's generated cases, or on the cases given, and report.

    ``output`` says what a classifier returns: "proba" (the default), "log_proba" or "label".
    ``floor`` is the least tolerance, ``allow`` waives families, and further keywords fix the
    reference's options. Options that the candidate names as parameters are varied.

    >>> check("mean", lambda X: [sum(column) / len(X) for column in zip(*X)]).verdict
    'agrees'
    """
    waived = waived_families(allow)
    if isinstance(subject, str):
        named = subject_named(subject)
        runner = Candidate(candidate, named)
        found = suite(
            checked_plan(
                named,
                options,
                output=output,
                dtype=dtype,
                floor=floor,
                seed=seed,
                vary=runner.declared,
            )
        )
    else:
        if options or (output, dtype, seed, floor) != (None, "float64", 0, None):
            raise BayesRefError("a case already has its settings; give them to cases() instead")
        found = Suite(_given(subject), {})
        runner = Candidate(candidate, found.cases[0]._problem.subject)
    return run(found.cases, runner, found.not_run, waived)


def assert_agrees(
    subject: str | Case | Iterable[Case],
    candidate: Callable[..., object],
    *,
    output: str | None = None,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    allow: Iterable[str] = (),
    **options: object,
) -> None:
    """Do as ``check`` does, and raise ``AssertionError`` with the report if there is a finding."""
    __tracebackhide__ = True  # pytest then points at the caller
    report = check(
        subject,
        candidate,
        output=output,
        dtype=dtype,
        seed=seed,
        floor=floor,
        allow=allow,
        **options,
    )
    unasked = not report.passed and set(report.not_run.values()) - {"waived"}
    if report.findings or unasked:
        raise AssertionError(str(report))


def compare(
    subject: str,
    candidate: Callable[..., object],
    *data: object,
    output: str | None = None,
    dtype: str = "float64",
    floor: float | None = None,
    **options: object,
) -> Report:
    """Run a candidate on your own ``data``: the subject's arguments, such as X, y and queries.

    >>> report = compare("minkowski", lambda a, b: abs(a[0] - b[0]) ** 2, [0.0], [3.0])
    >>> report.findings[0].message
    'result is 9.0, not 3.0 ± 3e-12'
    """
    named = subject_named(subject)
    runner = Candidate(candidate, named)
    plan = checked_plan(
        named, options, output=output, dtype=dtype, floor=floor, vary=runner.declared
    )
    found = own_case(plan, data)
    return run(found.cases, runner, found.not_run, set())


def cases(
    subject: str,
    *,
    output: str | None = None,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    vary: Iterable[str] = (),
    **options: object,
) -> list[Case]:
    """Return the cases that ``check`` runs on a candidate that declares the options in ``vary``.

    >>> cases("minkowski")[0]
    <minkowski case shapes/1-column>
    """
    plan = checked_plan(
        subject_named(subject),
        options,
        output=output,
        dtype=dtype,
        floor=floor,
        seed=seed,
        vary=vary,
    )
    return deepcopy(suite(plan).cases)


def _given(given: object) -> list[Case]:
    found = list(given) if isinstance(given, Iterable) else [given]
    chosen = [case for case in found if isinstance(case, Case)]
    if len(chosen) < len(found) or len({case.subject for case in chosen}) != 1:
        raise BayesRefError(
            f"give a subject's name, a case, or cases of one subject; got {checks.show(given)}"
        )
    return chosen
