"""One call of a subject, with all that decides its right answer."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from .dtypes import DType
from .nested import Nested, leaves
from .subjects import Options, Subject


@dataclass(frozen=True)
class Problem:
    """``varied`` names the options that the candidate must be given, and cannot assume."""

    subject: Subject
    inputs: Mapping[str, Nested]
    options: Options
    output: str | None
    dtype: DType
    floor: float
    varied: tuple[str, ...] = ()

    def option(self, name: str) -> Nested:
        return self.subject.option(self.options, name)

    def with_inputs(self, **changes: Nested) -> Problem:
        return replace(self, inputs={**self.inputs, **changes})

    def with_options(self, **changes: Nested) -> Problem:
        return replace(self, options={**self.options, **changes})

    @property
    def width(self) -> int:
        """The number of columns."""
        first = self.inputs[self.subject.arguments[0]]
        return len(first[0] if "X" in self.inputs else first)

    @property
    def size(self) -> int:
        """How many numbers the inputs hold."""
        return len(list(leaves(list(self.inputs.values()))))

    @property
    def kinds(self) -> list[str]:
        return self.subject.kinds(self.options, self.width)

    @property
    def has_windows(self) -> bool:
        return self.subject.has_windows(self.options)

    def recoded(self) -> Problem:
        """Return the problem with labels and categories as codes from 0, none skipped.

        A category that only the queries have comes after all the others.
        """
        if not self.subject.is_classifier:
            return self
        X, queries = ([list(row) for row in self.inputs[name]] for name in ("X", "queries"))
        for j in (j for j, kind in enumerate(self.kinds) if kind == "categorical"):
            codes = _codes([row[j] for row in X])
            for row in X + queries:
                if row[j] is not None:
                    row[j] = codes.setdefault(row[j], len(codes))
        labels = _codes(self.inputs["y"])
        return self.with_inputs(X=X, y=[labels[c] for c in self.inputs["y"]], queries=queries)


def _codes(values: list[Nested]) -> dict[Nested, int]:
    distinct = sorted(set(values) - {None}, key=lambda value: (isinstance(value, str), value))
    return {value: code for code, value in enumerate(distinct)}
