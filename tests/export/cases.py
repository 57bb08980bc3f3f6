"""Models to export, and one way to question the module on any Python."""

import ast
import math
from pathlib import Path
from random import Random

import pytest

import bayes_ref as br
from tests.problems import SENTINEL
from tests.storage.models import (
    CONSTANT_FIRST,
    EVERY_KIND,
    LABELS,
    NUMBERS,
    ODD_LABELS,
    TABLES,
    classifiers,
    densities,
)

HOSTILE = ['"""\nraise SystemExit(1)\n"""', "'); raise SystemExit(1) #"]
TEXTS = [{"win": 2, "cash": 1}, {"cash": 1, "now": 1}, {"lunch": 1, "now": 1}, {"lunch": 3}]
MESSAGES = [*TEXTS, {}, {"now": 4, "new": 1}, {"cash": None, "now": 1, "win": 0}, {"win": -1}]
FAR = [[3.5, -999999], [3.5, -1e100]]

# Runs beside model.py. Labels travel as numbers, so that no Python's way to print text matters.
DRIVER = """
def spelled(label):
    return type(label).__name__, [ord(c) for c in label] if isinstance(label, str) else label

def answer(x):
    try:
        posterior = model.posterior(x)
        return spelled(model.decide(x)), [posterior[label] for label in model.CLASSES]
    except ValueError:
        return None

nan, inf = float("nan"), float("inf")
print(repr([spelled(label) for label in model.CLASSES]))
for x in {queries}:
    print(repr(answer(x)))
"""


def driver(queries):
    return DRIVER.format(queries=ascii(queries))


def spelled(label):
    return type(label).__name__, [ord(c) for c in label] if isinstance(label, str) else label


def assert_agrees(printed, model, queries):
    """The same classes, decisions and refusals, and posteriors to 11 digits however small."""
    classes, *answers = map(ast.literal_eval, printed.splitlines())
    assert classes == list(map(spelled, model.classes))
    assert len(answers) == len(queries)
    for x, answer in zip(queries, answers):
        try:
            posterior = pytest.approx(list(model.posterior(x).values()), rel=1e-11, abs=1e-300)
        except br.BayesRefError:
            assert answer is None, x
        else:
            assert answer == (spelled(model.decide(x)), posterior), x


def _hard_cases():
    """Inputs that other libraries get wrong, with (class, posterior) from the closed form."""
    A, a = [0, 1, 2, 4, 5, 6], [0, 0, 0, 1, 1, 1]
    B = [[u, v + shift] for shift in (0, 4) for u in (-1, 1) for v in (-1, 1)]
    b, far = [0] * 4 + [1] * 4, [*A, 1e6, 1e6 + 1, 1e6 + 2]
    counts = br.fit_multinomial_nb([[2, 0], [1, 1]], [0, 1], smoothing=0)
    narrow, wide = br.Normal(0, 1), br.Normal(0, 4)
    parts = [narrow, br.Bernoulli(0.75), wide], [wide, br.Bernoulli(0.25), narrow]
    mirrored = br.BayesClassifier("equal", dict(enumerate(map(br.Independent, parts))))
    odds = {
        "far query, terms that cancel": (mirrored, [1e9, 1, 1e9], 0, math.log(3)),
        "large offset": (br.fit_lda([v + 1e9 for v in A], a), 1e9 + 2.5, 0, 3),
        "small units": (br.fit_qda([v * 0.01 for v in A], a), 0.025, 0, 3),
        "tiny units": (br.fit_qda([v * 1e-150 for v in A], a), 2.5e-150, 0, 3),
        "mixed units": (br.fit_gaussian_nb([[u * 1e6, v] for u, v in B], b), [0, 4], 1, 8),
        "far query, lda": (br.fit_lda(A, a), 10, 0, -42),
        "far query, naive": (br.fit_gaussian_nb(A, a), 13, 0, -60),
        "far query, idle column": (br.fit_gaussian_nb(B, b), [1e9, 2.5], 1, 2),
        "far class last": (br.fit_lda(far, [*a, 2, 2, 2]), 2.5, 0, 3),
        "far class first": (br.fit_lda(far, [*a, -1, -1, -1]), 2.5, 0, 3),
        "near-collinear": (br.fit_lda([[u, u + 1e-5 * v] for u, v in B], b), [0, 4e-5], 1, 8),
        "zero counts": (counts, [1, 0], 0, math.log(2)),
        "new category": (br.fit_categorical_nb(list("aab"), [0, 0, 1]), "c", 0, math.log(2)),
        "tiny weights": (br.fit_gaussian_nb(A, a, weights=[1e-9] * 6), 2.5, 0, 3),
        "integer input": (br.fit_gaussian_nb(A, a), 4, 0, -6),
    }
    return {name: (*case[:3], 1 / (1 + math.exp(-case[3]))) for name, case in odds.items()}


HARD_CASES = _hard_cases()


def _edge_cases():
    line, halves = [0, 1, 2, 4, 5, 6], list("aaabbb")
    lda, apart = br.fit_lda(line, halves), [[0, "x"], [1, "x"], [0, "y"], [3, "y"]]
    certain = br.fit_naive_bayes(apart, list("aabb"), smoothing=0, categories={1: list("xyz")})
    unequal = {"a": br.Normal(0, 1), "b": br.Gaussian([1], [[4]]), "c": br.SphericalGaussian(2, 3)}
    tables = [{"x": 0.1, "y": 0.9}, {"x": 0.3, "z": 0.7}]
    naive = {i: br.Independent([br.Categorical(table)]) for i, table in enumerate(tables)}
    shared = {i: br.Independent([br.Normal(i, 2), br.Normal(-i, 3)]) for i in range(3)}
    bad = [None, math.nan, math.inf, "1", b"1", [], [1, 2], [[1]], 10**400, {"x": 1}]
    rng = Random(3)
    words = [[rng.randrange(4) for _ in range(1000)] for _ in range(6)]
    return {
        "tie": (lda, [3, 3 + 4e-16, 3 + 1e-12, 3 - 1e-12]),
        "tie by rounding": (br.BayesClassifier([0.75, 0.25], naive), ["x", "y", "z", "w", 0.5]),
        "tie in risk": (lda.with_loss(br.reject_loss(lda.classes, 0.5)), [3]),
        "risk that underflows": (lda.with_loss([[0, 0], [1, 0]]), [-500, 500]),
        "no regret": (lda.with_loss([[1, 1], [2, 2]]), [0, 6]),
        "zero prior": (lda.with_priors([0, 1]), [-1e6, 0, 9, -1e308]),
        "a far column that two classes share": (br.fit_qda(*SENTINEL, regularization=1e-6), FAR),
        "the same, naive": (br.fit_gaussian_nb(*SENTINEL, regularization=1e-6), FAR),
        "one class": (br.fit_qda(line, ["a"] * 6), [0, 1e100]),
        "very far": (lda, [1e17, -1e200, 1e308]),
        "very far, own variances": (br.BayesClassifier("equal", unequal), [0, 1e100, 1e200]),
        "bad input": (lda, bad),
        "bad input, naive": (br.fit_gaussian_nb(line, halves), bad),
        "bad counts": (EVERY_KIND["multinomial-nb"][0], [[-1, 0], [0.5, 2], [0, 0], [1e6, 1e6]]),
        "bad bits": (EVERY_KIND["bernoulli-nb"][0], [[2, 0], [True, 0.0], ["1", 0], [0.5, 1]]),
        "zero probability": (certain, [[0, "x"], [0, "z"], [math.nan, None], [0, math.inf]]),
        "impossible by prior": (certain.with_priors([1, 0]), [[0, "y"], [0, "x"]]),
        "impossible by counts": (
            br.fit_multinomial_nb([[2, 0], [0, 1]], [0, 1], smoothing=0),
            [[1, 1], [0, 3]],
        ),
        "shared and missing": (
            br.BayesClassifier([0.2, 0.5, 0.3], shared),
            [[1, 2], [None, 2], [1e17, 0], [None, None]],
        ),
        "ignored and missing": (
            br.fit_gaussian_nb(CONSTANT_FIRST, LABELS, regularization=0.1),
            [[None, 1, 2], [99, None, 2], ["x", 1, 2], [1, 2]],
        ),
        "absent is missing": (
            br.fit_gaussian_nb(
                CONSTANT_FIRST, LABELS, regularization=0.1, feature_names=list("uvw")
            ),
            [{"v": 1}, {"v": 1, "W": 2}, {}],
        ),
        **{
            f"words, {fit.__name__}, {alpha}": (fit(TEXTS, list("sshh"), smoothing=alpha), MESSAGES)
            for fit in (br.fit_multinomial_nb, br.fit_bernoulli_nb)
            for alpha in (0, 1)
        },
        "categories as text": (
            br.fit_categorical_nb([["True", "3"], ["False", "4"]], ["a", "b"]),
            [["True", "5"], [True, "3"], ["True", 3], [None, 5.0]],
        ),
        "words by number": (EVERY_KIND["multinomial-nb"][0], [{1: 2}, {"win": 1}]),
        "by name": (
            br.fit_qda(line, halves, feature_names=["x"]),
            [{"x": 2, "other": None}, {"y": 2}],
        ),
        "text that looks like code": (
            br.fit_categorical_nb([HOSTILE, HOSTILE[::-1]], HOSTILE, feature_names=HOSTILE),
            [HOSTILE, dict(zip(HOSTILE, HOSTILE[::-1]))],
        ),
        "many columns": (br.fit_multinomial_nb(words, halves), [words[0], [1] * 1000]),
    }


def text_model(fit):
    """Two classes of 200 messages, over 1,000 words."""
    rng, words = Random(5), [f"word{j}" for j in range(1000)]
    messages = [{word: rng.randint(1, 3) for word in rng.sample(words, 30)} for _ in range(199)]
    return fit([dict.fromkeys(words, 1), *messages], ["ham", "ham", "ham", "spam"] * 50)


def _random_case(seed):
    rng = Random(seed)
    fits = [br.fit_qda, br.fit_lda, br.fit_spherical, br.fit_gaussian_nb, br.fit_naive_bayes]
    fit = [*fits, br.fit_predictive, br.fit_parzen, br.fit_knn, br.fit_histogram][seed % 9]
    D, M = rng.randint(1, 6), rng.randint(2, 5)
    units = [10.0 ** rng.randint(-6, 6) for _ in range(D)]

    def row(label, spread):
        common = rng.gauss(0, spread)
        x = [(rng.gauss(label % 3, spread) + common + 100) * unit for unit in units]
        if fit is br.fit_naive_bayes:
            x = [*x, rng.choice("uvw"[: label + 1])]
        gaps = fit in (br.fit_gaussian_nb, br.fit_naive_bayes)
        return [None if gaps and rng.random() < 0.1 else v for v in x]

    y = [label for label in range(M) for _ in range(rng.randint(15, 30))]
    loss = [[rng.uniform(-1, 3) for _ in range(M)] for _ in range(M)] if seed % 2 else None
    model = fit([row(label, 1) for label in y], y, loss=loss)
    return model, [row(rng.randrange(M), rng.choice([1, 5])) for _ in range(30)]


def _families():
    """Every family that a file can hold, against a rival whose constant factor is another."""
    found = {}
    for name, (density, queries) in densities().items():
        D = density.dimension
        rival = br.Gaussian([1] * D, [[4 * (i == j) for j in range(D)] for i in range(D)])
        ends = [[v] * D for v in (-1, 0, 0.5, 1, 7, 40)]
        model = br.BayesClassifier([0.4, 0.6], {"own": density, "rival": rival})
        found[f"family {name}"] = model, [*queries, *ends]
    rng = Random(8)
    mixed = TABLES["mixed"]

    def kernel_naive(rows):
        xs, words = zip(*rows)
        return br.Independent([br.KernelDensity.fit(xs), br.Categorical.fit(words)])

    def topics(family):
        def part():
            cuts = sorted(rng.random() for _ in range(2))
            return family([cuts[0], cuts[1] - cuts[0], 1 - cuts[1]])

        mixtures = {label: br.Mixture([0.3, 0.7], [part(), part()]) for label in "sh"}
        return br.BayesClassifier("equal", mixtures, feature_names=["win", "cash", "now"])

    letters = [br.Categorical({"x": 0.2, other: 0.8}) for other in "yz"]
    blended = {"a": letters[0], "b": br.Mixture([0.5, 0.5], letters)}
    infinite = {"a": br.Beta(0.5, 2), "b": br.NeighborDensity.fit([0.5, 0.5, 0.9], k=2)}
    unused = {"a": br.Multinomial([0.2, 0.8]), "b": br.Multinomial([1, 0])}
    return found | {
        "kernel naive Bayes": (
            br.fit_classifier(mixed, LABELS, kernel_naive),
            [*mixed[::7], [None, "tall"], [2, "new"], [None, None], [2, 1]],
        ),
        "mixtures of words": (topics(br.Multinomial), [*MESSAGES, [1, None, 3]]),
        "mixtures of bits": (
            topics(lambda ps: br.Independent(map(br.Bernoulli, ps))),
            [*MESSAGES, [1, None, 0], [2, 0, 0]],
        ),
        "a mixture of categories in naive Bayes": (
            br.BayesClassifier([0.3, 0.7], {c: br.Independent([p]) for c, p in blended.items()}),
            ["x", "y", "z", "new", 3],
        ),
        "infinite densities": (br.BayesClassifier("equal", infinite), [0, 0.25, 0.5, 2]),
        "counts with an ignored column": (
            br.BayesClassifier("equal", unused, ignored=[0]),
            [[-5, 3, 0], [0, 3, 1], [None, None, 0], [0, 1e6, 0]],
        ),
    }


def _neighbors():
    """Decimals on a grid, whose distances tie on paper, and only some of them in floats."""
    rng = Random(4)
    X = [[rng.randrange(7) / 10 for _ in range(3)] for _ in range(40)]
    y = [rng.choice("abc") for _ in X]
    queries = [[rng.randrange(14) / 20 for _ in range(3)] for _ in range(12)] + X[:3]
    wide = [[1e-200, 0], [0, 2e-200], [-3e-200, 0], [1e200, 1], [1e200, 2], [1e200, 4]]
    return {
        **{
            f"neighbours, p={p}, {ties}": (br.fit_knn(X, y, k=4, p=p, ties=ties), queries)
            for p in (1, 1.3, 2, 3, 50, math.inf)
            for ties in ("first", "all")
        },
        "neighbours, at every scale": (
            br.fit_knn(wide, list("abcabc"), k=1),
            [[0, 0], [0, 1.9e-200], [2e200, 1.9], [1e17, 3], [-1e-200, 0]],
        ),
        "neighbours, all alike": (br.fit_knn([0] * 20, list("aaab") * 5, k=3), [0, 1]),
        "neighbours, with priors": (br.fit_knn(X, y, priors=[0, 0.3, 0.7]), queries),
        "nearest of lone means": (br.fit_min_distance([0, 4], ["a", "b"]), [1, 2, 3]),
    }


def _far_and_on_edges():
    tenths, thirds = [i / 10 for i in range(10)], list("abcabcabca")
    edges = [i / 20 for i in range(-2, 22)] + [0.1 + 0.2, 0.3 - 1e-9, 1e308]
    far = [[1e9, 0.5], [-1e17, 2.5], [3, 1e6], [40, -40]]
    lined_up = [[u, v] for v in (0, 1, 2, 3) for u in (-1, 0, 1)]
    halves = {
        label: br.Mixture([0.3, 0.7], [br.SphericalGaussian([u, v], 1) for u in (-2, 2)])
        for v, label in enumerate("ab")
    }

    def unsnapped(make):
        return br.BayesClassifier("equal", {"a": make(tenths[::2]), "b": make(tenths[1::2])})

    def old_bins(xs):
        return br.Histogram(br.Histogram.fit(xs, width=0.1).counts, 0.1, snap=False)

    return {
        "bins' edges, as in old files": (unsnapped(old_bins), edges),
        "boxes' edges, as in old files": (
            unsnapped(lambda xs: br.KernelDensity(xs, 0.2, "box", snap=False)),
            edges,
        ),
        "bins as coarse as floats": (
            br.fit_histogram([2.0**52 + i for i in range(10)], thirds, width=2),
            [2.0**52 + i for i in range(10)],
        ),
        "bins' edges": (br.fit_histogram(tenths, thirds, width=0.1), edges),
        "bins' edges, shifted": (br.fit_histogram(tenths, thirds, width=0.2, origin=-7.1), edges),
        "boxes' edges": (br.fit_parzen(tenths, thirds, kernel="box", bandwidth=0.2), edges),
        "far from shared windows": (
            br.fit_parzen(lined_up, list("aabbbaaababb"), bandwidth=1),
            far,
        ),
        "far from own windows": (br.fit_parzen(NUMBERS, LABELS, weights=range(1, 33)), far),
        "far from shared components": (br.BayesClassifier("equal", halves), far),
        "far from predictives": (br.fit_predictive(NUMBERS, LABELS), [*far, [1e200, 0]]),
    }


def _old_files():
    """Models of earlier releases, which keep their rules for ties and edges."""
    fixtures = Path(__file__).parents[1] / "storage" / "fixtures" / "v1"
    grid = [[i / 4, j / 4] for i in range(2, 16, 3) for j in range(0, 12, 3)]
    names = "knn", "histogram", "parzen-box"
    return {f"old {name}": (br.load(fixtures / f"{name}.json"), grid) for name in names}


FITTED = classifiers()
CASES = {
    **FITTED,
    **_families(),
    **_neighbors(),
    **_far_and_on_edges(),
    **_old_files(),
    **{name: (model, [x]) for name, (model, x, _, _) in HARD_CASES.items()},
    **_edge_cases(),
    **{f"random {seed}": _random_case(seed) for seed in range(30)},
    **{
        f"labels {i}": (br.fit_categorical_nb([[v] for v in labels], labels), labels)
        for i, labels in enumerate(ODD_LABELS)
    },
}
