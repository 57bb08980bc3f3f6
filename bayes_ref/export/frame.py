"""The part of an exported module that every model shares: reading x, and Bayes rule.

The code keeps to what MicroPython has, and it has no ``math.fsum`` or ``math.hypot``.
"""

HEAD = '''\
"""A Bayes classifier, exported by bayes_ref {version}. To change it, export it again.

posterior(x) gives each class's probability, and decide(x) the decision. x holds one value
for each column, in order; or it is a dict by FEATURE_NAMES. Bad input raises ValueError.
"""

import math'''

POSTERIOR = '''\
def posterior(x):
    """Return P(class | x) by label."""
    joints = [math.exp(g) for g in _lowered(_discriminants(x))]
    evidence = _total(joints)
    return {label: joint / evidence for label, joint in zip(CLASSES, joints)}'''

LEAST_ERROR = '''\
def decide(x):
    """Return the likeliest class. A tie goes to the first."""
    return CLASSES[_first_best(_discriminants(x))]'''

LEAST_RISK = '''\
def decide(x):
    """Return the decision of least expected LOSS[truth][decision]. A tie goes to the first."""
    g = _lowered(_discriminants(x))
    # In logarithms, as a posterior that underflows can still settle the choice.
    terms = [[_log(cost - min(row)) + g_k for cost in row] for row, g_k in zip(LOSS, g)]
    return DECISIONS[_first_best([-_log_sum_exp(column) for column in zip(*terms)])]


def _log_sum_exp(logs):
    top = max(logs)
    if top == -_INFINITY:
        return top
    return top + math.log(_total([math.exp(value - top) for value in logs]))'''

RULE = '''\
def _discriminants(x):
    """Return each log joint, against the class whose likelihood is greatest."""
    possible, log_ratio = _comparison(x)
    rivals = [i for i in possible if PRIORS[i]]
    if not rivals:
        raise ValueError("every class has density or prior zero at x, so there is no posterior")
    best = rivals[0]
    for i in rivals[1:]:
        if log_ratio(i, best) > 0:
            best = i
    g = [-_INFINITY] * len(CLASSES)
    for i in rivals:
        g[i] = math.log(PRIORS[i]) + (0.0 if i == best else log_ratio(i, best))
        if not g[i] < _INFINITY:
            raise ValueError("x is so far from the model that floats overflow; rescale it")
    return g


def _lowered(g):
    top = max(g)
    return [g_i - top for g_i in g]


def _first_best(scores):
    top = max(scores)
    slack = min(_TIE * max(1, abs(top)), _WIDEST_TIE)
    return min(i for i, score in enumerate(scores) if score == top or top - score <= slack)


def _log(p):
    return math.log(p) if p else -_INFINITY


def _total(terms):
    """Add, and put back what each step rounded away."""
    total = lost = 0.0
    for term in terms:
        large, small = (total, term) if abs(total) > abs(term) else (term, total)
        total += term
        lost += large - total + small
    return total + lost if math.isfinite(total) else total'''

READING = '''\
def _read(x):
    """Return the checked values of the columns in use, with None for a missing one."""
    x = _with_names(x)
    if FEATURE_NAMES and hasattr(x, "keys"):
        x = {str(key): x[key] for key in x.keys()}
        may_lack = SKIPS_MISSING and all(key in FEATURE_NAMES for key in x)  # else it is misspelt
        for name in FEATURE_NAMES:
            if name not in x and not may_lack:
                raise ValueError("x has no column %r; give each of FEATURE_NAMES" % name)
        x = [x.get(name) for name in FEATURE_NAMES]
    if isinstance(x, (dict, set, bytes)):
        raise ValueError("x must be a list of values, in the order of the columns")
    try:
        x = [x] if isinstance(x, str) else list(x)
    except TypeError:
        x = [x]
    if len(x) != len(KINDS):
        raise ValueError("expected %d values in x, got %d" % (len(KINDS), len(x)))
    row = [_cell(j, value, KINDS[j]) for j, value in enumerate(x)]
    return [value for j, value in enumerate(row) if j not in IGNORED]


def _with_names(x):
    """Return a named tuple or a NumPy record as a dict, if it names any of the features."""
    if hasattr(x, "tocsr"):
        raise ValueError("x is a sparse matrix; give its row as a list or a dict")
    fields = getattr(x, "_fields", None) or getattr(getattr(x, "dtype", None), "names", None)
    if not (FEATURE_NAMES and fields and any(name in FEATURE_NAMES for name in fields)):
        return x
    # A named tuple calls its field j "_j" where the name given was no identifier.
    renamed = {"_%d" % j: name for j, name in enumerate(FEATURE_NAMES)}
    return {renamed.get(name, name): value for name, value in zip(fields, x)}


def _cell(j, value, kind):
    if hasattr(value, "tolist"):  # a NumPy scalar
        value = value.tolist()
    if value is None or type(value).__name__ == "NAType" or value != value:
        if SKIPS_MISSING:
            return None
    elif kind == "category" and isinstance(value, (str, int, bool)):
        return value
    elif not isinstance(value, (str, bytes, bytearray)):
        try:
            v = float(value)
        except (TypeError, OverflowError):
            v = _INFINITY
        if math.isfinite(v) and {"0 or 1": v in (0, 1), "count": v >= 0}.get(kind, True):
            return v
    column = FEATURE_NAMES[j] if FEATURE_NAMES else j
    raise ValueError("column %r takes a %s, got %r" % (column, kind, value))'''
