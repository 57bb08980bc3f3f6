"""Variants of the Gaussian density. Each replaces every formula that writes that density out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ... import formulas
from ...formulas.fitted.samples import diagonal
from ...formulas.notation import Matrix, Vector, det, exp, inverse, ln, pi, prod
from ...numerics.arithmetic import total
from ..problem import Problem
from .variant import Variant, convention, misprint

LogDensity = Callable[[Vector, Vector, Matrix], float]  # of x, μ and Σ

_MOST_COLUMNS = 20  # a variant writes out even a diagonal Σ, and inverting it costs D³
# The amounts to try for a variance floor, the likeliest first.
USUAL_FLOORS = [float(f"1e-{n}") for n in (9, 6, 8, 12, 10, 7, 5, 4, 3, 2, 11, 15)]


def variants(problem: Problem) -> Iterator[Variant]:
    if problem.count("columns") > _MOST_COLUMNS:
        return
    subject = problem.subject
    if subject.is_classifier or "P" in problem.inputs:
        text = misprint(2, "the discriminant has −(D/2) ln det Σ") + "; it follows from E1"
    else:
        text = misprint(1, "the normaliser has (det Σ)^(D/2)") + "; E9 is the same"
    yield _plus(text, lambda d2, log_det, D: -(D - 1) * log_det / 2)
    yield _plus("ln det Σ is left out", lambda d2, log_det, D: log_det / 2)
    yield _plus("ln det Σ lacks its ½", lambda d2, log_det, D: -log_det / 2)
    yield _plus("ln det Σ has the wrong sign", lambda d2, log_det, D: log_det)
    yield _plus("the ½ in the exponent is lost", lambda d2, log_det, D: -d2 / 2)
    text = "the Mahalanobis distance and its square are confused (erratum E6)"
    yield _plus(text, lambda d2, log_det, D: (d2 - d2**0.5) / 2)
    yield _powers("the covariances are taken to be diagonal", 1)
    yield _powers("a variance stands for a standard deviation", 2)
    yield _powers("a standard deviation stands for a variance", 0.5)
    if not subject.is_classifier:  # a constant changes no posterior
        text = misprint(4, "the constant is −½ ln 2π, not −(D/2) ln 2π")
        yield _plus(text, lambda d2, log_det, D: (D - 1) * ln(2 * pi) / 2)
        yield _plus("ln 2π is left out", lambda d2, log_det, D: D * ln(2 * pi) / 2)
    if subject.is_pooled or not subject.is_classifier:
        text = misprint(3, "the linear term has 1/(2σ²), not 1/σ²")
        yield _gaussian(text, lambda x, mu, S: _log_density(x, mu, S) - x @ inverse(S) @ mu / 2)
        text = misprint(32, "the bias −μᵀμ/(2σ²) is counted twice")
        yield _gaussian(text, lambda x, mu, S: _log_density(x, mu, S) - mu @ inverse(S) @ mu / 2)
        text = "the distance is Euclidean, not divided by any variance (errata E23 and E31)"
        yield _powers(text, 0)
    if subject.is_classifier and problem.output != "label":
        text = "only the priors count, as when a variance floor dwarfs the data's variances"
        yield _gaussian(text, lambda x, mu, S: 0.0)
    for size in USUAL_FLOORS[:5] if "missing" in subject.options else ():
        text = f"{size:g} is added to each feature's density before its logarithm is taken"
        yield Variant(text, {formulas.diagonal_factorisation: partial(_padded, size)})


def floor_kinds(problem: Problem) -> Iterator[Callable[[float], Variant]]:
    """Yield the usual ways to keep a variance from zero, each as a function of its amount."""

    def added(option: str, what: str, size: float) -> Variant:
        return convention(f"a variance floor: {size:.3g} {what} every variance", **{option: size})

    def applied(text: str, f: Callable[[float, float], float], size: float) -> Variant:
        def log_p(x: Vector, mu: Vector, S: Matrix) -> float:
            growth = Vector(f(size, row[j]) - row[j] for j, row in enumerate(S))
            return _log_density(x, mu, S + diagonal(growth))

        return _gaussian(f"a variance floor: {text.format(size)}", log_p)

    if "variance_floor" not in problem.subject.options or "gaussian" not in problem.kinds:
        return
    yield partial(added, "variance_floor", "is added to")
    yield partial(added, "relative_variance_floor", "× the largest column's variance is added to")
    if problem.subject.has("queries") and problem.count("columns") <= _MOST_COLUMNS:
        yield partial(applied, "no variance is let below {:.3g}", max)
        yield partial(applied, "each variance grows by {:.3g} of itself", lambda c, v: v + c * v)


def _log_density(x: Vector, mu: Vector, Sigma: Matrix) -> float:
    """The formulas for this are the very ones that a variant replaces."""
    return -(_square(x, mu, Sigma) + len(x) * ln(2 * pi) + ln(det(Sigma))) / 2


def _square(x: Vector, mu: Vector, Sigma: Matrix) -> float:
    return (x - mu) @ inverse(Sigma) @ (x - mu)


def _gaussian(text: str, log_p: LogDensity) -> Variant:
    """Return the variant in which ln 𝒩(x; μ, Σ) is this function, in each of its forms."""

    def discriminant(x: Vector, mu: Vector, Sigma: Matrix, P: float) -> float:
        return log_p(x, mu, Sigma) + ln(P)

    def on_a_line(x: float, mu: float, sigma2: float) -> float:
        return exp(log_p(Vector([x]), Vector([mu]), Matrix([[sigma2]])))

    def in_a_plane(x: Vector, mu: Vector, sigma2: float, P: float) -> float:
        return discriminant(x, mu, diagonal(Vector([sigma2, sigma2])), P)

    return Variant(
        text,
        {
            formulas.gaussian_density: lambda x, mu, Sigma: exp(log_p(x, mu, Sigma)),
            formulas.gaussian_density_1d: on_a_line,
            formulas.diagonal_factorisation: lambda x, mu, v: exp(log_p(x, mu, diagonal(v))),
            formulas.gaussian_discriminant: discriminant,
            formulas.quadratic_expansion: discriminant,
            formulas.spherical_2d_expansion: in_a_plane,
            formulas.gaussian_log_likelihood: lambda X, mu, S: total(log_p(x, mu, S) for x in X),
        },
    )


def _plus(text: str, term: Callable[[float, float, int], float]) -> Variant:
    """``term`` takes the squared Mahalanobis distance, ln det Σ and D, and is added to ln p(x)."""
    return _gaussian(
        text, lambda x, mu, S: _log_density(x, mu, S) + term(_square(x, mu, S), ln(det(S)), len(x))
    )


def _powers(text: str, power: float) -> Variant:
    """Return the variant that keeps only this power of each variance."""

    def log_p(x: Vector, mu: Vector, S: Matrix) -> float:
        return _log_density(x, mu, diagonal(Vector(row[j] ** power for j, row in enumerate(S))))

    return _gaussian(text, log_p)


def _padded(size: float, x: Vector, mu: Vector, sigma2: Vector) -> float:
    return prod(size + p for p in map(formulas.gaussian_density_1d, x, mu, sigma2))
