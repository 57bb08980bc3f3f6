"""The classifier: priors, one density per class, and perhaps a loss."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from .. import inputs
from ..densities.base import OVERFLOW, Checked, Density, SupportsLogPdf, as_compatible_densities
from ..densities.frozen import Frozen, FrozenDict
from ..errors import BayesRefError, ImpossiblePointError, error_context
from ..inputs import checks
from ..inputs.checks import AnyLabel, Label
from ..numerics.arithmetic import INFINITY, FloatRows, Floats, log
from . import rule
from .likelihoods import Likelihoods, likelihoods
from .priors_and_loss import Decision, Loss, LossTable, Priors, checked_loss, checked_priors

if TYPE_CHECKING:
    from .explanation import Explanation

Answer = TypeVar("Answer")


@dataclass(frozen=True, init=False)
class BayesClassifier(Frozen):
    """Bayes decisions from known priors and densities. Every ``fit_*`` function returns one.

    ``loss[truth][decision]`` makes the decisions minimise risk and not error. ``ignored``
    numbers the columns of x that the densities leave out.

    >>> from ..densities.categorical import Categorical
    >>> test = BayesClassifier(
    ...     priors={"ill": 0.008, "healthy": 0.992},
    ...     densities={
    ...         "ill": Categorical({"+": 0.98, "-": 0.02}),
    ...         "healthy": Categorical({"+": 0.03, "-": 0.97}),
    ...     },
    ... )
    >>> round(test.posterior("+")["ill"], 5), test.decide("+")
    (0.20851, 'healthy')
    """

    priors: Mapping[Label, float]
    densities: Mapping[Label, Density]
    loss: LossTable | None
    feature_names: tuple[str, ...] | None
    ignored: tuple[int, ...]
    classes: tuple[Label, ...] = field(init=False, repr=False, compare=False)
    _parts: tuple[Density, ...] = field(init=False, repr=False, compare=False)

    def __init__(
        self,
        priors: Priors[AnyLabel],
        densities: Mapping[AnyLabel, SupportsLogPdf],
        loss: Loss[AnyLabel, Decision] = None,
        *,
        feature_names: Iterable[str] | None = None,
        ignored: Iterable[int] = (),
    ) -> None:
        given = checks.mapping(densities, "densities")
        classes = checks.classes(map(checks.label, given))
        if not classes:
            raise BayesRefError("a classifier needs at least one class; give a density for each")
        skipped = tuple(sorted({checks.whole(j, "an ignored column") for j in ignored}))
        parts = as_compatible_densities(given[label] for label in classes)
        width = parts[0].dimension + len(skipped) if parts[0].dimension else None
        names = inputs.checked_names(feature_names, width)
        if names and not width:
            parts, width = (
                as_compatible_densities((given[c] for c in classes), len(names) - len(skipped)),
                len(names),
            )
        if skipped and skipped[-1] >= (width or 0):
            raise BayesRefError(f"there is no column {skipped[-1]} to ignore; count from 0")
        self.set_fields(
            priors=checked_priors(priors, classes),
            densities=FrozenDict((label, given[label]) for label in classes),
            loss=checked_loss(loss, classes),
            feature_names=names,
            ignored=skipped,
            classes=classes,
            _parts=parts,
        )

    # One observation

    def discriminants(self, x: inputs.Point) -> dict[Label, float]:
        """Return gᵢ(x) = ln pᵢ(x) + ln Pᵢ by label, less any term that all classes share."""
        return dict(zip(self.classes, self._discriminants(x)))

    def posterior(self, x: inputs.Point) -> dict[Label, float]:
        """Return P(Cᵢ|x) by label."""
        return dict(zip(self.classes, rule.posteriors(self._discriminants(x))))

    def log_posterior(self, x: inputs.Point) -> dict[Label, float]:
        """Return ln P(Cᵢ|x) by label."""
        return dict(zip(self.classes, rule.log_posteriors(self._discriminants(x))))

    def risk(self, x: inputs.Point) -> dict[Label, float]:
        """Return the expected loss of each decision, given x. With no loss, that is P(error|x)."""
        posterior = rule.posteriors(self._discriminants(x))
        return dict(zip(self.decisions, rule.expected_losses(posterior, self.loss_matrix)))

    def decide(self, x: inputs.Point) -> Label:
        """Return the decision of least risk, or else the likeliest class. Ties go to the first."""
        return self.decisions[self._best(self._discriminants(x))[0]]

    def explain(self, x: inputs.Point) -> Explanation:
        """Return the working, from priors to decision. It prints as a table."""
        from .explanation import explain  # which imports this module

        return explain(self, x)

    # Many observations

    def predict(self, X: inputs.Table) -> list[Label]:
        """Return each row's decision."""
        return self._each_row(X, lambda g: self.decisions[self._best(g)[0]])

    def predict_proba(self, X: inputs.Table) -> list[list[float]]:
        """Return each row's posteriors, in the order of ``classes``."""
        return self._each_row(X, rule.posteriors)

    def predict_log_proba(self, X: inputs.Table) -> list[list[float]]:
        """Return each row's log posteriors, in the order of ``classes``."""
        return self._each_row(X, rule.log_posteriors)

    # The same densities, other stakes

    def with_priors(self, priors: Priors[AnyLabel]) -> BayesClassifier:
        """Return a copy with other priors: "equal", a mapping, or a sequence in class order."""
        return self._with(priors, self.loss)

    def with_loss(self, loss: Loss[AnyLabel, Decision]) -> BayesClassifier:
        """Return a copy with another loss, or with None for least error."""
        return self._with(self.priors, loss)

    # What it takes and gives

    @cached_property
    def decisions(self) -> tuple[Label, ...]:
        """The classes, and then any decisions that the loss adds."""
        return tuple(self.loss[self.classes[0]]) if self.loss else self.classes

    @cached_property
    def dimension(self) -> int:
        """The number of columns in x, or 0 if only your own densities know it."""
        return self._parts[0].dimension + len(self.ignored)

    @property
    def feature_kinds(self) -> tuple[str, ...]:
        """For each column of x, "number" or "category"."""
        return tuple("category" if c.read is inputs.any_value else "number" for c in self._columns)

    @property
    def skips_missing(self) -> bool:
        """Whether x may have missing values."""
        return any(column.may_be_missing for column in self._parts[0]._columns)

    # The one place where x becomes discriminants

    def _discriminants(self, x: object) -> Floats:
        return self._discriminants_of(self._read(x))

    def _discriminants_of(self, row: Checked) -> Floats:
        g = rule.discriminants(self._likelihoods(row), self._log_priors)
        if rule.is_possible(g):
            return g
        if all(g_i == -INFINITY for g_i in g):
            raise ImpossiblePointError(
                f"every class has density or prior zero at {checks.show(list(row))}, so there is "
                "no posterior; use smoothing or a wider window, or precise() if floats underflow"
            )
        if any(p._log_pdf(row) == INFINITY for p in self._parts):
            raise BayesRefError(f"a density is infinite at {checks.show(list(row))}; raise its k")
        raise BayesRefError(OVERFLOW)

    def _best(self, g: Floats) -> list[int]:
        return rule.minimum_risk(g, self.loss_matrix) if self.loss else rule.minimum_error(g)

    def _read(self, x: object) -> Checked:
        """Return the checked values of the columns that the densities describe."""
        self.check_precision()
        row: Checked | None = inputs.clean_floats(x, self._plain_width)
        if row is None:
            if not self.dimension:
                return self._parts[0]._read(x)
            with error_context(names=self.feature_names):
                cells = inputs.cells(inputs.by_name(x, self.feature_names), self.dimension)
                row = inputs.read_row(cells, self._columns)
        return [row[j] for j in self._used] if self.ignored else row

    def _each_row(self, X: object, answer: Callable[[Floats], Answer]) -> list[Answer]:
        rows = inputs.raw_rows(X, self.feature_names)
        if self.dimension > 1 and rows and checks.is_number(rows[0]):
            raise BayesRefError(
                f"expected rows of {self.dimension} values, got a flat sequence; "
                "for one observation pass [x], or call decide(x) or posterior(x)"
            )
        return inputs.read_rows(rows, lambda x: answer(self._discriminants(x)))

    def _with(self, priors: Priors[AnyLabel], loss: object) -> BayesClassifier:
        self.check_precision()
        return BayesClassifier(
            checked_priors(priors, self.classes),
            self.densities,
            checked_loss(loss, self.classes),
            feature_names=self.feature_names,
            ignored=self.ignored,
        )

    @cached_property
    def _likelihoods(self) -> Likelihoods:
        return likelihoods(self._parts, [i for i, P in enumerate(self.priors.values()) if P])

    @cached_property
    def _log_priors(self) -> Floats:
        return list(map(log, self.priors.values()))

    @cached_property
    def loss_matrix(self) -> FloatRows:
        if self.loss:
            return [list(row.values()) for row in self.loss.values()]
        return [[float(k != i) for i in self.classes] for k in self.classes]

    @cached_property
    def _used(self) -> list[int]:
        return [j for j in range(self.dimension) if j not in self.ignored]

    @cached_property
    def _columns(self) -> list[inputs.Column]:
        columns = list(self._parts[0]._columns)
        for j in self.ignored:
            columns.insert(j, inputs.Column(inputs.number, self.skips_missing))
        return columns

    @cached_property
    def _plain_width(self) -> int | None:
        """The length of a row that needs no check beyond being finite floats, if any does."""
        return self.dimension if self._parts[0]._numeric else None


def checked_model(model: object) -> BayesClassifier:
    """Return a classifier that may be used in the current precision."""
    if not isinstance(model, BayesClassifier):
        raise BayesRefError(f"expected a BayesClassifier, got {checks.show(model)}")
    model.check_precision()
    return model
