"""Roughly how long a model takes to score, so that a command can warn of the wait.

The constants are microseconds, fitted to timings of CPython on one core. They read no clock,
so that a table gets the same models on every machine.
"""

from __future__ import annotations

from typing import NamedTuple

LONG = 5  # seconds of work that are worth a word of warning


class Work(NamedTuple):
    """So many ``fits`` to so many ``rows`` each, and then ``tested`` decisions in all."""

    fits: int
    rows: int
    columns: int
    classes: int
    tested: int

    def seconds(self, model: str) -> float:
        N, D, M = self.rows, self.columns, self.classes
        fit, decision = N * (2 + 0.5 * D) + 20 * M * D, 15 + M * (3 + 0.3 * D)
        if model in ("qda", "predictive"):
            fit += (0.1 * N + 2 * M) * D**2
            decision += (0.07 if D < 100 else 0.3) * M * D**2  # wide rows may need more digits
        elif model == "lda":
            fit += (0.1 * N + 2) * D**2
            decision += 0.07 * D**2
        elif model in ("bernoulli-nb", "categorical-nb", "multinomial-nb"):
            fit += N * D
            decision += 0.7 * M * D
        elif model == "parzen":
            decision += N * (0.7 + 0.015 * D)
        elif model == "knn":  # in a few columns, a tree passes over most rows
            decision += min(N, 30 * 2 ** min(D, 30)) * (0.8 + 0.015 * D)
        elif model == "mixtures":  # three starts of some forty steps
            fit += 120 * N * (20 + 0.3 * D**2)
            decision += 0.14 * M * D**2
        return (self.fits * fit + self.tested * decision) / 1e6


def duration(seconds: float) -> str:
    """Return a rough time in words.

    >>> duration(23), duration(200), duration(9000)
    ('20 seconds', '3 minutes', '2 hours')

    """
    if seconds < 90:
        return f"{max(5, round(seconds, -1)):.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:,.0f} hours"
