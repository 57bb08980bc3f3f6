"""One call of a subject, with all that decides its right answer."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

from ..decision.classifier import BayesClassifier
from ..formulas.domains import SHARES
from ..inputs.checks import in_order
from ..numerics.arithmetic import FloatRows
from .dtypes import DType
from .subjects.record import Argument, Settings, Subject
from .values import Leaf, Options, Value, normalised, numbers, parts, rows

CONTIGUOUS, TRANSPOSED, STRIDED = LAYOUTS = "contiguous", "transposed", "strided"


@dataclass(frozen=True)
class Problem:
    """``varied`` names the options that the candidate must be given, and cannot assume.

    A ``large`` problem is well conditioned, so that a model in floats may give its answer.
    ``planned`` names the options that the cases made with it fix or vary. ``layout`` is that of
    the candidate's arrays, and ``use`` says what else is done with an estimator. The candidate is
    first called with the ``earlier`` values of some arguments or options, if there are any.
    """

    subject: Subject
    inputs: Options
    options: Options
    output: str | None
    dtype: DType
    floor: float
    varied: tuple[str, ...] = ()
    large: bool = False
    model: BayesClassifier | None = None
    planned: tuple[str, ...] = ()
    atol: float = 0
    layout: str = CONTIGUOUS
    use: str = ""
    earlier: Options = field(default_factory=dict, compare=False)

    @cached_property
    def settings(self) -> Settings:
        return self.subject.settings(self.options)

    def option(self, name: str) -> Value:
        """Return an option as a candidate gets it."""
        value: Value = getattr(self.settings, name)
        if value is None and name == "batches":
            return [self.count("rows")]
        if value is None and name == "loss":
            classes = range(self.count("classes"))
            return [[float(k != i) for i in classes] for k in classes]
        return value

    def all_options(self, requested: Iterable[str] = ()) -> Options:
        """Return the options with the values that the truth uses, so that none need be known."""
        asked = {*requested, *self.options}.intersection(self.subject.on_request)
        return {name: self.option(name) for name in sorted([*self.subject.defaults, *asked])}

    @property
    def X(self) -> FloatRows:
        """The rows. Those of naive Bayes may hold None, for a missing value."""
        return rows(self.inputs["X"])

    @property
    def queries(self) -> FloatRows:
        return rows(self.inputs["queries"])

    @property
    def y(self) -> Sequence[int]:
        return cast("Sequence[int]", self.inputs["y"])

    @property
    def labels(self) -> Sequence[int]:
        """Each row's class. Rows without labels are one class."""
        return self.y if self.subject.learns_classes else [0] * self.count("rows")

    def columns_with_kinds(self) -> Iterator[tuple[str, Sequence[float | None]]]:
        """Yield the kind and the cells of each column of X, if the subject has such a table."""
        has_table = self.subject.argument("X").axes == ("rows", "columns")
        return zip(self.kinds, zip(*self.X)) if has_table else iter(())

    @cached_property
    def size(self) -> int:
        """How many numbers the inputs hold."""
        shapes = (map(self.count, own.axes) for own in self.subject.arguments.values())
        return sum(map(math.prod, shapes))

    @cached_property
    def kinds(self) -> list[str]:
        return self.subject.kinds(self.options, self.count("columns"))

    @property
    def is_inference(self) -> bool:
        """Tell whether the subject is a model that is already fitted, or its vectors."""
        return self.subject.is_classifier and not self.subject.learns_classes

    @property
    def has_own_labels(self) -> bool:
        """Tell whether the answers are a fitted model's labels, which may be text."""
        return self.is_inference and self.output == "label"

    @property
    def has_new_category(self) -> bool:
        """Tell whether a query has a category that no row has."""
        columns = enumerate(self.columns_with_kinds() if self.subject.learns_classes else ())
        return any(
            {x[j] for x in self.queries} - {None, *cells}
            for j, (kind, cells) in columns
            if kind == "categorical"
        )

    @property
    def has_windows(self) -> bool:
        return self.subject.has_windows(self.options)

    @property
    def has_covariance(self) -> bool:
        return self.subject.limits_with(self.options).covariance

    def count(self, axis: str) -> int:
        """Return the size of an axis, or 0 if the problem lacks it."""
        if axis == "classes" and self.subject.learns_classes:
            return len(set(self.y))
        for name, value in self.inputs.items():
            for own in self.subject.argument(name).axes:
                if own == axis:
                    return len(parts(value))
                value = parts(value)[0] if value else []
        return len(self.model.classes) if self.model and axis == "classes" else 0

    def with_inputs(self, **changes: Value) -> Problem:
        return replace(self, inputs={**self.inputs, **changes})

    def with_options(self, **changes: Value) -> Problem:
        return replace(self, options={**self.options, **changes})

    def with_values(self, changes: Options) -> Problem:
        """Return the problem with other values of some arguments or options."""
        inputs = {name: value for name, value in changes.items() if name in self.inputs}
        options = {name: value for name, value in changes.items() if name not in inputs}
        return self.with_inputs(**inputs).with_options(**options)

    def keeping(self, axis: str, kept: Sequence[int]) -> Problem:
        """Return the problem with only these entries of an axis, in this order."""
        problem = self
        if axis == "classes" and self.subject.learns_classes:
            chosen = set(kept)
            problem = self.keeping("rows", [i for i, c in enumerate(self.y) if c in chosen])
        inputs, options, earlier = (
            {
                name: _kept(self.subject.argument(name), value, axis, kept)
                for name, value in values.items()
            }
            for values in (problem.inputs, problem.options, problem.earlier)
        )
        if axis == "rows" and self.settings.batches:
            batch = [b for b, size in enumerate(self.settings.batches) for _ in range(size)]
            options["batches"] = list(Counter(batch[i] for i in kept).values())
        return replace(problem, inputs=inputs, options=options, earlier=earlier)

    def recoded(self) -> Problem:
        """Return the problem with labels and categories as codes from 0, none skipped.

        A category that only the queries have comes after all the others.
        """
        if not self.subject.learns_classes:
            return self
        X, queries = [list(row) for row in self.X], [list(x) for x in self.queries]
        for j in (j for j, kind in enumerate(self.kinds) if kind == "categorical"):
            codes = _codes(row[j] for row in X)
            for row in X + queries:
                if row[j] is not None:
                    row[j] = codes.setdefault(row[j], len(codes))
        labels = _codes(self.y)
        return self.with_inputs(X=X, y=[labels[c] for c in self.y], queries=queries)


def _kept(argument: Argument, value: Value, axis: str, kept: Sequence[int]) -> Value:
    if (axis, argument.axes) == ("classes", ("classes", "decisions")) and value:
        # A class takes its own decision with it, and any further decisions stay.
        own = [i for i in kept if i < len(rows(value)[0])]
        further = range(len(parts(value)), len(rows(value)[0]))
        value = _kept(argument, value, "decisions", [*own, *further])

    def cut(value: Value, axes: Sequence[str]) -> Value:
        if axis not in axes or not isinstance(value, list):
            return value
        chosen = [value[i] for i in kept] if axes[0] == axis else value
        if axis in axes[1:]:
            return [cut(part, axes[1:]) for part in chosen]
        are_shares = argument.domain in SHARES
        return normalised(numbers(chosen)) if are_shares and axis == argument.axes[-1] else chosen

    return cut(value, argument.axes)


def _codes(values: Iterable[Leaf]) -> dict[Leaf, int]:
    distinct = in_order(value for value in values if value is not None)
    return {value: code for code, value in enumerate(distinct)}
