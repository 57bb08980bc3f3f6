"""The Bayesian classifier: each class's predictive density, and no plugged-in estimate."""

from __future__ import annotations

from collections.abc import Iterable

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Loss, Priors
from ..densities.moments import average, check_covariance_size
from ..densities.student import StudentT
from ..errors import BayesRefError
from ..estimation.wishart import NormalInverseWishart
from ..inputs import AnyLabel, Label, checks
from ..numerics.arithmetic import real
from ..numerics.linalg import diagonal
from .training import training


def fit_predictive(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    belief: NormalInverseWishart | None = None,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Give each class its Student-t predictive density. It works with fewer rows than columns.

    ``belief`` is the prior on each class's μ and Σ. The default follows the data's units: m is
    the mean of all rows, κ = 1/100, ν = D + 2, and Ψ = E[Σ] is the diagonal of their
    variances. A constant column is then ignored.

    >>> fit_predictive([[0, 0, 1], [5, 4, 7]], ["a", "b"]).decide([1, 1, 1])
    'a'
    """
    data = training(X, y, weights, feature_names)
    if belief is None:
        sigmas = data.regularize(1)
        check_covariance_size(len(sigmas))
        centre = [average(column, data.weights) for column in zip(*data.rows)]
        belief = NormalInverseWishart(
            centre, diagonal(sigmas), strength=1 / real(100), dof=len(centre) + 2
        )
    elif not isinstance(belief, NormalInverseWishart):
        raise BayesRefError(
            f"belief must be a NormalInverseWishart or None, got {checks.show(belief)}"
        )

    def fit_class(label: Label) -> StudentT:
        rows, ws = data.of_class(label)
        return belief.update(rows, weights=ws).predictive()

    return data.classifier(data.per_class(fit_class), priors, loss, prior_smoothing)
