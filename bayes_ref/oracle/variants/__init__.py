"""Known variants of each subject: other conventions, common slips, and the slides' misprints."""

from __future__ import annotations

from collections.abc import Iterator

from ..nested import Nested
from ..problem import Problem
from .base import Variant
from .bayes import bayes_variants, count_variants
from .floors import floor_variants
from .gaussian import chernoff_variants, em_variants, gaussian_variants
from .options import option_variants

__all__ = ["Variant", "variants"]


def variants(problem: Problem, output: Nested) -> Iterator[Variant]:
    """Yield the variants that could apply, the plainest first."""
    yield from option_variants(problem)
    if problem.subject.is_classifier:
        yield from bayes_variants(problem)
        yield from count_variants(problem)
    if problem.subject.name == "em-step":
        yield from em_variants()
    if problem.subject.name == "chernoff-exponent":
        yield from chernoff_variants()
    yield from gaussian_variants(problem)
    yield from floor_variants(problem, output)
