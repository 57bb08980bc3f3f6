"""Ordinary calls that a type checker must accept, and mistakes that it must catch.

``mypy`` checks this file and nothing runs it. Under --strict an unused ignore is an error, so each
ignore below asserts that its mistake is caught.
"""

from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import assert_type

import numpy as np

import bayes_ref as br
from bayes_ref import formulas
from bayes_ref.lecture import working

X = [[0.0, 1.0], [1.0, 3.0], [4.0, 2.0], [6.0, 5.0]]
words, numbers = ["a", "a", "b", "b"], [1, 1, 2, 2]
priors = {"a": 0.25, "b": 0.75}
loss = {"a": {"a": 0, "b": 1}, "b": {"a": 5, "b": 0}}

model = br.fit_qda(X, words)
assert_type(model.decide([1, 2]), str)
assert_type(model.predict(X), list[str])
assert_type(model.posterior([1, 2]), dict[str, float])
assert_type(model.classes, tuple[str, ...])
assert_type(model.with_priors(priors).decide({"u": 1, "v": 2}), str)
assert_type(model.with_loss(loss).decide([1, 2]), str)
assert_type(br.fit_lda(X, words, priors=priors, loss=loss).decide([1, 2]), str)
assert_type(br.fit_knn(X, numbers, ties="all").decide([1, 2]), int)
assert_type(br.fit_gaussian_nb(X, numbers, loss=[[0, 1], [5, 0]]).decide([1, None]), int)
assert_type(br.fit_mixtures(X, words, components={"a": 1, "b": 2}).decide([1, 2]), str)
rejecting = br.fit_lda(X, numbers, loss=br.reject_loss([1, 2], 0.2))
assert_type(rejecting.decide([1, 2]), "int | str")

known = br.BayesClassifier(priors, {"a": br.Normal(0, 1), "b": br.Exponential(2)})
assert_type(known.decide(0.5), str)
assert_type(br.BayesClassifier(priors, known.densities, loss).decide(0.5), str)
any_labels: br.BayesClassifier = br.BayesClassifier("equal", known.densities)
assert_type(br.bayes_error(known).value, float)
assert_type(br.assess_rule(known, known).wrong.value, float)
assert_type(br.assess_rule(known, br.decision_surface(known)).rejected.value, float)
assert_type(br.roc_curve(known, "a")[0].hit, float)
assert_type(br.minimax(br.neyman_pearson(known, "a", false_alarm=0.1).model).risk, float)
assert_type(br.hyperplane(br.fit_lda(X, words, priors=priors), "a", "b").w, tuple[float, ...])
assert_type(br.load_classifier("model.json").predict_proba(X), list[list[float]])
assert_type(br.Normal.fit([1, 2]).sample(Random(0)), float)
br.fit_parzen(X, words, kernel="box", bandwidth="silverman")
br.fit_parzen(X, words, kernel=lambda u: 1.0, bandwidth=[0.5, 2])
br.fit_classifier(X, words, br.Gaussian)
br.fit_classifier(X, words, {"a": br.Gaussian.fit, "b": lambda rows: br.Gaussian.fit(rows, ddof=1)})
br.fit_naive_bayes(X, words, kinds={"u": "categorical"})
assert_type(formulas.gaussian_density([0, 0], [0, 0], [[2, 0], [0, 2]]), float)
assert_type(formulas.bayes_rule([Fraction(1, 3), 1], [0.5, 0.5]), br.Vector)
formulas.gaussian_density((0, 1), np.zeros(2), Sigma=np.eye(2))
formulas.gaussian_density([Fraction(1, 3), 1], range(2), [(2, 1), [1, Fraction(5, 2)]])
formulas.mahalanobis_distance(6, Fraction(1, 2), np.float32(4))
formulas.kernel_density([0], [[1], [2]], 1, formulas.cube_window)
assert_type(formulas.knn_rule([0], np.ones((3, 1)), words, np.int64(1)), int)
assert_type(working(formulas.evidence, [1, 2], [0.5, 0.5]).result, float)
formulas.gaussian_density([0], [0])  # type: ignore[call-arg]
formulas.gaussian_density([0], [0], sigma=[[1]])  # type: ignore[call-arg]
formulas.gaussian_density([0], None, [[1]])  # type: ignore[arg-type]
formulas.gaussian_density("x", [0], [[1]])  # type: ignore[arg-type]
formulas.knn_rule([0], [[1]], words, 1.5)  # type: ignore[arg-type]

br.fit_classifier(X, words, 42)  # type: ignore[arg-type]
br.fit_parzen(X, words, kernel="gausian")  # type: ignore[arg-type]
br.fit_parzen(X, words, bandwidth="scot")  # type: ignore[arg-type]
br.fit_knn(X, words, ties="any")  # type: ignore[arg-type]
br.fit_qda(X, words, priors="eqaul")  # type: ignore[arg-type]
br.fit_mixtures(X, words, covariance="diag")  # type: ignore[arg-type]
br.fit_min_distance(X, words, metric="manhattan")  # type: ignore[arg-type]
model.posterior([1, 2])[1]  # type: ignore[index]

Label = str | int | float
assert_type(model.loss, Mapping[Label, Mapping[Label, float]] | None)

plane = br.Gaussian([0, 0], [[2, 1], [1, 2]])
assert_type(plane.marginal([0]), br.Gaussian)
assert_type(br.mean_posterior(X, [[2, 0], [0, 2]], plane), br.Gaussian)
assert_type(br.mean_posterior([1, 2], 1, br.Normal(0, 1)), br.Normal)
assert_type(model.marginal(["u", 1]).sample(5)[1], list[str])
br.fit_qda(*model.sample(50, seed=1))
assert_type(br.decision_surface(model, "a", "b")([1, 2]), float)
br.BayesClassifier("equal", {"a": br.as_density(lambda x: 1.0), "b": br.Normal(0, 1)})
