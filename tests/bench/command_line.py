"""The command line's time and peak memory, each run in a new process.

Name some of the rows to run only those: ``python -m tests.bench.command_line wide text``.
"""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import bayes_ref as br
from tests.bench.start_up import PEAK
from tests.bench.timing import line, show

MAIN = "import sys, time; from bayes_ref.cli.main import main; assert main(sys.argv[1:]) == 0"


def table(path, rows, columns, classes):
    """Write overlapping Gaussian classes."""
    rng = Random(0)
    with path.open("w", encoding="utf-8") as file:
        print(*(f"x{j}" for j in range(columns)), "kind", sep=",", file=file)
        for i in range(rows):
            x = (f"{rng.gauss(0.3 * (i % classes), 1):.6f}" for _ in range(columns))
            print(*x, "abc"[i % classes], sep=",", file=file)
    return path


def wide(folder):
    return "`evaluate`, 50 rows of 200 columns", ["evaluate", table(folder / "a.csv", 50, 200, 2)]


def letter(folder):
    path = Path(os.environ["BAYES_REF_DATA"], "letter", "letterdata.csv")
    title = "`evaluate`, letter recognition: 20,000 rows, 16 columns, 26 classes"
    return title, ["evaluate", path, "--label", "letter"]


def long(folder):
    path = table(folder / "long.csv", 1_000_000, 10, 3)
    title = f"`fit` QDA, a million rows of 10 columns ({path.stat().st_size / 1e6:.0f} MB)"
    return title, ["fit", path, "--model", "qda", "-o", folder / "long.json"]


def text(folder):
    rng, words = Random(0), [f"w{j}" for j in range(8000)]
    messages = [dict.fromkeys(rng.sample(words, 15), 1) for _ in range(1000)]
    model = br.fit_multinomial_nb(messages, ["ham", "spam"] * 500, feature_names=words)
    br.save(model, folder / "text.json")
    with (folder / "text.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, words, restval=0)
        writer.writeheader()
        writer.writerows(messages)
    title = "`predict`, 1,000 rows of 8,000 word counts"
    return title, ["predict", folder / "text.json", folder / "text.csv"]


def main():
    cases = [wide, *([letter] if os.environ.get("BAYES_REF_DATA") else []), long, text]
    for case in (case for case in cases if case.__name__ in sys.argv[1:] or not sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            title, argv = case(Path(folder))
            code = f"{MAIN}; print(time.process_time()); {PEAK}"
            done = subprocess.run(
                [sys.executable, "-c", code, *argv], capture_output=True, check=True
            )
        seconds, peak = map(float, done.stdout.split()[-2:])
        line(title, f"{show(seconds)}, {peak / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
