"""No exception but BayesRefError leaves a public function, whatever one argument holds.

Each function, and each method in docs/api.md, is called once with sound arguments. Then each
argument in turn, and a random entry inside it, gives way to each bad or extreme value.
"""

import inspect
import math
import warnings
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

import bayes_ref as br
from tests.reference import MEMBERS

HUGE = {"1e308": 1e308, "1e200": 1e200, "10**400": 10**400, "10**5000": 10**5000}
BAD = {
    **HUGE,
    **{repr(v): v for v in (None, "", "text", b"1", True, 0, -1, 1j, [], [[]], {}, [[[1.0]]])},
    **{repr(v): v for v in (math.nan, math.inf, -math.inf, -1e308, 5e-324, Decimal("sNaN"))},
    "tiny fraction": Fraction(1, 10**400),
    "ragged": [[1.0, 2.0], [3.0]],
    "too long": [0.5] * 7,
    "mapping": {"z": 1},
    "object": object(),
    "class": dict,
    "function": lambda *_: None,
    "density": br.Categorical({"z": 1}),
}
# These ask for an amount of work, which is the caller's to choose.
AMOUNTS = {"samples", "size", "trials", "restarts", "max_iterations", "n", "features"}

XS, X = [0.5, 1.0, 3.0], [[0.0, 1.0], [1.0, 3.0], [2.0, 2.0], [5.0, 5.0], [6.0, 9.0], [8.0, 6.0]]
Y, BITS = list("aaabbb"), [[0, 1], [1, 1], [0, 0], [1, 0], [1, 0], [1, 1]]
FACTOR, NORMAL = [[2.0, 0.0], [1.0, 3.0]], br.Normal(0, 1)
MIXTURE = br.Mixture([0.4, 0.6], [br.Gaussian.fit(X[:3]), br.Gaussian.fit(X[3:])])
MODEL = br.BayesClassifier([0.3, 0.7], {"a": NORMAL, "b": br.Normal(2, 1)})
COINS = br.BayesClassifier([0.3, 0.7], {"a": br.Bernoulli(0.2), "b": br.Bernoulli(0.6)})

# Sound arguments by their names, and then where a class, a function or a method needs others.
SOUND = {
    **{"X": X, "y": Y, "x": 1.0, "data": XS, "values": XS, "rows": X, "model": MODEL},
    **{"density": NORMAL, "prior": NORMAL, "posterior": NORMAL, "p1": NORMAL, "p2": NORMAL},
    **{"mixture": MIXTURE, "start": MIXTURE, "responsibilities": [[1, 0]] * 3 + [[0, 1]] * 3},
    **{"mean": 1.0, "variance": 2.0, "low": 0.25, "high": 4.0, "a": 2.0, "b": 3.0, "dof": 4.0},
    **{"k": 2, "h": 1.0, "size": 3, "trials": 3, "samples": 20, "max_iterations": 2, "n": 2},
    **{"restarts": 1, "beta": 0.5, "mass": 0.9, "error": 0.1, "cost": 0.2, "information": 2.0},
    **{"factor": FACTOR, "strength": 1.0, "features": 3, "truth": 0.5, "theta": 1.0},
    **{"priors": [0.3, 0.7], "loss": [[0, 2], [1, 0]], "family": br.Exponential, "f": abs},
    **{"rng": Random(0), "text": br.dumps(NORMAL), "path": "model.json", "smoothing": 1.0},
    "columns": [0],
}
PLANE = {"mean": [1.0, 2.0], "x": [1.0, 2.0], "data": X}
SPECIAL = {
    "BayesClassifier": {"densities": dict(MODEL.densities), "X": XS, "feature_names": ["u"]},
    "Bernoulli": {"p": 0.3, "data": [0, 1, 1]},
    "Beta": {"x": 0.3, "data": [0, 1, 1]},
    "Binomial": {"p": 0.3, "data": [0, 1, 3]},
    "Categorical": {"probabilities": {"a": 0.3, "b": 0.7}, "x": "a", "data": Y},
    "Dirichlet": {"alphas": {"a": 2, "b": 3}, "x": [0.3, 0.7], "data": Y},
    "Gaussian": {**PLANE, "covariance": [[4.0, 2.0], [2.0, 10.0]]},
    "Gaussian.conditional": {"given": {0: 1.0}},
    "Gaussian.transformed": {"A": FACTOR, "b": [1.0, 2.0]},
    "Histogram": {**PLANE, "counts": {(0, 1): 2.0}, "width": [2.0, 2.0]},
    "Independent": {**PLANE, "parts": [NORMAL, br.Exponential(2)]},
    "KernelDensity": {**PLANE, "bandwidth": [1.0, 2.0]},
    "Mixture": {**PLANE, "weights": [0.4, 0.6], "components": list(MIXTURE.components)},
    "Multinomial": {**PLANE, "probabilities": [0.3, 0.7]},
    "NeighborDensity": {**PLANE, "search": br.NeighborSearch(X)},
    "NeighborSearch": PLANE,
    "NormalInverseWishart": PLANE,
    "ParameterPosterior": {"data": [1.0]},
    "SphericalGaussian": PLANE,
    "StudentT": PLANE,
    "SufficientStatistics": {"model": "naive-bayes", "x": [1.0, "b"], "label": "a"},
    "Vector": {"entries": XS},
    "as_density": {"source": abs, "outcomes": [0, 1]},
    "cross_validate": {"fit": br.fit_lda, "folds": [0, 1, 2, 0, 1, 2]},
    "estimate_mixture": {"components": 1},
    "fit_bernoulli_nb": {"X": BITS},
    "fit_categorical_nb": {"X": BITS, "categories": [[0, 1], [0, 1]]},
    "fit_classifier": {"estimator": br.Gaussian},
    "fit_mixtures": {"components": 1},
    "fit_naive_bayes": {"kinds": ["gaussian", "categorical"]},
    "maximum_entropy": {"mean": 1.0, "variance": 2.0},
    "maximum_entropy_on": {"moments": [1.5]},
    "minimax": {"model": COINS},
    "minkowski": {"a": [0.0, 1.0], "b": [3.0, 5.0]},
    "nearest_neighbor_error": {"model": COINS},
    "neyman_pearson": {"model": COINS, "positive": "a"},
    "reject_loss": {"classes": ["a", "b"]},
    "roc_curve": {"model": COINS, "positive": "a"},
    "score": {"X": [0.0, 1.0, 0.5, 2.0, 3.0, 1.5]},
    "simulate_estimator": {"estimator": max, "sample": Random.random},
}
# Options that are given although they have a default, to be quick or to reach their entries.
GIVEN = AMOUNTS | {"priors", "loss", "k"}
ALWAYS_REFUSED = {"SufficientStatistics.fit", "Dirichlet.sample", "NeighborDensity.sample"}
ALWAYS_REFUSED |= {f"{p}.marginal" for p in ("Dirichlet", "Multinomial", "NeighborDensity")}
# A record of results, and methods that the library calls with values that it has checked.
NOT_FOR_INPUT = {"Explanation", "Score", "entropy", "log_density", "feature_terms", "refit"}
METHODS = MEMBERS - NOT_FOR_INPUT


def public_calls():
    for name in sorted(set(br.__all__) - NOT_FOR_INPUT):
        value = getattr(br, name)
        if inspect.isclass(value) and issubclass(value, Exception):
            continue
        yield name
        for member in dir(value) if inspect.isclass(value) else ():
            if member in METHODS and callable(getattr(value, member)):
                yield f"{name}.{member}"


def sound_call(name):
    """Return the function and its sound arguments."""
    owner, _, member = name.partition(".")
    function, special = getattr(br, owner), SPECIAL.get(owner, {})
    if member:
        function = getattr(function(**sound_call(owner)[1]), member)
    known = {**SOUND, **special, **SPECIAL.get(name, {})}
    arguments = {}
    for key, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            continue
        if parameter.default is parameter.empty or key in GIVEN or key in special:
            assert key in known, f"add a sound value for {name}'s {key!r} to SOUND or SPECIAL"
            arguments[key] = known[key]
        elif key == "weights":
            arguments[key] = [2.0] * len(arguments.get("X") or known["data"])
    return function, arguments


def with_entry(value, bad, rng):
    """Return a copy of nested lists and dicts with one innermost entry replaced."""
    if not isinstance(value, (list, dict)):
        return bad
    copy = value.copy()
    key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = with_entry(copy[key], bad, rng)
    return copy


def escapes(name):
    """Return the exceptions of other kinds that leave one function, by argument and value."""
    function, sound = sound_call(name)
    if name not in ALWAYS_REFUSED:
        function(**sound)
    found, rng = {}, Random(name)
    for key in inspect.signature(function).parameters:
        for label, bad in BAD.items():
            if key in AMOUNTS and label in HUGE:
                continue
            if callable(bad) and (key == "rule" or callable(sound.get(key))):
                continue  # what the caller's own function raises is the caller's
            values = {f"{key}={label}": bad}
            if isinstance(sound.get(key), (list, dict)):
                values[f"{label} in {key}"] = with_entry(sound[key], bad, rng)
            for case, value in values.items():
                try:
                    function(**{**sound, key: value})
                except br.BayesRefError as error:
                    str(error)
                except Exception as error:
                    if not (key == "path" and isinstance(error, OSError)):
                        found[case] = f"{type(error).__name__}: {error}"
    return found


@pytest.mark.parametrize("name", list(public_calls()))
def test_only_bayes_ref_error_escapes(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    br.save(MODEL, SOUND["path"])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", br.ConvergenceWarning)
        assert escapes(name) == {}
