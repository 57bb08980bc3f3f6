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
from .extent import Range, axis_for, equally_scaled
from .figure import Figure, Panel
from .marks import GREY, Lines, Mark, Points, Style, key
from .scatter import MEAN_KEY, ellipse_key, ellipses, mean_marks, placed, read_rows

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
    if D == 1:
        curves = [
            Curve("mixture", mixture),
            *map(Curve, labels, mixture.components, mixture.weights),
        ]
        return curve_figure(curves, rows, names[0] if names else "x", x_range, y_range, title)
    (density,) = as_compatible_densities([mixture])
    x, y = (
        axis_for(name, density.extent(j), [row[j] for row in rows], given, option)
        for j, name, given, option in zip(
            (0, 1), names or ("x₁", "x₂"), (x_range, y_range), ("x_range", "y_range")
        )
    )
    if equal_scales:
        x, y = equally_scaled(x, y)
    # Responsibilities are posteriors, with the components as classes.
    owner = Decisions(BayesClassifier(mixture.weights, dict(enumerate(mixture.components))))
    places, notes = placed(rows, [x, y])
    owners = {i: owner.at(rows[i]) for i in places}
    points, contours, centres, keys = [], [], [], []
    for m, style in enumerate([*owner.styles, Style(GREY)]):
        sample: list[Mark] = []
        if m < len(labels) and (rings := ellipses(mixture.components[m], x, y, _DISTANCES)):
            contours.append(Lines(rings, style, 1.6))
            sample.append(contours[-1])
        centres += mean_marks(mixture.components[m], x, y) if m < len(labels) else []
        if own := [places[i] for i in places if owners[i] == m]:
            points.append(Points(own, style))
        if m < len(labels) or own:
            words = labels[m] if m < len(labels) else "no component is possible"
            keys.append(key(words, *sample, *[Points([], style)] * bool(rows)))
    if not points and not contours:
        raise BayesRefError("only Gaussian components have ellipses; give rows X to draw")
    keys += [ellipse_key(_DISTANCES)] * bool(contours) + [MEAN_KEY] * bool(centres)
    notes.insert(0, "Weights " + ", ".join(f"{weight:.2g}" for weight in mixture.weights))
    marks: list[Mark] = [*points, *contours, *centres]
    return Figure((Panel(x, y, marks, keys, str(title), notes, square=True),))
