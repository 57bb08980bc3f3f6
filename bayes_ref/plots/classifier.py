"""The plot of a classifier: its input is checked here, and drawn on a line or in a plane."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from statistics import median_low, mode

from .. import inputs
from ..decision.classifier import BayesClassifier, checked_model
from ..decision.equation import TEXT
from ..densities.base import checked_columns
from ..errors import BayesRefError
from ..inputs import Cell, Label, Row, checks
from .decisions import Decisions
from .extent import Range, plane_axes
from .figure import Figure
from .in_plane import regions_figure
from .on_line import joints_figure
from .scatter import rows_to_draw
from .spans import Span, extent


def plot_classifier(
    model: BayesClassifier,
    X: inputs.Table | None = None,
    y: Iterable[Label] | None = None,
    *,
    columns: Iterable[int | str] | None = None,
    at: inputs.Point = None,
    x_range: Range = None,
    y_range: Range = None,
    equal_scales: bool = False,
    title: str = "",
) -> Figure:
    """Draw a model's decisions, and the rows ``X`` marked by their labels ``y``.

    One feature gives the curves Pᵢpᵢ(x) with the error shaded, and two give the regions. With
    more, two ``columns`` span a slice through the point ``at``, or else the centre of ``X``.
    ``equal_scales`` gives a unit the same length on both axes of a plane.

    >>> from ..fits.gaussian import fit_qda
    >>> X, y = [0, 1, 2, 3, 5, 7], ["a", "a", "a", "b", "b", "b"]
    >>> "P(error) = 0.0" in plot_classifier(fit_qda(X, y), X, y).svg
    True
    """
    rows = rows_to_draw(X, checked_model(model).feature_names, model.dimension)
    truths = _class_numbers(model, y, len(rows))
    D = model.dimension or (len(rows[0]) if rows else 1)
    names = model.feature_names or [
        "x" if D == 1 else f"x{TEXT.subscript(j + 1)}" for j in range(D)
    ]
    if D == 1:
        if columns is not None or at is not None:
            raise BayesRefError("a model of one feature has no slice; leave out columns and at")
        return joints_figure(Decisions(model), names[0], rows, truths, x_range, y_range, str(title))
    pair = _pair(columns, names)
    point = _point(model, rows, at, pair, D)
    rows = [(row[pair[0]], row[pair[1]]) for row in rows]
    extents = [_extent(model, j) for j in pair]
    axes = plane_axes([names[j] for j in pair], extents, rows, (x_range, y_range), equal_scales)
    held = [f"{names[j]} = {_spelled(point[j])}" for j in range(D) if j not in pair]
    notes = [f"Slice at {', '.join(held)}"] if held else []
    return regions_figure(Decisions(model), axes, pair, point, rows, truths, str(title), notes)


def _class_numbers(model: BayesClassifier, y: Iterable[Label] | None, size: int) -> list[int]:
    """Return each row's class by its number. Without labels, it is the number after the last."""
    if y is None:
        return [len(model.classes)] * size
    labels = inputs.read_rows(inputs.labels(y), checks.label)
    if len(labels) != size:
        raise BayesRefError(f"got {len(labels)} labels for {size} rows; give one per row of X")
    if unknown := [label for label in labels if label not in model.classes]:
        raise BayesRefError(f"the model has no class {unknown[0]!r}; leave out the rows that do")
    return [model.classes.index(label) for label in labels]


def _pair(columns: Iterable[int | str] | None, names: Sequence[str]) -> list[int]:
    D = len(names)
    with suppress(BayesRefError):
        pair = checked_columns(range(D) if columns is None else columns, D, tuple(names))
        if len(pair) == 2:
            return pair
    raise BayesRefError(
        f"a plot shows two of the features {checks.show(list(names))}; give columns=(A, B), "
        "by name or by number from 0, or fit a model to one or two of them"
    )


def _extent(model: BayesClassifier, column: int) -> list[Span | Label]:
    """Return what the classes would show of a column, which is nothing if they ignore it."""
    own = column - sum(j < column for j in model.ignored)
    densities = () if column in model.ignored else model.class_densities
    return [item for density in densities for item in extent(density, own)]


def _point(
    model: BayesClassifier, rows: Sequence[Row], at: object, pair: Sequence[int], D: int
) -> list[Cell]:
    """Return the point that the slice goes through."""
    if at is not None:
        return list(map(inputs.any_value, inputs.cells(inputs.by_name(at, model.feature_names), D)))
    if D > 2 and not rows:
        raise BayesRefError("a slice needs values for the other features; give at=x, or rows X")
    return [None if j in pair else _centre([row[j] for row in rows]) for j in range(D)]


def _centre(cells: Sequence[Cell]) -> Cell:
    """Return the commonest category, or the median: a value that the column really takes."""
    present = sorted((c for c in cells if c is not None), key=lambda c: (isinstance(c, str), c))
    if not present:
        return None
    return mode(present) if isinstance(present[-1], str) else median_low(present)


def _spelled(value: Cell) -> str:
    if value is None:
        return "missing"
    return f"{value:.12g}" if isinstance(value, float) else str(value)
