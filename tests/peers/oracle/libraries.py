"""The pinned libraries as candidates, each as a user would call it."""

from dataclasses import dataclass, field
from functools import partial
from inspect import signature

import numpy as np
from river import naive_bayes as river_bayes
from scipy import spatial
from sklearn import discriminant_analysis, mixture, naive_bayes, neighbors

from bayes_ref import oracle

LDA = discriminant_analysis.LinearDiscriminantAnalysis
QDA = discriminant_analysis.QuadraticDiscriminantAnalysis


@dataclass(frozen=True)
class Peer:
    """``faults`` and ``documented`` give each failing family its reading.

    ``conventions`` are the settings that make the reference share the library's ``default``.
    """

    package: str
    title: str
    subject: str
    mine: object
    faults: dict = field(default_factory=dict)
    documented: dict = field(default_factory=dict)
    output: object = None
    conventions: dict = field(default_factory=dict)
    default: str = ""
    is_wrong: bool = False

    def __post_init__(self):
        if self.package == "scikit-learn":
            self.documented.update(NO_ROWS)

    @property
    def is_class(self):
        """Tell whether ``mine`` makes one of scikit-learn's classifiers, or else is a function."""
        return "X" not in signature(self.mine).parameters and self.package == "scikit-learn"

    @property
    def settings(self):
        return {"output": self.output, **self.conventions}

    def check(self, **settings):
        check = oracle.check_estimator if self.is_class else oracle.check
        return check(self.subject, self.mine, **settings)


def nearest_centroid():
    """Its own ``metric`` and ``priors`` have other meanings than the subject's."""
    return neighbors.NearestCentroid()


def kernel_density(X, queries, bandwidth):
    return neighbors.KernelDensity(bandwidth=bandwidth).fit(X).score_samples(queries)


def one_component(X, queries):
    return mixture.GaussianMixture(1, random_state=0).fit(X).score_samples(queries)


def minkowski(a, b, p=2):
    return spatial.distance.minkowski(a, b, p)


def kd_tree(X, queries, k=1):
    return spatial.KDTree(X).query(queries, k)[1]


def covariance(X):
    return np.cov(X, rowvar=False)


def river_gaussian_nb(X, y, queries):
    model = river_bayes.GaussianNB()
    for row, label in zip(X, y):
        model.learn_one(dict(enumerate(row)), label)
    found = (model.predict_proba_one(dict(enumerate(x))) for x in queries)
    return [[P[c] for c in sorted(P)] for P in found]


ONE_MINUS_P = (
    "With two classes the first probability is 1 − p, which rounds to 0. `predict_log_proba` "
    "replaces an exact 0 by 2.2e-308, whose logarithm is −708.4."
)
NO_ROWS = {"empty-batch": "An array with no rows is refused with `ValueError`."}
DROPS = "Directions whose singular values are below `tol` are dropped"
ABSOLUTE = "`tol` is an absolute threshold on the eigenvalues"
EXPANDED = "The entry on `euclidean_distances` warns of this, and the estimator's does not."

PEERS = [
    Peer(
        "scikit-learn",
        "LinearDiscriminantAnalysis()",
        "lda",
        LDA,
        {"far-query": ONE_MINUS_P, "zero-prior": "A prior of 0 also gives −708.4, and not −∞."},
        {
            "far-class": f"{DROPS}. Beside one far class, that is the direction between "
            "the near ones.",
            "tiny-values": f"{DROPS}, such as the one towards a class whose prior is tiny.",
            "near-collinear": f"{DROPS}, whatever they tell of the class.",
            "truly-singular": f"{DROPS}, so singular data get an answer.",
        },
        "log_proba",
    ),
    Peer(
        "scikit-learn",
        'LinearDiscriminantAnalysis(solver="lsqr")',
        "lda",
        partial(LDA, solver="lsqr"),
        {
            "large-offset": "The linear form is taken about the origin, and cancels.",
            "far-query": ONE_MINUS_P,
            "far-class": "Logarithms are taken of the probabilities, so one that has underflowed "
            "to 0 gives −708.4.",
            "near-collinear": "Forming the covariance loses twice the digits that the data do.",
        },
        {
            "priors": "Given `priors`, it averages the classes' covariances by those, and not by "
            "the classes' sizes. Without them it is only fragile.",
            "truly-singular": "A least-squares solution stands in for the inverse.",
        },
        "log_proba",
        is_wrong=True,
    ),
    Peer(
        "scikit-learn",
        "QuadraticDiscriminantAnalysis()",
        "qda",
        QDA,
        {},
        {
            "mixed-units": f"{ABSOLUTE}, so one column in small units is enough for a refusal.",
            "small-units": f"{ABSOLUTE}, so sound data in small units are refused.",
            "near-collinear": f"{ABSOLUTE}, and one below it is refused.",
            "truly-singular": f"{ABSOLUTE}, so singular data in large units are accepted.",
        },
    ),
    Peer(
        "scikit-learn",
        "GaussianNB()",
        "gaussian-nb",
        naive_bayes.GaussianNB,
        {
            "batches": "`partial_fit` takes `var_smoothing` from the last batch alone, so the "
            "answer depends on how the rows were split. With `var_smoothing=0` it does not.",
            "far-query": "Far from the data the probabilities do not sum to 1.",
            "tiny-weights": "A class whose weights total 1e-8 or less gets no estimates.",
        },
        conventions={"relative_variance_floor": 1e-9},
        default="`var_smoothing=1e-9`",
        is_wrong=True,
    ),
    Peer(
        "scikit-learn",
        "BernoulliNB()",
        "bernoulli-nb",
        naive_bayes.BernoulliNB,
    ),
    Peer(
        "scikit-learn",
        "MultinomialNB()",
        "multinomial-nb",
        naive_bayes.MultinomialNB,
    ),
    Peer(
        "scikit-learn",
        "CategoricalNB()",
        "categorical-nb",
        naive_bayes.CategoricalNB,
        {},
        {
            "new-category": "Categories must lie in the range that was fitted, or that "
            "`min_categories` declares. Another raises `IndexError`."
        },
    ),
    Peer(
        "scikit-learn",
        'KNeighborsClassifier(algorithm="brute")',
        "knn",
        partial(neighbors.KNeighborsClassifier, algorithm="brute"),
        {
            "large-offset": f"Squared distances cancel, and the wrong neighbours vote. {EXPANDED}",
            "overflow": "With a large `p` the powers overflow, and the wrong neighbours vote.",
        },
    ),
    Peer(
        "scikit-learn",
        "NearestCentroid()",
        "min-distance",
        nearest_centroid,
        {"large-offset": f"Squared distances cancel, and the farther mean wins. {EXPANDED}"},
        output="label",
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
        "GaussianMixture(1)",
        "gaussian",
        one_component,
        {
            "near-collinear": "Forming the covariance loses twice the digits that the data do.",
            "integer-input": "Integer queries get another density than the same floats.",
        },
        conventions={"variance_floor": 1e-6},
        default="`reg_covar=1e-6`",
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
        "cov()",
        "covariance",
        covariance,
        conventions={"ddof": 1},
        default="the unbiased estimate",
    ),
    Peer(
        "river",
        "GaussianNB()",
        "gaussian-nb",
        river_gaussian_nb,
        {"shapes": "A constant is added to every density, so far from the data only priors count."},
        is_wrong=True,
    ),
]
