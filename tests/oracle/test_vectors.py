import hashlib
import json
import math
from pathlib import Path

import pytest

import bayes_ref as br
from bayes_ref import oracle
from bayes_ref.oracle.families import suite
from bayes_ref.oracle.plan import checked_plan
from bayes_ref.oracle.subjects import subject_named
from bayes_ref.oracle.values import mapped
from bayes_ref.oracle.vectors import vectors_text
from tests.oracle import naive, quick
from tests.oracle.library import SUBJECTS, float_path

# Files of format versions 1 and 2, as their releases wrote them. They are never written again.
KEPT = Path(__file__).parent / "version_1"


def text_of(subject, allow=(), **settings):
    plan = checked_plan(SUBJECTS[subject], {}, **settings)
    return vectors_text(plan, suite(plan, allow).cases)


@pytest.mark.parametrize(
    ("subject", "output", "count"),
    [("qda", "proba", 4), ("knn", "log_proba", 2), ("neighbors", None, 1), ("em-step", None, 1)],
)
def test_version_1_opens_whole(subject, output, count):
    cases = oracle.read_vectors(KEPT / f"{subject}.json")
    records = json.loads((KEPT / f"{subject}.json").read_text())["cases"]
    assert len(cases) == count
    for case, record in zip(cases, records):
        assert (case.family, case.name, case.hard) == tuple(
            map(record.get, ("family", "name", "hard"))
        )
        assert (case.inputs, case.tolerance) == (record["inputs"], record["tolerance"])
        assert set(case.options) == set(record["options"])
    report = oracle.check(cases, float_path(subject, output))
    assert (report.verdict, len(report.passed + report.too_sensitive)) == ("agrees", count)


@pytest.mark.parametrize(
    "path", sorted(KEPT.with_name("version_2").iterdir()), ids=lambda p: p.stem
)
def test_version_2_opens_whole(path):
    document, cases = json.loads(path.read_text()), oracle.read_vectors(path)
    assert document["version"] == 2
    assert [case.inputs for case in cases] == [record["inputs"] for record in document["cases"]]
    report = oracle.check(cases, float_path(path.stem, document["output"]))
    assert (report.verdict, len(report.passed)) == ("agrees", len(cases))
    assert oracle.check(cases, lambda *given, missing=False: 1).verdict == "wrong"


@pytest.mark.parametrize("name", ["minkowski_distance", "knn_rule", "gaussian_nb", "cube_window"])
def test_a_formulas_vectors_open_again(name, tmp_path):
    plan = checked_plan(subject_named(name), {})
    cases = suite(plan, quick.LARGE).cases
    (path := tmp_path / "v.json").write_text(vectors_text(plan, cases))
    assert json.loads(path.read_text(), parse_constant=pytest.fail)["version"] == 3
    assert oracle.read_vectors(path) == cases


def test_kept_alternatives_and_infinities_count():
    cases = oracle.read_vectors(KEPT / "knn.json")
    library = float_path("knn", "log_proba")

    def last_of_ties(X, y, queries, p):
        return library(X[::-1], y[::-1], queries, p=p)

    grid = next(case for case in cases if case.family == "ties")
    assert last_of_ties(**grid.inputs, p=2) != library(*grid.inputs.values())
    assert oracle.check(cases, last_of_ties).verdict == "agrees"
    assert math.inf in [case.options["p"] for case in cases]


def test_the_answers_come_from_the_file(tmp_path):
    document = json.loads(text_of("mean", quick.only("shapes")))
    first = document["cases"][0]
    first["expected"] = mapped(lambda mu: mu + 1, first["expected"])
    (tmp_path / "mean.json").write_text(json.dumps(document))
    report = oracle.check(oracle.read_vectors(tmp_path / "mean.json"), naive.mean)
    assert report.failed == ("shapes/1-column",)


@pytest.mark.parametrize(
    ("subject", "settings", "digest"),
    [
        (
            "covariance",
            {"vary": ["weights"], "allow": quick.only("shapes", "weights", "far-class")},
            "2c7abf5fc78e5deb",
        ),
        ("minkowski", {"vary": ["p"], "dtype": "float32"}, "bde0d56c5b53f37c"),
        (
            "gaussian-nb",
            {"allow": quick.only("shapes", "many-queries", "many-columns", "far-query")},
            "d206a66dca68aad5",
        ),
    ],
)
def test_every_python_writes_the_same_bytes(subject, settings, digest):
    # A deliberate change to the cases changes these, on every Python alike.
    text = text_of(subject, **settings)
    json.loads(text, parse_constant=pytest.fail)
    assert hashlib.sha256(text.encode("ascii")).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-20], "not JSON"),
        (lambda text: "[]", "not a vectors file"),
        (lambda text: text.replace('"version": 1', '"version": 4'), "upgrade"),
        (lambda text: text.replace('"rule"', '"rool"'), "'rule' is missing"),
        (lambda text: text.replace('"close"', '"near"'), "damaged"),
        (lambda text: text.replace('"tolerance": [', '"tolerance": [[], '), "differ in shape"),
        (lambda text: text.replace('"X": [[', '"X": [["a", '), "where a number belongs"),
    ],
)
def test_damage_is_named(tmp_path, damage, words):
    (tmp_path / "v.json").write_text(damage((KEPT / "qda.json").read_text()))
    with pytest.raises(br.BayesRefError, match=words):
        oracle.read_vectors(tmp_path / "v.json")
