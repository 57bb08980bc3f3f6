"""Gaussian naive Bayes, written apart from the library, with places to plant a bug."""

import math


def naive_bayes(X, y, queries, priors=None, ddof=0, *, added=0.0):
    classes = [[row for row, label in zip(X, y) if label == c] for c in sorted(set(y))]
    priors = priors or [len(rows) / len(X) for rows in classes]
    fits = [[_fit(column, ddof, added) for column in zip(*rows)] for rows in classes]
    answers = []
    for x in queries:
        g = [
            (math.log(P) if P else -math.inf)
            - math.fsum((v - mu) ** 2 / s + math.log(s) for v, (mu, s) in zip(x, fit)) / 2
            for P, fit in zip(priors, fits)
        ]
        top = max(g)
        evidence = math.fsum(math.exp(value - top) for value in g)
        answers.append([math.exp(value - top) / evidence for value in g])
    return answers


def right(X, y, queries):
    return naive_bayes(X, y, queries)


def unbiased(X, y, queries):
    return naive_bayes(X, y, queries, ddof=1)


def one_pass_covariance(X):
    columns, N = list(zip(*X)), len(X)
    return [
        [sum(u * v for u, v in zip(a, b)) / N - sum(a) * sum(b) / N**2 for b in columns]
        for a in columns
    ]


def mean(X):
    return [math.fsum(column) / len(X) for column in zip(*X)]


def _fit(column, ddof, added):
    mu = math.fsum(column) / len(column)
    return mu, math.fsum((x - mu) ** 2 for x in column) / (len(column) - ddof) + added


def one_pass_variance(xs):
    return math.fsum(x * x for x in xs) / len(xs) - (math.fsum(xs) / len(xs)) ** 2
