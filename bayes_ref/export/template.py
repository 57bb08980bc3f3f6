"""The code of every exported module. ``module_source`` copies the parts that a model needs.

It keeps to what MicroPython has, which is neither ``typing`` nor ``math.fsum``, and it quotes its
annotations for older Pythons. A definition stands above those that it uses, except for constants.

The module has only floats, so it cannot run again in more digits as the library does. Instead each
``_Comparison`` takes ln pᵢ(x)/pⱼ(x) term by term, so that whatever two classes share cancels
exactly. Its ``possible`` are the classes whose density at x is not zero.
"""

import math

# A model's own types and values take the place of these.
Label = str
Decision = str
CLASSES: "tuple[Label, ...]" = ()
DECISIONS: "tuple[Decision, ...]" = ()
FEATURE_NAMES: "tuple[str, ...] | None" = None
KINDS: "tuple[str, ...]" = ()
IGNORED: "tuple[int, ...]" = ()
SKIPS_MISSING: bool = False
PRIORS: "tuple[float, ...]" = ()
LOSS: "tuple[tuple[float, ...], ...]" = ()
MEANS: "tuple[tuple[float, ...], ...]" = ()
FACTOR: "tuple[tuple[float, ...], ...]" = ()
FACTORS: "tuple[tuple[tuple[float, ...], ...], ...]" = ()
HALF_LOG_DETS: "tuple[float, ...]" = ()
COLUMNS: "tuple[tuple[str, dict[object, tuple[float, ...]]], ...]" = ()
PROBABILITIES: "tuple[float, ...]" = ()
ONES: "tuple[tuple[int, ...], ...]" = ()
ZEROS: "tuple[tuple[int, ...], ...]" = ()
NEVER_ZERO: "tuple[tuple[int, ...], ...]" = ()
LOG_ALL_ZEROS: "tuple[float, ...]" = ()
_TIE: float = 0.0
_WIDEST_TIE: float = 0.0

POSITIONS: "dict[str, int]" = {
    name: j for j, name in enumerate(FEATURE_NAMES or map(str, range(len(KINDS))))
}
_PLANES: "dict[tuple[int, int], list[float]]" = {}
_INFINITY = float("inf")
_SAFE_RATIO = 1e30  # even single precision holds it and its inverse


def posterior(x: object) -> "dict[Label, float]":
    """Return P(class | x) by label."""
    joints = [math.exp(g) for g in _lowered(_discriminants(x))]
    evidence = _total(joints)
    return {label: joint / evidence for label, joint in zip(CLASSES, joints)}


def _least_error(x: object) -> "Label":
    """Return the likeliest class. A tie goes to the first."""
    return CLASSES[_first_best(_discriminants(x))]


def _least_risk(x: object) -> "Decision":
    """Return the decision of least expected LOSS[truth][decision]. A tie goes to the first."""
    g = _lowered(_discriminants(x))
    # In logarithms, as a posterior that underflows can still settle the choice.
    terms = [[_log(cost - min(row)) + g_k for cost in row] for row, g_k in zip(LOSS, g)]
    return DECISIONS[_first_best([-_log_sum_exp(column) for column in zip(*terms)])]


def _discriminants(x: object) -> "list[float]":
    """Return each log joint, against the class whose likelihood is greatest."""
    comparison = _Comparison(x)
    rivals = [i for i in comparison.possible if PRIORS[i]]
    if not rivals:
        raise ValueError("every class has density or prior zero at x, so there is no posterior")
    best = rivals[0]
    for i in rivals[1:]:
        if comparison.log_ratio(i, best) > 0:
            best = i
    g = [-_INFINITY] * len(CLASSES)
    for i in rivals:
        g[i] = math.log(PRIORS[i]) + (0.0 if i == best else comparison.log_ratio(i, best))
        if not g[i] < _INFINITY:
            raise ValueError("x is so far from the model that floats overflow; rescale it")
    return g


class _OwnCovariances:
    """Gaussians, each with its own covariance L L'."""

    def __init__(self, x: object) -> None:
        row = [v for v in _read(x) if isinstance(v, float)]
        self.z = [_solve(L, [v - m for v, m in zip(row, mean)]) for mean, L in zip(MEANS, FACTORS)]
        self.possible = range(len(CLASSES))

    def log_ratio(self, i: int, j: int) -> float:
        z = self.z
        gaps: "list[float]" = []  # z[j] - z[i], which needs no x where the factors agree
        for k, row in enumerate(FACTORS[i]):
            if row == FACTORS[j][k]:
                earlier = _total([a * gap for a, gap in zip(row[:-1], gaps)])
                gaps.append((MEANS[i][k] - MEANS[j][k] - earlier) / row[-1])
            else:
                gaps.append(z[j][k] - z[i][k])
        terms = [gap * (a / 2 + b / 2) for gap, a, b in zip(gaps, z[i], z[j])]
        return _total(terms + [HALF_LOG_DETS[j], -HALF_LOG_DETS[i]])


class _SharedCovariance:
    """Gaussians with one covariance L L': w'(x - x0), where x0 is the midpoint of the means."""

    def __init__(self, x: object) -> None:
        self.x = [v for v in _read(x) if isinstance(v, float)]
        self.possible = range(len(CLASSES))

    def log_ratio(self, i: int, j: int) -> float:
        if (i, j) not in _PLANES:  # solve L L' w = the means' difference
            w = _solve(FACTOR, [a - b for a, b in zip(MEANS[i], MEANS[j])])
            for k in range(len(w) - 1, -1, -1):
                w[k] /= FACTOR[k][-1]
                for m, a in enumerate(FACTOR[k][:-1]):
                    w[m] -= a * w[k]
            _PLANES[i, j] = w
        terms = zip(_PLANES[i, j], self.x, MEANS[i], MEANS[j])
        return _total([w_k * (v - (a / 2 + b / 2)) for w_k, v, a, b in terms])


class _NaiveBayes:
    """Naive Bayes: a sum over the columns. A missing value or an unseen category tells nothing."""

    def __init__(self, x: object) -> None:
        self.normals, self.powers = [], []
        for (family, table), v in zip(COLUMNS, _read(x)):
            if family == "normal" and isinstance(v, float):
                self.normals.append((v, table["mu"], table["sigma"]))
            elif family == "multinomial" and isinstance(v, float) and v:
                self.powers.append((v, table["theta"]))
            elif family == "table" and v in table:
                self.powers.append((1, table[v]))
        self.possible = [i for i in range(len(CLASSES)) if all(p[i] for _, p in self.powers)]

    def log_ratio(self, i: int, j: int) -> float:
        terms = [n * _log_quotient(p[i], p[j]) for n, p in self.powers]
        for v, mu, sigma in self.normals:
            z_i, z_j = (v - mu[i]) / sigma[i], (v - mu[j]) / sigma[j]
            gap = (mu[i] - mu[j]) / sigma[i] if sigma[i] == sigma[j] else z_j - z_i
            terms += [gap * (z_i / 2 + z_j / 2), _log_quotient(sigma[j], sigma[i])]
        return _total(terms)


class _Sparse:
    """Counts or bits, in time that follows the entries present. An absent key is zero.

    ONES and ZEROS give places in PROBABILITIES, by class and column.
    """

    def __init__(self, x: object) -> None:
        named = None if hasattr(x, "tolist") or hasattr(x, "tocsr") else _by_name(x)
        if named is None:
            cells = list(enumerate(_read(x)))
        else:
            known = [(POSITIONS[name], v) for name, v in named if name in POSITIONS]
            if len(known) < len(named) and not FEATURE_NAMES:
                raise ValueError("the columns have no names, so x's keys must number them from 0")
            cells = [(j, _cell(j, v, "count")) for j, v in known]
        entries = {j: v for j, v in cells if v != 0}
        counts = [(1 if ZEROS else v, j) for j, v in entries.items() if isinstance(v, float)]
        self.powers = [(n, [PROBABILITIES[own[j]] for own in ONES]) for n, j in counts]
        # Each bit that is 1 or missing takes its factor out of the probability of all zeros.
        self.powers += [(-1, [PROBABILITIES[own[j]] for own in ZEROS]) for j in entries if ZEROS]
        self.possible = [
            i
            for i in range(len(CLASSES))
            if all(p[i] for _, p in self.powers) and all(j in entries for j in NEVER_ZERO[i])
        ]

    def log_ratio(self, i: int, j: int) -> float:
        terms = [n * _log_quotient(p[i], p[j]) for n, p in self.powers]
        return _total(terms + [LOG_ALL_ZEROS[i], -LOG_ALL_ZEROS[j]])


_Comparison = _OwnCovariances


def _solve(L: "tuple[tuple[float, ...], ...]", b: "list[float]") -> "list[float]":
    """Return the z with Lz = b. A row of L ends on the diagonal, or is the diagonal alone."""
    z: "list[float]" = []
    for row, b_j in zip(L, b):
        z.append((b_j - _total([a * z_k for a, z_k in zip(row[:-1], z)])) / row[-1])
    return z


def _lowered(g: "list[float]") -> "list[float]":
    top = max(g)
    return [g_i - top for g_i in g]


def _first_best(scores: "list[float]") -> int:
    top = max(scores)
    slack = min(_TIE * max(1, abs(top)), _WIDEST_TIE)
    return min(i for i, score in enumerate(scores) if score == top or top - score <= slack)


def _log(p: float) -> float:
    return math.log(p) if p else -_INFINITY


def _log_quotient(a: float, b: float) -> float:
    return math.log(a / b) if 1 / _SAFE_RATIO < a / b < _SAFE_RATIO else math.log(a) - math.log(b)


def _log_sum_exp(logs: "tuple[float, ...]") -> float:
    top = max(logs)
    if top == -_INFINITY:
        return top
    return top + math.log(_total([math.exp(value - top) for value in logs]))


def _total(terms: "list[float]") -> float:
    """Add, and put back what each step rounded away."""
    total = lost = 0.0
    for term in terms:
        large, small = (total, term) if abs(total) > abs(term) else (term, total)
        total += term
        lost += large - total + small
    return total + lost if math.isfinite(total) else total


def _read(x: object) -> "list[object]":
    """Return the checked values of the columns in use, with None for a missing one."""
    if hasattr(x, "tocsr"):
        raise ValueError("x is a sparse matrix; give its row as a list or a dict")
    x = _with_names(x)
    pairs = _by_name(x)
    if FEATURE_NAMES and pairs is not None:
        named = dict(pairs)
        may_lack = SKIPS_MISSING and all(key in FEATURE_NAMES for key in named)  # else misspelt
        for name in FEATURE_NAMES:
            if name not in named and not may_lack:
                raise ValueError("x has no column %r; give each of FEATURE_NAMES" % name)
        x = [named.get(name) for name in FEATURE_NAMES]
    values = _values(x)
    if len(values) != len(KINDS):
        raise ValueError("expected %d values in x, got %d" % (len(KINDS), len(values)))
    row = [_cell(j, value, KINDS[j]) for j, value in enumerate(values)]
    return [value for j, value in enumerate(row) if j not in IGNORED]


def _with_names(x: object) -> object:
    """Return a named tuple or a NumPy record as a dict, if it names any of the features."""
    fields = getattr(x, "_fields", None) or getattr(getattr(x, "dtype", None), "names", None)
    if not (FEATURE_NAMES and fields and any(name in FEATURE_NAMES for name in fields)):
        return x
    # A named tuple calls its field j "_j" where the name given was no identifier.
    renamed = {"_%d" % j: name for j, name in enumerate(FEATURE_NAMES)}
    return {renamed.get(name, name): value for name, value in zip(fields, _values(x))}


def _by_name(x: object) -> "list[tuple[str, object]] | None":
    if not (hasattr(x, "keys") and hasattr(x, "__getitem__")):
        return None
    keys = x.keys()  # a series or a database's row would yield its values
    return [(str(key), x[key]) for key in keys]


def _values(x: object) -> "list[object]":
    if isinstance(x, (dict, set, bytes)):
        raise ValueError("x must be a list of values, in the order of the columns")
    try:  # on MicroPython, only trying tells whether x is iterable
        return [x] if isinstance(x, str) else list(x)  # type: ignore[call-overload]
    except TypeError:
        return [x]


def _cell(j: int, value: object, kind: str) -> object:
    if hasattr(value, "tolist"):  # a NumPy scalar
        value = value.tolist()
    if value is None or type(value).__name__ == "NAType" or value != value:
        if SKIPS_MISSING:
            return None
    elif kind == "category" and isinstance(value, (str, int, bool)):
        return value
    elif isinstance(value, (bool, int, float)) or hasattr(value, "__float__"):
        try:
            v = float(value)
        except (TypeError, OverflowError):
            v = _INFINITY
        if math.isfinite(v) and {"0 or 1": v in (0, 1), "count": v >= 0}.get(kind, True):
            return v
    column = FEATURE_NAMES[j] if FEATURE_NAMES else j
    raise ValueError("column %r takes a %s, got %r" % (column, kind, value))
