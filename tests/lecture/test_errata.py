"""Each erratum's case, worked as the slide has it and then by the library.

A function named for an erratum returns those two lists of values, in the order in which
errata.txt gives them.
"""

import re
from itertools import product
from math import dist, exp, log, pi, sqrt
from statistics import NormalDist

import pytest

import bayes_ref as br
from bayes_ref.lecture.catalogue import errata
from bayes_ref.numerics.calculus import grid, integrate, peak
from bayes_ref.numerics.metrics import minkowski_norm

C1, C2 = "C₁", "C₂"
TWICE_I = br.Gaussian([0, 0], [[2, 0], [0, 2]])


def two(first, second, priors="equal", loss=None):
    return br.BayesClassifier(priors, {C1: first, C2: second}, loss)


def winner(first, second):
    return C1 if first > second else C2


def lead(model, x):
    g = model.discriminants(x)
    return g[C1] - g[C2]


def lecture_pair():
    return two(br.Normal(0, 0.5), br.Normal(1, 0.5))


def binary_form():
    coins = br.Independent([br.Bernoulli(0.8), br.Bernoulli(0.3)])
    return br.linear_discriminants(two(coins, coins))[C1]


def printed_k(first, second, beta):
    S = beta * first.variance + (1 - beta) * second.variance
    spread = log(S / (first.variance**beta * second.variance ** (1 - beta)))
    return beta * (1 - beta) / 2 * (second.mean - first.mean) ** 2 / S + spread / 2


def e1():
    def mass(pdf):  # over rings about the mean
        return integrate(lambda r: 2 * pi * r * pdf([r, 0]), grid(0, 20, 4)).value

    def printed(x):
        D, det = 2, 4
        return exp(-(x[0] ** 2 + x[1] ** 2) / 4) / (det ** (D / 2) * (2 * pi) ** (D / 2))

    return [printed([0, 0]), mass(printed)], [TWICE_I.pdf([0, 0]), mass(TWICE_I.pdf)]


def e2():
    D, x = 2, [2, 0]
    g1, g2 = (-(dist(x, [0, 0]) ** 2) / (2 * v) - D / 2 * log(v**D) for v in (1, 4))
    model = two(br.SphericalGaussian([0, 0], 1), br.SphericalGaussian([0, 0], 4))
    return [g1 - g2, winner(g1, g2)], [lead(model, x), model.decide(x)]


def printed_round_discriminant(x, mu):
    """g − c for σ² = 1, with the slide's ½ on the linear term."""
    linear = (mu[0] * x[0] + mu[1] * x[1]) / 2
    return -(x[0] ** 2 + x[1] ** 2) / 2 + linear - (mu[0] ** 2 + mu[1] ** 2) / 2


def e3():
    density = br.SphericalGaussian([1, 1], 1)
    g, c = br.quadratic_discriminants(two(density, density))[C1], -log(2 * pi) + log(0.5)
    return [printed_round_discriminant([1, 1], [1, 1])], [g([1, 1]) - c]


def e4():
    density = br.SphericalGaussian([0, 0], 1)  # with μ = 0, the constant term is c itself
    c = br.quadratic_discriminants(two(density, density))[C1].w0
    return [-log(2 * pi) / 2 - log(1) / 2 + log(0.5)], [c]


def e5():
    model = two(br.Normal(0, 1), br.Normal(2, 1))
    i, j = br.linear_discriminants(model).values()
    return [i.w[0] + i.w0 - j.w[0] + j.w0], [br.hyperplane(model)(1)]


def e6():
    return [6 * (1 / 4) * 6], [br.Gaussian([0], [[4]]).mahalanobis([6])]


def e7():
    return [sum(log(1 - q) + log(q) for q in (0.8, 0.3))] * 2, binary_form().w


def e8():
    return [log(0.5) - log(1 - q) for q in (0.8, 0.3)], [binary_form().w0]


def e9():
    N, D, det = 1, 2, 4
    return [-N / 2 * log((2 * pi) ** D * det**D)], [br.log_likelihood(TWICE_I, [[0, 0]])]


def e10():
    X, start = [0, 1, 3], br.Mixture([0.5, 0.5], [br.Normal(0, 1), br.Normal(3, 1)])
    z = [first > second for first, second in br.e_step(X, start)]
    hard = sum(z_n * x for z_n, x in zip(z, X)) / sum(z)
    return [hard], [br.em_step(X, start).components[0].mean]


def e11():
    X = [[1, 2], [-1, -2], [1, 0], [-1, 0]]
    first, second = br.em_step(X, br.Mixture([1], [TWICE_I])).components[0].covariance
    return [sum(a * a + b * b for a, b in X) / len(X)], [*first, *second]


def e12():
    closed = sum(abs(0.5 - x_k) <= 0.5 for x_k in (0, 1)) / 2
    return [closed], [br.KernelDensity.fit([0, 1], bandwidth=1, kernel="box").pdf(0.5)]


def e13():
    X = [0, 0.25, 2]
    count = br.KernelDensity.fit(X, bandwidth=1, kernel="box").pdf(0) * len(X)
    return [sum(NormalDist().pdf(0 - x) for x in X)], [count]


def e14():
    densities = [NormalDist(row, 1).pdf(0.6) for row in (0, 1)]
    working = br.fit_parzen([0, 1], [C1, C2], bandwidth=1, priors=[0.9, 0.1]).explain(0.6)
    return [*densities, winner(*densities)], [*working.joint.values(), working.decision]


def e15():
    claimed = 3 * 10**9
    assert br.parameter_counts(30)[0] < claimed < br.parameter_counts(31)[0]
    return [claimed], [br.parameter_counts(30)[0]]


def e16():
    coins = br.Independent([br.Bernoulli(0.5), br.Bernoulli(0.5)])
    both, x_alone, y_alone = coins.pdf([1, 1]), coins.pdf([1, None]), coins.pdf([None, 1])
    return [both, x_alone], [both / y_alone, x_alone]


def e17():
    model = br.fit_bernoulli_nb([0, 1, 0, 1], [C1, C1, C1, C2])
    return [(3 + 1) / (4 + 1 * 2)], [model.priors[C1]]


def e18():
    x_bar = br.sample_mean_quality(1, 10**6)  # adding 1 changes its bias and not its variance
    return [x_bar.variance], [x_bar.variance + (x_bar.bias + 1) ** 2]


def e19():
    first, second, wide = br.Normal(0, 1), br.Normal(3, 4), br.Normal(0, 100)
    model = two(first, wide, [0.1, 0.9])
    printed = 0.1**0.75 * 0.9**0.25 * exp(-printed_k(first, wide, 0.75))
    error, bound = br.bayes_error(model).value, br.chernoff_bound(model, beta=0.75).value
    assert printed < error < bound
    k = br.chernoff_exponent(first, second, 0.25)
    assert printed_k(first, second, 0.75) == pytest.approx(k)
    return [printed_k(first, second, 0.25), printed], [k, bound, error]


def e20():
    first, second = br.Normal(0, 1), br.Normal(3, 4)
    beta = peak(lambda b: printed_k(first, second, 1 - b), 0, 1)
    bare = exp(-printed_k(first, second, 1 - beta))
    assert br.chernoff_bound(two(first, second)).value == pytest.approx(bare / 2)
    model = two(first, second, [0.8, 0.2])
    bound = br.chernoff_bound(model)
    printed = [bare, beta, 0.8**beta * 0.2 ** (1 - beta) * bare]
    return printed, [bound.value, bound.beta, br.bayes_error(model).value]


def e21():
    model = two(br.Bernoulli(0.6), br.Bernoulli(0.4), loss=[[0.5, 1], [1, 0]])
    return [winner(0.6, 0.4)], [*model.risk(1).values(), model.decide(1)]


def e22():
    (l11, l12), (l21, l22) = loss = [[1, 0], [0, 1]]
    threshold = (0.5 / 0.5) * (l21 - l22) / (l12 - l11)
    model = two(br.Bernoulli(0.6), br.Bernoulli(0.4), loss=loss)
    with pytest.raises(br.BayesRefError, match="use decide"):
        br.likelihood_ratio_test(model, 1)
    return [threshold, winner(0.6 / 0.4, threshold)], [*model.risk(1).values(), model.decide(1)]


def e23():
    x, means = [1, 2], [[0, 0], [4, 2]]
    d1, d2 = (dist(x, mu) for mu in means)
    classes = [br.Gaussian(mu, [[100, 0], [0, 1]]) for mu in means]
    right = [*(p.mahalanobis(x) for p in classes), two(*classes).decide(x)]
    return [d1, d2, winner(-d1, -d2)], right


def e24():
    return [br.cramer_rao_bound(1 / 2, 5)], [br.sample_variance_quality(1, 5).variance]


def e25():
    with pytest.raises(br.BayesRefError, match="at least 1"):
        br.minkowski([0, 0], [1, 1], 0.5)
    legs = sum(sum(abs(d) ** 0.5 for d in leg) ** 2 for leg in ([1, 0], [0, 1]))
    return [legs], [minkowski_norm([1.0, 1.0], 0.5)]


def e26():
    always_first = br.assess_rule(lecture_pair(), lambda x: C1)
    return [br.bhattacharyya_bound(lecture_pair()).value], [always_first.error.value]


def e27():
    # p₁P₁ ≤ p₂P₂ from x = ½ on, so this reading answers C₁ there and C₂ below.
    wrong_side = NormalDist(0, sqrt(0.5)).cdf(0.5) + 1 - NormalDist(1, sqrt(0.5)).cdf(0.5)
    return [wrong_side / 2], [br.bayes_error(lecture_pair()).value]


def e28():
    x, sigma = 3, 2
    # The slope of −(x − μ)²/(2σ) − μ²/2 is zero here.
    return [(x / sigma) / (1 / sigma + 1)], br.map_mean([x], sigma**2, br.Normal(0, 1))


def e29():
    X = [2, 4]
    # The slope of ∑ₖ [−(xₖ − μ)²/2 − μ²/2] is zero here.
    return [sum(X) / (2 * len(X))], br.map_mean(X, 1, br.Normal(0, 1))


def e30():
    model = two(br.Bernoulli(0.8), br.Bernoulli(0.3))
    return [0.8 * 0.5, log(0.8) + log(0.5)], [model.posterior(1)[C1], model.log_posterior(1)[C1]]


def e31():
    model = two(br.Normal(2, 4), br.Normal(0, 4))
    assert br.hyperplane(model)(3) == pytest.approx(lead(model, 3))
    return [(2 - 0) * (3 - (2 + 0) / 2)], [br.hyperplane(model)(3)]


def e32():
    mu, x = 2, 1
    w0 = -mu * mu / 2 + log(0.5)
    g = br.linear_discriminants(two(br.Normal(mu, 1), br.Normal(0, 1)))[C1]
    return [(mu * x - mu * mu / 2) + w0], [g(x)]


def e33():
    model = two(br.Bernoulli(0.98), br.Bernoulli(0.03), [0.008, 0.992])
    return [0.0078 / (0.0078 + 0.0298)], [model.posterior(1)[C1]]


def figures(text):
    """Return the classes and numbers in a text. Those with few decimals are exact."""
    found = []
    for label, number in re.findall(r"(C[₁₂])|(−?\d+(?:,\d{3})*(?:\.\d+)?)", text):
        decimals = len(number.partition(".")[2])
        rounding = 0.5 * 10**-decimals if decimals > 4 else 1e-12
        value = number and float(number.replace("−", "-").replace(",", ""))
        found.append(label or pytest.approx(value, abs=rounding, rel=0))
    return found


def test_the_errata_run_from_1_to_33():
    assert set(errata()) == {f"E{n}" for n in range(1, 34)}


@pytest.mark.parametrize("erratum", errata().values(), ids=errata())
def test_both_values(erratum):
    printed, right = globals()[erratum.id.lower()]()
    assert list(printed) == figures(erratum.printed_gives)
    assert list(right) == figures(erratum.right_gives)


def test_e1_changes_a_decision():
    x, classes = [2, 0], [br.SphericalGaussian([0, 0], v) for v in (1, 4)]
    printed = [exp(-(2**2) / (2 * v)) / (v * v * 2 * pi) for v in (1, 4)]
    assert (winner(*printed), two(*classes).decide(x)) == (C1, C2)


def test_e3_changes_a_decision():
    x, means = [1.5, 1.5], [[2, 2], [0, 0]]
    printed = [printed_round_discriminant(x, mu) for mu in means]
    model = two(*(br.SphericalGaussian(mu, 1) for mu in means))
    assert (winner(*printed), model.decide(x)) == (C2, C1)


def test_e7_and_e8_each_change_a_decision():
    qs = [(0.8, 0.3), (0.4, 0.6)]
    model = two(*(br.Independent(map(br.Bernoulli, q)) for q in qs))
    forms = br.linear_discriminants(model).values()
    x = [1, 0]
    weights = [sum(log(1 - p) + log(p) for p in q) + g.w0 for q, g in zip(qs, forms)]
    assert (winner(*weights), model.decide(x)) == (C2, C1)
    for j in (0, 1):
        constants = [log(0.5) - log(1 - q[j]) for q in qs]
        assert any(
            winner(*(g(x) - g.w0 + c for g, c in zip(forms, constants))) != model.decide(x)
            for x in product((0, 1), repeat=2)
        )
