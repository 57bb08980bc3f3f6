"""Sufficient statistics in a file. Each exact sum is text: an integer, or a fraction "n/d"."""

from __future__ import annotations

import re
from fractions import Fraction

from ..errors import BayesRefError
from ..fits import sums
from ..fits.columns import KINDS
from ..fits.statistics import SufficientStatistics
from ..inputs import checks
from .families import STATISTICS_TYPE
from .values import Entry, tagged

_STATISTICS = (sums.SIZE, sums.WEIGHTS, sums.MISSING, sums.SUMS, sums.PRODUCTS, sums.COUNTS)
_MOST_DIGITS = 4000  # Python prints no longer integer. Sums of floats need half as many.


def encoded_statistics(statistics: SufficientStatistics) -> dict[str, object]:
    """Return the file's "model". Equal statistics give the same text."""
    held = statistics.accumulator
    return {
        "type": STATISTICS_TYPE,
        "for": statistics.model,
        "has_feature_names": bool(held.names),
        "kinds": held.layout.kind,
        "columns_in_order": held.order is not None,
        "declared_kinds": [[tagged(c), held.kinds[c]] for c in sorted(held.kinds, key=repr)],
        "columns": [[tagged(key), kind] for key, kind in held.model_columns().items()],
        "sums": [
            {
                "label": tagged(label),
                "statistic": statistic,
                "column": tagged(column),
                "keys": list(map(tagged, keys := checks.in_order(terms))),
                "values": [_text(terms[key]) for key in keys],
            }
            for (label, statistic, column), terms in sorted(held.sums().items())
        ],
    }


def decoded_statistics(entry: Entry) -> SufficientStatistics:
    """Return the statistics that a file's "model" describes."""
    keys = ("for", "has_feature_names", "kinds", "columns_in_order", "declared_kinds", "columns")
    model, named, kind, in_order, declared, listed, stored = entry.fields(
        *keys, "sums", besides=["type"]
    )
    columns = _kinds(listed)
    if len({type(key) for key in columns}) > 1:
        listed.expected("columns that all have names, or all have numbers")
    kinds = (kind.text() or _kinds(declared)) if model.text() == "naive-bayes" else None
    names = list(columns) if named.flag() else None
    statistics = entry.built(SufficientStatistics, model.text(), feature_names=names, kinds=kinds)
    held = statistics.accumulator
    if not set(columns.values()) <= ({held.layout.kind} if held.layout.kind else {"", *KINDS}):
        listed.expected(f"kinds of column that {model.text()} takes")
    held.columns = dict(zip(held.names or columns, columns.values()))
    held.order = tuple(held.columns) if in_order.flag() else None
    found = stored.each(lambda one: _named_terms(one, held.columns))
    held.sums().update(stored.paired([name for name, _ in found], [terms for _, terms in found]))
    labels = [label for (label, _, _), _ in found]
    held.labels = {label: type(label) for label in stored.built(checks.classes, labels)}
    if not all(held.sums().get((label, sums.SIZE, "")) for label in held.labels):
        stored.refuse("a class has no size")
    return statistics


def _named_terms(
    entry: Entry, columns: dict[sums.ColumnKey, str]
) -> tuple[tuple[checks.Label, str, sums.ColumnKey], sums.Terms]:
    label, statistic, column, keys, values = entry.fields(
        "label", "statistic", "column", "keys", "values"
    )
    if (name := statistic.text()) not in _STATISTICS:
        statistic.expected(f"one of {', '.join(_STATISTICS)}")
    c, terms = _column_key(column), entry.paired(keys.each(Entry.label), values.each(_exact))
    if c not in (columns if name in (sums.PRODUCTS, sums.COUNTS) else [""]):
        column.expected("a column that this statistic can have")
    if name != sums.COUNTS and not terms.keys() <= ({""} if name == sums.SIZE else columns.keys()):
        keys.expected("keys that this statistic can have")
    if name not in (sums.SUMS, sums.PRODUCTS) and min(terms.values(), default=0) <= 0:
        values.expected("positive weights")
    return (label.label(), name, c), terms


def _kinds(entry: Entry) -> dict[sums.ColumnKey, str]:
    pairs = entry.each(lambda pair: pair.each(lambda part: part))
    if any(len(pair) != 2 for pair in pairs):
        entry.expected("pairs of a column and its kind")
    return entry.paired([_column_key(key) for key, _ in pairs], [kind.text() for _, kind in pairs])


def _column_key(entry: Entry) -> sums.ColumnKey:
    return entry.integer() if isinstance(entry.value, float) else entry.text()


def _text(x: sums.Exact) -> str:
    if max(abs(x.numerator), x.denominator).bit_length() > 3 * _MOST_DIGITS:  # 2³ < 10
        raise BayesRefError("cannot save sums of so many digits; add the rows as floats")
    return str(x)


def _exact(entry: Entry) -> sums.Exact:
    digits = f"[0-9]{{0,{_MOST_DIGITS}}}"
    if not re.fullmatch(f"-?[0-9]{digits}(/[1-9]{digits})?", entry.text()):
        entry.expected('an integer or a fraction, such as "3/4"')
    return Fraction(entry.text()) if "/" in entry.text() else int(entry.text())
