"""Variants of the Gaussian formulas."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial

from ...decision.rule import log_posteriors
from ...densities.gaussian import Gaussian
from ...densities.independent import Independent
from ...densities.mixture import Mixture
from ...densities.moments import mean
from ...densities.spherical import SphericalGaussian
from ...estimation.em import e_step
from ...numerics.arithmetic import dot, log, minus, total
from ...numerics.linalg import diagonal, log_determinant, scaled, sum_of_factors
from ..nested import Nested, mapped
from ..problem import Problem
from ..reference import classifier, solve
from .base import Variant, as_subject, misprint

_CLASSIFIERS = ("qda", "lda", "spherical", "min-distance", "gaussian-nb", "naive-bayes")
_LOG_TAU = math.log(math.tau)

LogDensity = Callable[[Gaussian, Nested], float]
Refit = Callable[[Problem, list[Gaussian]], list[Gaussian]]


def has_gaussians(problem: Problem) -> bool:
    """Tell whether the subject fits Gaussians, in few enough columns to write them out."""
    fits = problem.subject.name in (*_CLASSIFIERS, "gaussian")
    return fits and set(problem.kinds) == {"gaussian"} and problem.width <= 20


def with_gaussians(
    text: str, log_p: LogDensity = Gaussian.log_pdf, refit: Refit = lambda problem, fits: fits
) -> Variant:
    """The reference's Gaussians, altered by ``refit`` and evaluated by ``log_p``."""

    def solver(problem: Problem) -> Nested:
        queries = problem.inputs["queries"]
        if not problem.subject.is_classifier:
            (fit,) = refit(problem, [Gaussian.fit(problem.inputs["X"], **problem.options)])
            return [log_p(fit, x) for x in queries]
        model = classifier(problem)
        fits = refit(problem, list(map(_as_gaussian, model.densities.values())))
        classes = list(zip(fits, map(log, model.priors.values())))
        return [log_posteriors([log_p(p, x) + log_P for p, log_P in classes]) for x in queries]

    return Variant(text, solver)


def gaussian_variants(problem: Problem) -> Iterator[Variant]:
    if not has_gaussians(problem):
        return
    name = problem.subject.name
    yield with_gaussians(
        misprint(1, "the normaliser has (det Σ)^(D/2)") + "; E9 is the same"
        if name == "gaussian"
        else misprint(2, "the discriminant has −(D/2) ln det Σ") + "; it follows from E1",
        lambda p, x: p.log_pdf(x) - (len(x) - 1) * _log_det(p) / 2,
    )
    yield with_gaussians("ln det Σ is left out", lambda p, x: p.log_pdf(x) + _log_det(p) / 2)
    yield with_gaussians("ln det Σ lacks its ½", lambda p, x: p.log_pdf(x) - _log_det(p) / 2)
    yield with_gaussians("ln det Σ has the wrong sign", lambda p, x: p.log_pdf(x) + _log_det(p))
    yield with_gaussians(
        "the ½ in the exponent is lost", lambda p, x: p.log_pdf(x) - p.mahalanobis(x) ** 2 / 2
    )
    yield with_gaussians(
        "the Mahalanobis distance and its square are confused (erratum E6)",
        lambda p, x: p.log_pdf(x) + (p.mahalanobis(x) ** 2 - p.mahalanobis(x)) / 2,
    )
    yield with_gaussians("the covariances are taken to be diagonal", refit=partial(_diagonal, 0.5))
    yield with_gaussians("a variance stands for a standard deviation", refit=partial(_diagonal, 1))
    yield with_gaussians(
        "a standard deviation stands for a variance", refit=partial(_diagonal, 0.25)
    )
    if name == "gaussian":
        text = misprint(4, "the constant is −½ ln 2π, not −(D/2) ln 2π")
        yield with_gaussians(text, lambda p, x: p.log_pdf(x) + (len(x) - 1) * _LOG_TAU / 2)
        yield with_gaussians("ln 2π is left out", lambda p, x: p.log_pdf(x) + len(x) * _LOG_TAU / 2)
    if name in ("lda", "spherical", "min-distance"):
        yield from _shared_variants()
    if name == "qda":
        yield as_subject("the classes share one covariance, as in lda", "lda")


def _shared_variants() -> Iterator[Variant]:
    def at_zero(p: Gaussian, x: Nested) -> float:  # −½μᵀΣ⁻¹μ
        return -(p.mahalanobis([0.0] * len(x)) ** 2) / 2

    yield with_gaussians("the pooled divisor is N − 1, not N", refit=_pooled_less_one)
    yield with_gaussians(
        misprint(3, "the linear term has 1/(2σ²), not 1/σ²"),
        lambda p, x: (p.log_pdf(x) + at_zero(p, x)) / 2,
    )
    yield with_gaussians(
        misprint(32, "the bias −μᵀμ/(2σ²) is counted twice"),
        lambda p, x: p.log_pdf(x) + at_zero(p, x),
    )
    yield with_gaussians(
        "the distance is Euclidean, not divided by any variance (errata E23 and E31)",
        lambda p, x: -(math.dist(p.mean, x) ** 2) / 2,
    )
    yield as_subject(
        "Σ is taken to be σ²I, which makes distances Euclidean (erratum E23)", "spherical"
    )
    yield as_subject("each class has its own covariance, as in qda", "qda")
    for text, by_prior in ("alike", False), ("by the priors", True):
        text = f"the classes' covariances are averaged {text}, not by their sizes"
        yield with_gaussians(text, refit=partial(_averaged, by_prior))


def em_variants() -> Iterator[Variant]:
    text = misprint(10, "the means are weighted by hard assignments z, not by γ")
    yield Variant(text, partial(_em_step, hard_means=True))
    yield Variant(text, partial(_em_step, hard=True))
    yield Variant("the covariances are about the old means", partial(_em_step, old_means=True))
    yield Variant("the divisor is N − 1, not N", partial(_em_step, ddof=1))
    text = misprint(11, "the covariance is (x − μ)ᵀ(x − μ), which is only its trace")
    yield Variant(text, partial(_traces, 0.0))
    yield Variant(text, partial(_traces, 1.0))
    yield Variant(
        "the E-step ignores the proportions",
        change=lambda q: q.with_inputs(
            proportions=[1 / len(q.inputs["means"])] * len(q.inputs["means"])
        ),
    )


def chernoff_variants() -> Iterator[Variant]:
    text = misprint(19, "β and 1 − β have changed places")
    yield Variant(text, change=lambda q: q.with_inputs(beta=1 - q.inputs["beta"]))
    yield Variant("β is ½, which is Bhattacharyya's", change=lambda q: q.with_inputs(beta=0.5))
    yield Variant("this is e^(−k), not k", lambda q: math.exp(-solve(q)))
    yield Variant(
        "the term with the determinants is left out",
        lambda q: solve(q) - solve(q.with_inputs(mean2=q.inputs["mean1"])),
    )


def variances(p: Gaussian) -> list[float]:
    return [dot(row, row) for row in p.factor]


def _as_gaussian(density: Nested) -> Gaussian:
    if isinstance(density, SphericalGaussian):
        return Gaussian(density.mean, diagonal([density.variance] * len(density.mean)))
    if isinstance(density, Independent):
        parts: Nested = density.parts
        return Gaussian([p.mean for p in parts], diagonal([p.variance for p in parts]))
    if isinstance(density, Gaussian):
        return density
    raise TypeError("not a Gaussian")


def _log_det(p: Gaussian) -> float:
    return log_determinant(p.factor)


def _diagonal(power: float, problem: Problem, fits: list[Gaussian]) -> list[Gaussian]:
    return [Gaussian.from_factor(p.mean, diagonal([v**power for v in variances(p)])) for p in fits]


def _pooled_less_one(problem: Problem, fits: list[Gaussian]) -> list[Gaussian]:
    N = total(problem.option("weights") or [1] * len(problem.inputs["X"]))
    ratio = (N - problem.option("ddof") * len(fits)) / (N - 1)
    return [Gaussian.from_factor(p.mean, scaled(p.factor, math.sqrt(ratio))) for p in fits]


def _averaged(by_prior: bool, problem: Problem, fits: list[Gaussian]) -> list[Gaussian]:
    model = classifier(as_subject("", "qda").change(problem))
    shares = model.priors.values() if by_prior else [1 / len(fits)] * len(fits)
    own = map(_as_gaussian, model.densities.values())
    L = sum_of_factors(*(scaled(p.factor, math.sqrt(share)) for p, share in zip(own, shares)))
    return [Gaussian.from_factor(p.mean, L) for p in fits]


def _em_step(
    problem: Problem,
    *,
    hard: bool = False,
    hard_means: bool = False,
    old_means: bool = False,
    ddof: int = 0,
) -> Nested:
    X, proportions, means, covariances = problem.inputs.values()
    ws = problem.option("weights") or [1] * len(X)
    gamma = e_step(X, Mixture(proportions, map(Gaussian, means, covariances)))
    answer: Nested = [[], [], []]
    for m, old in enumerate(means):
        z = [w * (g[m] == max(g)) for w, g in zip(ws, gamma)]
        shares = z if hard else [w * g[m] for w, g in zip(ws, gamma)]
        mu = mean(X, weights=z if hard_means else shares)
        columns = list(zip(*(minus(x, old if old_means else mu) for x in X)))
        weighted = [[s * v / (total(shares) - ddof) for s, v in zip(shares, a)] for a in columns]
        answer[0].append(total(shares) / total(ws))
        answer[1].append(mu)
        answer[2].append([[dot(a, b) for b in columns] for a in weighted])
    return answer


def _traces(off_diagonal: float, problem: Problem) -> Nested:
    proportions, means, covariances = solve(problem)
    D = range(problem.width)
    pattern = [[1.0 if i == j else off_diagonal for j in D] for i in D]
    traces = [total(S[j][j] for j in D) for S in covariances]
    return [proportions, means, [mapped(trace.__mul__, pattern) for trace in traces]]
