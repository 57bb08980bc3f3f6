"""What a fit needs to know of its training data, whether they are rows or exact sums."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Loss, Priors
from ..densities.base import SupportsLogPdf
from ..densities.counts import smoothed
from ..errors import BayesRefError, error_context
from ..inputs import AnyLabel, Label, checks
from ..numerics.arithmetic import FloatRows, Floats, sqrt

Fitted = TypeVar("Fitted")


class Moments(NamedTuple):
    """The weight N of a column's values that are not missing, and their μ̂ and σ̂², divided by N."""

    size: float
    mean: float
    variance: float


class Summary(ABC):
    """Training data, for one fit. Columns count from 0, whether they are ``kept`` or not.

    ``sizes`` holds each class's weight Nᵢ, in class order. ``kinds`` is for naive Bayes.
    """

    kinds: Sequence[str]
    has_equal_priors = False  # unless the caller gives or smooths them

    def __init__(self, sizes: Mapping[Label, float], names: inputs.Names, width: int) -> None:
        self.sizes, self.names, self.width = sizes, names, width
        self.classes = tuple(sizes)
        self.kept: Sequence[int] = range(width)

    @abstractmethod
    def moments(self, label: Label, j: int) -> Moments:
        """Return one column's moments in one class, which are all 0 if every value is missing."""

    @abstractmethod
    def scatter(self, label: Label, N: float) -> tuple[Floats, FloatRows]:
        """Return x̄, and the columns of an A with AᵀA = ∑ₖ wₖ(xₖ − x̄)(xₖ − x̄)ᵀ / N, as kept."""

    @abstractmethod
    def spread(self, j: int, label: Label | None = None) -> float:
        """Return a column's standard deviation, in one class or over all rows."""

    @abstractmethod
    def counts(self, label: Label, j: int) -> Mapping[Label, float]:
        """Return the weight of each value of a discrete column in one class."""

    def regularize(self, r: float, numeric: Iterable[int] | None = None) -> Floats:
        """Return the root of r × each kept column's overall variance.

        With r > 0 a constant column would stay singular, and tells nothing: it is ignored.
        """
        root = sqrt(checks.number(r, "regularization", least=0))
        columns = self.kept if numeric is None else numeric
        ridge = {j: root * self.spread(j) for j in columns} if root else {}
        self.kept = [j for j in range(self.width) if ridge.get(j, 1)]
        if not self.kept:
            raise BayesRefError("every column is constant, so nothing tells the classes apart")
        return [ridge.get(j, 0) for j in self.kept]

    @cached_property
    def places(self) -> list[int | str]:
        """What messages call each kept column."""
        return [self.names[j] if self.names else j for j in self.kept]

    def per_class(self, fit: Callable[[Label], Fitted]) -> dict[Label, Fitted]:
        """Fit each class on its own, and name it in any error."""
        fitted = {}
        for label in self.classes:
            with error_context(label=label, names=self.places):
                fitted[label] = fit(label)
        return fitted

    def frequencies(self, smoothing: float) -> Floats:
        """Return P̂ᵢ = Nᵢ/N, or (Nᵢ + α)/(N + αM): ``nb_prior_estimate``, for weighted rows."""
        alpha = checks.number(smoothing, "prior_smoothing", least=0)
        return smoothed(list(self.sizes.values()), alpha)

    def classifier(
        self,
        densities: Mapping[Label, SupportsLogPdf],
        priors: Priors | None = None,
        loss: Loss[Decision] = None,
        prior_smoothing: float = 0,
    ) -> BayesClassifier[AnyLabel | Decision]:
        """Put fitted densities together with the priors and the loss."""
        if priors is None:
            equal = self.has_equal_priors and not prior_smoothing
            priors = "equal" if equal else self.frequencies(prior_smoothing)
        elif checks.number(prior_smoothing, "prior_smoothing"):
            raise BayesRefError("prior_smoothing is for estimated priors; give it or priors")
        ignored = set(range(self.width)).difference(self.kept)
        model = BayesClassifier(priors, densities, loss, feature_names=self.names, ignored=ignored)
        return cast("BayesClassifier[AnyLabel | Decision]", model)  # its classes came from y
