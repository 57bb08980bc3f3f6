"""The formulas that take functions, in plain SciPy with its default tolerances."""

import math

import numpy as np
from scipy import integrate, optimize, special


def _integral(f, R):
    return sum(integrate.quad(f, a, b)[0] for a, b in np.reshape(R, (-1, 2)))


def _argmax(f, Theta):
    return optimize.minimize_scalar(lambda theta: -f(theta), bounds=Theta, method="bounded").x


def error_probability(p_1, p_2, P_1, P_2, R_1, R_2):
    return P_1 * _integral(p_1, R_2) + P_2 * _integral(p_2, R_1)


def bayes_optimality(p_1, p_2, P_1, P_2, R_1):
    return P_1 * (1 - _integral(p_1, R_1)) + P_2 * _integral(p_2, R_1)


def class_risk(p_k, loss_k, R):
    return np.dot(loss_k, [_integral(p_k, R_i) for R_i in R])


def average_risk(p, priors, loss, R):
    return np.dot(priors, [class_risk(p_k, loss_k, R) for p_k, loss_k in zip(p, loss)])


def gaussian_moments(p, R):
    mu = _integral(lambda x: x * p(x), R)
    return mu, _integral(lambda x: x * x * p(x), R) - mu * mu


def plug_in_density(x, p, theta_hat):
    return p(x, theta_hat)


def entropy(p, R):
    return _integral(lambda x: special.entr(p(x)), R)


def maximum_entropy(x, f, eta, R):
    def unnormalised(x):
        return math.exp(np.dot(eta, [f_j(x) for f_j in f]))

    return unnormalised(x) / _integral(unnormalised, R)


def likelihood_function(X, p, theta):
    return np.prod([p(x, theta) for x in X])


def log_likelihood(X, p, theta):
    return np.log([p(x, theta) for x in X]).sum()


def ml_estimate(X, p, Theta):
    return _argmax(lambda theta: log_likelihood(X, p, theta), Theta)


def log_likelihood_gradient(X, p, dp, theta):
    return np.sum([dp(x, theta) / p(x, theta) for x in X])


def fisher_information(score, p, R):
    return _integral(lambda x: p(x) * score(x) ** 2, R)


def map_estimate(X, p, prior, Theta):
    return _argmax(lambda theta: log_likelihood(X, p, theta) + np.log(prior(theta)), Theta)


def map_gradient(X, p, dp, prior, dprior, theta):
    slope = log_likelihood_gradient(X, p, dp, theta)
    return likelihood_function(X, p, theta) * (slope * prior(theta) + dprior(theta))


def parameter_posterior(theta, X, p, prior, Theta):
    def joint(theta):
        return likelihood_function(X, p, theta) * prior(theta)

    return joint(theta) / _integral(joint, Theta)


def predictive_density(x, p, posterior, Theta):
    return _integral(lambda theta: p(x, theta) * posterior(theta), Theta)


def region_probability(p, R):
    return _integral(p, R)


def kernel_density(x, X, h, w):
    return np.mean([w(u) for u in (np.array(x) - X) / h]) / h ** len(x)


def parzen_classifier(x, S, priors, h, w):
    return np.argmax([P * kernel_density(x, S_i, h, w) for S_i, P in zip(S, priors)])


def nn_error(p, priors, R):
    def integrand(x):
        joints = np.multiply(priors, [p_i(x) for p_i in p])
        return joints.sum() - joints @ joints / joints.sum() if joints.sum() else 0

    return _integral(integrand, R)


def average_error(P_error, p, R):
    return _integral(lambda x: P_error(x) * p(x), R)


def bayes_error(p_1, p_2, P_1, P_2, R):
    return _integral(lambda x: min(P_1 * p_1(x), P_2 * p_2(x)), R)


def chernoff_inequality(p_1, p_2, P_1, P_2, beta, R):
    return _integral(lambda x: (P_1 * p_1(x)) ** beta * (P_2 * p_2(x)) ** (1 - beta), R)
