"""One class against another: the likelihood-ratio test, and the hyperplane between them."""

from __future__ import annotations

from dataclasses import dataclass, field

from .. import inputs
from ..errors import BayesRefError
from ..formulas.minimum_risk import likelihood_ratio_threshold
from ..inputs import Label
from ..numerics.arithmetic import INFINITY, dot, exp, log, minus, real
from ..numerics.precision import precise
from .classifier import BayesClassifier, checked_model
from .forms import required_gaussian, widened


@dataclass(frozen=True)
class RatioTest:
    """The ``ratio`` p₁(x)/p₂(x), the ``threshold`` that it must pass for C₁, and the outcome."""

    ratio: float
    log_ratio: float
    threshold: float
    decision: Label


@dataclass(frozen=True)
class Hyperplane:
    """The function wᵀ(x − x₀): zero on the boundary, and positive on the first class's side."""

    w: tuple[float, ...]
    x0: tuple[float, ...]
    # The decisions on the positive and the negative side.
    first: Label | None = field(default=None, repr=False, compare=False)
    second: Label | None = field(default=None, repr=False, compare=False)
    feature_names: inputs.Names = field(default=None, repr=False, compare=False)

    def __call__(self, x: inputs.Point) -> float:
        point = inputs.vector(inputs.by_name(x, self.feature_names), len(self.w))
        return dot(self.w, minus(point, self.x0))


def likelihood_ratio_test(model: BayesClassifier, x: inputs.Point) -> RatioTest:
    """Answer C₁ when p₁(x)/p₂(x) is above the threshold, for a model with two classes.

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier("equal", {1: Normal(0, 0.5), 2: Normal(1, 0.5)}, [[0, 0.5], [1, 0]])
    >>> likelihood_ratio_test(model, 0.5)
    RatioTest(ratio=1.0, log_ratio=0.0, threshold=2.0, decision=2)
    """
    if len(checked_model(model).classes) != 2:
        raise BayesRefError(f"the test compares two classes, not {len(model.classes)}; use decide")
    threshold = _ratio_threshold(model, *model.classes)
    row = model.read(x)
    g1, g2 = model.with_priors("equal").discriminants_of(row)
    decision = model.best_decisions(model.discriminants_of(row))[0]
    return RatioTest(exp(g1 - g2), g1 - g2, threshold, decision)


def _ratio_threshold(model: BayesClassifier, first: Label, second: Label) -> float:
    """Return (P₂/P₁)·(λ₂₁ − λ₂₂)/(λ₁₂ − λ₁₁)."""
    if model.loss and (len(model.decisions), len(model.classes)) != (2, 2):
        raise BayesRefError(
            "with a loss, one ratio settles the matter only for two classes and two decisions; "
            "use decide, decision_surface or with_loss(None)"
        )
    pair, answers = (first, second), _answers(model, first, second)
    loss = [[model.loss[k][i] if model.loss else float(k != i) for i in answers] for k in pair]
    if loss[0][1] <= loss[0][0]:
        raise BayesRefError(
            f"the ratio test needs a mistake on {first!r} to cost more than the right answer; "
            "use decide, which takes any loss"
        )
    P1, P2 = model.priors[first], model.priors[second]
    if not P1:
        return INFINITY if loss[1][0] > loss[1][1] else -INFINITY
    with precise():  # for its range: a difference of losses may overflow a float
        among_two = [real(P) / (real(P1) + P2) for P in (P1, P2)]
        threshold = likelihood_ratio_threshold(among_two, loss)
    return real(threshold)


def _answers(model: BayesClassifier, first: Label, second: Label) -> list[Label]:
    """Return the two classes, or else the two actions with the first class's better one first."""
    if model.loss and not model.decides_classes:
        return sorted(model.decisions, key=model.loss[first].__getitem__)
    return [first, second]


def hyperplane(
    model: BayesClassifier, first: Label | None = None, second: Label | None = None
) -> Hyperplane:
    """Return the boundary between two Gaussian classes with one covariance Σ.

    It equals ``shared_covariance_hyperplane``, but solves with Σ's factor and inverts nothing.
    With δ = μᵢ − μⱼ: w = Σ⁻¹δ and x₀ = ½(μᵢ + μⱼ) − ln(Pᵢ/Pⱼ)·δ/(δᵀΣ⁻¹δ). For Σ = σ²I that is
    w = δ/σ². So the plane moves toward the rarer class, and wᵀ(x − x₀) = gᵢ(x) − gⱼ(x). A loss
    on two classes moves it as priors do. The labels may be left out if there are only two.

    >>> from ..densities.normal import Normal
    >>> hyperplane(BayesClassifier("equal", {"a": Normal(2, 4), "b": Normal(0, 4)}))
    Hyperplane(w=(0.5,), x0=(1.0,))
    """
    if len(checked_model(model).classes) == 2 and first is None and second is None:
        first, second = model.classes
    if first is None or second is None or len({first, second} & set(model.classes)) < 2:
        raise BayesRefError(f"name two of the classes {list(model.classes)}")
    i, j = (required_gaussian(model, c, "a hyperplane") for c in (first, second))
    if not i.shares_covariance(j):
        raise BayesRefError("the covariances differ, so the boundary bends; use decision_surface")
    threshold = _ratio_threshold(model, first, second)  # Pⱼ/Pᵢ, when there is no loss
    if i.mean == j.mean or not 0 < threshold < INFINITY:
        raise BayesRefError(
            "one answer is best everywhere, with no boundary; check the means, priors and loss"
        )
    w, midpoint = i.boundary_with(j)
    distance, delta = i.distance(j.mean), minus(i.mean, j.mean)  # √(δᵀΣ⁻¹δ), and δ
    x0 = [m + log(threshold) / distance * (d / distance) for m, d in zip(midpoint, delta)]
    first, second = _answers(model, first, second)
    return Hyperplane(widened(w, model), widened(x0, model), first, second, model.feature_names)
