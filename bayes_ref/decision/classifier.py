"""The classifier: priors, one density per class, and perhaps a loss."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING, Generic, NoReturn, TypeVar, cast, overload

from .. import inputs
from ..densities.base import OVERFLOW, Density, Row, SupportsLogPdf, checked_columns
from ..densities.batch import block_size
from ..densities.factorised import Factorised
from ..densities.frozen import Frozen, FrozenDict
from ..densities.joints import FEW_ROWS, LogJoints, is_possible
from ..densities.user import as_compatible_densities
from ..errors import BayesRefError, ImpossiblePointError, error_context
from ..inputs import AnyLabel, Label, checks
from ..inputs.notation import Notation
from ..numerics.arithmetic import INFINITY, FloatRows, Floats
from . import rule
from .priors_and_loss import (
    Class,
    Decision,
    Keyed,
    Loss,
    LossTable,
    Priors,
    checked_loss,
    checked_priors,
)
from .reading import RowReader

if TYPE_CHECKING:
    from .explanation import Explanation

Answer = TypeVar("Answer")


@dataclass(frozen=True, init=False, repr=False)
class BayesClassifier(Frozen, Generic[Class]):
    """Bayes decisions from known priors and densities. Every ``fit_*`` function returns one.

    ``loss[truth][decision]`` makes the decisions minimise risk and not error. ``ignored``
    numbers the columns of x that the densities leave out. It prints as a table of its parameters.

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

    priors: Mapping[Class, float]
    densities: Mapping[Class, Density]
    loss: LossTable | None
    feature_names: tuple[str, ...] | None
    ignored: tuple[int, ...]
    classes: tuple[Class, ...] = field(init=False, repr=False, compare=False)
    # The densities in class order, as the library evaluates them.
    class_densities: tuple[Density, ...] = field(init=False, repr=False, compare=False)
    # How the table of ``bayes-ref fit`` was written. Only ``bayes-ref predict`` heeds it.
    notation: Notation | None = field(default=None, init=False, repr=False, compare=False)

    @overload
    def __init__(
        self: BayesClassifier[AnyLabel],
        priors: Priors,
        densities: Keyed[AnyLabel, SupportsLogPdf],
        loss: Iterable[Iterable[float]] | None = None,
        *,
        feature_names: Iterable[str] | None = None,
        ignored: Iterable[int] = (),
    ) -> None: ...
    @overload
    def __init__(
        self: BayesClassifier[AnyLabel | Decision],
        priors: Priors,
        densities: Keyed[AnyLabel, SupportsLogPdf],
        loss: Loss[Decision],
        *,
        feature_names: Iterable[str] | None = None,
        ignored: Iterable[int] = (),
    ) -> None: ...
    def __init__(
        self,
        priors: Priors,
        densities: Keyed[Label, SupportsLogPdf],
        loss: Loss[Label] = None,
        *,
        feature_names: Iterable[str] | None = None,
        ignored: Iterable[int] = (),
    ) -> None:
        given = checks.mapping(densities, "densities")
        classes = checks.classes(map(checks.label, given))
        if not classes:
            raise BayesRefError("a classifier needs at least one class; give a density for each")
        listed = checks.collection(ignored, "ignored")
        skipped = tuple(sorted({checks.whole(j, "an ignored column") for j in listed}))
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
            class_densities=parts,
        )

    def __repr__(self) -> str:
        return self._table("model_text") or f"<BayesClassifier of {checks.show(self.classes)}>"

    def _repr_html_(self) -> str | None:
        return self._table("model_html")

    def _table(self, form: str) -> str | None:
        # The table knows every family, so it is imported by name, which ``vendor`` does not follow.
        try:
            parameters = import_module(".parameters", __package__)
        except ModuleNotFoundError:
            return None
        return str(getattr(parameters, form)(self))

    # One observation

    def discriminants(self, x: inputs.Point) -> dict[Class, float]:
        """Return gᵢ(x) = ln pᵢ(x) + ln Pᵢ by label, less any term that all classes share."""
        return dict(zip(self.classes, self.discriminants_of(self.read(x))))

    def posterior(self, x: inputs.Point) -> dict[Class, float]:
        """Return P(Cᵢ|x) by label."""
        return dict(zip(self.classes, rule.posteriors(self.discriminants_of(self.read(x)))))

    def log_posterior(self, x: inputs.Point) -> dict[Class, float]:
        """Return ln P(Cᵢ|x) by label."""
        return dict(zip(self.classes, rule.log_posteriors(self.discriminants_of(self.read(x)))))

    def risk(self, x: inputs.Point) -> dict[Class, float]:
        """Return the expected loss of each decision, given x. With no loss, that is P(error|x)."""
        return self._risks(self.discriminants_of(self.read(x)))

    def decide(self, x: inputs.Point) -> Class:
        """Return the decision of least risk, or else the likeliest class. Ties go to the first."""
        return self.best_decisions(self.discriminants_of(self.read(x)))[0]

    def log_evidence(self, x: inputs.Point) -> float:
        """Return ln p(x) = ln ∑ᵢ pᵢ(x)Pᵢ, which is low for a row unlike the training rows.

        It cannot see what the model skips: missing values, unseen categories and words, and
        ignored columns. For k-NN, whose likelihoods leave out the ball's volume, it tells nothing.
        """
        row = self._reader.without_unseen(self.read(x))
        value = rule.log_evidence(self._log_joints.in_full(row))
        if value != value:
            raise BayesRefError(OVERFLOW)
        return value

    def explain(self, x: inputs.Point) -> Explanation:
        """Return the working, from priors to decision. It prints as a table."""
        from .explanation import explanation  # which a program that only decides need not load

        row = self.read(x)
        g, used = self.discriminants_of(row), self.used_columns or range(len(row))
        names = [self.feature_names[j] if self.feature_names else f"x{j + 1}" for j in used]
        seen = list(self._reader.without_unseen(row))
        return explanation(
            dict(zip(names, row)),
            seen,
            dict(zip(self.classes, self.class_densities)),
            dict(self.priors.items()),
            terms=[p.feature_terms(seen) for p in self._log_joints.factorised],
            g=g,
            risk=dict(self._risks(g).items()),
            best=self.best_decisions(g),
        )

    # Many observations

    def predict(self, X: inputs.Table) -> list[Class]:
        """Return each row's decision."""
        return self._in_blocks(X, self._decisions_for)

    def predict_proba(self, X: inputs.Table) -> list[list[float]]:
        """Return each row's posteriors, in the order of ``classes``."""
        return self._in_blocks(X, rule.posteriors_for_each)

    def predict_log_proba(self, X: inputs.Table) -> list[list[float]]:
        """Return each row's log posteriors, in the order of ``classes``."""
        return self.each_row(X, rule.log_posteriors)

    def sample(self, n: int, seed: int = 0) -> tuple[list[list[inputs.Cell]], list[Class]]:
        """Draw n rows and their labels: each class by its prior, and then x from its density.

        An ignored column holds zeros.
        k-NN cannot be sampled, and each row of a multinomial model holds one count.
        """
        self.check_precision()
        rng, densities = Random(checks.seed(seed)), dict(zip(self.classes, self.class_densities))
        priors, X, y = list(map(float, self.priors.values())), [], []
        for _ in range(checks.whole(n, "n")):
            (label,) = rng.choices(self.classes, priors)
            row = cast("Row", inputs.cells(densities[label].sample(rng)))
            X.append(inputs.widened(row, self.ignored, 0.0))
            y.append(label)
        return X, y

    # The same densities, with other priors, another loss or fewer columns

    def with_priors(self, priors: Priors) -> BayesClassifier[Class]:
        """Return a copy with other priors: "equal", a mapping, or a sequence in class order."""
        return self._with(priors, self.loss)

    def with_loss(self, loss: Loss[Decision]) -> BayesClassifier[Class | Decision]:
        """Return a copy with another loss, or with None for least error."""
        return self._with(self.priors, loss)

    def marginal(self, columns: Iterable[int | str]) -> BayesClassifier[Class]:
        """Return the classifier for when only these columns are seen, in this order.

        Give their names, or their numbers from 0. The others are integrated out of each density.
        k-NN, multinomial naive Bayes and your own kernel have none; fit them to those columns.
        """
        self.check_precision()
        chosen = checked_columns(columns, self.dimension, self.feature_names)
        place = {j: i for i, j in enumerate(self.used_columns)}
        if not (used := [place[j] for j in chosen if j in place]):
            raise BayesRefError("the model ignores all of these columns; add one that it uses")
        densities = {}
        for label, p in zip(self.classes, self.class_densities):
            with error_context(label=label):
                part = p.marginal(used)
            # A key that a mapping lacks must mean what it does to this model.
            if isinstance(part, Factorised) and not self._reader.sparse:
                part = part.with_absent_as_missing()
            densities[label] = part
        model = BayesClassifier(
            self.priors,
            densities,
            self.loss,
            feature_names=self.feature_names and [self.feature_names[j] for j in chosen],
            ignored=[i for i, j in enumerate(chosen) if j not in place],
        )
        return cast("BayesClassifier[Class]", with_notation(model, self.notation))

    # What it takes and gives

    @cached_property
    def decisions(self) -> tuple[Class, ...]:
        """The classes and then any decisions that the loss adds, or else the loss's actions."""
        labels = tuple(self.loss[self.classes[0]]) if self.loss else self.classes
        return cast("tuple[Class, ...]", labels)

    @property
    def decides_classes(self) -> bool:
        """Whether the decisions start with the classes. If not, no decision is a class."""
        return self.decisions[0] == self.classes[0]

    @cached_property
    def loss_matrix(self) -> FloatRows:
        """λ, with a row for each class and a column for each decision. The default is zero-one."""
        if self.loss:
            return [list(row.values()) for row in self.loss.values()]
        return [[float(k != i) for i in self.classes] for k in self.classes]

    @cached_property
    def dimension(self) -> int:
        """The number of columns in x, or 0 if only your own densities know it."""
        return self.class_densities[0].dimension + len(self.ignored)

    @cached_property
    def used_columns(self) -> list[int]:
        """The columns of x that the densities describe, which are those not ``ignored``."""
        return sorted(set(range(self.dimension)).difference(self.ignored))

    @property
    def feature_kinds(self) -> tuple[str, ...]:
        """For each column of x, "number" or "category"."""
        reads = (column.read for column in self._reader.columns)
        return tuple("category" if read is inputs.any_value else "number" for read in reads)

    @cached_property
    def skips_missing(self) -> bool:
        """Whether x may have missing values."""
        return self._reader.skips_missing

    # The one way from x to a decision

    def read(self, x: object) -> Row:
        """Return the checked values of the columns that the densities describe."""
        self.check_precision()
        return self._reader.read(x)

    def discriminants_of(self, row: Row) -> Floats:
        """Return the discriminants of a row that ``read`` has checked."""
        g = self._log_joints(self._reader.without_unseen(row))
        return g if is_possible(g) else self._refuse(row, g)

    def decision_scores(self, g: Floats) -> Floats:
        """Return a number for each decision, which is greatest for the best."""
        return rule.risk_scores(g, self._log_regrets) if self.loss else g

    def best_decisions(self, g: Floats) -> list[Class]:
        """Return the best decision for these discriminants, and then any tied with it."""
        return [self.decisions[i] for i in rule.minimum_error(self.decision_scores(g))]

    def _decisions_for(self, gs: Iterable[Floats]) -> list[Class]:
        scores = map(self.decision_scores, gs) if self.loss else gs
        decisions = self.decisions
        return [decisions[best[0]] for best in map(rule.minimum_error, scores)]

    def _risks(self, g: Floats) -> dict[Class, float]:
        posterior = rule.posteriors(g)
        if not self.loss:  # whose matrix would grow as the square of the classes
            return dict(zip(self.decisions, rule.error_probabilities(posterior)))
        return dict(zip(self.decisions, rule.expected_losses(posterior, self.loss_matrix)))

    def _refuse(self, row: Row, g: Floats) -> NoReturn:
        if all(g_i == -INFINITY for g_i in g):
            raise ImpossiblePointError(
                f"every class has density or prior zero at {checks.show(list(row))}, so there is "
                "no posterior; use smoothing or a wider window"
            )
        for label, p in zip(self.classes, self.class_densities):
            if p.log_density(row) == INFINITY:
                with error_context(label=label):
                    raise BayesRefError(
                        f"the density is infinite at {checks.show(list(row))}, so there is no "
                        f"posterior; move x off that point, or for a NeighborDensity raise its k"
                    )
        raise BayesRefError(OVERFLOW)

    # Tables, which go by blocks of rows

    def each_row(self, X: object, answer: Callable[[Floats], Answer]) -> list[Answer]:
        """Return ``answer(g)`` for the discriminants g of each row of a table."""
        return self._in_blocks(X, lambda gs: inputs.read_rows(gs, answer))

    def _in_blocks(self, X: object, answers: Callable[[FloatRows], list[Answer]]) -> list[Answer]:
        rows = inputs.sparse_rows(X) or inputs.raw_rows(X, self.feature_names)
        if self.dimension > 1 and rows and checks.is_number(rows[0]):
            raise BayesRefError(
                f"expected rows of {self.dimension} values, got a flat sequence; "
                "for one observation pass [x], or call decide(x) or posterior(x)"
            )
        self.check_precision()
        if len(rows) < FEW_ROWS:
            return answers(inputs.read_rows(rows, lambda x: self.discriminants_of(self.read(x))))
        answered: list[Answer] = []
        size = block_size(len(self.classes), self.dimension)
        for start in range(0, len(rows), size):
            block = rows[start : start + size]
            with error_context(rows=range(start, len(rows))):
                answered += answers(self._discriminants_of_block(block))
        return answered

    def _discriminants_of_block(self, rows: Sequence[object]) -> FloatRows:
        found = self._reader.by_columns(self._log_joints, rows) or [None] * len(rows)
        if all(found):
            return cast("FloatRows", found)
        return inputs.read_rows(
            zip(found, rows), lambda pair: pair[0] or self.discriminants_of(self.read(pair[1]))
        )

    def _with(self, priors: Priors, loss: Loss[Label]) -> BayesClassifier[Class]:
        self.check_precision()
        model = BayesClassifier(
            priors, self.densities, loss, feature_names=self.feature_names, ignored=self.ignored
        )
        return cast("BayesClassifier[Class]", with_notation(model, self.notation))

    @cached_property
    def _log_joints(self) -> LogJoints:
        return LogJoints(self.class_densities, list(self.priors.values()))

    @cached_property
    def _log_regrets(self) -> FloatRows:
        return rule.log_regrets(self.loss_matrix)

    @cached_property
    def _reader(self) -> RowReader:
        return RowReader(self.class_densities, self.feature_names, self.ignored, self.used_columns)


def with_notation(
    model: BayesClassifier[Class], notation: Notation | None
) -> BayesClassifier[Class]:
    """Return a copy that carries the notation of a training table."""
    noted = copy(model)
    vars(noted).update(notation=notation)
    return noted


def checked_model(model: object) -> BayesClassifier:
    """Return a classifier that may be used in the current precision."""
    if not isinstance(model, BayesClassifier):
        raise BayesRefError(f"expected a BayesClassifier, got {checks.show(model)}")
    model.check_precision()
    return model
