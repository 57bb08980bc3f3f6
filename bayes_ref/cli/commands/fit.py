"""``bayes-ref fit``: fit one model to a labelled table, and save it."""

from __future__ import annotations

import argparse
import pkgutil

from ...decision.classifier import with_notation
from ...fits.names import MODELS
from ...storage.files import dumps
from .. import tables
from ..dataset import load_dataset
from ..fitting import fit_named
from ..options import add_model_options, add_table_options
from ..output import check_output, writing
from ..terminal import Progress, counted, say


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    rules = (pkgutil.get_data(tables.__name__, "rules.txt") or b"").decode()
    parser = subparsers.add_parser(
        "fit",
        help="fit a model to a labelled table and save it",
        description="Fit one model to every row of a labelled table, and save it as JSON.",
        epilog=f"Example: bayes-ref fit iris --model qda -o iris.json\n\n{rules}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_table_options(parser)
    parser.add_argument(
        "--model", metavar="NAME", choices=MODELS, required=True, help=f"one of {', '.join(MODELS)}"
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", required=True, help="the model file, or - to print it"
    )
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    check_output(args.output, [args.table, args.loss])
    model, used = fit_named(args.model, load_dataset(args), args)
    with Progress("saving"):
        text = dumps(with_notation(model, used.notation))
    with writing(args.output) as output:
        output.write(text)
    size = f"{counted(len(used.lines), 'row')} and {counted(len(used.columns), 'column')}"
    say(f"fitted {args.model} to {size}" + ("" if args.output == "-" else f"; wrote {args.output}"))
