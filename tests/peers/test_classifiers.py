"""Both accuracy promises, for every classifier's log posteriors."""

import pytest

import bayes_ref as br
from bayes_ref.fits.names import MODELS
from tests.peers import model_cases
from tests.peers.tables import ORDINARY, units

CASES = {(name, title): (name, *rest) for name, title, *rest in model_cases.cases()}


def test_every_model_has_cases():
    assert {name for name, _ in CASES} == set(MODELS)


@pytest.mark.parametrize(
    "case", [case for case in CASES if case not in model_cases.LIMITS], ids=": ".join
)
def test_log_posteriors(case):
    model_cases.measure(*CASES[case]).assert_promised()


@pytest.mark.parametrize("case", model_cases.LIMITS, ids=": ".join)
def test_floats_keep_their_documented_limit_and_precise_its_promise(case):
    errors = model_cases.measure(*CASES[case])
    assert (
        errors.floats <= model_cases.LIMITS[case] and errors.ulps <= 1 and errors.carried <= 1e-40
    )


@pytest.mark.parametrize("unit", [1e-200, 1e-155, 1e155, 1e200])
@pytest.mark.parametrize("name", ["spherical", "gaussian-nb"])
def test_a_variance_beyond_floats_is_refused(name, unit):
    X, y, _ = units(ORDINARY, unit)
    with pytest.raises(br.BayesRefError, match="rescale"):
        MODELS[name].fit(X, y)
