"""The options that several commands share."""

from __future__ import annotations

import argparse

from ..inputs.notation import Notation
from .tables.numbers import DECIMAL_MARKS
from .tables.spelling import MISSING
from .tables.table import Reading


def add_table_options(parser: argparse.ArgumentParser, *, later: bool = False) -> None:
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
    add_reading_options(parser, later=later)


def add_reading_options(parser: argparse.ArgumentParser, *, later: bool) -> None:
    """Add what ``reading`` needs, and --any-unit if the command reads a ``later`` table."""
    group = parser.add_argument_group("reading", "For ambiguous tables. `fit --help` has more.")
    group.add_argument(
        "--encoding", metavar="NAME", default="UTF-8", help="such as cp1252 (default: UTF-8)"
    )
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
    if later:
        group.add_argument(
            "--any-unit",
            metavar="COL",
            action="append",
            default=[],
            help="take this column's numbers as written, though their %% or currency sign is not "
            "the training table's; repeatable",
        )


def reading(args: argparse.Namespace, notation: Notation | None = None) -> Reading:
    """Return what the options say of a table, or else the notation of the training table."""
    named = frozenset(text.strip() for text in args.missing)
    missing = named if "" in named else named | MISSING
    if notation and notation.missing and not named:
        missing = notation.missing
    decimal = DECIMAL_MARKS.get(args.decimal)
    return Reading(args.header, decimal, missing, args.quotes, args.encoding, named)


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
            help="for knn, which of the rows as near as the k-th vote: all (default), or "
            "the first in the table, so that exactly k do",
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
