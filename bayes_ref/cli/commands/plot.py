"""``bayes-ref plot``: fit a model to one or two columns of a table, and draw its decisions."""

from __future__ import annotations

import argparse
import math
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...errors import BayesRefError
from ...fits.names import MODELS
from ...inputs import Cell, Label, Row
from ...inputs.notation import CATEGORIES, NUMBERS
from ..dataset import Dataset, load_dataset
from ..fitting import can_take, fit_named
from ..options import add_model_options, add_table_options
from ..output import check_output, writing
from ..tables.columns import Column
from ..tables.identifiers import identifier_kind
from ..terminal import Progress, say

_BINS = 8  # quantiles: enough to part a few classes, while a pair's 64 cells still hold rows


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "plot",
        help="draw a model's decisions over a labelled table",
        description="Fit a model to one or two columns of a labelled table, and draw its "
        "decisions over the rows, as SVG.",
        epilog="Example: bayes-ref plot iris --model knn -o iris.svg",
    )
    add_table_options(parser)
    parser.add_argument(
        "--column",
        metavar="COL",
        action="append",
        default=[],
        help="a column to draw; give one or two (default: two that separate the classes well)",
    )
    parser.add_argument(
        "--model",
        metavar="NAME",
        choices=MODELS,
        help=f"one of {', '.join(MODELS)} (default: qda for numbers, and else naive-bayes)",
    )
    parser.add_argument("--title", help="the figure's title (default: the model and the label)")
    parser.add_argument(
        "--equal-scales", action="store_true", help="give a unit the same length on both axes"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="the SVG file, or - to print it")
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    from ...plots import plot_classifier
    from ...plots.figure import check_suffix

    if args.output is None and sys.stdout.isatty():
        raise BayesRefError("a terminal cannot show SVG; name a file, as in -o plot.svg")
    if len(args.column) > 2:
        raise BayesRefError(f"a plot shows one or two columns, not {len(args.column)}; give fewer")
    check_suffix(args.output or "")
    check_output(args.output, [args.table, args.loss])
    data = load_dataset(args)
    with Progress("choosing columns"):
        chosen = list(map(data.column, args.column)) or _choose(data, args.model)
    if len({column.name for column in chosen}) < len(chosen):
        raise BayesRefError(f"--column gives {chosen[0].name!r} twice; name two columns")
    name = args.model or ("qda" if {c.kind for c in chosen} == {NUMBERS} else "naive-bayes")
    model, used = fit_named(name, replace(data, columns=chosen), args)
    title = f"{used.label.name}, by {name}" if args.title is None else args.title
    with Progress("drawing"):
        svg = plot_classifier(
            model, used.rows, used.labels, title=title, equal_scales=args.equal_scales
        ).svg
    with writing(args.output) as output:
        output.write(svg)
    wrote = "" if args.output in (None, "-") else f"; wrote {args.output}"
    say(f"drew {name}, fitted to {' and '.join(map(repr, used.names))}{wrote}")


def _choose(data: Dataset, model: str | None) -> Sequence[Column]:
    """Return the column that best separates the classes, and the one that adds most to it."""
    from ...plots.extent import MOST_CATEGORIES

    usable = [
        column
        for column in data.columns
        if column.varies
        and (model is None or can_take(model, column))
        and (column.kind != CATEGORIES or len(column.values) <= MOST_CATEGORIES)
        and not identifier_kind(column)
    ]
    chosen = usable or data.columns[:2]
    if len(usable) > 2:
        binned = dict(enumerate(map(_binned, usable)))
        first = max(binned, key=lambda j: _agreement(data.labels, binned[j]))
        best = binned.pop(first)
        second = max(binned, key=lambda j: _agreement(data.labels, best, binned[j]))
        chosen = [usable[j] for j in sorted([first, second])]
    if len(chosen) < len(data.columns):
        names = " and ".join(repr(column.name) for column in chosen)
        say(f"note: of {len(data.columns)} columns, chose {names}; name others with --column")
    return chosen


def _binned(column: Column) -> Iterable[Cell]:
    """Return categories as they are, and numbers by their quantile."""
    if column.kind == CATEGORIES:
        return column.cells
    xs = sorted(map(float, column.present()))
    edges = [xs[math.ceil(k * len(xs) / _BINS) - 1] for k in range(1, _BINS)]
    return [x if x is None else bisect_left(edges, float(x)) for x in column.cells]


def _agreement(labels: Sequence[Label], *columns: Iterable[Cell]) -> float:
    """Return how many rows would be labelled rightly by another row with the same values."""
    groups: dict[Row, Counter[Label]] = defaultdict(Counter)
    for values, label in zip(zip(*columns), labels):
        if None not in values:
            groups[values][label] += 1
    return sum(
        sum(n * (n - 1) for n in group.values()) / max(1, sum(group.values()) - 1)
        for group in groups.values()
    )
