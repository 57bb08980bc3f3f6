"""Priors and a loss matrix, as they are typed or saved."""

from __future__ import annotations

import argparse
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Union

from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import LossTable, checked_loss
from ..errors import BayesRefError
from ..inputs import Label, checks
from .tables.lines import open_lines
from .tables.numbers import is_number
from .tables.records import Record
from .tables.spelling import Vocabulary
from .tables.table import Reading, open_table
from .terminal import MOST_CHOICES, counted, listed, say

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
    args: argparse.Namespace, classes: Sequence[Label], loss: LossTable | None = None
) -> PriorsAndLoss:
    """Read --priors, --loss and --reject, which alone extends ``loss`` or else the 0-1 loss."""
    priors = None if args.priors is None else _priors(args.priors, classes)
    if args.loss is not None:
        loss = checked_loss(_loss(args.loss, classes), classes)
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


def _by_class(
    names: Sequence[str], classes: Sequence[Label], what: str, *, others: bool = False
) -> list[Label]:
    """Return the class that each name stands for. Every class must be named once.

    Decisions may have ``others`` among them, and may then name no class at all.
    """
    found = list(map(Vocabulary(classes).respelled, names))
    rule = f"name each of {listed(map(repr, classes), MOST_CHOICES)} once"
    for label in found:
        if label not in classes and not (others and label != ""):
            raise BayesRefError(f"{what}: there is no class {label!r}; {rule}")
        if found.count(label) > 1:
            raise BayesRefError(f"{what}: {label!r} comes twice; {rule}")
    absent = [label for label in classes if label not in found]
    if absent and not (others and found and len(absent) == len(classes)):
        raise BayesRefError(f"{what}: {absent[0]!r} is missing; {rule}")
    return found


def _priors(text: str, classes: Sequence[Label]) -> dict[Label, float]:
    if text == "equal":
        return dict.fromkeys(classes, 1 / len(classes))
    if "=" in text:  # a class's name may itself hold a comma or an equals sign
        *parts, rest = re.split(r"=\s*([-+\d./eE]+)\s*(?:,|$)", text)
        if rest.strip():
            raise BayesRefError(f"--priors: cannot read {rest!r}; write CLASS=0.25,CLASS=0.75")
        labels = _by_class([name.strip() for name in parts[::2]], classes, "--priors")
        priors = [_number(prior, "--priors") for prior in parts[1::2]]
    else:
        labels = list(classes)
        priors = [_number(prior, "--priors") for prior in text.split(",")]
        if len(priors) != len(classes):
            raise BayesRefError(
                f"--priors has {counted(len(priors), 'number')}; give one for each of "
                f"{listed(classes, MOST_CHOICES)}"
            )
        _say_order("--priors", classes)
    return dict(zip(labels, checks.probabilities(priors, "--priors")))


def _say_order(flag: str, classes: Sequence[Label]) -> None:
    """Say the order that was assumed, since a table may declare or suggest another."""
    say(f"note: {flag}: took the classes in their sorted order: {listed(classes, MOST_CHOICES)}")


def _loss(text: str, classes: Sequence[Label]) -> _GivenLoss:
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
        return _table_loss(text, classes)
    with open_lines(text, text, _MOST_BYTES) as lines:
        return _json_loss("".join(lines), classes)


def _loss_in_order(rows: Sequence[Sequence[object]], classes: Sequence[Label]) -> _GivenLoss:
    if {len(rows), *map(len, rows)} != {len(classes)}:
        raise BayesRefError(
            f"--loss must have {len(classes)} rows of {len(classes)} numbers, for "
            f"{listed(classes, MOST_CHOICES)}; add a further decision with --reject"
        )
    _say_order("--loss", classes)
    return rows


def _loss_by_name(rows: Sequence[_Row], classes: Sequence[Label], source: str) -> _GivenLoss:
    """Return the loss whose rows and columns are named by text, in any spelling of the classes."""
    truths = _by_class([truth for truth, _, _ in rows], classes, source)
    return {
        truth: dict(zip(_by_class(names, classes, f"{source}, row {truth!r}", others=True), costs))
        for truth, (_, names, costs) in zip(truths, rows)
    }


def _json_loss(text: str, classes: Sequence[Label]) -> _GivenLoss:
    try:
        given: object = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BayesRefError(f"--loss is not valid JSON ({error}); correct it") from None
    if not isinstance(given, dict):
        rows = [checks.sequence(row, "a row of --loss") for row in checks.sequence(given, "--loss")]
        return _loss_in_order(rows, classes)
    if not all(isinstance(row, dict) for row in given.values()):
        raise BayesRefError("--loss: the row of each class must map each decision to its loss")
    return _loss_by_name(
        [(k, list(row), row.values()) for k, row in given.items()], classes, "--loss"
    )


def _table_loss(path: str, classes: Sequence[Label]) -> _GivenLoss:
    """Read bare numbers, or a header of decisions above rows that each start with their class."""
    with open_table(path, Reading(header=False), most_bytes=_MOST_BYTES) as table:
        records = list(table)

    def number(record: Record, j: int) -> float:
        try:
            return table.number_reader(j)(record.cells[j])
        except BayesRefError:
            problem = f"cannot read {record.cells[j]!r} as a loss; write a plain number"
            raise BayesRefError(f"{table.place(record.line, j)}: {problem}") from None

    top, columns = records[0].cells, range(len(table.names))
    if len(records) <= len(classes) and all(map(is_number, top)):
        return _loss_in_order([[number(record, j) for j in columns] for record in records], classes)
    rows = [(r.cells[0], top[1:], [number(r, j) for j in columns[1:]]) for r in records[1:]]
    return _loss_by_name(rows, classes, path)
