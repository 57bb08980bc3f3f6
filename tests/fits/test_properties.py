"""What must hold of every model, on seeded data."""

import math
import pickle
import random

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.fits.names import MODELS
from tests.problems import flat, problem

pytestmark = [pytest.mark.parametrize("name", MODELS), pytest.mark.parametrize("seed", [0, 1])]


def same(first, second, queries, other_queries=None, rel=1e-10):
    expected = flat(first.predict_proba(queries))
    return flat(second.predict_proba(other_queries or queries)) == approx(expected, rel=rel)


def test_all_outputs_tell_one_story(name, seed):
    fit, X, y = problem(name, seed)
    model = fit(X, y)
    for x, P, log_P, decision in zip(
        X[:9], model.predict_proba(X), model.predict_log_proba(X), model.predict(X)
    ):
        working = model.explain(x)
        assert math.fsum(P) == approx(1, abs=1e-15)
        assert P == approx(list(map(math.exp, log_P))) == list(model.posterior(x).values())
        assert approx([joint / working.evidence for joint in working.joint.values()]) == P
        assert decision == model.decide(x) == working.decision
        assert P[decision] == approx(max(P))
    copy = pickle.loads(pickle.dumps(model))
    assert (copy, hash(copy)) == (model, hash(model))
    assert copy.predict_proba(X) == model.predict_proba(X)
    assert len(repr(model)) < 2500


def test_row_order_and_label_names_change_nothing(name, seed):
    fit, X, y = problem(name, seed)
    order = random.Random(seed).sample(range(len(X)), len(X))
    renamed = fit([X[k] for k in order], ["zyx"[y[k]] for k in order])
    expected = [row[::-1] for row in fit(X, y).predict_proba(X)]
    assert flat(renamed.predict_proba(X)) == approx(flat(expected), rel=1e-10)


def test_a_weight_of_two_is_a_repeated_row_and_zero_an_absent_one(name, seed):
    fit, X, y = problem(name, seed)
    if name == "knn":
        with pytest.raises(TypeError, match="weights"):
            fit(X, y, weights=[1] * len(X))
        return
    stranger = ["new", "new"] if name == "categorical-nb" else X[0]
    weighted = fit([*X, stranger], [*y, 9], weights=[2, 3, *[1] * (len(X) - 2), 0])
    assert weighted.classes == (0, 1, 2)
    assert same(fit([*X, X[0], X[1], X[1]], [*y, y[0], y[1], y[1]]), weighted, X)


def test_new_priors_and_losses_need_no_refitting(name, seed):
    fit, X, y = problem(name, seed)
    priors, loss = {0: 0.1, 1: 0.2, 2: 0.7}, [[0, 1, 5], [2, 0, 1], [1, 3, 0]]
    model = fit(X, y)
    changed = model.with_priors(priors).with_loss(loss)
    assert changed == fit(X, y, priors=[0.1, 0.2, 0.7], loss=loss)
    assert changed.densities == model.densities
    for x in X[:9]:
        joints = [P / model.priors[k] * priors[k] for k, P in model.posterior(x).items()]
        risks = [sum(loss[k][i] * joints[k] for k in range(3)) / sum(joints) for i in range(3)]
        assert list(changed.risk(x).values()) == approx(risks)
        assert risks[changed.decide(x)] == approx(min(risks))


def test_units_change_nothing(name, seed):
    fit, X, y = problem(name, seed)
    if MODELS[name].columns != "numbers":
        swapped = [row[::-1] for row in X]  # these have no units, but their columns have an order
        assert same(fit(X, y), fit(swapped, y), X, swapped)
        return
    units = (1e-7, 1e-7 if name in ("spherical", "min-distance", "knn") else 1e11)
    scaled = [[x * unit for x, unit in zip(row, units)] for row in X]
    assert same(fit(X, y), fit(scaled, y), X, scaled)


def test_floats_agree_with_precise(name, seed):
    fit, X, y = problem(name, seed)
    options = {"components": 1} if name == "mixtures" else {}
    with br.precise():
        truth = fit(X, y, **options).predict_log_proba(X[:3])
    got = fit(X, y, **options).predict_log_proba(X[:3])
    assert flat(got) == approx(list(map(float, flat(truth))), rel=1e-13, abs=1e-13)
