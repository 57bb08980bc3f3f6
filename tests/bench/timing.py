"""Timing that stays fair on a busy machine."""

import time


def seconds(*tasks, rounds=15, budget=0.02):
    """Return each task's best processor time per call. They take turns, to share any noise."""
    for task in tasks:
        task()  # whatever is computed once per model
    calls = [max(1, int(budget / _time(task, 1))) for task in tasks]
    turns = [[_time(task, n) for task, n in zip(tasks, calls)] for _ in range(rounds)]
    return [min(times) for times in zip(*turns)]


def _time(task, calls):
    start = time.process_time()
    for _ in range(calls):
        task()
    return (time.process_time() - start) / calls


def line(work, ours, other="", ratio=""):
    """Print one row of the table in docs/contributing.md."""
    print(f"| {work} | {ours} | {other} | {ratio} |", flush=True)


def show(duration):
    unit, size = ("s", 1) if duration >= 1 else ("ms", 1e-3) if duration >= 1e-3 else ("µs", 1e-6)
    return f"{duration / size:.3g} {unit}"
