"""Statistics files: kept ones open for good, and damaged ones get a clear error."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import bayes_ref as br
from bayes_ref.fits.names import MODELS
from bayes_ref.fits.statistics import LAYOUTS

# Written once by br.save(learnt(name), ...), and never again.
FIXTURES = Path(__file__).with_name("fixtures") / "statistics"
ROWS = {
    "numbers": [[0.5, 1], [1, 3.25], [2, 2], [5, 5], [6, 9.5], [8, 6]],
    "binary": [[0, 1], [1, 1], [None, 0], [1, 0], [1, 0], [1, 1]],
    "categories": [["x", 1], ["y", 2], [None, 1], ["y", 3], ["y", 1], ["z", 1]],
    "counts": [{"a": 2}, {"b": 0.5, "a": 1}, {}, {"c": 3}, {"c": 1, "é": 1}, {"b": 1}],
    "mixed": [[0.5, 1], [1, 2], [None, 1], [5, 3], [6, None], [8, 1]],
}


def learnt(name):
    mixed = {"feature_names": ["u", "v"], "kinds": {"v": "categorical"}}
    statistics = br.SufficientStatistics(name, **(mixed if name == "naive-bayes" else {}))
    statistics.update(ROWS[MODELS[name].columns], list("aaabbb"), weights=[1, 2, 0.5, 1, 1, 3])
    return statistics


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_kept_file_opens_whole_and_goes_on_learning(name):
    kept, fresh = br.load(FIXTURES / f"{name}.json"), learnt(name)
    assert kept == fresh
    for statistics in (kept, fresh):
        statistics.add(ROWS[MODELS[name].columns][1], "b")
    assert kept.fit() == fresh.fit()


def test_a_kept_file_holds_the_sums_that_the_manual_describes():
    sums = json.loads((FIXTURES / "qda.json").read_text())["model"]["sums"]
    found = {(s["statistic"], s["column"]): s["values"] for s in sums if s["label"] == "a"}
    assert found["size", ""] == ["7/2"]
    assert found["sums", ""] == ["7/2", "17/2"]
    assert found["products", 0] == ["17/4", "9"]


def test_statistics_are_not_taken_for_a_classifier():
    with pytest.raises(br.BayesRefError, match="holds statistics"):
        br.load_classifier(FIXTURES / "lda.json")


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places(value[key])


@pytest.mark.parametrize("name", LAYOUTS)
def test_damage_is_refused_and_raises_nothing_else_even_without_the_checksum(name):
    text, rng = (FIXTURES / f"{name}.json").read_text(encoding="utf-8"), random.Random(name)
    with pytest.raises(br.BayesRefError, match="cut short"):
        br.loads(text[: len(text) // 2])
    for _ in range(60):
        document = json.loads(text)
        holder, key = rng.choice(list(places(document["model"])))
        others = [None, "", "-1", "0", "1/0", "gaussian", "sums", 7, [], {}, True, False]
        holder[key] = rng.choice([value for value in others if value != holder[key]])
        with pytest.raises(br.BayesRefError, match="damaged"):
            br.loads(json.dumps(document))
        del document["checksum"]
        try:
            br.loads(json.dumps(document)).fit()
        except br.BayesRefError as error:
            assert ";" in str(error)  # a cause, and a remedy


def test_a_classifier_is_loaded_and_saved_without_importing_a_fit():
    program = (
        "import sys, bayes_ref as br; br.dumps(br.load(sys.argv[1])); "
        "br.load_classifier(sys.argv[1]); print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, FIXTURES.parent / "v1" / "lda.json"]
    modules = subprocess.check_output(command, text=True, cwd=FIXTURES.parents[3]).split()
    assert "bayes_ref.storage.reading" in modules
    assert not [name for name in modules if name.startswith("bayes_ref.fits")]
