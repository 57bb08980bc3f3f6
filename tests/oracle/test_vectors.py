import hashlib
import json
import math
from pathlib import Path

import pytest

import bayes_ref as br
from bayes_ref import formulas, oracle
from bayes_ref.oracle.cases import all_cases
from bayes_ref.oracle.plan import checked_plan
from bayes_ref.oracle.report.vectors import vectors_text
from bayes_ref.oracle.subjects import subject_named
from bayes_ref.oracle.values import mapped
from tests.oracle import naive, quick
from tests.oracle.library import SUBJECTS, float_path

# Files of format versions 1 to 3, as their releases wrote them. They are never written again.
KEPT = Path(__file__).parent / "version_1"


def text_of(subject, allow=(), vary=(), **keywords):
    plan = checked_plan(SUBJECTS[subject], {"allow": allow, **keywords}).varying(vary)
    return vectors_text(plan, all_cases(plan))


def first_of_ties(X, y, queries, p=2):
    """Files before version 4 accept exactly k voters, and judge as they did."""
    return br.fit_knn(X, y, p=p, ties="first").predict_log_proba(queries)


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
    mine = float_path(subject, output)
    report = oracle.check(cases, first_of_ties if subject == "knn" else mine)
    assert (report.verdict, len(report.passed + report.too_sensitive)) == ("agrees", count)


@pytest.mark.parametrize(
    "name", ["bayes-rule", "gaussian-density", "gaussian-nb", "minimum-risk-rule"]
)
def test_version_2_opens_whole(name):
    path = KEPT.with_name("version_2") / f"{name}.json"
    document, cases = json.loads(path.read_text()), oracle.read_vectors(path)
    assert document["version"] == 2
    assert [case.inputs for case in cases] == [record["inputs"] for record in document["cases"]]
    report = oracle.check(cases, float_path(path.stem, document["output"]))
    assert (report.verdict, len(report.passed)) == ("agrees", len(cases))
    assert oracle.check(cases, lambda *given, missing=False: 1).verdict == "wrong"


def test_files_with_older_names_and_options_judge_as_they_did():
    cases = oracle.read_vectors(KEPT / "chernoff-exponent.json")
    assert list(cases[0].inputs) == ["mu_1", "Sigma_1", "mu_2", "Sigma_2", "beta"]
    assert len(oracle.check(cases, formulas.chernoff_exponent).passed) == 4
    swapped = oracle.check(cases, lambda *a: formulas.chernoff_exponent(*a[:4], 1 - a[4]))
    assert "E19" in swapped.findings[0].explanation

    def floored(X, gamma, batches, variance_floor):
        assert sum(batches) == len(X)
        pi, mu, Sigma = formulas.em_m_step(X, gamma)
        floor = formulas.Matrix([[variance_floor, 0], [0, variance_floor]])
        return pi, mu, [S + floor for S in Sigma]

    cases = oracle.read_vectors(KEPT.with_name("version_2") / "em-m-step.json")
    assert len(oracle.check(cases, floored).passed) == 3
    assert not oracle.check(cases, lambda X, gamma, batches: floored(X, gamma, batches, 0))


@pytest.mark.parametrize("name", ["knn-rule", "cube-window"])
def test_version_3_opens_whole(name):
    path, formula = KEPT.with_name("version_3") / f"{name}.json", subject_named(name).truth
    records, cases = json.loads(path.read_text())["cases"], oracle.read_vectors(path)
    assert [(c.inputs, c.expected) for c in cases] == [
        (r["inputs"], r["expected"]) for r in records
    ]
    assert oracle.check(cases, formula, hard=False).verdict == "agrees"
    assert oracle.check(cases, lambda *given: formula(*given) + 1).verdict == "wrong"


def test_deep_or_long_json_is_refused_unread(tmp_path):
    deep = (KEPT / "qda.json").read_text().replace('"expected": ', '"expected": ' + "[" * 900, 1)
    for text, words in (deep, "100"), (f"[{'[],' * 400_000}0]", "1,000,000"):
        (tmp_path / "v.json").write_text(text)
        with pytest.raises(br.BayesRefError, match=words):
            oracle.read_vectors(tmp_path / "v.json")


@pytest.mark.parametrize(
    ("name", "version"), [("minkowski_distance", 3), ("knn_rule", 3), ("region_probability", 4)]
)
def test_a_formulas_vectors_open_again(name, version, tmp_path):
    plan = checked_plan(subject_named(name), {"large": False, "hard": name != "knn_rule"})
    cases = all_cases(plan)
    (path := tmp_path / "v.json").write_text(vectors_text(plan, cases))
    assert json.loads(path.read_text(), parse_constant=pytest.fail)["version"] == version
    again = oracle.read_vectors(path)
    assert again == cases
    assert [case.expectation for case in again] == [case.expectation for case in cases]


def test_kept_alternatives_and_infinities_count():
    cases = oracle.read_vectors(KEPT / "knn.json")
    library = first_of_ties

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
    assert report.failed == ("shapes/1",)


@pytest.mark.parametrize(
    ("subject", "settings", "digest"),
    [
        (
            "covariance",
            {"vary": ["weights"], "allow": quick.only("shapes", "weights", "far-class")},
            "f80d4c03919e5fe4",
        ),
        ("minkowski", {"vary": ["p"], "dtype": "float32", "large": False}, "54c4918a570448ea"),
        (
            "gaussian-nb",
            {
                "allow": quick.only("shapes", "repeats", "far-query", "zero-prior"),
                "vary": ["priors"],
            },
            "9a77143bd9471be7",
        ),
    ],
)
def test_every_python_writes_the_same_bytes_for_small_cases(subject, settings, digest):
    # A deliberate change to the cases changes these, on every Python alike.
    text = text_of(subject, **settings)
    json.loads(text, parse_constant=pytest.fail)
    assert hashlib.sha256(text.encode("ascii")).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-20], "not JSON"),
        (lambda text: "[]", "not a vectors file"),
        (lambda text: text.replace('"version": 1', '"version": 5'), "upgrade"),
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
