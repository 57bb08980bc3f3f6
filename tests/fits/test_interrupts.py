"""A change to statistics takes effect whole or not at all, and costs only what it adds."""

import pickle
import sys
from contextlib import suppress
from contextvars import copy_context
from itertools import count

import pytest

import bayes_ref as br
from bayes_ref.fits import accumulator

FLOATS = [[0.5, 1.0], [2.0, 0.25], [4.0, 3.0], [1.5, 7.0]]
WORDS = [{"win": 2}, {"win": 1}, {"now": 1, "win": 0.5}, {"lunch": 3, "now": None}]
MIXED = [{"u": 1.0, "v": "x"}, {"u": 2.0, "v": "x"}, {"v": "y", "u": 4.0}, {"u": 9.0, "w": "z"}]
ROWS = {"lda": FLOATS, "multinomial-nb": WORDS, "bernoulli-nb": WORDS, "naive-bayes": MIXED}
LABELS = list("aabb")


def is_interrupted(change, statistics, step):
    """Raise at the given step of the statistics' own code, and tell whether it came to that."""
    steps = count()

    def trace(frame, event, argument):
        if not frame.f_code.co_filename.endswith(("accumulator.py", "sums.py", "statistics.py")):
            return None
        if next(steps) == step:
            raise KeyboardInterrupt
        return trace

    earlier = sys.gettrace()
    with suppress(KeyboardInterrupt):
        try:
            sys.settrace(trace)
            copy_context().run(change, statistics)
        finally:
            sys.settrace(earlier)
    return next(steps) > step


# A generator that is interrupted as it is closed can only report that.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("model", ROWS)
@pytest.mark.parametrize(("start", "end"), [(0, 1), (1, 2), (2, 3), (2, 4), (2, 2)])
@pytest.mark.slow
def test_an_interrupt_at_any_line_leaves_each_row_counted_once_or_not_at_all(
    model, start, end, monkeypatch
):
    monkeypatch.setattr(accumulator, "BLOCK", 3)
    rows = ROWS[model]

    def of_first(n):
        statistics = br.SufficientStatistics(model)
        for row, label in zip(rows[:n], LABELS):
            statistics.add(row, label)
        return statistics

    def change(statistics):
        if end == start:
            statistics.fit(**({"regularization": 0.1} if model == "lda" else {}))
        elif end == start + 1:
            statistics.add(rows[start], LABELS[start])
        else:
            statistics.update(rows[start:end], LABELS[start:end])

    def state(statistics):
        return repr(statistics), br.dumps(statistics)

    before, after, whole = (state(of_first(n)) for n in (start, end, 4))
    saved = pickle.dumps(of_first(start))
    for step in count():
        statistics = pickle.loads(saved)
        if not is_interrupted(change, statistics, step):
            break
        now = state(statistics)
        assert now in (before, after), step
        done = start if now == before else end
        statistics.update(rows[done:], LABELS[done:])
        assert state(statistics) == whole, step
    assert step > 20 and state(statistics) == after


@pytest.mark.parametrize("model", ["multinomial-nb", "bernoulli-nb", "categorical-nb"])
def test_an_update_does_not_copy_the_vocabulary(model):
    tracemalloc = pytest.importorskip("tracemalloc")  # which PyPy lacks
    statistics = br.SufficientStatistics(model)
    statistics.update([{f"w{j}": 1 for j in range(3000)}, {"w0": 1}], ["a", "b"])
    tracemalloc.start()
    statistics.update([{"new": 1}], ["b"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 3000  # less than one pointer for each word
