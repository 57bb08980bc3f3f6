"""From the values of a file to a model, through the public constructors and their checks.

A file chooses among the types written here, and can name nothing else.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import LossTable
from ..densities.base import Density
from ..densities.bernoulli import Bernoulli
from ..densities.binomial import Binomial
from ..densities.categorical import Categorical
from ..densities.exponential import Exponential
from ..densities.gaussian import Gaussian
from ..densities.histogram import Histogram
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..densities.multinomial import Multinomial
from ..densities.neighbor import NeighborDensity, NeighborLikelihood
from ..densities.neighbor_search import NeighborSearch
from ..densities.normal import Normal
from ..densities.spherical import SphericalGaussian
from ..densities.student import StudentT
from ..densities.uniform import Uniform
from ..estimation.conjugate import Beta, Dirichlet
from ..inputs.checks import Label
from ..numerics.arithmetic import INFINITY, FloatRows
from .values import Entry

Searches = Sequence[NeighborSearch]


def decoded(model: Entry, searches: Entry) -> BayesClassifier | Density:
    """Return the model that a file's "model" and "searches" describe."""
    read = _classifier if model.field("type").text() == "classifier" else _density
    return read(model, searches.each(_search))


def _classifier(entry: Entry, searches: Searches) -> BayesClassifier:
    names, ignored, loss, classes = entry.fields(
        "feature_names", "ignored_columns", "loss", "classes", besides=["type"]
    )
    rows = classes.each(lambda one: one.fields("label", "prior", "density"))
    labels = [label.label() for label, _, _ in rows]
    return entry.built(
        BayesClassifier,
        classes.paired(labels, [prior.number() for _, prior, _ in rows]),
        classes.paired(labels, [_density(density, searches) for _, _, density in rows]),
        None if loss.value is None else _loss(loss, labels),
        feature_names=None if names.value is None else names.each(Entry.text),
        ignored=ignored.each(Entry.integer),
    )


def _loss(entry: Entry, labels: Sequence[Label]) -> LossTable:
    added, matrix = entry.fields("added_decisions", "matrix")
    decisions = [*labels, *added.each(Entry.label)]
    return matrix.paired(labels, matrix.each(lambda row: row.paired(decisions, row.numbers())))


def _density(entry: Entry, searches: Searches) -> Density:
    kind, built = entry.field("type").text(), entry.built
    fields, inner = partial(entry.fields, besides=["type"]), partial(_density, searches=searches)
    if kind == "normal":
        return built(Normal, *map(Entry.number, fields("mean", "variance")))
    if kind == "gaussian":
        mean, factor = fields("mean", "factor")
        return built(Gaussian.from_factor, mean.numbers(), _square(factor))
    if kind == "spherical-gaussian":
        mean, variance = fields("mean", "variance")
        return built(SphericalGaussian, mean.numbers(), variance.number())
    if kind == "student-t":
        mean, factor, dof = fields("mean", "factor", "dof")
        return built(StudentT, mean.numbers(), _square(factor), dof.number())
    if kind == "uniform":
        return built(Uniform, *map(Entry.number, fields("low", "high")))
    if kind == "exponential":
        return built(Exponential, *map(Entry.number, fields("mean")))
    if kind == "bernoulli":
        p, q = fields("p", "q")
        return built(Bernoulli, p.number(), q=q.number())
    if kind == "binomial":
        trials, p, q = fields("trials", "p", "q")
        return built(Binomial, trials.integer(), p.number(), q=q.number())
    if kind == "categorical":
        values, ps = fields("categories", "probabilities")
        return built(Categorical, entry.paired(values.each(Entry.label), ps.numbers()))
    if kind == "multinomial":
        return built(Multinomial, *map(Entry.numbers, fields("probabilities")))
    if kind == "beta":
        return built(Beta, *map(Entry.number, fields("a", "b")))
    if kind == "dirichlet":
        values, alphas = fields("categories", "alphas")
        return built(Dirichlet, entry.paired(values.each(Entry.label), alphas.numbers()))
    if kind == "independent":
        return built(Independent, fields("parts")[0].each(inner))
    if kind == "mixture":
        weights, components = fields("weights", "components")
        return built(Mixture, weights.numbers(), components.each(inner))
    if kind == "histogram":
        width, origin, bins = fields("width", "origin", "bins")
        pairs = bins.each(lambda one: one.fields("index", "count"))
        indices = [tuple(index.each(Entry.integer)) for index, _ in pairs]
        counts = bins.paired(indices, [count.number() for _, count in pairs])
        return built(Histogram, counts, width.numbers(), origin.numbers())
    if kind == "kernel-density":
        kernel, bandwidth, rows, weights = fields("kernel", "bandwidth", "rows", "weights")
        ws = None if weights.value is None else weights.numbers()
        return built(KernelDensity, rows.rows(), bandwidth.numbers(), kernel.text(), ws)
    if kind == "neighbor-density":
        search, k = fields("search", "k")
        return built(NeighborDensity, _chosen(search, searches), k.integer())
    if kind == "neighbor-share":
        search, k, members = fields("search", "k", "members")
        return built(
            NeighborLikelihood, _chosen(search, searches), k.integer(), members.each(Entry.integer)
        )
    return entry.field("type").expected("the name of a built-in density")


def _search(entry: Entry) -> NeighborSearch:
    p, rows = entry.fields("p", "rows")
    order = INFINITY if p.value == "infinity" else p.number()
    return entry.built(NeighborSearch, rows.rows(), p=order)


def _chosen(number: Entry, searches: Searches) -> NeighborSearch:
    if not 0 <= number.integer() < len(searches):
        number.expected(f"a place among the file's {len(searches)} searches")
    return searches[number.integer()]


def _square(triangle: Entry) -> FloatRows:
    rows = triangle.rows()
    if any(len(row) != i + 1 for i, row in enumerate(rows)):
        triangle.expected("a lower triangle, with rows of 1, 2, 3, ... numbers")
    return [row + [0.0] * (len(rows) - len(row)) for row in rows]
