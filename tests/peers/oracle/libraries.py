"""The pinned libraries as candidates, each as a user would call it."""

from dataclasses import dataclass, field

import numpy as np
from river import naive_bayes as river_bayes
from scipy import spatial
from sklearn import discriminant_analysis, mixture, naive_bayes, neighbors


@dataclass(frozen=True)
class Peer:
    """``faults`` and ``documented`` give each failing family its reading. A default that differs
    from the reference's is a ``convention``: ``plain`` keeps it, and ``mine`` turns it off.
    """

    package: str
    title: str
    subject: str
    mine: object
    faults: dict = field(default_factory=dict)
    documented: dict = field(default_factory=dict)
    settings: dict = field(default_factory=dict)
    convention: str = ""
    plain: object = None


def lda(**options):
    def mine(X, y, queries):
        model = discriminant_analysis.LinearDiscriminantAnalysis(**options)
        return model.fit(X, y).predict_log_proba(queries)

    return mine


def qda(X, y, queries):
    return discriminant_analysis.QuadraticDiscriminantAnalysis().fit(X, y).predict_proba(queries)


def gaussian_nb(**options):
    def mine(X, y, queries, weights=None):
        model = naive_bayes.GaussianNB(**options)
        return model.fit(X, y, sample_weight=weights).predict_proba(queries)

    return mine


def counting(model):
    def mine(X, y, queries, smoothing=1):
        return model(alpha=smoothing).fit(X, y).predict_proba(queries)

    return mine


def knn(X, y, queries):
    return neighbors.KNeighborsClassifier(algorithm="brute").fit(X, y).predict_proba(queries)


def nearest_centroid(X, y, queries):
    return neighbors.NearestCentroid().fit(X, y).predict(queries)


def kernel_density(X, queries, bandwidth):
    return neighbors.KernelDensity(bandwidth=bandwidth).fit(X).score_samples(queries)


def one_component(**options):
    def mine(X, queries):
        return mixture.GaussianMixture(1, random_state=0, **options).fit(X).score_samples(queries)

    return mine


def minkowski(a, b, p=2):
    return spatial.distance.minkowski(a, b, p)


def kd_tree(X, queries, k=1):
    return spatial.KDTree(X).query(queries, k)[1]


def covariance(**options):
    return lambda X: np.cov(X, rowvar=False, **options)


def river_gaussian_nb(X, y, queries):
    model = river_bayes.GaussianNB()
    for row, label in zip(X, y):
        model.learn_one(dict(enumerate(row)), label)
    found = (model.predict_proba_one(dict(enumerate(x))) for x in queries)
    return [[P[c] for c in sorted(P)] for P in found]


LOGS = {"output": "log_proba"}
ONE_MINUS_P = "With two classes the first probability is 1 − p, so its logarithm drops to −708.4."
ZERO_COUNTS = {"zero-counts": "With `alpha=0`, a zero count gives NaN where the answer exists."}
DROPS = "Directions below `tol` are dropped"

PEERS = [
    Peer(
        "scikit-learn",
        "LinearDiscriminantAnalysis()",
        "lda",
        lda(),
        {
            "far-query": ONE_MINUS_P,
            "far-class": "One far class changes the posteriors among the near ones.",
        },
        {
            "near-collinear": f"{DROPS}, whatever they tell of the class.",
            "truly-singular": f"{DROPS}, so singular data get an answer.",
        },
        LOGS,
    ),
    Peer(
        "scikit-learn",
        'LinearDiscriminantAnalysis(solver="lsqr")',
        "lda",
        lda(solver="lsqr"),
        {
            "large-offset": "The linear form is taken about the origin, and cancels.",
            "far-query": ONE_MINUS_P,
            "far-class": "Log probabilities stop at −708.4.",
            "near-collinear": "Forming the covariance loses twice the digits that the data do.",
        },
        {"truly-singular": "A least-squares solution stands in for the inverse."},
        LOGS,
    ),
    Peer(
        "scikit-learn",
        "QuadraticDiscriminantAnalysis()",
        "qda",
        qda,
        {
            "small-units": "Well-conditioned data are refused as singular in small units.",
            "truly-singular": "Singular data are accepted in large units.",
        },
        {"near-collinear": "An eigenvalue below `tol` is refused."},
    ),
    Peer(
        "scikit-learn",
        "GaussianNB(var_smoothing=0)",
        "gaussian-nb",
        gaussian_nb(var_smoothing=0),
        {
            "far-query": "Far from the data the probabilities do not sum to 1.",
            "tiny-weights": "A class whose weights total 1e-8 or less gets no estimates.",
        },
        {"truly-singular": "With its smoothing turned off, a zero variance gives NaN."},
        convention="`GaussianNB()` has `var_smoothing=1e-9`",
        plain=gaussian_nb(),
    ),
    Peer(
        "scikit-learn",
        "BernoulliNB(alpha)",
        "bernoulli-nb",
        counting(naive_bayes.BernoulliNB),
        ZERO_COUNTS,
    ),
    Peer(
        "scikit-learn",
        "MultinomialNB(alpha)",
        "multinomial-nb",
        counting(naive_bayes.MultinomialNB),
        ZERO_COUNTS,
    ),
    Peer(
        "scikit-learn",
        "CategoricalNB(alpha)",
        "categorical-nb",
        counting(naive_bayes.CategoricalNB),
        {"new-category": "A category that training did not see raises `IndexError`."},
    ),
    Peer(
        "scikit-learn",
        'KNeighborsClassifier(algorithm="brute")',
        "knn",
        knn,
        {"large-offset": "Squared distances cancel, and the wrong neighbours vote."},
    ),
    Peer(
        "scikit-learn",
        "NearestCentroid()",
        "min-distance",
        nearest_centroid,
        {"large-offset": "Squared distances cancel, and the farther mean wins."},
        settings={"output": "label"},
    ),
    Peer(
        "scikit-learn",
        "KernelDensity(bandwidth)",
        "kde",
        kernel_density,
        {"far-query": "Between clumps the tree's sum is far off, though its tolerances are 0."},
    ),
    Peer(
        "scikit-learn",
        "GaussianMixture(1, reg_covar=0)",
        "gaussian",
        one_component(reg_covar=0),
        {
            "near-collinear": "Forming the covariance loses twice the digits that the data do.",
            "integer-input": "Integer queries get another density than the same floats.",
        },
        convention="`GaussianMixture(1)` has `reg_covar=1e-6`",
        plain=one_component(),
    ),
    Peer(
        "scipy",
        "distance.minkowski",
        "minkowski",
        minkowski,
        {"overflow": "The powers overflow for a large p."},
    ),
    Peer("scipy", "KDTree", "neighbors", kd_tree),
    Peer(
        "numpy",
        "cov(bias=True)",
        "covariance",
        covariance(bias=True),
        convention="`cov()` is the unbiased estimate",
        plain=covariance(),
    ),
    Peer(
        "river",
        "GaussianNB()",
        "gaussian-nb",
        river_gaussian_nb,
        {"shapes": "A constant is added to every density, so far from the data only priors count."},
    ),
]
