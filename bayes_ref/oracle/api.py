"""The oracle's public functions."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import cast

from ..decision.classifier import BayesClassifier
from ..errors import BayesRefError
from ..inputs import Table, checks
from .candidate import Candidate
from .expectation import Case
from .families import Suite, suite
from .families.fitted import model_suite
from .own_data import own_case
from .plan import Plan, checked_plan
from .report import Report
from .running import run, waived_families
from .subjects import MODEL, subject_named
from .values import Options, Value, literal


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

    ``output`` says what a classifier returns: "proba" (the default), "log_proba", "scores" or
    "label". ``floor`` is the least tolerance, ``allow`` waives families, and further keywords fix
    the reference's options. Options that the candidate names as parameters are varied.

    >>> check("mean", lambda X: [sum(column) / len(X) for column in zip(*X)]).verdict
    'agrees'
    """
    waived = waived_families(allow)
    if not isinstance(subject, str):
        if options or (output, dtype, seed, floor) != (None, "float64", 0, None):
            raise BayesRefError("a case already has its settings; give them to cases() instead")
        given = _given(subject)
        runner = Candidate(candidate, given[0].unpacked()[0].subject)
        call = partial(_call, f"cases({given[0].subject!r}, ...", {})
        return run(given[0].subject, Suite(given, {}), runner, waived, call)
    named = subject_named(subject)
    runner = Candidate(candidate, named)
    plan = checked_plan(
        named, options, output=output, dtype=dtype, floor=floor, seed=seed, vary=runner.declared
    )
    call = partial(_call, f"check({subject!r}, {runner.name}", _keywords(plan, waived))
    return run(subject, suite(plan, waived), runner, waived, call)


def check_model(
    model: BayesClassifier,
    candidate: Callable[..., object],
    *,
    output: str = "proba",
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    allow: Iterable[str] = (),
    missing: bool = False,
    queries: Table | None = None,
) -> Report:
    """Run ``candidate(queries)`` against a model that is already fitted or loaded.

    The queries are drawn from the model, unless you give typical ones. With ``output="label"``
    the answers are the model's decisions, under its loss. ``missing`` adds queries with None.

    >>> from ..classifiers.gaussian import fit_lda
    >>> model = fit_lda([0, 1, 2, 4, 5, 6], list("aaabbb"))
    >>> check_model(model, lambda X: ["ab"[x > 3] for (x,) in X], output="label").verdict
    'agrees'
    """
    waived, runner = waived_families(allow), Candidate(candidate, MODEL)
    options = {"missing": True} if missing else {}
    plan = checked_plan(
        MODEL, options, output=output, dtype=dtype, floor=floor, seed=seed, vary=runner.declared
    )
    call = partial(_call, f"check_model(model, {runner.name}", _keywords(plan, waived))
    return run(MODEL.name, model_suite(plan, model, queries), runner, waived, call)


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
    start = f"compare({subject!r}, {runner.name}, {', '.join(named.arguments)}"
    call = partial(_call, start, _keywords(plan, set()))
    return run(subject, own_case(plan, data, options), runner, (), call)


def cases(
    subject: str,
    *,
    output: str | None = None,
    dtype: str = "float64",
    seed: int = 0,
    floor: float | None = None,
    vary: Iterable[str] = (),
    allow: Iterable[str] = (),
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
    # The caller may change them. This is a deep copy, and many times quicker than deepcopy.
    return cast("list[Case]", pickle.loads(pickle.dumps(suite(plan, waived_families(allow)).cases)))


def _keywords(plan: Plan, waived: set[str]) -> Options:
    """Return the settings that differ from the defaults."""
    settings: Mapping[str, tuple[Value, Value]] = {
        "output": (plan.output or "proba", "proba"),
        "dtype": (plan.dtype.name, "float64"),
        "seed": (plan.seed, 0),
        "floor": (plan.floor, plan.dtype.floor),
        "allow": (sorted(waived), []),
    }
    return {
        **{name: own for name, (own, default) in settings.items() if own != default},
        **plan.fixed,
    }


def _call(start: str, keywords: Options, conventions: Options) -> str:
    texts = {name: literal(value) for name, value in {**keywords, **conventions}.items()}
    short = (f"{name}={text if len(text) < 600 else name}" for name, text in texts.items())
    return f"oracle.{start}, {', '.join(short)})"


def _given(given: object) -> list[Case]:
    found = list(given) if isinstance(given, Iterable) else [given]
    chosen = [case for case in found if isinstance(case, Case)]
    if len(chosen) < len(found) or len({case.subject for case in chosen}) != 1:
        raise BayesRefError(
            f"give a subject's name, a case, or cases of one subject; got {checks.show(given)}"
        )
    return chosen
