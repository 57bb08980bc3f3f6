"""The slides' other misprints, and slips like them. Each is one formula, replaced by another.

So a variant is tried on every subject whose truth calls that formula, and on no other.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from ... import formulas as f
from ...formulas.fitted.samples import diagonal, point
from ...formulas.notation import (
    Label,
    Matrix,
    Vector,
    argmax,
    argmin,
    argmin_over,
    count,
    exp,
    ln,
    outer,
    sqrt,
    sum,
)
from ..problem import Problem
from ..subjects import scales
from ..values import Value, as_lists, normalised, parts, rows
from .variant import Formula, Variant, misprint

Mixture = tuple[Vector, list[Vector], list[Matrix]]
# From each ln q and each ln(1 − q) to the weights of binary features, or to their constant.
_Weights = Callable[[Vector, Vector], Vector]
_Constant = Callable[[Vector, Vector], float]

_JOINTS = "joints p(x|C)P(C) stand for posteriors, not divided by their sum (erratum E30)"
_E10 = misprint(10, "the means are weighted by hard assignments z, not by γ")
_E11 = misprint(11, "the covariance is (x − μ)ᵀ(x − μ), which is only its trace")


def variants(problem: Problem) -> Iterator[Variant]:
    yield from _of_distances()
    yield from _of_binary_features()
    yield from _of_estimates()
    yield from _of_mixtures(problem)
    yield from _of_windows()
    yield from _of_bounds()
    yield from _of_decisions()


def _instead(text: str, formula: Formula, other: Formula) -> Variant:
    return Variant(text, {formula: other})


def _of_decisions() -> Iterator[Variant]:
    def ratio_test(likelihoods: Vector, priors: Vector, loss: Matrix) -> int:
        threshold = priors[1] / priors[0] * (loss[1][0] - loss[1][1]) / (loss[0][1] - loss[0][0])
        return 0 if likelihoods[0] > threshold * likelihoods[1] else 1

    yield _instead(
        "the priors are ignored: every class counts alike",
        f.bayes_rule,
        lambda p, P: f.bayes_rule(p, normalised([1] * len(P))),
    )
    yield _instead(
        "the priors are counted twice",
        f.bayes_rule,
        lambda p, P: f.bayes_rule(p, point(P_i * P_i / (P @ P) for P_i in P)),
    )
    yield _instead(_JOINTS, f.bayes_rule, lambda p, P: f.bayes_rule(p, P) * f.evidence(p, P))
    text = "the joint and its logarithm are confused (erratum E30)"
    yield _instead(text, f.log_discriminant, f.joint_discriminant)
    yield _instead(text, f.joint_discriminant, f.log_discriminant)
    text = misprint(27, "the least likely class is chosen")
    yield _instead(text, f.two_class_rule, lambda p, P: 1 - f.two_class_rule(p, P))
    yield _instead(text, argmax, argmin)
    text = "the ratio test is used where λ₁₂ > λ₁₁ does not hold (erratum E22)"
    yield _instead(text, f.two_class_risk_rule, ratio_test)
    text = misprint(5, "the second discriminant is added, not subtracted")
    yield _instead(text, f.decision_surface, lambda g_i, g_j: g_i + g_j)
    text = "a right decision costs as much as a mistake (erratum E21)"
    yield _instead(text, f.zero_one_loss, lambda M: Matrix([[1.0] * M] * M))


def _of_distances() -> Iterator[Variant]:
    def bias_twice(mu: Vector, sigma2: float, P: float) -> tuple[Vector, float]:
        w, w0 = f.spherical_discriminant(mu, sigma2, P)
        return w, w0 - mu @ mu / (2 * sigma2)

    def linear_term_halved(mu: Vector, sigma2: float, P: float) -> tuple[Vector, float]:
        w, w0 = f.spherical_discriminant(mu, sigma2, P)
        return w / 2, w0

    yield _instead(
        misprint(6, "the root is left out of the Mahalanobis distance"),
        f.mahalanobis_distance,
        lambda x, mu, Sigma: f.mahalanobis_distance(x, mu, Sigma) ** 2,
    )
    yield _instead(
        "the distance is Euclidean, as if Σ were σ²I (erratum E23)",
        f.mahalanobis_classifier,
        lambda x, mu, Sigma: f.euclidean_classifier(x, mu),
    )
    text = misprint(32, "the bias −μᵀμ/(2σ²) is counted twice")
    yield _instead(text, f.spherical_discriminant, bias_twice)
    text = misprint(3, "the linear term has 1/(2σ²), not 1/σ²")
    yield _instead(text, f.spherical_discriminant, linear_term_halved)
    yield _instead(
        "the p-th root is left out",
        f.minkowski_distance,
        lambda x, y, p: f.minkowski_distance(x, y, p) ** p,
    )


def _of_binary_features() -> Iterator[Variant]:
    """A misprint can be read in several ways, and a reader may follow one of the two, or both."""
    e7 = misprint(7, "the weights are wᵢⱼ = ∑ⱼ ln(1 − qᵢⱼ) + ln qᵢⱼ")
    e8 = misprint(8, "the bias is ln Pᵢ − ln(1 − qᵢⱼ)")
    weights: list[tuple[str, _Weights]] = [
        ("", lambda a, b: a - b),
        (e7, lambda a, b: Vector([sum(a + b)] * len(a))),
        (e7, lambda a, b: a + [sum(b)] * len(a)),
        (e7, lambda a, b: a + b),
    ]
    constants: list[tuple[str, _Constant]] = [
        ("", lambda a, b: sum(b)),
        (e8, lambda a, b: -b[0]),
        (e8, lambda a, b: -b[-1]),
        (e8, lambda a, b: -sum(b)),
    ]
    for (first, w), (second, w0) in product(weights, constants):
        if first or second:
            yield _linear_in_bits("; and ".join(filter(None, (first, second))), w, w0)
    text = "features that are 0 are ignored, and not given 1 − q"
    yield _linear_in_bits(text, lambda a, b: a, lambda a, b: 0)


def _linear_in_bits(text: str, weights: _Weights, constant: _Constant) -> Variant:
    def discriminant(q: Vector, P: float) -> tuple[Vector, float]:
        a, b = Vector(map(ln, q)), Vector(ln(1 - q_j) for q_j in q)
        return weights(a, b), ln(P) + constant(a, b)

    def likelihood(x: Vector, q: Vector) -> float:
        w, w0 = discriminant(q, 1)
        return exp(w @ x + w0)

    return Variant(
        text, {f.bernoulli_discriminant: discriminant, f.bernoulli_likelihood: likelihood}
    )


def _of_estimates() -> Iterator[Variant]:
    def smoothed(J: Callable[[Vector], float], counts: Matrix, alpha: float) -> Vector:
        c = sum(counts)
        return Vector((c_i + alpha) / (sum(c) + alpha * J(c)) for c_i in c)

    def smoothed_priors(t: Sequence[Label]) -> Vector:
        return f.nb_prior_estimate(t, 1)

    divisors: dict[str, Callable[[Vector], float]] = {
        "the smoothed divisor is N + α, not N + αJ": lambda c: 1,
        "the smoothing is left out of the divisor": lambda c: 0,
        "J counts the values in the class, not in the whole column": count,
    }
    for text, J in divisors.items():
        yield _instead(text, f.multinomial_nb_estimate, partial(smoothed, J))
    text = misprint(17, "the priors are smoothed, (Nₖ + 1)/(N + M)")
    yield _instead(text, f.mixture_sampling_priors, smoothed_priors)
    yield _instead(
        misprint(28, "the likelihood divides by σ, not by σ²"),
        f.map_gaussian_mean,
        lambda X, sigma2, mu_0, sigma2_0: f.map_gaussian_mean(X, sqrt(sigma2), mu_0, sigma2_0),
    )
    yield _instead(
        "the prior is counted once for each sample (erratum E29)",
        f.map_gaussian_mean,
        lambda X, sigma2, mu_0, sigma2_0: f.map_gaussian_mean(X, sigma2, mu_0, sigma2_0 / len(X)),
    )


def _of_mixtures(problem: Problem) -> Iterator[Variant]:
    def hard(X: Matrix, gamma: Matrix) -> Mixture:
        return f.em_m_step(X, [normalised([g == max(row) for g in row]) for row in gamma])

    def hard_means(X: Matrix, gamma: Matrix) -> Mixture:
        _, centres, _ = hard(X, gamma)
        pi, mu, Sigma = f.em_m_step(X, gamma)
        return pi, centres, _about(centres, mu, Sigma)

    def about_old_means(problem: Problem, answer: Value) -> Value:
        pi, mu, Sigma = parts(answer)
        old = Matrix(rows(problem.inputs["means"]))
        return [pi, mu, as_lists(_about(old, Matrix(rows(mu)), list(map(rows, parts(Sigma)))))]

    yield _instead(_E10, f.em_m_step, hard_means)
    yield _instead(_E10, f.em_m_step, hard)
    yield _of_covariances("the divisor is N − 1, not N", lambda S, N: S * (N / (N - 1)))
    yield _of_covariances(_E11, lambda S, N: diagonal(Vector([_trace(S)] * len(S))))
    yield _of_covariances(_E11, lambda S, N: Matrix([[_trace(S)] * len(S)] * len(S)))
    yield _of_covariances(_E11, lambda S, N: _trace(S))
    if "means" in problem.inputs:
        yield Variant("the covariances are about the old means", finish=about_old_means)


def _about(
    centres: Sequence[Vector], mu: Sequence[Vector], Sigma: Sequence[Sequence[Sequence[float]]]
) -> list[Matrix]:
    """Return the covariances about other points than their own means."""
    shifts = [mu_m - centre for mu_m, centre in zip(mu, centres)]
    return [outer(shift, shift) + S for S, shift in zip(Sigma, shifts)]


def _trace(S: Matrix) -> float:
    return sum(row[j] for j, row in enumerate(S))


def _of_covariances(text: str, other: Callable[[Matrix, float], object]) -> Variant:
    """``other`` takes a component's covariance and its number of rows, and may change its shape."""

    def finish(problem: Problem, answer: Value) -> Value:
        pi, mu, Sigma = parts(answer)
        sizes = [share * problem.count("rows") for share in rows([pi])[0]]
        return [pi, mu, as_lists([other(Matrix(rows(S)), N) for S, N in zip(parts(Sigma), sizes)])]

    def of_any_shape(problem: Problem) -> Problem:
        return replace(problem, subject=replace(problem.subject, scales=scales.of_any_result))

    steps: dict[Formula, Formula] = {own: own for own in (f.em_m_step, f.mixture_complete_data_ml)}
    return Variant(text, steps, change=of_any_shape, finish=finish)


def _of_windows() -> Iterator[Variant]:
    yield _instead(
        misprint(12, "the bin is closed at both ends"),
        f.naive_estimator,
        lambda x, xs, h: f.window_count([x], xs, h) / (len(xs) * h),
    )
    text = "the window is the Gaussian one, which counts nothing (erratum E13)"
    yield _instead(text, f.cube_window, f.gaussian_kernel)
    yield _instead(
        misprint(14, "the priors are ignored: every class counts alike"),
        f.parzen_classifier,
        lambda x, S, P, h, w: f.parzen_classifier(x, S, normalised([1] * len(P)), h, w),
    )
    yield _instead(
        "the sum is not divided by N",
        f.kernel_density,
        lambda x, X, h, w: f.kernel_density(x, X, h, w) * len(X),
    )
    yield _instead(
        "the sum is divided by h, not by h^D",
        f.kernel_density,
        lambda x, X, h, w: f.kernel_density(x, X, h, w) * h ** (len(x) - 1),
    )


def _of_bounds() -> Iterator[Variant]:
    k = f.chernoff_exponent

    def at_beta(beta: Callable[[float], float]) -> Formula:
        return lambda mu_1, S_1, mu_2, S_2, given: k(mu_1, S_1, mu_2, S_2, beta(given))

    def no_determinants(mu_1: Vector, S_1: Matrix, mu_2: Vector, S_2: Matrix, beta: float) -> float:
        return k(mu_1, S_1, mu_2, S_2, beta) - k(mu_1, S_1, mu_1, S_2, beta)

    def no_priors(
        are_added: bool,
        mu_1: Vector,
        S_1: Matrix,
        mu_2: Vector,
        S_2: Matrix,
        P_1: float,
        P_2: float,
    ) -> tuple[float, float]:
        beta = argmin_over(lambda beta: -k(mu_1, S_1, mu_2, S_2, beta), (0, 1))
        factor = P_1**beta * P_2 ** (1 - beta) if are_added else 1
        return factor * exp(-k(mu_1, S_1, mu_2, S_2, beta)), beta

    yield _instead(misprint(19, "β and 1 − β have changed places"), k, at_beta(lambda b: 1 - b))
    yield _instead("β is ½, which is Bhattacharyya's", k, at_beta(lambda b: 0.5))
    yield _instead("this is e^(−k), not k", k, lambda *given: exp(-k(*given)))
    yield _instead("the term with the determinants is left out", k, no_determinants)
    text = misprint(20, "the search for β leaves out the priors")
    yield _instead(text, f.chernoff_bound, partial(no_priors, False))
    yield _instead(text, f.chernoff_bound, partial(no_priors, True))
