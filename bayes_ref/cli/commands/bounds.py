"""``bayes-ref bounds``: each pair of classes' Bayes error, beside its bounds."""

from __future__ import annotations

import argparse
import json
from itertools import combinations

from ...analysis.bounds import bhattacharyya_bound, chernoff_bound
from ...analysis.error import bayes_error
from ...decision.classifier import BayesClassifier
from ...decision.layout import aligned
from ...errors import BayesRefError
from ...inputs import Label
from ..dataset import load_dataset
from ..fitting import fit_named
from ..options import add_model_options, add_table_options
from ..terminal import Progress, counted, escaped

GAUSSIAN = ("qda", "lda", "spherical", "gaussian-nb")


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "bounds",
        help="print the Bayes error and its bounds for each pair of classes",
        description="Fit Gaussians to a labelled table. For each pair of classes, print the "
        "least error that any rule could have if the fit were the truth, and its upper bounds.",
        epilog="Example: bayes-ref bounds iris",
    )
    add_table_options(parser)
    parser.add_argument(
        "--model",
        metavar="NAME",
        choices=GAUSSIAN,
        default="qda",
        help=f"one of {', '.join(GAUSSIAN)} (default: qda)",
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    add_model_options(parser, decides=False)


def run(args: argparse.Namespace) -> None:
    model, used = fit_named(args.model, load_dataset(args), args)
    pairs = list(combinations([label for label, P in model.priors.items() if P], 2))
    if not pairs:
        raise BayesRefError("bounds compare two classes; give at least two a positive prior")
    results: list[dict[str, float | None]] = []
    with Progress() as progress:
        for pair in pairs:
            progress.show(f"pair {len(results) + 1} of {len(pairs)}")
            results.append(_figures(model, pair))
    if args.json:
        listed = [{"classes": pair, **figures} for pair, figures in zip(pairs, results)]
        print(json.dumps({"rows": len(used.lines), "model": args.model, "pairs": listed}, indent=2))
        return
    print(f"Errors if {args.model}, fitted to {counted(len(used.lines), 'row')}, were the truth.")
    print("Each pair stands alone, with its two priors scaled to sum to 1.\n")
    columns = ("bayes_error", "chernoff", "beta", "bhattacharyya")
    rows = [
        [escaped(f"{a} / {b}"), *(f"{figures[key]:#.4g}" for key in columns)]
        for (a, b), figures in zip(pairs, results)
    ]
    print(aligned([["classes", "Bayes error", "Chernoff", "at beta", "Bhattacharyya"], *rows]))


def _figures(model: BayesClassifier, labels: tuple[Label, Label]) -> dict[str, float | None]:
    total = sum(model.priors[label] for label in labels)
    pair = BayesClassifier(
        {label: model.priors[label] / total for label in labels},
        {label: model.densities[label] for label in labels},
    )
    error, chernoff = bayes_error(pair), chernoff_bound(pair)
    return {
        "bayes_error": error.value,
        "uncertainty": error.uncertainty,
        "chernoff": chernoff.value,
        "beta": chernoff.beta,
        "bhattacharyya": bhattacharyya_bound(pair).value,
    }
