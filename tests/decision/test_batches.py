"""A table gets the very floats, decisions and refusals that its rows get one by one."""

import math
import random

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.densities.joints import BLOCK

CELLS = {
    "lda": lambda rng, c, j: rng.gauss(c * j, 1 + j),
    "spherical": lambda rng, c, j: rng.randrange(-2, 3) + c,
    "qda": lambda rng, c, j: rng.gauss(c, 1 + c),
    "gaussian_nb": lambda rng, c, j: rng.gauss(c, 1) * 10.0 ** (30 * j),
    "categorical_nb": lambda rng, c, j: rng.choice([None, *"abcde"[c : c + 3]]),
    "bernoulli_nb": lambda rng, c, j: rng.choice([None, 0, 1, c > 0]),
    "multinomial_nb": lambda rng, c, j: rng.choice([None, 0, 0.5, c, 3, 10**j]),
    "naive_bayes": lambda rng, c, j: rng.choice("xyz"[c:]) if j % 2 else rng.gauss(c, 1),
    "predictive": lambda rng, c, j: rng.gauss(c, 1),
}


def problem(name, size, **options):
    rng = random.Random(name)
    y = [k % 3 for k in range(size)]
    X = [[CELLS[name](rng, c, j) for j in range(5)] for c in y]
    return getattr(br, f"fit_{name}")(X[:60], y[:60], **options), X


def assert_as_singly(model, X):
    assert model.predict_proba(X) == [list(model.posterior(x).values()) for x in X]
    assert model.predict_log_proba(X) == [list(model.log_posterior(x).values()) for x in X]
    assert model.predict(X) == [model.explain(x).decision for x in X]


@pytest.mark.parametrize("name", CELLS)
@pytest.mark.parametrize(
    "options", [{}, {"priors": [0, 0.3, 0.7]}, {"loss": br.reject_loss(range(3), 0.2)}]
)
def test_ordinary_rows(name, options):
    assert_as_singly(*problem(name, 70, **options))


@pytest.mark.parametrize("name", ["lda", "spherical", "qda", "gaussian_nb", "naive_bayes"])
@pytest.mark.parametrize("far", [1e3, 1e9, 1e160, -1e308])
def test_a_far_row_still_gets_more_digits(name, far):
    model, X = problem(name, 60)
    X[7][0] = X[7][2] = far
    singly = [list(model.log_posterior(x).values()) for x in X]
    assert model.predict_log_proba(X) == singly


def test_ties_go_to_the_first_class():
    model = br.fit_min_distance([-9, -7, 0, 2, 2, 4], list("aabbcc"))
    assert model.predict([[-3.5], [2.0], [2.5]] * 20) == list("abc") * 20


def test_zero_probabilities_ignored_columns_and_new_categories():
    bits = [[1, 0], [1, 1], [0, 1], [1, 1], [0, 0]]
    assert_as_singly(br.fit_bernoulli_nb(bits, list("aabbb"), smoothing=0), bits * 2)
    assert_as_singly(br.fit_multinomial_nb(bits[:3], list("abb"), smoothing=0), bits * 2)
    X = [[7, "u", 1], [7, "v", 2], [7, "v", 4], [7, "w", 7]]
    model = br.fit_naive_bayes(X, list("aabb"), regularization=0.1, smoothing=0)
    assert model.ignored == (0,)
    assert_as_singly(model, [*X, *X, [0, "new", 3]])
    assert_as_singly(model.marginal([1, 0]), [["u", 1], ["v", None]] * 5)


def test_bits_of_another_family_than_bernoulli():
    either = br.Mixture([0.5, 0.5], [br.Bernoulli(0.1), br.Bernoulli(0.4)])
    parts = {1: [either, br.Bernoulli(0.2)], 2: [br.Bernoulli(0.7), br.Bernoulli(0.9)]}
    model = br.BayesClassifier("equal", {c: br.Independent(own) for c, own in parts.items()})
    assert_as_singly(model, [[1, 0], [1, 1], [0, 1], [0, 0], [None, 1]] * 2)


@pytest.mark.parametrize("name", CELLS)
@pytest.mark.parametrize("cell", [math.inf, [1], 1j])
def test_a_bad_cell_in_a_later_block_is_named(name, cell):
    model, X = problem(name, 60)
    X = [list(x) for x in X * (BLOCK // 60 + 2)]
    X[BLOCK + 3][2] = cell
    with pytest.raises(br.BayesRefError, match=f"row {BLOCK + 3}, column 2"):
        model.predict(X)


def test_a_row_without_a_posterior_is_refused():
    model = br.fit_categorical_nb([["u", "x"], ["v", "y"]], ["a", "b"], smoothing=0)
    with pytest.raises(br.ImpossiblePointError, match="row 9"):
        model.predict([["u", "x"]] * 9 + [["u", "y"]])
    poles = {1: br.Independent([br.Beta(0.5, 1)]), 2: br.Independent([br.Beta(1, 1)])}
    with pytest.raises(br.BayesRefError, match=r"row 9: .* infinite"):
        br.BayesClassifier("equal", poles).predict([[0.5]] * 9 + [[0.0]])


def test_the_risks_of_many_classes_need_no_matrix():
    model = br.BayesClassifier("equal", {k: br.Normal(20 * k, 1) for k in range(300)})
    risk = model.explain(40).risk
    assert (risk[2], risk[3]) == (approx(2 * math.exp(-200), rel=1e-12, abs=0), 1)
    assert "loss_matrix" not in vars(model)
