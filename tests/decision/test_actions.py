import json
import math

import pytest
from pytest import approx

import bayes_ref as br

LOSS = {1: {"treat": 0, "wait": 10}, 2: {"treat": 5, "wait": 0}}
MODEL = br.BayesClassifier([0.2, 0.8], {1: br.Normal(0, 0.5), 2: br.Normal(1, 0.5)}, LOSS)
EDGE = (1 - math.log(2)) / 2  # where 10 × 0.2 p₁ = 5 × 0.8 p₂


def test_decisions_and_risks():
    assert (MODEL.decisions, MODEL.decides_classes) == (("treat", "wait"), False)
    assert MODEL.risk(0.5) == approx({"treat": 4, "wait": 2})
    assert MODEL.predict([EDGE - 1e-9, EDGE + 1e-9]) == ["treat", "wait"]
    assert br.score(MODEL, [0, 1, 0], [1, 1, 2]).mean_loss == approx(5)


def test_the_ratio_test_and_the_plane_whichever_action_is_first():
    for model in (MODEL, MODEL.with_loss({k: dict(reversed(LOSS[k].items())) for k in LOSS})):
        assert br.likelihood_ratio_test(model, 0).threshold == approx(2)
        plane = br.hyperplane(model)
        assert (plane.x0[0], plane.first, plane.second) == (approx(EDGE), "treat", "wait")


def test_only_actions_need_the_second_version_of_files():
    text = br.dumps(MODEL)
    assert br.loads(text) == MODEL
    assert json.loads(text)["version"] == 2
    assert json.loads(br.dumps(MODEL.with_loss(br.reject_loss([1, 2], 0.1))))["version"] == 1
    with pytest.raises(br.BayesRefError, match="added_decisions"):
        br.loads(text.replace('"version": 2', '"version": 1'))


@pytest.mark.parametrize(
    ("classes", "keys"),
    [
        (["ill", "well"], ["ill", "wel"]),
        (["ill", "well"], ["Ill", " well"]),
        (["ill", "well"], ["ill", "wel", "reject"]),
        ([1, 2], ["1", "2"]),
        (["1", "2"], [1.0, 2.0]),
        ([False, True], ["False", "true"]),
        ([1, 2], [0, 1]),
    ],
)
def test_a_mistyped_class_is_no_action(classes, keys):
    loss = {k: dict.fromkeys(keys, 1) for k in classes}
    with pytest.raises(br.BayesRefError, match="lack the class"):
        br.BayesClassifier("equal", dict.fromkeys(classes, br.Normal(0, 1)), loss)


@pytest.mark.parametrize("loss", [{**LOSS, 2: {"treat": 5, "wiat": 0}}, {1: {}, 2: {}}])
def test_every_row_names_every_action(loss):
    with pytest.raises(br.BayesRefError, match="must name exactly"):
        MODEL.with_loss(loss)
