"""Seeded data with unequal priors, correlated columns, and more classes than columns."""

import random
from decimal import Decimal
from fractions import Fraction

from bayes_ref.fits.names import MODELS
from bayes_ref.numerics.precision import as_decimal

OPTIONS = {"mixtures": {"restarts": 1, "regularization": 1e-3}}
# The second column is constant in every class, and the same in two of them.
SENTINEL = (
    [[0, 0], [1, 0], [3, 0], [4, 0], [5, 0], [8, 0], [20, 5], [21, 5], [25, 5]],
    list("aaabbbccc"),
)


def labelled(seed=0, kind="numbers", sizes=(22, 15, 11)):
    rng = random.Random(seed)
    y = [label for label, size in enumerate(sizes) for _ in range(size)]
    rng.shuffle(y)
    X = []
    for k in y:
        u, v = rng.gauss(k, 1), rng.gauss(0, 1 + k / 2)
        row = [u + 0.5 * v, v - 0.3 * k]
        X.append(
            {
                "numbers": row,
                "binary": [int(row[0] > 1), int(row[1] > 0)],
                "counts": [round(abs(2 * value)) for value in row],
                "categories": ["abc"[int(abs(value)) % 3] for value in row],
                "mixed": [row[0] if rng.random() < 0.9 else None, "ab"[row[1] > 0]],
            }[kind]
        )
    return X, y


def problem(name, seed=0):
    """Return a named model's fit, with quick options, and data that suit it."""
    model = MODELS[name]

    def fit(X, y, **options):
        return model.fit(X, y, **{**OPTIONS.get(name, {}), **options})

    return (fit, *labelled(seed, model.columns))


def flat(table):
    return [value for row in table for value in row]


def carried_error(got, exact):
    """Return the relative error of all the digits that a precise result carries."""
    truth = Fraction(Decimal(exact)) if isinstance(exact, str) else Fraction(exact)
    return abs(Fraction(as_decimal(got)) / truth - 1)
