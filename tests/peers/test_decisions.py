"""Both accuracy promises, for posteriors, risks, explanations and the written-out forms."""

import pytest
from mpmath import fdot, log, mp

import bayes_ref as br
from tests.peers import true_models, truth
from tests.peers.promises import check, normwise, relative
from tests.peers.tables import ORDINARY, TABLES, blobs, mapped

SMALL = [title for title, table in TABLES.items() if len(table.X[0]) < 20]
PRIORS = [0.125, 0.5, 0.0625, 0.3125]
LOSS = [[0.1, 1.0, 7.5, 0.3], [2.0, 0.0, 1e-9, 1.0], [1.0, 3.3, 0.0, 1e6], [0.7, 0.2, 1.0, 0.0]]


@pytest.mark.parametrize("title", SMALL)
@pytest.mark.parametrize("name", ["qda", "lda"])
def test_posteriors_and_risks_relatively(name, title):
    def ours(X, y, queries, loss):
        model = getattr(br, f"fit_{name}")(X, y).with_priors(PRIORS).with_loss(loss)
        return model.predict_proba(queries) + [list(model.risk(x).values()) for x in queries]

    def true(X, y, queries, loss):
        logs = true_models.log_posteriors(name, X, y, queries, priors=PRIORS)
        posteriors = [list(map(mp.exp, row)) for row in logs]
        return posteriors + [truth.times(zip(*loss), row) for row in posteriors]

    check(ours, true, *TABLES[title], LOSS, scale=relative)


@pytest.mark.parametrize("title", ["ordinary", "offset 1e9", "tiny units", "far queries"])
def test_explanations(title):
    def ours(X, y, queries):
        shown = map(br.fit_gaussian_nb(X, y).explain, queries)
        return [[*e.log_likelihood.values(), *e.log_joint.values(), e.log_evidence] for e in shown]

    def true(X, y, queries):
        priors, densities = true_models.priors_and_densities("gaussian-nb", X, y)
        logs = [[p(x) for p in densities] for x in queries]
        joints = [[log(P) + value for P, value in zip(priors, row)] for row in logs]
        return [[*a, *b, truth.log_sum(b)] for a, b in zip(logs, joints)]

    check(ours, true, *TABLES[title])


@pytest.mark.parametrize("title", SMALL)
def test_quadratic_coefficients(title):
    def ours(X, y):
        forms = br.quadratic_discriminants(br.fit_qda(X, y, priors=PRIORS)).values()
        return [part for g in forms for part in (*g.W, g.w, g.w0)]

    def true(X, y):
        for P, (rows, ws) in zip(PRIORS, true_models.Data(X, y, None, 0).classes):
            mu = truth.mean(rows, ws)
            inverse, det = truth.inverse_and_determinant(truth.covariance(rows, ws))
            yield from truth.combination((-0.5, inverse))
            yield (w := truth.times(inverse, mu))
            yield log(P) - (fdot(mu, w) + log((2 * mp.pi) ** len(mu) * det)) / 2

    check(ours, true, *TABLES[title][:2], scale=normwise)


@pytest.mark.parametrize("title", SMALL)
def test_linear_coefficients_and_hyperplane(title):
    def ours(X, y):
        model = br.fit_lda(X, y, priors=PRIORS)
        forms, plane = br.linear_discriminants(model).values(), br.hyperplane(model, 1, 2)
        return [part for g in forms for part in (g.w, g.w0)] + [plane.w, plane.x0]

    def true(X, y):
        data = true_models.Data(X, y, None, 0)
        inverse, _ = truth.inverse_and_determinant(true_models.pooled_covariance(data))
        means = [truth.mean(*own) for own in data.classes]
        for P, mu in zip(PRIORS, means):
            yield (w := truth.times(inverse, mu))
            yield log(P) - fdot(mu, w) / 2
        delta = truth.minus(means[1], means[2])
        yield (w := truth.times(inverse, delta))
        shift = log(PRIORS[1] / PRIORS[2]) / fdot(delta, w)
        yield [(a + b) / 2 - shift * d for a, b, d in zip(means[1], means[2], delta)]

    check(ours, true, *TABLES[title][:2], scale=normwise)


@pytest.mark.parametrize(
    ("name", "cell", "forms"),
    [
        ("bernoulli-nb", lambda v: int(v > 0), br.linear_discriminants),
        ("categorical-nb", lambda v: "abc"[int(v * 9) % 3], br.linear_discriminants),
        ("multinomial-nb", lambda v: int(v * v), br.linear_discriminants),
        ("spherical", float, br.linear_discriminants),
        ("gaussian-nb", float, br.quadratic_discriminants),
    ],
)
def test_forms_differ_by_the_log_odds(name, cell, forms):
    def ours(X, y, queries):
        g = forms(getattr(br, f"fit_{name}".replace("-", "_"))(X, y))
        return [g[0](x) - g[2](x) for x in queries]

    def true(X, y, queries):
        return [row[0] - row[2] for row in true_models.log_posteriors(name, X, y, queries)]

    check(ours, true, *mapped(ORDINARY, lambda x: list(map(cell, x))))


def test_likelihood_ratio_test():
    def ours(X, y, queries, loss):
        tests = [br.likelihood_ratio_test(br.fit_qda(X, y, loss=loss), x) for x in queries]
        return [[test.ratio, test.threshold] for test in tests]

    def true(X, y, queries, loss):
        (P1, P2), (p1, p2) = true_models.priors_and_densities("qda", X, y)
        threshold = P2 / P1 * (loss[1][0] - loss[1][1]) / (loss[0][1] - loss[0][0])
        return [[mp.exp(p1(x) - p2(x)), threshold] for x in queries]

    check(ours, true, *blobs(3, (14, 23)), [[0.1, 0.7], [2.3, 0.2]], scale=relative)
