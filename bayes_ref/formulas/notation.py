"""All that a formula's source uses: the decorators, the kinds of symbol and the slides' operations.

``from bayes_ref.formulas.notation import *`` lets you copy a formula, or write one of your own.
Like the slides, it has its own ``sum``, ``zip``, ``exp`` and ``pi``.

>>> @formula
... def circle(r: Positive) -> float:
...     return pi * r**2
>>> round(circle(2), 4)
12.5664
"""

from ..numerics.arithmetic import SUM_TOLERANCE as _SUM_TOLERANCE
from .calling import formula as formula, provided as provided
from .edges import as_typed as as_typed
from .integrals import *
from .linear_algebra import (
    A_is_invertible as A_is_invertible,
    cholesky as cholesky,
    det as det,
    eigenvalues as eigenvalues,
    inverse as inverse,
    log_det as log_det,
    solve as solve,
    zero_if_singular as zero_if_singular,
)
from .matrices import *
from .operations import *
from .symbols import *

# Conditions that several formulas share.
x_is_possible = provided(
    lambda likelihoods, priors: any(p_k * P_k > 0 for p_k, P_k in zip(likelihoods, priors)),
    "an evidence above 0; if the densities were rounded to 0 on their way here, compare log "
    "discriminants, or make both calls inside `with precise():`",
)
priors_add_up = provided(
    lambda P_1, P_2: abs(P_1 + P_2 - 1) <= _SUM_TOLERANCE,
    "P(C₁) + P(C₂) = 1; divide the priors by their sum",
)
k_samples_exist = provided(lambda k, X: k <= len(X), "1 ≤ k ≤ N; choose such a k")
k_of_N = provided(lambda k, N: k <= N, "k ≤ N; give the count in the region first")
