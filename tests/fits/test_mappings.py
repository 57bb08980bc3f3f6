"""Rows that are mappings, and counts that are held sparsely."""

import json
import math
from collections import Counter

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.export import module_source
from bayes_ref.fits.names import MODELS
from bayes_ref.inputs import SparseRow
from tests.problems import flat, problem

TEXTS = [Counter(text.split()) for text in ("win win cash", "cash now", "lunch now", "", "lunch")]
LABELS = ["spam", "spam", "ham", "ham", "ham"]


@pytest.mark.parametrize("name", MODELS)
def test_every_fit_takes_mappings(name):
    fit, X, y = problem(name)
    rows = [dict(zip("vu", x)) for x in X]
    model = fit(iter(rows), y)
    assert model == fit(X, y, feature_names=["v", "u"])
    assert model.predict_proba(rows[:3]) == model.predict_proba(X[:3])


def test_multinomial_words_by_hand():
    model = br.fit_multinomial_nb(TEXTS, LABELS)
    assert model.feature_names == ("cash", "lunch", "now", "win")
    # spam has 5 words and ham 3, over 4 kinds: 2/5 × (3/9)² × 2/9 against 3/5 × (1/7)² × 2/7.
    spam, ham = 2 / 5 * (3 / 9) ** 2 * 2 / 9, 3 / 5 * (1 / 7) ** 2 * 2 / 7
    message = {"win": 2, "now": 1, "never seen": 4}
    assert model.posterior(message)["spam"] == approx(spam / (spam + ham))
    assert model.log_evidence(message) == approx(math.log(3 * (spam + ham)))
    assert model.posterior({})["spam"] == approx(2 / 5)


@pytest.mark.parametrize("kinds", ["bernoulli", ["bernoulli"] * 4])
def test_bernoulli_words_by_hand(kinds):
    model = br.fit_bernoulli_nb(TEXTS, LABELS)
    assert model == br.fit_naive_bayes(TEXTS, LABELS, kinds=kinds)
    # no cash, no lunch, now missing, and win
    spam, ham = 2 / 5 * 1 / 4 * 3 / 4 * 2 / 4, 3 / 5 * 4 / 5 * 2 / 5 * 1 / 5
    message = {"win": 7, "cash": 0, "now": None, "never seen": 1}
    assert model.posterior(message)["spam"] == approx(spam / (spam + ham))
    assert model.log_evidence(message) == approx(math.log(spam + ham))
    assert model.explain(message).joint["spam"] == approx(spam)
    with pytest.raises(br.BayesRefError, match="column 'win': the value must be 0 or 1"):
        model.posterior([0, 0, 0, 7])


def test_without_smoothing_a_word_that_is_always_there_must_be_there():
    model = br.fit_bernoulli_nb(TEXTS, LABELS, smoothing=0)
    assert model.predict_proba([{"now": 1}, {"cash": 1}]) == [[1, 0], [0, 1]]
    # With cash missing: 2/5 × 1/2 × 1/2 against 3/5 × 1/3 × 1/3.
    assert model.posterior({"now": 1, "cash": None})["spam"] == approx(3 / 5)
    with pytest.raises(br.ImpossiblePointError):
        model.posterior({"win": 1})


@pytest.mark.parametrize("fit", [br.fit_multinomial_nb, br.fit_bernoulli_nb])
def test_a_prediction_never_visits_the_absent_words(fit, monkeypatch):
    model = fit(TEXTS, LABELS)
    monkeypatch.setattr(SparseRow, "__iter__", None)
    assert model.decide({"win": 1, "cash": 2}) == "spam"
    assert model.log_evidence({"win": 1}) < 0


def test_the_rounding_of_many_absent_words_does_not_add_up():
    words = [f"w{j}" for j in range(20_000)]
    for size in (3000, 3001):
        model = br.fit_bernoulli_nb(
            [{}, {}], ["a", "b"], weights=[size, size + 1], feature_names=words
        )
        # Each word is absent with probability (N + 1)/(N + 2).
        log_odds = math.log(size / (size + 1)) + 20_000 * math.log1p(-1 / (size + 2) ** 2)
        g = model.discriminants({})
        assert g["a"] - g["b"] == approx(log_odds, abs=1e-14, rel=0)


def test_given_names_are_the_whole_vocabulary():
    model = br.fit_multinomial_nb(TEXTS, LABELS, feature_names=["win", "unused"])
    assert model.densities["spam"].probabilities == (3 / 4, 1 / 4)


def test_without_names_a_mapping_numbers_the_columns():
    model = br.fit_multinomial_nb([[2, 0, 1], [0, 3, 1]], ["a", "b"])
    assert model.posterior({2: 1, 0: 4}) == approx(model.posterior([4, 0, 1]))
    with pytest.raises(br.BayesRefError, match="no names"):
        model.posterior({"win": 1})


def test_for_other_naive_bayes_an_absent_key_is_missing_and_a_misspelling_is_refused():
    rows = [{"sky": "sun", "heat": 24}, {"heat": 29}, {"sky": "rain", "heat": 9}, {"heat": 12}]
    model = br.fit_naive_bayes(rows, ["go", "go", "stay", "stay"])
    assert model.posterior({"sky": "sun"})["go"] == approx(2 / 3)
    assert model.posterior({"sky": "sun", "heat": None, "id": 5})["go"] == approx(2 / 3)
    with pytest.raises(br.BayesRefError, match="'heat'"):
        model.posterior({"sky": "sun", "haet": 20})
    with pytest.raises(br.BayesRefError, match="row 1, column 'v': the value is missing"):
        br.fit_lda([{"u": 1, "v": 2}, {"u": 2}], ["a", "b"])


@pytest.mark.parametrize("name", MODELS)
def test_a_table_gets_the_very_answers_of_its_rows(name):
    fit, X, y = problem(name)
    model = fit(X, y)
    if MODELS[name].columns == "numbers" and name != "histogram":
        X = [*X, [1e6, 0.5], [-1e160, 3.0], [1e308, -1e308]]
    singly = [model.log_posterior(x).values() for x in X]
    assert flat(model.predict_log_proba(X)) == flat(singly)


def test_log_evidence_falls_away_from_the_data():
    model = br.BayesClassifier([0.25, 0.75], {"a": br.Normal(0, 1), "b": br.Uniform(0, 2)})
    assert model.log_evidence(1) == approx(math.log(0.25 / math.sqrt(math.tau * math.e) + 0.375))
    assert model.log_evidence(100) == approx(math.log(0.25 / math.sqrt(math.tau)) - 5000)
    assert model.with_priors([0, 1]).log_evidence(100) == -math.inf


@pytest.mark.parametrize(
    ("fit", "errors", "log_spam"),
    [(br.fit_multinomial_nb, 17, -8.78178443), (br.fit_bernoulli_nb, 24, -21.6375684)],
)
def test_the_sms_spam_collection(public_data, fit, errors, log_spam):
    lines = (public_data / "sms" / "counts.jsonl").read_text(encoding="utf-8").splitlines()
    y, X = zip(*map(json.loads, lines))
    model = fit(X[:4459], y[:4459])
    assert model.dimension == 7775
    assert sum(a != b for a, b in zip(model.predict(X[4459:]), y[4459:])) == errors
    assert model.log_posterior(X[4459])["spam"] == approx(log_spam, rel=1e-8)


def test_integer_keys_are_sorted_as_numbers():
    rows = [{k: 1 for k in range(11) if k != 2}, {2: 5}]
    statistics = br.SufficientStatistics("multinomial-nb")
    statistics.update(rows, [0, 1])
    model = br.fit_multinomial_nb(rows, [0, 1])
    assert model.decide([0, 0, 9] + [0] * 8) == model.decide({2: 9}) == 1
    dense = br.fit_categorical_nb([{10: "a", 2: "b"}, {2: "c", 10: "d"}], [0, 1])
    assert model == statistics.fit() and dense.feature_names == ("2", "10")


def test_a_marginal_reads_an_absent_key_as_its_model_does():
    rows, y = [[1, 1, 0.5], [1, 1, 1.5], [0, 1, 1], [1, 0, 2], [0, 0, 4]], [0, 0, 0, 1, 1]
    kinds = ["bernoulli", "bernoulli", "gaussian"]
    mixed = br.fit_naive_bayes(rows, y, kinds=kinds, feature_names=["a", "b", "c"])
    bits = mixed.marginal(["a", "b"])
    exported = {}
    exec(module_source(bits), exported)
    expected = 9 / 25 / (9 / 25 + 1 / 5)  # 3/5 × 3/5 against 2/5 × 1/2
    for model in (mixed, bits, bits.marginal(["b", "a"]), br.loads(br.dumps(bits))):
        assert model.posterior({"a": 1})[0] == approx(expected)
    assert exported["posterior"]({"a": 1})[0] == approx(expected)
    words = br.fit_bernoulli_nb(TEXTS, LABELS).marginal(["win", "now"])
    assert words.posterior({"win": 1}) == words.posterior([1, 0])


@pytest.mark.parametrize(
    "rows",
    [
        [{"prize": True}, {"lunch": True}],
        [{"prize": "yes"}, {"lunch": "yes"}],
        [{"prize": True, "from": "bank"}, {"from": "Ann"}],
    ],
)
def test_keys_that_are_only_ever_present_or_absent_are_refused(rows):
    with pytest.raises(br.BayesRefError, match=r"tells nothing; .* use fit_bernoulli_nb"):
        br.fit_naive_bayes(rows, ["spam", "ham"])


@pytest.mark.parametrize("fit", [br.fit_multinomial_nb, br.fit_bernoulli_nb])
def test_raw_text_is_refused_with_the_way_to_count_it(fit):
    model = fit(TEXTS, LABELS)
    for call in (model.decide, lambda text: model.predict([text]), lambda text: fit([text], [0])):
        with pytest.raises(br.BayesRefError, match=r"Counter\(text.split\(\)\)"):
            call("win cash")
