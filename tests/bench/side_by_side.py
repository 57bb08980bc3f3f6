"""Time this checkout beside another, such as the last release's, and beside scikit-learn.

    OMP_NUM_THREADS=1 python -m tests.bench.side_by_side OTHER_CHECKOUT

Both are loaded in one process and take turns. Where they decide differently, it stops.
"""

import argparse
import importlib.util
import sys
import warnings
from functools import partial
from pathlib import Path

import bayes_ref as br
from tests.bench import peers, start_up
from tests.bench.timing import each, once, ratio, seconds, show


def imported(checkout):
    """Return another checkout's package. Its imports are relative, so any name will do."""
    spec = importlib.util.spec_from_file_location("other", checkout / "bayes_ref" / "__init__.py")
    sys.modules[spec.name] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package


def row(work, ours, other, peer=None):
    beside_peer = [show(peer), ratio(ours, peer)] if peer else ["", ""]
    cells = [work, show(ours), show(other), ratio(ours, other), *beside_peer]
    print(f"| {' | '.join(cells)} |", flush=True)


def models(other):
    for name in peers.PAIRS:
        X, fits = peers.fits(name, br, other)
        *ours, theirs = (fit() for fit in fits)
        assert ours[0].predict(X) == ours[1].predict(X), f"the decisions of {name} differ"
        batches = [partial(model.predict, X) for model in (*ours, theirs)]
        row(f"`predict`, {name}", *seconds(*batches, rounds=5))
        singles = [each(model.decide, X[:20]) for model in ours]
        singles.append(each(theirs.predict, [[x] for x in X[:20]]))
        row(f"One row, {name}", *(t / 20 for t in seconds(*singles)))
        row(f"Fit {name}", *seconds(*fits, rounds=5))


def slow_estimates(other):
    X, found = peers.OVERLAPPING, []

    def estimate(library):
        found.append(library.estimate_mixture(X, 3).log_likelihoods[-1])

    def choose_width(library):
        library.KernelDensity.fit(X, bandwidth="leave-one-out")

    times = [once(partial(choose_width, library)) for library in (br, other)]
    row("A leave-one-out bandwidth, 1,000 rows of 4 columns", *times)
    times = [once(partial(estimate, library)) for library in (br, other)]
    row(peers.MIXTURE_WORK, *times, once(peers.their_mixture))
    print(f"| Its log-likelihood | {found[0]:.6f} | {found[1]:.6f} | | | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path, help="a folder that holds another bayes_ref")
    other = imported(parser.parse_args().checkout.resolve())
    warnings.simplefilter("ignore", br.ConvergenceWarning)
    print(f"Tables have {peers.ROWS:,} rows, 3 classes and 10 columns, unless stated.\n")
    print(f"| Work | {br.__version__} | {other.__version__} | Ratio | scikit-learn | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    models(other)
    starts = start_up.measure(start_up.ours(br), start_up.ours(other))
    row("New process: import, fit Iris, predict", *(time for time, _ in starts))
    slow_estimates(other)


if __name__ == "__main__":
    main()
