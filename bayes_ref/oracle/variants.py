"""Known variants of each subject: other conventions, common slips, and the slides' misprints.

Each is the truth with an option or an argument changed, a formula swapped, or a last step added.
A subject's record names the groups that apply to it. A group is a tuple of variants or, where they
depend on the problem, an ``of_`` function that yields them.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from operator import mul
from typing import Union

from .. import formulas
from ..formulas import domains
from ..numerics.arithmetic import (
    LOG_OF_LEAST_FLOAT,
    FloatRows,
    Floats,
    dot,
    exp,
    log,
    log_tau,
    total,
)
from ..numerics.elimination import det, inverse
from ..numerics.matrix import Matrix, outer
from . import reference
from .problem import Problem
from .reference import Mixture, Steps, log_bayes_rule, log_gaussian, normalised_logs
from .subject import BY_COLUMN, ONE_INVERSE, Limits
from .values import Options, Value, leaves, mapped, normalised, numbers, parts, rows, transposed

_LEAST_LOG = math.log(sys.float_info.min)
_MOST_GAUSSIAN_COLUMNS = 20  # a variant writes out even a diagonal Σ, and inverting it costs D³
_JOINTS = "joints p(x|C)P(C) stand for posteriors, not divided by their sum (erratum E30)"
# The amounts to try for a variance floor, the likeliest first.
USUAL_FLOORS = [float(f"1e-{n}") for n in (9, 6, 8, 12, 10, 7, 5, 4, 3, 2, 11, 15)]


@dataclass(frozen=True)
class Variant:
    """The reference on the problem as ``change`` alters it, with these ``steps``.

    A convention has ``settings``: the keywords of ``check`` that make the reference share it.
    It only changes the problem, and has no steps or ``finish`` of its own.
    """

    text: str
    steps: Steps = field(default_factory=Steps)
    settings: Options = field(default_factory=dict)
    change: Callable[[Problem], Problem] = lambda problem: problem
    finish: Callable[[Problem, Value], Value] = lambda problem, answer: answer

    def answer(self, problem: Problem) -> tuple[Problem, Value]:
        changed = self.change(problem)
        return changed, self.finish(changed, reference.solve(changed, self.steps))

    def along_with(self, other: Variant) -> Variant:
        """Return this convention and any other variant at once."""
        return replace(
            other,
            text=f"{self.text}; and {other.text}",
            settings={**self.settings, **other.settings} if other.settings else {},
            change=lambda problem: other.change(self.change(problem)),
        )


Variants = Union[Sequence[Variant], "Callable[[Problem], Iterable[Variant]]"]


def variants(problem: Problem) -> Iterator[Variant]:
    """Yield the variants that could apply, the plainest first. Variance floors are apart."""
    for group in _of_options, *problem.subject.variants:
        yield from group(problem) if callable(group) else group


def _convention(text: str, **options: Value) -> Variant:
    return Variant(text, settings=options, change=lambda problem: problem.with_options(**options))


def _slip(text: str, **options: Value) -> Variant:
    return replace(_convention(text, **options), settings={})


def _each_number(text: str, f: Callable[[Problem, float], float]) -> Variant:
    return Variant(text, finish=lambda problem, answer: mapped(partial(f, problem), answer))


def _each_row(text: str, f: Callable[[Floats], Floats]) -> Variant:
    return Variant(text, Steps(bayes_rule=lambda logs, P: f(log_bayes_rule(logs, P))))


def _other_model(text: str, is_pooled: bool, limits: Limits) -> Variant:
    def change(problem: Problem) -> Problem:
        subject = replace(problem.subject, is_pooled=is_pooled, limits=limits)
        return replace(problem, subject=subject).with_options(metric="euclidean")

    return Variant(text, change=change)


def _changed(text: str, name: str, f: Callable[[Value], Value]) -> Variant:
    """Return the variant in which an argument or an option goes through f."""

    def change(problem: Problem) -> Problem:
        if name in problem.inputs:
            return problem.with_inputs(**{name: f(problem.inputs[name])})
        return problem.with_options(**{name: f(problem.option(name))})

    return Variant(text, change=change)


def _adjusted(text: str, name: str, f: Callable[[float], float]) -> Variant:
    return _changed(text, name, partial(mapped, f))


def _misprint(number: int, what: str) -> str:
    return f"{what}, as the slides misprint it (erratum E{number})"


def _of_options(problem: Problem) -> Iterator[Variant]:
    known, settings = problem.subject.defaults, problem.settings
    if settings.weights is not None:
        yield _slip("the weights are ignored", weights=None)
    if settings.ddof:
        yield _convention("the divisor is N, not N − 1; ddof=0 checks against that", ddof=0)
    elif "ddof" in known:
        pooled = " for each class, so N − M" * problem.subject.is_pooled
        yield _convention(
            f"the divisor is N − 1{pooled}, not N; ddof=1 checks against that", ddof=1
        )
    if settings.regularization:
        yield _slip("the regularization is ignored", regularization=0)
    if "smoothing" in known and set(problem.kinds) != {"gaussian"}:
        for alpha in 0, 0.5, 1, 2, 0.1, 0.01, 0.001, 1e-10:
            yield _convention(f"the smoothing count is {alpha}", smoothing=alpha)
    for order in (1, 2, math.inf) if "p" in known else ():
        yield _convention(f"the distance is Minkowski's with p = {order}", p=order)
    if None in leaves([problem.inputs.get("X", []), problem.inputs.get("queries", [])]):
        for names in ("X", "queries"), ("queries",), ("X",):
            yield Variant("missing values are read as zero", change=partial(_zero_filled, names))
    if settings.batches:
        yield Variant("only the last batch counts", change=_last_batch)
    if "bandwidth" in known:
        for rule in "scott", "silverman":
            yield _convention(f"the bandwidth follows the rule {rule!r}", bandwidth=rule)
        yield _convention("the bandwidth is 1; bandwidth=1.0 checks against that", bandwidth=1.0)
    if "bandwidth" in known and not isinstance(settings.bandwidth, str):
        yield _adjusted("the bandwidth is taken for a variance", "bandwidth", math.sqrt)
        yield _adjusted("the bandwidth is halved", "bandwidth", lambda h: h / 2)
        yield _adjusted("the bandwidth is doubled", "bandwidth", lambda h: 2 * h)
        yield _adjusted("the ½ in the exponent is lost", "bandwidth", lambda h: h / math.sqrt(2))
    if settings.width is not None:
        yield Variant(
            "bins are centred on multiples of the width",
            change=lambda q: q.with_options(origin=mapped(lambda h: h / 2, q.option("width"))),
        )


def _zero_filled(names: Sequence[str], problem: Problem) -> Problem:
    given = {name: problem.inputs[name] for name in names if name in problem.inputs}
    return problem.with_inputs(**{name: mapped(lambda x: x or 0, v) for name, v in given.items()})


def _last_batch(problem: Problem) -> Problem:
    return problem.keeping("rows", range(len(problem.X))[-(problem.settings.batches or [0])[-1] :])


def _one_width(problem: Problem, log_p: float) -> float:
    return log_p + total(map(log, reference.widths(problem, reference.full_sample(problem))[1:]))


VOTES = (
    _adjusted("one neighbour too many votes", "k", lambda k: k + 1),
    _adjusted("one neighbour too few votes", "k", lambda k: k - 1),
    *(_convention(f"k is {k}; k={k} checks against that", k=k) for k in (1, 3, 5)),
)
KERNEL_SUMS = (
    _each_number("the sum is divided by h, not by h^D", _one_width),
    _each_number("the sum is not divided by N", lambda q, v: v + math.log(len(q.X))),
)
DISTANCES = (_each_number("the p-th root is left out", lambda q, v: math.pow(v, q.settings.p)),)
LOGARITHMS = (_each_number("these are densities, not their logarithms", lambda q, v: math.exp(v)),)
BAYES_RULE = (
    _each_number(_JOINTS, lambda q, v: v * formulas.evidence(*map(numbers, q.inputs.values()))),
)
ANY_NUMBERS = (
    _each_number("this is the result's logarithm", lambda q, v: log(v)),
    _each_number("the logarithm is not taken", lambda q, v: math.exp(v)),
    _each_number("this is the result's square", lambda q, v: v * v),
    _each_number("the divisor is N − 1, not N", lambda q, v: v / (1 - 1 / q.count("rows"))),
)


def of_domains(problem: Problem) -> Iterator[Variant]:
    """Yield the slips that follow from the domains of a formula's arguments."""
    for name, (_, domain, *_) in problem.subject.arguments.items():
        for text, f in _SLIPS.get(domain, {}).items():
            yield _changed(text.format(name), name, f)


def _entries(A: Value, f: Callable[[float, bool], float]) -> Value:
    """``f`` takes an entry, and whether it is on the diagonal."""
    return [[f(a, i == j) for j, a in enumerate(row)] for i, row in enumerate(rows(A))]


def _alike(P: Value) -> Value:
    return normalised([1] * len(parts(P)))


_TRANSPOSED = "the loss is transposed: a row is the truth, and a column the decision"
_SLIPS: dict[domains.Domain, dict[str, Callable[[Value], Value]]] = {
    domains.DISTRIBUTION: {
        "the {} are ignored: all count alike": _alike,
        "the {} are counted twice": lambda P: normalised([p * p for p in numbers(P)]),
    },
    domains.LOSS: {
        "the loss is ignored": lambda loss: _entries(loss, lambda _, is_right: float(not is_right)),
        _TRANSPOSED: transposed,
        "the decision of greatest risk is taken (erratum E27)": partial(mapped, lambda x: -x),
    },
    domains.VARIANCE: {"{} is taken for a standard deviation": partial(mapped, lambda v: v * v)},
    domains.COVARIANCE: {
        "{} is taken to be diagonal": lambda S: _entries(S, mul),
        "{} is not inverted": lambda S: [list(row) for row in inverse(rows(S))],
    },
}


def of_priors(problem: Problem) -> Iterator[Variant]:
    text = "the priors are ignored: every class counts alike"
    if problem.model:
        yield Variant(text, Steps(bayes_rule=lambda logs, P: normalised_logs(logs)))
    else:
        text = _misprint(14, text) if "bandwidth" in problem.subject.defaults else text
        yield _convention(text, priors="equal")
        yield Variant(
            "the given priors are ignored, for the class frequencies",
            change=lambda q: q.with_options(priors=list(formulas.mixture_sampling_priors(q.y))),
        )
        text = _misprint(17, "the priors are smoothed, (Nₖ + α)/(N + αM)")
        yield _convention(text, prior_smoothing=problem.settings.smoothing or 1)
    yield Variant(
        "the priors are counted twice",
        Steps(bayes_rule=lambda logs, P: log_bayes_rule(logs, normalised([p * p for p in P]))),
    )


def of_posteriors(problem: Problem) -> Iterator[Variant]:
    if problem.output != "label":
        yield Variant(
            _JOINTS, Steps(bayes_rule=lambda logs, P: [v + log(p) for v, p in zip(logs, P)])
        )
        yield _each_row(
            "the odds are squared, as when the ½ in the exponent is lost",
            lambda row: normalised_logs([2 * v for v in row]),
        )
        return
    if problem.settings.loss:
        yield _slip("the loss is ignored", loss=None)
        yield _changed(_TRANSPOSED, "loss", transposed)
    text = _misprint(27, "the least likely class is chosen")
    yield _each_row(text, lambda row: normalised_logs([-v for v in row]))


def of_outputs(problem: Problem) -> Iterator[Variant]:
    def other(what: str, output: str) -> Variant:
        text = f'these are {what}; say output="{output}"'
        return Variant(text, settings={"output": output}, change=partial(replace, output=output))

    def reordered(how: str, order: Callable[[Problem, list[int]], Sequence[int]]) -> Variant:
        def finish(problem: Problem, answer: Value) -> Value:
            classes = order(problem, list(range(problem.count("classes"))))
            return [[row[c] for c in classes] for row in rows(answer)]

        what = "labels are swapped" if labels else "the columns are in another order"
        return Variant(f"{what}: {how}", finish=finish)

    labels = problem.output == "label"
    if problem.output == "proba":
        yield other("logarithms, not probabilities", "log_proba")
    if problem.output in ("log_proba", "scores"):
        yield other("probabilities, not logarithms", "proba")
        yield _each_row(
            "the logarithm is taken of a probability that has underflowed",
            lambda row: [v if v > LOG_OF_LEAST_FLOAT else -math.inf for v in row],
        )
        yield _each_row(
            "a probability that has underflowed to 0 is replaced by 2.2e-308",
            lambda row: [v if v > LOG_OF_LEAST_FLOAT else _LEAST_LOG for v in row],
        )
    if problem.output in ("proba", "log_proba"):
        yield other("log posteriors up to a constant in each row", "scores")
        for least in _LEAST_LOG, *map(math.log, (1e-300, 1e-15, 1e-12, 1e-10)):
            text = f"the probabilities are clipped at {math.exp(least):.2g}"
            yield _each_row(text, partial(_clipped, least))
    yield reordered("the classes are reversed", lambda q, cs: cs[::-1])
    if problem.subject.learns_classes:
        yield reordered("by first appearance in y, not sorted", lambda q, _: [*dict.fromkeys(q.y)])
        yield reordered("by class size", lambda q, cs: sorted(cs, key=q.y.count))
        yield reordered("by class size", lambda q, cs: sorted(cs, key=q.y.count, reverse=True))
    yield reordered("the classes are rotated", lambda q, cs: cs[1:] + cs[:1])
    yield reordered("the classes are rotated", lambda q, cs: cs[-1:] + cs[:-1])
    for i, j in combinations(range(3), 2):
        yield reordered(f"{i} and {j} change places", partial(_exchanged, i, j))


def _clipped(least: float, row: Floats) -> Floats:
    return [max(v, least) for v in row]


def _exchanged(i: int, j: int, problem: Problem, classes: list[int]) -> list[int]:
    return [{i: j, j: i}.get(c, c) for c in classes] if j < len(classes) else classes


def _bernoulli(text: str, *readings: Callable[[Floats, Floats, Floats], float]) -> list[Variant]:
    """A misprint can be read in several ways. Each takes every ln q, every ln(1 − q), and x."""

    def log_p(reading: Callable[[Floats, Floats, Floats], float], x: Floats, q: Floats) -> float:
        return reading([*map(log, q)], [log(1 - q_j) for q_j in q], x)

    return [Variant(text, Steps(log_bernoulli=partial(log_p, reading))) for reading in readings]


def _divisor(text: str, J: Callable[[Floats], int]) -> Variant:
    return Variant(
        text,
        Steps(smoothed=lambda ns, alpha: [(n + alpha) / (sum(ns) + alpha * J(ns)) for n in ns]),
    )


def of_counts(problem: Problem) -> Iterator[Variant]:
    if "bernoulli" in problem.kinds:
        yield from _bernoulli(
            _misprint(7, "the weights are wᵢⱼ = ∑ⱼ ln(1 − qᵢⱼ) + ln qᵢⱼ"),
            lambda a, b, x: sum(x) * total([*a, *b]) + total(b),
            lambda a, b, x: dot(a, x) + sum(x) * total(b) + total(b),
            lambda a, b, x: dot(a, x) + dot(b, x) + total(b),
        )
        yield from _bernoulli(
            _misprint(8, "the bias is ln Pᵢ − ln(1 − qᵢⱼ)"),
            lambda a, b, x: dot(a, x) - dot(b, x) - b[0],
            lambda a, b, x: dot(a, x) - dot(b, x) - b[-1],
            lambda a, b, x: dot(a, x) - dot(b, x) - total(b),
        )
        yield from _bernoulli(
            "features that are 0 are ignored, and not given 1 − q", lambda a, b, x: dot(a, x)
        )
    if set(problem.kinds) != {"gaussian"}:
        yield _divisor("the smoothed divisor is N + α, not N + αJ", lambda ns: 1)
        yield _divisor("the smoothing is left out of the divisor", lambda ns: 0)
        yield _divisor(
            "J counts the values in the class, not in the whole column",
            lambda ns: sum(map(bool, ns)),
        )


def _has_gaussians(problem: Problem) -> bool:
    """Tell whether the subject has Gaussian densities, in few enough columns to write them out."""
    fits = "ddof" in problem.subject.defaults and "queries" in problem.inputs
    reals = problem.kinds.count("gaussian")
    return (fits or "Sigma" in problem.inputs) and 0 < reals <= _MOST_GAUSSIAN_COLUMNS


def _diagonal(variances: Floats) -> Matrix:
    return Matrix([v * (i == j) for j in range(len(variances))] for i, v in enumerate(variances))


def _gaussian(text: str, log_p: Callable[[Floats, Floats, Matrix], float]) -> Variant:
    return Variant(
        text, Steps(log_gaussian=log_p, log_diagonal=lambda x, mu, v: log_p(x, mu, _diagonal(v)))
    )


def _powers(text: str, power: float) -> Variant:
    def log_p(x: Floats, mu: Floats, S: Matrix) -> float:
        return log_gaussian(x, mu, _diagonal([row[j] ** power for j, row in enumerate(S)]))

    return _gaussian(text, log_p)


def _plus(text: str, term: Callable[[float, float, int], float]) -> Variant:
    """``term`` takes the Mahalanobis distance, ln det Σ and D, and is added to ln p(x)."""
    return _gaussian(
        text,
        lambda x, mu, S: (
            log_gaussian(x, mu, S)
            + term(formulas.mahalanobis_distance(x, mu, S), log(det(S)), len(x))
        ),
    )


_GAUSSIANS = (
    _plus("ln det Σ is left out", lambda d, log_det, D: log_det / 2),
    _plus("ln det Σ lacks its ½", lambda d, log_det, D: -log_det / 2),
    _plus("ln det Σ has the wrong sign", lambda d, log_det, D: log_det),
    _plus("the ½ in the exponent is lost", lambda d, log_det, D: -d * d / 2),
    _plus(
        "the Mahalanobis distance and its square are confused (erratum E6)",
        lambda d, log_det, D: (d * d - d) / 2,
    ),
    _powers("the covariances are taken to be diagonal", 1),
    _powers("a variance stands for a standard deviation", 2),
    _powers("a standard deviation stands for a variance", 0.5),
)


def of_gaussians(problem: Problem) -> Iterator[Variant]:
    if not _has_gaussians(problem):
        return
    yield _plus(
        _misprint(1, "the normaliser has (det Σ)^(D/2)") + "; E9 is the same"
        if not (problem.subject.is_classifier or "P" in problem.inputs)
        else _misprint(2, "the discriminant has −(D/2) ln det Σ") + "; it follows from E1",
        lambda d, log_det, D: -(D - 1) * log_det / 2,
    )
    yield from _GAUSSIANS
    if not problem.subject.is_classifier:
        text = _misprint(4, "the constant is −½ ln 2π, not −(D/2) ln 2π")
        yield _plus(text, lambda d, log_det, D: (D - 1) * log_tau() / 2)
        yield _plus("ln 2π is left out", lambda d, log_det, D: D * log_tau() / 2)


def of_gaussian_formulas(problem: Problem) -> Iterator[Variant]:
    """Yield the variants of a Gaussian for its density, or with a prior P for its discriminant."""

    def truth(problem: Problem, steps: Steps) -> float:
        x, mu, Sigma, *P = problem.inputs.values()
        log_p = steps.log_gaussian(numbers(x), numbers(mu), Matrix(rows(Sigma)))
        return log_p + log(numbers(P)[0]) if P else exp(log_p)

    for variant in of_gaussians(problem):
        yield replace(variant, change=lambda q: replace(q, subject=replace(q.subject, truth=truth)))


def _bias(mu: Floats, S: Matrix) -> float:
    """Return −½μᵀΣ⁻¹μ."""
    return formulas.shared_covariance_discriminant(mu, S, 1.0)[1]


SEPARATE = (_other_model("the classes share one covariance, as in lda", True, ONE_INVERSE),)
_POOLED = (
    Variant(
        "the pooled divisor is N − 1, not N",
        Steps(pooling=lambda sizes, P, ddof: [N / (sum(sizes) - 1) for N in sizes]),
    ),
    _gaussian(
        _misprint(3, "the linear term has 1/(2σ²), not 1/σ²"),
        lambda x, mu, S: (log_gaussian(x, mu, S) + _bias(mu, S)) / 2,
    ),
    _gaussian(
        _misprint(32, "the bias −μᵀμ/(2σ²) is counted twice"),
        lambda x, mu, S: log_gaussian(x, mu, S) + _bias(mu, S),
    ),
    _powers("the distance is Euclidean, not divided by any variance (errata E23 and E31)", 0),
    _other_model(
        "Σ is taken to be σ²I, which makes distances Euclidean (erratum E23)", True, BY_COLUMN
    ),
    _other_model("each class has its own covariance, as in qda", False, ONE_INVERSE),
    Variant(
        "the classes' covariances are averaged alike, not by their sizes",
        Steps(pooling=lambda sizes, P, ddof: [N / (N - ddof) / len(sizes) for N in sizes]),
    ),
    Variant(
        "the classes' covariances are averaged by the priors, not by their sizes",
        Steps(pooling=lambda sizes, P, ddof: [p * N / (N - ddof) for N, p in zip(sizes, P)]),
    ),
)


def of_pooling(problem: Problem) -> Iterable[Variant]:
    return _POOLED if _has_gaussians(problem) else ()


def floor_kinds(problem: Problem) -> Iterator[Callable[[float], Variant]]:
    """Yield the usual ways to keep a variance from zero, each as a function of its amount."""

    def added(option: str, what: str, size: float) -> Variant:
        return _convention(f"a variance floor: {size:.3g} {what} every variance", **{option: size})

    def changed(text: str, f: Callable[[float, float], float], size: float) -> Variant:
        return Variant(f"a variance floor: {text.format(size)}", Steps(variance=partial(f, size)))

    has_variances = _has_gaussians(problem) or "queries" not in problem.inputs
    if has_variances and "variance_floor" in problem.subject.on_request:
        yield partial(added, "variance_floor", "is added to")
        yield partial(
            added, "relative_variance_floor", "× the largest column's variance is added to"
        )
        yield partial(changed, "no variance is let below {:.3g}", max)
        yield partial(changed, "each variance grows by {:.3g} of itself", lambda c, v: v + c * v)


def floor_effects(problem: Problem) -> Iterator[Variant]:
    """Yield what a floor does that shows no amount, or that is added to densities."""

    def padded(size: float, x: Floats, mu: Floats, sigma2: Floats) -> float:
        return total(log(size + p) for p in map(formulas.gaussian_density_1d, x, mu, sigma2))

    if _has_gaussians(problem) and problem.output not in (None, "label"):
        text = "only the priors count, as when a variance floor dwarfs the data's variances"
        yield _gaussian(text, lambda x, mu, S: 0.0)
    is_naive = _has_gaussians(problem) and "missing" in problem.subject.on_request
    for size in USUAL_FLOORS[:5] if is_naive else ():
        text = f"{size:g} is added to each feature's density before its logarithm is taken"
        yield Variant(text, Steps(log_diagonal=partial(padded, size)))


def _about(X: FloatRows, gamma: FloatRows, centres: FloatRows) -> Mixture:
    pi, mu, Sigma = reference.m_step(X, gamma)
    shifts = [mu_m - centre for mu_m, centre in zip(mu, centres)]
    return pi, mu, [S + outer(shift, shift) for S, shift in zip(Sigma, shifts)]


def _hard(X: FloatRows, gamma: FloatRows, old: FloatRows) -> Mixture:
    return reference.m_step(X, [[total(row) * (g == max(row)) for g in row] for row in gamma])


def _hard_means(X: FloatRows, gamma: FloatRows, old: FloatRows) -> Mixture:
    mu = _hard(X, gamma, old)[1]
    pi, _, Sigma = _about(X, gamma, mu)
    return pi, mu, Sigma


def _covariances(text: str, f: Callable[[Matrix, float], Matrix]) -> Variant:
    def step(X: FloatRows, gamma: FloatRows, old: FloatRows) -> Mixture:
        pi, mu, Sigma = reference.m_step(X, gamma)
        return pi, mu, list(map(f, Sigma, map(total, zip(*gamma))))

    return Variant(text, Steps(m_step=step))


def _traces(S: Matrix) -> Floats:
    return [total(row[j] for j, row in enumerate(S))] * len(S)


def _less_determinants(problem: Problem, k: float) -> float:
    return k - numbers(reference.solve(problem.with_inputs(mean2=problem.inputs["mean1"])))[0]


_E10 = _misprint(10, "the means are weighted by hard assignments z, not by γ")
_E11 = _misprint(11, "the covariance is (x − μ)ᵀ(x − μ), which is only its trace")
M_STEPS = (
    Variant(_E10, Steps(m_step=_hard_means)),
    Variant(_E10, Steps(m_step=_hard)),
    _covariances("the divisor is N − 1, not N", lambda S, N: S * (N / (N - 1))),
    _covariances(_E11, lambda S, N: _diagonal(_traces(S))),
    _covariances(_E11, lambda S, N: Matrix([_traces(S)] * len(S))),
)
E_STEPS = (
    Variant("the covariances are about the old means", Steps(m_step=_about)),
    _changed("the E-step ignores the proportions", "proportions", _alike),
)
CHERNOFF_EXPONENTS = (
    _adjusted(_misprint(19, "β and 1 − β have changed places"), "beta", lambda beta: 1 - beta),
    _adjusted("β is ½, which is Bhattacharyya's", "beta", lambda beta: 0.5),
    _each_number("this is e^(−k), not k", lambda q, k: math.exp(-k)),
    _each_number("the term with the determinants is left out", _less_determinants),
)
