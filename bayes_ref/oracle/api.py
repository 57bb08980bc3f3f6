"""The oracle's public functions. ``check`` explains the keywords that they share."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Union

from ..decision.classifier import BayesClassifier
from ..errors import BayesRefError, show
from ..formulas.sections import FORMULAS
from ..inputs import Table
from .arrays import Arrays
from .candidate import Candidate
from .derived import is_subject
from .estimator import Estimator
from .expectation import Case
from .families import WAIVED, Suite, suite
from .families.fitted import model_suite
from .own_data import own_case
from .plan import Plan, checked_plan, names
from .report import Report
from .running import UNVARIED, given_suite, run
from .subjects import MODEL, subject_named
from .terms import Terms, checked_terms
from .values import Options, Value, literal

Named = Union[str, Callable[..., object]]  # a subject's name, or a formula

_LONGEST = 1000  # characters of a keyword's value in a printed call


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
    arrays: Arrays | None = None,
    **options: object,
) -> Report:
    """Run a candidate on the cases of a subject or a formula, or on the cases given, and report.

    ``output`` says what a classifier returns: "proba" (the default), "log_proba", "scores" or
    "label". ``floor`` is the least relative tolerance, and ``atol`` an absolute allowance on each
    number. ``allow`` waives families, and ``hard=False`` all the hard ones. The families or case
    ids in ``known`` still run, and must fail. With ``arrays``, such as ``numpy.array``, the
    candidate gets arrays in several memory layouts. Further keywords fix the reference's options.
    Options that the candidate names as parameters are varied.

    >>> check("mean", lambda X: [sum(column) / len(X) for column in zip(*X)]).verdict
    'agrees'
    """
    terms = checked_terms(allow, known, atol, hard)
    if not (isinstance(subject, str) or callable(subject)):
        if options or (output, dtype, seed, floor) != (None, "float64", 0, None):
            raise BayesRefError("a case already has its settings; give them to cases() instead")
        given = _given(subject)
        runner = Candidate(candidate, given[0].problem.subject, arrays)
        call = partial(_call, f"cases({given[0].subject!r}, ...", {})
        return run(given[0].subject, given_suite(given, runner.declared), runner, terms, call)
    named = subject_named(subject)
    runner = Candidate(candidate, named, arrays)
    plan = checked_plan(
        named, options, output=output, dtype=dtype, floor=floor, seed=seed, vary=runner.declared
    )
    return _run(
        f"check({named.name!r}, {runner.name}", suite(plan, terms.waived), plan, runner, terms
    )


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
    arrays: Arrays | None = None,
    **options: object,
) -> None:
    """Do as ``check`` does, and raise ``AssertionError`` with the report if there is a finding.

    It warns if the candidate has an option that the given cases were made without.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    report = check(
        subject,
        candidate,
        output=output,
        dtype=dtype,
        seed=seed,
        floor=floor,
        allow=allow,
        known=known,
        atol=atol,
        hard=hard,
        arrays=arrays,
        **options,
    )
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
    arrays: Arrays | None = None,
) -> dict[str, Report]:
    """Check each function of a module that is named as a formula, and return the reports by name.

    A formula that takes a function is left out, and so is one that is merely imported from this
    package. An entry of ``known`` may start with one formula's name, as in
    "sample_variance/large-offset". If it does not, it must fail for some formula.
    """
    found = {name: getattr(module, name, None) for name in FORMULAS if is_subject(FORMULAS[name])}
    port = {
        name: function
        for name, function in found.items()
        if callable(function) and function is not FORMULAS[name]
    }
    if not port:
        raise BayesRefError(
            f"no function in {getattr(module, '__name__', show(module))} is named as a formula "
            "that takes numbers; name them as bayes_ref.formulas does, such as bayes_rule"
        )
    entries = [entry.partition("/") for entry in names(known)]
    shared = checked_terms(allow, ["".join(parts) for parts in entries if parts[0] not in port])
    reports = {
        name: check(
            FORMULAS[name],
            function,
            dtype=dtype,
            seed=seed,
            floor=floor,
            allow=shared.allow,
            known=[*shared.known, *(rest for first, _, rest in entries if first == name)],
            atol=atol,
            hard=hard,
            arrays=arrays,
        )
        for name, function in port.items()
    }
    failed = {part for r in reports.values() for id in r.known for part in (id, id.split("/")[0])}
    met = failed.intersection(shared.known)
    return {
        name: replace(report, stale=tuple(entry for entry in report.stale if entry not in met))
        for name, report in reports.items()
    }


def check_estimator(
    subject: str,
    make: Callable[[], object],
    *,
    output: str | None = None,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    allow: Iterable[str] = (),
    known: Iterable[str] = (),
    atol: float = 0,
    hard: bool = True,
    arrays: Arrays | None = None,
    **options: object,
) -> Report:
    """Check a classifier in scikit-learn's shape. ``make()`` gives a new, unfitted one.

    It needs ``fit``, and one of ``predict_proba``, ``predict_log_proba``, ``decision_function``
    and ``predict``: the first that it has, unless ``output`` chooses. ``sample_weight`` and
    ``partial_fit`` are tried where they exist. The family "reuse" fits one object twice, predicts
    between batches, repeats a call with one query changed, and looks again at an earlier output.
    """
    terms, named = checked_terms(allow, known, atol, hard), subject_named(subject)
    runner = Estimator(make, named, output, arrays)
    plan = checked_plan(
        named,
        options,
        output=runner.output,
        dtype=dtype,
        floor=floor,
        seed=seed,
        vary=runner.declared,
    )
    found = suite(plan, terms.waived)
    found.cases.extend(runner.reuse_cases(plan))
    return _run(f"check_estimator({subject!r}, {runner.name}", found, plan, runner, terms)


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
    terms, runner = checked_terms(allow, known, atol, hard), Candidate(candidate, MODEL, arrays)
    options = {"missing": True} if missing else {}
    plan = checked_plan(
        MODEL, options, output=output, dtype=dtype, floor=floor, seed=seed, vary=runner.declared
    )
    return _run(
        f"check_model(model, {runner.name}", model_suite(plan, model, queries), plan, runner, terms
    )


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
    terms, named = checked_terms((), known, atol, hard), subject_named(subject)
    runner = Candidate(candidate, named, arrays)
    plan = checked_plan(
        named, options, output=output, dtype=dtype, floor=floor, vary=runner.declared
    )
    start = f"compare({named.name!r}, {runner.name}, {', '.join(named.arguments)}"
    return _run(start, own_case(plan, data, options), plan, runner, terms)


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
    **options: object,
) -> list[Case]:
    """Return the cases that ``check`` runs on a candidate that declares the options in ``vary``.

    >>> cases("minkowski")[0]
    <minkowski case shapes/1-column>
    """
    named, terms = subject_named(subject), checked_terms(allow, hard=hard)
    plan = checked_plan(
        named, options, output=output, dtype=dtype, floor=floor, seed=seed, vary=vary
    )
    return [case.copy() for case in suite(plan, terms.waived).cases]


def _run(start: str, found: Suite, plan: Plan, runner: Candidate, terms: Terms) -> Report:
    """Run the cases. The report may repeat the caller's own call, which has this ``start``."""
    settings: Mapping[str, tuple[Value, Value]] = {
        "output": (plan.output or "proba", "proba"),
        "dtype": (plan.dtype.name, "float64"),
        "seed": (plan.seed, 0),
        "floor": (plan.floor, plan.dtype.floor),
        "allow": (sorted(terms.allow), []),
        "known": (list(terms.known), []),
        "atol": (terms.atol, 0),
        "hard": (terms.hard, True),
    }
    changed = {name: own for name, (own, default) in settings.items() if own != default}
    start += f", arrays={runner.arrays_name}" if runner.arrays else ""
    call = partial(_call, start, {**changed, **plan.fixed})
    return run(plan.subject.name, found, runner, terms, call)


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
