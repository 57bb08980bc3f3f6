"""``bayes-ref predict``: decide each row of a table with a saved model."""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TextIO, Union

from ...decision import rule
from ...decision.classifier import BayesClassifier
from ...errors import BayesRefError, ImpossiblePointError
from ...inputs import Row
from ...numerics.arithmetic import Floats
from ...storage import load_classifier
from ..options import add_prior_and_loss_options, add_reading_options, reading
from ..output import check_output, writing
from ..priors_and_loss import read_priors_and_loss
from ..queries import Queries, expected_by
from ..tables.numbers import is_number
from ..tables.records import Record
from ..tables.table import open_table
from ..terminal import Progress, counted, escaped, say

_Answer = Union[Sequence[object], str]  # a row's decision and posteriors, or why it has none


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
    add_reading_options(parser, later=True)


def run(args: argparse.Namespace) -> None:
    check_output(args.output, [args.file, args.table, args.loss])
    with Progress(f"loading {args.file}"):
        model = load_classifier(args.file)
    model = read_priors_and_loss(args, model.classes, model.notation, model.loss).applied(model)
    undecided: Counter[str] = Counter()
    first_lines: dict[str, int] = {}
    with (
        open_table(args.table, reading(args, model.notation), expected_by(model)) as table,
        writing(args.output) as output,
        Progress() as progress,
    ):
        kept = [table.position(column) for column in args.keep]
        blocks = Queries(model, table, kept, args.any_unit)
        if not args.explain:
            posteriors = [f"P({label})" for label in model.classes]
            _write_rows(output, [[*(table.names[j] for j in kept), "decision", *posteriors]])
        blank = [""] * (1 + len(model.classes))
        for records, rows in blocks:
            if not output.isatty():
                progress.show(f"line {records[0].line:,}")
            results = []
            answers = _answers(model, records, rows, table.source, explain=args.explain)
            for (line, cells), answer in zip(records, answers):
                copied = [cells[j] for j in kept]
                if isinstance(answer, str):
                    undecided[answer] += 1
                    first_lines.setdefault(answer, line)
                if args.explain:
                    _write_working(output, [f"line {line}", *copied], answer)
                else:
                    results.append([*copied, *(blank if isinstance(answer, str) else answer)])
            _write_rows(output, results)
    for problem, count in undecided.items():
        say(
            f"warning: no decision for {counted(count, 'row')}, "
            f"first on line {first_lines[problem]}: {problem}"
        )


def _answers(
    model: BayesClassifier, records: list[Record], rows: list[Row], source: str, *, explain: bool
) -> Iterator[_Answer]:
    """Yield each row's answer. With ``explain``, its working stands for the numbers."""

    def decided(g: Floats) -> _Answer:
        return [model.best_decisions(g)[0], *rule.posteriors(g)]

    problems = [_problem(model, record, x) for record, x in zip(records, rows)]
    at_once = None
    if not explain:
        with suppress(BayesRefError):  # a block is quicker, but only one row can say what failed
            answerable = [x for x, problem in zip(rows, problems) if not problem]
            at_once = iter(model.each_row(answerable, decided))
    for record, x, problem in zip(records, rows, problems):
        try:
            if problem:
                yield problem
            elif at_once:
                yield next(at_once)
            else:
                yield (
                    [model.explain(x)]
                    if explain
                    else decided(model.discriminants_of(model.read(x)))
                )
        except ImpossiblePointError:
            yield "every class has density zero there"
        except BayesRefError as error:
            raise BayesRefError(f"{source}, line {record.line}: {error}") from None


def _problem(model: BayesClassifier, record: Record, x: Row) -> str:
    """Return why the model is not to be asked about a row, if there is a reason."""
    if not any(record.cells):
        return "every cell is empty"
    if not model.skips_missing and None in x:
        return "a value is missing, and the model needs complete rows"
    return ""


def _write_working(output: TextIO, title: Iterable[str], answer: _Answer) -> None:
    working = f"no decision: {answer}" if isinstance(answer, str) else str(answer[0])
    print(*map(escaped, [", ".join(title), *working.split("\n")]), "", sep="\n", file=output)


def _write_rows(output: TextIO, rows: Iterable[Iterable[object]]) -> None:
    lines = [",".join(map(_csv_cell, cells)) for cells in rows]
    output.writelines(f"{line}\n" for line in (map(escaped, lines) if output.isatty() else lines))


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
