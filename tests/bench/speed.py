"""Print the table of speed in docs/contributing.md: the rows that a user would choose by.

Run it as `tox -e bench`, which also limits NumPy to one thread. The rows for text need
BAYES_REF_DATA.
"""

import os
import platform
import sys
from functools import partial

import river
import sklearn
from river import naive_bayes
from sklearn.neighbors import KernelDensity, KNeighborsClassifier

import bayes_ref as br
from tests.bench import peers, start_up, streams
from tests.bench.problem import Problem, Size
from tests.bench.timing import each, line, once, ratio, seconds, versus

GAUSSIAN = ["Gaussian naive Bayes", "LDA", "QDA"]
COUNTING = ["categorical naive Bayes", "multinomial naive Bayes, 50 columns"]
TABLE = Problem(Size(peers.ROWS, 10, 3))
QUERIES = 50


def one_row(work, ours, theirs, peer="scikit-learn"):
    versus(f"One row, {work}", *(t / QUERIES for t in seconds(ours, theirs)), peer)


def single_rows():
    queries = TABLE.numbers[:QUERIES]
    for name in GAUSSIAN:
        _, (ours, theirs) = peers.fits(name, br)
        tables = [[query] for query in queries]
        one_row(name, each(ours().posterior, queries), each(theirs().predict_proba, tables))
    mappings = [dict(enumerate(row)) for row in TABLE.numbers]
    online = streams.learnt(naive_bayes.GaussianNB, mappings, TABLE.y)
    ours = each(br.fit_gaussian_nb(TABLE.numbers, TABLE.y).posterior, queries)
    one_row(GAUSSIAN[0], ours, each(online.predict_proba_one, mappings[:QUERIES]), "river")
    long = Problem(Size(100_000 + QUERIES, 3, 3))
    X, y, queries = long.numbers[QUERIES:], long.y[QUERIES:], long.numbers[:QUERIES]
    theirs = each(KNeighborsClassifier(5).fit(X, y).predict_proba, [[query] for query in queries])
    one_row("5-NN among 100,000 of 3 columns", each(br.fit_knn(X, y).posterior, queries), theirs)


def new_process():
    (our_time, ours), (their_time, theirs) = start_up.measure(start_up.ours(br), start_up.SKLEARN)
    versus("New process: import, fit Iris, predict", our_time, their_time)
    less = ratio(ours, theirs, ("less", "more"))
    line("Its peak memory", f"{ours:.1f} MiB", f"{theirs:.1f} MiB (scikit-learn)", less)


def whole_tables():
    for name in GAUSSIAN:
        versus(f"Fit {name}", *seconds(*peers.fits(name, br)[1]))
    for name in GAUSSIAN + COUNTING:
        X, fits = peers.fits(name, br)
        versus(f"`predict`, {name}", *seconds(*(partial(fit().predict, X) for fit in fits)))
    X = TABLE.numbers
    ours = each(br.KernelDensity.fit(X, bandwidth=1).log_pdf, X[:100])
    theirs = partial(KernelDensity(bandwidth=1).fit(X).score_samples, X[:100])
    versus("Kernel density at 100 points", *seconds(ours, theirs, rounds=3))
    ours = partial(br.estimate_mixture, peers.OVERLAPPING, 3)
    versus(peers.MIXTURE_WORK, once(ours), once(peers.their_mixture))


def precision():
    def work(on):
        with br.precise(on):
            br.fit_qda(TABLE.numbers[:1000], TABLE.y[:1000]).predict_proba(TABLE.numbers[:100])

    times = seconds(partial(work, True), partial(work, False), rounds=3)
    versus("`precise()`, QDA: fit 1,000 rows, 100 posteriors", *times, "floats")


def main():
    print(f"Python {platform.python_version()} on {sys.platform} {platform.machine()}", end=", ")
    print(f"scikit-learn {sklearn.__version__}, river {river.__version__}\n")
    line("Work", "bayes_ref", "Compared with", "Ratio")
    print("|---|---|---|---|")
    single_rows()
    new_process()
    if folder := os.environ.get("BAYES_REF_DATA"):
        streams.text(folder, "multinomial")
    whole_tables()
    precision()


if __name__ == "__main__":
    main()
