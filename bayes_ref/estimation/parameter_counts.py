"""How many parameters the naive Bayes assumption saves."""

from __future__ import annotations

from ..formulas import naive_bayes
from ..inputs import checks

_MOST_FEATURES = 10**7  # beyond it, the exact count would fill the memory


def parameter_counts(features: int, *, classes: int = 2, values: int = 2) -> tuple[int, int]:
    """Return the free parameters of full tables, M(J^D − 1), and of naive Bayes, M·D·(J − 1).

    The priors add M − 1 to each.

    >>> parameter_counts(30)
    (2147483646, 60)
    """
    D = checks.whole(features, "features", least=1)
    M, J = checks.whole(classes, "classes", least=1), checks.whole(values, "values", least=1)
    checks.number(D * (J > 1), "features", most=_MOST_FEATURES)
    return naive_bayes.parameter_counts(D, M, J)
