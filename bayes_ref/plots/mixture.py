"""A mixture over its data."""

from __future__ import annotations

from collections.abc import Iterable

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..densities.mixture import Mixture
from ..densities.user import as_compatible_densities
from ..errors import BayesRefError
from ..inputs import checks
from .curves import Curve, curve_figure
from .decisions import Decisions
from .extent import Range, plane_axes
from .figure import Figure, Panel
from .marks import Mark, Points, key
from .scatter import gaussian_marks, placed, rows_to_draw
from .spans import extent

_DISTANCES = (1, 2)  # Mahalanobis, at which each component has an ellipse


def plot_mixture(
    mixture: Mixture,
    X: inputs.Table | None = None,
    *,
    feature_names: Iterable[str] | None = None,
    x_range: Range = None,
    y_range: Range = None,
    equal_scales: bool = False,
    title: str = "",
) -> Figure:
    """Draw a mixture of one or two features.

    One gives the weighted components and their sum. Two give each Gaussian's ellipses, and
    mark each row of ``X`` by the component that is most responsible for it. ``equal_scales``
    gives a unit the same length on both axes of a plane.

    >>> from ..estimation.gaussian_mixture import estimate_mixture
    >>> X = [0, 1, 2, 6, 7, 8]
    >>> plot_mixture(estimate_mixture(X, 2).mixture, X, title="Two clusters")
    <Figure: Two clusters>
    """
    if not isinstance(mixture, Mixture):
        raise BayesRefError(
            f"expected a Mixture, got {checks.show(mixture)}; EM's result holds it as .mixture"
        )
    rows = rows_to_draw(X, None, mixture.dimension)
    if (D := mixture.dimension or (len(rows[0]) if rows else 1)) > 2:
        raise BayesRefError(f"a plot shows one or two features, not {D}; fit a mixture to those")
    names = inputs.checked_names(feature_names, D) or inputs.column_names(X)
    labels = [f"component {m}" for m in range(len(mixture.weights))]
    (density,) = as_compatible_densities([mixture])
    if D == 1:
        curves = [Curve("mixture", density), *map(Curve, labels, mixture.parts, mixture.weights)]
        return curve_figure(curves, rows, names[0] if names else "x", x_range, y_range, title)
    extents = [extent(density, 0), extent(density, 1)]
    x, y = plane_axes(names or ("x₁", "x₂"), extents, rows, (x_range, y_range), equal_scales)
    # Responsibilities are posteriors, with the components as classes.
    owner = Decisions(BayesClassifier(mixture.weights, dict(enumerate(mixture.components))))
    places, notes = placed(rows, [x, y])
    points = owner.points(places, {i: owner.at(rows[i]) for i in places})
    contours, centres, gaussian_keys = gaussian_marks(
        mixture.parts, x, y, _DISTANCES, thickness=1.6
    )
    if not points and not contours:
        raise BayesRefError("only Gaussian components have ellipses; give rows X to draw")
    keys = [
        key(label, contours.get(m), Points([], style) if rows else None)
        for m, (label, style) in enumerate(zip(labels, owner.styles))
    ]
    if owner.impossible in points:
        keys.append(key("no component is possible", points[owner.impossible]))
    notes.insert(0, "Weights " + ", ".join(f"{weight:.2g}" for weight in mixture.weights))
    marks: list[Mark] = [*points.values(), *contours.values(), *centres]
    return Figure((Panel(x, y, marks, keys + gaussian_keys, str(title), notes, square=True),))
