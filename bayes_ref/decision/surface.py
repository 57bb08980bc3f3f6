"""The surface on which two decisions are equally good."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from sys import float_info

from .. import inputs
from ..densities.base import Density
from ..densities.common import all_gaussian
from ..densities.ellipsoid import Ellipsoid
from ..densities.gaussian import Gaussian
from ..errors import BayesRefError
from ..inputs import Label, checks
from ..numerics.arithmetic import Floats, epsilon, log, real, sqrt, total
from ..numerics.elimination import is_positive_definite
from ..numerics.linalg import diagonal
from ..numerics.matrix import Matrix
from ..numerics.precision import precise
from .classifier import BayesClassifier, checked_model
from .equation import LATEX, TEXT, Equation, Notation, Polynomial
from .forms import discrete_discriminant
from .layout import printable

_MOST_TYPESET = 100  # terms. A notebook shows a longer equation as text.
_FIT_ROUNDINGS = 32  # by which a fit may part coefficients that should be equal
_TIE = 1e-14  # a smaller relative saving may be only the rounding of the losses


@dataclass(frozen=True, repr=False)
class DecisionSurface:
    """The function g(x) = xᵀWx + wᵀx + w₀, positive where ``first`` is the better decision.

    It prints as the equation g(x) = 0. Calling it takes the classifier's own route, since the
    coefficients cancel far from the origin. For categories, ``one_hot`` describes x.
    """

    first: Label
    second: Label
    one_hot: tuple[tuple[int, Label], ...]
    # The two classes that matter, with equal priors, and what the priors and the loss add.
    _pair: BayesClassifier
    _offset: float
    _terms: Polynomial = field(compare=False)

    def __call__(self, x: inputs.Point) -> float:
        g = self._pair.discriminants(x)
        return g[0] - g[1] + self._offset

    @property
    def feature_names(self) -> inputs.Names:
        """The model's names for the columns of x."""
        return self._pair.feature_names

    @property
    def W(self) -> Matrix:
        """The symmetric matrix of the quadratic terms."""
        return self._coefficients(range(self._size))

    @property
    def w(self) -> tuple[float, ...]:
        """The weights of the linear terms."""
        return tuple(real(self._terms.get((j,), 0)) for j in range(self._size))

    @property
    def w0(self) -> float:
        """The constant term."""
        return real(self._terms.get((), 0))

    def equation(self, *, digits: int = 4) -> str:
        """Return g(x) = 0 to so many significant digits, solved for a feature where it can be."""
        return self._written(TEXT, min(checks.whole(digits, "digits", least=1), float_info.dig))

    def __repr__(self) -> str:
        return printable(self.equation())

    def _repr_latex_(self) -> str | None:
        return f"${self._written(LATEX, 4)}$" if len(self._terms) <= _MOST_TYPESET else None

    def _written(self, notation: Notation, significant: int) -> str:
        names: Sequence[str] = self.feature_names or ()
        if self.one_hot:
            names = [f"{names[j] if names else f'x{j + 1}'} = {v}" for j, v in self.one_hot]
        equation = Equation(self._terms, names, self._size, notation, significant)
        text = equation.unsolved() if self.one_hot else equation.solved()
        if (winner := self._sure_winner()) is not None:
            text += notation.words(f", which no x satisfies: {winner!r} is better everywhere")
        return text

    @precise()
    def _sure_winner(self) -> Label | None:
        """Return the decision that wins at every x, as g is a definite form in (x, 1)."""
        used = sorted({j for term in self._terms for j in term})
        if not all((j, j) in self._terms for j in used):
            return None
        Q = self._coefficients([*used, -1])
        if is_positive_definite(Q):
            return self.first
        return self.second if is_positive_definite(-Q) else None

    def _coefficients(self, columns: Sequence[int]) -> Matrix:
        """Return g as a symmetric matrix on these columns, of which −1 is the constant 1."""

        def entry(i: int, j: int) -> float:
            term = tuple(sorted(k for k in (i, j) if k >= 0))
            return real(self._terms.get(term, 0)) / (1 if i == j else 2)

        return Matrix([entry(i, j) for j in columns] for i in columns)

    @property
    def _size(self) -> int:
        return len(self.one_hot) or self._pair.dimension


def decision_surface(
    model: BayesClassifier, first: Label | None = None, second: Label | None = None
) -> DecisionSurface:
    """Return g_first − g_second, with the loss in it, for Gaussian or linear classes.

    ``first`` and ``second`` are any two decisions, and may be left out if there are only two.
    Their risks are equal where aᵢPᵢpᵢ(x) = aⱼPⱼpⱼ(x), if ``first`` saves aᵢ on class i, loses aⱼ
    on class j and costs the same on any other. So the loss adds ln(aᵢ/aⱼ) to gᵢ − gⱼ.
    The two classes must both be Gaussian, or both Bernoulli, categorical or multinomial naive
    Bayes. It refuses if one decision is never worse, or a third is better wherever the two tie.
    With more decisions, only part of the surface may be a boundary. The equation omits terms made
    by rounding. Its four digits are too few far from the origin, so call the surface there.

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier("equal", {1: Normal(0, 0.5), 2: Normal(1, 0.5)}, [[0, 0.5], [1, 0]])
    >>> decision_surface(model, 1, 2)
    x = 0.1534
    """
    decisions = checked_model(model).decisions
    if first is None and second is None and len(decisions) == 2:
        first, second = decisions
    places = [decisions.index(d) for d in map(checks.plain, (first, second)) if d in decisions]
    if len(set(places)) < 2:
        raise BayesRefError(f"name two of the decisions {checks.show(list(decisions))}")
    tolerance = _FIT_ROUNDINGS * epsilon()
    with precise():
        i, j, offset = _classes_at_issue(model, *places)
    pair: BayesClassifier = BayesClassifier(
        "equal",
        {0: model.class_densities[i], 1: model.class_densities[j]},
        feature_names=model.feature_names,
        ignored=model.ignored,
    )
    one_hot: tuple[tuple[int, Label], ...] = ()
    if all_gaussian(pair.class_densities):
        with precise():
            p, q = all_gaussian(list(map(_unrounded, pair.class_densities)))
            polynomial = _quadric(p, q, offset, tolerance)
    else:
        g_i, g_j = (discrete_discriminant(own, 1) for own in pair.class_densities)
        if not (g_i and g_j) or len({own.is_normalised for own in pair.class_densities}) > 1:
            raise BayesRefError(
                "only Gaussians and Bernoulli, categorical or multinomial naive Bayes have a "
                "surface with an equation; use decision_regions or plot_classifier"
            )
        with precise():
            linear: Polynomial = {(k,): real(w_k) for k, w_k in enumerate((g_i - g_j).w)}
            polynomial = {(): _sum_or_zero([g_i.w0, -g_j.w0, offset], tolerance), **linear}
        one_hot = g_i.one_hot
    used = model.used_columns
    one_hot, place = tuple((used[k], v) for k, v in one_hot), range(len(one_hot)) or used
    terms = {tuple(place[k] for k in term): c for term, c in polynomial.items() if c}
    if not any(terms):
        raise BayesRefError("the two classes have the same density, so no surface parts them")
    first, second = (decisions[k] for k in places)
    return DecisionSurface(first, second, one_hot, pair, real(offset), terms)


def _unrounded(p: Density) -> Density:
    return p.unrounded() if isinstance(p, Gaussian) else p.in_current_precision()


def _classes_at_issue(model: BayesClassifier, first: int, second: int) -> tuple[int, int, float]:
    """Return the classes i and j that favour the two decisions, and ln(aᵢPᵢ/aⱼPⱼ)."""
    P = list(model.priors.values())
    loss = {k: list(map(real, row)) for k, row in enumerate(model.loss_matrix) if P[k]}
    a = {k: row[second] - row[first] for k, row in loss.items()}
    favour, oppose = [k for k in a if a[k] > 0], [k for k in a if a[k] < 0]
    if not (favour and oppose):
        raise BayesRefError(
            "one decision is as good as the other everywhere, with no boundary; "
            "check the priors and the loss"
        )
    if len(favour + oppose) > 2:
        raise BayesRefError(
            "under this loss the choice between the two depends on more than two classes, so their "
            "boundary is no quadric; use plot_classifier, decision_regions or with_loss(None)"
        )
    (i,), (j,) = favour, oppose
    for other, name in enumerate(model.decisions):
        saved = {k: row[first] - row[other] for k, row in loss.items()}
        # On the surface, the posteriors of i and j are as −aⱼ to aᵢ.
        if saved.pop(i) * -a[j] + saved.pop(j) * a[i] > _TIE * a[i] * -a[j] and all(
            saving >= 0 for saving in saved.values()
        ):
            raise BayesRefError(
                f"the two decisions share no boundary, as {name!r} is better wherever they tie; "
                f"ask for the surface between each and {name!r}, or use with_loss(None)"
            )
    return i, j, log(a[i] * P[i] / (-a[j] * P[j]))


def _quadric(p: Ellipsoid, q: Ellipsoid, offset: float, tolerance: float) -> Polynomial:
    """Return ln p(x) − ln q(x) + offset, without the terms that only rounding has made.

    It equals the difference of two ``quadratic_expansion``s, arranged so that little cancels:
    (x − ν)ᵀW(x − ν) + δᵀΣ⁻¹(x − x₀) + c, where p is 𝒩(μ, Σ), ν is q's mean, δ = μ − ν and
    x₀ = ½(μ + ν).
    """
    columns = range(len(p.mean))
    A, B = ([own.solve(unit) for unit in diagonal([1] * len(columns))] for own in (p, q))
    size = [sqrt(max(A[k][k], B[k][k])) for k in columns]
    W = [
        [_sum_or_zero([B[k][m] / 2, -A[k][m] / 2], tolerance, size[k] * size[m]) for m in columns]
        for k in columns
    ]
    mu, nu = (
        [_sum_or_zero([own.mean[k]], tolerance, 1 / size[k]) for k in columns] for own in (p, q)
    )
    # A mean is rounded far less than the entries of an inverse are.
    delta = [_sum_or_zero([mu[k], -nu[k]], tolerance / 16) for k in columns]
    distance = total(abs(delta[k]) * size[k] for k in columns)
    v = [
        _sum_or_zero([A[k][m] * delta[m] for m in columns], tolerance, size[k] * distance)
        for k in columns
    ]
    constant = [
        *(nu[k] * W[k][m] * nu[m] for k in columns for m in columns),
        *(-v[k] * (mu[k] + nu[k]) / 2 for k in columns),
        _sum_or_zero([q.log_sqrt_det - p.log_sqrt_det, offset], tolerance, 1),
    ]
    return {
        (): _sum_or_zero(constant, tolerance),
        **{
            (k,): _sum_or_zero([v[k], *(-2 * W[k][m] * nu[m] for m in columns)], tolerance)
            for k in columns
        },
        **{
            (k, m): W[k][m] * (1 if k == m else 2)
            for k, m in combinations_with_replacement(columns, 2)
        },
    }


def _sum_or_zero(terms: Floats, tolerance: float, size: float = 0) -> float:
    """Return the sum, or zero if it is within the rounding of its terms or of that size."""
    net = total(terms)
    return net if abs(net) > tolerance * max(size, *map(abs, terms)) else real(0)
