"""Both accuracy promises, for every classifier's log posteriors."""

import pytest

from bayes_ref.classifiers.names import MODELS
from tests.peers import model_cases

CASES = {f"{name}: {title}": (name, *rest) for name, title, *rest in model_cases.cases()}


def test_every_model_has_cases():
    assert {name for name, *_ in CASES.values()} == set(MODELS)


@pytest.mark.parametrize("case", CASES)
def test_log_posteriors(case):
    model_cases.measure(*CASES[case]).assert_promised()
