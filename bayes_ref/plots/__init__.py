"""Plots of classifiers, densities, mixtures, bounds and ROC curves, as SVG."""

from .chernoff import plot_chernoff
from .classifier import plot_classifier
from .curves import plot_densities
from .figure import Figure, side_by_side
from .mixture import plot_mixture
from .roc import plot_roc

__all__ = [
    "Figure",
    "plot_chernoff",
    "plot_classifier",
    "plot_densities",
    "plot_mixture",
    "plot_roc",
    "side_by_side",
]
