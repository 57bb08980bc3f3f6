"""A new process that imports a library, fits Iris and predicts one row."""

import compileall
import subprocess
import sys
import time
from pathlib import Path

from bayes_ref.lecture.iris import load_iris

OURS = "import bayes_ref as br; br.fit_qda(X, y).predict(X[:1])"
SKLEARN = (
    "from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA; "
    "QDA().fit(X, y).predict(X[:1])"
)
# Linux only. The resource module's peak would include that of the process that started this one.
PEAK = "print(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"


def ours(package):
    """Return the program that uses this copy of bayes_ref."""
    folder = Path(package.__file__).parent
    compileall.compile_dir(folder, quiet=1)  # as pip did for the peers
    return f"import sys; sys.path.insert(0, {str(folder.parent)!r}); {OURS}"


def measure(*programs, rounds=9):
    """Return (best seconds, peak MiB) for each program, with the rows as literals."""
    X, y = load_iris()
    runs = [[_run(f"X = {X}; y = {y}; {code}") for code in programs] for _ in range(rounds)]
    return [min(own) for own in zip(*runs)]


def _run(code):
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; {PEAK}"], capture_output=True, check=True
    )
    return time.perf_counter() - start, int(done.stdout) / 1024
