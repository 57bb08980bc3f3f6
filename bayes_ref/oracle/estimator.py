"""A classifier in scikit-learn's shape as a candidate, used afresh and used again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate

from ..errors import BayesRefError, show
from .arrays import Arrays
from .candidate import Call, Candidate, parameters_of
from .expectation import Case
from .families import family_cases
from .plan import Plan
from .problem import Problem
from .subject import Subject
from .values import Options

REUSE = "reuse"

# Each kind of output and its method, the one that shows most errors first.
_METHODS = {
    "proba": "predict_proba",
    "log_proba": "predict_log_proba",
    "scores": "decision_function",
    "label": "predict",
}
_REFIT, _CHANGED, _KEPT, _SECOND = (
    "fitted-twice",
    "one-query-changed",
    "earlier-output",
    "second-object",
)
_BETWEEN, _WEIGHTED = "between-batches", "weighted-batches"


class Estimator(Candidate):
    """Each case is run on a new object from ``make``."""

    def __init__(
        self,
        make: Callable[[], object],
        subject: Subject,
        output: str | None,
        arrays: Arrays | None,
    ) -> None:
        if not subject.learns_classes:
            raise BayesRefError(f"{subject.name} is no classifier; give its function to check()")
        if not callable(make):
            raise BayesRefError(f"give the class, or a function that makes one, not {show(make)}")
        super().__init__(make, subject, arrays)
        self.name = "make" if self.name in ("model", "other") else self.name  # those are variables
        model = make()
        outputs = [
            own for own in _METHODS if hasattr(model, _METHODS[own]) and output in (own, None)
        ]
        if not (outputs and hasattr(model, "fit")):
            wanted = _METHODS.get(output or "", "predict_proba or predict")
            raise BayesRefError(f"{show(model)} needs the methods fit and {wanted}; add them")
        self.output = outputs[0]
        self._takes = {
            method: {parameter.name for parameter in parameters_of(getattr(model, method))}
            for method in ("fit", "partial_fit")
            if hasattr(model, method)
        }
        has_weights = "sample_weight" in self._takes["fit"] and "weights" in subject.options
        self.declared = ("weights",) * has_weights + ("batches",) * ("partial_fit" in self._takes)

    def calls(self, problem: Problem) -> Iterator[Call]:
        X, y, queries, use = problem.X, problem.y, problem.queries, problem.use
        predict = f"model.{_METHODS[self.output]}"
        last = max(y)
        others: Options = {"X": X[::-1], "y": [last - c for c in y]}  # other classes, of one shape
        changed = list(queries)
        if changed:
            changed[len(changed) // 2] = X[0]
        yield Call(self.name, {}, keeps="model")
        if use == _REFIT:
            weights: Options = {"sample_weight": [1.0 + c for c in y]}
            fewer: Options = {"X": X, "y": [c % 2 for c in y]}  # which fixed priors may not suit
            yield Call(
                "model.fit", fewer, weights if "weights" in self.declared else {}, may_raise=True
            )
            yield from (Call("model.fit", others), Call(predict, {"queries": queries}))
        for i, fit in enumerate(self._fits(problem)):
            if i and use == _BETWEEN:  # a class may yet have too few rows
                yield Call(predict, {"queries": queries}, may_raise=True)
            yield fit
        if use == _SECOND:
            yield from (Call(self.name, {}, keeps="other"), Call("other.fit", others))
        if use == _CHANGED:
            yield Call(predict, {"queries": changed})
        yield Call(predict, {"queries": queries}, keeps="result", in_place=use == _CHANGED)
        if use == _KEPT:
            yield Call(predict, {"queries": changed})

    def _fits(self, problem: Problem) -> Iterator[Call]:
        batches, weights = problem.settings.batches, problem.settings.weights
        method = "partial_fit" if batches else "fit"
        ends = [0, *accumulate(batches or [len(problem.X)])]
        for rows in map(slice, ends, ends[1:]):
            keywords: Options = {"sample_weight": weights[rows]} if weights else {}
            if "classes" in self._takes[method]:
                keywords = {**keywords, "classes": sorted(set(problem.y))}
            yield Call(f"model.{method}", {"X": problem.X[rows], "y": problem.y[rows]}, keywords)

    def reuse_cases(self, plan: Plan) -> Iterator[Case]:
        """Yield ordinary cases again, each with something done to the object before or after."""
        families = dict.fromkeys((_REFIT, _CHANGED, _KEPT, _SECOND), "repeats")
        families[_BETWEEN] = "batches"
        if "sample_weight" in self._takes.get("partial_fit", ()):
            families[_WEIGHTED] = "weights"
        for use, family in families.items():
            for case in family_cases(plan, family).cases[:1]:
                problem = replace(case.problem, use=use)
                if use == _WEIGHTED:
                    problem = problem.with_options(batches=[len(problem.X) - 7, 7])
                yield Case(REUSE, use, False, problem, case.truth)
