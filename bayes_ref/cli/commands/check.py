"""``bayes-ref check``: hold a program, or a Python function, against the oracle."""

from __future__ import annotations

import argparse
import importlib
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, redirect_stdout
from dataclasses import asdict, replace
from functools import partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import BayesRefError
from ...inputs import checks
from ..settings import comma_separated
from ..terminal import Progress, escaped
from .vectors import add_case_options, keywords_of, plan_of, suites_of

if TYPE_CHECKING:
    from ...oracle import Report, Reports
    from ...oracle.cases.case import Suite
    from ...oracle.subjects.record import Subject

FINDING = 1  # the exit status
_LONGEST_TIMEOUT = 1e6  # seconds: over ten days, and far below what overflows a timer
_FLAGS = {"output": "--returns", "dtype": "--dtype"}  # any other keyword is given with --set
_FUNCTION = re.compile(r"([\w.]+|.+\.py):([\w.]+)")


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "check",
        help="test another implementation against the reference",
        usage="%(prog)s SUBJECT [options] (MODULE:FUNCTION | -- PROGRAM...)\n"
        "       %(prog)s formulas [options] MODULE",
        description="Run a Python function, or a program that speaks JSON lines, on generated "
        "cases. With the subject `formulas`, check each function of a module or a .py file that is "
        "named as a formula. The exit status is 0 if it agrees, and 1 if it does not.",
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
    parser.add_argument(
        "--known",
        action="extend",
        type=comma_separated,
        default=[],
        metavar="IDS",
        help="families or cases that still run and must fail, as in far-query,large-offset/1e+09",
    )
    parser.add_argument(
        "--atol", type=float, default=0, metavar="X", help="an absolute allowance on each number"
    )
    parser.add_argument("--no-hard", action="store_true", help="run the ordinary cases only")
    parser.add_argument(
        "--arrays", metavar="MODULE:FUNCTION", help="give a function arrays, as in numpy:array"
    )
    parser.add_argument(
        "--huge", action="store_true", help="send a program the cases of over 65,536 rows too"
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--vectors", metavar="FILE", help="take the cases from a vectors file")
    parser.add_argument(
        "--all", action="store_true", help="print every finding, with its whole input"
    )


def run(args: argparse.Namespace) -> int:
    from ...oracle.wire import strict_json

    # What follows the first -- is the program's. argparse would drop a second one.
    words = args.argv[args.argv.index("check") + 1 :]
    end = words.index("--") if "--" in words else len(words)
    args.words, args.command = words[:end], words[end + 1 :]
    checks.number(checks.positive(args.timeout, "--timeout"), "--timeout", most=_LONGEST_TIMEOUT)
    is_port = args.subject == "formulas"
    # The candidate may print.
    with redirect_stdout(sys.stderr if args.json else sys.stdout), Progress("checking") as progress:
        reports = _check_port(args, progress) if is_port else {"": _check_one(args)}
    if args.json:
        found = {name: {"verdict": own.verdict, **asdict(own)} for name, own in reports.items()}
        print(strict_json(found if is_port else found[""]))
        return 0 if all(reports.values()) else FINDING
    if args.all or not is_port:
        text = "\n".join(own.text(whole=args.all) for own in reports.values())
    else:
        text = str(reports) if reports else f"{reports}\nAdd --all to see each finding."
    print("\n".join(map(escaped, text.split("\n"))))
    return 0 if all(reports.values()) else FINDING


def _terms(args: argparse.Namespace) -> dict[str, object]:
    """Return the keywords that say how the cases are run and judged."""
    return {
        "known": args.known,
        "atol": args.atol,
        "hard": not args.no_hard,
        "arrays": _arrays(args),
    }


def _check_one(args: argparse.Namespace) -> Report:
    from ...oracle import checking, read_vectors
    from ...oracle.run.function import Candidate
    from ...oracle.run.program import Program
    from ...oracle.run.runner import Runner

    plan = plan_of(args, **_terms(args))
    command = args.command if args.candidate[:1] in (["--"], args.command[:1]) else args.candidate
    is_function = len(command) == 1 and _FUNCTION.fullmatch(command[0])
    runner: Runner
    large: Callable[[], Suite] | None
    with ExitStack() as stack:
        if is_function:
            runner = Candidate(_function(command[0]), plan, args.timeout)
            if absent := [name for name in args.vary if name not in runner.declared]:
                raise BayesRefError(f"{command[0]} has no parameter {absent[0]}; add it to vary it")
            plan = plan.varying(runner.declared)
        elif args.arrays:
            raise BayesRefError("a program is sent JSON; leave out --arrays")
        else:
            runner = stack.enter_context(Program(command, args.vary, args.timeout).started())
            plan = plan if args.huge else replace(plan, allow=(*plan.allow, "huge"))
        if args.vectors:
            given = read_vectors(args.vectors)
            _check_against_file(args, given[0].subject, plan.subject.name)
            plan = replace(plan, subject=given[0].problem.subject)
            runner = Candidate(_function(command[0]), plan, args.timeout) if is_function else runner
            small, large = checking.given_suites(given, plan.varied)
        else:
            small, large = suites_of(args, plan)
        return checking.run(
            plan,
            runner,
            small if is_function else _in_flags(args, small),
            large,
            call_with=partial(_command_with, args),
            is_complete=not args.vectors,
        )


def _in_flags(args: argparse.Namespace, suite: Suite) -> Suite:
    """Return the suite with its reasons in the terms of a program, which has no parameters."""
    old, new = "is not a parameter of the candidate", "is not named in --vary"
    not_run = {family: why.replace(old, new) for family, why in suite.not_run.items()}
    if "huge" in not_run and "huge" not in args.allow:
        not_run["huge"] = "a program gets these only with --huge"
    return suite._replace(not_run=not_run)


def _check_port(args: argparse.Namespace, progress: Progress) -> Reports:
    from ...oracle.api import check_function
    from ...oracle.ports import check_port

    def check(own: Subject, function: Callable[..., object], given: Mapping[str, object]) -> Report:
        progress.show(own.name)
        return check_function(own, function, given, args.timeout)

    if args.command or args.candidate[1:] or args.set or args.vary or args.vectors or args.returns:
        raise BayesRefError("formulas takes one module or .py file, and has no options to set")
    return check_port(_imported(args.candidate[0]), {**keywords_of(args), **_terms(args)}, check)


def _command_with(args: argparse.Namespace, conventions: Mapping[str, object]) -> str:
    """Return the command again, with the flags that check against the conventions."""
    flags = (
        (_FLAGS[name], str(value)) if name in _FLAGS else ("--set", f"{name}={value}")
        for name, value in conventions.items()
    )
    added = [word for flag in flags for word in flag]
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


def _arrays(args: argparse.Namespace) -> Callable[..., object] | None:
    """Return the function that --arrays names, as numpy:array or as numpy.array."""
    return (
        _function(":".join(args.arrays.replace(":", ".").rsplit(".", 1))) if args.arrays else None
    )


def _function(target: str) -> Callable[..., object]:
    module, _, name = target.rpartition(":")
    found = _imported(module or name, name)
    if not callable(found):
        raise BayesRefError(f"{target} must be a function; give one as MODULE:FUNCTION")
    return found


def _imported(module: str, name: str = "") -> object:
    """Import from the current folder, as ``python -m`` would, or from a file's own."""
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).resolve().parent, Path(module).stem
    sys.path.insert(0, str(folder))
    try:
        return reduce(getattr, filter(None, name.split(".")), importlib.import_module(module))
    except (Exception, SystemExit) as error:
        raise BayesRefError(
            f"cannot load {name and name + ' from '}{module}: {type(error).__name__}: {error}; "
            "check that Python can import it from here"
        ) from None
