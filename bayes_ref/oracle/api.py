"""The oracle's public functions. ``check`` explains the keywords that they share.

Each hands its keywords on as its ``locals()``, of which the plan reads those that it knows.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Union

from ..decision.classifier import BayesClassifier
from ..errors import BayesRefError, show
from ..inputs import Table
from .cases import WAIVED, all_cases, large_suite, small_suite
from .cases.case import Case, Suite, joined
from .cases.of_estimator import estimator_cases
from .cases.of_model import model_suite
from .cases.own_data import own_case
from .checking import UNVARIED, given_suites, run
from .plan import KEYWORDS, Arrays, Plan, checked_plan
from .ports import Reports, check_port
from .report import Report
from .run.estimator import Estimator
from .run.function import Candidate
from .subjects import MODEL, subject_named
from .subjects.record import Subject
from .values import Options, literal

Named = Union[str, Callable[..., object]]  # a subject's name, or a formula

_LONGEST = 1000  # characters of a keyword's value in a printed call
_OF_CASES = ("output", "dtype", "seed", "floor", "options")  # the keywords that decide the cases


def check(
    subject: Named | Case | Iterable[Case],
    candidate: Callable[..., object],
    *,
    output: str | None = None,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    allow: Iterable[str] = (),
    known: Iterable[str] = (),
    atol: float = 0,
    hard: bool = True,
    large: bool = True,
    arrays: Arrays | None = None,
    **options: object,
) -> Report:
    """Run a candidate on the cases of a subject or a formula, or on the cases given, and report.

    ``output`` says what a classifier returns: "proba" (the default), "log_proba", "scores" or
    "label". ``floor`` is the least relative tolerance, and ``atol`` an absolute allowance on each
    number. ``allow`` waives families, ``hard=False`` the hard cases, and ``large=False`` the large
    ones, which take most of the time. The families or case ids in ``known`` still run, and must
    fail. With ``arrays``, such as ``numpy.array``, the candidate gets arrays in several memory
    layouts. Further keywords fix the truth's options. Options that the candidate names as
    parameters are varied.

    >>> check("mean", lambda X: [sum(column) / len(X) for column in zip(*X)]).verdict
    'agrees'
    """
    return _check(subject, candidate, locals())


def assert_agrees(
    subject: Named | Case | Iterable[Case],
    candidate: Callable[..., object],
    *,
    output: str | None = None,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    allow: Iterable[str] = (),
    known: Iterable[str] = (),
    atol: float = 0,
    hard: bool = True,
    large: bool = True,
    arrays: Arrays | None = None,
    **options: object,
) -> None:
    """Do as ``check`` does, and raise ``AssertionError`` with the report if there is a finding.

    It warns if the candidate has an option that the given cases were made without.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    report = _check(subject, candidate, locals())
    obstacles = set(report.not_run.values()) - {WAIVED, UNVARIED}
    if report.findings or report.stale or (report.verdict == "inconclusive" and obstacles):
        raise AssertionError(str(report))
    if unvaried := [option for option, why in report.not_run.items() if why == UNVARIED]:
        warnings.warn(f"{', '.join(unvaried)}: {UNVARIED}", stacklevel=2)


def check_formulas(
    module: object,
    *,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    allow: Iterable[str] = (),
    known: Iterable[str] = (),
    atol: float = 0,
    hard: bool = True,
    large: bool = True,
    arrays: Arrays | None = None,
) -> Reports:
    """Check each function of a module that is named as a formula, and return the reports by name.

    The result is true only if every report agrees, and prints as a line for each. A function that
    is merely imported from this package is left out, and one with a misspelt name fails. An entry
    of ``known`` may start with one formula's name, as in "sample_variance/large-offset". If it
    does not, it must fail for some formula.
    """
    return check_port(module, locals(), check_function)


def check_estimator(
    subject: str,
    make: Callable[..., object],
    *,
    output: str | None = None,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    allow: Iterable[str] = (),
    known: Iterable[str] = (),
    atol: float = 0,
    hard: bool = True,
    large: bool = True,
    arrays: Arrays | None = None,
    **options: object,
) -> Report:
    """Check a classifier in scikit-learn's shape. ``make()`` gives a new, unfitted one.

    It needs ``fit``. Each of ``predict_proba``, ``predict_log_proba``, ``decision_function`` and
    ``predict`` that it has is called, unless ``output`` chooses one. ``sample_weight`` and
    ``partial_fit`` are tried where they exist, and the options that ``make`` names are varied.
    The family "labels" has labels that are no codes, and "reuse" uses one object several times.
    """
    plan = checked_plan(subject_named(subject), locals())
    runner = Estimator(make, plan, output)
    own_call = _own_call(f"check_estimator({subject!r}, {runner.name}", plan, runner)
    plan = replace(plan, output=runner.outputs[0]).varying(runner.declared, runner.rule)
    own = Suite(list(estimator_cases(plan, runner.outputs)), runner.untried())
    small = joined(small_suite(plan), own)
    small.cases.sort(key=lambda case: case.hard)
    return run(plan, runner, small, partial(large_suite, plan), call_with=own_call)


def check_model(
    model: BayesClassifier,
    candidate: Callable[..., object],
    *,
    output: str = "proba",
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    allow: Iterable[str] = (),
    known: Iterable[str] = (),
    atol: float = 0,
    hard: bool = True,
    large: bool = True,
    arrays: Arrays | None = None,
    missing: bool = False,
    queries: Table | None = None,
) -> Report:
    """Run ``candidate(queries)`` against a model that is already fitted or loaded.

    The queries are drawn from the model, unless you give typical ones. With ``output="label"``
    the answers are the model's decisions, under its loss. ``missing`` adds queries with None.

    >>> from ..fits.gaussian import fit_lda
    >>> model = fit_lda([0, 1, 2, 4, 5, 6], list("aaabbb"))
    >>> check_model(model, lambda X: ["ab"[x > 3] for (x,) in X], output="label").verdict
    'agrees'
    """
    own: Options = {"missing": True} if missing else {}
    plan = checked_plan(MODEL, {**locals(), "options": own})
    runner = Candidate(candidate, plan)
    plan = plan.varying(runner.declared)
    start = f"check_model(model, {runner.name}" + ("" if queries is None else ", queries=queries")
    own_call = _own_call(start, plan, runner)
    return run(plan, runner, model_suite(plan, model, queries), call_with=own_call)


def compare(
    subject: Named,
    candidate: Callable[..., object],
    *data: object,
    output: str | None = None,
    dtype: str = "float64",
    floor: float | None = None,
    known: Iterable[str] = (),
    atol: float = 0,
    hard: bool = True,
    arrays: Arrays | None = None,
    **options: object,
) -> Report:
    """Run a candidate on your own ``data``: the subject's arguments, such as X, y and queries.

    >>> report = compare("minkowski", lambda a, b: abs(a[0] - b[0]) ** 2, [0.0], [3.0])
    >>> report.findings[0].message
    'result is 9.0, not 3.0 ± 3e-12'
    """
    plan = checked_plan(subject_named(subject), locals())
    runner = Candidate(candidate, plan)
    plan = plan.varying(runner.declared)
    start = f"compare({plan.subject.name!r}, {runner.name}, {', '.join(plan.subject.arguments)}"
    return run(
        plan, runner, own_case(plan, data, options), call_with=_own_call(start, plan, runner)
    )


def cases(
    subject: Named,
    *,
    output: str | None = None,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    vary: Iterable[str] = (),
    allow: Iterable[str] = (),
    hard: bool = True,
    large: bool = True,
    **options: object,
) -> list[Case]:
    """Return the cases that ``check`` runs on a candidate that declares the options in ``vary``.

    >>> cases("minkowski")[0]
    <minkowski case shapes/1>
    """
    plan = checked_plan(subject_named(subject), locals()).varying(vary)
    return [case.copy() for case in all_cases(plan)]


def check_function(
    subject: Subject,
    candidate: Callable[..., object],
    keywords: Mapping[str, object],
    timeout: float = 0,
) -> Report:
    """Run a function on a subject's cases. A ``timeout`` limits the seconds of each call."""
    plan = checked_plan(subject, keywords)
    runner = Candidate(candidate, plan, timeout)
    plan = plan.varying(runner.declared, runner.rule)
    own_call = _own_call(f"check({subject.name!r}, {runner.name}", plan, runner)
    return run(plan, runner, small_suite(plan), partial(large_suite, plan), call_with=own_call)


def _check(
    subject: Named | Case | Iterable[Case],
    candidate: Callable[..., object],
    keywords: Mapping[str, object],
) -> Report:
    if isinstance(subject, str) or callable(subject):
        return check_function(subject_named(subject), candidate, keywords)
    if any(keywords[name] != KEYWORDS[name] for name in _OF_CASES):
        raise BayesRefError("a case already has its settings; give them to cases() instead")
    given = _given(subject)
    plan = checked_plan(given[0].problem.subject, keywords)
    runner = Candidate(candidate, plan)
    own_call = partial(_call, f"cases({given[0].subject!r}, ...", {})
    suites = given_suites(given, runner.declared)
    return run(plan, runner, *suites, call_with=own_call, is_complete=False)


def _own_call(start: str, plan: Plan, runner: Candidate) -> Callable[[Options], str]:
    """Return what writes the caller's own call, which has this ``start``, with more keywords."""
    arrays = f", arrays={runner.arrays_name}" if runner.arrays else ""
    return partial(_call, start + arrays, plan.own_keywords())


def _call(start: str, keywords: Options, conventions: Options) -> str:
    texts = {name: literal(value) for name, value in {**keywords, **conventions}.items()}
    short = (f"{name}={text if len(text) < _LONGEST else name}" for name, text in texts.items())
    return f"oracle.{start}, {', '.join(short)})"


def _given(given: object) -> list[Case]:
    found = list(given) if isinstance(given, Iterable) else [given]
    chosen = [case for case in found if isinstance(case, Case)]
    if len(chosen) < len(found) or len({case.subject for case in chosen}) != 1:
        raise BayesRefError(
            f"give a subject's name, a case, or cases of one subject; got {show(given)}"
        )
    return chosen
