"""Timing that stays fair on a busy machine, and the rows of the tables that report it."""

import time
import tracemalloc


def seconds(*tasks, rounds=15, budget=0.02):
    """Return each task's best processor time per call. They take turns, to share any noise."""
    for task in tasks:
        task()  # whatever is computed once per model
    calls = [max(1, int(budget / once(task))) for task in tasks]
    turns = [[once(task, n) for task, n in zip(tasks, calls)] for _ in range(rounds)]
    return [min(times) for times in zip(*turns)]


def once(task, calls=1):
    """Return the processor time per call of one run, which is enough for a slow task."""
    start = time.process_time()
    for _ in range(calls):
        task()
    return (time.process_time() - start) / calls


def each(function, queries):
    return lambda: [function(query) for query in queries]


def peak_memory(task):
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.3g} MB"


def show(duration):
    unit, size = ("s", 1) if duration >= 1 else ("ms", 1e-3) if duration >= 1e-3 else ("µs", 1e-6)
    return f"{duration / size:.3g} {unit}"


def ratio(ours, theirs, words=("faster", "slower")):
    times = max(ours, theirs) / min(ours, theirs)
    return f"{float(f'{times:.3g}'):g}× {words[ours > theirs]}"


def line(work, ours, other="", compared=""):
    """Print one row of the table in docs/contributing.md."""
    print(f"| {work} | {ours} | {other} | {compared} |", flush=True)


def versus(work, ours, theirs, peer="scikit-learn"):
    line(work, show(ours), f"{show(theirs)} ({peer})", ratio(ours, theirs))
