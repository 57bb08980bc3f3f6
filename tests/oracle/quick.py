"""The oracle on a few families, since a whole check takes seconds."""

from bayes_ref import oracle
from bayes_ref.oracle.cases import FAMILIES


def only(*families):
    """Return the ``allow`` that leaves these families."""
    return [name for name in FAMILIES if name not in families]


def check(subject, candidate, *families, **settings):
    return oracle.check(subject, candidate, allow=only(*families), **settings)


def cases(subject, *families, **settings):
    return oracle.cases(subject, allow=only(*families), **settings)
