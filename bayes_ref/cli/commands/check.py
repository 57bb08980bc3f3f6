"""``bayes-ref check``: hold a program, or a Python function, against the oracle."""

from __future__ import annotations

import argparse
import importlib
import re
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial, reduce
from pathlib import Path

from ...errors import BayesRefError
from ...inputs import checks
from ..terminal import printable
from .vectors import add_case_options, plan_of, suite_of

FINDING = 1
_FUNCTION = re.compile(r"([\w.]+|.+\.py):([\w.]+)")


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "check",
        help="test another implementation against the reference",
        usage="%(prog)s SUBJECT [options] (MODULE:FUNCTION | -- PROGRAM...)",
        description="Run a Python function, or a program that speaks JSON lines, on generated "
        "cases. The exit status is 0 if it agrees, and 1 if it does not.",
        epilog="Example: bayes-ref check gaussian-nb -- node naive_bayes.js",
    )
    add_case_options(parser)
    parser.add_argument(
        "candidate", nargs="+", metavar="CANDIDATE", help="MODULE:FUNCTION, or -- and a command"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=10.0,
        metavar="SECONDS",
        help="how long one call may take (default: 10)",
    )
    parser.add_argument("--vectors", metavar="FILE", help="take the cases from a vectors file")
    parser.add_argument(
        "--all", action="store_true", help="print every finding, with its whole input"
    )
    parser.set_defaults(run=run)
    parse = parser.parse_known_args

    def keeping_the_command(
        words: list[str], namespace: None
    ) -> tuple[argparse.Namespace, list[str]]:
        """What follows the first -- is the program's. argparse would drop a second one."""
        end = words.index("--") if "--" in words else len(words)
        args, unknown = parse(words, namespace)
        args.words, args.command = words[:end], words[end + 1 :]
        return args, unknown

    parser.parse_known_args = keeping_the_command  # type: ignore[method-assign,assignment]


def run(args: argparse.Namespace) -> int:
    from ...oracle import read_vectors, running
    from ...oracle.candidate import Candidate, Runner
    from ...oracle.families import Suite
    from ...oracle.program import Program

    waived = running.waived_families(args.allow)
    timeout = checks.number(checks.positive(args.timeout, "--timeout"), "--timeout", most=1e6)
    plan = plan_of(args, args.vary)
    command = args.command if args.candidate[:1] in (["--"], args.command[:1]) else args.candidate
    runner: Runner
    with ExitStack() as stack:
        if len(command) == 1 and (target := _FUNCTION.fullmatch(command[0])):
            runner = Candidate(_imported(*target.groups()), plan.subject, timeout)
            if absent := [name for name in args.vary if name not in runner.declared]:
                raise BayesRefError(f"{command[0]} has no parameter {absent[0]}; add it to vary it")
            plan = plan_of(args, list(runner.declared))
        else:
            runner = stack.enter_context(Program(command, args.vary, timeout))
        if args.vectors:
            found = Suite(read_vectors(args.vectors), {})
            _check_against_file(args, found.cases[0].subject, plan.subject.name)
        else:
            found = suite_of(args, plan, waived)
        if isinstance(runner, Program):
            old, new = "is not a parameter of the candidate", "is not named in --vary"
            not_run = {family: why.replace(old, new) for family, why in found.not_run.items()}
            found = found._replace(not_run=not_run)
        report = running.run(plan.subject.name, found, runner, waived, partial(_call, args))
    print("\n".join(map(printable, report.text(whole=args.all).split("\n"))))
    return 0 if report else FINDING


def _call(args: argparse.Namespace, conventions: Mapping[str, object]) -> str:
    """Return the command again, with the flags that check against the conventions."""
    flags: dict[str, Sequence[str]] = {
        name: ["--set", f"{name}={value}"] for name, value in conventions.items()
    }
    for name, flag in ("output", "--returns"), ("dtype", "--dtype"):
        if name in conventions:
            flags[name] = [flag, str(conventions[name])]
    added = [word for words in flags.values() for word in words]
    if args.vectors:
        return shlex.join(["bayes-ref", "vectors", args.subject, *added]) + " ..."
    program = ["--", *args.command] if args.command else []
    return shlex.join(["bayes-ref", "check", *args.words, *added, *program])


def _check_against_file(args: argparse.Namespace, subject: str, named: str) -> None:
    if subject != named:
        raise BayesRefError(f"{args.vectors} has cases of {subject}, not {args.subject}; name that")
    for flag in "returns", "dtype", "seed", "floor", "set", "vary":
        if getattr(args, flag) not in (None, []):
            raise BayesRefError(f"{args.vectors} already has its settings; leave out --{flag}")


def _imported(module: str, name: str) -> Callable[..., object]:
    """Import from the current folder, as ``python -m`` would, or from a file's own."""
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).resolve().parent, Path(module).stem
    sys.path.insert(0, str(folder))
    try:
        found: object = importlib.import_module(module)
        return reduce(getattr, name.split("."), found)  # type: ignore[return-value]
    except (Exception, SystemExit) as error:
        raise BayesRefError(
            f"cannot load {name} from {module}: {type(error).__name__}: {error}; "
            "check that Python can import it from here"
        ) from None
