"""``bayes-ref predict``: decide each row of a table with a saved model."""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterable
from typing import TextIO

from ...decision import rule
from ...decision.classifier import BayesClassifier
from ...errors import BayesRefError, ImpossiblePointError
from ...inputs import Cell
from ...storage.files import load_with_notation
from ..options import add_prior_and_loss_options, add_reading_options, reading
from ..output import check_output, writing
from ..priors_and_loss import read_priors_and_loss
from ..queries import expected_by, queries
from ..tables.numbers import is_number
from ..tables.table import open_table
from ..terminal import Progress, counted, escaped, say


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "predict",
        help="decide each row of a table with a saved model",
        description="Write one CSV row for each row of a table, with the decision and each "
        "class's posterior. Columns are matched by name. The table may be of any length.",
        epilog="Example: bayes-ref predict iris.json iris --keep species",
    )
    parser.add_argument("file", metavar="FILE", help="a model file, as `fit` writes it")
    parser.add_argument(
        "table", metavar="TABLE", help="a text table, - for standard input, or iris"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write here, not to standard output")
    parser.add_argument(
        "--keep",
        metavar="COL",
        action="append",
        default=[],
        help="copy this column, by name or by number from 1, to the output; repeatable",
    )
    parser.add_argument(
        "--explain", action="store_true", help="print each row's working in place of CSV"
    )
    add_prior_and_loss_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    check_output(args.output, [args.file, args.table, args.loss])
    model, notation = load_with_notation(args.file)
    model = read_priors_and_loss(args, model.classes, model.loss).applied(model)
    undecided: Counter[str] = Counter()
    first_lines: dict[str, int] = {}
    with (
        open_table(args.table, reading(args, notation), expected_by(model)) as table,
        writing(args.output) as output,
        Progress() as progress,
    ):
        kept = [table.position(column) for column in args.keep]
        rows = queries(model, table, kept)
        if not args.explain:
            posteriors = [f"P({label})" for label in model.classes]
            _write_row(output, [*(table.names[j] for j in kept), "decision", *posteriors])
        for count, ((line, cells), x) in enumerate(rows):
            if not output.isatty():
                progress.show(f"{count:,} rows")
            copied = [cells[j] for j in kept]
            try:
                answer, problem = _answer(model, cells, x, explain=args.explain)
            except BayesRefError as error:
                raise BayesRefError(f"{table.source}, line {line}: {error}") from None
            if problem:
                undecided[problem] += 1
                first_lines.setdefault(problem, line)
            if args.explain:
                title = escaped(", ".join([f"line {line}", *copied]))
                working = str(answer[0]) if answer else f"no decision: {problem}"
                print(title, *map(escaped, working.split("\n")), "", sep="\n", file=output)
            else:
                _write_row(output, [*copied, *(answer or [""] * (1 + len(model.classes)))])
    for problem, count in undecided.items():
        say(
            f"warning: no decision for {counted(count, 'row')}, "
            f"first on line {first_lines[problem]}: {problem}"
        )


def _answer(
    model: BayesClassifier, cells: list[str], x: list[Cell], *, explain: bool
) -> tuple[list[object], str]:
    """Return a row's decision and posteriors, or its working alone; or else why it has none."""
    if not any(cells):
        return [], "every cell is empty"
    if None in x and not model.skips_missing:
        return [], "a value is missing, and the model needs complete rows"
    try:
        if explain:
            return [model.explain(x)], ""
        g = model.discriminants_of(model.read(x))
        return [model.best_decisions(g)[0], *rule.posteriors(g)], ""
    except ImpossiblePointError:
        return [], "every class has density zero there"


def _write_row(output: TextIO, cells: Iterable[object]) -> None:
    output.write(",".join(map(_csv_cell, cells)) + "\n")


def _csv_cell(cell: object) -> str:
    """Quote a cell, and put ' before text that a spreadsheet would run as a formula.

    Semicolons and tabs are quoted too, as some spreadsheets would start a new cell at them.

    >>> print(_csv_cell("=1+2"), _csv_cell("-1"), _csv_cell('5" nail'))
    '=1+2 -1 "5"" nail"

    """
    if not isinstance(cell, str):
        return str(cell)
    if re.match(r"\s*[-+=@].|[\t\r]", cell, re.DOTALL) and not is_number(cell):
        cell = "'" + cell
    return '"' + cell.replace('"', '""') + '"' if re.search('[",;\t\r\n]', cell) else cell
