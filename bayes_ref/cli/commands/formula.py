"""``bayes-ref formula``: a formula, its place in the lectures, its errata and its source."""

from __future__ import annotations

import argparse

from ...errors import BayesRefError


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
        help="ids such as bayes-rule, an erratum such as E2, or words; none lists every id",
    )
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--source",
        action="store_true",
        help="print the ids, or the best match, as a script to copy and change",
    )
    instead.add_argument(
        "--skeleton",
        action="store_true",
        help="print them as an exercise for `bayes-ref check formulas`: signatures and equations, "
        "with bodies that raise NotImplementedError",
    )


def run(args: argparse.Namespace) -> None:
    from ...lecture import lookup

    if args.source or args.skeleton:
        if not args.words:
            raise BayesRefError(
                "name a formula, such as bayes-rule; `bayes-ref formula` lists them"
            )
        print((lookup.source if args.source else lookup.exercise)(args.words), end="")
    else:
        print(lookup.report(args.words) if args.words else lookup.contents())
