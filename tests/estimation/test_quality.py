import pytest

import bayes_ref as br

DRAW = br.Normal(3, 2).sample


@pytest.mark.parametrize(
    ("estimator", "truth", "theory", "by_hand"),
    [
        (lambda xs: br.mean(xs)[0], 3, br.sample_mean_quality(2, 4), [0, 0.5, 0.5, 0.5]),
        (
            lambda xs: br.Normal.fit(xs).variance,
            2,
            br.sample_variance_quality(2, 4),
            [-0.5, 1.5, 1.75, 2],
        ),
        (
            lambda xs: br.Normal.fit(xs, ddof=1).variance,
            2,
            br.sample_variance_quality(2, 4, ddof=1),
            [0, 8 / 3, 8 / 3, 2],
        ),
    ],
)
def test_simulation_and_closed_forms_agree(estimator, truth, theory, by_hand):
    assert theory == pytest.approx(by_hand)
    found = br.simulate_estimator(estimator, DRAW, truth, size=4, seed=1)
    for (value, standard_error), exact in zip((found.bias, found.variance, found.mse), by_hand):
        assert abs(value - exact) < 3.5 * standard_error < 0.7


def test_the_seed_decides_the_result():
    runs = [br.simulate_estimator(max, DRAW, 3, size=2, trials=9, seed=s) for s in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    with pytest.raises(br.BayesRefError, match="seed"):
        br.simulate_estimator(max, DRAW, 3, size=2, seed=None)
