"""Time every public function and command on a small input, and on ten times that.

    python -m tests.bench.everything [--times 100] [PATTERN ...]

The input has 120 rows, 3 columns and 2 classes. Each of those that a call uses then grows in turn,
and its column gives how many times longer the call takes. Patterns such as "fit_*" or
"formulas.*" choose some of the calls. The slowest and the steepest are listed again at the end.
"""

import argparse
import io
import os
import signal
import tempfile
import time
import warnings
from contextlib import redirect_stderr, redirect_stdout
from fnmatch import fnmatchcase

import bayes_ref as br
from tests.bench.calls import every_call
from tests.bench.problem import Problem, Size
from tests.bench.timing import seconds, show

PATIENCE = 10  # seconds by the clock for one call, with the making of its input
QUICK = 0.05  # seconds. A call that takes longer is timed only once.
WORST = 15


class OutOfPatience(BaseException):
    """No handler in the library may take this for an error of its own."""


def _give_up(*_):
    raise OutOfPatience


def measure(call, problem):
    """Return the seconds that a call takes, or why there are none."""
    signal.setitimer(signal.ITIMER_REAL, PATIENCE)
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            task = call(problem)
            start = time.process_time()
            task()
            first = time.process_time() - start
            return first if first > QUICK else seconds(task, rounds=2, budget=0.003)[0]
    except br.BayesRefError:
        return "refused"
    except OutOfPatience:
        return f"over {PATIENCE} s"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def row(call, times):
    """Return the time on the small input, and for each size its growth or a word."""
    small = Problem(Size())
    base = measure(call, small)
    growth = dict.fromkeys(Size._fields, "")
    for axis in small.used if isinstance(base, float) else ():
        size = Size()._replace(**{axis: times * getattr(Size(), axis)})
        found = measure(call, Problem(size))
        growth[axis] = found / base if isinstance(found, float) else found
    return base, growth


def printed(name, base, growth):
    cells = [f"{value:.3g}×" if isinstance(value, float) else value for value in growth.values()]
    return f"| `{name}` | {show(base) if isinstance(base, float) else base} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("patterns", metavar="PATTERN", nargs="*", default=["*"])
    parser.add_argument("--times", type=int, default=10, help="the factor by which a size grows")
    args = parser.parse_args()
    signal.signal(signal.SIGALRM, _give_up)
    warnings.simplefilter("ignore", br.ConvergenceWarning)
    print(f"| Call | Time | {' | '.join(f'{args.times}× the {axis}' for axis in Size._fields)} |")
    print("|---|--:|--:|--:|--:|")
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, call in every_call().items():
            if any(fnmatchcase(name, pattern) for pattern in args.patterns):
                rows[name] = row(call, args.times)
                print(printed(name, *rows[name]), flush=True)
    for title, worst in [
        ("Slowest", lambda name: _rank(rows[name][0])),
        ("Steepest", lambda name: max(map(_rank, rows[name][1].values()))),
    ]:
        print(f"\n{title}:")
        for name in sorted(rows, key=worst, reverse=True)[:WORST]:
            print(printed(name, *rows[name]))


def _rank(value):
    if isinstance(value, float):
        return value
    return float("inf") if value.startswith("over") else 0


if __name__ == "__main__":
    main()
