"""Work that scikit-learn can do too, with the same settings and the same Python lists."""

import warnings
from functools import partial

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB
from sklearn.neighbors import NearestCentroid

from tests.bench.problem import Problem, Size

# Each model's fit function, its peer, the kind of its table and its columns.
PAIRS = {
    "Gaussian naive Bayes": ("fit_gaussian_nb", GaussianNB, "numbers", 10),
    "LDA": ("fit_lda", LinearDiscriminantAnalysis, "numbers", 10),
    "QDA": ("fit_qda", QuadraticDiscriminantAnalysis, "numbers", 10),
    "minimum distance": ("fit_min_distance", NearestCentroid, "numbers", 10),
    "categorical naive Bayes": ("fit_categorical_nb", CategoricalNB, "counts", 10),
    "Bernoulli naive Bayes": ("fit_bernoulli_nb", BernoulliNB, "binary", 10),
    "multinomial naive Bayes, 50 columns": ("fit_multinomial_nb", MultinomialNB, "counts", 50),
}
ROWS = 5000
MIXTURE_WORK = "`estimate_mixture(X, 3)`, 1,000 overlapping rows of 4 columns"
OVERLAPPING = Problem(Size(1000, 4, 3)).numbers


def fits(name, *libraries):
    """Return the rows, and the task that fits them for each library and then for scikit-learn."""
    fit, peer, kind, columns = PAIRS[name]
    problem = Problem(Size(ROWS, columns, 3))
    X, y = getattr(problem, kind), problem.y
    ours = [partial(getattr(library, fit), X, y) for library in libraries]
    return X, [*ours, partial(peer().fit, X, y)]


def their_mixture():
    mixture = GaussianMixture(3, n_init=5, tol=1e-12, max_iter=1000, reg_covar=0, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return mixture.fit(OVERLAPPING)
