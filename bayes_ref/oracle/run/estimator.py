"""A classifier in scikit-learn's shape as a candidate, used afresh and used again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate

from ...errors import BayesRefError, show
from ..cases import of_estimator as uses
from ..plan import Plan
from ..problem import CONTIGUOUS, Problem
from ..values import Leaf, Options, leaves, like
from .function import Call, Candidate, options_among, parameters_of
from .runner import Outcome, read_output

# Each kind of output and its method, the one that shows most errors first.
METHODS = {
    "proba": "predict_proba",
    "log_proba": "predict_log_proba",
    "scores": "decision_function",
    "label": "predict",
}
_OF_ROWS = ("weights", "batches", "missing", "loss")  # these are no settings of an object
_MOST_NUMBERS = 50_000  # in a case that every method is given; the first is given all


class Estimator(Candidate):
    """Each case is run on a new object from ``make``, once for each method that gives an output."""

    def __init__(self, make: Callable[..., object], plan: Plan, output: str | None) -> None:
        subject = plan.subject
        if not subject.learns_classes:
            raise BayesRefError(f"{subject.name} is no classifier; give its function to check()")
        if not callable(make):
            raise BayesRefError(f"give the class, or a function that makes one, not {show(make)}")
        super().__init__(make, plan)
        self.name = "make" if self.name in ("model", "other") else self.name  # those are variables
        self.takes_any, self._all_parameters = False, parameters_of(make)
        named = options_among(self._all_parameters, subject, after=0)
        self.parameters = {name: own for name, own in named.items() if name not in _OF_ROWS}
        model = make(**self.keywords(plan.problem({}, {})))
        self._offered = [own for own, method in METHODS.items() if hasattr(model, method)]
        self.outputs = [own for own in self._offered if output in (own, None)]
        if not (self.outputs and hasattr(model, "fit")):
            wanted = METHODS.get(output or "", "predict_proba or predict")
            raise BayesRefError(f"{show(model)} needs the methods fit and {wanted}; add them")
        self._takes = {
            method: {parameter.name for parameter in parameters_of(getattr(model, method))}
            for method in ("fit", "partial_fit")
            if hasattr(model, method)
        }
        self._has_weights = "sample_weight" in self._takes["fit"] and "weights" in subject.options
        of_rows = ["weights"] * self._has_weights + ["batches"] * ("partial_fit" in self._takes)
        self.declared = (*self.parameters, *of_rows)

    def untried(self) -> dict[str, str]:
        """Return what the class offers and no case tries, each with the reason."""
        others = [own for own in self._offered if own not in self.outputs]
        found = {METHODS[own]: "output= chooses another method" for own in others}
        for parameter in self._all_parameters:
            is_named = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
            if is_named and parameter.name not in self.parameters:
                found[f"{parameter.name}="] = (
                    "the subject has no such option, so it keeps its default"
                )
        if "sample_weight" in self._takes["fit"] and not self._has_weights:
            found["sample_weight"] = "the subject has no weights"
        return found

    def ways(self, problem: Problem) -> Iterator[Problem]:
        yield from super().ways(problem)
        for output in self.outputs if problem.size <= _MOST_NUMBERS else ():
            if output != problem.output:
                yield replace(problem, output=output, layout=CONTIGUOUS)

    def method(self, problem: Problem) -> str:
        return METHODS[problem.output or "proba"] if self.outputs[1:] else ""

    def read(self, result: object, problem: Problem) -> Outcome:
        if problem.output != "label" or problem.use not in uses.LABELS_OF:
            return super().read(result, problem)
        outcome = read_output(result, has_labels=True)
        codes = dict(zip(_labels(problem), problem.y))
        given = leaves(outcome.output)
        if strange := [label for label in given if label not in codes]:
            return outcome if outcome.fault else Outcome(None, "mislabelled", show(strange[0]))
        return Outcome(like(outcome.output, (float(codes[label]) for label in given)))

    def calls(self, problem: Problem) -> Iterator[Call]:
        X, y, queries, use = problem.X, problem.y, problem.queries, problem.use
        predict = f"model.{METHODS[problem.output or 'proba']}"
        last = max(y)
        others: Options = {"X": X[::-1], "y": [last - c for c in y]}  # other classes, of one shape
        before = problem.with_values(problem.earlier)
        yield Call(self.name, {}, self.keywords(before), keeps="model")
        if problem.earlier:
            yield from self._fits(before)
            yield Call(predict, {"queries": before.queries})
        if self.keywords(before) != self.keywords(problem):
            yield Call(self.name, {}, self.keywords(problem), keeps="model")
        if use == uses.REFIT:
            weights: Options = {"sample_weight": [1.0 + c for c in y]} if self._has_weights else {}
            fewer: Options = {"X": X, "y": [c % 2 for c in y]}  # which fixed priors may not suit
            yield Call("model.fit", fewer, weights, may_raise=True)
            yield from (Call("model.fit", others), Call(predict, {"queries": queries}))
        if use == uses.FIT_LAST:
            yield from self._fits(problem.with_values({**others, "batches": [len(y)]}))
        for i, fit in enumerate(() if "queries" in problem.earlier else self._fits(problem)):
            if i and use == uses.BETWEEN:  # a class may yet have too few rows
                yield Call(predict, {"queries": queries}, may_raise=True)
            yield fit._replace(in_place=bool(problem.earlier))
        if use == uses.ASKED:
            for output in self.outputs:
                for asked in queries[:1], queries:
                    yield Call(f"model.{METHODS[output]}", {"queries": asked})
        if use == uses.SECOND:
            yield Call(self.name, {}, self.keywords(problem), keeps="other")
            yield Call("other.fit", others)
        yield Call(predict, {"queries": queries}, keeps="result", in_place=bool(problem.earlier))
        if use == uses.KEPT:
            yield Call(predict, {"queries": [X[0], *queries[1:]]})

    def _fits(self, problem: Problem) -> Iterator[Call]:
        """Yield the calls that show the object all the rows."""
        X, y, weights = problem.X, _labels(problem), problem.settings.weights
        batches = problem.settings.batches or [len(X)]
        methods = ["partial_fit" if problem.settings.batches else "fit"] * len(batches)
        if problem.use == uses.FIT_FIRST and set(y[: batches[0]]) == set(y):
            methods[0] = "fit"  # which must see every class
        if weights and "sample_weight" not in self._takes[methods[-1]]:
            batches, methods = [len(X)], ["fit"]
        ends = [0, *accumulate(batches)]
        for method, rows in zip(methods, map(slice, ends, ends[1:])):
            own = weights[rows] if weights else ()
            keywords: Options = {"sample_weight": own} if set(own) - {1} else {}
            if "classes" in self._takes[method]:
                keywords = {
                    **keywords,
                    "classes": [y[problem.y.index(c)] for c in sorted({*problem.y})],
                }
            yield Call(f"model.{method}", {"X": X[rows], "y": y[rows]}, keywords)


def _labels(problem: Problem) -> list[Leaf]:
    """Return the rows' labels as the object gets them."""
    return list(map(uses.LABELS_OF.get(problem.use, int), problem.y))
