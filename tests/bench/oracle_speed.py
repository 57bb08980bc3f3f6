"""How long a default check takes, apart from the candidate's own time.

Run as ``python -m tests.bench.oracle_speed [SUBJECT...]``. Each check is the most work that
default settings can ask: the candidate declares every option, and no case is ready beforehand.
The wrong candidate fails every family in a way that no known variant explains.
"""

import functools
import platform
import sys
import time

from bayes_ref import oracle
from bayes_ref.oracle.cases import recent
from bayes_ref.oracle.values import as_lists, mapped
from tests.oracle.library import SUBJECTS, float_path

BUDGET = 10.0


def seconds(subject, wrong, **terms):
    right, theirs = float_path(subject), 0.0

    @functools.wraps(right)
    def mine(*arguments, **options):
        nonlocal theirs
        start = time.process_time()
        try:
            result = right(*arguments, **options)
            result = as_lists(result)
            return mapped(lambda x: x * 1.01 + 0.001, result) if wrong else result
        finally:
            theirs += time.process_time() - start

    recent.cache_clear()
    start = time.process_time()
    report = oracle.check(subject, mine, **terms)
    assert report.verdict == ("wrong" if wrong else "agrees"), report
    return time.process_time() - start - theirs


def main():
    print(f"{platform.python_implementation()} {platform.python_version()}, processor seconds")
    print(f"{'subject':20}{'agrees':>8}{'wrong':>8}{'large=False':>13}")
    slowest = 0.0
    for subject in sys.argv[1:] or SUBJECTS:
        times = [seconds(subject, wrong) for wrong in (False, True)]
        times.append(seconds(subject, False, large=False))
        slowest = max(slowest, *times)
        print(f"{subject:20}{times[0]:8.1f}{times[1]:8.1f}{times[2]:13.1f}", flush=True)
    print(f"slowest: {slowest:.1f} s, of {BUDGET:g} s allowed")
    return int(slowest > BUDGET)


if __name__ == "__main__":
    sys.exit(main())
