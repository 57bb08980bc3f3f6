"""The terms on which a candidate is judged: what is waived, expected to fail, or allowed for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import BayesRefError
from ..inputs import checks
from .estimator import REUSE
from .expectation import Case
from .families import FAMILIES, HARD_FAMILIES
from .families.fitted import TYPICAL
from .own_data import OWN_DATA
from .plan import names


class Terms(NamedTuple):
    """``known`` holds families and case ids. Cases that are ``hard`` run only if that is true."""

    allow: frozenset[str] = frozenset()
    known: tuple[str, ...] = ()
    atol: float = 0
    hard: bool = True

    @property
    def waived(self) -> frozenset[str]:
        """The families that need not be made."""
        return self.allow if self.hard else self.allow | HARD_FAMILIES

    def waives(self, case: Case) -> bool:
        return case.family in self.allow or (case.hard and not self.hard)

    def expects(self, case: Case) -> set[str]:
        """Return the entries of ``known`` that name the case."""
        return {case.family, case.__name__}.intersection(self.known)


def checked_terms(
    allow: Iterable[str] = (), known: Iterable[str] = (), atol: float = 0, hard: bool = True
) -> Terms:
    """Check the terms, and name the remedy for any that is wrong."""
    ids = (name.partition("/") for name in names(known))
    return Terms(
        frozenset(map(_family, names(allow))),
        tuple(_family(family) + slash + name for family, slash, name in ids),
        float(checks.number(atol, "atol", least=0)),
        bool(hard),
    )


def _family(given: str) -> str:
    name = given.lower().replace("_", "-").replace(" ", "-")
    if name not in (*FAMILIES, TYPICAL, OWN_DATA, REUSE):
        raise BayesRefError(f"there is no family {name!r}; choose from {', '.join(FAMILIES)}")
    return name
