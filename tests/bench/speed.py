"""Time the library beside its peers, and print rows of the table in docs/contributing.md.

Run it as `tox -e bench`, which also limits NumPy to one thread. Missed targets go to stderr.
"""

import platform
import random
import sys
import tracemalloc
import warnings
from functools import partial

import river
import sklearn
from river import naive_bayes
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KernelDensity, KNeighborsClassifier

import bayes_ref as br
from tests.bench import start_up
from tests.bench.timing import line, seconds, show

PAIRS = {
    "Gaussian naive Bayes": (br.fit_gaussian_nb, GaussianNB),
    "LDA": (br.fit_lda, LinearDiscriminantAnalysis),
    "QDA": (br.fit_qda, QuadraticDiscriminantAnalysis),
}


def data(rows, columns=10, seed=0):
    rng = random.Random(seed)
    y = rng.choices(range(3), [5, 3, 2], k=rows)
    shared = [rng.gauss(0, 1) for _ in y]
    return [[rng.gauss(k, 1 + k / 4) + s for _ in range(columns)] for k, s in zip(y, shared)], y


def versus(
    work, ours, theirs, target=None, peer="scikit-learn", unit=show, words=("faster", "slower")
):
    """Print one comparison. The target is the least theirs/ours that meets it."""

    def ratio(r):
        return f"{float(f'{max(r, 1 / r):.3g}'):g}× {words[r < 1]}"

    line(work, unit(ours), f"{unit(theirs)} ({peer})", ratio(theirs / ours))
    if target and theirs / ours < target:
        print(f"MISSED: {work}: the target is {ratio(target)}", file=sys.stderr)


def each(function, queries):
    return lambda: [function(query) for query in queries]


def one_row(X, y):
    queries = data(20, seed=1)[0]
    for (name, (fit, peer)), target in zip(PAIRS.items(), (20, 5, 5)):
        ours = each(fit(X, y).posterior, queries)
        theirs = each(peer().fit(X, y).predict_proba, [[query] for query in queries])
        versus(f"One row, {name}", *(t / 20 for t in seconds(ours, theirs, rounds=40)), target)
    online = naive_bayes.GaussianNB()
    for row, label in zip(X, y):
        online.learn_one(dict(enumerate(row)), label)
    ours = each(br.fit_gaussian_nb(X, y).posterior, queries)
    theirs = each(online.predict_proba_one, [dict(enumerate(query)) for query in queries])
    times = (t / 20 for t in seconds(ours, theirs, rounds=40))
    versus("One row, Gaussian naive Bayes", *times, 8, "river")
    wide, far = data(1000, 100), [[1e70] * 10] * 20
    for work, (fit, peer), table, rows in [
        ("naive Bayes on 100 columns", PAIRS["Gaussian naive Bayes"], wide, data(200, 100, 1)[0]),
        ("LDA at x = 1e70", PAIRS["LDA"], (X, y), far),
    ]:
        ours = each(fit(*table).posterior, rows)
        theirs = each(peer().fit(*table).predict_proba, [[row] for row in rows])
        versus(f"One row, {work}", *(t / len(rows) for t in seconds(ours, theirs)))
    X, y = data(100_000, 3)
    queries = data(100, 3, seed=1)[0]
    ours = each(br.fit_knn(X, y, k=5).posterior, queries)
    theirs = each(KNeighborsClassifier(5).fit(X, y).predict_proba, [[query] for query in queries])
    versus("One row, 5-NN among 100,000 of 3 columns", *(t / 100 for t in seconds(ours, theirs)), 2)


def new_process():
    (our_time, our_memory), (their_time, their_memory) = start_up.measure()
    versus("New process: import, fit Iris, predict", our_time, their_time, 20)
    mebibytes = "{:.1f} MiB".format
    versus("Its peak memory", our_memory, their_memory, 7, unit=mebibytes, words=("less", "more"))


def whole_tables(X, y):
    for (name, (fit, peer)), target in zip(PAIRS.items(), (1 / 3, None, 1 / 10)):
        versus(f"Fit {name}", *seconds(partial(fit, X, y), partial(peer().fit, X, y)), target)
    for (name, (fit, peer)), target in zip(PAIRS.items(), (1 / 7, None, 1 / 25)):
        tasks = partial(fit(X, y).predict_proba, X), partial(peer().fit(X, y).predict_proba, X)
        versus(f"10,000 posteriors, {name}", *seconds(*tasks, rounds=5), target)
    ours = each(br.KernelDensity.fit(X, bandwidth=1).log_pdf, X[:100])
    theirs = partial(KernelDensity(bandwidth=1).fit(X).score_samples, X[:100])
    versus("Kernel density at 100 points", *seconds(ours, theirs, rounds=3))
    start = br.Mixture([1 / 3] * 3, br.fit_qda(X, y).densities.values())
    mixture = GaussianMixture(3, tol=0, max_iter=5, init_params="random", random_state=0)
    ours = partial(br.em, X, start, max_iterations=5, tolerance=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        versus(
            "Five EM steps, 3 full covariances",
            *seconds(ours, partial(mixture.fit, X), rounds=3),
            1 / 40,
        )


def peak_memory(task):
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def megabytes(size):
    return f"{size / 1e6:.3g} MB"


def growth(X, y):
    larger = data(100_000)
    for name, (fit, _) in PAIRS.items():
        tasks = partial(fit, X, y), partial(fit, *larger)
        # Ten small fits against one large, so that both run long enough to meet the same noise.
        small, large = seconds(lambda run=tasks[0]: [run() for _ in range(10)], tasks[1], rounds=5)
        work, peer = f"Fit {name}, 100,000 rows", "10,000 rows"
        versus(work, large, small / 10, 1 / 12, peer)
        peaks = peak_memory(tasks[1]), peak_memory(tasks[0])
        versus("Its peak memory", *peaks, 1 / 12, peer, megabytes, ("less", "more"))


def precision(X, y):
    for name, (fit, _) in PAIRS.items():

        def work(on, fit=fit):
            with br.precise(on):
                fit(X[:1000], y[:1000]).predict_proba(X[:100])

        floats, digits = seconds(partial(work, False), partial(work, True), rounds=3)
        versus(
            f"`precise()`, {name}: fit 1,000 rows, 100 posteriors", digits, floats, peer="floats"
        )


def wide_tables():
    X, y = data(50, 200)
    for name, task in {
        "regularized QDA": partial(br.fit_qda, X, y, regularization=1e-6),
        "regularized LDA": partial(br.fit_lda, X, y, regularization=1e-6),
        "`fit_predictive`": partial(br.fit_predictive, X, y),
    }.items():
        line(f"Fit 50 rows of 200 columns, {name}", show(*seconds(task, rounds=3)))


def exact_error():
    first, second = data(200, 20)[0], data(200, 20, seed=1)[0]
    for shift in (0, 40):
        moved = [[x + shift * (j == 0) * 0.6 for j, x in enumerate(row)] for row in second]
        model = br.BayesClassifier(
            [0.7, 0.3], {0: br.Gaussian.fit(first), 1: br.Gaussian.fit(moved)}
        )
        found = br.bayes_error(model)
        (duration,) = seconds(partial(br.bayes_error, model), rounds=3)
        error = f"{found.value:.2g} ± {found.uncertainty:.0e}"
        line(f"`bayes_error` of two Gaussians in 20 columns, which is {error}", show(duration))


def linear_rules():
    X, y = data(500, 5)
    for classes in (2, 3):
        truth = br.fit_qda(X, [label % classes for label in y])
        rule = br.fit_lda(*truth.sample(50))
        # A plain function hides that the rule is linear, so it is sampled.
        rules = rule, lambda x, rule=rule: rule.decide(x)
        times = seconds(*(partial(br.assess_rule, truth, own) for own in rules), rounds=2)
        versus(f"`assess_rule` of LDA, {classes} classes in 5 columns", *times, peer="sampled")


def roc_curves():
    for name, densities in {
        "normal": {0: br.Normal(0, 1), 1: br.Normal(3, 4)},
        "`Beta`": {0: br.Beta(2, 5), 1: br.Beta(4, 2)},
    }.items():
        task = partial(br.roc_curve, br.BayesClassifier("equal", densities), 1)
        line(f"`roc_curve` of two {name} classes, 101 points", show(*seconds(task, rounds=2)))


def main():
    print(f"Python {platform.python_version()} on {sys.platform} {platform.machine()}", end=", ")
    print(f"scikit-learn {sklearn.__version__}, river {river.__version__}")
    X, y = data(10_000)
    one_row(X, y)
    new_process()
    whole_tables(X, y)
    growth(X, y)
    wide_tables()
    precision(X, y)
    exact_error()
    linear_rules()
    roc_curves()


if __name__ == "__main__":
    main()
