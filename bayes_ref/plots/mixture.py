"""A mixture over its data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..densities.mixture import Mixture
from ..densities.user import as_compatible_densities
from ..errors import BayesRefError
from ..inputs import checks
from .curves import Curve, curve_figure
from .decisions import Decisions
from .extent import Range, axis_for, equally_scaled
from .figure import Figure, Panel
from .marks import GREY, Mark, Points, Style, key
from .scatter import MEAN_KEY, ellipse_key, gaussian_marks, placed, read_rows
from .svg import Place

_DISTANCES = (1, 2)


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
    rows = read_rows(X, None, mixture.dimension)
    if (D := mixture.dimension or (len(rows[0]) if rows else 1)) > 2:
        raise BayesRefError(f"a plot shows one or two features, not {D}; fit a mixture to those")
    names = inputs.checked_names(feature_names, D) or inputs.column_names(X)
    labels = [f"component {m}" for m in range(len(mixture.weights))]
    (density,) = as_compatible_densities([mixture])
    if D == 1:
        curves = [Curve("mixture", density), *map(Curve, labels, mixture.parts, mixture.weights)]
        return curve_figure(curves, rows, names[0] if names else "x", x_range, y_range, title)
    across, up = names or ("x₁", "x₂")
    x = axis_for(across, density.extent(0), [row[0] for row in rows], x_range, "x_range")
    y = axis_for(up, density.extent(1), [row[1] for row in rows], y_range, "y_range")
    if equal_scales:
        x, y = equally_scaled(x, y)
    # Responsibilities are posteriors, with the components as classes.
    owner = Decisions(BayesClassifier(mixture.weights, dict(enumerate(mixture.components))))
    places, notes = placed(rows, [x, y])
    owned: dict[int, list[Place]] = defaultdict(list)
    for i, place in places.items():
        owned[owner.at(rows[i])].append(place)
    styles = [*owner.styles, Style(GREY)]
    points = [Points(owned[m], styles[m]) for m in sorted(owned)]
    contours, centres, keys = [], [], []
    for label, part, style in zip(labels, mixture.parts, styles):
        contour, mean = gaussian_marks(part, x, y, _DISTANCES, style, 1.6)
        contours += contour
        centres += mean
        keys.append(key(label, *contour, *[Points([], style)] * bool(rows)))
    if owner.impossible in owned:
        keys.append(key("no component is possible", points[-1]))
    if not points and not contours:
        raise BayesRefError("only Gaussian components have ellipses; give rows X to draw")
    keys += [ellipse_key(_DISTANCES)] * bool(contours) + [MEAN_KEY] * bool(centres)
    notes.insert(0, "Weights " + ", ".join(f"{weight:.2g}" for weight in mixture.weights))
    marks: list[Mark] = [*points, *contours, *centres]
    return Figure((Panel(x, y, marks, keys, str(title), notes, square=True),))
