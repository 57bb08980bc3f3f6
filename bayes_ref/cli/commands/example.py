"""``bayes-ref example``: list the lectures' worked examples, or work through one."""

from __future__ import annotations

import argparse

from ...errors import BayesRefError


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "example",
        help="list or run the lectures' worked examples",
        description="Work through an example from the lectures step by step, or print its script.",
        epilog="Example: bayes-ref example disease-test --source > mine.py",
    )
    parser.add_argument("name", metavar="NAME", nargs="?", help="leave it out to list them")
    parser.add_argument(
        "--source", action="store_true", help="print the script, to copy and change"
    )


def run(args: argparse.Namespace) -> None:
    from ...lecture import examples
    from ...lecture.catalogue import formulas

    if args.name is None:
        if args.source:
            raise BayesRefError(f"--source needs a NAME; choose from {', '.join(examples.NAMES)}")
        width = max(map(len, examples.NAMES))
        for name in examples.NAMES:
            print(f"{name:<{width}}  {examples.summary(name)}")
        print("\nRun one with `bayes-ref example NAME`; add --source for its script.")
        return
    # The id of a formula finds the example that works it.
    worked = {
        formula.id: formula.examples[0] for formula in formulas().values() if formula.examples
    }
    name = args.name if args.name in examples.NAMES else worked.get(args.name, args.name)
    if args.source:
        print(examples.script(name), end="")
    else:
        print(examples.summary(name), end="\n\n")
        examples.run(name)
