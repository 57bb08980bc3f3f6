"""How a classifier reads x: by names or positions, sparse or dense, one row or a block."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import cast

from .. import inputs
from ..densities import batch
from ..densities.base import Density, Row, read_row
from ..densities.common import common_readers
from ..densities.factorised import Factorised
from ..densities.joints import FEW_ROWS, LogJoints
from ..errors import BayesRefError, error_context
from ..inputs import CellReader, Label, checks
from ..numerics.precision import is_precise


class RowReader:
    """The checks that some densities ask of x, of whose columns they describe those ``used``.

    ``columns`` has a reader for each column of x. ``sparse`` is the one reader of them all, if
    this is multinomial or Bernoulli naive Bayes.
    """

    def __init__(
        self,
        densities: Sequence[Density],
        names: inputs.Names,
        ignored: Sequence[int],
        used: Sequence[int],
    ) -> None:
        self.names, self.ignored, self.used = names, ignored, used
        own = common_readers(densities)
        self.skips_missing = any(column.may_be_missing for column in own)
        self.columns = inputs.widened(own, ignored, CellReader(inputs.number, self.skips_missing))
        self.width = len(self.columns)
        distinct = set(self.columns)
        # The length of a row that needs no check beyond being finite floats, if any does.
        self._plain_width = self.width if {c.read for c in distinct} == {inputs.number} else None
        self.sparse = None
        naive = (p for p in densities if isinstance(p, Factorised))
        absent_is_zero = not any(p.absent_is_missing for p in naive)
        if absent_is_zero and distinct in ({inputs.COUNT}, {inputs.BIT}):
            self.sparse = self.columns[0]
        self._seen = {} if self.sparse else _seen_categories(densities)

    def read(self, x: object) -> Row:
        """Return the checked values of the columns in use."""
        if self.sparse:
            return self._read_sparse(x, self.sparse)
        row: Row | None = inputs.clean_floats(x, self._plain_width)
        if row is None:
            with error_context(names=self.names):
                x = inputs.by_name(x, self.names, may_lack=self.skips_missing)
                row = read_row(x, self.columns)
        return [row[j] for j in self.used] if self.ignored else row

    def without_unseen(self, row: Row) -> Row:
        """Return a checked row with each category that no class has seen marked as missing."""
        if not self._seen:
            return row
        known = list(row)
        for j, categories in self._seen.items():
            if known[j] not in categories and known[j] is not None:
                with error_context(column=self.used[j], names=self.names):
                    known[j] = checks.known_category(known[j], categories)
        return known

    def by_columns(self, joints: LogJoints, rows: Sequence[object]) -> batch.Found:
        """Return the discriminants that whole columns settle, or none for other kinds of row."""
        if is_precise():
            return ()
        if joints.factorised and not joints.gaussians:
            return self._by_looking_up(joints, rows)
        table = inputs.clean_table(rows, self._plain_width)
        if table and self.ignored:
            table = [[row[j] for j in self.used] for row in table]
        return batch.of_numbers(joints, table) if table else ()

    def _by_looking_up(self, joints: LogJoints, rows: Sequence[object]) -> batch.Found:
        listed = cast("Sequence[Row]", rows)
        if not inputs.are_plain(listed[:FEW_ROWS], self.width):
            return ()
        if self.sparse and batch.are_mostly_zeros(listed[:FEW_ROWS]):
            return ()
        if not inputs.are_plain(rows, self.width):
            return ()
        cells = list(zip(*listed))
        if self.ignored and not inputs.clean_matrix([cells[j] for j in self.ignored]):
            return ()
        readers = [partial(self._read_cell, j) for j in range(len(self.used))]
        used = [cells[j] for j in self.used]
        return batch.of_features(joints, used, readers, is_sparse=bool(self.sparse))

    def _read_cell(self, j: int, cell: object) -> inputs.Cell:
        """Return the value in the j-th of the columns in use, or None if it is to be skipped."""
        value = self.columns[self.used[j]](cell)
        return checks.known_category(value, self._seen[j]) if j in self._seen else value

    def _read_sparse(self, x: object, reader: CellReader) -> inputs.SparseRow:
        """Read counts or bits in time that follows the entries present. Unknown words drop out."""
        if not inputs.is_mapping(x):
            with error_context(names=self.names):
                return inputs.read_sparse(inputs.by_name(x, self.names), reader, self.width)
        counts, place = inputs.by_text(x), self._positions
        known = {name: n for name, n in counts.items() if name in place}
        if len(known) < len(counts) and not self.names:
            raise BayesRefError(
                "this model's columns have no names, so a mapping's keys must number them from 0 "
                f"to {self.width - 1}; got {checks.show(list(counts))}"
            )
        entries = {place[name]: n for name, n in inputs.read_counts(known, reader).items()}
        return inputs.SparseRow(entries, self.width)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {str(key): j for j, key in enumerate(self.names or range(self.width))}


def _seen_categories(densities: Sequence[Density]) -> dict[int, set[Label]]:
    """Return for each column of categories in naive Bayes the values that some class can give."""
    each = [p.categories if isinstance(p, Factorised) else {} for p in densities]
    columns = set(each[0]).intersection(*each)
    return {j: {value for own in each for value in own[j]} for j in columns}
