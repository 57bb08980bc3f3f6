"""The options that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence

from .tables.numbers import DECIMAL_MARKS
from .tables.spelling import MISSING
from .tables.table import Reading


def add_table_options(parser: argparse.ArgumentParser) -> None:
    """Add TABLE and what ``load_dataset`` needs to read it."""
    parser.add_argument(
        "table",
        metavar="TABLE",
        help="a text table, - for standard input, or iris for Fisher's data",
    )
    group = parser.add_argument_group("columns", "COL is a name or a number from 1.")
    group.add_argument(
        "--label",
        metavar="COL",
        help="the column of classes (default: the one that the file declares, or else the last)",
    )
    for flag, text in {
        "--drop": "leave this column out",
        "--numbers": "read this column as measurements, even if it holds only 0 and 1",
        "--categories": "read this column as categories, with case as written",
    }.items():
        group.add_argument(
            flag, metavar="COL", action="append", default=[], help=f"{text}; repeatable"
        )
    add_reading_options(parser)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Add what ``reading`` needs."""
    group = parser.add_argument_group("reading", "For ambiguous tables. `fit --help` has more.")
    header = group.add_mutually_exclusive_group()
    for flag, value, text in (("--header", True, "names"), ("--no-header", False, "data")):
        header.add_argument(
            flag, dest="header", action="store_const", const=value, help=f"the first row is {text}"
        )
    group.add_argument(
        "--quotes",
        action=argparse.BooleanOptionalAction,
        help='whether " encloses cells, or is plain text',
    )
    group.add_argument("--decimal", choices=DECIMAL_MARKS, help="the decimal mark")
    group.add_argument(
        "--missing",
        metavar="TEXT",
        action="append",
        default=[],
        help="a cell that stands for no value, beside empty, NA and ?; repeatable; "
        "--missing '' makes NA and ? plain text",
    )


def reading(args: argparse.Namespace, notation: Mapping[str, Sequence[str]]) -> Reading:
    """Return what the options say of a table, or else the notation of the training table."""
    marks = {
        c: mark for name, mark in DECIMAL_MARKS.items() for c in notation.get(f"decimal_{name}", ())
    }
    given = frozenset(text.strip() for text in args.missing)
    missing = given if "" in given else given | MISSING
    if notation.get("missing") and not given:
        missing = frozenset(notation["missing"])
    return Reading(args.header, DECIMAL_MARKS.get(args.decimal), missing, args.quotes, marks)


def add_model_options(parser: argparse.ArgumentParser, *, decides: bool = True) -> None:
    """Add what ``fit_named`` needs. The command adds its own --model.

    A command that makes no decisions has no use for --ties or a loss.
    """
    parser.add_argument(
        "--set",
        dest="settings",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="a keyword for each model that has it, such as k=3 or bandwidth=1,0.5; repeatable",
    )
    if decides:
        parser.add_argument(
            "--ties",
            choices=("first", "all"),
            help="for knn, which of the rows as near as the k-th vote: the first in the table "
            "(default, with a warning if it changes a score), or all",
        )
    else:
        parser.set_defaults(ties=None, loss=None, reject=None)
    add_prior_and_loss_options(parser, loss=decides)


def add_prior_and_loss_options(parser: argparse.ArgumentParser, *, loss: bool = True) -> None:
    """Add what ``read_priors_and_loss`` needs."""
    group = parser.add_argument_group("priors and loss" if loss else "priors")
    group.add_argument(
        "--priors", help="equal, or CLASS=P,CLASS=P,..., or P,P,... in the classes' sorted order"
    )
    if loss:
        group.add_argument(
            "--loss",
            metavar="MATRIX",
            help="a row per true class and a column per decision: '0,1;5,0' in the classes' "
            "sorted order, or JSON, or a table's file name",
        )
        group.add_argument(
            "--reject",
            metavar="LOSS",
            help="add the decision 'reject', at this loss for every class",
        )
