"""A new process that imports a library, fits Iris and predicts one row."""

import compileall
import subprocess
import sys
import time
from pathlib import Path

import bayes_ref
from bayes_ref.lecture.iris import load_iris

OURS = "import bayes_ref as br; br.fit_qda(X, y).predict(X[:1])"
SKLEARN = (
    "from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA; "
    "QDA().fit(X, y).predict(X[:1])"
)
# Linux only. The resource module's peak would include that of the process that started this one.
PEAK = "print(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"


def measure(rounds=9):
    """Return (best seconds, peak MiB) for us and for scikit-learn, with the rows as literals."""
    compileall.compile_dir(Path(bayes_ref.__file__).parent, quiet=1)  # as pip did for the peers
    X, y = load_iris()
    runs = [[_run(f"X = {X}; y = {y}; {code}") for code in (OURS, SKLEARN)] for _ in range(rounds)]
    return [min(own) for own in zip(*runs)]


def _run(code):
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; {PEAK}"], capture_output=True, check=True
    )
    return time.perf_counter() - start, int(done.stdout) / 1024
