"""Files that earlier releases wrote must open for good."""

import json
import math

import pytest

from bayes_ref.storage import dumps, load, loads
from tests.storage.models import EVERY_KIND, answers
from tests.storage.record import FIXTURES, folder_for

FILES = sorted(path for path in FIXTURES.glob("v*/*.json") if ".expected" not in path.name)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_an_old_file_predicts_what_it_did(path):
    expected = json.loads(path.with_suffix(".expected.json").read_text())
    logs, labels = answers(load(path), expected["queries"])
    assert labels == expected["labels"]
    assert logs == pytest.approx(list(map(float, expected["logs"])), rel=1e-12, abs=1e-12)


def test_every_kind_has_a_fixture():
    wanted = {folder_for(model) / f"{name}.json" for name, (model, _) in EVERY_KIND.items()}
    assert wanted <= set(FILES), "run python -m tests.storage.record"


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_an_old_file_is_written_again_as_it_was(path):
    assert dumps(load(path)).splitlines() == path.read_text(encoding="utf-8").splitlines()


def test_a_file_written_by_hand_means_what_the_manual_says():
    model = loads("""{"format": "bayes-ref", "version": 1, "searches": [], "model": {
      "type": "classifier", "feature_names": ["u", "idle", "v"], "ignored_columns": [1],
      "loss": {"added_decisions": ["wait"], "matrix": [[0, 9, 5], [1, 0, 4]]},
      "classes": [
        {"label": 2, "prior": 0.25,
         "density": {"type": "gaussian", "mean": [0, 0], "factor": [[2], [1, 3]]}},
        {"label": 1, "prior": 0.75,
         "density": {"type": "spherical-gaussian", "mean": [2, 4], "variance": 2}}]}}""")
    # At (2, 4) the first has z = (1, 1) and det L = 6; the second is at its peak.
    first, second = 0.25 * math.exp(-1) / 6, 0.75 / 2
    assert model.posterior({"v": 4, "u": 2, "idle": 0})[2] == pytest.approx(
        first / (first + second)
    )
    assert model.loss == {2: {2: 0, 1: 9, "wait": 5}, 1: {2: 1, 1: 0, "wait": 4}}
