"""Tell whether another implementation is right, and if not, why not.

It is a pipeline, and each stage imports only from those before it: ``subjects``, ``truth``,
``cases``, ``run``, ``judge``, ``shrink``, ``explain`` and ``report``. ``checking`` joins them.
"""

from .api import assert_agrees, cases, check, check_estimator, check_formulas, check_model, compare
from .cases.case import Case
from .ports import Reports
from .report import Finding, Report
from .report.vectors import read_vectors

__all__ = [
    "Case",
    "Finding",
    "Report",
    "Reports",
    "assert_agrees",
    "cases",
    "check",
    "check_estimator",
    "check_formulas",
    "check_model",
    "compare",
    "read_vectors",
]
