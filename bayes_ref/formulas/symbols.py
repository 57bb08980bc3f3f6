"""The kinds of symbol on the slides. A formula's annotations say which kind each argument is.

That decides how the argument is converted and checked, which sizes must agree, and what cases the
oracle draws. A plain ``float``, ``int``, ``Vector`` or ``Matrix`` may hold any finite numbers.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Annotated, TypeVar, Union

from ..numerics.matrix import Matrix, Vector
from . import domains
from .domains import Axis

_T = TypeVar("_T")

# Numbers
Probability = Annotated[float, domains.PROBABILITY]
Likelihood = Annotated[float, domains.LIKELIHOOD]
Discriminant = Annotated[float, domains.LOGARITHM]
Variance = Annotated[float, domains.VARIANCE]
Positive = Annotated[float, domains.POSITIVE]
NotNegative = Annotated[float, domains.NOT_NEGATIVE]
Order = Annotated[float, domains.ORDER]
Count = Annotated[int, domains.FREQUENCY]
Size = Annotated[int, domains.POSITIVE]
Label = Hashable

# One entry for each feature
Point = Annotated[Vector, Axis.FEATURES]
Variances = Annotated[Vector, domains.VARIANCE, Axis.FEATURES]
Bits = Annotated[Vector, domains.BINARY, Axis.FEATURES]
Marginals = Annotated[Vector, domains.LIKELIHOOD, Axis.FEATURES]
Rates = Annotated[Vector, domains.PROBABILITY, Axis.FEATURES]
Square = Annotated[Matrix, domains.SQUARE, Axis.FEATURES, Axis.FEATURES]
Covariance = Annotated[Matrix, domains.COVARIANCE, Axis.FEATURES, Axis.FEATURES]

# One entry or row for each class, or for each component of a mixture
Likelihoods = Annotated[Vector, domains.LIKELIHOOD, Axis.CLASSES]
Priors = Annotated[Vector, domains.DISTRIBUTION, Axis.CLASSES]
Posteriors = Priors
Discriminants = Annotated[Vector, domains.LOGARITHM, Axis.CLASSES]
ClassCounts = Annotated[Vector, domains.FREQUENCY, Axis.CLASSES]
Means = Annotated[Matrix, Axis.CLASSES, Axis.FEATURES]
FeatureLikelihoods = Annotated[Matrix, domains.LIKELIHOOD, Axis.CLASSES, Axis.FEATURES]
Loss = Annotated[Matrix, domains.LOSS, Axis.CLASSES, Axis.DECISIONS]
Costs = Annotated[Vector, domains.LOSS, Axis.DECISIONS]  # one row of a loss
SamplesByClass = Annotated[list[Matrix], Axis.CLASSES, Axis.MEMBERS, Axis.FEATURES]

# One entry or row for each sample
Values = Annotated[Vector, Axis.SAMPLES]
Counts = Annotated[Vector, domains.FREQUENCY, Axis.SAMPLES]
Probabilities = Annotated[Vector, domains.DISTRIBUTION, Axis.SAMPLES]
Labels = Annotated[list[Label], Axis.SAMPLES]
Samples = Annotated[Matrix, Axis.SAMPLES, Axis.FEATURES]
Documents = Annotated[Matrix, domains.FREQUENCY, Axis.SAMPLES, Axis.FEATURES]
Indicators = Annotated[Matrix, domains.INDICATOR, Axis.SAMPLES, Axis.CLASSES]
Responsibilities = Annotated[Matrix, domains.RESPONSIBILITY, Axis.SAMPLES, Axis.CLASSES]

# ``Two[Priors]`` has two entries, and ``Two[Loss]`` two rows and two columns.
Two = Annotated[_T, 2]
Three = Annotated[_T, 3]

# Functions, and what they take
Observation = object  # whatever the caller's own density takes: a number, a row or a category
Function = Callable[[float], float]
Densities = Annotated[list[Function], Axis.CLASSES]
Statistics = Annotated[list[Function], Axis.FEATURES]
Model = Callable[..., float]  # p(x, θ), for any kind of x and θ
Window = Callable[[Vector], float]
Interval = tuple[float, float]
Region = Union[Interval, Sequence[Interval]]  # one interval, or the union of several
Partition = Annotated[list[Region], Axis.DECISIONS]

__all__ = ["Count", "Discriminant", "Label", "Likelihood", "NotNegative", "Order", "Positive"]
__all__ += ["Probability", "Size", "Variance"]
__all__ += ["Bits", "Covariance", "Marginals", "Point", "Rates", "Square", "Variances"]
__all__ += ["ClassCounts", "Discriminants", "FeatureLikelihoods", "Likelihoods", "Loss", "Means"]
__all__ += ["Costs", "Posteriors", "Priors", "SamplesByClass"]
__all__ += ["Counts", "Documents", "Indicators", "Labels", "Probabilities", "Responsibilities"]
__all__ += ["Samples", "Three", "Two", "Values"]
__all__ += ["Densities", "Function", "Interval", "Model", "Observation", "Partition", "Region"]
__all__ += ["Statistics", "Window"]
