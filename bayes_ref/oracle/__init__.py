"""Tell whether another implementation is right, and if not, why not."""

from .api import assert_agrees, cases, check, check_estimator, check_formulas, check_model, compare
from .expectation import Case
from .report import Finding, Report
from .vectors import read_vectors

__all__ = [
    "Case",
    "Finding",
    "Report",
    "assert_agrees",
    "cases",
    "check",
    "check_estimator",
    "check_formulas",
    "check_model",
    "compare",
    "read_vectors",
]
