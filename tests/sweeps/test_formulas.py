"""Every formula as a subject: no changed copy passes, and no plain port is called wrong."""

import re
from pathlib import Path

import pytest
from scipy import linalg

from bayes_ref import oracle
from bayes_ref.formulas.sections import FORMULAS
from bayes_ref.oracle.plan import checked_plan
from bayes_ref.oracle.run.function import Candidate
from bayes_ref.oracle.subjects import subject_named
from tests.oracle.mutants import mutants
from tests.peers.oracle import port, scipy_port
from tests.sweeps.judging import fails

# These copies compute what the formula does: the deviations from a mean add up to 0, so one factor
# of a covariance may be taken about any point, and Φ⁻¹ is odd about ½ and then squared.
# Jacobi's method also converges, if more slowly, when its turns are too small.
EQUIVALENT = {
    "mean_and_covariance": ["x + mu"] * 2,
    "ml_gaussian_covariance": ["x_k + mu"] * 2,
    "mixture_complete_data_ml": ["X[n] + mu[m]"] * 2,
    "em_m_step": ["X[n] + mu[m]"] * 2,
    "prior_from_interval": ["1 - mass"],
    "eigenvalues": ["u[j] @ u[j] + u[i] @ u[i]", "zeta > 0"],
}
SCIPY = {
    "solve": linalg.solve,
    "inverse": linalg.inv,
    "det": linalg.det,
    "cholesky": lambda Sigma: linalg.cholesky(Sigma, lower=True),
    "eigenvalues": linalg.eigvalsh,
}


@pytest.mark.parametrize("name", FORMULAS)
def test_every_copy_that_computes_something_else_is_wrong(name):
    has_hard_branch = name == "minkowski_distance"  # only a hard case has p = ∞
    cases = oracle.cases(FORMULAS[name], hard=has_hard_branch, large=False)
    plan = checked_plan(subject_named(FORMULAS[name]), {})
    survivors = [
        text
        for text, mutant in mutants(name)
        if not any(fails(case, Candidate(mutant, plan, timeout=5)(case.problem)) for case in cases)
    ]
    assert survivors == EQUIVALENT.get(name, [])


def test_the_manual_states_the_counts():
    page = (Path(__file__).parents[2] / "docs" / "oracle.md").read_text(encoding="utf-8")
    count = sum(1 for name in FORMULAS for _ in mutants(name))
    stated = re.search(r"Of (\d+) copies.*? (\d+) are caught", page, re.S).groups()
    assert stated == (str(count), str(count - sum(map(len, EQUIVALENT.values()))))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("seed", range(3))
def test_a_plain_port_is_never_wrong(dtype, seed):
    terms = {"dtype": dtype, "seed": seed, "hard": False, "large": seed == 0}
    reports = oracle.check_formulas(port.of(dtype), **terms)
    if dtype == "float64":
        reports.update(oracle.check_formulas(scipy_port, **terms))
        assert set(reports) == set(FORMULAS)
    assert [str(report) for report in reports.values() if not report] == []


@pytest.mark.parametrize("name", SCIPY)
def test_scipys_own_routines_are_never_wrong(name):
    assert oracle.check(name, SCIPY[name], hard=False).verdict == "agrees"
