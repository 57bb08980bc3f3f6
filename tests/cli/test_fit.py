import io
from random import Random

import pytest

import bayes_ref as br
from bayes_ref.fits.statistics import LAYOUTS
from tests.cli.running import refusal, run, succeed, write


def untidy_table():
    """Every kind of column, with gaps, a constant, and a column that one class never fills."""
    rng, rows = Random(3), ["x,double,count,bit,word,constant,gappy,kind"]
    for i in range(60):
        c = rng.choice([0, 0, 0, 1, 1, 2])
        x, word = rng.randrange(40) / 8 + c, rng.choice(["yes", "no", "no", ""][c:])
        gappy = round(rng.random(), 2) if c == 1 else ""
        cells = [x if i % 17 else "", 2 * x, rng.randrange(4 + c), i % 2, word, 7, gappy, "abc"[c]]
        rows.append(",".join(map(str, cells)))
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_long_table_is_fitted_from_its_sums_to_the_same_effect(tmp_path, monkeypatch, name):
    table, model = write(tmp_path, untidy_table()), tmp_path / "model.json"

    def outcome():
        options = ["--drop", "double"] * (name in ("qda", "lda"))  # which follows from x
        said = succeed("fit", table, "--model", name, "--reject", 0.4, "-o", model, *options).err
        rows = [row.split(",") for row in succeed("predict", model, table).out.splitlines()[1:]]
        refused = run("fit", table, "--model", name, "--set", "prior_smoothing=-1", "-o", "-")
        words = said, refused, [row[0] for row in rows]
        return words, [float(P) for row in rows for P in row[1:] if P]

    words, posteriors = outcome()
    monkeypatch.setattr("bayes_ref.cli.fitting.MOST_CELLS", 0)
    monkeypatch.setattr("bayes_ref.cli.dataset.Dataset.rows", None)
    monkeypatch.setattr("bayes_ref.cli.tables.columns._BLOCK", 50)
    assert outcome() == (words, pytest.approx(posteriors, rel=1e-9))


def test_a_cell_of_standard_input_costs_a_few_bytes(monkeypatch):
    tracemalloc = pytest.importorskip("tracemalloc")  # PyPy has none
    monkeypatch.setattr("bayes_ref.cli.fitting.MOST_CELLS", 0)
    monkeypatch.setattr("bayes_ref.cli.tables.columns._BLOCK", 500)
    monkeypatch.setattr("bayes_ref.cli.tables.table._SAMPLE_LINES", 20)
    monkeypatch.setattr("bayes_ref.fits.accumulator.BLOCK", 50)
    rng, peaks = Random(0), []
    for size in 30, 150, 400:  # the first loads the modules
        rows = ([*(f"{rng.random():.6f}" for _ in range(10)), "ab"[i % 2]] for i in range(size))
        data = "\n".join(map(",".join, rows)).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        tracemalloc.start()
        assert f"to {size} rows" in succeed("fit", "-", "--model", "lda", "-o", "-").err
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert (peaks[2] - peaks[1]) / 2500 < 24  # less than one float object


@pytest.mark.parametrize("command", [["predict", "iris"], ["export"]])
def test_a_file_of_statistics_is_no_model(tmp_path, command):
    statistics = br.SufficientStatistics("lda")
    statistics.update([0, 1, 4, 6], list("aabb"))
    br.save(statistics, path := tmp_path / "sums.json")
    assert "statistics" in refusal(command[0], path, *command[1:]).replace(str(path), "").lower()


@pytest.mark.parametrize("command", [["fit", "-o", "-"], ["bounds"]])
def test_a_long_fit_is_announced_before_it_starts(tmp_path, monkeypatch, command):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("bayes_ref.cli.fitting.Fitter.usable", interrupt)
    rows = "".join(f"{i}.5," * 2000 + "ab"[i % 2] + "\n" for i in range(12))
    assert "fitting qda may take about" in run(*command, write(tmp_path, rows), "--model=qda").err
    assert "may take" not in run(*command, "iris", "--model=qda").err
