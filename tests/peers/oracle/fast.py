"""Tiled, streaming and vectorised implementations, with places to plant a bug.

Without a ``bug`` they are sound, though their sums are the plainest: one term after another, in the
working type.
"""

from dataclasses import dataclass

import numpy as np

from tests.peers.oracle import careful


def running_sum(A):
    """Add along the first axis in order, where NumPy's own sum would add pairwise."""
    return np.cumsum(A, axis=0, dtype=A.dtype)[-1] if len(A) else np.zeros(A.shape[1:], A.dtype)


@dataclass
class Fast:
    T: type = np.float64
    tile: int = 64
    bug: str = ""

    def tiles(self, count):
        return [slice(start, start + self.tile) for start in range(0, count, self.tile)]

    # Moments, merged tile by tile or batch by batch

    def merged(self, parts, outer=False):
        """Return N, the mean and the scatter, by Chan's update. NaN is a missing value."""
        N, mu, scatter = 0, 0, 0
        for X in (part for part in parts if len(part)):
            n = (~np.isnan(X)).sum(axis=0).astype(self.T)
            first = np.nan_to_num(X[(~np.isnan(X)).argmax(axis=0), range(X.shape[1])])
            m = first + running_sum(np.nan_to_num(X - first)) / np.maximum(n, 1)
            A, step, part = np.nan_to_num(X - m), m - mu, n / np.maximum(N + n, 1)
            own = A.T @ A if outer else running_sum(A * A)
            between = (np.outer(step, step) if outer else step * step) * N * part
            if self.bug == "the means' difference is left out of the merge":
                between = 0
            if self.bug == "batches' means are averaged alike":
                part = 0.5 if np.any(N) else 1
            if self.bug == "raw moments are merged" and np.any(N):
                between = (N * mu**2 + n * m**2) - (N + n) * (mu + step * part) ** 2
            N, mu, scatter = N + n, mu + step * part, scatter + own + between
        return N, mu, scatter

    def pieces(self, X, keep, batches):
        if not batches:
            own = X[keep]
            return [own[part] for part in self.tiles(len(own))]
        ends = np.cumsum(batches)
        return [x[k] for x, k in zip(np.split(X, ends), np.split(keep, ends))]

    def class_moments(self, X, y, batches=None, outer=False):
        X, y = np.asarray(X, self.T), np.asarray(y)
        if self.bug == "labels in 8 bits":
            y, M = y.astype(np.uint8), min(y.max() + 1, 256)
        else:
            M = y.max() + 1
        if self.bug == "missing values are zero in fitting":
            X = np.nan_to_num(X)
        if self.bug == "sorted labels are taken to rise" and (np.diff(y) <= 0).all():
            y = y[::-1]
        sizes = np.bincount(y)
        if self.bug == "class sizes in 8 bits":
            sizes = sizes.astype(np.uint8)
        if self.bug == "priors from the last batch" and batches:
            sizes = np.bincount(y[-batches[-1] :], minlength=M)
        fits = [self.merged(self.pieces(X, y == c, batches), outer) for c in range(M)]
        return fits, np.log(sizes.astype(self.T) / len(y))

    def mean(self, X, batches=None):
        X = np.asarray(X, self.T)
        if self.bug == "sums in float16":
            return X[0] + running_sum((X - X[0]).astype(np.float16)) / self.T(len(X))
        return (
            running_sum(X) / len(X)
            if batches is None or len(batches) == 1
            else self.merged(np.split(X, np.cumsum(batches)))[1]
        )

    def covariance(self, X, batches=None):
        X = np.asarray(X, self.T)
        if self.bug == "one pass above a size" and len(X) > self.tile:
            return X.T @ X / len(X) - np.outer(X.mean(axis=0), X.mean(axis=0))
        N, _, scatter = self.merged(self.pieces(X, np.ones(len(X), bool), batches), outer=True)
        S = np.zeros_like(scatter)
        for i, a in enumerate(self.tiles(len(S))):
            S[a, : a.stop] = scatter[a, : a.stop] / N[0]
            if self.bug != "tiles are not mirrored":
                S[: i * self.tile, a] = S[a, : i * self.tile].T
        return S

    # Bayes rule, with the largest found on the way

    def log_sum_exp(self, G):
        """Add along the last axis, tile by tile."""
        top, total = np.full(len(G), np.finfo(self.T).min), np.zeros(len(G), self.T)
        for part in self.tiles(G.shape[1]):
            new = np.maximum(top, G[:, part].max(axis=1))
            if self.bug != "the running sum is not rescaled":
                total = total * np.exp(top - new)
            top, total = new, total + running_sum(np.exp(G[:, part] - new[:, None]).T)
        return top, np.log(total)

    def posteriors(self, G):
        if self.bug == "one maximum for the whole batch":
            P = np.exp(G - G.max())
            return np.log(P / P.sum(axis=1, keepdims=True))
        top, log_total = self.log_sum_exp(G)
        return G - top[:, None] - log_total[:, None]

    def gaussian_nb(self, X, y, Q, batches=None, missing=False):
        (fits, log_P), Q = self.class_moments(X, y, batches), np.asarray(Q, self.T)
        if self.bug == "missing values are zero in queries":
            Q = np.nan_to_num(Q)
        if self.bug == "queries are centred on their batch" and len(Q) > self.tile:
            Q = Q - Q.mean(axis=0) + np.mean(X, axis=0)
        G = []
        for N, mu, scatter in fits:
            variances = scatter / N
            if not (variances > 0).all():
                raise ValueError("zero variance")
            squares = (Q - mu) ** 2
            if self.bug == "expanded squares above a size" and len(Q) > self.tile:
                squares = Q * Q - 2 * Q * mu + mu * mu
            G.append(-running_sum(np.nan_to_num(squares / variances + np.log(variances)).T) / 2)
        return self.posteriors(np.transpose(G) + log_P)

    def lda(self, X, y, Q):
        (fits, log_P), Q = self.class_moments(X, y), np.asarray(Q, self.T)
        A = np.asarray(X, self.T) - np.array([mu for _, mu, _ in fits])[y]
        R = careful.factor(A / len(A) ** 0.5)
        if self.bug == "tiles are not mirrored":
            same = np.arange(len(R)) // self.tile
            R = np.linalg.cholesky(np.where(same[:, None] == same, R.T @ R, 0)).T
        G = [-careful.squares(Q, mu, R) / 2 for _, mu, _ in fits]
        return self.posteriors(np.transpose(G) + log_P)

    # Distances

    def squared_distances(self, X, Q):
        X, Q = np.asarray(X, self.T), np.asarray(Q, self.T)
        sizes = {"queries": len(Q), "rows": len(X), "columns": X.shape[1]}
        if sizes.get(self.bug.removeprefix("a matrix product for many "), 0) > self.tile:
            return (Q * Q).sum(axis=1)[:, None] - 2 * Q @ X.T + (X * X).sum(axis=1)
        return np.vstack(
            [((Q[part, None] - X) ** 2).sum(axis=2) for part in self.tiles(len(Q) or 1)]
        )

    def kde(self, X, Q, bandwidth):
        top, log_total = self.log_sum_exp(-self.squared_distances(X, Q) / (2 * bandwidth**2))
        return (
            top
            + log_total
            - float(np.log(len(X)) + len(X[0]) * np.log(bandwidth * (2 * np.pi) ** 0.5))
        )

    def neighbors(self, X, Q, k=1):
        """Keep the best k so far, and merge in each tile of rows."""
        D = self.squared_distances(X, Q)
        if self.bug == "a heap of bfloat16":
            D = (D.astype(np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32)
        best = np.zeros((len(D), 0), int)
        step = self.tile * (1 + len(X) // 5000)
        for start in range(0, len(X), step):
            rows = np.arange(start, min(start + step, len(X)))
            held = np.hstack([best, np.broadcast_to(rows, (len(D), len(rows)))])
            order = np.argsort(np.take_along_axis(D, held, axis=1), axis=1, kind="stable")
            best = np.take_along_axis(held, order[:, :k], axis=1)
        if self.bug == "a heap of fixed size":
            best = best[:, np.minimum(np.arange(k), self.tile - 1)]
        return best % {"row numbers in 8 bits": 2**8, "row numbers in 16 bits": 2**16}.get(
            self.bug, len(X)
        )

    def knn(self, X, y, Q, k=5):
        votes = np.asarray(y)[self.neighbors(X, Q, k)]
        counts = (votes[:, :, None] == np.arange(max(y) + 1)).sum(axis=1)
        return np.log(
            (counts.astype(np.uint8) if self.bug == "votes in 8 bits" else counts).astype(self.T)
            / k
        )

    # Counts

    def counted(self, A):
        """Return the columns' totals, as the counter's type holds them."""
        bits = int(self.bug.split()[2]) if self.bug.startswith("counts in") else 62
        if self.bug == "counts are integers":
            A = A.astype(np.int64)
        return (A.sum(axis=0) % 2**bits).astype(self.T)

    def with_counts(self, X, y, log_p):
        X, y = np.asarray(X), np.asarray(y)
        G = [log_p(X[y == c]) + np.log(self.T(np.mean(y == c))) for c in range(y.max() + 1)]
        return self.posteriors(np.transpose(G))

    def bernoulli_nb(self, X, y, Q):
        def log_p(own):
            ones, zeros = self.counted(own) + 1, self.counted(1 - own) + 1
            return running_sum(np.log(np.where(Q, ones, zeros) / (ones + zeros)).T)

        return self.with_counts(X, y, log_p)

    def multinomial_nb(self, X, y, Q):
        def log_p(own):
            counts = self.counted(own) + 1
            return running_sum((np.asarray(Q, self.T) * np.log(counts / running_sum(counts))).T)

        return self.with_counts(X, y, log_p)

    def categorical_nb(self, X, y, Q):
        J, Q = np.max(X, axis=0) + 1, np.asarray(Q)
        known = Q < J
        if self.bug == "categories in 8 bits":
            X, Q = np.asarray(X) % 256, Q % 256

        def log_p(own):
            theta = (self.counted(own[:, None] == Q) + 1) / (len(own) + J).astype(self.T)
            return running_sum(np.where(known, np.log(theta), 0).T)

        return self.with_counts(X, y, log_p)
