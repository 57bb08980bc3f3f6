"""Discriminants written out as coefficients, to inspect and to compare with the slides.

The classifier does not decide through these: expanded about the origin, they lose their
digits when the data lie far from it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from .. import inputs
from ..densities.base import Density
from ..densities.bernoulli import Bernoulli
from ..densities.categorical import Categorical
from ..densities.common import all_of
from ..densities.ellipsoid import Ellipsoid
from ..densities.independent import Independent
from ..densities.multinomial import Multinomial
from ..errors import BayesRefError, error_context
from ..inputs import Label, checks
from ..numerics.arithmetic import INFINITY, Floats, dot, log, log_tau, minus, real, total
from ..numerics.linalg import apply, diagonal
from .classifier import BayesClassifier, checked_model


@dataclass(frozen=True)
class LinearDiscriminant:
    """The function g(x) = wᵀx + w₀.

    For categories, x is in one-hot coding: ``one_hot`` gives each weight's column and value.

    >>> LinearDiscriminant((2.0, 3.0), 1.0)([1, 1])
    6.0
    """

    w: tuple[float, ...]
    w0: float
    one_hot: tuple[tuple[int, Label], ...] = ()
    feature_names: inputs.Names = field(default=None, repr=False, compare=False)

    def __call__(self, x: inputs.Point) -> float:
        x = inputs.by_name(x, self.feature_names)
        if self.one_hot:
            x = self._in_one_hot_coding(x)
        return dot(self.w, inputs.vector(x, len(self.w))) + self.w0

    def __sub__(self, other: LinearDiscriminant) -> LinearDiscriminant:
        """Return gᵢⱼ(x) = gᵢ(x) − gⱼ(x), which knows nothing of a loss."""
        if not isinstance(other, LinearDiscriminant):
            return NotImplemented
        return _difference(self, other, self.one_hot == other.one_hot)

    def _in_one_hot_coding(self, x: object) -> list[float]:
        categories: dict[int, list[Label]] = {}
        for j, value in self.one_hot:
            categories.setdefault(j, []).append(value)
        cells = inputs.cells(x, self.one_hot[-1][0] + 1)
        known = {}
        for j, own in categories.items():
            with error_context(column=j, names=self.feature_names):
                known[j] = checks.known_category(inputs.any_value(cells[j]), own)
        return [float(known[j] == value) for j, value in self.one_hot]


@dataclass(frozen=True)
class QuadraticDiscriminant:
    """The function g(x) = xᵀWx + wᵀx + w₀.

    >>> QuadraticDiscriminant(((-0.5,),), (2.0,), 1.0)(2)
    3.0
    """

    W: tuple[tuple[float, ...], ...]
    w: tuple[float, ...]
    w0: float
    feature_names: inputs.Names = field(default=None, repr=False, compare=False)

    def __call__(self, x: inputs.Point) -> float:
        point = inputs.vector(inputs.by_name(x, self.feature_names), len(self.w))
        return dot(point, apply(self.W, point)) + dot(self.w, point) + self.w0

    def __sub__(self, other: QuadraticDiscriminant) -> QuadraticDiscriminant:
        """Return gᵢⱼ(x) = gᵢ(x) − gⱼ(x), which knows nothing of a loss."""
        if not isinstance(other, QuadraticDiscriminant):
            return NotImplemented
        W = tuple(tuple(minus(a, b)) for a, b in zip(self.W, other.W))
        return replace(_difference(self, other), W=W)


Discriminant = TypeVar("Discriminant", LinearDiscriminant, QuadraticDiscriminant)


def _difference(g: Discriminant, h: Discriminant, same_categories: bool = True) -> Discriminant:
    """Return g less the linear and constant terms of h, which must take the same x."""
    own, others = g.feature_names, h.feature_names
    places = inputs.positions(others, own) if own and others else []
    if len(g.w) != len(h.w) or places != sorted(places) or not same_categories:
        raise BayesRefError(
            "the two discriminants have different columns or categories; take both from one model"
        )
    return replace(g, w=tuple(minus(g.w, h.w)), w0=g.w0 - h.w0)


def quadratic_discriminants(model: BayesClassifier) -> dict[Label, QuadraticDiscriminant]:
    """Return each Gaussian class's gᵢ(x) = ln pᵢ(x) + ln Pᵢ, expanded.

    Wᵢ = −½Σᵢ⁻¹, wᵢ = Σᵢ⁻¹μᵢ and wᵢ₀ = −½μᵢᵀΣᵢ⁻¹μᵢ + cᵢ,
    with cᵢ = −(D/2) ln 2π − ½ ln det Σᵢ + ln Pᵢ. These are the terms of ``quadratic_expansion``.

    >>> from ..densities.normal import Normal
    >>> g = quadratic_discriminants(BayesClassifier([1], {"a": Normal(3, 0.25)}))["a"]
    >>> g.W, g.w
    (((-2.0,),), (12.0,))
    """
    forms = {}
    for label in checked_model(model).classes:
        gaussian = required_gaussian(model, label, "a quadratic discriminant")
        mu, D = gaussian.mean, len(gaussian.mean)
        W = [[-a / 2 for a in gaussian.solve(unit)] for unit in diagonal([1] * D)]
        w = gaussian.solve(mu)
        c = -D * log_tau() / 2 - gaussian.log_sqrt_det + log(model.priors[label])
        rows = tuple(widened(row, model) for row in inputs.widened(W, model.ignored, [real(0)] * D))
        w0 = -dot(mu, w) / 2 + c
        forms[label] = QuadraticDiscriminant(rows, widened(w, model), w0, model.feature_names)
    return forms


def linear_discriminants(model: BayesClassifier) -> dict[Label, LinearDiscriminant]:
    """Return each class's gᵢ(x) = wᵢᵀx + wᵢ₀, less the terms that all classes share.

    It exists for Gaussians with one covariance, and for Bernoulli, categorical and
    multinomial naive Bayes.

    >>> from ..densities.normal import Normal
    >>> linear_discriminants(BayesClassifier([1], {"a": Normal(2, 1)}))["a"]
    LinearDiscriminant(w=(2.0,), w0=-2.0, one_hot=())
    """
    first = checked_model(model).class_densities[0].gaussian
    forms = {}
    for label, density in zip(model.classes, model.class_densities):
        P, gaussian = model.priors[label], density.gaussian
        with error_context(label=label):
            if first and gaussian and first.shares_covariance(gaussian):
                g = _shared_covariance(gaussian, P)
            elif found := discrete_discriminant(density, P):
                g = found
            else:
                raise BayesRefError(
                    "only Gaussians with one covariance and Bernoulli, categorical or multinomial "
                    "naive Bayes are linear; for other Gaussians use quadratic_discriminants"
                )
            if not all(abs(w) < INFINITY for w in g.w):
                raise BayesRefError("a weight is beyond the range of floats; rescale the features")
        forms[label] = replace(_on_all_columns(g, model), feature_names=model.feature_names)
    return forms


def _on_all_columns(g: LinearDiscriminant, model: BayesClassifier) -> LinearDiscriminant:
    """Return g with a weight of zero for each column that the model ignores."""
    if not g.one_hot:
        return replace(g, w=widened(g.w, model))
    weights = {(model.used_columns[j], value): w for (j, value), w in zip(g.one_hot, g.w)}
    weights.update({(j, 0): real(0) for j in model.ignored})
    one_hot = tuple(sorted(weights, key=lambda entry: entry[0]))
    return LinearDiscriminant(tuple(weights[entry] for entry in one_hot), g.w0, one_hot)


def discrete_discriminant(density: Density, P: float) -> LinearDiscriminant | None:
    """Return the discriminant of a class of Bernoulli, categorical or multinomial naive Bayes."""
    parts = density.features if isinstance(density, Independent) else [density]
    if coins := all_of(Bernoulli, parts):
        g = _bernoulli(coins, P)
    elif tables := all_of(Categorical, parts):
        g = _categorical(tables, P)
    elif isinstance(density, Multinomial):
        g = _multinomial(density, P)
    else:
        return None
    if not all(abs(w) < INFINITY for w in g.w):
        raise BayesRefError("a probability is 0, so a weight is infinite; use smoothing")
    return g


def _shared_covariance(gaussian: Ellipsoid, P: float) -> LinearDiscriminant:
    """Return wᵢ = Σ⁻¹μᵢ and wᵢ₀ = −½μᵢᵀΣ⁻¹μᵢ + ln Pᵢ. For Σ = σ²I, wᵢ = μᵢ/σ².

    It equals ``shared_covariance_discriminant``, but solves with Σ's factor and inverts nothing.
    """
    w = gaussian.solve(gaussian.mean)
    return LinearDiscriminant(tuple(w), -dot(gaussian.mean, w) / 2 + log(P))


def _bernoulli(coins: Sequence[Bernoulli], P: float) -> LinearDiscriminant:
    """Return wᵢⱼ = ln(qᵢⱼ/(1 − qᵢⱼ)) and wᵢ₀ = ln Pᵢ + ∑ⱼ ln(1 − qᵢⱼ), for qᵢⱼ = P(xⱼ = 1|Cᵢ).

    It equals ``bernoulli_discriminant``, but takes the fitted 1 − q, which keeps its digits.
    """
    log_ones, log_zeros = [log(coin.p) for coin in coins], [log(coin.q) for coin in coins]
    return LinearDiscriminant(tuple(minus(log_ones, log_zeros)), log(P) + total(log_zeros))


def _multinomial(density: Multinomial, P: float) -> LinearDiscriminant:
    """Return wᵢⱼ = ln θᵢⱼ and wᵢ₀ = ln Pᵢ. Two classes' difference is their log posterior odds."""
    return LinearDiscriminant(tuple(map(log, density.probabilities)), log(P))


def _categorical(tables: Sequence[Categorical], P: float) -> LinearDiscriminant:
    """Return one weight ln θ for each value of each column, and wᵢ₀ = ln Pᵢ."""
    one_hot = tuple((j, value) for j, table in enumerate(tables) for value in table.probabilities)
    w = tuple(log(tables[j].probabilities[value]) for j, value in one_hot)
    return LinearDiscriminant(w, log(P), one_hot)


def required_gaussian(model: BayesClassifier, label: Label, purpose: str) -> Ellipsoid:
    """Return the mean and covariance of a class that has to be Gaussian."""
    if gaussian := model.class_densities[model.classes.index(label)].gaussian:
        return gaussian
    family = type(model.densities[label]).__name__
    raise BayesRefError(f"{purpose} needs Gaussian densities, not {family}")


def widened(w: Floats, model: BayesClassifier) -> tuple[float, ...]:
    """Return w with a zero for each column that the model ignores."""
    return tuple(inputs.widened(w, model.ignored, real(0)))
