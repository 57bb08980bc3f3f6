"""Plots of classifiers, densities, mixtures and bounds, as SVG."""

from .chernoff import plot_chernoff
from .classifier import plot_classifier
from .curves import plot_densities
from .figure import Figure, side_by_side
from .mixture import plot_mixture

__all__ = [
    "Figure",
    "plot_chernoff",
    "plot_classifier",
    "plot_densities",
    "plot_mixture",
    "side_by_side",
]
