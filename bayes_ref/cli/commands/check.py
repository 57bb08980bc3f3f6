"""``bayes-ref check``: hold a program, or a Python function, against the oracle."""

from __future__ import annotations

import argparse
import importlib
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, redirect_stdout
from dataclasses import asdict
from functools import partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import BayesRefError
from ...inputs import checks
from ..settings import comma_separated
from ..terminal import escaped
from .vectors import add_case_options, plan_of, suite_of

if TYPE_CHECKING:
    from ...oracle import Report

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
    from ...oracle.vectors import strict_json

    # What follows the first -- is the program's. argparse would drop a second one.
    words = args.argv[args.argv.index("check") + 1 :]
    end = words.index("--") if "--" in words else len(words)
    args.words, args.command = words[:end], words[end + 1 :]
    is_port = args.subject == "formulas"
    with redirect_stdout(sys.stderr if args.json else sys.stdout):  # the candidate may print
        reports, remarks = _check_port(args) if is_port else ({"": _check_one(args)}, [])
    if args.json:
        found = {name: {"verdict": own.verdict, **asdict(own)} for name, own in reports.items()}
        print(strict_json(found if is_port else found[""]))
    else:
        in_full = args.all or not is_port
        texts = [own.text(whole=args.all) if in_full else _verdict(own) for own in reports.values()]
        print("\n".join(map(escaped, "\n".join([*texts, *remarks]).split("\n"))))
    return 0 if all(reports.values()) else FINDING


def _check_one(args: argparse.Namespace) -> Report:
    from ...oracle import read_vectors, running
    from ...oracle.candidate import Candidate, Runner
    from ...oracle.program import Program
    from ...oracle.terms import checked_terms

    timeout = checks.number(
        checks.positive(args.timeout, "--timeout"), "--timeout", most=_LONGEST_TIMEOUT
    )
    plan, allow = plan_of(args, args.vary), args.allow
    command = args.command if args.candidate[:1] in (["--"], args.command[:1]) else args.candidate
    runner: Runner
    with ExitStack() as stack:
        if len(command) == 1 and _FUNCTION.fullmatch(command[0]):
            runner = Candidate(_function(command[0]), plan.subject, _arrays(args), timeout)
            if absent := [name for name in args.vary if name not in runner.declared]:
                raise BayesRefError(f"{command[0]} has no parameter {absent[0]}; add it to vary it")
            plan = plan_of(args, list(runner.declared))
        elif args.arrays:
            raise BayesRefError("a program is sent JSON; leave out --arrays")
        else:
            runner = stack.enter_context(Program(command, args.vary, timeout).started())
            allow = allow if args.huge else [*allow, "huge"]
        terms = checked_terms(allow, args.known, args.atol, not args.no_hard)
        if args.vectors:
            found = running.given_suite(read_vectors(args.vectors), plan.varied)
            _check_against_file(args, found.cases[0].subject, plan.subject.name)
        else:
            found = suite_of(args, plan, terms.waived)
        if isinstance(runner, Program):
            old, new = "is not a parameter of the candidate", "is not named in --vary"
            not_run = {family: why.replace(old, new) for family, why in found.not_run.items()}
            if "huge" in not_run and "huge" not in args.allow:
                not_run["huge"] = "a program gets these only with --huge"
            found = found._replace(not_run=not_run)
        return running.run(plan.subject.name, found, runner, terms, partial(_command_with, args))


def _check_port(args: argparse.Namespace) -> tuple[dict[str, Report], list[str]]:
    """Return the reports on a module's formulas, and remarks on what was not checked."""
    from ...formulas.sections import FORMULAS
    from ...oracle import check_formulas
    from ...oracle.derived import is_subject

    if args.command or args.candidate[1:] or args.set or args.vary or args.vectors or args.returns:
        raise BayesRefError("formulas takes one module or .py file, and has no options to set")
    port = _imported(args.candidate[0])
    reports = check_formulas(
        port,
        dtype=args.dtype or "float64",
        seed=args.seed or 0,
        floor=args.floor,
        allow=args.allow,
        known=args.known,
        atol=args.atol,
        hard=not args.no_hard,
        arrays=_arrays(args),
    )
    count = sum(map(is_subject, FORMULAS.values()))
    remarks = ["", f"The port lacks {count - len(reports)} of the {count} formulas with cases."]
    if others := [n for n in FORMULAS if hasattr(port, n) and not is_subject(FORMULAS[n])]:
        remarks.append(f"Not checked, since they take a function: {', '.join(others)}")
    if not (all(reports.values()) or args.all):
        remarks.append("Add --all to see each finding.")
    return reports, remarks


def _verdict(report: Report) -> str:
    """Return the verdict, with a known cause or else the families that failed."""
    causes = [finding.explanation or finding.family for finding in report.findings]
    shown = causes[:1] if report.verdict == "wrong" else causes
    return f"{report.headline}  {', '.join([*shown, *report.stale])}".rstrip()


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
