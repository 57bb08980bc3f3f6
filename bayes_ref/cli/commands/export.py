"""``bayes-ref export``: write a saved model as a module that needs no library."""

from __future__ import annotations

import argparse

from ...storage import load_classifier
from ..output import check_output, writing
from ..terminal import say


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "export",
        help="write a saved model as a stand-alone Python module",
        description="Write a model as one module that imports only math, offers posterior(x) and "
        "decide(x), and runs on MicroPython too. The module of a knn or parzen model holds the "
        "training rows.",
        epilog="Example: bayes-ref export iris.json -o model.py",
    )
    parser.add_argument("file", metavar="FILE", help="a model file, as `fit` writes it")
    parser.add_argument(
        "-o", "--output", metavar="MODULE", help="write here, not to standard output"
    )


def run(args: argparse.Namespace) -> None:
    from ...export import module_source

    check_output(args.output, [args.file])
    source = module_source(load_classifier(args.file))
    with writing(args.output) as output:
        output.write(source)
    if args.output not in (None, "-"):
        say(f"wrote {args.output}")
