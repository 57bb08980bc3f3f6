"""Roughly how long a model takes, so that a command can warn of the wait.

It counts operations and reads no clock, so that a table gets the same models on every machine.
"""

from __future__ import annotations

from typing import NamedTuple

LONG = 5  # seconds of work that are worth a word of warning

# An operation is one product in a matrix. The rest is from timings of CPython on one core.
_PER_SECOND = 14e6
_ROW, _CELL = 45, 5  # operations to take up a row, and to use each of its values
_DISTANCE, _COORDINATE = 10, 0.2  # likewise for a distance, whose loop is in C
_FACTORISATION = 25  # of a covariance, in operations for each entry
_EM_PASSES = 3 * 40 * 2 * 2  # starts × steps × components × (E and M)
_TREE_ROWS = 30  # a KD-tree's search visits about 2ᴰ times as many


class Work(NamedTuple):
    """So many ``fits`` to so many ``rows`` each, and then ``tested`` decisions in all."""

    fits: int
    rows: int
    columns: int
    classes: int
    tested: int

    def seconds(self, model: str) -> float:
        N, D, M = self.rows, self.columns, self.classes
        entries = D**2 * {"lda": 1, "qda": M, "predictive": M, "mixtures": M}.get(model, 0)
        distances = {"parzen": N, "knn": min(N, _TREE_ROWS << D)}.get(model, 0)
        passes = _EM_PASSES if model == "mixtures" else 1
        row = _ROW + _CELL * D
        fit = passes * N * (row + D**2 * bool(entries)) + _FACTORISATION * entries
        decision = M * row + entries + distances * (_DISTANCE + _COORDINATE * D)
        return (self.fits * fit + self.tested * decision) / _PER_SECOND


def duration(seconds: float) -> str:
    """Return in rough words a time that is over ``LONG``.

    >>> duration(23), duration(200), duration(9000)
    ('20 seconds', '3 minutes', '2 hours')

    """
    minutes, hours = seconds / 60, seconds / 3600
    if round(minutes) < 2:
        return f"{round(seconds, -1):.0f} seconds"
    return f"{minutes:.0f} minutes" if round(hours) < 2 else f"{hours:,.0f} hours"
