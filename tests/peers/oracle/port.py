"""The formulas of numbers in plain NumPy, written from the slides. ``of`` puts them in a type."""

import functools
import inspect
import math
from types import SimpleNamespace

import numpy as np
from scipy import optimize, special

from bayes_ref.formulas.sections import FORMULAS

inv, det, norm, LOG_TAU = np.linalg.inv, np.linalg.det, np.linalg.norm, math.log(2 * math.pi)
LABELS = {"t", "C_k", "value_j"}
LINEAR_ALGEBRA = {
    "solve": lambda A, b: np.linalg.solve(A, b),
    "inverse": lambda A: inv(A),
    "det": lambda A: det(A),
    "cholesky": lambda S: np.linalg.cholesky(S),
    "log_det": lambda S: np.linalg.slogdet(S)[1],
    "eigenvalues": lambda S: np.linalg.eigvalsh(S),
}


def of(dtype):
    """Return the port, with each real argument converted to the type."""

    def typed(function):
        names = list(inspect.signature(function).parameters)

        def converted(name, value):
            return value if name in LABELS or isinstance(value, int) else np.asarray(value, dtype)

        return functools.wraps(function)(lambda *given: function(*map(converted, names, given)))

    own = {name: function for name, function in globals().items() if name in FORMULAS}
    own.update(LINEAR_ALGEBRA)
    return SimpleNamespace(**{name: typed(function) for name, function in own.items()})


def ml_gaussian_covariance(X):
    return np.atleast_2d(np.cov(X, rowvar=False, bias=True)) if len(X) > 1 else 0 * X.T @ X


def pooled_covariance(X, t):
    t = np.array(t)
    return sum(np.mean(t == c) * ml_gaussian_covariance(X[t == c]) for c in np.unique(t))


def bayes_rule(p, P):
    return p * P / (p @ P)


def evidence(p, P):
    return p @ P


def two_class_rule(p, P):
    return 0 if p[0] * P[0] > p[1] * P[1] else 1


def multiclass_rule(p, P):
    return np.argmax(p * P)


def pointwise_risks(p, P, loss):
    return (p * P) @ loss


def minimum_risk_rule(p, P, loss):
    return np.argmin((p * P) @ loss)


def two_class_risk_rule(p, P, loss):
    r = (p * P) @ loss
    return 0 if r[0] < r[1] else 1


def zero_one_loss(M):
    return 1 - np.eye(M)


def likelihood_ratio_threshold(P, loss):
    return P[1] * (loss[1, 0] - loss[1, 1]) / (P[0] * (loss[0, 1] - loss[0, 0]))


def likelihood_ratio_test(p, P, loss):
    return 0 if p[0] / p[1] > likelihood_ratio_threshold(P, loss) else 1


def two_gaussian_thresholds(P, loss):
    return 0.5 - 0.5 * np.log(likelihood_ratio_threshold(P, loss))


def discriminant_rule(g):
    return g.argmax()


def joint_discriminant(p, P):
    return p * P


def log_discriminant(p, P):
    return np.log(p * P)


def decision_surface(g_i, g_j):
    return g_i - g_j


def single_discriminant_rule(g_1, g_2):
    return int(g_1 <= g_2)


def gaussian_density_1d(x, mu, sigma2):
    sigma = np.sqrt(sigma2)
    return np.exp(-0.5 * ((x - mu) / sigma) ** 2) / (sigma * math.sqrt(2 * math.pi))


def squared(x, mu, Sigma):
    return (x - mu) @ inv(Sigma) @ (x - mu)


def gaussian_density(x, mu, Sigma):
    return np.exp(-squared(x, mu, Sigma) / 2) / np.sqrt(det(Sigma)) / (2 * math.pi) ** (len(x) / 2)


def mean_and_covariance(X, P):
    mu = P @ X
    return mu, (P[:, None] * (X - mu)).T @ (X - mu)


def diagonal_factorisation(x, mu, sigma2):
    return gaussian_density_1d(x, mu, sigma2).prod()


def gaussian_discriminant(x, mu, Sigma, P):
    return -(squared(x, mu, Sigma) + len(x) * LOG_TAU + np.log(det(Sigma))) / 2 + np.log(P)


def quadratic_expansion(x, mu, Sigma, P):
    A, w0 = inv(Sigma), np.log(P) - (len(x) * LOG_TAU + np.log(det(Sigma))) / 2
    return -x @ A @ x / 2 + mu @ A @ x - mu @ A @ mu / 2 + w0


def spherical_2d_expansion(x, mu, sigma2, P):
    return (-x @ x + 2 * mu @ x - mu @ mu) / (2 * sigma2) - LOG_TAU - np.log(sigma2) + np.log(P)


def linear_discriminant(x, w, w0):
    return w @ x + w0


def spherical_discriminant(mu, sigma2, P):
    return mu / sigma2, np.log(P) - mu @ mu / (2 * sigma2)


def spherical_hyperplane(a, b, sigma2, P_i, P_j):
    w = a - b
    return w, (a + b) / 2 - sigma2 * np.log(P_i / P_j) * w / (w @ w)


def prior_shifts_boundary(a, b, sigma2, P_i, P_j):
    return sigma2 * (np.log(P_i) - np.log(P_j)) / norm(a - b)


def shared_covariance_discriminant(mu, Sigma, P):
    w = np.linalg.solve(Sigma, mu)
    return w, np.log(P) - mu @ w / 2


def shared_covariance_hyperplane(a, b, Sigma, P_i, P_j):
    w = inv(Sigma) @ (a - b)
    return w, (a + b) / 2 - np.log(P_i / P_j) * (a - b) / ((a - b) @ w)


def disconnected_regions(v_1, v_2):
    return np.sqrt((np.log(v_2) - np.log(v_1)) / (1 / v_1 - 1 / v_2))


def euclidean_classifier(x, mu):
    return norm(mu - x, axis=1).argmin()


def minimum_distance_discriminant(x, mu, Sigma):
    return -squared(x, mu, Sigma) / 2


def mahalanobis_distance(x, mu, Sigma):
    return np.sqrt(squared(x, mu, Sigma))


def mahalanobis_classifier(x, mu, Sigma):
    return np.einsum("ij,jk,ik->i", mu - x, inv(Sigma), mu - x).argmin()


def bernoulli_likelihood(x, q):
    return np.prod(q**x * (1 - q) ** (1 - x))


def bernoulli_discriminant(q, P):
    return np.log(q / (1 - q)), np.log(P) + np.log(1 - q).sum()


def mixture_sampling_priors(t):
    return np.unique(t, return_counts=True)[1] / len(t)


def separate_sampling_priors(M):
    return np.full(M, 1 / M)


def gaussian_log_likelihood(X, mu, Sigma):
    (N, D), A = X.shape, X - mu
    return -N / 2 * (D * LOG_TAU + np.log(det(Sigma))) - (A @ inv(Sigma) * A).sum() / 2


def gaussian_mean_gradient(X, mu, Sigma):
    return inv(Sigma) @ (X - mu).sum(axis=0)


def ml_gaussian_mean(X):
    return X.mean(axis=0)


def variance_log_likelihood(xs, mu, v):
    return -len(xs) / 2 * np.log(2 * math.pi * v) - ((xs - mu) ** 2).sum() / (2 * v)


def variance_gradient(xs, mu, v):
    return -len(xs) / (2 * v) + ((xs - mu) ** 2).sum() / (2 * v * v)


def ml_variance_known_mean(xs, mu):
    return ((xs - mu) ** 2).mean()


def estimator_mse(estimates, P, theta):
    return P @ (estimates - theta) ** 2


def estimator_bias(estimates, P, theta):
    return P @ estimates - theta


def consistency(estimates, P, theta, epsilon):
    return P[(estimates - theta) ** 2 <= epsilon].sum()


def sample_mean_moments(mu, v, N):
    return mu, v / N, v / N + mu * mu


def sample_variance(xs):
    return xs.var()


def sample_variance_from_squares(xs):
    return (xs**2).mean() - xs.mean() ** 2


def sample_variance_bias(v, N):
    return (1 - 1 / N) * v - v


def cramer_rao_bound(information, N):
    return 1 / information / N


def map_gaussian_gradient(X, mu, v, mu_0, v_0):
    return (X - mu).sum(axis=0) / v - (mu - mu_0) / v_0


def map_gaussian_mean(X, v, mu_0, v_0):
    return (mu_0 + v_0 / v * X.sum(axis=0)) / (1 + v_0 / v * len(X))


def prior_from_interval(a, b, mass):
    return (a + b) / 2, ((b - a) / 2 / special.ndtri((1 + mass) / 2)) ** 2


def gaussian_mean_posterior(xs, v, mu_0, v_0):
    N = len(xs)
    return (N * v_0 * xs.mean() + v * mu_0) / (N * v_0 + v), v * v_0 / (N * v_0 + v)


def gaussian_predictive(x, xs, v, mu_0, v_0):
    mu, v_N = gaussian_mean_posterior(xs, v, mu_0, v_0)
    return gaussian_density_1d(x, mu, v + v_N)


def three_coin_e_step(h, m, theta):
    share, p, q = theta
    a, b = share * p**h * (1 - p) ** (m - h), (1 - share) * q**h * (1 - q) ** (m - h)
    return a / (a + b)


def three_coin_em(h, m, theta):
    g = three_coin_e_step(h, m, theta)
    return g.mean(), g @ h / (m * g.sum()), (1 - g) @ h / (m * (1 - g).sum())


def mixture_density(p, pi):
    return p @ pi


def em_e_step(p, pi):
    return p * pi / (p @ pi)


def em_m_step(X, gamma):
    N = gamma.sum(axis=0)
    mu = gamma.T @ X / N[:, None]
    return (
        N / len(X),
        mu,
        [(g[:, None] * (X - m)).T @ (X - m) / g.sum() for g, m in zip(gamma.T, mu)],
    )


def mixture_complete_data_ml(X, z):
    return em_m_step(X, z)


def region_count_law(k, N, P):
    return special.comb(N, k) * P**k * (1 - P) ** (N - k)


def expected_region_count(N, P):
    return N * P


def ml_region_probability(k, N):
    return k / N


def local_density_estimate(k, N, V):
    return k / (N * V)


def empirical_cdf(x, xs):
    return (xs <= x).mean()


def cdf_difference_density(x, xs, h):
    return ((x < xs) & (xs <= x + h)).mean() / h


def histogram_density(x, xs, h, x0):
    left = x0 + np.floor((x - x0) / h) * h
    return ((left <= xs) & (xs < left + h)).mean() / h


def naive_estimator(x, xs, h):
    return ((x - h / 2 <= xs) & (xs < x + h / 2)).mean() / h


def gaussian_kernel(u):
    return (2 * math.pi) ** (-len(u) / 2) * np.exp(-u @ u / 2)


def cube_window(u):
    return float((abs(u) <= 0.5).all())


def window_count(x, X, h):
    return (abs(X - x) <= h / 2).all(axis=1).sum()


def ball_volume(r, D):
    return math.pi ** (D / 2) * r**D / math.gamma(D / 2 + 1)


def knn_density(x, X, k):
    return k / len(X) / ball_volume(np.sort(norm(X - x, axis=1))[k - 1], len(x))


def knn_bayes_rule(k, N, V):
    return k / (N * V) * (N / N.sum()) / (k.sum() / (N.sum() * V))


def knn_posterior(x, X, t, k):
    _, codes = np.unique(t, return_inverse=True)
    return np.bincount(codes[norm(X - x, axis=1).argsort()[:k]], minlength=max(codes) + 1) / k


def knn_rule(x, X, t, k):
    return knn_posterior(x, X, t, k).argmax()


def nn_error_simple_bound(P):
    return 2 * P


def nn_error_bound(P, M):
    return 2 * P - M / (M - 1) * P * P


def minkowski_distance(x, y, p):
    return norm(x - y, ord=p)


def parameter_counts(D, M, J):
    return M * (J**D - 1), M * D * (J - 1)


def conditional_independence(p):
    return p.prod()


def naive_bayes_rule(p, P):
    return (P * p.prod(axis=1)).argmax()


def naive_bayes_log_rule(p, P):
    return (np.log(P) + np.log(p).sum(axis=1)).argmax()


def categorical_nb_estimate(x, t, value_j, C_k, J, alpha):
    own = np.equal(t, C_k)
    return ((x[own] == value_j).sum() + alpha) / (own.sum() + alpha * J)


def nb_prior_estimate(t, alpha):
    _, counts = np.unique(t, return_counts=True)
    return (counts + alpha) / (len(t) + alpha * len(counts))


def gaussian_nb(x, t, C_k):
    own = x[np.equal(t, C_k)]
    return own.mean(), own.var()


def multinomial_nb_estimate(counts, alpha):
    smoothed = counts.sum(axis=0) + alpha
    return smoothed / smoothed.sum()


def multinomial_nb_linear(plus, minus, P_plus, P_minus):
    return np.log(plus) - np.log(minus), np.log(P_plus) - np.log(P_minus)


def multinomial_nb_sign(x, w, b):
    return 1 if w @ x + b > 0 else -1


def conditional_error(posteriors, decision):
    return 1 - posteriors[decision]


def min_inequality(a, b, beta):
    return a**beta * b ** (1 - beta)


def chernoff_exponent(mu_1, S_1, mu_2, S_2, beta):
    S = (1 - beta) * S_1 + beta * S_2
    ratio = det(S) / (det(S_1) ** (1 - beta) * det(S_2) ** beta)
    return beta * (1 - beta) / 2 * squared(mu_2, mu_1, S) + np.log(ratio) / 2


def chernoff_bound(mu_1, S_1, mu_2, S_2, P_1, P_2):
    def bound(beta):
        beta = S_1.dtype.type(beta)
        k = chernoff_exponent(mu_1, S_1, mu_2, S_2, beta)
        return P_1**beta * P_2 ** (1 - beta) * np.exp(-k)

    found = optimize.minimize_scalar(bound, bounds=(0, 1), method="bounded")
    return found.fun, found.x


def bhattacharyya_bound(mu_1, S_1, mu_2, S_2, P_1, P_2):
    return np.sqrt(P_1 * P_2) * np.exp(-chernoff_exponent(mu_1, S_1, mu_2, S_2, 0.5))
