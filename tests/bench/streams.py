"""Time text models and sufficient statistics beside their peers.

The text is the SMS Spam Collection, which is read from the folder in BAYES_REF_DATA.
"""

import json
import os
import random
from functools import partial
from pathlib import Path

from river import naive_bayes
from sklearn.feature_extraction import DictVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

import bayes_ref as br
from tests.bench.problem import Problem, Size
from tests.bench.timing import each, line, peak_memory, seconds, versus

TEXT_MODELS = {
    "multinomial": (br.fit_multinomial_nb, naive_bayes.MultinomialNB, MultinomialNB),
    "Bernoulli": (br.fit_bernoulli_nb, naive_bayes.BernoulliNB, BernoulliNB),
}


def learnt(learner, X, y):
    model = learner()
    for x, label in zip(X, y):
        model.learn_one(x, label)
    return model


def text(folder, name):
    lines = (Path(folder) / "sms" / "counts.jsonl").read_text(encoding="utf-8").splitlines()
    y, X = zip(*map(json.loads, lines))
    X, y, queries = X[:4459], y[:4459], X[4459:4509]
    fit, learner, peer = TEXT_MODELS[name]
    tasks = partial(fit, X, y), partial(learnt, learner, X, y)
    versus(f"SMS, {name}: fit", *seconds(*tasks, rounds=7), "river")
    # Each peer gets its quickest form: river's Bernoulli model visits every word, and
    # scikit-learn is handed rows that are already vectorized.
    online = each(learnt(naive_bayes.MultinomialNB, X, y).predict_proba_one, queries)
    vectorizer = DictVectorizer().fit(X)
    batch = peer().fit(vectorizer.transform(X), y)
    theirs = each(batch.predict_proba, [vectorizer.transform(query) for query in queries])
    ours, *others = (t / 50 for t in seconds(each(fit(X, y).posterior, queries), online, theirs))
    versus(f"SMS, {name}: one message", ours, *min(zip(others, ("river", "scikit-learn"))))


def one_row_at_a_time():
    problem = Problem(Size(5000, 10, 3))
    X, y = problem.numbers, problem.y
    mappings = [{f"x{j}": value for j, value in enumerate(row)} for row in X]

    def added(rows):
        statistics = br.SufficientStatistics("gaussian-nb")
        for x, label in zip(rows, y):
            statistics.add(x, label)

    tasks = partial(added, X), partial(added, mappings)
    *ours, theirs = seconds(*tasks, partial(learnt, naive_bayes.GaussianNB, mappings, y), rounds=7)
    for held, time in zip(("list", "dict"), ours):
        versus(f"`add`, a {held} of 10 columns", time / 5000, theirs / 5000, "river")


def memory():
    def stream(size):
        rng, statistics = random.Random(0), br.SufficientStatistics("qda")
        rows = ([rng.gauss(k % 3, 1) for _ in range(3)] for k in range(size))
        statistics.update(rows, (k % 3 for k in range(size)))
        statistics.fit()

    stream(100)  # so that no import is counted
    for size in (10_000, 300_000):
        peak = peak_memory(partial(stream, size))
        line(f"Peak memory of QDA on a stream of {size:,} rows of 3 columns", peak)


if __name__ == "__main__":
    if folder := os.environ.get("BAYES_REF_DATA"):
        for name in TEXT_MODELS:
            text(folder, name)
    one_row_at_a_time()
    memory()
