"""Queries for a model that is already fitted. Its own answers are the truth."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, cycle, islice, product
from operator import mul
from random import Random

from ... import inputs
from ...decision.classifier import BayesClassifier, checked_model
from ...densities.base import Density
from ...densities.multinomial import Multinomial
from ...densities.neighbor import NeighborLikelihood
from ...errors import BayesRefError
from ...numerics.precision import is_precise
from ..plan import Plan
from ..problem import Problem
from ..subjects import models
from ..subjects.record import THOUSAND
from ..truth import WorkedTruth
from ..truth.sensitivity import largest_change
from ..truth.ties import Answers
from ..values import Leaf, leaves, numbers, rows
from . import TYPICAL, check_families
from .boundaries import LEAST_LEAD, TOLERANCES_OF_LEAD, close_calls
from .case import Case, Suite

Query = list[Leaf]

_POINTS, _PAIRS = 120, 45  # typical queries, and pairs of decisions to search between
_WORDS = 30  # in a typical document
_SPARE = 16  # neighbours beyond the k-th to look for ties in
_ULPS = 8  # far enough to cross any edge that rounding could put on the other side


def model_suite(plan: Plan, model: BayesClassifier, queries: object = None) -> Suite:
    """Return the cases for a model. ``queries`` stand in for draws from its densities."""
    check_families(plan)
    if is_precise():
        raise BayesRefError("a model is checked in floats; call this outside `with precise():`")
    fitted = _Fitted(plan, checked_model(model), queries)
    points, choice = fitted.points, fitted.rng.choice
    typical = fitted.sure(points)
    if not typical:
        raise BayesRefError(
            f"the model has no sure answer in {plan.dtype.name} at any typical query; "
            "give some as queries=, or rescale the data"
        )
    sensitivity = max(map(fitted.sensitivity, typical))
    margin = max(LEAST_LEAD, TOLERANCES_OF_LEAD * max(plan.floor, plan.dtype.margin * sensitivity))
    close = fitted.sure(fitted.close_calls(typical, margin))
    wanted = [
        (TYPICAL, "from-each-class", typical),
        ("close-call", "each-boundary", close),
        ("repeats", "one-query", typical[:1]),
        ("repeats", "first", typical[:4]),
        ("repeats", "again", typical[:4]),
        ("repeats", "one-query-changed", [*typical[:2], typical[-1], *typical[3:4]]),
        ("repeats", "other-queries", typical[-4:]),
        ("far-query", "tail", [fitted.far(x, 12) for x in typical[:8]]),
        (
            "far-query",
            "beside-near-ones",
            [*typical[:2], *(fitted.far(x, 70) for x in typical[:8])],
        ),
    ]
    if plan.large:
        batch = [choice(typical + close) for _ in range(THOUSAND)]
        wanted.append(("many-queries", f"{THOUSAND}-queries", batch))
    not_run = {}
    if model.skips_missing and (plan.settings.missing or "missing" in plan.varied):
        holed = [[None if fitted.rng.random() < 0.3 else v for v in x] for x in typical[:16]]
        wanted.append(("missing", "in-queries", holed))
    elif model.skips_missing:
        not_run["missing"] = "missing is not a parameter of the candidate"
    cases = [
        fitted.case(family, name, kept)
        for family, name, asked in wanted
        if (kept := fitted.sure(asked))
    ]
    made = {case.family for case in cases}
    unsure = [family for family, _, _ in wanted if family not in made]
    return Suite(cases, {**not_run, **dict.fromkeys(unsure, "no such query has a sure answer")})


class _Fitted:
    def __init__(self, plan: Plan, model: BayesClassifier, given: object) -> None:
        self.plan, self.model, self.rng = plan, model, Random(f"model {plan.seed}")
        points = self._drawn() if given is None else _read(model, given)
        self.points = [leaves(plan.dtype.rounded(x)) for x in points]
        self.real = [
            kind == "number" and None not in xs and any(x % 1 for x in numbers(list(xs)))
            for kind, xs in zip(model.feature_kinds or ["number"] * len(points[0]), zip(*points))
        ]
        columns = [
            sorted(numbers(list(xs))) if r else [0] for xs, r in zip(zip(*points), self.real)
        ]
        self.sizes = [abs(xs[len(xs) // 2]) for xs in columns]
        self.spreads = [xs[len(xs) * 5 // 6] - xs[len(xs) // 6] for xs in columns]
        self._known: dict[tuple[Leaf, ...], tuple[list[float] | None, float]] = {}

    def _drawn(self) -> list[Query]:
        densities = self.model.class_densities
        points = list(map(self._draw, islice(cycle(densities), max(_POINTS, 2 * len(densities)))))
        for x, j in product(points, self.model.ignored):
            x.insert(j, 0.0)
        return points

    def _draw(self, density: Density) -> Query:
        if isinstance(density, NeighborLikelihood):
            a = density.search.rows[self.rng.choice(sorted(density.members))]
            b, t = self.rng.choice(density.search.rows), self.rng.uniform(0, 0.4)
            return [u + t * (v - u) for u, v in zip(a, b)]
        if isinstance(density, Multinomial):
            return list(density.sample(self.rng, trials=_WORDS))
        try:
            return _cells(inputs.cells(density.sample(self.rng)))
        except BayesRefError as error:
            raise BayesRefError(f"{error}, or give some typical rows as queries=") from None

    def close_calls(self, typical: Sequence[Query], margin: float) -> list[Query]:
        """Search between each two decisions, and then between any queries."""
        examples = {self.model.decide(x): x for x in typical}.values()
        pairs = list(combinations(examples, 2))
        points = [x for pair in self.rng.sample(pairs, min(len(pairs), _PAIRS)) for x in pair]
        problem, count = self.problem(typical), 2 * len(points) + 12
        return close_calls(
            problem,
            [*points, *typical],
            count,
            real=self.real,
            margin=margin,
            random=self.rng.random,
        )

    def far(self, x: Query, reach: float) -> Query:
        """Move x by so many spreads, or make a document so many times as long."""
        if isinstance(self.model.class_densities[0], Multinomial):
            return [(n or 0) * round(reach) for n in numbers(x)]
        steps = (reach * spread * self.rng.uniform(-0.7, 0.7) for spread in self.spreads)
        return self._moved(x, steps)

    def _moved(self, x: Query, steps: Iterable[float]) -> Query:
        cells = zip(x, steps, self.real)
        return [v + step if real and isinstance(v, (int, float)) else v for v, step, real in cells]

    def problem(self, queries: Sequence[Query]) -> Problem:
        problem = replace(self.plan.problem({"queries": list(queries)}, {}), model=self.model)
        return (
            problem.with_options(loss=[*map(list, self.model.loss_matrix)])
            if self.model.loss
            else problem
        )

    def case(self, family: str, name: str, queries: Sequence[Query]) -> Case:
        problem = self.problem(queries)
        if family == "missing":
            problem = replace(problem.with_options(missing=True), varied=self.plan.varied)
        if isinstance(self.model.class_densities[0], Multinomial):
            words = max(math.fsum(filter(None, x)) for x in rows(list(queries)))
            problem = replace(problem, floor=problem.floor * max(1, words / _WORDS))
        sensitivity = max(map(self.sensitivity, queries))
        answers = Answers([self._answer(x)[0] for x in queries], (), sensitivity)
        return Case((family,), name, family == "far-query", problem, WorkedTruth(problem, answers))

    def sure(self, queries: Iterable[Query]) -> list[Query]:
        """Keep the queries that have an answer, and one that rounding cannot upset."""
        dtype, kept = self.plan.dtype, []
        for x in queries:
            with suppress(BayesRefError):  # too far out for the type
                x = leaves(dtype.rounded(x))
                if dtype.margin * self.sensitivity(x) < dtype.meaningless:
                    kept.append(x)
        return kept

    def sensitivity(self, x: Query) -> float:
        return self._answer(x)[1]

    def _answer(self, x: Query) -> tuple[list[float] | None, float]:
        if (key := tuple(x)) not in self._known:
            (answer,) = models.log_posteriors(self.model, [x])
            sure = answer is not None and not self._has_tied_neighbors(x)
            self._known[key] = answer, self._largest_change(x, answer or []) if sure else math.inf
        return self._known[key]

    def _largest_change(self, x: Query, answer: list[float]) -> float:
        """The parameters are rounded as well as x, so an ulp is at least a typical value's."""
        ulps = [
            self.plan.dtype.epsilon * max(abs(v), size) if isinstance(v, float) else 0
            for v, size in zip(x, self.sizes)
        ]
        signs = [self.rng.choice([-_ULPS, _ULPS]) for _ in x]
        ways = (signs, [-s for s in signs], [_ULPS] * len(x)) if any(self.real) else ()
        moved = models.log_posteriors(self.model, (self._moved(x, map(mul, w, ulps)) for w in ways))
        scales = [max(1, abs(v)) for v in answer]
        return max((largest_change(answer, own, scales) for own in moved), default=0.0) / _ULPS

    def _has_tied_neighbors(self, x: Query) -> bool:
        """Tell whether rows of several classes contend for the k-th place."""
        densities = [p for p in self.model.class_densities if isinstance(p, NeighborLikelihood)]
        if not densities:
            return False
        search, k = densities[0].search, densities[0].k
        nearest = search.nearest(x, min(k + _SPARE, len(search.rows)))
        rounding = _ULPS * self.plan.dtype.epsilon * math.fsum(map(abs, numbers(x)))
        reach = nearest[k - 1].distance
        tied = {
            n.row for n in nearest if abs(n.distance - reach) <= rounding + self.plan.floor * reach
        }
        is_contended = any(n.row in tied for n in nearest[k:])
        has_more = nearest[-1].row in tied and len(nearest) < len(search.rows)
        return is_contended and (has_more or not any(tied <= p.members for p in densities))


def _read(model: BayesClassifier, given: object) -> list[Query]:
    found = inputs.table(inputs.raw_rows(given, model.feature_names))
    inputs.read_rows(found, model.read)  # the model names any cell that it cannot take
    return list(map(_cells, found))


def _cells(row: Iterable[object]) -> Query:
    return list(map(inputs.any_value, row))
