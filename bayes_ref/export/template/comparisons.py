"""The ways to compare the classes at x. A module holds one of them, as its ``Comparison``.

A module has only floats, so it cannot run again in more digits as the library does. Instead each
comparison takes ln p_i(x)/p_j(x) term by term, so that whatever two classes share cancels exactly.
Its ``possible`` are the classes whose density at x is not zero.
"""

from .arithmetic import INFINITY, log_quotient, solve, total
from .densities import DENSITIES
from .interface import CLASSES, Floats, Rows
from .neighbors import OWNERS, SIZES, voters
from .reading import is_known, numbers, read_entries, read_row


class SharedCovariance:
    """Gaussians with one covariance L L': w'(x - x0), where x0 is the midpoint of the means."""

    def __init__(self, x: object) -> None:
        self.x = numbers(read_row(x))
        self.possible = range(len(CLASSES))

    def log_ratio(self, i: int, j: int) -> float:
        if (i, j) not in PLANES:  # solve L L' w = the means' difference
            w = solve(FACTOR, [a - b for a, b in zip(MEANS[i], MEANS[j])])
            for k in range(len(w) - 1, -1, -1):
                w[k] /= FACTOR[k][-1]
                for m, a in enumerate(FACTOR[k][:-1]):
                    w[m] -= a * w[k]
            PLANES[i, j] = w, [a / 2 + b / 2 for a, b in zip(MEANS[i], MEANS[j])]
        w, x0 = PLANES[i, j]
        return total([w_k * (v - v0) for w_k, v, v0 in zip(w, self.x, x0)])


PLANES: "dict[tuple[int, int], tuple[list[float], list[float]]]" = {}
MEANS: "Rows" = ()
# The rows of L.
FACTOR: "Rows" = ()


class NaiveBayes:
    """Naive Bayes: a sum over the columns. A missing value or an unseen category tells nothing."""

    def __init__(self, x: object) -> None:
        self.normals, self.factors = [], []
        for (family, table), v in zip(COLUMNS, read_row(x)):
            if family == "normal" and isinstance(v, float):
                self.normals.append((v, table["mu"], table["sigma"]))
            elif family == "table" and is_known(v, table):
                self.factors.append(table[v])
        self.possible = [i for i in range(len(CLASSES)) if all(p[i] for p in self.factors)]

    def log_ratio(self, i: int, j: int) -> float:
        terms = [log_quotient(p[i], p[j]) for p in self.factors]
        for v, mu, sigma in self.normals:
            z_i, z_j = (v - mu[i]) / sigma[i], (v - mu[j]) / sigma[j]
            gap = (mu[i] - mu[j]) / sigma[i] if sigma[i] == sigma[j] else z_j - z_i
            terms += [gap * (z_i / 2 + z_j / 2), log_quotient(sigma[j], sigma[i])]
        return total(terms)


# Each column's family, and its parameters in every class.
COLUMNS: "tuple[tuple[str, dict[object, Floats]], ...]" = ()


class Sparse:
    """Counts or bits, in time that follows the entries present. An absent key is zero."""

    def __init__(self, x: object) -> None:
        entries = read_entries(x)
        counts = [(n, j) for j, n in entries.items() if isinstance(n, float)]
        self.powers = [(n, [PROBABILITIES[own[j]] for own in ONES]) for n, j in counts]
        # Each bit that is 1 or missing takes its factor out of the probability of all zeros.
        self.powers += [(-1, [PROBABILITIES[own[j]] for own in ZEROS]) for j in entries if ZEROS]
        self.possible = [
            i
            for i in range(len(CLASSES))
            if all(p[i] for _, p in self.powers) and all(j in entries for j in NEVER_ZERO[i])
        ]

    def log_ratio(self, i: int, j: int) -> float:
        terms = [n * log_quotient(p[i], p[j]) for n, p in self.powers]
        return total(terms + [LOG_ALL_ZEROS[i], -LOG_ALL_ZEROS[j]])


PROBABILITIES: "Floats" = ()
# ONES and ZEROS give places in PROBABILITIES, by class and column.
ONES: "tuple[tuple[int, ...], ...]" = ()
ZEROS: "tuple[tuple[int, ...], ...]" = ()
NEVER_ZERO: "tuple[tuple[int, ...], ...]" = ()
LOG_ALL_ZEROS: "Floats" = ()


class Votes:
    """Nearest neighbours: a class's likelihood is the fraction of its rows that vote."""

    def __init__(self, x: object) -> None:
        votes = [0] * len(CLASSES)
        for row in voters(numbers(read_row(x))):
            votes[OWNERS[row]] += 1
        self.fractions = [count / size for count, size in zip(votes, SIZES)]
        self.possible = [i for i, count in enumerate(votes) if count]

    def log_ratio(self, i: int, j: int) -> float:
        return log_quotient(self.fractions[i], self.fractions[j])


class OwnDensities:
    """Classes that each have a density of their own."""

    def __init__(self, x: object) -> None:
        row = read_for_densities(x)
        self.likelihoods = [density.at(row) for density in DENSITIES]
        if any(INFINITY in p.logs for p in self.likelihoods):
            raise ValueError("a density is infinite at x, so there is no posterior")
        self.possible = [i for i, p in enumerate(self.likelihoods) if -INFINITY not in p.logs]

    def log_ratio(self, i: int, j: int) -> float:
        return self.likelihoods[i].log_over(self.likelihoods[j])


read_for_densities = read_row
Comparison = OwnDensities
