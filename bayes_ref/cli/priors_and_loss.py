"""Priors and a loss matrix, as they are typed or saved."""

from __future__ import annotations

import argparse
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Union

from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import LossTable, checked_loss
from ..errors import BayesRefError
from ..inputs import Label, checks
from ..inputs.notation import Notation
from ..storage.text import as_text, parsed
from .tables.numbers import is_dressed_number, is_number
from .tables.records import Record
from .tables.spelling import Vocabulary
from .tables.table import Reading, open_table
from .terminal import MOST_CHOICES, counted, listed

REJECT = "reject"
_MOST_BYTES = 20_000_000

_GivenLoss = Union[Sequence[Sequence[object]], Mapping[Label, Mapping[Label, object]]]
_Row = tuple[str, Sequence[str], Iterable[object]]  # a class, the decisions, and their losses


@dataclass(frozen=True)
class PriorsAndLoss:
    """Priors and loss by class. None leaves a model's own."""

    priors: Mapping[Label, float] | None
    loss: LossTable | None

    def applied(self, model: BayesClassifier) -> BayesClassifier:
        """Return the model with these. If it lacks a class, the other priors are rescaled."""
        if self.priors is not None:
            priors = [self.priors[label] for label in model.classes]
            if len(priors) < len(self.priors) and (mass := math.fsum(priors)):
                priors = [prior / mass for prior in priors]
            model = model.with_priors(priors)
        if self.loss is not None:
            model = model.with_loss({label: self.loss[label] for label in model.classes})
        return model


def read_priors_and_loss(
    args: argparse.Namespace,
    classes: Sequence[Label],
    notation: Notation | None,
    loss: LossTable | None = None,
) -> PriorsAndLoss:
    """Read --priors, --loss and --reject, which alone extends ``loss`` or else the 0-1 loss."""
    known = _Classes(classes, notation.declared_classes if notation else ())
    priors = None if args.priors is None else _priors(args.priors, known)
    if args.loss is not None:
        loss = checked_loss(_loss(args.loss, known, args.encoding), classes)
    if args.reject is not None:
        cost = checks.number(_number(args.reject, "--reject"), "--reject", least=0)
        if REJECT in classes:
            raise BayesRefError(f"a class is named {REJECT!r}; name another decision in --loss")
        plain = loss or {truth: {c: float(c != truth) for c in classes} for truth in classes}
        loss = {truth: {**row, REJECT: cost} for truth, row in plain.items()}
    return PriorsAndLoss(priors, loss)


def _number(text: str, flag: str) -> float:
    """Read a decimal, or a fraction such as 1/3."""
    top, slash, bottom = text.partition("/")
    try:
        return checks.number(float(top) / float(bottom if slash else 1), flag)
    except (ValueError, ZeroDivisionError):
        raise BayesRefError(f"{flag}: {text!r} is not a number; write it as 0.25 or 1/4") from None


class _Classes:
    """The classes in their sorted order, and how the user's names and lists refer to them."""

    def __init__(self, labels: Sequence[Label], declared: Sequence[str]) -> None:
        self.labels = labels
        self._vocabulary = Vocabulary(labels)
        self._place = {label: k for k, label in enumerate(labels)}
        self._declared = [c for c in map(self._vocabulary.respelled, declared) if c in self._place]

    def named(self, names: Sequence[str], what: str, *, others: bool = False) -> list[Label]:
        """Return the class that each name stands for. Every class must be named once.

        Decisions may have ``others`` among them, and may then name no class at all.
        """
        found = list(map(self._vocabulary.respelled, names))
        counts = Counter(found)

        def error(problem: str) -> BayesRefError:
            classes = listed(map(repr, self.labels), MOST_CHOICES)
            return BayesRefError(f"{what}: {problem}; name each of {classes} once")

        for label, count in counts.items():
            if label not in self._place and not (others and label != ""):
                raise error(f"there is no class {label!r}")
            if count > 1:
                raise error(f"{label!r} comes twice")
        absent = [label for label in self.labels if label not in counts]
        if absent and not (others and found and len(absent) == len(self.labels)):
            raise error(f"{absent[0]!r} is missing")
        return found

    def check_order(self, rows: Sequence[Sequence[object]], flag: str, example: str) -> None:
        """Refuse bare numbers if the file's own order of the classes would give them another sense.

        ``rows`` is a square matrix, or one row.
        """
        order = [self._place[label] for label in self._declared]
        if len(order) != len(self.labels):
            return
        reordered = [[row[k] for k in order] for row in rows]
        if len(rows) > 1:
            reordered = [reordered[k] for k in order]
        if reordered != list(map(list, rows)):
            raise BayesRefError(
                f"{flag} names no class, and the table declares them in an order that is not the "
                f"sorted one ({listed(self._declared)}); name them, as in {flag} {example}"
            )


def _priors(text: str, classes: _Classes) -> dict[Label, float]:
    labels = classes.labels
    if text == "equal":
        return dict.fromkeys(labels, 1 / len(labels))
    if "=" in text:  # a class's name may itself hold a comma or an equals sign
        *parts, rest = re.split(r"=\s*([-+\d./eE]+)\s*(?:,|$)", text)
        if rest.strip():
            raise BayesRefError(f"--priors: cannot read {rest!r}; write CLASS=0.25,CLASS=0.75")
        labels = classes.named([name.strip() for name in parts[::2]], "--priors")
        priors = [_number(prior, "--priors") for prior in parts[1::2]]
    else:
        priors = [_number(prior, "--priors") for prior in text.split(",")]
        if len(priors) != len(labels):
            raise BayesRefError(
                f"--priors has {counted(len(priors), 'number')}; give one for each of "
                f"{listed(labels, MOST_CHOICES)}"
            )
        classes.check_order([priors], "--priors", "CLASS=0.25,CLASS=0.75")
    return dict(zip(labels, checks.probabilities(priors, "--priors")))


def _loss(text: str, classes: _Classes, encoding: str) -> _GivenLoss:
    if text.lstrip().startswith(("[", "{")):
        return _json_loss(text, classes)
    if re.fullmatch(r"[-+\d./eE\s,;]*", text) and re.search("[,;]", text):
        rows = [re.split(r"\s*,\s*|\s+", row.strip()) for row in text.strip("; ").split(";")]
        return _loss_in_order([[_number(cell, "--loss") for cell in row] for row in rows], classes)
    if not Path(text).exists():
        raise BayesRefError(
            f"--loss: {text!r} is neither a file nor a matrix; write its rows as in '0,1;5,0'"
        )
    if not text.lower().endswith(".json"):
        return _table_loss(text, classes, encoding)
    with Path(text).open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise BayesRefError(f"{text} is over the limit of {_MOST_BYTES / 1e6:g} MB for a loss")
    return _json_loss(content, classes)


def _loss_in_order(rows: Sequence[Sequence[object]], classes: _Classes) -> _GivenLoss:
    size = len(classes.labels)
    if {len(rows), *map(len, rows)} != {size}:
        raise BayesRefError(
            f"--loss must have {size} rows of {size} numbers, for "
            f"{listed(classes.labels, MOST_CHOICES)}; add a further decision with --reject"
        )
    classes.check_order(rows, "--loss", """'{"TRUTH": {"DECISION": LOSS, ...}, ...}'""")
    return rows


def _loss_by_name(rows: Sequence[_Row], classes: _Classes, source: str) -> _GivenLoss:
    """Return the loss whose rows and columns are named by text, in any spelling of the classes."""
    truths = classes.named([truth for truth, _, _ in rows], source)
    return {
        truth: dict(zip(classes.named(names, f"{source}, row {truth!r}", others=True), costs))
        for truth, (_, names, costs) in zip(truths, rows)
    }


def _json_loss(content: str | bytes, classes: _Classes) -> _GivenLoss:
    try:
        given = parsed(as_text(content))
    except BayesRefError as error:
        raise BayesRefError(f"--loss is not valid JSON: {error}; correct it") from None
    if not isinstance(given, dict):
        rows = [checks.sequence(row, "a row of --loss") for row in checks.sequence(given, "--loss")]
        return _loss_in_order(rows, classes)
    if not all(isinstance(row, dict) for row in given.values()):
        raise BayesRefError("--loss: the row of each class must map each decision to its loss")
    return _loss_by_name(
        [(k, list(row), row.values()) for k, row in given.items()], classes, "--loss"
    )


def _table_loss(path: str, classes: _Classes, encoding: str) -> _GivenLoss:
    """Read bare numbers, or a header of decisions above rows that each start with their class."""
    reading = Reading(header=False, encoding=encoding)
    with open_table(path, reading, most_bytes=_MOST_BYTES) as table:
        records = list(table)
    top, columns = records[0].cells, range(len(table.names))
    readers = [table.number_reader(table.sample_of(j), "", table.marks) for j in columns]

    def number(record: Record, j: int) -> float:
        try:
            return readers[j](record.cells[j])
        except BayesRefError:
            problem = f"cannot read {record.cells[j]!r} as a loss; write a plain number"
            raise BayesRefError(f"{table.place(record.line, j)}: {problem}") from None

    starts_with_numbers = all(is_number(cell) or is_dressed_number(cell) for cell in top)
    if starts_with_numbers and len(records) <= len(classes.labels):
        return _loss_in_order([[number(record, j) for j in columns] for record in records], classes)
    rows = [(r.cells[0], top[1:], [number(r, j) for j in columns[1:]]) for r in records[1:]]
    return _loss_by_name(rows, classes, path)
