"""Every formula as a subject: no changed copy passes, and no plain port is called wrong."""

import re
from pathlib import Path

import pytest

from bayes_ref import oracle
from bayes_ref.formulas.sections import FORMULAS
from tests.oracle.library import FORMULA_SUBJECTS
from tests.oracle.mutants import mutants
from tests.oracle.quick import LARGE
from tests.peers.oracle import port

# These copies compute what the formula does: the deviations from a mean add up to 0, so one factor
# of a covariance may be taken about any point, and Φ⁻¹ is odd about ½ and then squared.
EQUIVALENT = {
    "mean_and_covariance": ["x + mu"] * 2,
    "mixture_complete_data_ml": ["X[n] + mu[m]"] * 2,
    "em_m_step": ["X[n] + mu[m]"] * 2,
    "prior_from_interval": ["1 - mass"],
}


@pytest.mark.parametrize("name", FORMULA_SUBJECTS)
def test_every_copy_that_computes_something_else_is_wrong(name):
    cases = oracle.cases(FORMULAS[name], hard=False, allow=LARGE)
    survivors = [
        text
        for text, mutant in mutants(name)
        if not any(oracle.check(case, mutant).verdict == "wrong" for case in cases)
    ]
    assert survivors == EQUIVALENT.get(name, [])


def test_the_manual_states_the_counts():
    page = (Path(__file__).parents[2] / "docs" / "oracle.md").read_text(encoding="utf-8")
    count = sum(1 for name in FORMULA_SUBJECTS for _ in mutants(name))
    stated = re.search(r"Of (\d+) copies.*? (\d+) are called", page, re.S).groups()
    assert stated == (str(count), str(count - sum(map(len, EQUIVALENT.values()))))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("seed", range(5))
def test_a_plain_port_is_never_wrong(dtype, seed):
    reports = oracle.check_formulas(port.of(dtype), dtype=dtype, seed=seed, hard=False)
    assert list(reports) == FORMULA_SUBJECTS
    assert [str(report) for report in reports.values() if not report] == []
