"""The built-in families, each as its value at a checked row."""

import math

from .arithmetic import INFINITY, SAFE_RATIO, log, log1p, log_power, log_sum_exp, norm, solve, total
from .interface import Floats, Rows
from .reading import numbers


class Likelihood:
    """A density's value exp(sum(logs) - |z|**2 / 2), in terms that a rival's may cancel.

    For each column, bells has a Gaussian's mean, its row of L, and the z with Lz = x - mean.
    """

    def __init__(self, logs: "list[float]", bells: "list[tuple[float, Floats, float]]"):
        self.logs, self.bells = logs, bells

    def log_over(self, other: "Likelihood") -> float:
        terms = self.logs + [-term for term in other.logs]
        gaps: "list[float]" = []  # between the two z, which need no x where the rows of L agree
        for (mean, row, z), (its_mean, its_row, its_z) in zip(self.bells, other.bells):
            if row and row == its_row:
                earlier = total([a * gap for a, gap in zip(row[:-1], gaps)])
                gaps.append((mean - its_mean - earlier) / row[-1])
            else:
                gaps.append(its_z - z)
            terms.append(gaps[-1] * (z / 2 + its_z / 2))
        return total(terms)


class Density:
    """A family that is not Gaussian defines only logs, whose sum is ln p(x)."""

    def logs(self, x: "list[float]") -> "list[float]":
        raise NotImplementedError

    def at(self, row: "list[object]") -> Likelihood:
        return Likelihood(self.logs(numbers(row)), [NO_BELL] * len(row))


NO_BELL: "tuple[float, Floats, float]" = (0.0, (), 0.0)


class Gaussian(Density):
    """The Gaussian with the covariance L L'."""

    def __init__(self, mean: "Floats", L: "Rows") -> None:
        self.mean, self.L = mean, L
        self.log_peak = [-math.log(row[-1]) - math.log(2 * math.pi) / 2 for row in L]

    def at(self, row: "list[object]") -> Likelihood:
        z = solve(self.L, [v - mu for v, mu in zip(numbers(row), self.mean)])
        return Likelihood(self.log_peak, list(zip(self.mean, self.L, z)))


class Mixture(Density):
    """A weighted sum of densities, taken against the greatest of its terms."""

    def __init__(self, weights: "Floats", parts: "tuple[Density, ...]") -> None:
        self.weights, self.parts = weights, parts

    def at(self, row: "list[object]") -> Likelihood:
        values = [part.at(row) for part in self.parts]
        terms = [Likelihood(p.logs + [log(w)], p.bells) for w, p in zip(self.weights, values)]
        best, *others = [term for term in terms if -INFINITY not in term.logs] or terms[:1]
        for k, term in enumerate(others):
            if term.log_over(best) > 0:
                best, others[k] = term, best
        log_sum = log_sum_exp([0.0] + [term.log_over(best) for term in others])
        return Likelihood(best.logs + [log_sum], best.bells)


class Independent(Density):
    """A product over the columns, from which a missing value drops out."""

    def __init__(self, parts: "tuple[Density, ...]") -> None:
        self.parts = parts

    def at(self, row: "list[object]") -> Likelihood:
        product = Likelihood([], [])
        for part, v in zip(self.parts, row):
            factor = Likelihood([], [NO_BELL]) if v is None else part.at([v])
            product.logs += factor.logs
            product.bells += factor.bells
        return product


class StudentT(Density):
    """The density peak * (1 + |z|**2 / dof) ** (-(dof + D) / 2), where Lz = x - mean."""

    def __init__(self, log_peak: float, dof: float, mean: "Floats", L: "Rows") -> None:
        self.log_peak, self.dof, self.mean, self.L = log_peak, dof, mean, L

    def logs(self, x: "list[float]") -> "list[float]":
        u = norm(solve(self.L, [v - mu for v, mu in zip(x, self.mean)]), 2) / math.sqrt(self.dof)
        log_base = log1p(u * u) if u * u < SAFE_RATIO else 2 * math.log(u)
        return [self.log_peak, -(self.dof + len(x)) / 2 * log_base]


class GaussianWindows(Density):
    """Parzen's estimate: a Gaussian on each training row, taken against one that is near x."""

    def __init__(self, h: "Floats", shares: "Floats", rows: "Rows") -> None:
        self.h, self.shares, self.rows = h, shares, rows

    def at(self, row: "list[object]") -> Likelihood:
        x, centre = numbers(row), self.rows[0]
        logs = self.against(x, centre)
        if max(logs) > CANCELLATION:
            centre = self.rows[logs.index(max(logs))]
            logs = self.against(x, centre)
        log_sum = log_sum_exp([log(share) + t for share, t in zip(self.shares, logs)])
        window = Gaussian(centre, tuple((h,) for h in self.h)).at(row)
        return Likelihood(window.logs + [log_sum], window.bells)

    def against(self, x: "list[float]", centre: "Floats") -> "list[float]":
        """Return the logarithm of each row's window over the centre's."""
        logs = [0.0] * len(self.rows)
        for j, (v, c, h) in enumerate(zip(x, centre, self.h)):
            z = (v - c) / h
            steps = [(row[j] - c) / h for row in self.rows]
            logs = [t + step * (z - step / 2) for t, step in zip(logs, steps)]
        return logs


CANCELLATION = 128  # logarithms up to this size leave an error near 1e-14 in their difference


class BoxWindows(Density):
    """Parzen's estimate: the share of the training rows from x - h/2 up to x + h/2."""

    def __init__(self, snap: bool, h: "Floats", shares: "Floats", rows: "Rows") -> None:
        self.snap, self.h, self.shares, self.rows = snap, h, shares, rows

    def logs(self, x: "list[float]") -> "list[float]":
        inside = list(zip(self.shares, self.rows))
        for j, (v, h) in enumerate(zip(x, self.h)):
            slack = edge_slack(abs(v) + h, h) if self.snap else 0.0
            low, high = v - h / 2 - slack, v + h / 2 - slack
            inside = [(share, row) for share, row in inside if low <= row[j] < high]
        return [log(sum([share for share, _ in inside]))] + [-math.log(h) for h in self.h]


class Histogram(Density):
    """The share of the rows in x's bin, over its volume. Bin m starts at origin + m * h."""

    def __init__(
        self, snap: bool, h: "Floats", origin: "Floats", shares: "dict[tuple[int, ...], float]"
    ) -> None:
        self.snap, self.h, self.origin, self.shares = snap, h, origin, shares

    def logs(self, x: "list[float]") -> "list[float]":
        places = []
        for v, x0, h in zip(x, self.origin, self.h):
            slack = edge_slack(abs(v) + abs(x0), h) if self.snap else 0.0
            places.append((v - x0 + slack) / h)
        if not all(map(math.isfinite, places)):
            raise ValueError("x is too many bins from the origin")
        share = self.shares.get(tuple(map(math.floor, places)), 0.0)
        return [log(share)] + [-math.log(h) for h in self.h]


def edge_slack(size: float, h: float) -> float:
    """Return how near an edge a value lies on it: four roundings, but never much of a width."""
    return min(4 * math.ldexp(size, -52), h / 1024)


class NeighborDensity(Density):
    """The estimate k/(NV), where V is the volume of the ball that holds k training rows."""

    def __init__(self, log_at_radius_1: float, k: int, p: float, rows: "Rows") -> None:
        self.log_at_radius_1, self.k, self.p, self.rows = log_at_radius_1, k, p, rows

    def logs(self, x: "list[float]") -> "list[float]":
        lengths = sorted([norm([a - b for a, b in zip(x, row)], self.p) for row in self.rows])
        return [self.log_at_radius_1, -len(x) * log(lengths[self.k - 1])]


class Categorical(Density):
    """One probability for each value."""

    def __init__(self, probabilities: "dict[object, float]") -> None:
        self.probabilities = probabilities

    def at(self, row: "list[object]") -> Likelihood:
        return Likelihood([log(self.probabilities.get(row[0], 0.0))], [NO_BELL])


class Multinomial(Density):
    """The probability of counts, given their total. A missing one counts nothing."""

    def __init__(self, theta: "Floats") -> None:
        self.theta = theta

    def at(self, row: "list[object]") -> Likelihood:
        counts = [(n, p) for n, p in zip(row, self.theta) if isinstance(n, float) and n]
        if any(n < 0 for n, _ in counts):
            return Likelihood([-INFINITY], [NO_BELL] * len(row))
        orders = math.lgamma(sum([n for n, _ in counts]) + 1)
        orders -= sum([math.lgamma(n + 1) for n, _ in counts])
        return Likelihood([orders] + [n * log(p) for n, p in counts], [NO_BELL] * len(row))


class Binomial(Density):
    """The probability of k heads in N tosses."""

    def __init__(self, N: int, p: float, q: float) -> None:
        self.N, self.p, self.q = N, p, q

    def logs(self, x: "list[float]") -> "list[float]":
        k, N = x[0], self.N
        if k % 1 or not 0 <= k <= N:
            return [-INFINITY]
        orders = math.lgamma(N + 1) - math.lgamma(k + 1) - math.lgamma(N - k + 1)
        return [orders, log_power(self.p, k), log_power(self.q, N - k)]


class Exponential(Density):
    """The density exp(-x/mean) / mean, from 0 up."""

    def __init__(self, mean: float) -> None:
        self.mean = mean

    def logs(self, x: "list[float]") -> "list[float]":
        return [-x[0] / self.mean, -math.log(self.mean)] if x[0] >= 0 else [-INFINITY]


class Uniform(Density):
    """The density 1/(high - low), with both ends included."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high

    def logs(self, x: "list[float]") -> "list[float]":
        return [-math.log(self.high - self.low) if self.low <= x[0] <= self.high else -INFINITY]


class Dirichlet(Density):
    """A density in proportion to the product of x_j ** (alpha_j - 1), where x sums to 1."""

    def __init__(self, alphas: "Floats") -> None:
        self.alphas = alphas
        self.log_scale = math.lgamma(sum(alphas)) - sum(map(math.lgamma, alphas))

    def logs(self, x: "list[float]") -> "list[float]":
        if min(x) < 0 or abs(total(x) - 1) > SUM_TOLERANCE:
            return [-INFINITY]
        return [self.log_scale] + [log_power(v, a - 1) for v, a in zip(x, self.alphas)]


class Beta(Dirichlet):
    """The Dirichlet density of x and 1 - x."""

    def logs(self, x: "list[float]") -> "list[float]":
        return super().logs([x[0], 1 - x[0]])


SUM_TOLERANCE: float = 0.0
DENSITIES: "tuple[Density, ...]" = ()
