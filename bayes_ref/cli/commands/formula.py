"""``bayes-ref formula``: a formula, its place in the lectures, its errata and its source."""

from __future__ import annotations

import argparse


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "formula",
        help="find a formula of the lectures, and the code that computes it",
        description="Print a formula, its place in the lectures, any erratum, its function and "
        "the working of an example. "
        "Of many matches, the best three are shown and the rest are listed.",
        epilog="Example: bayes-ref formula mahalanobis",
    )
    parser.add_argument(
        "words",
        metavar="WORD",
        nargs="*",
        help="an id such as bayes-rule, an erratum such as E2, or words; none lists every id",
    )
    parser.add_argument(
        "--source", action="store_true", help="print the best match as a script, to copy and change"
    )


def run(args: argparse.Namespace) -> None:
    from ...lecture import lookup

    query = " ".join(args.words)
    if args.source:
        print(lookup.source(query), end="")
    else:
        print(lookup.report(query) if args.words else lookup.contents())
