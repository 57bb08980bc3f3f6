"""The library's own float path as a candidate, through its public names."""

import inspect
import math

import bayes_ref as br
from bayes_ref import formulas
from bayes_ref.oracle.subjects import FITTED, subject_named

# The subjects that the library has a model for: the fitted ones, and six formulas.
_MODELLED = ["chernoff-exponent", "bayes-rule", "minimum-risk-rule"]
_MODELLED += ["gaussian-density", "gaussian-discriminant", "em-m-step"]
SUBJECTS = {name: subject_named(name) for name in [*FITTED, *_MODELLED]}


def _em_step(X, proportions, means, covariances, **options):
    after = br.em_step(X, br.Mixture(proportions, map(br.Gaussian, means, covariances)), **options)
    return after.weights, *zip(*((p.mean, p.covariance) for p in after.components))


def _m_step(X, gamma):
    columns = list(zip(*gamma))
    fits = [(br.mean(X, weights=g), br.covariance(X, weights=g)) for g in columns]
    return [math.fsum(g) / len(X) for g in columns], *zip(*fits)


def _neighbors(X, queries, k=1, p=2):
    search = br.NeighborSearch(X, p=p)
    return [[neighbor.row for neighbor in search.nearest(x, k)] for x in queries]


def _chernoff(mean1, S1, mean2, S2, beta):
    return br.chernoff_exponent(br.Gaussian(mean1, S1), br.Gaussian(mean2, S2), beta)


def _discriminant(x, mu, Sigma, P):
    return br.Gaussian(mu, Sigma).log_pdf(x) + (math.log(P) if P else -math.inf)


_OTHERS = {
    "gaussian": lambda X, queries, **options: map(br.Gaussian.fit(X, **options).log_pdf, queries),
    "kde": lambda X, queries, **options: map(br.KernelDensity.fit(X, **options).log_pdf, queries),
    "mean": br.mean,
    "covariance": br.covariance,
    "minkowski": br.minkowski,
    "neighbors": _neighbors,
    "em-step": _em_step,
    "chernoff-exponent": _chernoff,
    "bayes-rule": formulas.bayes_rule,
    "minimum-risk-rule": formulas.minimum_risk_rule,
    "gaussian-density": lambda x, mu, Sigma: br.Gaussian(mu, Sigma).pdf(x),
    "gaussian-discriminant": _discriminant,
    "em-m-step": _m_step,
}


def float_path(subject, output="proba"):
    """Return a candidate that declares every option that the library's own function has."""

    def mine(*arguments, **options):
        options.pop("missing", None)
        if subject in _OTHERS:
            return _OTHERS[subject](*arguments, **options)
        model = getattr(br, "fit_" + subject.replace("-", "_"))(*arguments[:2], **options)
        if output == "scores":
            return [model.discriminants(x).values() for x in arguments[2]]
        return getattr(model, "predict" if output == "label" else f"predict_{output}")(arguments[2])

    P, known = inspect.Parameter, SUBJECTS[subject]
    names = [*known.defaults, *(name for name in known.on_request if name in ("loss", "missing"))]
    mine.__signature__ = inspect.Signature(
        [P("arguments", P.VAR_POSITIONAL)]
        + [P(name, P.KEYWORD_ONLY, default=None) for name in names]
    )
    return mine
